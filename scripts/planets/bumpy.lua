-- A ball with hills, as a mesh, and one spherical field.

local Builder = require "planets.builder"
local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local HALF = vec3(0.5, 0.5, 0.5)
local CELLS = 24 -- Along each side of the cube that is blown up to make it.

---@param world nadir.World
---@param options planets.Options? with `radius`, the `height` of its hills, and a `seed`
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local build, size = Builder.new(world, options, { radius = 10, height = 1.2, seed = 1 })
  local noise, vertices, triangles = nadir.perlin(size.seed), {}, {}
  local function surface(point)
    local way = point:normalized()
    local x, y, z = (way * 2):unpack()
    local hill = (noise(x, y) + noise(y + 7, z) + noise(z, x + 7)) / 1.5
    return way * (size.radius + size.height * hill)
  end
  for face = 0, 5 do
    local turn = quat.axis_angle({ 1, 1, 1 }, face * 2 * math.pi / 3)
      * quat.axis_angle({ 1, 0, 0 }, face % 2 * math.pi)
    for i = 0, (CELLS + 1) * (CELLS + 1) - 1 do
      local column, row = i % (CELLS + 1), i // (CELLS + 1)
      -- Whole numbers, so that two faces agree exactly on the points that they share.
      local on_cube = turn * vec3(2 * column - CELLS, CELLS, 2 * row - CELLS)
      local x, y, z = (on_cube + HALF):unpack()
      table.insert(vertices, surface(vec3(x // 1, y // 1, z // 1)))
      if column < CELLS and row < CELLS then
        local a, b = #vertices, #vertices + CELLS + 1
        table.move({ a, b, a + 1, a + 1, b, b + 1 }, 1, 6, #triangles + 1, triangles)
      end
    end
  end
  build:ground(nadir.mesh { vertices = vertices, triangles = triangles })
  build:field("spherical", nadir.sphere(size.radius + size.reach))
  return build.planet, build.body
end
