-- The base class of the hover vehicles: engines, steering, grip, drag, braking, banking and damage.
-- A hover rig holds the hull up. To make a vehicle, extend this class with a body, a list of lift
-- thrusters and some settings, as racer.lua does.

local nadir = require "nadir"

local ZERO = nadir.vec3(0, 0, 0)
local MIN_DIVISOR = 0.01 -- Keeps a `top_speed` or `crest` of 0 from causing a division by zero.

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return value < low and low or value > high and high or value
end

---Returns a thruster or a hover rig, or nil if the class has none or it has been destroyed.
---@generic Part
---@param part Part?
---@return Part?
local function if_valid(part)
  local handle = part --[[@as { valid: boolean }?]]
  return handle and handle.valid and part or nil
end

local Hovercraft = nadir.vehicle {
  body = { center_of_mass = { 0, 0, 0 }, friction = 0.1 },
  thrusters = {
    -- `max_force` is the force at full throttle with boost. Without boost the engine gives less.
    engine = { at = { 0, 0, 1.5 }, direction = { 0, 0, -1 }, max_force = 10000 },
    reverse = { at = { 0, 0, -1.5 }, direction = { 0, 0, 1 }, max_force = 2000 },
  },
  hover = {},

  settings = {
    top_speed = 30, -- m/s at which drag balances the engine, without boost
    boost = 1.5, -- multiplies the engine's force
    braking = 25, -- m/s^2
    grip = 5, -- 1/s: how quickly a sideways slide dies away
    most_grip = 25, -- m/s^2: the greatest sideways acceleration that grip applies
    turn_rate = 1.5, -- rad/s at full steering
    turn_response = 8, -- 1/s: how quickly the vehicle reaches that rate
    bank_deg = 12, -- the lean at full steering and top speed
    crest = 25, -- m: the radius of the tightest hill or planet that downforce keeps the vehicle on
    harmless_impact = 5, -- m/s: an impact that changes the speed by less does no damage
    toughness = 25, -- m/s: an impact this far above `harmless_impact` destroys a thruster
  },

  step = function(self, dt)
    local body, settings, controls = self.body, self.settings, self.controls
    local hover = if_valid(self.hover)
    local engine, reverse = if_valid(self.thrusters.engine), if_valid(self.thrusters.reverse)
    if engine then
      local boost = math.max(settings.boost, 1)
      engine.throttle = math.max(controls.throttle, 0) * (1 + (boost - 1) * controls.boost) / boost
    end
    if reverse then
      reverse.throttle = math.max(-controls.throttle, 0)
    end

    -- Velocity is relative to the ground, so the vehicle handles the same on a moving platform.
    -- After one second in the air, the ground's velocity fades out over the next second.
    local grounded = hover and hover.grounded
    self.air_time = grounded and 0 or (self.air_time or 0) + dt
    local velocity = body.velocity
    if hover and self.air_time < 2 then
      velocity = velocity - hover.ground_velocity * clamp(2 - self.air_time, 0, 1)
    end
    self.speed = velocity:dot(body.forward)
    self:turn(dt)
    local acceleration = self:drag(velocity, dt)
    body:add_force(
      grounded and acceleration + self:traction(velocity, dt) or acceleration,
      "acceleration"
    )
  end,

  -- A hard impact damages the nearest lift thruster.
  impact = function(self, impact)
    local excess = impact.impulse / self.body.mass - self.settings.harmless_impact
    local at, nearest, nearest_distance = self.body:to_local(impact.point), nil, math.huge
    for _, thruster in ipairs(excess > 0 and self.thrusters or {}) do
      if thruster.valid and thruster.at:distance(at) < nearest_distance then
        nearest, nearest_distance = thruster, thruster.at:distance(at)
      end
    end
    if nearest then
      nearest.health = math.max(nearest.health - excess / self.settings.toughness, 0)
    end
  end,
}

---Steers the vehicle, leans it into the turn, and sets the downforce for its speed.
---@param self nadir.Vehicle
---@param dt number
function Hovercraft.turn(self, dt)
  local settings, steer, up, hover =
    self.settings, self.controls.steer, self.body.up, if_valid(self.hover)
  -- Turning right is clockwise from above, which is a negative rotation about up.
  local wanted_rate = -steer * settings.turn_rate
  local response = math.min(settings.turn_response, 1 / dt)
  self.body:add_torque(
    up * ((wanted_rate - self.body.angular_velocity:dot(up)) * response),
    "acceleration"
  )
  if hover then
    local speed_fraction =
      math.min(math.abs(self.speed) / math.max(settings.top_speed, MIN_DIVISOR), 1)
    local bank = math.rad(settings.bank_deg) * steer * speed_fraction
    hover.bank = hover.bank + (bank - hover.bank) * response * dt / 2
    -- v^2 / r is the centripetal acceleration that it takes to follow a crest of radius r.
    hover.downforce =
      math.min(self.speed * self.speed / math.max(settings.crest, MIN_DIVISOR), 1000)
  end
end

---Returns the air drag, which grows with the square of the speed and balances the engine at
---`top_speed`. `self.thrust` remembers the engine's force, so drag remains if the engine is lost.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.drag(self, velocity, dt)
  local settings, engine = self.settings, if_valid(self.thrusters.engine)
  self.thrust = engine and engine.max_force / math.max(settings.boost, 1) or self.thrust or 0
  local top = math.max(settings.top_speed, MIN_DIVISOR)
  return velocity
    * -math.min(self.thrust / self.body.mass * velocity:length() / (top * top), 1 / dt)
end

---Returns the braking and the sideways grip. Each is at most enough to stop the motion along its
---axis and to hold the vehicle on a slope, so neither pushes it the other way.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.traction(self, velocity, dt)
  local body, normal = self.body, self.hover.ground_normal
  local right, grip, limit = body.forward:cross(normal):normalized(body.right), self:grip()
  -- A magnetic rig already cancels the part of gravity that acts along the ground.
  local gravity = self.hover.magnetic and ZERO or body.gravity
  local slide = velocity:dot(right) * math.min(grip, 1 / dt) + gravity:dot(right)
  local acceleration, brake =
    right * -clamp(slide, -limit, limit), self.controls.brake * self.settings.braking
  if brake > 0 then
    local ahead = normal:cross(right)
    acceleration = acceleration
      - ahead * clamp(velocity:dot(ahead) / dt + gravity:dot(ahead), -brake, brake)
  end
  return acceleration
end

---Returns the sideways grip. Override this to vary the grip during play, as trike.lua does.
---@param self nadir.Vehicle
---@return number rate how quickly a sideways slide dies away, in 1/s
---@return number limit the greatest sideways acceleration, in m/s^2
function Hovercraft.grip(self)
  return self.settings.grip, self.settings.most_grip
end

---Restores every thruster to full health.
---@param self nadir.Vehicle
function Hovercraft.repair(self)
  for _, thruster in pairs(self.thrusters) do
    if thruster.valid then
      thruster.health = 1
    end
  end
end

return Hovercraft
