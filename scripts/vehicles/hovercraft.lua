-- What the hover classes share: engines, steering, grip, drag, braking, banking and damage. The rig
-- holds the hull up. A class that extends this gives a body, a list of thrusters, and its settings.

local nadir = require "nadir"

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
    harmless_impact = 5, -- m/s
    toughness = 25, -- m/s more than that destroys a thruster
  },

  step = function(self, dt)
    local settings, controls, hover = self.settings, self.controls, self.hover
    local power = (1 + (settings.boost - 1) * controls.boost) / settings.boost
    self.thrusters.engine.throttle = math.max(controls.throttle, 0) * power
    self.thrusters.reverse.throttle = math.max(-controls.throttle, 0)

    -- All is measured against the ground, so that a moving deck is like any other.
    local velocity = self.velocity - hover.ground_velocity
    self.speed = velocity:dot(self.forward)
    self:turn(dt)
    local push = self:drag(velocity, dt)
    if hover.grounded then
      push = push + self:traction(velocity, dt)
    end
    self.body:add_force(push, "acceleration")
  end,

  -- The thruster nearest to a hard knock takes the damage.
  impact = function(self, impact)
    local damage = (impact.impulse / self.body.mass - self.settings.harmless_impact)
      / self.settings.toughness
    if damage > 0 then
      local at, nearest = self.body:to_local(impact.point), self.thrusters[1]
      for _, thruster in ipairs(self.thrusters) do
        nearest = thruster.at:distance(at) < nearest.at:distance(at) and thruster or nearest
      end
      nearest.health = math.max(nearest.health - damage, 0)
    end
  end,
}

---@param self nadir.Vehicle
---@param dt number
function Hovercraft.turn(self, dt)
  local settings, steer, up = self.settings, self.controls.steer, self.up
  local wanted = -steer * settings.turn_rate -- Turning right is clockwise from above.
  local response = math.min(settings.turn_response, 1 / dt)
  self.body:add_torque(up * ((wanted - self.angular_velocity:dot(up)) * response), "acceleration")
  local pace = math.min(math.abs(self.speed) / settings.top_speed, 1)
  local bank = self.hover.bank
  self.hover.bank = bank + (math.rad(settings.bank_deg) * steer * pace - bank) * response * dt / 2
end

---It grows with the square of the speed.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.drag(self, velocity, dt)
  local settings = self.settings
  local engine = self.thrusters.engine.max_force / settings.boost / self.body.mass
  local rate = engine * velocity:length() / (settings.top_speed * settings.top_speed)
  return velocity * -math.min(rate, 1 / dt)
end

---Braking and sideways grip. Neither does more than stop it.
---@param self nadir.Vehicle
---@param velocity nadir.Vec3
---@param dt number
---@return nadir.Vec3 acceleration
function Hovercraft.traction(self, velocity, dt)
  local normal, brake = self.hover.ground_normal, self.controls.brake * self.settings.braking
  local right = self.forward:cross(normal):normalized(self.right)
  local ahead, grip, most = normal:cross(right), self:grip()
  local slide = math.min(math.max(velocity:dot(right) * math.min(grip, 1 / dt), -most), most)
  return ahead * -math.min(math.max(velocity:dot(ahead) / dt, -brake), brake) - right * slide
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
    thruster.health = 1
  end
end

return Hovercraft
