-- Names the likely reason why the same input gave another result after a rewind.

local native = require "nadir.native"
local shipped = require "nadir.loader.shipped"

-- Code whose results do not come from the input. Each is a pattern, and then what to say of it.
local SUSPECTS = {
  { "%f[%w_]os%.clock", "os.clock reads the real time: use world.time" },
  { "%f[%w_]os%.time", "os.time reads the real time: use world.time" },
  { "%f[%w_]os%.date", "os.date reads the real time: use world.time" },
  { "%f[%w_]collectgarbage%s*%(?%s*[\"']count", "collectgarbage 'count' differs between runs" },
  { "%f[%w_]__mode%f[^%w_]", "a weak table loses entries whenever Lua collects garbage" },
  { "%f[%w_]io%.read", "io.read reads what a rewind does not put back" },
  { "%f[%w_]io%.open", "io.open opens a file, which a rewind does not put back" },
  { "%f[%w_]io%.lines", "io.lines reads a file, which a rewind does not put back" },
}

---@param path string
---@param text string
---@return string? cause with its file and line
local function find_suspect(path, text)
  local number = 0
  for line in text:gmatch "([^\n]*)\n?" do
    local code = line:gsub("%-%-.*", "")
    number = number + 1
    for _, suspect in ipairs(SUSPECTS) do
      if code:find(suspect[1]) then
        return ("%s:%d: %s"):format(path, number, suspect[2])
      end
    end
  end
end

---A level that is a table has no file of its own. This gives the part of the file that made it
---from its first function to its last, with blank lines in place of those before.
---@param script table
---@return string? path
---@return string? text
local function source_of_table(script)
  local path, first, last = nil, math.huge, 0
  for _, value in native.unordered_next, script do
    local info = type(value) == "function" and debug.getinfo(value, "S")
    if info and info.what == "Lua" then
      path = info.source:match "^@(.*)"
      first, last = math.min(first, info.linedefined), math.max(last, info.lastlinedefined)
    end
  end
  local file <close> = path and io.open(path, "rb")
  local lines = {}
  for line in file and file:lines() or function() end do
    lines[#lines + 1] = #lines + 1 >= first and #lines < last and line or ""
  end
  return path, table.concat(lines, "\n")
end

---@param play nadir.internal.Play
---@return string? cause
local function search_scripts(play)
  for path, text in pairs(play.modules.files) do
    ---@cast path string
    local is_users = text and path:find "%.lua$" and not shipped.name_of(path)
    local cause = is_users and find_suspect(path, text --[[@as string]])
    if cause then
      return cause
    end
  end
  if type(play.source) == "table" then
    local path, text = source_of_table(play.source --[[@as table]])
    return path and find_suspect(path, text --[[@as string]])
  end
end

---@param play nadir.internal.Play
---@param saved nadir.internal.Checkpoint one from shortly before the difference
---@return string cause
return function(play, saved)
  local capture = saved.capture
  return capture.uncopied
      and ("the scripts keep %s, which a rewind cannot put back"):format(capture.uncopied)
    or search_scripts(play)
    or "a draw function, a camera or a scenario changed the play between ticks"
end
