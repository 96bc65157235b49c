-- Vehicle classes, and the instances that are made from them.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local instances = require "nadir.sim.instances"
local native = require "nadir.native"
local seats = require "nadir.sim.seats"
local vehicle_components = require "nadir.sim.vehicle_components"
local vehicle_controls = require "nadir.sim.vehicle_controls"
local vehicle_fields = require "nadir.sim.vehicle_fields"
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

-- Setting one of these on a vehicle moves its parts too.
local MOTION = { position = true, rotation = true, velocity = true, angular_velocity = true }

local FIELDS = {
  body = "table",
  parts = "table",
  joints = "table",
  thrusters = "table",
  hover = "table or boolean",
  flight = "table or boolean",
  wheels = "table",
  drivetrain = "table or boolean",
  wings = "table",
  controls = "table",
  seats = "table",
  camera = "string or table or boolean",
  step = "function",
  after_step = "function",
  impact = "function",
}

---@type table<table, nadir.internal.ClassRecord> by vehicle
local record_of = setmetatable({}, { __mode = "k" })

---@param self any
---@param where string
---@return nadir.internal.ClassRecord
local function check_usable(self, where)
  local record = record_of[self]
  if not record then
    check.fail(where, "must be called on a vehicle, with a colon (vehicle:%s(...))", where)
  elseif not self.body.valid then
    check.fail(where, "the vehicle has been destroyed (check .valid first)")
  end
  check.writable(where)
  return record
end

-- The methods that every vehicle class inherits.
local root = {}

root.drive = native.api_function(function(self, controls)
  vehicle_controls.drive(check_usable(self, "drive"), controls)
end)

root.destroy = native.api_function(function(self)
  instances.destroy(check_usable(self, "destroy"))
end)

for _, name in ipairs { "animate", "current_clip", "pose_node", "release_node", "node_pose" } do
  root[name] = native.api_function(function(self, ...)
    if not record_of[self] then
      check_usable(self, name)
    end
    return self.body[name](self.body, ...)
  end)
end

-- Scripts may keep other values of their own in `visual`, so only these types go to the body.
local VISUAL_TYPES = { model = true, shape = true, ["nil"] = true }

---Implements nadir.vehicle.
---@param modules nadir.internal.ModuleSet
---@param definition any
---@return table class
function vehicle.define(modules, definition)
  local new_class = class.define(modules, "vehicle", definition, FIELDS, root)
  vehicle_fields.inherit(new_class, definition)
  vehicle_controls.inherit(new_class, definition.controls)
  return new_class
end

---@param instance table
---@param name any
---@param value any
local function set_field(instance, name, value)
  if MOTION[name] and record_of[instance].made.parts then
    vehicle_parts.move(record_of[instance], name, value)
  elseif BODY_PROPERTIES[name] or name == "visual" and VISUAL_TYPES[native.type(value)] then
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
vehicle.OPTIONS = { angular_velocity = true, data = "table", visual = "model or shape" }

---Creates a record's vehicle or, after a reload, changes it to match its new class. The fields that
---scripts have set on the instance stay.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
---@param fields table body fields from `spawn`, which win over the class's
function vehicle.apply_class(world, record, vehicle_class, fields)
  local is_new, instance = not record.instance, record.instance or { world = world, controls = {} }
  local hull_fields = vehicle_fields.merge_body(vehicle_class.body, fields)
  if is_new then
    record.made, record.published = {}, {}
  else -- Once the hull is declared again, a `build` sees its declared pose and not its real one.
    vehicle_parts.apply_class(record, vehicle_class, hull_fields)
  end
  instance.body, record.declaration =
    body_data.declare_body(world, hull_fields, rawget(instance, "body"), record.declaration, true)
  record.instance, record.own_fields, record_of[instance] = instance, instance, record
  native.set_owner(instance.body, instance)
  local ok, message = pcall(function()
    if is_new then
      vehicle_parts.apply_class(record, vehicle_class, hull_fields)
    end
    vehicle_components.apply_class(record, vehicle_class)
    vehicle_controls.apply_class(record, vehicle_class)
    seats.apply_class(record, vehicle_class)
  end)
  if not ok then
    if is_new then
      instances.destroy(record)
    end
    error(message, 0)
  end

  local function get_field(_, name)
    if BODY_PROPERTIES[name] or name == "visual" and vehicle_class.visual == nil then
      return instance.body[name]
    end
    return vehicle_class[name]
  end
  setmetatable(
    instance,
    { __name = "vehicle", __index = get_field, __newindex = set_field, __tostring = describe }
  )
end

---@param instance any
---@return table? class nil unless `instance` is a vehicle
function vehicle.class_of(instance)
  local record = record_of[instance]
  return record and record.class
end

---@param instance table
---@return nadir.Body? ground what its hover rig is over, or else what one of its wheels is on
function vehicle.ground_under(instance)
  local hover = instance.hover
  local ground = native.type(hover) == "hover" and hover.valid and hover.ground or nil
  for _, wheel in pairs(record_of[instance].made.wheels or {}) do
    ground = ground or wheel.object.valid and wheel.object.ground or nil
  end
  return ground
end

---@param body nadir.Body
---@return any movable a hull's vehicle, which moves with its parts, or else the body
function vehicle.or_body(body)
  local owner = native.owner_of(body)
  return record_of[owner] and owner.body == body and owner or body
end

---Passes each player's input to that player's vehicles.
---@param world nadir.World
---@param play_input nadir.internal.Input
function vehicle.steer_all(world, play_input)
  local records = instances.records(world)
  for i = 1, #records do
    local record = records[i] --[[@as nadir.internal.ClassRecord]]
    if record.driver_seat and rawget(record.driver_seat, "rider") then
      seats.lend_player(record)
    end
    if record.kind == "vehicle" and record.instance.player and record.instance.body.valid then
      vehicle_controls.steer(record, play_input)
    end
  end
end

return vehicle
