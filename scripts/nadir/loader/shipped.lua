-- Where the scripts that ship with Nadir are.
--
-- A shipped script's name is its path within one of two folders: the standard classes' or the
-- examples'. Recordings store these names, such as "vehicles/racer.lua" and "levels/race.lua".

local files = require "nadir.util.files"
local system = require "nadir.system"

local shipped = {}

shipped.STANDARD = system.script_folder .. "/"
shipped.EXAMPLES = shipped.STANDARD .. "examples/"

---@param path string
---@return string? name nil if the file is not a shipped script
function shipped.name_of(path)
  -- The examples' folder lies inside the other, so it is tried first.
  for _, folder in ipairs { shipped.EXAMPLES, shipped.STANDARD } do
    local name = system.is_folder(folder) and files.relative(folder, path)
    if name and not name:find "^%.%./" then
      return name
    end
  end
end

---@param name string
---@return string path of a file that need not exist
function shipped.path_of(name)
  local is_example = system.is_taken(shipped.EXAMPLES .. name:match "^[^/]*")
  return (is_example and shipped.EXAMPLES or shipped.STANDARD) .. name
end

return shipped
