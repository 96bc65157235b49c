-- 1,000 shipped racers circle on the benchmark's terrain, each with its class's Lua `step`.
-- nadir-bench runs this; it is no test.

local host = require "nadir.host"
local nadir = require "nadir"

local TICKS, CELLS = 500, 128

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

return {
  build = function()
    local world, contacts = nadir.world { sleep = false }, 0
    world:body { type = "static", shape = terrain() }
    world:set_collision("default", "default", false) -- They are closer than they are long.
    for i = 0, 999 do
      local x, z = 2.5 * (i % 40 - 19.5), 3 * (i // 40 - 12)
      local up =
        nadir.vec3(height(x - 1, z) - height(x + 1, z), 2, height(x, z - 1) - height(x, z + 1))
      local rotation = nadir.quat.between({ 0, 1, 0 }, up)
      world
        :spawn("vehicles.racer", { position = { x, height(x, z) + 1.3, z }, rotation = rotation })
        :drive { throttle = 0.2, steer = 1 }
    end
    world:on("contact", function()
      contacts = contacts + 1
    end)
    collectgarbage()

    local times, start = {}, host.clock()
    for tick = 1, TICKS do
      local before = host.clock()
      world:step()
      times[tick] = 1000 * (host.clock() - before)
    end
    local mean = 1000 * (host.clock() - start) / TICKS
    table.sort(times)
    local excess = times[TICKS] - times[TICKS // 2]
    print(
      ("%f %d hull contacts; the slowest tick takes %.1f ms more than the median"):format(
        mean,
        contacts,
        excess
      )
    )
    assert(contacts == 0, "a hull touched the ground")
  end,
}
