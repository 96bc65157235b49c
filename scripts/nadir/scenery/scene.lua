-- Implements `nadir.load_scene`: a body for each mesh of a file, a surface for each material, and a
-- spawn point for each empty. Custom properties mark what a node is, and become its data.

local MeshFile = require "nadir.scenery.mesh_file"
local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local core = require "nadir.core"
local model = require "nadir.scenery.model"
local native = require "nadir.native"
local output = require "nadir.util.output"
local surfaces = require "nadir.sim.surfaces"

local vec3, quat = core.vec3, core.quat

---One call of `load_scene`.
---@class nadir.internal.SceneLoad
---@field modules nadir.internal.ModuleSet
---@field name string the path, as the script gave it
---@field file nadir.internal.MeshFile
---@field options table
---@field body table the option `body`
---@field scale nadir.Vec3
---@field surfaces table<nadir.internal.Material, nadir.Surface>
---@field scene table the result
---@field look any the file as a model, false if it cannot be one, or nil until that is needed
---@field dropped integer the number of degenerate triangles so far

local WHERE = "load_scene"
local OPTIONS = {
  scale = MeshFile.SCALE,
  position = "vec3 or table",
  rotation = "quat",
  body = "table",
  double_sided = "boolean or string",
}

-- The custom properties of a material that are settings of its surface, and the type of each.
local SURFACE_SETTINGS = {
  { "friction", "number" },
  { "restitution", "number" },
  { "rolling_resistance", "number" },
  { "velocity", "table" },
  { "friction_combine", "string" },
  { "restitution_combine", "string" },
}

local TRIANGLE_BYTES = 36 -- In a part's `corners`: three corners of three floats.

---Each body and surface gets its own copy of the file's properties, which scripts may change.
---@param value any
---@return any
local function deep_copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = deep_copy(item)
  end
  return copy
end

