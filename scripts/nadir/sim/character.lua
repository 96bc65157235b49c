-- Character scripts: classes whose instances are characters with fields of their own.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local core = require "nadir.core"
local native = require "nadir.native"

local character = {}

-- The fields of `world:character` that a class may set, and that `spawn` may override.
character.OPTIONS = {
  model = "string",
  metrics = "table or metrics",
  mass = "number",
  speed_multiplier = "number",
  ground_layers = "string or table",
  stick_to_surface = "boolean",
  scripted = "boolean",
  layer = "string",
  color = true,
  data = "table",
  visual = "model or shape",
}

-- Scripts from before these fields may use their names for values and methods of their own. So each
-- counts only if it was given to `nadir.character`, for the class or one that it extends.
---@type table<table, { scripted: boolean?, data: table?, visual: any, impact: function? }> by class
local defined = setmetatable({}, { __mode = "k" })

---Implements nadir.character.
---@param modules nadir.internal.ModuleSet
---@param definition any
---@return table class
function character.define(modules, definition)
  local types = check.merge(
    character.OPTIONS,
    { step = "function", after_step = "function", impact = "function" }
  )
  local new_class = class.define(modules, "character", definition, types, {})
  new_class.metrics = check.merge(new_class.parent and new_class.parent.metrics, definition.metrics)
  core.metrics(new_class.metrics)
  local inherited = defined[new_class.parent] or {}
  defined[new_class] = check.merge(inherited, {
    scripted = definition.scripted,
    data = body_data.merge(inherited.data, definition.data),
    visual = definition.visual,
    impact = definition.impact,
  })
  new_class.scripted, new_class.data, new_class.visual = nil, nil, nil
  return new_class
end

---Creates a record's character or, after a reload, changes it to match its new class. The fields
---that scripts have set on the instance stay.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param character_class table
---@param fields table character fields from `spawn`, which win over the class's
function character.apply_class(world, record, character_class, fields)
  local given = defined[character_class]
  for name in pairs(character.OPTIONS) do
    if fields[name] == nil and name ~= "scripted" and name ~= "data" and name ~= "visual" then
      fields[name] = character_class[name]
    end
  end
  if fields.scripted == nil then
    fields.scripted = given.scripted
  end
  fields.visual = fields.visual or given.visual
  fields.data = body_data.merge(given.data, fields.data)
  fields.metrics = check.merge(character_class.metrics, fields.metrics)
  record.instance, record.declaration =
    body_data.declare_character(world, fields, record.instance, record.declaration)
  native.report_impacts(record.instance, given.impact ~= nil)
  record.own_fields = setmetatable(record.own_fields or {}, { __index = character_class })
  native.set_script_fields(record.instance, record.own_fields)
end

return character
