-- A move: press jump in the air to jump once more.

local nadir = require "nadir"

local double_jump = {
  name = "double_jump",
  settings = {
    double_jump_height = nadir.tune("double_jump_height", 1, { min = 0, max = 3 }), -- m
  },
}

---Runs in each tick in which no other move is in the way. Returns true to begin.
---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean
function double_jump.start(self, tick, memory)
  memory.is_used = memory.is_used and not self.can_jump
  return tick.input:pressed "jump" and not self.can_jump and not memory.is_used
end

---Runs in each tick of the move, until it does not return true. This one takes a single tick.
---@param self nadir.Character
---@param memory table
function double_jump.step(self, _, memory)
  memory.is_used = true
  self:jump(self.settings.double_jump_height)
end

return double_jump
