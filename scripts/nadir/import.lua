-- Shapes and scenery from files. A file is found, watched and recorded as a module is.

local check = require "nadir.check"
local core = require "nadir.core"
local modules = require "nadir.modules"
local native = require "nadir.native"
local output = require "nadir.output"
local trust = require "nadir.trust"

local vec3, quat = core.vec3, core.quat

---@class nadir.internal.Node
---@field name string?
---@field descendants integer that follow it
---@field position nadir.Vec3
---@field up nadir.Vec3 its Y and Z axes
---@field back nadir.Vec3
---@field color nadir.Vec3?
---@field corners string? packed, as nadir/assets.h has them; an empty has none

---What has been made of a file, which a reload does not make again while its text is the same.
---@class nadir.internal.Imported
---@field texts table<string, string> of it, and of those it refers to, by path
---@field nodes nadir.internal.Node[]
---@field shapes table<string, any[]> what `native.weld` gave, by what it was asked
---@field scales table<string, true> of those
---@field warned boolean?

local import = {}

local ORIGIN, MOST_SCALES = vec3(0, 0, 0), 8

---@type table<string, nadir.internal.Imported> by path
local imported = {}

---@param where string
---@param name any
---@return nadir.internal.ModuleSet
---@return string path
local function locate(where, name)
  check.type(where, "the path", name, "string")
  local set = modules.current or modules.new()
  local path, tried = set:find { name }
  for _, missing in ipairs(path and {} or tried) do
    set:note(missing, false)
  end
  return set,
    path or check.fail(
      where,
      "%s: there is no such file; tried:\n  %s",
      name,
      table.concat(tried, "\n  ")
    )
end

---@param where string
---@param name any
---@return nadir.internal.Imported
---@return string path
local function read_nodes(where, name)
  local set, path = locate(where, name)
  local known = imported[path] ---@type nadir.internal.Imported?
  for each, text in pairs(known and known.texts or {}) do
    known = set:has(each) and set:read(each) == text and known or nil
  end
  if not known then
    local texts, refused = { [path] = set:read(path) }, nil
    local nodes, failure = native.import(path, texts[path], function(other)
      set:note(other, false)
      refused = refused or set:has(other) and not trust.allows(other, "load") and other
      texts[other] = set:has(other) and set:read(other) or nil
      return texts[other]
    end)
    if refused then -- No error can be raised through the importer.
      trust.check(refused, "load")
    end
    known = {
      texts = texts,
      shapes = {},
      scales = {},
      nodes = nodes or check.fail(where, "%s: %s", path, failure),
    }
    imported[path] = known
  end
  return known, path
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

---@param known nadir.internal.Imported
---@param key string
---@param nodes nadir.internal.Node[]
---@param origin nadir.Vec3
---@param scale nadir.Vec3
---@param convex boolean?
---@return nadir.Shape? shape
---@return any dropped triangles, or why there is no shape
local function weld(known, key, nodes, origin, scale, convex)
  local size = ("%a %a %a"):format(scale:unpack())
  if not known.scales[size] and #check.names(known.scales) >= MOST_SCALES then -- As from a slider.
    known.shapes, known.scales = {}, {}
  end
  key, known.scales[size] = ("%s %s %s"):format(size, convex, key), true
  known.shapes[key] = known.shapes[key] or { native.weld(nodes, origin, scale, convex) }
  return known.shapes[key][1], known.shapes[key][2]
end

---@param known nadir.internal.Imported
---@param path string
---@param dropped integer
local function warn(known, path, dropped)
  if dropped > 0 and not known.warned then
    known.warned = true
    output.say(
      "warning: %s: dropped %d degenerate triangle%s",
      path,
      dropped,
      dropped == 1 and "" or "s"
    )
  end
end

---@param where string
---@param name any
---@param options any
---@param convex boolean?
---@return nadir.Shape
local function load_shape(where, name, options, convex)
  options = options == nil and {} or options
  check.fields(where, options, { scale = SCALE, node = "string" })
  local scale, known, path = read_scale(where, options.scale or 1), read_nodes(where, name)
  local nodes, names, last, origin = {}, {}, options.node and 0 or #known.nodes, nil
  for i, node in ipairs(known.nodes) do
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
      options.node and not origin and names[1] and native.unknown("node", options.node, names)
        or "it has no triangles"
    )
  end

  local shape, dropped = weld(
    known,
    options.node and "node " .. options.node or "all",
    nodes,
    origin or ORIGIN,
    scale,
    convex
  )
  if not shape then
    check.fail(where, "%s: %s", path, dropped)
  end
  warn(known, path, dropped)
  return shape --[[@as nadir.Shape]]
end

import.load_mesh = native.entry(function(name, options)
  return load_shape("load_mesh", name, options)
end)

import.load_hull = native.entry(function(name, options)
  return load_shape("load_hull", name, options, true)
end)

import.load_heightfield = native.entry(function(name, options)
  local where = "load_heightfield"
  options = options == nil and {} or options
  check.fields(where, options, { cell = "number", low = "number", high = "number" })
  local set, path = locate(where, name)
  local shape, failure =
    native.import_heights(set:read(path), options.cell or 1, options.low or 0, options.high or 1)
  return shape or check.fail(where, "%s: %s", path, failure)
end)

---@param node nadir.internal.Node
---@param scale nadir.Vec3
---@return nadir.Quat
local function rotation_of(node, scale)
  local forward, up = -node.back * scale, node.up * scale
  return forward:cross(up):length() > 0 and quat.look(forward, up) or quat.identity
end

local SCENE_OPTIONS =
  { scale = SCALE, position = "vec3 or table", rotation = "quat", body = "table" }

import.load_scene = native.entry(function(world, name, options)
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
  local scale, known, path = read_scale(where, options.scale or 1), read_nodes(where, name)
  local origin, turn = vec3(options.position or ORIGIN), options.rotation or quat.identity
  local scene, bodies, all_dropped = { bodies = {}, spawns = {} }, {}, 0
  for i, node in ipairs(known.nodes) do
    local position = origin + turn * (node.position * scale)
    if node.corners and node.corners ~= "" then
      local shape, dropped = weld(known, tostring(i), { node }, node.position, scale)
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
  warn(known, path, all_dropped)
  for i, fields in ipairs(bodies) do
    scene.bodies[i] = world:body(fields)
    scene.bodies[fields.name or i] = scene.bodies[fields.name or i] or scene.bodies[i]
  end
  return scene
end)

return import
