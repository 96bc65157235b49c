-- How fast a script makes bodies, and plays the gym. nadir-bench runs this; it is no test.

local system = require "nadir.system"
local nadir = require "nadir"
local t = require "nadir.test"

local ROUNDS, MOST_GROWTH, LEAST_PACE, GYM_SECONDS = 7, 1.3, 1000, 120

local function median(values)
  table.sort(values)
  return values[#values // 2 + 1]
end

local function microseconds_for_each_body(count)
  collectgarbage()
  local world, cube, start = nadir.world {}, nadir.box(1, 1, 1), system.clock()
  for i = 0, count - 1 do
    world:body { shape = cube, position = { i % 100 * 2, i // 10000 * 2, i // 100 % 100 * 2 } }
  end
  return 1e6 * (system.clock() - start) / count
end

-- It runs, turns and jumps, through the level's own input.
local function pace_in_gym()
  local play, start = t.load "gym", system.clock()
  for second = 1, GYM_SECONDS do
    play.input:set("move_y", second % 4 < 2 and 1 or -1)
    play.input:set("move_x", second % 6 < 3 and 1 or -1)
    play.input:set("jump", second % 2)
    play:run(1)
  end
  return GYM_SECONDS / (system.clock() - start)
end

return {
  build = function()
    local few, many, paces = {}, {}, {}
    for round = 1, ROUNDS do
      few[round], many[round] =
        microseconds_for_each_body(10000), microseconds_for_each_body(100000)
      paces[round] = pace_in_gym()
    end
    local growth, pace = median(many) / median(few), median(paces)
    print(("scripts\n  each of 10,000 bodies takes %.1f us to make"):format(median(few)))
    local line = "  %7.2f %s; target %g: %s"
    local linear, quick = growth <= MOST_GROWTH, pace >= LEAST_PACE
    print(
      line:format(
        growth,
        "times that for each of 100,000",
        MOST_GROWTH,
        linear and "met" or "MISSED"
      )
    )
    print(line:format(pace, "times real time in the gym", LEAST_PACE, quick and "met" or "MISSED"))
    assert(linear and quick, "a target was missed")
  end,
}
