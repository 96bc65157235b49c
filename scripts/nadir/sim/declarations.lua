-- Runs a level's `build` against a world that an earlier `build` has already filled.
--
-- Each thing that `build` asks for is a declaration. It is matched with a declaration of the last
-- build: by name or, if it has none, by its kind and its order among the unnamed ones of that kind.
-- A matched thing is updated in place, a new one is created, and an unmatched old one is destroyed.
--
-- A thing that was destroyed in play stays destroyed. `build` still needs a value for it, so it
-- gets a placeholder, which is destroyed when `build` ends.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local core = require "nadir.core"
local declared_pairs = require "nadir.sim.declared_pairs"
local events = require "nadir.sim.events"
local instances = require "nadir.sim.instances"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local things = require "nadir.sim.things"

---One thing that a `build` asked for.
---@class nadir.internal.Declared
---@field key string what the next build matches it by
---@field recorded_key string? what a recording calls it, if that is not `key`
---@field object any a body, a joint, a component or a job. For a character or an instance, its body
---@field declaration userdata? the fields that it was made from
---@field record nadir.internal.InstanceRecord? for an instance

---One run of a level's `build`.
---@class nadir.internal.Build
---@field world nadir.World
---@field unmatched table<string, nadir.internal.Declared> the last build's, by key
---@field reloading boolean
---@field prefix string starts the keys of the parts of the group that is being declared, if any
---@field declared nadir.internal.Declared[]
---@field counts table<string, integer> how many of each kind and name have been declared
---@field declaration_of table<any, userdata> by declared object
---@field placeholders any[] to destroy when `build` ends
---@field placeholder_ages integer[] for each placeholder instance, an age before and one after it
---@field named_bodies table<string, nadir.Body>? the oldest of each name
---@field records table<any, nadir.internal.InstanceRecord>? by instance
local Build = {}
Build.__index = Build

local declarations = {}

-- Where a placeholder for a gravity field goes, so that it wakes no body.
local FAR_AWAY = { 0, -5e8, 0 }
local HAS_BODY = { vehicle = true, character = true }

-- This is kept out of the world's storage, since no checkpoint should hold a build.
---@type table<nadir.World, nadir.internal.Build?> the build that is running in each world
local running = setmetatable({}, { __mode = "k" })

---@param name any
---@return string
local function name_key(name)
  return "\0" .. (type(name) == "string" and name or "")
end

---@param group string
---@return integer number how many the group has, with this one
function Build:count(group)
  self.counts[group] = (self.counts[group] or 0) + 1
  return self.counts[group]
end

---@param kind string
---@param name any
---@param variety string? two things of one kind match only if this is the same too
---@return string key
---@return nadir.internal.Declared? old the declaration that had this key in the last build
function Build:match(kind, name, variety)
  local group = self.prefix .. kind .. name_key(name)
  local key = group .. "\0" .. self:count(group) .. (variety or "")
  local old = self.unmatched[key]
  self.unmatched[key] = nil
  return key, old
end

---Does what `world:find` does for bodies and instances, without a search of the world for each.
---@param name string
---@return any
function Build:find_body(name)
  if not self.named_bodies then
    self.named_bodies = {}
    for _, body in ipairs(self.world:bodies()) do
      if body.name then
        self.named_bodies[body.name] = self.named_bodies[body.name] or body
      end
    end
  end
  local body = self.named_bodies[name]
  return body and body.valid and (native.owner_of(body) or body)
end

---If a named thing was destroyed in play and another of that name was made, as in a respawn, the
---new one takes the old one's place.
---@param old nadir.internal.Declared?
---@param name any
---@param type_name string
---@return any replacement nil if there is none
function Build:replacement(old, name, type_name)
  local found = old and not old.object.valid and type(name) == "string"
  if found and (type_name == "body" or type_name == "platform" or HAS_BODY[type_name]) then
    found = self:find_body(name)
  elseif found then
    found = self.world:find(name)
  end
  local body = found and (HAS_BODY[native.type(found)] and found.body or found)
  return native.type(found) == type_name
      and not self.declaration_of[body]
      and self.counts[type_name .. name_key(name)] == 1
      and found
    or nil
end

