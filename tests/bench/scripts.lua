-- The scripting benchmark: how fast a script creates bodies, how fast the gym level runs, and how
-- timers, handlers and reloads scale. nadir-bench runs this file as a level.

local nadir = require "nadir"
local system = require "nadir.system"
local t = require "nadir.test"

local ROUNDS = 7
local GYM_SECONDS = 120
-- Creating a body among 100,000 may take at most this many times as long as among 10,000.
local MAX_COST_RATIO = 1.3
-- The gym must run at least this many times as fast as real time.
local MIN_GYM_SPEED = 1000

local function median(values)
  table.sort(values)
  return values[#values // 2 + 1]
end

-- Creates `count` cubes in a new world, and returns the mean time for one.
local function microseconds_per_body(count)
  collectgarbage()
  local world, cube = nadir.world {}, nadir.box(1, 1, 1)
  local start = system.clock()
  for i = 0, count - 1 do
    world:body { shape = cube, position = { i % 100 * 2, i // 10000 * 2, i // 100 % 100 * 2 } }
  end
  return 1e6 * (system.clock() - start) / count
end

-- Returns the gym's speed as a multiple of real time, while its player runs, turns and jumps.
local function gym_speed()
  local play = t.load "gym"
  local start = system.clock()
  for second = 1, GYM_SECONDS do
    play.input:set("move_y", second % 4 < 2 and 1 or -1)
    play.input:set("move_x", second % 6 < 3 and 1 or -1)
    play.input:set("jump", second % 2)
    play:run(1)
  end
  return GYM_SECONDS / (system.clock() - start)
end

local function report(value, description, target, is_met)
  local format = "  %7.2f %s; target %g: %s"
  print(format:format(value, description, target, is_met and "met" or "MISSED"))
end

return {
  build = function()
    local small_world_costs, large_world_costs, gym_speeds = {}, {}, {}
    for round = 1, ROUNDS do
      small_world_costs[round] = microseconds_per_body(10000)
      large_world_costs[round] = microseconds_per_body(100000)
      gym_speeds[round] = gym_speed()
    end
    local cost = median(small_world_costs)
    local cost_ratio = median(large_world_costs) / cost
    local speed = median(gym_speeds)
    local scales_linearly = cost_ratio <= MAX_COST_RATIO
    local is_fast_enough = speed >= MIN_GYM_SPEED
    print(("scripts\n  each of 10,000 bodies takes %.1f us to make"):format(cost))
    report(cost_ratio, "times that for each of 100,000", MAX_COST_RATIO, scales_linearly)
    report(speed, "times real time in the gym", MIN_GYM_SPEED, is_fast_enough)
    local scripts_scale = require "script_scaling"()
    assert(scales_linearly and is_fast_enough and scripts_scale, "a target was missed")
  end,
}
