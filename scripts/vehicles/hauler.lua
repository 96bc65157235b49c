-- A hover truck with six thrusters under a flat deck. It is slow and tough, has soft springs, and
-- keeps its height under cargo. hovercraft.lua explains the settings.
-- In `build`: state.player = world:spawn("vehicles.hauler", { player = true })

local nadir = require "nadir"

return nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = nadir.compound {
      { shape = nadir.box(2.6, 0.6, 6) },
      { shape = nadir.box(2.2, 1.1, 1.5), position = { 0, 0.85, -2.1 } },
    },
    mass = 2500,
    friction = 0.8,
    color = "#3d8fe0",
  },
  thrusters = {
    { at = { -1.1, -0.3, -2.6 } },
    { at = { 1.1, -0.3, -2.6 } },
    { at = { -1.1, -0.3, 0 } },
    { at = { 1.1, -0.3, 0 } },
    { at = { -1.1, -0.3, 2.6 } },
    { at = { 1.1, -0.3, 2.6 } },
    engine = { max_force = 26000 },
    reverse = { max_force = 9000 },
  },
  hover = { height = 1.3, frequency = 1.7, integrator = true },
  settings = {
    top_speed = 26,
    boost = 1.3,
    braking = 12,
    most_grip = 14,
    turn_rate = 0.8,
    turn_response = 4,
    bank_deg = 3,
    toughness = 60,
  },
}
