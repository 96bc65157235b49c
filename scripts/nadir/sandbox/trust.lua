-- Which files scripts may use, and refusing what only trusted ones may do. See docs/trust.md.

local files = require "nadir.util.files"
local host = require "nadir.host"
local native = require "nadir.native"
local projects = require "nadir.loader.project"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

local trust = {
  is_confined = false,
  ---@type string? the outermost folder of the project
  project = nil,
}

local LOADABLE = " lua obj stl gltf glb bin png "

-- Real paths. Those of folders end with a slash.
local SHIPPED = shipped.STANDARD
local owned = {} -- the project and output folders
local visited = {} -- folders that are no part of it, but from which modules and assets load
local entries = {} -- as keys: scripts that the command line names, which may be links to elsewhere

---@param folder string
---@return string
local function real_folder(folder)
  return (((system.real_path(folder == "" and "." or folder) or folder) .. "/"):gsub("^//", "/"))
end

---@param path string
---@param folder string
---@return boolean
local function is_within(path, folder)
  return path:sub(1, #folder) == folder
end

---@param folder string a real one
---@return boolean whether it is too much to take for a project by a guess
local function holds_home(folder)
  return is_within(real_folder(os.getenv "HOME" or "/"), folder)
end

---@param entry string?
---@return string[] folders real ones, from the outermost in
local function project_of(entry)
  local working, project = real_folder "", {}
  local own, above = table.unpack(entry and projects.folders_of(entry) or { SHIPPED })
  own, above = real_folder(own), above and real_folder(above)
  if working ~= own and (is_within(own, working) or is_within(own, SHIPPED)) then
    for part in native.next, projects.SUBFOLDERS do
      project[1] = project[1]
        or system.is_folder(part) and not holds_home(working) and working
        or nil
    end
  end
  if not is_within(own, SHIPPED) then
    project[#project + 1] = above and not holds_home(above) and above or nil
    project[#project + 1] = own
  end
  visited[#visited + 1] = working
  visited[#visited + 1] = above
  return project
end

---@param entry string? the script that the command line names, unless it is the library's
function trust.add_project(entry)
  local real = entry and system.real_path(entry) -- A pipe has none, and is in no project.
  local project = project_of(real and entry)
  table.move(project, 1, #project, #owned + 1, owned)
  trust.project = project[1]
  entries[real or entry or false] = true
end

---A recording can name any file as its level, and holds Lua of its own. So that project is open to
---it only if the recording or the working folder is there too.
---@param level string
---@param recording string
function trust.add_recorded_project(level, recording)
  local is_script = (system.real_path(level) or ""):find "%.lua$"
  local near, working = real_folder(files.folder_of(recording)), real_folder ""
  for _, folder in ipairs(project_of(is_script and level or nil)) do
    trust.project = trust.project
      or (is_within(near, folder) or is_within(working, folder)) and folder
      or nil
    table.insert(trust.project and owned or visited, folder)
  end
end

---@param folder string? that the command line names
function trust.add_folder(folder)
  owned[#owned + 1] = folder and real_folder(folder)
end

---They are made now, so that scripts can write there from the start. If one cannot be, what writes
---there says so.
---@param plots string?
---@param frames string?
function trust.add_outputs(plots, frames)
  trust.add_folder(plots and not files.make_folders(plots) and plots or nil)
  trust.add_folder(frames and system.make_folder(frames) and frames or nil)
end

---@param real string
---@param folders string[]
---@return boolean whether it is in one of them, and not hidden there
local function is_in_any(real, folders)
  for _, folder in ipairs(folders) do
    if is_within(real, folder) and not real:find("/.", #folder, true) then
      return true
    end
  end
  return false
end

---@return boolean
function trust.owns_working_folder()
  return is_in_any(real_folder "", owned)
end

---@param path string of a file that need not exist
---@return string? real unless a link leads nowhere
local function resolve(path)
  local real = system.real_path(path)
  if real or system.is_taken(path) then
    return real
  end
  local folder, name = path:match "^(.-)([^/]+)/*$"
  real = name and resolve(folder == "" and "." or folder)
  return real and real:gsub("/?$", "/", 1) .. name
end

---@param path any
---@param access nadir.internal.Access
---@return boolean
function trust.allows(path, access)
  if not trust.is_confined then
    return true
  end
  local real = type(path) == "string" and not path:find "\0" and resolve(path)
  if not real then
    return access == "load" and type(path) == "string" and entries[path] or false
  elseif is_within(real, SHIPPED) or is_within(real, host.shader_folder .. "/") then
    return access ~= "write"
  elseif is_in_any(real, owned) then
    return true
  end
  local is_loadable = LOADABLE:find(" " .. (real:match "%.(%w+)$" or ""):lower() .. " ", 1, true)
  return access == "load" and (entries[real] or is_loadable and is_in_any(real, visited)) or false
end

---Raises, unless scripts are trusted.
---@param what string was asked for
---@param deed string
function trust.require_trusted(what, deed)
  if trust.is_confined then
    error(("%s%s: scripts cannot %s without --trusted"):format(native.location(), what, deed), 0)
  end
end

---@param path any
---@param access nadir.internal.Access
function trust.check(path, access)
  if not trust.allows(path, access) then
    local verb = access == "write" and "change" or "read"
    trust.require_trusted(
      tostring(path),
      verb .. " hidden files, or any outside their project and output folders,"
    )
  end
end

return trust
