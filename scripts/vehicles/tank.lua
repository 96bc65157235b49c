-- A tank. Each track is five wheels that are driven toward one speed, and the tank steers by
-- running its tracks at different speeds. The `roll` action turns the turret.
-- In `build`:
--   state.player = world:spawn("vehicles.tank", { position = { 0, 1, 0 }, player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

local wheels = {}
for _, x in ipairs { -1.55, 1.55 } do
  for z = -2, 2 do
    wheels[#wheels + 1] = {
      at = { x, -0.55, z * 1.05 },
      radius = 0.48,
      width = 0.55,
      travel = 0.4,
      inertia = 120, -- A track is heavy.
      sliding_grip = 1,
      rolling_resistance = 0.04,
    }
  end
end

---@param value number
---@param limit number
---@return number
local function clamp(value, limit)
  return math.max(-limit, math.min(value, limit))
end

return nadir.vehicle {
  body = {
    shape = hull {
      { 1.75, 0.5, -2.2 }, -- the deck
      { 1.75, 0.5, 2.9 },
      { 1.7, 0.15, -3.1 },
      { 1.7, 0.15, 3 },
      { 1.2, -0.45, -2.3 }, -- the belly
      { 1.2, -0.45, 2.4 },
    },
    mass = 26000,
    color = "#5d6b3c",
  },
  parts = {
    turret = {
      shape = nadir.compound {
        { shape = nadir.cylinder(1.15, 0.7) },
        { shape = nadir.box(0.2, 0.2, 3.2), position = { 0, 0.05, -2.6 } },
      },
      position = { 0, 0.87, 0 },
      mass = 4000,
      color = "#6d7c47",
    },
  },
  joints = { ring = { type = "hinge", b = "turret", axis = { 0, 1, 0 }, motor_force = 60000 } },
  wheels = wheels,
  controls = { turret = { action = "roll" } },
  seats = { driver = { part = "turret", at = { 0, -0.6, 0.3 } } },
  camera = { mode = "chase", distance = 12, height = 5 },

  settings = {
    top_speed = 16, -- m/s
    turn_speed = 2.5, -- m/s that full steering adds to one track, and takes from the other
    lead = 1.5, -- m/s: the most by which the throttle asks the tracks to outrun the tank
    response = 7000, -- N·m on a wheel for each m/s by which it is too slow
    max_torque = 14000, -- N·m on each wheel, from the engine or the brake
    turret_speed = 0.8, -- rad/s
  },

  step = function(self)
    local settings, controls, speed, count = self.settings, self.controls, 0, 0
    for _, wheel in ipairs(self.wheels) do
      if wheel.valid then
        speed, count = speed + wheel.speed, count + 1
      end
    end
    self.speed = speed / math.max(count, 1) -- m/s over the ground, positive forward

    local wanted = self.speed
      + clamp(controls.throttle * settings.top_speed - self.speed, settings.lead)
    local parked = controls.throttle == 0 and controls.steer == 0 and math.abs(self.speed) < 0.5
    local brake = parked and 1 or controls.brake
    for _, wheel in ipairs(self.wheels) do
      if wheel.valid then
        local turn = controls.steer * settings.turn_speed * (wheel.at.x < 0 and 1 or -1)
        local shortfall = wanted + turn - wheel.spin * wheel.radius
        wheel.torque = clamp(settings.response * shortfall, settings.max_torque) * (1 - brake)
        wheel.brake = settings.max_torque * brake
      end
    end

    local ring = self.joints.ring
    if ring.valid then
      ring.motor_speed = -controls.turret * settings.turret_speed
    end
  end,
}
