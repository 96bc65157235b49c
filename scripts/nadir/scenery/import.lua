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

---@param node nadir.internal.Node
---@param scale nadir.Vec3
---@return nadir.Quat
local function rotation_of(node, scale)
  local forward, up = -node.back * scale, node.up * scale
  return forward:cross(up):length() > 0 and core.quat.look(forward, up) or core.quat.identity
end

local vec3, quat, ORIGIN = core.vec3, core.quat, core.vec3(0, 0, 0)
local body_data = require "nadir.sim.body_data"
local SCENE_OPTIONS =
  { scale = MeshFile.SCALE, position = "vec3 or table", rotation = "quat", body = "table" }

---@param modules nadir.internal.ModuleSet
---@param world any
---@param name any
---@param options any
---@return table scene
function import.load_scene(modules, world, name, options)
  local where = "load_scene"
  check.type(where, "the first argument", world, "world")
  options = options == nil and {} or options
  check.fields(where, options, SCENE_OPTIONS)
  native.check_body_fields(options.body or {})
  for _, field in ipairs { "shape", "position", "rotation" } do
    if options.body and options.body[field] ~= nil then
      check.fail(where, "body takes no %s, as each node has its own", field)
    end
  end
  local scale, cached =
    MeshFile.read_scale(where, options.scale or 1), MeshFile.load(modules, where, name)
  local origin, turn = vec3(options.position or ORIGIN), options.rotation or quat.identity
  local scene, bodies, all_dropped = { bodies = {}, spawns = {} }, {}, 0
  for i, node in ipairs(cached.nodes) do
    local position = origin + turn * (node.position * scale)
    if node.parts then
      local shape, dropped =
        cached:shape { key = tostring(i), nodes = { node }, origin = node.position, scale = scale }
      if not shape and not dropped:find "has any area" then
        check.fail(where, "%s: %s: %s", cached.path, node.name or "a node", dropped)
      end
      all_dropped = all_dropped + (shape and dropped or #node.parts[1].corners // 36)
      local fields = { type = "static", name = node.name, color = node.color }
      bodies[#bodies + 1] = shape
        and check.merge(
          check.merge(fields, options.body),
          { shape = shape, position = position, rotation = turn }
        )
    elseif node.is_empty and node.name then
      local spawn =
        { name = node.name, position = position, rotation = turn * rotation_of(node, scale) }
      scene.spawns[#scene.spawns + 1], scene.spawns[node.name] =
        spawn, scene.spawns[node.name] or spawn
    end
  end
  cached:warn(all_dropped)
  for i, fields in ipairs(bodies) do
    fields.data = body_data.merge(fields.data) -- Each body gets its own copy.
    scene.bodies[i] = world:body(fields)
    scene.bodies[fields.name or i] = scene.bodies[fields.name or i] or scene.bodies[i]
  end
  return scene
end

return import
