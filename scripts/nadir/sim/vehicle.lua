-- Vehicle classes, and the instances that are made from them.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local native = require "nadir.native"
local vehicle_parts = require "nadir.sim.vehicle_parts"

local vehicle = {}

-- A vehicle forwards these properties to its body, so most code can take either.
local BODY_PROPERTIES = {
  valid = true,
  name = true,
  position = true,
  rotation = true,
  velocity = true,
  angular_velocity = true,
  forward = true,
  up = true,
  right = true,
  gravity = true,
  field = true,
}

local FIELDS = {
  body = "table",
  thrusters = "table",
  hover = "table or boolean",
  step = "function",
  after_step = "function",
  impact = "function",
}

local CONTROLS = {
  throttle = "number",
  steer = "number",
  brake = "number or boolean",
  boost = "number or boolean",
}

---Turns a control into a number from `low` to 1.
---@param value number|boolean|nil
---@param low number
---@return number
local function clamp_control(value, low)
  if type(value) == "number" then
    return math.min(math.max(value, low), 1)
  end
  return value and 1 or 0
end

---@param self any
---@param where string
local function check_usable(self, where)
  if type(self) ~= "table" or native.type(rawget(self, "body")) ~= "body" then
    check.fail(where, "must be called on a vehicle, with a colon (vehicle:%s(...))", where)
  elseif not self.body.valid then
    check.fail(where, "the vehicle has been destroyed (check .valid first)")
  elseif native.is_read_only() then
    check.fail(
      where,
      "a camera or draw function cannot change the simulation: do this in a step function"
    )
  end
end

-- The methods that every vehicle class inherits.
local root = {}

root.drive = native.api_function(function(self, controls)
  check_usable(self, "drive")
  check.fields("drive", controls, CONTROLS)
  local held = self.controls
  held.throttle, held.steer =
    clamp_control(controls.throttle, -1), clamp_control(controls.steer, -1)
  held.brake, held.boost = clamp_control(controls.brake, 0), clamp_control(controls.boost, 0)
end)

root.destroy = native.api_function(function(self)
  check_usable(self, "destroy")
  self.body:destroy()
end)

---Merges two tables of body fields. A mass or a density in `changes` replaces both in `base`, and
---the two tables of data are merged.
---@param base table?
---@param changes table?
---@return table
local function merge_body(base, changes)
  local merged = check.merge(base, changes)
  if changes and (changes.mass or changes.density) then
    merged.mass, merged.density = changes.mass, changes.density
  end
  merged.data = body_data.merge(base and base.data, changes and changes.data)
  return merged
end

---Implements nadir.vehicle.
---@param modules nadir.internal.ModuleSet
---@param definition any
---@return table class
function vehicle.define(modules, definition)
  local new_class = class.define(modules, "vehicle", definition, FIELDS, root)
  native.check_body_fields(definition.body or {})
  new_class.body = merge_body(new_class.parent and new_class.parent.body, definition.body)
  vehicle_parts.inherit(new_class, definition)
  return new_class
end

---@param instance table
---@param name any
---@param value any
local function set_field(instance, name, value)
  if BODY_PROPERTIES[name] then
    instance.body[name] = value
  else
    rawset(instance, name, value)
  end
end

---@param instance table
---@return string
local function describe(instance)
  return (tostring(instance.body):gsub("^body", "vehicle"))
end

-- The options of `spawn` that only vehicles take.
vehicle.OPTIONS = { angular_velocity = true, data = "table" }

---Creates a record's vehicle or, after a reload, changes it to match its new class. The fields that
---scripts have set on the instance stay.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
---@param fields table body fields from `spawn`, which win over the class's
function vehicle.apply_class(world, record, vehicle_class, fields)
  local instance = record.instance
    or { world = world, controls = { throttle = 0, steer = 0, brake = 0, boost = 0 } }
  instance.body, record.declaration = body_data.declare_body(
    world,
    merge_body(vehicle_class.body, fields),
    rawget(instance, "body"),
    record.declaration,
    true
  )
  local is_new = not record.instance
  record.instance, record.own_fields = instance, instance
  native.set_owner(instance.body, instance)
  local ok, message = pcall(vehicle_parts.apply_class, world, record, vehicle_class)
  if not ok then
    if is_new then
      instance.body:destroy()
    end
    error(message, 0)
  end

  local function get_field(_, name)
    if BODY_PROPERTIES[name] then
      return instance.body[name]
    end
    return vehicle_class[name]
  end
  setmetatable(
    instance,
    { __name = "vehicle", __index = get_field, __newindex = set_field, __tostring = describe }
  )
end

return vehicle