---@param entry nadir.internal.Declared
---@param is_placeholder any
function Build:add(entry, is_placeholder)
  self.declared[#self.declared + 1] = entry
  self.declaration_of[entry.object] = entry.declaration
  self.placeholders[#self.placeholders + 1] = is_placeholder and entry.object or nil
end

---@param fields table
---@return nadir.Body
function Build:body(fields)
  local key, old =
    self:match(fields.name and "body" or tostring(fields.type or "dynamic"), fields.name)
  local live = old and old.object.valid and old.object or self:replacement(old, fields.name, "body")
  local body, declaration =
    body_data.declare_body(self.world, fields, live, old and old.declaration)
  self:add({ key = key, object = body, declaration = declaration }, old and not live)
  return body
end

---@param fields table
---@return nadir.Joint
function Build:joint(fields)
  local key, old = self:match("joint", fields.name)
  local function declaration_of(member)
    local has_body = type(member) == "table" or HAS_BODY[native.type(member)]
    return self.declaration_of[has_body and member.body or member or false]
  end
  local broken = old and not old.object.valid
  if broken then -- The placeholder joins placeholder bodies, so that it wakes no real one.
    fields = check.merge(fields)
    for _, side in ipairs { "a", "b" } do
      if fields[side] then
        fields[side] = native.declare_body(
          self.world,
          { shape = core.sphere(1), position = fields[side].position }
        )
        table.insert(self.placeholders, fields[side])
      end
    end
  end
  local joint, declaration = native.declare_joint(
    self.world,
    fields,
    declaration_of(fields.a),
    declaration_of(fields.b),
    self.reloading,
    old and old.object,
    old and old.declaration
  )
  self:add({ key = key, object = joint, declaration = declaration }, broken)
  return joint
end

---Declares a component, of a kind in component_kinds.lua.
---@param kind string
---@param fields table
---@param mount nadir.Body? the body that it is on, for a kind that goes on one
---@return any component
function Build:component(kind, fields, mount)
  local key, old = self:match(kind, fields.name)
  local live = old and old.object.valid and old.object or self:replacement(old, fields.name, kind)
  if old and not live and kind == "field" and not fields.body then
    fields = check.merge(fields, { position = FAR_AWAY })
    fields.local_position = nil
  end
  local body = mount or self.declaration_of[fields.body or false]
  local component, declaration =
    native["declare_" .. kind](self.world, fields, live, old and old.declaration, body)
  if live and live ~= component then
    live:destroy() -- The old component was on another body, so a new one has been made.
  end
  self:add({ key = key, object = component, declaration = declaration }, old and not live)
  return component
end

---@param fields table
---@return nadir.Character
function Build:character(fields)
  local key, old = self:match("character", fields.name)
  local live = old and old.object.valid and native.owner_of(old.object)
    or self:replacement(old, fields.name, "character")
  local character, declaration =
    body_data.declare_character(self.world, fields, live, old and old.declaration)
  self:add({ key = key, object = character.body, declaration = declaration }, old and not live)
  return character
end

---@param a nadir.Body
---@param b nadir.Body
---@param ignore boolean
---@return boolean whether to apply the call now
function Build:ignore_collision(a, b, ignore)
  return declared_pairs.declare(self.world, a, b, ignore)
end

---Makes `world:body` and the like go through `build` or, with nil, simply create.
---@param world nadir.World
---@param build nadir.internal.Build?
local function set_running(world, build)
  running[world] = build
  native.on_create(world, build and function(kind, ...)
    if build[kind] then
      return build[kind](build, ...)
    end
    return build:component(kind, ...)
  end)
end

---An instance's `init` does not run again on a reload. So what it creates is not declared, and the
---random numbers that it draws do not come from the level's sequence.
---@param create fun(): nadir.internal.InstanceRecord
---@param is_placeholder any if so, all that `init` creates is a placeholder too
---@return nadir.internal.InstanceRecord
function Build:create_instance(create, is_placeholder)
  local world, first_age = self.world, native.age {}
  local random = native.swap_random(world.seed + #self.declared + 1)
  set_running(world, nil)
  local record = create()
  set_running(world, self)
  native.swap_random(random)
  if is_placeholder then
    table.move(
      { first_age, native.age {} },
      1,
      2,
      #self.placeholder_ages + 1,
      self.placeholder_ages
    )
  end
  return record
end

---@param a any
---@param b any
---@return boolean
local function is_newer(a, b)
  return native.age(a) > native.age(b)
end

---Adds to the placeholders whatever was made while a placeholder instance was being made.
function Build:find_placeholders_by_age()
  local ages, all = self.placeholder_ages, things.list(self.world)
  local subscriptions, last = events.subscriptions(self.world), #ages
  table.sort(table.move(subscriptions, 1, #subscriptions, #all + 1, all), is_newer)
  for _, thing in ipairs(all) do
    while last > 0 and native.age(thing) < ages[last - 1] do
      last = last - 2
    end
    if last > 0 and native.age(thing) < ages[last] then
      table.insert(self.placeholders, thing)
    end
  end
end

---Destroys the placeholders, and what the last build declared but this one did not.
---@param previous nadir.internal.Declared[]
function Build:clean_up(previous)
  if self.placeholder_ages[1] then
    self:find_placeholders_by_age()
  end
  -- Newest first, which leaves the world's free lists as they were before the reload.
  table.sort(self.placeholders, is_newer)
  for _, placeholder in ipairs(self.placeholders) do
    if placeholder.valid then
      placeholder:destroy()
    end
  end
  for _, old in ipairs(previous) do
    if self.unmatched[old.key] and old.object.valid then
      old.object:destroy()
    end
    if self.unmatched[old.key] and old.record then
      instances.destroy(old.record)
    end
  end
end

---@param world nadir.World
---@return boolean whether what a script creates now is a declaration of `build`
function declarations.is_building(world)
  return running[world] ~= nil and not native.is_stepping(world)
end

---Creates an instance or, if `build` declared the same one last time, updates that.
---@param world nadir.World
---@param kind string
---@param name string?
---@param create fun(): nadir.internal.InstanceRecord
---@param update fun(record: nadir.internal.InstanceRecord)
---@return nadir.internal.InstanceRecord
function declarations.instance(world, kind, name, create, update)
  if not declarations.is_building(world) then
    return create()
  end
  local self = running[world] --[[@as nadir.internal.Build]]
  local key, old = self:match(kind, name, "spawned")
  local replacement = self:replacement(old, name, kind)
  self.records = self.records or replacement and instances.by_instance(world)
  local record = old and old.object.valid and old.record
    or replacement and self.records[replacement]
  local is_placeholder = old and not record
  if record then
    update(record)
  else
    record = self:create_instance(create, is_placeholder)
  end

  -- Recordings call a platform a vehicle, and number the two kinds together.
  local number = kind ~= "character" and self:count("recorded" .. name_key(name))
  self:add({
    key = key,
    recorded_key = number and "vehicle" .. name_key(name) .. "\0" .. number .. "spawned" or nil,
    object = record.instance.body,
    declaration = record.declaration,
    record = record,
  }, is_placeholder)
  return record
end

---Creates a job, such as a timer, or, if `build` declared the same one last time, updates that.
---One that has ended needs no placeholder, since it is safe to use.
---@param world nadir.World
---@param kind string
---@param name string?
---@param create fun(is_declared: boolean): nadir.internal.Job
---@param update fun(job: nadir.internal.Job)
---@return nadir.internal.Job
function declarations.job(world, kind, name, create, update)
  if not declarations.is_building(world) then
    return create(false)
  end
  local self = running[world] --[[@as nadir.internal.Build]]
  local key, old = self:match(kind, name)
  if old then
    update(old.object)
  end
  local job = old and old.object or create(true)
  self:add({ key = key, object = job }, false)
  return job
end

---Declares a thing that is made of other declarations, such as a ragdoll. Its parts match only
---those of the same thing, so a change in their number shifts no other declaration.
---@generic Group
---@param world nadir.World
---@param kind string
---@param name string?
---@param declare fun(old: Group?): Group declares the parts. `old` is the last build's, if any
---@return Group
function declarations.group(world, kind, name, declare)
  if not declarations.is_building(world) then
    return declare(nil)
  end
  local self = running[world] --[[@as nadir.internal.Build]]
  local key, old = self:match(kind, name)
  self.prefix = key .. "\0"
  local _ <close> = setmetatable({}, {
    __close = function()
      self.prefix = ""
    end,
  })
  local group = declare(old and old.object)
  self:add({ key = key, object = group }, false)
  return group
end

---Runs `build`. Call `close` afterwards, whether or not it raised.
---@param world nadir.World
---@param previous nadir.internal.Declared[] what the last call returned
---@param build fun()
---@return nadir.internal.Declared[]
function declarations.run(world, previous, build)
  local self = setmetatable({
    world = world,
    reloading = #previous > 0,
    prefix = "",
    unmatched = {},
    declared = {},
    counts = {},
    declaration_of = {},
    placeholders = {},
    placeholder_ages = {},
  }, Build)
  for _, old in ipairs(previous) do
    self.unmatched[old.key] = old
  end
  events.remove_build_handlers(world)
  set_running(world, self)
  native.set_rebuilding(self.reloading and world or nil)
  build()
  native.set_rebuilding(nil)
  self:clean_up(previous)
  set_running(world, nil)
  declared_pairs.finish(world)
  scheduler.start_declared(world)
  return self.declared
end

---Ends `run`. From now on `world:body` and the like simply create.
---@param world nadir.World
function declarations.close(world)
  if world.valid then
    set_running(world, nil)
  end
end

return declarations
