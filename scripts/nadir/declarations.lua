-- Runs a level's `build` against a world that an earlier `build` has already filled.
--
-- Each thing that `build` asks for is matched with the one it asked for last time:
-- by name, or if it has none, by its kind and its place among the unnamed ones of that kind.

local check = require "nadir.check"
local core = require "nadir.core"
local events = require "nadir.events"
local fleet = require "nadir.fleet"
local native = require "nadir.native"

---@class nadir.internal.Declared
---@field key string
---@field object nadir.Body|nadir.Joint an instance's body stands for it
---@field declaration userdata?
---@field record nadir.internal.Spawned? for an instance of a class

---@class nadir.internal.Build
---@field world nadir.World
---@field unmatched table<string, nadir.internal.Declared> from the last build
---@field reloading boolean
---@field declared nadir.internal.Declared[]
---@field counts table<string, integer> how many of each kind and name there have been
---@field of_body table<nadir.Body, userdata> each declared body's declaration
---@field stand_ins (nadir.Body|nadir.Joint)[]
local Build = {}
Build.__index = Build

local declarations = {}

local FAR_AWAY = { 0, -5e8, 0 }
local HAS_BODY = { vehicle = true, character = true }

---@param kind string
---@param name any
---@param variety string? things of one kind match only if this is the same too
---@return string key
---@return nadir.internal.Declared? old what had that key in the last build
function Build:match(kind, name, variety)
  local label = kind .. "\0" .. (type(name) == "string" and name or "")
  self.counts[label] = (self.counts[label] or 0) + 1
  local key = label .. "\0" .. self.counts[label] .. (variety or "")
  local old = self.unmatched[key]
  self.unmatched[key] = nil
  return key, old
end

---If play has destroyed a thing and made another of its name, as a respawn does, gives that one.
---@param old nadir.internal.Declared?
---@param name any
---@param type_name string
---@return any
function Build:successor(old, name, type_name)
  local found = old and not old.object.valid and type(name) == "string" and self.world:find(name)
  local body = found and (HAS_BODY[native.type(found)] and found.body or found)
  return native.type(found) == type_name
      and not self.of_body[body]
      and self.counts[type_name .. "\0" .. name] == 1
      and found
    or nil
end

