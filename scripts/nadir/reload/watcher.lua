-- Notices when files are saved.
--
-- It compares their text, so it works however an editor saves, and however quickly. To save work,
-- a file is not read while its stamp (its size and times) is unchanged.

local files = require "nadir.util.files"
local native = require "nadir.native"
local system = require "nadir.system"

---@class nadir.internal.Watcher
---@field known table<string, string|false> by path: the text that was last reported
---@field stamps table<string, string> by path: the stamp when the file last had that text
---@field absent table<string, number> by path: when the file was first found missing or empty
local Watcher = {}
Watcher.__index = Watcher

-- Seconds for which the new text must stay the same, so that a half-written file is not loaded.
local SETTLE_TIME = 0.002
-- A missing or empty file is taken to be in the middle of a save. Reloading waits this many seconds
-- for it.
local MISSING_FILE_WAIT = 3

---@return nadir.internal.Watcher
function Watcher.new()
  return setmetatable({ known = {}, stamps = {}, absent = {} }, Watcher)
end

---@param texts table<any, string|false> by path. Files that are already watched are ignored
function Watcher:add(texts)
  for path, text in native.unordered_next, texts do
    if self.known[path] == nil then
      self.known[path] = text
    end
  end
end

---@return table<string, string> changed the new text, by path
---@return boolean waiting whether a file is in the middle of a save
function Watcher:scan()
  local changed, waiting = {}, false
  for path, old in native.unordered_next, self.known do
    local stamp = system.stamp(path)
    local text = stamp and stamp == self.stamps[path] and old or files.read(path)
    local is_absent = text ~= old and (not text or text == "")
    self.stamps[path] = text == old and stamp or nil
    self.absent[path] = is_absent and (self.absent[path] or system.clock()) or nil
    changed[path] = text ~= old and not is_absent and text or nil
    if is_absent and system.clock() - self.absent[path] < MISSING_FILE_WAIT then
      waiting = true
    elseif is_absent then -- The file is really gone. If it comes back, that is a save.
      self.known[path] = text
    end
  end
  return changed, waiting
end

---@return string[]? paths of the files that have been saved
function Watcher:poll()
  local first, waiting = self:scan()
  if waiting or not next(first) then
    return nil
  end
  system.sleep(SETTLE_TIME)
  local paths, second, unsettled = {}, self:scan()
  for path, text in pairs(second) do
    paths[#paths + 1], unsettled = path, unsettled or first[path] ~= text
  end
  if unsettled or not paths[1] then
    return nil
  end
  for path, text in pairs(second) do
    self.known[path] = text
  end
  return paths
end

return Watcher
