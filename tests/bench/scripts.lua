-- The scripting benchmark: how making bodies, timers, handlers and reloads scale.
-- nadir-bench runs this file as a level.

local nadir = require "nadir"
local ratios = require "ratios"

-- Creating a body among 100,000 may take at most this many times as long as among 10,000.
local MAX_COST_RATIO = 1.3

local function make_bodies(count)
  local world, cube = nadir.world {}, nadir.box(1, 1, 1)
  for i = 0, count - 1 do
    world:body { shape = cube, position = { i % 100 * 2, i // 10000 * 2, i // 100 % 100 * 2 } }
  end
end

local function seconds_per_body(count)
  return ratios.seconds_of(make_bodies, count) / count
end

return {
  build = function()
    print "scripts"
    local description = "times as long to make each of 100,000 bodies as each of 10,000"
    local is_linear = ratios.report(description, MAX_COST_RATIO, function()
      return seconds_per_body(100000) / seconds_per_body(10000)
    end)
    print(("  %7.2f us to make each of 10,000"):format(1e6 * seconds_per_body(10000)))
    local scripts_scale = require "script_scaling"()
    assert(is_linear and scripts_scale, "a target was missed")
  end,
}
