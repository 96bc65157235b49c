-- Tests of the hero. Run them with `nadir test`, and add `--plots report` to plot what they trace.

local t = require "nadir.test"

t.scenario("a double jump adds its height", { rates = { 30, 60, 120 } }, function()
  local play = t.load "main"
  local hero, highest = play.state.player, 0
  local apex = hero.metrics.time_to_apex
  play:run(0.1)
  play:perform {
    { time = 0, set = { jump = true } },
    { time = apex, set = { jump = false }, press = { jump = 1 } },
  }
  play:run(2, function()
    highest = math.max(highest, hero.position.y)
  end)
  t.near(highest, hero.metrics.jump_height + hero.settings.double_jump_height, 0.03, "height")
end)

-- `nadir sweep` runs the next scenario with each of these values of the tunable "run_speed".
local SWEEP = { run_speed = { min = 5, max = 8, count = 4 } }

t.scenario("the hero reaches the flag", { sweep = SWEEP, best = "lowest" }, function()
  local play = t.load "main"
  local hero, state = play.state.player, play.state
  t.trace("height", function()
    return hero.position.y
  end)

  play.input:set("move_y", 1)
  play:run(8, function()
    local along = -hero.position.z
    local at_the_gap = along > 7.7 and along < 10.5 or along > 11 and along < 13
    play.input:set("jump", at_the_gap or along > 20)
    play.input:set("move_y", state.finish and 0 or 1)
  end)
  t.equal(state.coins, 3, "coins")
  t.ok(state.finish, "at the flag")
  return state.finish -- The score, for `nadir sweep`.
end)
