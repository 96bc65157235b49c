-- A mesh file as geometry to collide with: its nodes, and the shapes that are made of them.

local asset_files = require "nadir.scenery.asset_files"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"
local output = require "nadir.util.output"

---@class nadir.internal.Material
---@field name string?
---@field extras table? its custom properties
---@field double_sided boolean
---@field is_default boolean whether it stands for triangles that have no material

---The triangles of a node that share one material.
---@class nadir.internal.NodePart
---@field corners string triangle corners, packed as in nadir/assets.h
---@field material nadir.internal.Material

---@class nadir.internal.Node
---@field name string?
---@field extras table? its custom properties
---@field descendants integer how many of the following nodes are its descendants
---@field is_empty boolean whether it is not a mesh, a bone, a camera or a light
---@field has_look boolean? whether it has a material or vertex colours
---@field position nadir.Vec3
---@field up nadir.Vec3 its Y axis
---@field back nadir.Vec3 its Z axis
---@field color nadir.Vec3?
---@field parts nadir.internal.NodePart[]? nil if it has no triangles

---@class nadir.internal.ShapeRequest
---@field key string tells these nodes from any other choice of the file's nodes
---@field nodes nadir.internal.Node[]
---@field origin nadir.Vec3
---@field scale nadir.Vec3
---@field convex boolean?
---@field double_sided boolean|"material"|nil which triangles also collide from behind
---@field surfaces table<nadir.internal.Material, nadir.Surface>?

---@class nadir.internal.MeshFile
---@field path string
---@field nodes nadir.internal.Node[]
---@field shapes table<string, table> cached shapes, by their request
---@field scales table<string, true> the scales that those shapes have
---@field warned boolean? whether degenerate triangles have been reported
local MeshFile = {}
MeshFile.__index = MeshFile

MeshFile.SCALE = "number or vec3 or table"

local MOST_SCALES = 8

---@type table<string, nadir.internal.CachedImport>
local cache = {}

local function import(path, text, read)
  local nodes, failure = native.import_nodes(path, text, read)
  return nodes and setmetatable({ path = path, nodes = nodes, shapes = {}, scales = {} }, MeshFile),
    failure
end

---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@return nadir.internal.MeshFile
function MeshFile.load(modules, where, name)
  return (asset_files.import(modules, where, name, cache, import))
end

---Checks the option `scale`.
---@param where string
---@param scale any
---@return nadir.Vec3
function MeshFile.read_scale(where, scale)
  local is_vector, vector =
    pcall(core.vec3, type(scale) == "number" and { scale, scale, scale } or scale)
  if not is_vector or vector.x == 0 or vector.y == 0 or vector.z == 0 then
    check.fail(where, "scale must be a number or {x, y, z}, with no 0")
  end
  return vector
end

---Checks the option `double_sided`.
---@param where string
---@param sides any
---@return boolean|"material"|nil
function MeshFile.read_sides(where, sides)
  if type(sides) == "string" and sides ~= "material" then
    check.fail(where, 'double_sided must be true, false or "material", got "%s"', sides)
  end
  return sides or nil
end

---@param request nadir.internal.ShapeRequest
---@return table[] pieces for `native.shape_from_pieces`
local function list_pieces(request)
  local pieces, sides = {}, request.double_sided
  for _, node in ipairs(request.nodes) do
    for _, part in ipairs(node.parts) do
      pieces[#pieces + 1] = {
        position = node.position,
        corners = part.corners,
        surface = request.surfaces and request.surfaces[part.material],
        both_sides = sides == true or sides == "material" and part.material.double_sided,
      }
    end
  end
  return pieces
end

---Returns a mesh or a hull. The same request gives the same shape, so a reload sees no change.
---@param request nadir.internal.ShapeRequest
---@return nadir.Shape? shape
---@return any dropped the number of degenerate triangles, or why there is no shape
function MeshFile:shape(request)
  local size = ("%a %a %a"):format(request.scale:unpack())
  -- A slider on the scale would fill the cache without end.
  if not self.scales[size] and #check.names(self.scales) >= MOST_SCALES then
    self.shapes, self.scales = {}, {}
  end
  self.scales[size] = true
  local key = ("%s %s %s %s"):format(size, request.convex, request.double_sided, request.key)
  local pieces = list_pieces(request)
  local cached = self.shapes[key] ---@type table?
  for i, piece in ipairs(pieces) do
    cached = cached and rawequal(cached.pieces[i].surface, piece.surface) and cached or nil
  end
  if not cached then
    cached = { native.shape_from_pieces(pieces, request.origin, request.scale, request.convex) }
    self.shapes[key], cached.pieces = cached, pieces
  end
  return cached[1], cached[2]
end

---Reports degenerate triangles, once for the file.
---@param dropped integer
function MeshFile:warn(dropped)
  if dropped > 0 and not self.warned then
    self.warned = true
    local plural = dropped == 1 and "" or "s"
    output.say("warning: %s: dropped %d degenerate triangle%s", self.path, dropped, plural)
  end
end

return MeshFile