---What play has destroyed stays destroyed. `build` gets a stand-in for it, which goes afterwards.
---@param entry nadir.internal.Declared
---@param is_stand_in any
function Build:keep(entry, is_stand_in)
  self.declared[#self.declared + 1] = entry
  self.of_body[entry.object] = entry.declaration
  self.stand_ins[#self.stand_ins + 1] = is_stand_in and entry.object or nil
end

---@param fields table
---@return nadir.Body
function Build:body(fields)
  local key, old =
    self:match(fields.name and "body" or tostring(fields.type or "dynamic"), fields.name)
  local live = old and old.object.valid and old.object or self:successor(old, fields.name, "body")
  local body, declaration = native.declare_body(self.world, fields, live, old and old.declaration)
  self:keep({ key = key, object = body, declaration = declaration }, old and not live)
  return body
end

---@param fields table
---@return nadir.Joint
function Build:joint(fields)
  local key, old = self:match("joint", fields.name)
  local function declaration_of(member)
    local has_body = type(member) == "table" or HAS_BODY[native.type(member)]
    return self.of_body[has_body and member.body or member or false]
  end
  local broken = old and not old.object.valid
  if broken then -- Its stand-in joins bodies of its own, so that it wakes nothing.
    fields = check.merge(fields)
    for _, side in ipairs { "a", "b" } do
      if fields[side] then
        fields[side] = native.declare_body(
          self.world,
          { shape = core.sphere(1), position = fields[side].position }
        )
        table.insert(self.stand_ins, fields[side])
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
  self:keep({ key = key, object = joint, declaration = declaration }, broken)
  return joint
end

---@param kind string
---@param fields table
---@param mount nadir.Body? for a thruster or a hover rig
---@return any part
function Build:part(kind, fields, mount)
  local key, old = self:match(kind, fields.name)
  local live = old and old.object.valid and old.object or self:successor(old, fields.name, kind)
  if old and not live and kind == "field" and not fields.body then -- Its stand-in wakes nothing.
    fields = check.merge(fields, { position = FAR_AWAY })
    fields.local_position = nil
  end
  local body = mount or self.of_body[fields.body or false]
  local part, declaration =
    native["declare_" .. kind](self.world, fields, live, old and old.declaration, body)
  if live and live ~= part then
    live:destroy() -- It was on another body.
  end
  self:keep({ key = key, object = part, declaration = declaration }, old and not live)
  return part
end

---@param fields table
---@return nadir.Character
function Build:character(fields)
  local key, old = self:match("character", fields.name)
  local live = old and old.object.valid and native.hooks(self.world).owners[old.object]
    or self:successor(old, fields.name, "character")
  local character, declaration =
    native.declare_character(self.world, fields, live, old and old.declaration)
  self:keep({ key = key, object = character.body, declaration = declaration }, old and not live)
  return character
end

---@return table things all that a class's `init` can make, as a list and as keys
function Build:inventory()
  local world, things, hooks = self.world, {}, native.hooks(self.world)
  local lists =
    { world:bodies(), world:joints(), world:planets(), world:fields(), world:thrusters() }
  for _, handlers in pairs(hooks.handlers or {}) do
    lists[#lists + 1] = handlers
  end
  for _, list in ipairs(lists) do
    for _, thing in ipairs(list) do
      things[#things + 1], things[thing] = thing ~= hooks.impacts and thing or nil, true
    end
  end
  return things
end

---@param kind string
---@param class table
---@param options table
---@return nadir.internal.Spawned
function Build:spawn(kind, class, options)
  local key, old = self:match(kind, options.name, "spawned")
  local successor = self:successor(old, options.name, kind)
  local record = old and old.object.valid and old.record or successor and fleet.record_of(successor)
  local is_stand_in = old and not record
  if record then
    fleet.fit(self.world, record, class, options)
  else
    -- Its `init` does not run again on a reload, so nothing that it makes or draws is the level's.
    local existing = is_stand_in and self:inventory()
    local random = native.swap_random(self.world.seed + #self.declared + 1)
    declarations.close(self.world)
    record = fleet.add(self.world, kind, class, options)
    self:open()
    native.swap_random(random)
    for _, thing in ipairs(existing and self:inventory() or {}) do
      self.stand_ins[#self.stand_ins + 1] = not (existing or {})[thing] and thing or nil
    end
  end
  self:keep(
    { key = key, object = record.instance.body, declaration = record.declaration, record = record },
    is_stand_in
  )
  return record
end

function Build:open()
  native.hooks(self.world).declare = function(kind, ...)
    if self[kind] then
      return self[kind](self, ...)
    end
    return self:part(kind, ...)
  end
end

---@param world nadir.World
---@param previous nadir.internal.Declared[] what the last call returned
---@param build fun()
---@return nadir.internal.Declared[]
function declarations.run(world, previous, build)
  local fields = {
    world = world,
    reloading = #previous > 0,
    unmatched = {},
    declared = {},
    counts = {},
    of_body = {},
    stand_ins = {},
  }
  local self = setmetatable(fields, Build)
  for _, old in ipairs(previous) do
    self.unmatched[old.key] = old
  end
  events.forget_declared(world)
  self:open()
  native.rebuilding(self.reloading and world or nil)
  build()
  native.rebuilding(nil)

  -- Last first, which leaves the world's free places in the order that they were in.
  local seen, stand_ins = {}, {}
  for _, object in ipairs(self.stand_ins) do
    stand_ins[#stand_ins + 1], seen[object] = not seen[object] and object or nil, true
  end
  for i = #stand_ins, 1, -1 do
    local _ = stand_ins[i].valid and stand_ins[i]:destroy()
  end
  for _, old in ipairs(previous) do
    local _ = self.unmatched[old.key] and old.object.valid and old.object:destroy()
  end
  return self.declared
end

---Ends `run`, however it ended: from now on `world:body` and the like only create.
---@param world nadir.World
function declarations.close(world)
  if world.valid then
    native.hooks(world).declare = nil
  end
end

return declarations
