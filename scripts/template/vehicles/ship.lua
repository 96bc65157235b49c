-- A ship that hovers on four thrusters. Press F2 in play to tune it.

local nadir = require "nadir"

return nadir.vehicle {
  body = { shape = nadir.box(1.8, 0.5, 3), mass = 200, drag = 0.6, color = "#e5432e" },
  thrusters = {
    { at = { -0.8, -0.25, -1.3 } },
    { at = { 0.8, -0.25, -1.3 } },
    { at = { -0.8, -0.25, 1.3 } },
    { at = { 0.8, -0.25, 1.3 } },
  },
  hover = { height = 0.8 },

  settings = {
    thrust = nadir.tune("thrust", 15, { min = 5, max = 40 }), -- m/s^2
    grip = nadir.tune("grip", 4, { min = 0, max = 12 }), -- 1/s: how quickly a slide dies away
    turn_rate = nadir.tune("turn_rate", 1.8, { min = 0.5, max = 4 }), -- rad/s
  },

  -- Runs before each tick. The hover rig holds the ship up, so this only drives and steers it.
  step = function(self)
    local settings, controls = self.settings, self.controls
    local drive = self.forward * (controls.throttle * settings.thrust)
    local slide = self.right * (self.velocity:dot(self.right) * settings.grip)
    self.body:add_force(drive - slide - self.velocity * (3 * controls.brake), "acceleration")

    -- Accelerate toward the rate of turn that the steering asks for.
    local turn = -controls.steer * settings.turn_rate - self.angular_velocity:dot(self.up)
    self.body:add_torque(self.up * (8 * turn), "acceleration")
  end,
}
