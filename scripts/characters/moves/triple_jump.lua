-- Triple jump: jump again just as you land from a run, and each of three jumps goes higher.

local motion = require "characters.motion"

local REFERENCE_GRAVITY = 9.81 -- m/s², under which an ordinary jump reaches `jump_height`
local MAX_HEIGHT = 1e4 -- m: the most that `jump` accepts, which matters in very weak gravity

local triple_jump = {
  name = "triple_jump",
  settings = {
    second_jump_factor = 1.5, -- the height of the second jump, in ordinary jumps
    third_jump_factor = 2.25, -- the height of the third
    triple_jump_window = 0.2, -- s after landing in which a jump still follows on
    triple_jump_min_speed = 3, -- m/s
  },
}

---Counts the jumps in a row. The first is an ordinary one, so only the others start this move.
---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function triple_jump.start(self, tick, memory)
  local settings, now = self.settings, self.world.time
  memory.pressed_at = tick.input:pressed "jump" and now or memory.pressed_at
  if not self.can_jump then
    memory.airborne_at = now
    return false
  elseif now - (memory.airborne_at or now) > settings.triple_jump_window then
    memory.count, memory.airborne_at = nil, nil
  end
  -- A press just before landing counts, as it does for an ordinary jump.
  local waited = now - (memory.pressed_at or -math.huge)
  if waited >= self.metrics.jump_buffer_time + tick.dt / 2 then
    return false
  end
  local speed = motion.flatten(motion.own_velocity(self), tick.up):length()
  local follows_on = speed >= settings.triple_jump_min_speed and not tick.controls.crouch
  memory.count, memory.pressed_at = follows_on and (memory.count or 0) % 3 + 1 or 0, nil
  return memory.count > 1 and tick.gravity:length() > 0
end

---Jumps, and is over at once.
---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
function triple_jump.step(self, tick, memory)
  local settings = self.settings
  local ordinary = self.metrics.jump_height * REFERENCE_GRAVITY / tick.gravity:length()
  local factor = memory.count == 2 and settings.second_jump_factor or settings.third_jump_factor
  self:jump(math.min(ordinary * factor, MAX_HEIGHT))
end

return triple_jump
