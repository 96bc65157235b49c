-- The vehicles of a world: spawning them, stepping them, and giving them new classes on a reload.

local check = require "nadir.check"
local class = require "nadir.class"
local host = require "nadir.host"
local idle_input = require("nadir.input").idle
local modules = require "nadir.modules"
local native = require "nadir.native"
local vehicle = require "nadir.vehicle"

---@class nadir.internal.VehicleRecord
---@field instance table
---@field class table
---@field path string? the file that returned the class, if one did
---@field options table as given to `spawn`
---@field settings table? as the scripts last gave them
---@field declaration userdata? what its body was last made from
---@field steered boolean? whether the player's input drove it in the last tick

local fleet = {}

local OPTIONS = {
  name = "string",
  player = "boolean",
  settings = "table",
  position = true,
  rotation = true,
  velocity = true,
  angular_velocity = true,
  color = true,
}

---Gives a vehicle its class, making its body if it has none. One that has a body stays where it is.
---@param world nadir.World
---@param record nadir.internal.VehicleRecord
---@param of_class table
---@param options table
function fleet.fit(world, record, of_class, options)
  for name, value in pairs(options.settings or {}) do
    if of_class.settings[name] == nil then
      check.fail("spawn", "%s", native.unknown("setting", name, check.names(of_class.settings)))
    elseif type(of_class.settings[name]) == "number" then
      check.type("spawn", ("setting '%s'"):format(name), value, "number")
    end
  end
  local fields = vehicle.merge_body(of_class.body, options)
  fields.player, fields.settings = nil, nil
  local instance = record.instance
  instance.body, record.declaration =
    native.declare_body(world, fields, rawget(instance, "body"), record.declaration, true)

  -- As with a body, only what the scripts now say differently replaces what play has set.
  local settings, before = check.merge(of_class.settings, options.settings), record.settings or {}
  instance.settings = rawget(instance, "settings") or {}
  for name in pairs(check.merge(before, settings)) do
    if settings[name] ~= before[name] then
      instance.settings[name] = settings[name]
    end
  end
  if not record.settings or options.player ~= record.options.player then
    instance.player = options.player or false
  end
  record.settings = settings
  vehicle.bind(instance, of_class)
  record.class, record.options = of_class, options
  record.path = modules.current and modules.current.paths[of_class]
end

---@param world nadir.World
---@param of_class table
---@param options table
---@return nadir.internal.VehicleRecord
function fleet.add(world, of_class, options)
  local instance = { world = world, controls = { throttle = 0, steer = 0, brake = 0, boost = 0 } }
  local record = { instance = instance, class = of_class, options = options }
  fleet.fit(world, record, of_class, options)
  table.insert(native.vehicles(world), record)

  local hooks = native.hooks(world)
  hooks.owners = hooks.owners or setmetatable({}, { __mode = "k" })
  hooks.owners[instance.body] = instance
  hooks.tick = hooks.tick or function()
    host.guard(fleet.step, world, idle_input)
  end
  if of_class.init then
    of_class.init(instance)
  end
  return record
end

---@param instance table
---@return nadir.internal.VehicleRecord?
function fleet.record_of(instance)
  for _, record in ipairs(native.vehicles(instance.world)) do
    if record.instance == instance then
      return record
    end
  end
end

---The body of world:spawn.
---@param world nadir.World
---@param reference any
---@param options any
---@return table instance
function fleet.spawn(world, reference, options)
  local of_class = class.resolve("vehicle", "spawn", reference)
  options = options == nil and {} or options
  check.fields("spawn", options, OPTIONS)
  local declare = not native.is_stepping(world) and native.hooks(world).declare_vehicle
  return (declare or fleet.add)(world, of_class, check.merge(options)).instance
end

---Passes the player's input on. While the player does nothing, a script's `drive` is left alone.
---@param world nadir.World
---@param input nadir.Input
function fleet.steer(world, input)
  for _, record in ipairs(native.vehicles(world)) do
    local instance = record.instance
    if instance.player and instance.body.valid then
      local throttle, steer = input:value "throttle", input:value "steer"
      local brake, boost = input:value "brake", input:value "boost"
      local steered = throttle ~= 0 or steer ~= 0 or brake ~= 0 or boost ~= 0
      if steered or record.steered then
        instance:drive { throttle = throttle, steer = steer, brake = brake, boost = boost }
      end
      record.steered = steered
    end
  end
end

---Runs each vehicle's `step`, oldest first, and forgets those that have been destroyed.
---@param world nadir.World
---@param input nadir.Input
function fleet.step(world, input)
  local records, dt, gone = native.vehicles(world), world.dt, false
  for i = 1, #records do
    local instance = records[i].instance
    if not instance.body.valid then
      gone = true
    elseif instance.step then
      instance:step(dt, input)
    end
  end
  for i = gone and #records or 0, 1, -1 do
    if not records[i].instance.body.valid then
      table.remove(records, i)
    end
  end
end

---After a reload, gives the new classes to the vehicles that `build` did not spawn.
---@param world nadir.World
---@param set nadir.internal.ModuleSet
function fleet.refit(world, set)
  for _, record in ipairs(native.vehicles(world)) do
    if record.path and not set.paths[record.class] and record.instance.body.valid then
      fleet.fit(
        world,
        record,
        class.resolve("vehicle", record.path, set:load(record.path)),
        record.options
      )
    end
  end
end

return fleet
