-- The `gym` benchmark: the gym's player runs, turns and jumps, through the level's own input.
-- nadir-bench runs this file as a level.

local case = require "case"
local ratios = require "ratios"
local t = require "nadir.test"

local ROUNDS, SECONDS, RATE = 7, 120, 60
local MIN_SPEED = 1000 -- As a multiple of real time.

local function play_through(play)
  for second = 1, SECONDS do
    play.input:set("move_y", second % 4 < 2 and 1 or -1)
    play.input:set("move_x", second % 6 < 3 and 1 or -1)
    play.input:set("jump", second % 2)
    play:run(1)
  end
end

return {
  build = function()
    local times = {}
    for round = 1, ROUNDS do
      times[round] = case.milliseconds_of(play_through, t.load "gym")
    end
    local milliseconds = ratios.median(times)
    local speed = 1000 * SECONDS / milliseconds
    case.report("gym", milliseconds / (SECONDS * RATE), {
      case.figure(speed >= MIN_SPEED, "%.0f times real time", speed),
    })
  end,
}
