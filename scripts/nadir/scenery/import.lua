-- Shapes and scenery from files. A file is found, watched and recorded as a module is.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local core = require "nadir.core"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local output = require "nadir.util.output"

local vec3, quat = core.vec3, core.quat

---@class nadir.internal.Node
---@field name string?
---@field descendants integer how many of the following nodes are its descendants
---@field position nadir.Vec3
---@field up nadir.Vec3 its Y axis
---@field back nadir.Vec3 its Z axis
---@field color nadir.Vec3?
---@field corners string? triangle corners, packed as in nadir/assets.h; nil for an empty node

---A cached import. A reload reuses it while the file's text is the same.
---@class nadir.internal.Imported
---@field texts table<string, string> by path: the file's text, and that of each file it refers to
---@field nodes nadir.internal.Node[]
---@field shapes table<string, any[]> the results of `native.shape_from_nodes`, by its arguments
---@field scales table<string, true> the scales that those shapes have
---@field warned boolean? whether degenerate triangles have been reported

local import = {}

local ORIGIN, MOST_SCALES = vec3(0, 0, 0), 8

---@type table<string, nadir.internal.Imported> by path
local cache = {}

---Finds a file as `require` would, or raises.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@return string path
local function locate(modules, where, name)
  check.type(where, "the path", name, "string")
  local path, tried = modules:find { name }
  for _, missing in ipairs(path and {} or tried) do
    modules:add_dependency(missing, false)
  end
  return path
    or check.fail(
      where,
      "%s: there is no such file; tried:\n  %s",
      name,
      table.concat(tried, "\n  ")
    )
end

---Imports a file, unless the cache has it with the same text.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@return nadir.internal.Imported
---@return string path
local function read_nodes(modules, where, name)
  local path = locate(modules, where, name)
  local cached = cache[path] ---@type nadir.internal.Imported?
  for each, text in pairs(cached and cached.texts or {}) do
    cached = modules:has(each) and modules:read(each) == text and cached or nil
  end
  if not cached then
    local texts, refused = { [path] = modules:read(path) }, nil
    local nodes, failure = native.import_nodes(path, texts[path], function(other)
      modules:add_dependency(other, false)
      refused = refused
        or modules:has(other) and not environment.permissions.allows(other, "load") and other
      texts[other] = modules:has(other) and modules:read(other) or nil
      return texts[other]
    end)
    if refused then -- Raised only now, since an error must not unwind through the importer.
      environment.permissions.check(refused, "load")
    end
    cached = {
      texts = texts,
      shapes = {},
      scales = {},
      nodes = nodes or check.fail(where, "%s: %s", path, failure),
    }
    cache[path] = cached
  end
  return cached, path
end

local SCALE = "number or vec3 or table"

---@param where string
---@param scale any
---@return nadir.Vec3
local function read_scale(where, scale)
  local is_vector, vector =
    pcall(vec3, type(scale) == "number" and { scale, scale, scale } or scale)
  if not is_vector or vector.x == 0 or vector.y == 0 or vector.z == 0 then
    check.fail(where, "scale must be a number or {x, y, z}, with no 0")
  end
  return vector
end

---@param cached nadir.internal.Imported
---@param key string
---@param nodes nadir.internal.Node[]
---@param origin nadir.Vec3
---@param scale nadir.Vec3
---@param convex boolean?
---@return nadir.Shape? shape
---@return any dropped the number of degenerate triangles, or why there is no shape
local function weld(cached, key, nodes, origin, scale, convex)
  local size = ("%a %a %a"):format(scale:unpack())
  -- A slider on the scale would fill the cache without end.
  if not cached.scales[size] and #check.names(cached.scales) >= MOST_SCALES then
    cached.shapes, cached.scales = {}, {}
  end
  key, cached.scales[size] = ("%s %s %s"):format(size, convex, key), true
  cached.shapes[key] = cached.shapes[key]
    or { native.shape_from_nodes(nodes, origin, scale, convex) }
  return cached.shapes[key][1], cached.shapes[key][2]
end

---@param cached nadir.internal.Imported
---@param path string
---@param dropped integer
local function warn(cached, path, dropped)
  if dropped > 0 and not cached.warned then
    cached.warned = true
    output.say(
      "warning: %s: dropped %d degenerate triangle%s",
      path,
      dropped,
      dropped == 1 and "" or "s"
    )
  end
end

---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@param options any
---@param convex boolean?
---@return nadir.Shape
local function load_shape(modules, where, name, options, convex)
  options = options == nil and {} or options
  check.fields(where, options, { scale = SCALE, node = "string" })
  local scale, cached, path =
    read_scale(where, options.scale or 1), read_nodes(modules, where, name)
  local nodes, names, last, origin = {}, {}, options.node and 0 or #cached.nodes, nil
  for i, node in ipairs(cached.nodes) do
    names[#names + 1] = node.name
    if options.node and node.name == options.node then
      last, origin = math.max(last, i + node.descendants), origin or node.position
    end
    nodes[#nodes + 1] = i <= last and node.corners and node.corners ~= "" and node or nil
  end
  if not nodes[1] then
    check.fail(
      where,
      "%s: %s",
      path,
      options.node
          and not origin
          and names[1]
          and native.unknown_name_message("node", options.node, names)
        or "it has no triangles"
    )
  end

  local shape, dropped = weld(
    cached,
    options.node and "node " .. options.node or "all",
    nodes,
    origin or ORIGIN,
    scale,
    convex
  )
  if not shape then
    check.fail(where, "%s: %s", path, dropped)
  end
  warn(cached, path, dropped)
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
  local path = locate(modules, where, name)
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
  return forward:cross(up):length() > 0 and quat.look(forward, up) or quat.identity
end

local SCENE_OPTIONS =
  { scale = SCALE, position = "vec3 or table", rotation = "quat", body = "table" }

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
  local scale, cached, path =
    read_scale(where, options.scale or 1), read_nodes(modules, where, name)
  local origin, turn = vec3(options.position or ORIGIN), options.rotation or quat.identity
  local scene, bodies, all_dropped = { bodies = {}, spawns = {} }, {}, 0
  for i, node in ipairs(cached.nodes) do
    local position = origin + turn * (node.position * scale)
    if node.corners and node.corners ~= "" then
      local shape, dropped = weld(cached, tostring(i), { node }, node.position, scale)
      if not shape and not dropped:find "has any area" then
        check.fail(where, "%s: %s: %s", path, node.name or "a node", dropped)
      end
      all_dropped = all_dropped + (shape and dropped or #node.corners // 36)
      local fields = { type = "static", name = node.name, color = node.color }
      bodies[#bodies + 1] = shape
        and check.merge(
          check.merge(fields, options.body),
          { shape = shape, position = position, rotation = turn }
        )
    elseif not node.corners and node.name then
      local spawn =
        { name = node.name, position = position, rotation = turn * rotation_of(node, scale) }
      scene.spawns[#scene.spawns + 1], scene.spawns[node.name] =
        spawn, scene.spawns[node.name] or spawn
    end
  end
  warn(cached, path, all_dropped)
  for i, fields in ipairs(bodies) do
    fields.data = body_data.merge(fields.data) -- Each body gets its own copy.
    scene.bodies[i] = world:body(fields)
    scene.bodies[fields.name or i] = scene.bodies[fields.name or i] or scene.bodies[i]
  end
  return scene
end

return import
