-- A hover trike with one thruster at the front and two at the back. It has little grip, and drifts
-- when it brakes. hovercraft.lua explains the settings other than `drift`.
-- In `build`: state.player = world:spawn("vehicles.trike", { player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

local Trike = nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = hull {
      { 0.15, -0.25, -1.9 },
      { 0.1, 0, -1.9 },
      { 1.2, -0.25, 1.4 },
      { 1.1, 0.05, 1.4 },
      { 0.25, 0.55, 0.8 },
    },
    mass = 280,
    color = "#3fb56a",
  },
  thrusters = {
    { at = { 0, -0.25, -1.6 } },
    { at = { -1, -0.25, 1.2 } },
    { at = { 1, -0.25, 1.2 } },
    engine = { max_force = 6700 },
  },
  settings = { top_speed = 36, braking = 18, grip = 3, most_grip = 20, turn_rate = 2, drift = 0.6 },
}

---Overrides the hovercraft's grip. The setting `drift` is the fraction that full braking removes.
---@param self nadir.Vehicle
---@return number rate how quickly a sideways slide dies away, in 1/s
---@return number limit the greatest sideways acceleration, in m/s^2
function Trike.grip(self)
  local settings = self.settings
  local remaining = 1 - settings.drift * self.controls.brake
  return settings.grip * remaining, settings.most_grip * remaining
end

return Trike
