-- Checks the tables that describe a vehicle class, and merges them over those of its parent.

local assembly = require "nadir.sim.assembly"
local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local component_kinds = require "nadir.sim.component_kinds"
local native = require "nadir.native"

local vehicle_fields = {}

-- The key by which a joint or a `part` field names the vehicle's own body.
vehicle_fields.HULL = "body"

local SEAT_FIELDS =
  { at = "vec3 or table", rotation = "quat", exit = "vec3 or table", part = "string or number" }

-- Released scripts may keep values of their own on a class, under names such as `wheels`. So such a
-- field counts only if it was given to `nadir.vehicle`, for the class or one that it extends.
---@type table<table, table<string, any>> by class, and then by the field's name
local declared = setmetatable({}, { __mode = "k" })

---Returns one of a class's tables, with what the class inherits.
---@param vehicle_class table?
---@param field string
---@return any value nil or false if the class has none
function vehicle_fields.get(vehicle_class, field)
  if field == "thrusters" or field == "hover" then -- These names have always been the library's.
    return vehicle_class and vehicle_class[field]
  end
  return vehicle_class and declared[vehicle_class][field]
end

---Merges two tables of body fields. A mass or a density in `changes` replaces both in `base`, and
---the two tables of data are merged.
---@param base table?
---@param changes table?
---@return table
function vehicle_fields.merge_body(base, changes)
  local merged = check.merge(base, changes)
  if changes and (changes.mass or changes.density) then
    merged.mass, merged.density = changes.mass, changes.density
  end
  merged.data = body_data.merge(base and base.data, changes and changes.data)
  return merged
end

---Merges a table that is a list, with other entries by name. A list replaces the parent's list. A
---named entry is merged over the parent's of that name, and `false` removes it.
---@param field string
---@param inherited table
---@param own table
---@param check_entry fun(fields: any, key: string|integer)
---@param merge fun(base: table?, changes: table): table
---@return table
local function merge_entries(field, inherited, own, check_entry, merge)
  local merged = {}
  for key, fields in pairs(check.merge(inherited, own)) do
    local named = type(key) == "string"
    local is_index = math.type(key) == "integer" and key >= 1
    local follows_a_gap = is_index and key > 1 and own[key] and not merged[key - 1]
    local is_replaced = not named and own[1] and not own[key]
    if not named and (not is_index or follows_a_gap) then
      check.fail("vehicle", "%s must be a list, with any others by name", field)
    elseif fields and not is_replaced then
      check_entry(fields, key)
      merged[key] = named and merge(inherited[key], fields) or fields
    end
  end
  return merged
end

---@param kind nadir.internal.ComponentKind
---@param fields any
local function check_component(kind, fields)
  if type(fields) == "table" and fields.part ~= nil then
    check.type(kind.name, "part", fields.part, "string or number")
    fields = check.merge(fields)
    fields.part = nil
  end
  native["check_" .. kind.name .. "_fields"](fields)
end

---@param kind nadir.internal.ComponentKind
---@param inherited table|false|nil
---@param own table|boolean|nil
---@return table|false|nil
local function merge_components(kind, inherited, own)
  if own == nil then
    return inherited and check.merge(inherited)
  elseif not kind.members then
    return merge_entries(kind.field, inherited or {}, own --[[@as table]], function(fields)
      check_component(kind, fields)
    end, check.merge)
  end
  local merged = own and check.merge(inherited or nil, own ~= true and own or nil)
  if merged then
    check_component(kind, merged)
  end
  return merged
end

---@type table<string, fun(fields: any, key: string|integer)> by the field of the class
local CHECKS = {}

function CHECKS.parts(fields, key)
  if key == vehicle_fields.HULL then
    check.fail("vehicle", "a part cannot be named '%s', which means the vehicle's own body", key)
  end
  native.check_body_fields(fields)
  assembly.check_vector(
    "vehicle",
    ("parts.%s.position"):format(key),
    fields.position or { 0, 0, 0 }
  )
  if fields.rotation then
    check.type("vehicle", ("parts.%s.rotation"):format(key), fields.rotation, "quat")
  end
end

function CHECKS.joints(fields, key)
  check.type("vehicle", "joints." .. key, fields, "table")
end

function CHECKS.seats(fields, key)
  check.fields("vehicle: seats." .. key, fields, SEAT_FIELDS)
  for _, name in ipairs { "at", "exit" } do
    assembly.check_vector("vehicle", ("seats.%s.%s"):format(key, name), fields[name] or { 0, 0, 0 })
  end
end

---Raises unless a key names the hull or one of a class's parts.
---@param tables table<string, any> the class's
---@param where string
---@param key any nil means the hull
local function check_part_key(tables, where, key)
  local parts = tables.parts or {}
  if key ~= nil and key ~= vehicle_fields.HULL and not parts[key] then
    local names = check.names(check.merge(parts, { [vehicle_fields.HULL] = true }))
    check.fail("vehicle", "%s: %s", where, native.unknown_name_message("part", key, names))
  end
end

---Raises unless everything in a class's tables is on a body that the class has.
---@param tables table<string, any>
local function check_references(tables)
  for key, joint in pairs(tables.joints or {}) do
    check_part_key(tables, ("joints.%s.a"):format(key), joint.a)
    check_part_key(tables, ("joints.%s.b"):format(key), joint.b)
    if (joint.a or vehicle_fields.HULL) == (joint.b or vehicle_fields.HULL) then
      check.fail("vehicle", 'joints.%s must join two bodies, as with b = "trailer"', key)
    end
  end
  local function check_mounts(field, entries)
    for key, fields in pairs(entries or {}) do
      check_part_key(tables, field .. key, fields.part)
    end
  end
  check_mounts("seats.", tables.seats)
  for _, kind in ipairs(component_kinds) do
    local value = tables[kind.field]
    if value then
      check_mounts(kind.field .. ".", kind.members and { part = value } or value)
    end
  end
end

---Gives a new class its body, parts, joints, seats and components.
---@param new_class table
---@param definition table
function vehicle_fields.inherit(new_class, definition)
  local parent, tables = new_class.parent, {}
  native.check_body_fields(definition.body or {})
  new_class.body = vehicle_fields.merge_body(parent and parent.body, definition.body)
  for field, check_entry in pairs(CHECKS) do
    local inherited, own = vehicle_fields.get(parent, field), definition[field]
    local merge = field == "parts" and vehicle_fields.merge_body or check.merge
    tables[field] = own and merge_entries(field, inherited or {}, own, check_entry, merge)
      or inherited
  end
  for _, kind in ipairs(component_kinds) do
    if kind.field then
      local own = definition[kind.field] == nil and kind.name == "thruster" and {}
        or definition[kind.field]
      tables[kind.field] = merge_components(kind, vehicle_fields.get(parent, kind.field), own)
    end
  end
  tables.hover = tables.hover or false
  check_references(tables)
  declared[new_class] = tables
  for field, value in pairs(tables) do
    new_class[field] = value
  end
end

---Gives a vehicle what was made from one of its class's tables. If the class has never had that
---table, the name is left to the scripts.
---@param record nadir.internal.ClassRecord
---@param field string
---@param value any
function vehicle_fields.publish(record, field, value)
  if value ~= nil or record.published[field] then
    rawset(record.instance, field, value)
    record.published[field] = value ~= nil or nil
  end
end

return vehicle_fields
