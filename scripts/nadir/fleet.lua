-- The vehicles and scripted characters of a world: spawning them, stepping them, and giving them
-- new classes on a reload.

local check = require "nadir.check"
local class = require "nadir.class"
local host = require "nadir.host"
local idle_input = require("nadir.input").idle

local modules = require "nadir.modules"
local native = require "nadir.native"

---@class nadir.internal.Spawned
---@field kind string "vehicle" or "character"
---@field instance any
---@field own table that holds the instance's own fields
---@field class table
---@field options table as given to `spawn`
---@field settings table? as the scripts last gave them
---@field declaration userdata? what its body was last made from
---@field rigging table<any, { part: any, declaration: userdata }>? its thrusters and hover rig
---@field steered boolean? whether the player's input drove it in the last tick

local fleet = {}

local KINDS = { vehicle = require "nadir.vehicle", character = require "nadir.character" }

-- Each kind takes some more.
local OPTIONS = {
  name = "string",
  player = "boolean",
  settings = "table",
  position = true,
  rotation = true,
  velocity = true,
  color = true,
}

---Tells each vehicle in a contact, if its class asks to be told.
---@param world nadir.World
local function report_impacts(world)
  local hooks = native.hooks(world)
  local function tell(body, other, normal, event)
    local owner = body.valid and hooks.owners[body]
    if native.type(owner) == "vehicle" and owner.impact then
      owner:impact { other = other, point = event.point, normal = normal, impulse = event.impulse }
    end
  end
  local declare = hooks.declare -- The handler is the world's for good, not one build's.
  hooks.declare = nil
  hooks.impacts = world:on("contact", function(event)
    tell(event.a, event.b, -event.normal, event)
    tell(event.b, event.a, event.normal, event)
  end)
  hooks.declare = declare
end

---Gives an instance its class, making it if need be. One that has been made stays where it is.
---@param world nadir.World
---@param record nadir.internal.Spawned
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
  local fields = check.merge(options)
  fields.player, fields.settings = nil, nil
  KINDS[record.kind].fit(world, record, of_class, fields)

  if of_class.impact and not native.hooks(world).impacts then
    report_impacts(world)
  end

  -- As with a body, only what the scripts now say differently replaces what play has set.
  local own = record.own
  local settings, before = check.merge(of_class.settings, options.settings), record.settings or {}
  own.settings = rawget(own, "settings") or {}
  for name in pairs(check.merge(before, settings)) do
    if settings[name] ~= before[name] then
      own.settings[name] = settings[name]
    end
  end
  if not record.settings or options.player ~= record.options.player then
    own.player = options.player or false
  end
  record.settings = settings
  record.class, record.options = of_class, options
end

---@param world nadir.World
---@param kind string
---@param of_class table
---@param options table
---@return nadir.internal.Spawned
function fleet.add(world, kind, of_class, options)
  local record = { kind = kind, class = of_class, options = options }
  fleet.fit(world, record, of_class, options)
  table.insert(native.vehicles(world), record)

  local hooks = native.hooks(world)
  hooks.tick = hooks.tick or function()
    host.guard(fleet.step, world, idle_input)
  end
  if of_class.init then
    local set = modules.current or {}
    local outer = set.initialising
    set.initialising = true
    local _ <close> = setmetatable({}, {
      __close = function()
        set.initialising = outer
      end,
    })
    of_class.init(record.instance)
  end
  return record
end

---@param instance table
---@return nadir.internal.Spawned?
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
  local of_class, kind = class.resolve("vehicle", "spawn", reference, "character")
  options = options == nil and {} or options
  check.fields("spawn", options, check.merge(OPTIONS, KINDS[kind].OPTIONS))
  local declare = not native.is_stepping(world) and native.hooks(world).declare
  local record = declare and declare("spawn", kind, of_class, check.merge(options))
    or fleet.add(world, kind, of_class, check.merge(options))
  return record.instance
end

---Passes the player's input on. While the player does nothing, a script's `drive` is left alone.
---@param world nadir.World
---@param input nadir.Input
function fleet.steer(world, input)
  local records = native.vehicles(world)
  for i = 1, #records do
    local record = records[i]
    local instance = record.instance
    if record.kind == "vehicle" and instance.player and instance.body.valid then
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

---Runs each one's `step`, oldest first, and forgets those that have been destroyed.
---@param world nadir.World
---@param input nadir.Input
function fleet.step(world, input)
  local records, dt, gone = native.vehicles(world), world.dt, false
  for i = 1, #records do
    local instance = records[i].instance
    local valid = instance.body.valid
    local step = valid and instance.step
    gone = gone or not valid
    if step then
      step(instance, dt, input)
    end
  end
  for i = gone and #records or 0, 1, -1 do
    if not records[i].instance.body.valid then
      table.remove(records, i)
    end
  end
end

---After a reload, makes those that `build` did not spawn match their new classes.
---@param world nadir.World
---@param before table<nadir.internal.Spawned, table> the class that each had
---@param declared table<nadir.internal.Spawned, true>
function fleet.refit(world, before, declared)
  for _, record in ipairs(native.vehicles(world)) do
    local changed = before[record] and before[record] ~= record.class
    if changed and not declared[record] and record.instance.body.valid then
      fleet.fit(world, record, record.class, record.options)
    end
  end
end

return fleet
