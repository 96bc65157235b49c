-- The controls of a vehicle: those that its class declares, `drive`, and the player's input to it.

local check = require "nadir.util.check"
local input = require "nadir.input.input"
local native = require "nadir.native"

---@class nadir.internal.Control
---@field name string
---@field action string the player's action that sets it
---@field min number
---@field max number
---@field default number its value when `drive` is not given one

---A class's controls. It is never modified.
---@class nadir.internal.Controls
---@field list nadir.internal.Control[]
---@field types table<string, string> by name: the types that `drive` takes
---@field written table<string, table> by name: the fields that the class and its parents gave

local vehicle_controls = {}

local next, type = native.unordered_next, type

local FIELDS = { min = "number", max = "number", default = "number", action = "string" }
local STANDARD = { throttle = {}, steer = {}, brake = { min = 0 }, boost = { min = 0 } }

---@type table<table, nadir.internal.Controls> by class
local of_class = setmetatable({}, { __mode = "k" })

---@param name string
---@param fields table
---@return nadir.internal.Control
local function make_control(name, fields)
  local low, high = fields.min or -1, fields.max or 1
  local default = fields.default or math.min(math.max(0, low), high)
  if low > high then
    check.fail("vehicle", "controls.%s: min must not be above max", name)
  end
  check.range("vehicle", ("controls.%s.default"):format(name), default, low, high)
  return { name = name, action = fields.action or name, min = low, max = high, default = default }
end

---Gives a new class its controls: the standard four, its parent's and its own.
---@param new_class table
---@param own table? the `controls` that defined it
function vehicle_controls.inherit(new_class, own)
  local inherited = of_class[new_class.parent]
  local written = check.merge(inherited and inherited.written or STANDARD)
  for key, fields in pairs(own or {}) do
    local name = math.type(key) == "integer" and fields or key
    check.type("vehicle", "a control's name", name, "string")
    if name ~= key or fields == true then
      fields = {}
    elseif type(fields) == "number" then
      fields = { default = fields }
    end
    if fields then
      check.fields("vehicle: controls." .. name, fields, FIELDS)
    end
    written[name] = fields and check.merge(written[name], fields) or STANDARD[name]
  end
  local controls = { list = {}, types = {}, written = written }
  for name, fields in pairs(written) do
    table.insert(controls.list, make_control(name, fields))
    controls.types[name] = (name == "throttle" or name == "steer") and "number"
      or "number or boolean"
  end
  of_class[new_class] = controls
end

---Gives a vehicle its class's controls. Those that it had before keep their values.
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
function vehicle_controls.apply_class(record, vehicle_class)
  local held, controls = record.instance.controls, of_class[vehicle_class]
  for _, old in ipairs(record.controls and record.controls.list or {}) do
    held[old.name] = controls.types[old.name] and held[old.name]
  end
  for _, control in ipairs(controls.list) do
    held[control.name] = held[control.name] or control.default
  end
  record.controls = controls
end

---Implements vehicle:drive. A level may call it for every vehicle in every tick, so the full check
---of the argument runs only if a quick one has found a fault.
---@param record nadir.internal.ClassRecord
---@param given any
function vehicle_controls.drive(record, given)
  local list, types = record.controls.list, record.controls.types
  if type(given) ~= "table" then
    check.fields("drive", given, types)
  end
  for name, value in next, given do
    local wanted, kind = types[name], type(value)
    local is_fine = kind == "number" and wanted and value - value == 0
      or kind == "boolean" and wanted == "number or boolean"
    if not is_fine then
      check.fields("drive", given, types)
    end
  end
  local held = record.instance.controls
  for i = 1, #list do
    local control = list[i]
    local value = given[control.name]
    if value == nil then
      value = control.default
    else
      value = value == true and 1 or value or 0
      value = value < control.min and control.min or value > control.max and control.max or value
    end
    held[control.name] = value
  end
end

---Passes a player's input to that player's vehicle. While the player does nothing, whatever a
---script gave to `drive` stays in force.
---@param record nadir.internal.ClassRecord
---@param play_input nadir.internal.Input
function vehicle_controls.steer(record, play_input)
  local instance, given, is_steered = record.instance, {}, false
  local own = input.of_player(play_input, instance.player)
  for _, control in ipairs(record.controls.list) do
    local value = own:value(control.action)
    given[control.name] = value ~= 0 and value or control.default
    is_steered = is_steered or value ~= 0
  end
  if is_steered or record.was_steered then
    instance:drive(given)
  end
  record.was_steered = is_steered
end

return vehicle_controls
