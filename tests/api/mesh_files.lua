-- Generates the contents of a file with one cube in each mesh format, as real exporters write it.

local json = require "nadir.util.json"
local support = require "support"

local mesh_files = {}

-- The cube's faces, as indices into `support.box_corners`, counter-clockwise as seen from outside.
local QUADS =
  { { 2, 4, 8, 6 }, { 1, 5, 7, 3 }, { 3, 7, 8, 4 }, { 1, 2, 6, 5 }, { 5, 6, 8, 7 }, { 1, 3, 4, 2 } }

-- Returns the 36 vertices of the cube's 12 triangles.
function mesh_files.triangles(size)
  local corners, list = support.box_corners(size, size, size), {}
  for _, quad in ipairs(QUADS) do
    for _, k in ipairs { 1, 2, 3, 1, 3, 4 } do
      list[#list + 1] = corners[quad[k]]
    end
  end
  return list
end

function mesh_files.obj(size)
  local lines = { "# Blender 4.1.0", "# www.blender.org", "mtllib cube.mtl", "o Cube" }
  for _, corner in ipairs(support.box_corners(size, size, size)) do
    lines[#lines + 1] = ("v %f %f %f"):format(corner:unpack())
  end
  lines[#lines + 1] = "vn -0.0000 1.0000 -0.0000\nvt 0.625000 0.500000\ns 0\nusemtl Material"
  for _, quad in ipairs(QUADS) do
    lines[#lines + 1] = ("f %d/1/1 %d/1/1 %d/1/1 %d/1/1"):format(table.unpack(quad))
  end
  return table.concat(lines, "\n") .. "\n"
end

-- Returns a text or a binary STL file. The binary header starts with "solid", as a text file does,
-- so a reader cannot tell them apart by that word.
function mesh_files.stl(size, binary)
  local corners, parts = mesh_files.triangles(size), {}
  for i, corner in ipairs(corners) do
    local first, last = i % 3 == 1, i % 3 == 0
    parts[i] = binary
        and (first and ("\0"):rep(12) or "") .. ("<fff"):pack(corner:unpack()) .. (last and "\0\0" or "")
      or (first and "  facet normal 0 0 0\n    outer loop\n" or "")
        .. ("      vertex %e %e %e\n"):format(corner:unpack())
        .. (last and "    endloop\n  endfacet\n" or "")
  end
  return binary and ("<c80I4"):pack("solid, says this binary header", 12) .. table.concat(parts)
    or "solid Exported cube\n" .. table.concat(parts) .. "endsolid Exported cube\n"
end

-- Returns a glTF document and its binary buffer. Each face has its own vertices, as for flat
-- shading. The optional `nodes` and `roots` replace the scene's one node, and `uri` names the
-- buffer's file.
function mesh_files.gltf(size, nodes, uri, roots)
  local parts = {}
  for i, corner in ipairs(mesh_files.triangles(size)) do
    parts[i], parts[i + 36] = ("<fff"):pack(corner:unpack()), ("<I2"):pack(i - 1)
  end
  local half = size / 2
  return json {
    asset = { generator = "Khronos glTF Blender I/O v4.1.63", version = "2.0" },
    scene = 0,
    scenes = { { name = "Scene", nodes = roots or { 0 } } },
    nodes = nodes or { { mesh = 0, name = "Cube" } },
    cameras = { { type = "perspective", perspective = { yfov = 0.4, znear = 0.1 } } },
    materials = { { pbrMetallicRoughness = { baseColorFactor = { 1, 0.21404, 0, 1 } } } },
    meshes = {
      {
        name = "Cube.001",
        primitives = { { attributes = { POSITION = 0 }, indices = 1, material = 0 } },
      },
    },
    accessors = {
      {
        bufferView = 0,
        componentType = 5126,
        count = 36,
        type = "VEC3",
        min = { -half, -half, -half },
        max = { half, half, half },
      },
      { bufferView = 1, componentType = 5123, count = 36, type = "SCALAR" },
    },
    bufferViews = {
      { buffer = 0, byteLength = 432 },
      { buffer = 0, byteOffset = 432, byteLength = 72 },
    },
    buffers = { { byteLength = 504, uri = uri } },
  },
    table.concat(parts)
end

-- Packs a glTF document and its buffer into a binary .glb file.
function mesh_files.glb(document, buffer)
  document = document .. (" "):rep(-#document % 4)
  return ("<c4I4I4I4c4"):pack("glTF", 2, 28 + #document + #buffer, #document, "JSON")
    .. document
    .. ("<I4c4"):pack(#buffer, "BIN")
    .. buffer
end

local COMPONENT_TYPES = { b = 5120, B = 5121, h = 5122, H = 5123, I4 = 5125, f = 5126 }
local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

-- Returns a GLB file with any contents. Each of `arrays` is { format, type, numbers }, where the
-- format is that of `string.pack`. It becomes an accessor and a buffer view of the same index, and
-- its named fields are added to the accessor. The scene's roots are `document.roots`, or node 0.
function mesh_files.custom(document, arrays)
  local buffer, fields = "", { asset = { version = "2.0" }, accessors = {}, bufferViews = {} }
  for i, array in ipairs(arrays) do
    local bytes = ("<" .. array[1]:rep(#array[3])):pack(table.unpack(array[3]))
    local accessor = { bufferView = i - 1, componentType = COMPONENT_TYPES[array[1]] }
    accessor.type, accessor.count = array[2], #array[3] // WIDTHS[array[2]]
    for key, value in pairs(array) do
      accessor[key] = type(key) == "string" and value or nil
    end
    fields.accessors[i] = accessor
    fields.bufferViews[i] = { buffer = 0, byteOffset = #buffer, byteLength = #bytes }
    buffer = buffer .. bytes .. ("\0"):rep(-#bytes % 4)
  end
  fields.buffers, fields.scenes =
    { { byteLength = #buffer } }, { { nodes = document.roots or { 0 } } }
  for key, value in pairs(document) do
    fields[key] = value
  end
  return mesh_files.glb(json(fields), buffer)
end

-- A square of 2 m in the plane y = 0 that faces up, as the positions of two triangles.
mesh_files.SQUARE = { "f", "VEC3", { -1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, -1 } }

return mesh_files
