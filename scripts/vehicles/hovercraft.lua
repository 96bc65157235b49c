-- What the hover classes share: engines, steering, grip, drag, braking, banking and damage. The rig
-- holds the hull up. A class that extends this gives a body, a list of thrusters, and its settings.

local nadir = require "nadir"

local NONE = nadir.vec3(0, 0, 0)
local LEAST = 0.01 -- Stands in for a setting of 0 that is divided by.

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return value < low and low or value > high and high or value
end

---A class may leave a part out, and play may destroy one.
---@generic Part
---@param part Part?
---@return Part?
local function working(part)
  local handle = part --[[@as { valid: boolean }?]]
  return handle and handle.valid and part or nil
end

local Hovercraft = nadir.vehicle {
  body = { center_of_mass = { 0, 0, 0 }, friction = 0.1 },
  thrusters = {
    -- At full throttle with boost. Without boost it gives less.
    engine = { at = { 0, 0, 1.5 }, direction = { 0, 0, -1 }, max_force = 10000 },
    reverse = { at = { 0, 0, -1.5 }, direction = { 0, 0, 1 }, max_force = 2000 },
  },
  hover = {},

  settings = {
    top_speed = 30, -- m/s, where drag equals the engine without boost
    boost = 1.5, -- times the engine's force
    braking = 25, -- m/s^2
    grip = 5, -- 1/s: how quickly a sideways slide dies away
    most_grip = 25, -- m/s^2
    turn_rate = 1.5, -- rad/s
    turn_response = 8, -- 1/s
    bank_deg = 12, -- at full lock and top speed
    crest = 25, -- m: the radius of the tightest hill or planet that its downforce holds it to
    harmless_impact = 5, -- m/s
    toughness = 25, -- m/s more than that destroys a thruster
  },

  step = function(self, dt)
    local body, settings, controls = self.body, self.settings, self.controls
    local hover = working(self.hover)
    local engine, reverse = working(self.thrusters.engine), working(self.thrusters.reverse)
    if engine then
      local boost = math.max(settings.boost, 1)
      engine.throttle = math.max(controls.throttle, 0) * (1 + (boost - 1) * controls.boost) / boost
    end
    if reverse then
      reverse.throttle = math.max(-controls.throttle, 0)
    end

    -- All is measured against the ground, so that a moving deck is like any other. A second after
    -- it has left that, the deck's air begins to give way to the world's.
    local grounded = hover and hover.grounded
    self.air_time = grounded and 0 or (self.air_time or 0) + dt
    local velocity = body.velocity
    if hover and self.air_time < 2 then
      velocity = velocity - hover.ground_velocity * clamp(2 - self.air_time, 0, 1)
    end
    self.speed = velocity:dot(body.forward)
    self:turn(dt)
    local push = self:drag(velocity, dt)
    body:add_force(grounded and push + self:traction(velocity, dt) or push, "acceleration")
  end,

  -- The lift thruster nearest to a hard knock takes the damage.
  impact = function(self, impact)
    local excess = impact.impulse / self.body.mass - self.settings.harmless_impact
    local at, nearest, least = self.body:to_local(impact.point), nil, math.huge
    for _, thruster in ipairs(excess > 0 and self.thrusters or {}) do
      if thruster.valid and thruster.at:distance(at) < least then
        nearest, least = thruster, thruster.at:distance(at)
      end
    end
    if nearest then
      nearest.health = math.max(nearest.health - excess / self.settings.toughness, 0)
    end
  end,
}

---Turns it, leans it into the turn, and holds it down for the speed that it has.
---@param self nadir.Vehicle
---@param dt number
function Hovercraft.turn(self, dt)
  local settings, steer, up, hover =
    self.settings, self.controls.steer, self.body.up, working(self.hover)
  local wanted = -steer * settings.turn_rate -- Turning right is clockwise from above.
  local response = math.min(settings.turn_response, 1 / dt)
  self.body:add_torque(
    up * ((wanted - self.body.angular_velocity:dot(up)) * response),
    "acceleration"
  )
  if hover then
    local pace = math.min(math.abs(self.speed) / math.max(settings.top_speed, LEAST), 1)
    local bank = math.rad(settings.bank_deg) * steer * pace
    hover.bank = hover.bank + (bank - hover.bank) * response * dt / 2
    hover.downforce = math.min(self.speed * self.speed / math.max(settings.crest, LEAST), 1000)
  end
end

---It grows with the square of the speed.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.drag(self, velocity, dt)
  local settings, engine = self.settings, working(self.thrusters.engine)
  self.thrust = engine and engine.max_force / math.max(settings.boost, 1) or self.thrust or 0
  local top = math.max(settings.top_speed, LEAST)
  return velocity
    * -math.min(self.thrust / self.body.mass * velocity:length() / (top * top), 1 / dt)
end

---Braking and sideways grip. Each does no more than stop it and hold it on a slope.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.traction(self, velocity, dt)
  local body, normal = self.body, self.hover.ground_normal
  local right, grip, most = body.forward:cross(normal):normalized(body.right), self:grip()
  local gravity = self.hover.magnetic and NONE or body.gravity -- A magnet has seen to it.
  local slide = velocity:dot(right) * math.min(grip, 1 / dt) + gravity:dot(right)
  local push, brake =
    right * -clamp(slide, -most, most), self.controls.brake * self.settings.braking
  if brake > 0 then
    local ahead = normal:cross(right)
    push = push - ahead * clamp(velocity:dot(ahead) / dt + gravity:dot(ahead), -brake, brake)
  end
  return push
end

---@param self nadir.Vehicle
---@return number rate
---@return number most
function Hovercraft.grip(self)
  return self.settings.grip, self.settings.most_grip
end

---@param self nadir.Vehicle
function Hovercraft.repair(self)
  for _, thruster in pairs(self.thrusters) do
    if thruster.valid then
      thruster.health = 1
    end
  end
end

return Hovercraft
