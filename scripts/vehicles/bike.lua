-- A hover bike with two thrusters in line. It is light and fragile, accelerates and turns quickly,
-- and leans far into a turn. hovercraft.lua explains the settings.
-- In `build`: state.player = world:spawn("vehicles.bike", { player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

return nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = hull {
      { 0.15, -0.25, -1.4 },
      { 0.15, 0.1, -1.4 },
      { 0.35, -0.25, 1.3 },
      { 0.3, 0.2, 1.3 },
      { 0.25, 0.6, -0.2 },
    },
    mass = 160,
    color = "#f2c230",
  },
  thrusters = {
    { at = { 0, -0.25, -1.1 } },
    { at = { 0, -0.25, 1.1 } },
    engine = { max_force = 6200 },
    reverse = { max_force = 600 },
  },
  -- Two thrusters in line cannot roll the hull, so the bike needs a strong stabiliser.
  hover = { height = 0.9, frequency = 2.4, stabiliser = 60 },
  settings = { top_speed = 40, turn_rate = 2.4, turn_response = 12, bank_deg = 32, toughness = 12 },
}
