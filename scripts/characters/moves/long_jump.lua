-- Long jump: crouch while running, and jump. The jump is low and fast, and hard to steer.

local motion = require "characters.motion"

local HEAD_ON = -0.7 -- A wall whose normal is within 45° of straight back ends the jump.

local long_jump = {
  name = "long_jump",
  interruptible = true,
  settings = {
    long_jump_speed = 12, -- m/s
    long_jump_height = 1.2, -- m
    long_jump_steering = 0.6, -- rad/s
    long_jump_min_speed = 4, -- m/s of run-up
    long_jump_window = 0.25, -- s after the run-up in which it still counts, since crouching brakes
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function long_jump.start(self, tick, memory)
  local settings, now = self.settings, self.world.time
  local velocity = motion.flatten(motion.own_velocity(self), tick.up)
  if velocity:length() >= settings.long_jump_min_speed then
    memory.ran_at, memory.heading = now, velocity:normalized(self.forward)
  end
  return self.can_jump
    and tick.controls.crouch
    and tick.input:pressed "jump"
    and now - (memory.ran_at or -math.huge) <= settings.long_jump_window
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function long_jump.step(self, tick, memory)
  local settings, wall = self.settings, self.walls[1]
  if tick.age == 0 then
    self:jump(settings.long_jump_height)
  elseif not motion.is_airborne(self) or wall and wall.normal:dot(memory.heading) < HEAD_ON then
    return false
  end
  -- Flattening the heading again in each tick carries it round a planet.
  local steered = memory.heading + tick.stick * (settings.long_jump_steering * tick.dt)
  memory.heading = motion.flatten(steered, tick.up):normalized(self.forward)
  motion.hold(self, tick, memory.heading * settings.long_jump_speed)
  tick.controls.crouch = false
  return true
end

return long_jump
