-- A history's keyframes, oldest first, and the memory that they take.
--
-- Neighbouring keyframes share most of their shapes and tables. Each is charged for what the next
-- one does not have, which is what dropping it from the front would free. The newest is charged for
-- its copies alone, since the play itself still uses the originals.

local checkpoint = require "nadir.reload.checkpoint"

---@class nadir.internal.Keyframes
---@field [integer] nadir.internal.Keyframe
---@field charges table<nadir.internal.Keyframe, number> in bytes
---@field bytes number the sum of the charges
local Keyframes = {}
Keyframes.__index = Keyframes

---@return nadir.internal.Keyframes
function Keyframes.new()
  return setmetatable({ charges = {}, bytes = 0 }, Keyframes)
end

---@param keyframe nadir.internal.Keyframe
---@param bytes number? nil once it has been dropped
function Keyframes:charge(keyframe, bytes)
  self.bytes = self.bytes - (self.charges[keyframe] or 0) + (bytes or 0)
  self.charges[keyframe] = bytes
end

---@param keyframe nadir.internal.Keyframe saved with the newest one as its earlier checkpoint
function Keyframes:add(keyframe)
  local before = self[#self]
  if before then
    self:charge(before, math.max(before.bytes + before.kept_bytes - keyframe.shared_bytes, 0))
  end
  self[#self + 1] = keyframe
  self:charge(keyframe, keyframe.bytes)
end

---@param index integer
function Keyframes:drop(index)
  local dropped = table.remove(self, index)
  self:charge(dropped, nil)
  checkpoint.free(dropped)
end

---Drops those at a tick and after it.
---@param tick integer
function Keyframes:drop_from(tick)
  while self[1] and self[#self].tick >= tick do
    self:drop(#self)
  end
end

---@param tick integer
---@return nadir.internal.Keyframe keyframe the last one at or before the tick, or else the first
function Keyframes:last_at(tick)
  local index = #self
  while index > 1 and self[index].tick > tick do
    index = index - 1
  end
  return self[index]
end

return Keyframes
