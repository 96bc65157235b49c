-- Small helpers that the moves share. None assumes that up is +Y, or that the ground is at rest.

local nadir = require "nadir"

local motion = {}

local FLOOR_GAP = 0.05 -- m: a floor this near to the feet counts as reached

---Returns the part of a vector that is at right angles to `normal`.
---@param vector nadir.Vec3
---@param normal nadir.Vec3 of length 1
---@return nadir.Vec3
function motion.flatten(vector, normal)
  return vector - normal * vector:dot(normal)
end

---Returns the velocity relative to the ground that the character stands on, or last stood on.
---@param self nadir.Character
---@return nadir.Vec3
function motion.own_velocity(self)
  return self.velocity - self.ground_velocity
end

---Whether the character sits on a body. A class may keep some other value of its own in `seat`.
---@param self nadir.Character
---@return boolean
function motion.is_seated(self)
  return nadir.type(self.seat) == "body"
end

---Whether the character is jumping or falling. With no gravity, it is only drifting.
---@param self nadir.Character
---@return boolean
function motion.is_airborne(self)
  return not self.grounded and not self.swimming and self.gravity:length() > 0
end

---Whether there is a floor just under the feet. A scripted character is never `grounded`.
---@param self nadir.Character
---@param up nadir.Vec3
---@return boolean
function motion.is_on_floor(self, up)
  local knee = self.metrics.radius
  local from = self.position + up * knee
  return self.world:raycast(from, -up, knee + FLOOR_GAP, { ignore = self }) ~= nil
end

---Returns the velocity that leads toward a point at `speed`, and stops exactly on it.
---@param from nadir.Vec3
---@param to nadir.Vec3
---@param speed number
---@param dt number
---@return nadir.Vec3
function motion.toward(from, to, speed, dt)
  return (to - from) / math.max(from:distance(to) / speed, dt)
end

---Throws the character with a velocity. A knockback weakens control for a moment, so the
---character's usual braking in the air does not cancel the throw.
---@param self nadir.Character
---@param velocity nadir.Vec3 in world space
function motion.throw(self, velocity)
  self.velocity = self.ground_velocity
  self:knockback(velocity - self.ground_velocity)
end

---Holds the character at a velocity for this tick, while it stays under its usual controller. So it
---still follows the ground and climbs steps, or falls.
---@param self nadir.Character
---@param tick characters.Tick
---@param velocity nadir.Vec3 relative to the ground: along it or, in the air, level
function motion.hold(self, tick, velocity)
  local rising = self.grounded and 0 or motion.own_velocity(self):dot(tick.up)
  self.velocity = self.ground_velocity + velocity + tick.up * rising
  tick.controls.move, tick.speed = velocity:normalized(self.forward), velocity:length()
end

local animator ---@type table? loaded only once a character has a visual, which keeps start-up quick

---Plays the clip that suits the character's state, if it has a model. A class or an instance may
---give the animator's options as `animations`.
---@param self nadir.Character
---@param move string? the name of the running move
function motion.animate(self, move)
  if self.body.visual then
    animator = animator or require "characters.animator"
    animator.update(self, self.animations, move)
  end
end

return motion
