-- Vehicle classes, and the instances that are made of them.

local check = require "nadir.check"
local class = require "nadir.class"
local native = require "nadir.native"
local rigging = require "nadir.rigging"

local vehicle = {}

-- Properties of its body that a vehicle shares, so that it can stand in for one.
local SHARED = {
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
  impact = "function",
}

local CONTROLS = {
  throttle = "number",
  steer = "number",
  brake = "number or boolean",
  boost = "number or boolean",
}

---@param value number|boolean|nil
---@param low number
---@return number
local function level_of(value, low)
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
  elseif native.is_observing() then
    check.fail(
      where,
      "a camera or draw function cannot change the simulation: do this in a step function"
    )
  end
end

-- What every class inherits.
local root = {}

root.drive = native.entry(function(self, controls)
  check_usable(self, "drive")
  check.fields("drive", controls, CONTROLS)
  local held = self.controls
  held.throttle, held.steer = level_of(controls.throttle, -1), level_of(controls.steer, -1)
  held.brake, held.boost = level_of(controls.brake, 0), level_of(controls.boost, 0)
end)

root.destroy = native.entry(function(self)
  check_usable(self, "destroy")
  self.body:destroy()
end)

---Lays one table of body fields over another. Mass and density replace each other.
---@param base table?
---@param changes table?
---@return table
local function merge_body(base, changes)
  local merged = check.merge(base, changes)
  if changes and (changes.mass or changes.density) then
    merged.mass, merged.density = changes.mass, changes.density
  end
  return merged
end

vehicle.define = native.entry(function(definition)
  local made = class.define("vehicle", definition, FIELDS, root)
  native.check_body_fields(definition.body or {})
  made.body = merge_body(made.parent and made.parent.body, definition.body)
  rigging.inherit(made, definition)
  return made
end)

---@param instance table
---@param name any
---@param value any
local function set_field(instance, name, value)
  if SHARED[name] then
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

vehicle.OPTIONS = { angular_velocity = true }

---Makes a record's vehicle one of `of_class`, whatever it was before. Its own fields stay.
---@param world nadir.World
---@param record nadir.internal.Spawned
---@param of_class table
---@param fields table for its body
function vehicle.fit(world, record, of_class, fields)
  local instance = record.instance
    or { world = world, controls = { throttle = 0, steer = 0, brake = 0, boost = 0 } }
  instance.body, record.declaration = native.declare_body(
    world,
    merge_body(of_class.body, fields),
    rawget(instance, "body"),
    record.declaration,
    true
  )
  local is_new = not record.instance
  record.instance, record.own = instance, instance
  native.hooks(world).owners[instance.body] = instance
  local fitted, message = pcall(rigging.fit, world, record, of_class)
  if not fitted then
    if is_new then
      instance.body:destroy()
    end
    error(message, 0)
  end

  local function get_field(_, name)
    if SHARED[name] then
      return instance.body[name]
    end
    return of_class[name]
  end
  setmetatable(
    instance,
    { __name = "vehicle", __index = get_field, __newindex = set_field, __tostring = describe }
  )
end

return vehicle
