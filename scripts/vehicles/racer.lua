-- A hover racer with four strong thrusters. It is the fastest class and has the most grip, and its
-- magnetic rig holds it to walls and loops. hovercraft.lua explains the settings.
-- In `build`: state.player = world:spawn("vehicles.racer", { player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

return nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = hull {
      { 0.6, -0.25, -2 },
      { 0.4, -0.05, -2 },
      { 1, -0.25, 1.9 },
      { 1, 0.1, 1.9 },
      { 0.3, 0.45, 0.2 },
      { 0.35, 0.5, 1.2 },
    },
    mass = 400,
    color = "#e5432e",
  },
  thrusters = {
    { at = { -0.55, -0.25, -1.6 } },
    { at = { 0.55, -0.25, -1.6 } },
    { at = { -0.9, -0.25, 1.6 } },
    { at = { 0.9, -0.25, 1.6 } },
    engine = { max_force = 12000 },
  },
  hover = { frequency = 2.6, strength = 12, magnetic = true },
  settings = {
    top_speed = 48,
    braking = 32,
    grip = nadir.tune("racer.grip", 8, { min = 1, max = 16 }),
    most_grip = 36,
    turn_rate = nadir.tune("racer.turn_rate", 1.6, { min = 0.5, max = 3 }),
    boost = nadir.tune("racer.boost", 1.5, { min = 1, max = 3 }),
  },
}
