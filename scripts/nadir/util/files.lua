-- Paths, and reading and writing whole files.

local system = require "nadir.system"

local files = {}

---@param path string
---@return string folder "" for the working folder; otherwise it ends with a slash
function files.folder_of(path)
  return path:match "^.*/" or ""
end

---@param path string of a file that need not exist
---@return string canonical the same string, whichever path led to the file
function files.canonical(path)
  local real = system.real_path(path)
  local folder = not real and system.real_path(files.folder_of(path) .. ".")
  return real or folder and folder .. "/" .. path:match "[^/]*$" or path
end

---@param path string
---@return string|false text
---@return string? cause
function files.read(path)
  local file <close>, cause = io.open(path, "rb")
  local text, reading
  if file then
    text, reading = file:read "a"
  end
  return text or false, cause or reading and path .. ": " .. reading
end

---Replaces a file in one step, so that it is never found half written.
---@param path string
---@param text string
---@return string? failure
function files.write(path, text)
  local target = system.real_path(path) or path
  local partial = path:find "^/dev/" and not path:find "^/dev/shm/" and target
    or files.numbered(target, ".partial")
  local file, cause = io.open(partial, "wb")
  local ok = false ---@type any
  if file then
    ok, cause = file:write(text)
    local closed, closing = file:close()
    ok, cause = ok and closed, cause or closing
  end
  if ok and partial ~= target then
    ok, cause = os.rename(partial, target)
  end
  if not ok then
    local _ = partial ~= target and os.remove(partial)
    return ("cannot write %s: %s"):format(path, (tostring(cause):gsub("^.*: ", "")))
  end
end

---@param folder string
---@return string? failure
function files.make_folders(folder)
  for ending in (folder .. "/"):gmatch "[^/]()/" do
    local path = folder:sub(1, ending - 1)
    local _, cause = system.make_folder(path)
    if not system.is_folder(path) then
      return ("cannot make the folder %s: %s"):format(path, cause or "a file has that name")
    end
  end
end

---@param stem string
---@param extension string
---@return string path the first of "stem-001.extension" and so on that is not taken
function files.numbered(stem, extension)
  local number = 0
  local path
  repeat
    number = number + 1
    path = ("%s-%03d%s"):format(stem, number, extension)
  until not system.is_taken(path)
  return path
end

---@param folder string as from `folder_of`
---@param path string a real path, or any path of a file that exists
---@return string relative the path from the folder
function files.relative(folder, path)
  local from = ((system.real_path(folder .. ".") or "") .. "/"):gsub("^//", "/")
  local to, up = system.real_path(path) or path, ""
  while to:sub(1, #from) ~= from and from ~= "/" do
    from, up = from:gsub("[^/]*/$", ""), up .. "../"
  end
  return up .. to:sub(#from + 1)
end

return files
