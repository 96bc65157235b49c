-- Character scripts: classes whose instances are characters with fields of their own.

local check = require "nadir.check"
local class = require "nadir.class"
local core = require "nadir.core"
local native = require "nadir.native"

local character = {}

-- The fields of `world:character` that a class may set, and `spawn` may set again.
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

character.define = native.entry(function(definition)
  local types = check.merge(character.OPTIONS, { step = "function" })
  local made = class.define("character", definition, types, {})
  made.metrics = check.merge(made.parent and made.parent.metrics, definition.metrics)
  core.metrics(made.metrics)
  return made
end)

---Makes a record's character one of `of_class`, whatever it was before. Its own fields stay.
---@param world nadir.World
---@param record nadir.internal.Spawned
---@param of_class table
---@param fields table which win over the class's
function character.fit(world, record, of_class, fields)
  for name in pairs(character.OPTIONS) do
    if fields[name] == nil then
      fields[name] = of_class[name]
    end
  end
  fields.metrics = check.merge(of_class.metrics, fields.metrics)
  record.instance, record.declaration =
    native.declare_character(world, fields, record.instance, record.declaration)
  record.own = setmetatable(record.own or {}, { __index = of_class })
  native.set_own_fields(record.instance, record.own)
end

return character
