-- A roadster with rear-wheel drive, ABS and traction control. wheeled.lua explains its settings.
-- In `build`:
--   state.player = world:spawn("vehicles.car", { position = { 0, 0.6, 0 }, player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

local BODYWORK = hull {
  { 0.7, 0.1, -2.1 }, -- the top, from nose to tail
  { 0.8, 0.3, -0.9 },
  { 0.8, 0.35, 2.1 },
  { 0.8, -0.2, -1.6 }, -- the floor
  { 0.8, -0.2, 1.6 },
}
local WINDSCREEN = hull { { 0.78, 0.3, -0.9 }, { 0.65, 0.7, -0.45 }, { 0.78, 0.3, -0.5 } }

---@param x number
---@param z number
---@param grip number
---@return nadir.WheelFields
local function wheel(x, z, grip)
  return {
    at = { x, -0.3, z },
    travel = 0.25,
    anti_roll = 0.5,
    grip = grip,
    rolling_resistance = 0.012,
    abs = true,
    traction_control = true,
  }
end

return nadir.vehicle {
  extends = "vehicles.wheeled",
  body = {
    shape = BODYWORK,
    visual = nadir.compound { { shape = BODYWORK }, { shape = WINDSCREEN } },
    mass = 1300,
    center_of_mass = { 0, -0.1, 0 },
    color = "#d9442e",
  },
  -- The rear tyres have more grip, so that at the limit the car runs wide and does not spin.
  wheels = {
    wheel(-0.82, -1.35, 1),
    wheel(0.82, -1.35, 1),
    wheel(-0.82, 1.35, 1.15),
    wheel(0.82, 1.35, 1.15),
  },
  drivetrain = {
    wheels = { 3, 4 },
    max_torque = 260,
    gears = { 3.3, 2.2, 1.6, 1.25, 1.05 },
    differential = "limited",
    locking = 0.3,
  },
  seats = { driver = { at = { -0.35, -0.45, 0.3 }, exit = { -1.6, -0.5, 0.3 } } },
  camera = { mode = "chase", distance = 7, height = 2.4 },
}
