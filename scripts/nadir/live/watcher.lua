-- Notices when files are saved.
--
-- It compares their text, so it works however an editor saves and however quickly. A file is not
-- read while its stamp shows that it cannot have changed.

local files = require "nadir.files"
local host = require "nadir.host"
local native = require "nadir.native"

---@class nadir.internal.Watcher
---@field known table<string, string|false> the text that each file had when it was last acted on
---@field stamps table<string, string> from when each was last found to have that text
---@field absent table<string, number> when each that is missing or empty was first found so
local Watcher = {}
Watcher.__index = Watcher

-- In seconds: how long a save must hold still, and how long the others wait for a file that is
-- missing or empty, which is taken to be in the middle of one.
local SETTLING, PATIENCE = 0.002, 3

---@return nadir.internal.Watcher
function Watcher.new()
  return setmetatable({ known = {}, stamps = {}, absent = {} }, Watcher)
end

---@param texts table<any, string|false> by path; those that it is watching already are ignored
function Watcher:add(texts)
  for path, text in native.next, texts do
    if self.known[path] == nil then
      self.known[path] = text
    end
  end
end

---@return table<string, string> changed
---@return boolean waiting for a file to come back
function Watcher:look()
  local changed, waiting = {}, false
  for path, old in native.next, self.known do
    local stamp = host.stamp(path)
    local text = stamp and stamp == self.stamps[path] and old or files.read(path)
    local is_absent = text ~= old and (not text or text == "")
    self.stamps[path] = text == old and stamp or nil
    self.absent[path] = is_absent and (self.absent[path] or host.clock()) or nil
    changed[path] = text ~= old and not is_absent and text or nil
    if is_absent and host.clock() - self.absent[path] < PATIENCE then
      waiting = true
    elseif is_absent then -- It has really gone, so its return will be a save.
      self.known[path] = text
    end
  end
  return changed, waiting
end

---@return string[]? paths of the files that have been saved
function Watcher:poll()
  local first, waiting = self:look()
  if waiting or not next(first) then
    return nil
  end
  host.sleep(SETTLING)
  local paths, second, unsettled = {}, self:look()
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
