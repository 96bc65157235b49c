-- A planet shaped as a ball with hills. The ground is a mesh, and there is one spherical field.
-- In `build`: require "planets.bumpy"(world, { radius = 10, height = 1.2, seed = 1 })

local Builder = require "planets.builder"
local nadir = require "nadir"

local vec3 = nadir.vec3

-- The mesh is a cube that is projected onto a sphere. Each face is a grid of CELLS by CELLS.
local CELLS = 24

---@param world nadir.World
---@param options planets.Options? also `radius`, the hills' `height`, and the `seed` of their noise
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { radius = 10, height = 1.2, seed = 1 })
  local noise, vertices, triangles = nadir.perlin(size.seed), {}, {}
  local function surface(x, y, z)
    local length = math.sqrt(x * x + y * y + z * z)
    x, y, z = x / length, y / length, z / length
    local hill = (noise(2 * x, 2 * y) + noise(2 * y + 7, 2 * z) + noise(2 * z, 2 * x + 7)) / 1.5
    local radius = size.radius + size.height * hill
    return vec3(x * radius, y * radius, z * radius)
  end
  for face = 0, 5 do
    local side = face % 2 == 0 and 1 or -1
    for i = 0, (CELLS + 1) * (CELLS + 1) - 1 do
      local column, row = i % (CELLS + 1), i // (CELLS + 1)
      -- The coordinates are integers, so that two faces agree exactly on the points they share.
      local x, y, z = 2 * column - CELLS, side * CELLS, side * (2 * row - CELLS)
      for _ = 1, face % 3 do
        x, y, z = z, x, y
      end
      vertices[#vertices + 1] = surface(x, y, z)
      if column < CELLS and row < CELLS then
        local a, b = #vertices, #vertices + CELLS + 1
        table.move({ a, b, a + 1, a + 1, b, b + 1 }, 1, 6, #triangles + 1, triangles)
      end
    end
  end
  builder:ground(nadir.mesh { vertices = vertices, triangles = triangles })
  builder:field("spherical", nadir.sphere(size.radius + size.reach))
  return builder.planet, builder.body
end
