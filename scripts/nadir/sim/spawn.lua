-- world:spawn: makes a vehicle or a character from its class, and updates it after a reload.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local declarations = require "nadir.sim.declarations"
local impacts = require "nadir.sim.impacts"
local instances = require "nadir.sim.instances"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local world_scripts = require "nadir.sim.world_scripts"

local spawn = {}

local KINDS = { vehicle = require "nadir.sim.vehicle", character = require "nadir.sim.character" }

-- The options that every kind takes. Each kind adds its own `OPTIONS`.
local OPTIONS = {
  name = "string",
  player = "boolean or number",
  settings = "table",
  position = true,
  rotation = true,
  velocity = true,
  color = true,
}

---@param instance_class table
---@param settings table?
local function check_settings(instance_class, settings)
  local defaults = instance_class.settings
  for name, value in pairs(settings or {}) do
    if defaults[name] == nil then
      check.fail("spawn", "%s", native.unknown_name_message("setting", name, check.names(defaults)))
    elseif type(defaults[name]) == "number" then
      check.type("spawn", ("setting '%s'"):format(name), value, "number")
    end
  end
end

---Creates a record's instance or, if it has one, updates that in place without moving it.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param instance_class table
---@param options table
local function apply_class(world, record, instance_class, options)
  check_settings(instance_class, options.settings)
  local fields = check.merge(options)
  fields.player, fields.settings = nil, nil
  KINDS[record.kind].apply_class(world, record, instance_class, fields)
  impacts.listen_for(world, record.instance)

  -- A value that was changed in play is kept, unless the scripts now give a different one.
  local own = record.own_fields
  local settings = check.merge(instance_class.settings, options.settings)
  local before = record.settings or {}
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
  record.class, record.options = instance_class, options
end

---@param modules nadir.internal.ModuleSet
---@param world nadir.World
---@param record nadir.internal.ClassRecord
local function run_init(modules, world, record)
  local outer, maker = modules.in_init, scheduler.maker(world)
  modules.in_init = true
  scheduler.set_maker(world, nil) -- What `init` makes is the instance's, even if a task spawned it.
  local _ <close> = setmetatable({}, {
    __close = function()
      modules.in_init = outer
      scheduler.set_maker(world, maker)
    end,
  })
  record.class.init(record.instance)
end

---Implements world:spawn.
---@param modules nadir.internal.ModuleSet
---@param world nadir.World
---@param reference any a class, or the name of its module
---@param options any
---@return table instance
function spawn.spawn(modules, world, reference, options)
  local instance_class, kind = class.resolve(modules, "vehicle", "spawn", reference, "character")
  options = options == nil and {} or options
  check.fields("spawn", options, check.merge(OPTIONS, KINDS[kind].OPTIONS))
  options = check.merge(options)
  if options.player then
    actions.check_player("spawn", "player", options.player)
  end

  local function update(record)
    apply_class(world, record, instance_class, options)
  end
  local function create()
    local record = { kind = kind, class = instance_class, options = options }
    update(record)
    instances.add(world, record)
    world_scripts.enable(world)
    if instance_class.init then
      run_init(modules, world, record)
    end
    return record
  end
  return declarations.instance(world, kind, options.name, create, update).instance
end

---@param world nadir.World
---@return table<nadir.internal.InstanceRecord, table> classes the class that each instance has now
function spawn.list_classes(world)
  local classes = {}
  for _, record in ipairs(instances.records(world)) do
    classes[record] = (record --[[@as nadir.internal.ClassRecord]]).class
  end
  return classes
end

---After a reload, updates the instances that were spawned in play and whose class has changed.
---@param world nadir.World
---@param before table<nadir.internal.InstanceRecord, table> from `list_classes`, before the reload
---@param declared table<nadir.internal.InstanceRecord, true> those that `build` has just updated
function spawn.update_classes(world, before, declared)
  for _, record in ipairs(instances.records(world)) do
    ---@cast record nadir.internal.ClassRecord
    local changed = before[record] and before[record] ~= record.class
    if changed and not declared[record] and record.instance.body.valid then
      apply_class(world, record, record.class, record.options)
    end
  end
end

return spawn
