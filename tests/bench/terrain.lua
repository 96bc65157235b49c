-- The benchmark's terrain, for the scenes that are written in Lua. It is the same as scene.c's.

local nadir = require "nadir"

local terrain = {}

local CELLS = 128 -- Along each side. A cell is 1 m wide.

function terrain.height(x, z)
  return 2 * math.sin(0.2 * x) * math.cos(0.2 * z)
end

-- The terrain's normal by central differences. It is not normalised.
function terrain.normal(x, z)
  local across_x = terrain.height(x - 1, z) - terrain.height(x + 1, z)
  local across_z = terrain.height(x, z - 1) - terrain.height(x, z + 1)
  return nadir.vec3(across_x, 2, across_z)
end

function terrain.mesh()
  local vertices, triangles = {}, {}
  for row = 0, CELLS do
    for column = 0, CELLS do
      local x, z = column - CELLS / 2, row - CELLS / 2
      table.insert(vertices, { x, terrain.height(x, z), z })
      if column < CELLS and row < CELLS then
        local here = #vertices
        local below = here + CELLS + 1 -- The vertex of the same column, in the next row.
        local cell = { here, below, here + 1, here + 1, below, below + 1 }
        table.move(cell, 1, #cell, #triangles + 1, triangles)
      end
    end
  end
  return nadir.mesh { vertices = vertices, triangles = triangles }
end

return terrain
