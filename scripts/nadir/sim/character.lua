-- Character scripts: classes whose instances are characters with fields of their own.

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
  layer = "string",
  color = true,
}

---Implements nadir.character.
---@param modules nadir.internal.ModuleSet
---@param definition any
---@return table class
function character.define(modules, definition)
  local types = check.merge(character.OPTIONS, { step = "function" })
  local new_class = class.define(modules, "character", definition, types, {})
  new_class.metrics = check.merge(new_class.parent and new_class.parent.metrics, definition.metrics)
  core.metrics(new_class.metrics)
  return new_class
end

---Creates a record's character or, after a reload, changes it to match its new class. The fields
---that scripts have set on the instance stay.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param character_class table
---@param fields table character fields from `spawn`, which win over the class's
function character.apply_class(world, record, character_class, fields)
  for name in pairs(character.OPTIONS) do
    if fields[name] == nil then
      fields[name] = character_class[name]
    end
  end
  fields.metrics = check.merge(character_class.metrics, fields.metrics)
  record.instance, record.declaration =
    native.declare_character(world, fields, record.instance, record.declaration)
  record.own_fields = setmetatable(record.own_fields or {}, { __index = character_class })
  native.set_script_fields(record.instance, record.own_fields)
end

return character
