-- A tractor unit with a semi-trailer. wheeled.lua explains its settings.
-- In `build`:
--   state.player = world:spawn("vehicles.truck", { position = { 0, 1, 0 }, player = true })

local nadir = require "nadir"

-- Each axle, from the front. A wheel's spring is sized for its own body, so those that also carry
-- the trailer's nose are made stiffer, and the trailer's own softer.
local AXLES = {
  { z = -2, frequency = 1.6, grip = 0.8 },
  { z = 1.2, frequency = 2.5, grip = 0.95 },
  { z = 2.4, frequency = 2.5, grip = 0.95 },
  { z = 2.6, frequency = 1.3, grip = 0.95, part = "trailer" },
  { z = 3.8, frequency = 1.3, grip = 0.95, part = "trailer" },
}

local wheels = {}
for _, axle in ipairs(AXLES) do
  for _, x in ipairs { -1.1, 1.1 } do
    wheels[#wheels + 1] = {
      part = axle.part,
      at = { x, axle.part and -1.05 or -0.5, axle.z },
      radius = 0.5,
      frequency = axle.frequency,
      anti_roll = 1,
      grip = axle.grip,
      rolling_resistance = 0.008,
      abs = true,
      traction_control = true,
    }
  end
end

return nadir.vehicle {
  extends = "vehicles.wheeled",
  body = {
    shape = nadir.compound {
      { shape = nadir.box(1.6, 0.4, 5.8) }, -- the frame
      { shape = nadir.box(2.4, 1.1, 2.2), position = { 0, 0.75, -1.9 } }, -- the cab
      { shape = nadir.box(2.4, 1.2, 0.3), position = { 0, 1.9, -0.95 } }, -- its back
    },
    mass = 7500,
    center_of_mass = { 0, 0.1, -0.6 },
    color = "#2f6fd0",
  },
  parts = {
    trailer = {
      shape = nadir.compound {
        { shape = nadir.box(2.5, 0.3, 9.4) }, -- the bed
        { shape = nadir.box(2.3, 1.6, 6), position = { 0, 0.95, 0.2 } }, -- the load
      },
      position = { 0, 0.55, 5.6 },
      mass = 10000,
      center_of_mass = { 0, 0.1, 0.3 },
      color = "#d8d4c8",
    },
  },
  joints = {
    hitch = {
      type = "ball",
      b = "trailer",
      anchor = { 0, 0.35, 1.6 },
      axis = { 0, 1, 0 },
      max = math.rad(25),
      twist_min = math.rad(-95),
      twist_max = math.rad(95),
    },
  },
  wheels = wheels,
  drivetrain = {
    wheels = { 3, 4, 5, 6 },
    max_torque = 2200,
    idle_rpm = 600,
    max_rpm = 2400,
    gears = { 5, 3.6, 2.6, 1.9, 1.4, 1.05 },
    reverse_gear = 5,
    final_drive = 4,
    shift_time = 0.3,
    differential = "limited",
  },
  seats = { driver = { at = { -0.55, 0.6, -1.7 }, exit = { -2, -0.85, -1.7 } } },
  camera = { mode = "chase", distance = 20, height = 7 },
  settings = {
    brake_torque = 14000,
    wheelbase = 3.8,
    lock_deg = 38,
    cornering = 5,
    steer_time = 0.5,
  },
}
