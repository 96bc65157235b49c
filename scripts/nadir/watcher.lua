-- Notices when the files of a level are saved.
--
-- It compares their text, not their times, so it works however an editor saves and however quickly.

local modules = require "nadir.modules"

---@class nadir.internal.Watcher
---@field known table<string, string|false> the text that each file had when it was last acted on
---@field pending table<string, string|false> what had changed at the last look
local Watcher = {}
Watcher.__index = Watcher

---@return nadir.internal.Watcher
function Watcher.new()
  return setmetatable({ known = {}, pending = {} }, Watcher)
end

---Starts watching the files that a set of modules has read.
---@param set nadir.internal.ModuleSet
function Watcher:add(set)
  for path, text in pairs(set.files) do
    if self.known[path] == nil then
      self.known[path] = text
    end
  end
end

---The files that have been saved, or nil. A save counts once the text has held still for two looks.
---A file that is missing or empty is taken to be in the middle of one.
---@return string[]?
function Watcher:poll()
  local changed, paths, settled = {}, {}, true
  for path, old in pairs(self.known) do
    local text = modules.read(path)
    if text and text ~= "" and text ~= old then
      changed[path], paths[#paths + 1] = text, path
      settled = settled and self.pending[path] == text
    end
  end
  self.pending = changed
  if #paths == 0 or not settled then
    return nil
  end
  for path, text in pairs(changed) do
    self.known[path] = text
  end
  table.sort(paths)
  return paths
end

return Watcher
