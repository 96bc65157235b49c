-- A vehicle's thrusters, wheels and wings, and their controllers, from its class's tables.

local check = require "nadir.util.check"
local component_kinds = require "nadir.sim.component_kinds"
local native = require "nadir.native"
local vehicle_fields = require "nadir.sim.vehicle_fields"
local vehicle_parts = require "nadir.sim.vehicle_parts"

local vehicle_components = {}

local ONLY = "only" -- The key of a controller among the components of its kind.

-- Which of its body's members a controller takes if the class lists none, and the error for none.
local DEFAULT_MEMBERS = {
  hover = {
    needs = "at least one of its thrusters to push upward",
    takes = function(thruster)
      return thruster.direction.y > 0.5
    end,
  },
  flight = {
    needs = "at least one thruster on its body that no hover rig drives",
    takes = function(thruster)
      return not thruster.hover
    end,
  },
  drivetrain = {
    needs = "at least one wheel on its body",
    takes = function()
      return true
    end,
  },
}

---The components that a controller drives.
---@param kind nadir.internal.ComponentKind the controller's
---@param keys any those that its fields list, if any
---@param members table<integer|string, any> the vehicle's, by key
---@param body nadir.Body the one that the controller is on
---@return any[]
local function choose_members(kind, keys, members, body)
  local list = {}
  if keys then
    check.type("vehicle", kind.field .. "." .. kind.members, keys, "table")
  end
  for _, key in ipairs(keys or {}) do
    if not members[key] then
      local format = "%s.%s lists keys of %s, and there is no %s"
      check.fail("vehicle", format, kind.field, kind.members, kind.members, key)
    end
    list[#list + 1] = members[key].valid and members[key] or nil
  end
  for _, member in pairs(keys and {} or members) do
    local is_taken = member.valid
      and member.body == body
      and DEFAULT_MEMBERS[kind.name].takes(member)
    list[#list + 1] = is_taken and member or nil
  end
  return list
end

---Creates or updates one component. One that was destroyed in play stays destroyed.
---@param record nadir.internal.ClassRecord
---@param kind nadir.internal.ComponentKind
---@param written table its fields in the class
---@param old nadir.internal.Made?
---@param made table<string, any> by the class's field: the vehicle's components so far
---@return nadir.internal.Made? new nil if its part was destroyed before it could be made
local function declare(record, kind, written, old, made)
  local body = vehicle_parts.body_of(record, written.part)
  if not body.valid or old and not old.object.valid then
    return old
  end
  local fields = check.merge(written)
  fields.part = nil
  if kind.members then
    local list = choose_members(kind, fields[kind.members], made[kind.members] or {}, body)
    if not list[1] then -- If its members were all destroyed in play, it stays as it is.
      return old
        or check.fail("vehicle", "%s needs %s", kind.field, DEFAULT_MEMBERS[kind.name].needs)
    end
    fields[kind.members] = list
  end
  local live = old and old.object
  local object, declaration =
    native["declare_" .. kind.name](body.world, fields, live, old and old.declaration, body)
  if live and live ~= object and live.valid then
    live:destroy() -- The class has moved it to another body.
  end
  return { object = object, declaration = declaration }
end

---Makes a vehicle's components match its class. One that stays keeps its state, such as its health.
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
function vehicle_components.apply_class(record, vehicle_class)
  local made = {}
  for _, kind in ipairs(component_kinds) do
    local field = kind.field
    local written = field and vehicle_fields.get(vehicle_class, field)
    local before = field and record.made[field]
    if written or before then
      ---@cast field string
      local now, objects = {}, {}
      for key, fields in pairs(kind.members and { [ONLY] = written or nil } or written or {}) do
        now[key] = declare(record, kind, fields, before and before[key], made)
        objects[key] = now[key] and now[key].object
      end
      vehicle_parts.destroy_dropped(before, now)
      record.made[field] = now
      if kind.members then
        made[field] = objects[ONLY]
      elseif written then
        made[field] = objects
      end
      vehicle_fields.publish(record, field, made[field])
    end
  end
end

return vehicle_components
