-- The `hover` benchmark: 1,000 shipped racers drive in circles on the benchmark's terrain, each
-- running its class's Lua `step`.
-- nadir-bench runs this file as a level.

local case = require "case"
local nadir = require "nadir"
local terrain = require "terrain"

local TICKS = 500
local GC_TICKS = 120 -- How many more ticks are run to measure the garbage collector's pauses.
local MAX_GC_PAUSE_MS = 1000 / 60 / 4 -- A quarter of a frame at 60 Hz.

-- Spawns the racers in a grid of 40 by 25, each level with the ground and steering in a circle.
local function spawn_racers(world)
  local racers = {}
  for i = 0, 999 do
    local x, z = 2.5 * (i % 40 - 19.5), 3 * (i // 40 - 12)
    local racer = world:spawn("vehicles.racer", {
      position = { x, terrain.height(x, z) + 1.3, z },
      rotation = nadir.quat.between({ 0, 1, 0 }, terrain.normal(x, z)),
    })
    racer:drive { throttle = 0.2, steer = 1 }
    table.insert(racers, racer)
  end
  return racers
end

-- Returns an upper bound on the garbage collector's longest pause, in milliseconds.
--
-- The collector runs inside the `step` calls that allocate, so no pause is longer than the longest
-- call.
local function longest_gc_pause(world, racers)
  local longest, step = 0, racers[1].step
  local function timed_step(...)
    longest = math.max(longest, case.milliseconds_of(step, ...))
  end
  for _, racer in ipairs(racers) do
    racer.step = timed_step
  end
  world:step(GC_TICKS)
  return longest
end

return {
  build = function()
    local world = nadir.world { sleep = false }
    world:body { type = "static", shape = terrain.mesh() }
    -- The racers overlap in their grid, so they must pass through each other.
    world:set_collision("default", "default", false)
    local racers = spawn_racers(world)
    local contacts = 0
    world:on("contact", function()
      contacts = contacts + 1
    end)
    local ms_per_tick = case.time_ticks(TICKS, function()
      world:step()
    end)
    local pause_ms = longest_gc_pause(world, racers)
    case.report("hover", ms_per_tick, {
      case.figure(contacts == 0, "%d hull contacts", contacts),
      case.figure(pause_ms < MAX_GC_PAUSE_MS, "the collector's longest pause %.2f ms", pause_ms),
    })
  end,
}
