-- A hover car that uses only raycasts and forces, with no thrusters or hover rig. Edit and save
-- this file during play, and the car changes as you drive it.
-- In `build`: state.player = world:spawn("vehicles.hover_car", { player = true })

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
    -- The points at which springs hold the car up. They are balanced about its centre of mass.
    pads = {
      vec3(-0.75, -0.2, -1.3),
      vec3(0.75, -0.2, -1.3),
      vec3(-0.75, -0.2, 1.7),
      vec3(0.75, -0.2, 1.7),
    },
    height = 0.55, -- m from the pads to the ground
    frequency = 1.8, -- Hz: the natural frequency of the springs
    damping = 0.6, -- the springs' damping ratio; 1 is critical damping

    acceleration = 16, -- m/s^2 from rest
    top_speed = 28, -- m/s
    boost = 1.6, -- multiplies the acceleration and the top speed
    braking = 25, -- m/s^2
    grip = 5, -- 1/s: how quickly a sideways slide dies away
    turn_rate = 1.9, -- rad/s at full steering
    turn_response = 8, -- 1/s: how quickly the car reaches that rate
    levelling = 9, -- rad/s^2: how hard the car turns itself upright in the air
  },

  step = function(self, dt)
    local grounded = self:float()
    self:turn(grounded)
    if grounded then
      self:propel(dt)
    end
  end,
}

---Holds the car up. Each pad carries an equal part of the weight on a damped spring.
---@param self nadir.Vehicle
---@return boolean grounded whether any pad has ground under it
function HoverCar.float(self)
  local body, settings = self.body, self.settings
  local up, mass_per_pad = body.up, body.mass / #settings.pads
  local omega = 2 * math.pi * settings.frequency
  local gravity = body.gravity:length()
  local grounded = false
  for _, pad in ipairs(settings.pads) do
    local at = body:to_world(pad)
    local hit =
      self.world:raycast(at, -up, 3 * settings.height, { ignore = body, layers = "ground" })
    if hit then
      -- The speed is relative to the ground, so the damping works on hills and moving platforms.
      local rise_speed = (body:point_velocity(at) - hit.body:point_velocity(hit.point)):dot(
        hit.normal
      )
      local spring = omega * omega * (settings.height - hit.distance)
      local lift = gravity + spring - 2 * settings.damping * omega * rise_speed
      body:add_force_at(up * (mass_per_pad * math.max(lift, 0)), at)
      grounded = true
    end
  end
  return grounded
end

---Steers the car and, in the air, turns it upright.
---@param self nadir.Vehicle
---@param grounded boolean
function HoverCar.turn(self, grounded)
  local body, settings = self.body, self.settings
  local up = body.up
  -- Turning right is clockwise from above, which is a negative rotation about up.
  local wanted_rate = -self.controls.steer * settings.turn_rate
  body:add_torque(
    up * ((wanted_rate - body.angular_velocity:dot(up)) * settings.turn_response),
    "acceleration"
  )
  if not grounded then
    local gravity_up = (-body.gravity):normalized(up)
    -- Upside down, the cross product fades to zero, so a fixed, stronger torque is used instead.
    local tilt = up:dot(gravity_up) > 0 and up:cross(gravity_up)
      or up:cross(gravity_up):normalized(body.forward) * 3
    body:add_torque(tilt * settings.levelling, "acceleration")
  end
end

---Applies the engine, drag, brakes and sideways grip.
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
