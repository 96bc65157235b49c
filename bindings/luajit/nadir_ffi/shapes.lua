-- The shapes that `play:add_body` takes. Each has the name that it has in Nadir's scripts.

local C = require "nadir_ffi.library"
local ffi = require "ffi"

local shapes = {}

---A shape's own fields of nd_play_body_def.
---@alias nadir_ffi.Shape table<string, any>

---@param c_type string
---@param list any[]
---@return any
local function array_of(c_type, list)
  return ffi.new(c_type .. "[?]", #list, list)
end

---Takes the full length of each side.
---@param x number
---@param y number
---@param z number
---@return nadir_ffi.Shape
function shapes.box(x, y, z)
  return { shape = C.ND_SHAPE_BOX, box_size = { x, y, z } }
end

---@param radius number
---@return nadir_ffi.Shape
function shapes.sphere(radius)
  return { shape = C.ND_SHAPE_SPHERE, radius = radius }
end

---@param radius number
---@param height number
---@return nadir_ffi.Shape
function shapes.capsule(radius, height)
  return { shape = C.ND_SHAPE_CAPSULE, radius = radius, height = height }
end

---@param radius number
---@param height number
---@return nadir_ffi.Shape
function shapes.cylinder(radius, height)
  return { shape = C.ND_SHAPE_CYLINDER, radius = radius, height = height }
end

---@param points table[]
---@return nadir_ffi.Shape
function shapes.hull(points)
  return { shape = C.ND_SHAPE_HULL, vertices = array_of("nd_vec3", points), vertex_count = #points }
end

---`triangles` has three indices from 1 for each, counter-clockwise from the front.
---@param fields { vertices: table[], triangles: integer[] }
---@return nadir_ffi.Shape
function shapes.mesh(fields)
  local shape, indices = shapes.hull(fields.vertices), array_of("uint32_t", fields.triangles)
  if #fields.triangles % 3 ~= 0 then
    error("a mesh needs three indices for each triangle", 2)
  end
  for i = 0, #fields.triangles - 1 do
    indices[i] = indices[i] - 1
  end
  shape.shape, shape.indices, shape.triangle_count = C.ND_SHAPE_MESH, indices, #fields.triangles / 3
  return shape
end

---`heights` has one row after another. Columns lie along +X, and rows along +Z.
---@param fields { columns: integer, rows: integer, cell: number, heights: number[] }
---@return nadir_ffi.Shape
function shapes.heightfield(fields)
  local columns, rows, heights = fields.columns, fields.rows, fields.heights
  if #heights ~= columns * rows then
    error(("%d columns of %d rows cannot have %d heights"):format(columns, rows, #heights), 2)
  end
  return {
    shape = C.ND_SHAPE_HEIGHTFIELD,
    columns = columns,
    rows = rows,
    cell = fields.cell,
    heights = array_of("float", heights),
  }
end

return shapes
