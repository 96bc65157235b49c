-- Tests of the ship. Run them with `nadir test`, and add `--plots report` to plot what they trace.

local t = require "nadir.test"

t.scenario("the ship hovers at its height", { rates = { 30, 60, 120 } }, function()
  local play = t.load "main"
  play:run(2)
  t.near(play.state.player.hover.gap, 0.8, 0.02, "gap")
end)

-- `nadir sweep` runs the next scenario with each of these values of the tunable "thrust".
local SWEEP = { thrust = { min = 10, max = 40, count = 4 } }

t.scenario("the ship reaches the gate", { sweep = SWEEP, best = "lowest" }, function()
  local play = t.load "main"
  local ship, state = play.state.player, play.state
  t.trace("speed", function()
    return ship.velocity:length()
  end)
  t.always(function()
    return ship.up.y > 0.8
  end, "upright")

  play.input:set("throttle", 1)
  play:run(8, function()
    local toward = (state.gate.position - ship.position):normalized()
    play.input:set("steer", 3 * toward:dot(ship.right))
  end)
  t.ok(state.finish, "through the gate")
  return state.finish -- The score, for `nadir sweep`.
end)