---Appends to a list that can also be indexed by name. A name gives the first item that has it.
---@param list table
---@param name string?
---@param item any
local function add_named(list, name, item)
  list[#list + 1] = item
  if name then
    list[name] = list[name] or item
  end
end

---Whether a node's custom property is on. Blender before 3.5 has only numbers and text for that.
---@param node nadir.internal.Node
---@param key string
---@return boolean
local function is_marked(node, key)
  local value = node.extras and node.extras[key]
  return value == true or value == 1 or value == "true" or value == "True"
end

---Returns a custom property, or nil with a warning if it is of another type.
---@param load nadir.internal.SceneLoad
---@param owner nadir.internal.Node|nadir.internal.Material
---@param key string
---@param expected string
---@return any
local function typed_property(load, owner, key, expected)
  local value = owner.extras and owner.extras[key]
  if value == nil or type(value) == expected then
    return value
  end
  local format = "warning: %s: the %s of '%s' is ignored, as it is a %s and not a %s"
  output.say(format, load.file.path, key, owner.name or "", type(value), expected)
end

---Makes a material's surface. One with no settings is a label, so the body's own friction applies.
---@param load nadir.internal.SceneLoad
---@param material nadir.internal.Material
---@return nadir.Surface
local function make_surface(load, material)
  local fields = { name = material.name, data = deep_copy(material.extras), label_only = true }
  for _, setting in ipairs(SURFACE_SETTINGS) do
    local key = setting[1]
    local value = typed_property(load, material, key, setting[2])
    fields.label_only = fields.label_only and value == nil
    fields[key] = value or setting[2] == "number" and load.body[key] or nil
  end
  local is_made, surface = pcall(surfaces.declare, load.modules, fields)
  if not is_made then
    local cause = tostring(surface):gsub("^.-surface: ", "")
    check.fail(WHERE, "%s: the material '%s': %s", load.file.path, material.name or "", cause)
  end
  return surface
end

---Makes the surfaces of a node's materials.
---@param load nadir.internal.SceneLoad
---@param node nadir.internal.Node
---@return nadir.Surface? first that of its first material
---@return boolean has_several whether its materials differ
local function add_surfaces(load, node)
  local first, has_several = node.parts[1].material, false
  for _, part in ipairs(node.parts) do
    local material = part.material
    if not material.is_default and not load.surfaces[material] then
      load.surfaces[material] = make_surface(load, material)
      add_named(load.scene.surfaces, material.name, load.surfaces[material])
    end
    has_several = has_several or material ~= first
  end
  return load.surfaces[first], has_several
end

---Returns a node as a model. A level still plays without its textures, so if the file cannot be
---drawn as it is, its shapes are drawn in their base colours.
---@param load nadir.internal.SceneLoad
---@param index integer the node's
---@return any visual or nil
local function visual_of(load, index)
  if load.look == nil then
    local is_loaded, result = pcall(model.file, load.modules, WHERE, load.name)
    load.look = is_loaded and result
    if not is_loaded then
      output.say("warning: %s; the scene is drawn in plain colours", tostring(result))
    end
  end
  local placement = { node = index, children = false, scale = load.scale, rotation = quat.identity }
  return load.look and native.place_model(load.look, placement) or nil
end

---Returns the fields of a node's body, but for its pose, or nil if no triangle has any area.
---@param load nadir.internal.SceneLoad
---@param index integer
---@return table?
local function body_fields(load, index)
  local file, node = load.file, load.file.nodes[index]
  local is_sensor, is_dynamic = is_marked(node, "sensor"), is_marked(node, "dynamic")
  local convex = is_sensor or is_dynamic or is_marked(node, "hull") or nil
  local surface, has_several = add_surfaces(load, node)
  local by_triangle = has_several and not convex
  local shape, dropped = file:shape {
    key = tostring(index),
    nodes = { node },
    origin = node.position,
    scale = load.scale,
    convex = convex,
    double_sided = not convex and load.options.double_sided or nil,
    surfaces = by_triangle and load.surfaces or nil,
  }
  if not shape and not dropped:find "has any area" then
    check.fail(WHERE, "%s: %s: %s", file.path, node.name or "a node", dropped)
  elseif not shape then
    for _, part in ipairs(node.parts) do
      load.dropped = load.dropped + #part.corners // TRIANGLE_BYTES
    end
    return nil
  end
  load.dropped = load.dropped + dropped

  local fields = check.merge({ type = "static", name = node.name, color = node.color }, load.body)
  fields.shape, fields.data = shape, body_data.merge(fields.data, deep_copy(node.extras))
  if surface and not by_triangle and not (fields.surface and surface.label_only) then
    fields.surface = surface
  end
  if is_sensor then
    fields.sensor = true
  elseif node.has_look and not fields.sensor and not load.body.color then
    fields.visual = fields.visual or visual_of(load, index)
  end
  if is_dynamic then
    local mass = typed_property(load, node, "mass", "number")
    fields.type, fields.mass = "dynamic", mass or fields.mass
    fields.density = not mass and fields.density or nil
  end
  if is_marked(node, "visual_only") then
    fields.collidable = false
  end
  return fields
end

---@param node nadir.internal.Node
---@param scale nadir.Vec3
---@return nadir.Quat
local function rotation_of(node, scale)
  local forward, up = -node.back * scale, node.up * scale
  return forward:cross(up):length() > 0 and quat.look(forward, up) or quat.identity
end

---@param options any
local function check_options(options)
  check.fields(WHERE, options, OPTIONS)
  MeshFile.read_sides(WHERE, options.double_sided)
  native.check_body_fields(options.body or {})
  for _, field in ipairs { "shape", "position", "rotation" } do
    if options.body and options.body[field] ~= nil then
      check.fail(WHERE, "body takes no %s, as each node has its own", field)
    end
  end
end

---@param modules nadir.internal.ModuleSet
---@param world any
---@param name any
---@param options any
---@return table scene
return function(modules, world, name, options)
  check.type(WHERE, "the first argument", world, "world")
  options = options == nil and {} or options
  check_options(options)
  local scene = { bodies = {}, spawns = {}, surfaces = {} }
  ---@type nadir.internal.SceneLoad
  local load = {
    modules = modules,
    name = name,
    options = options,
    body = options.body or {},
    scale = MeshFile.read_scale(WHERE, options.scale or 1),
    file = MeshFile.load(modules, WHERE, name),
    surfaces = {},
    scene = scene,
    dropped = 0,
  }
  local origin, turn = vec3(options.position or { 0, 0, 0 }), options.rotation or quat.identity
  local bodies = {} -- They are made last, so that a bad file adds none.
  for i, node in ipairs(load.file.nodes) do
    local position = origin + turn * (node.position * load.scale)
    local fields = node.parts and body_fields(load, i)
    if fields then
      fields.position, fields.rotation = position, turn
      bodies[#bodies + 1] = fields
    elseif node.is_empty and node.name then
      add_named(scene.spawns, node.name, {
        name = node.name,
        position = position,
        rotation = turn * rotation_of(node, load.scale),
        data = deep_copy(node.extras) or {},
      })
    end
  end
  load.file:warn(load.dropped)
  for _, fields in ipairs(bodies) do
    add_named(scene.bodies, fields.name, world:body(fields))
  end
  return scene
end
