-- Shapes and scenery from files: meshes, hulls, heightfields and scenes.

local MeshFile = require "nadir.scenery.mesh_file"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

local import = {}

local HULL_OPTIONS = { scale = MeshFile.SCALE, node = "string" }
local MESH_OPTIONS = { scale = MeshFile.SCALE, node = "string", double_sided = "boolean or string" }

---Lists the nodes that have triangles: all of them, or those at and under the nodes of one name.
---@param file nadir.internal.MeshFile
---@param where string
---@param name string?
---@return nadir.internal.Node[] nodes
---@return nadir.Vec3 origin
local function choose_nodes(file, where, name)
  local nodes, names, last, origin = {}, {}, name and 0 or #file.nodes, nil
  for i, node in ipairs(file.nodes) do
    names[#names + 1] = node.name
    if name and node.name == name then
      last, origin = math.max(last, i + node.descendants), origin or node.position
    end
    nodes[#nodes + 1] = i <= last and node.parts and node or nil
  end
  if not nodes[1] then
    local is_unknown = name and not origin and names[1]
    local cause = is_unknown and native.unknown_name_message("node", name, names)
    check.fail(where, "%s: %s", file.path, cause or "it has no triangles")
  end
  return nodes, origin or core.vec3(0, 0, 0)
end

---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@param options any
---@param convex boolean?
---@return nadir.Shape
local function load_shape(modules, where, name, options, convex)
  options = options == nil and {} or options
  check.fields(where, options, convex and HULL_OPTIONS or MESH_OPTIONS)
  local scale = MeshFile.read_scale(where, options.scale or 1)
  local file = MeshFile.load(modules, where, name)
  local nodes, origin = choose_nodes(file, where, options.node)
  local shape, dropped = file:shape {
    key = options.node and "node " .. options.node or "all",
    nodes = nodes,
    origin = origin,
    scale = scale,
    convex = convex,
    double_sided = MeshFile.read_sides(where, options.double_sided),
  }
  if not shape then
    check.fail(where, "%s: %s", file.path, dropped)
  end
  file:warn(dropped)
  return shape --[[@as nadir.Shape]]
end

---@param modules nadir.internal.ModuleSet
---@param name any
---@param options any
---@return nadir.Shape
function import.load_mesh(modules, name, options)
  return load_shape(modules, "load_mesh", name, options)
end

---@param modules nadir.internal.ModuleSet
---@param name any
---@param options any
---@return nadir.Shape
function import.load_hull(modules, name, options)
  return load_shape(modules, "load_hull", name, options, true)
end

---@param modules nadir.internal.ModuleSet
---@param name any
---@param options any
---@return nadir.Shape
function import.load_heightfield(modules, name, options)
  local where = "load_heightfield"
  options = options == nil and {} or options
  check.fields(where, options, { cell = "number", low = "number", high = "number" })
  local path = modules:find_file(where, name)
  local shape, failure = native.import_heightfield(
    modules:read(path),
    options.cell or 1,
    options.low or 0,
    options.high or 1
  )
  return shape or check.fail(where, "%s: %s", path, failure)
end

import.load_scene = require "nadir.scenery.scene"

return import
