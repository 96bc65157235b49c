-- The levels and trials that are built from the shipped gym and race.

local measure = require "gym.measure"
local t = require "nadir.test"

t.scenario("the course gives its player the astronaut's sheet", function()
  local play = t.load "course"
  play.input:set("move_x", 1)
  play:run(0.5)
  t.near(play.state.player.velocity:length(), 4, 0.05)
end)

t.scenario("the gym measures the astronaut's jump", function()
  local rows = measure.run(require("characters.astronaut").metrics, { filter = "held jump" })
  t.near(rows[1].models.dynamic.measured, 2, 0.05)
end)

t.scenario("the computer driver crosses the start line and stays on the road", function()
  local play = t.load "time_trial"
  play:run(3)
  t.ok(play.state.entry.lap_start)
  t.equal({ play.state.entry.checkpoint, play.state.entry.rescues }, { 2, 0 })
  t.less(15, play.state.player.velocity:length())
end)
