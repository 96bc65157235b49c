-- A hover car made of rays and forces. Save this file during play and the car changes under you.

local hull = require "vehicles.hull"
local nadir = require "nadir"

local vec3 = nadir.vec3

local SHAPE = hull {
  { 0.65, -0.25, -2.0 },
  { 0.55, 0.0, -2.0 },
  { 1.0, -0.25, 0.6 },
  { 1.0, 0.05, 0.6 },
  { 0.9, -0.25, 1.8 },
  { 0.85, 0.2, 1.8 },
  { 0.35, 0.5, 0.1 },
  { 0.4, 0.55, 1.1 },
}

local HoverCar = nadir.vehicle {
  body = { shape = SHAPE, mass = 600, friction = 0.05, angular_drag = 1.5, color = "#e5432e" },

  settings = {
    -- The pads that hold it up, around its centre of mass.
    pads = {
      vec3(-0.75, -0.2, -1.3),
      vec3(0.75, -0.2, -1.3),
      vec3(-0.75, -0.2, 1.7),
      vec3(0.75, -0.2, 1.7),
    },
    height = 0.55, -- m from the pads to the ground
    frequency = 1.8, -- Hz of their springs
    damping = 0.6, -- 1 is critical

    acceleration = 16, -- m/s^2
    top_speed = 28, -- m/s
    boost = 1.6, -- times both of those
    braking = 25, -- m/s^2
    grip = 5, -- 1/s: how quickly a sideways slide dies away
    turn_rate = 1.9, -- rad/s
    turn_response = 8, -- 1/s
    levelling = 9, -- rad/s^2 that right it in the air
  },

  step = function(self, dt)
    local grounded = self:float()
    self:turn(grounded)
    if grounded then
      self:propel(dt)
    end
  end,
}

---Each pad carries its share of the weight on a damped spring.
---@param self nadir.Vehicle
---@return boolean grounded
function HoverCar.float(self)
  local body, settings = self.body, self.settings
  local up, share = body.up, body.mass / #settings.pads
  local omega = 2 * math.pi * settings.frequency
  local gravity = body.gravity:length()
  local grounded = false
  for _, pad in ipairs(settings.pads) do
    local at = body:to_world(pad)
    local hit =
      self.world:raycast(at, -up, 3 * settings.height, { ignore = body, layers = "ground" })
    if hit then
      -- Measured against the ground, so that hills and moving platforms are ridden alike.
      local rising = (body:point_velocity(at) - hit.body:point_velocity(hit.point)):dot(hit.normal)
      local spring = omega * omega * (settings.height - hit.distance)
      local lift = gravity + spring - 2 * settings.damping * omega * rising
      body:add_force_at(up * (share * math.max(lift, 0)), at)
      grounded = true
    end
  end
  return grounded
end

---@param self nadir.Vehicle
---@param grounded boolean
function HoverCar.turn(self, grounded)
  local body, settings = self.body, self.settings
  local up = body.up
  local wanted = -self.controls.steer * settings.turn_rate -- Turning right is clockwise from above.
  body:add_torque(
    up * ((wanted - body.angular_velocity:dot(up)) * settings.turn_response),
    "acceleration"
  )
  if not grounded then
    local sky = (-body.gravity):normalized(up)
    local tilt = up:dot(sky) > 0 and up:cross(sky) or up:cross(sky):normalized(body.forward) * 3
    body:add_torque(tilt * settings.levelling, "acceleration")
  end
end

---@param self nadir.Vehicle
---@param dt number
function HoverCar.propel(self, dt)
  local body, settings, controls = self.body, self.settings, self.controls
  local forward, right = body.forward, body.right
  local speed = body.velocity:dot(forward)

  -- Drag grows with speed until, at the top speed, it equals the thrust.
  local power = controls.throttle * (1 + (settings.boost - 1) * controls.boost)
  local thrust = settings.acceleration * (power - speed / settings.top_speed)
  local braking = math.min(controls.brake * settings.braking, math.abs(speed) / dt)
  local along = thrust - (speed > 0 and braking or -braking)
  local across = -settings.grip * body.velocity:dot(right)
  body:add_force(forward * along + right * across, "acceleration")
end

return HoverCar
