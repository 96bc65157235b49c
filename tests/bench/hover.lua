-- 1,000 shipped racers circle on the benchmark's terrain, each with its class's Lua `step`.
-- nadir-bench runs this; it is no test.

local system = require "nadir.system"
local nadir = require "nadir"

local TICKS, CELLS = 500, 128
local PAUSE_TICKS, LONGEST_PAUSE = 120, 1000 / 60 / 4

local function height(x, z)
  return 2 * math.sin(0.2 * x) * math.cos(0.2 * z)
end

local function terrain()
  local vertices, triangles = {}, {}
  for i = 0, (CELLS + 1) * (CELLS + 1) - 1 do
    local column, row = i % (CELLS + 1), i // (CELLS + 1)
    local x, z, a, b = column - CELLS / 2, row - CELLS / 2, i + 1, i + CELLS + 2
    vertices[a] = { x, height(x, z), z }
    if column < CELLS and row < CELLS then
      table.move({ a, b, a + 1, a + 1, b, b + 1 }, 1, 6, #triangles + 1, triangles)
    end
  end
  return nadir.mesh { vertices = vertices, triangles = triangles }
end

-- The collector runs within the steps that allocate, so no pause of its is longer than the longest
-- of those. Each clock can only overstate a step: the wall's counts other processes, and the
-- processor's counts the workers.
local function longest_pause(world, racers)
  local longest, step = 0, racers[1].step
  local function timed_step(...)
    local wall, processor = system.clock(), os.clock()
    step(...)
    longest = math.max(longest, math.min(system.clock() - wall, os.clock() - processor))
  end
  for _, racer in ipairs(racers) do
    racer.step = timed_step
  end
  world:step(PAUSE_TICKS)
  return 1000 * longest
end

return {
  build = function()
    local world, racers, contacts = nadir.world { sleep = false }, {}, 0
    world:body { type = "static", shape = terrain() }
    world:set_collision("default", "default", false) -- They are closer than they are long.
    for i = 0, 999 do
      local x, z = 2.5 * (i % 40 - 19.5), 3 * (i // 40 - 12)
      local up =
        nadir.vec3(height(x - 1, z) - height(x + 1, z), 2, height(x, z - 1) - height(x, z + 1))
      local rotation = nadir.quat.between({ 0, 1, 0 }, up)
      racers[i + 1] = world:spawn(
        "vehicles.racer",
        { position = { x, height(x, z) + 1.3, z }, rotation = rotation }
      )
      racers[i + 1]:drive { throttle = 0.2, steer = 1 }
    end
    world:on("contact", function()
      contacts = contacts + 1
    end)
    collectgarbage()

    local start = system.clock()
    for _ = 1, TICKS do
      world:step()
    end
    local mean, pause = 1000 * (system.clock() - start) / TICKS, longest_pause(world, racers)
    print(
      ("%f %d hull contacts; the collector pauses it for %.2f ms at most"):format(
        mean,
        contacts,
        pause
      )
    )
    assert(contacts == 0, "a hull touched the ground")
    assert(pause < LONGEST_PAUSE, "the collector paused it for over a quarter of a frame")
  end,
}
