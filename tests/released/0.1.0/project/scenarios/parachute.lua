-- Which parachute lands the parcel most gently. The sweeps in results/ hold a digest of this file.

local t = require "nadir.test"

local SWEEP = { drag = { min = 2, max = 6, count = 3 }, planet = { "earth", "mars" } }

t.scenario("terminal speed", { sweep = SWEEP, best = "lowest", timeout = 600 }, function()
  local play = t.load "drop"
  play:run(6)
  local parcel = play.state.player
  local terminal_speed = 9.81 * parcel.gravity_scale / parcel.drag
  t.near(parcel.velocity, { 0, -terminal_speed, 0 }, 0.03 * terminal_speed)
  return terminal_speed -- Unlike the measured speed, this has the same bits in every version.
end)
