-- A hovering ball with one thruster. It spins on the spot, bobs, and slides wide in every turn.
-- hovercraft.lua explains the settings.
-- In `build`: state.player = world:spawn("vehicles.pod", { player = true })

local nadir = require "nadir"

return nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = nadir.compound {
      { shape = nadir.sphere(0.7) },
      { shape = nadir.cylinder(1, 0.2), position = { 0, -0.15, 0 } },
      { shape = nadir.box(0.12, 0.7, 0.7), position = { 0, 0.45, 0.6 } },
    },
    mass = 120,
    restitution = 0.5,
    color = "#c88bff",
  },
  thrusters = {
    { at = { 0, -0.7, 0 } },
    engine = { max_force = 2900 },
    reverse = { max_force = 1200 },
  },
  hover = { frequency = 1.7, damping = 0.6, stabiliser = 40 },
  settings = {
    top_speed = 31,
    boost = 2,
    braking = 15,
    grip = 1.8,
    most_grip = 15,
    turn_rate = 3.2,
  },
}
