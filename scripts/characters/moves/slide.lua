-- Slide: crouch while running. Friction slows the slide, and a slope speeds it up or slows it, as
-- for a sledge. It ends at crouching speed, or when crouch is let go.

local motion = require "characters.motion"

local slide = {
  name = "slide",
  interruptible = true,
  settings = {
    slide_min_speed = 5, -- m/s, to begin
    slide_friction = 0.3, -- the coefficient of friction with the ground
    slide_steering = 1, -- rad/s
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@return boolean
function slide.start(self, tick)
  return self.grounded
    and tick.controls.crouch == true
    and not tick.input:pressed "jump"
    and motion.own_velocity(self):length() >= self.settings.slide_min_speed
end

---@param self nadir.Character
---@param tick characters.Tick
---@return boolean
function slide.step(self, tick)
  local settings, normal, dt = self.settings, self.ground_normal, tick.dt
  local velocity = motion.flatten(motion.own_velocity(self) + tick.gravity * dt, normal)
  local load = math.max(-tick.gravity:dot(normal), 0) -- The normal force, for each kilogram.
  local speed = velocity:length() - settings.slide_friction * load * dt
  if not (self.grounded and tick.controls.crouch) or speed <= self.metrics.crouch_speed then
    return false
  end
  local heading = velocity:normalized(self.forward)
  local steered = heading + motion.flatten(tick.stick, normal) * (settings.slide_steering * dt)
  motion.hold(self, tick, steered:normalized(heading) * speed)
  return true
end

return slide
