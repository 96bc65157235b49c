-- A vehicle's thrusters and hover rig, from its class's tables.

local check = require "nadir.util.check"
local native = require "nadir.native"

local vehicle_parts = {}

local RIG = {} -- The key of the hover rig among a record's parts.

---Sets a new class's `thrusters` and `hover`. A list of thrusters replaces the parent's list. The
---fields of a named thruster, and of `hover`, are merged over the parent's.
---@param new_class table
---@param definition table
function vehicle_parts.inherit(new_class, definition)
  local parent, own = new_class.parent or {}, definition.thrusters or {}
  local inherited = parent.thrusters or {}
  new_class.thrusters = {}
  for key, fields in pairs(check.merge(inherited, own)) do
    local named = type(key) == "string"
    local is_index = math.type(key) == "integer" and key >= 1
    local follows_a_gap = is_index and key > 1 and own[key] and not new_class.thrusters[key - 1]
    -- The parent's listed thrusters are dropped if the class has a list of its own.
    local is_replaced = not named and own[1] and not own[key]
    if not named and (not is_index or follows_a_gap) then
      check.fail("vehicle", "thrusters must be a list, with any others by name")
    elseif fields and not is_replaced then
      native.check_thruster_fields(fields)
      new_class.thrusters[key] = named and check.merge(inherited[key], fields) or fields
    end
  end

  local hover = definition.hover
  if hover == nil then
    new_class.hover = parent.hover or false
  elseif hover then
    new_class.hover = check.merge(parent.hover or nil, hover ~= true and hover or nil)
    native.check_hover_fields(new_class.hover)
  end
end

---The thrusters that the hover rig drives: those that its `thrusters` field lists by key, or else
---those that push upward.
---@param vehicle_class table
---@param thrusters table<integer|string, nadir.Thruster>
---@return nadir.Thruster[]
local function lift_thrusters(vehicle_class, thrusters)
  local list, chosen = {}, vehicle_class.hover.thrusters
  for _, key in ipairs(chosen or {}) do
    if not thrusters[key] then
      check.fail("vehicle", "hover.thrusters lists keys of thrusters, and there is no %s", key)
    end
    list[#list + 1] = thrusters[key].valid and thrusters[key] or nil
  end
  for _, thruster in pairs(chosen and {} or thrusters) do
    list[#list + 1] = thruster.valid and thruster.direction.y > 0.5 and thruster or nil
  end
  return list
end

---Makes a vehicle's parts match its class. A part that stays keeps its health, and a part that was
---destroyed in play stays destroyed.
---@param world nadir.World
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
function vehicle_parts.apply_class(world, record, vehicle_class)
  local instance, before, parts = record.instance, record.parts or {}, {}
  local function declare(key, make, fields)
    local old = before[key]
    parts[key] = old and not old.part.valid and old or {}
    if parts[key] ~= old then
      parts[key].part, parts[key].declaration =
        make(world, fields, old and old.part, old and old.declaration, instance.body)
    end
    return parts[key].part
  end

  local thrusters, hover = {}, false
  for key, fields in pairs(vehicle_class.thrusters) do
    thrusters[key] = declare(key, native.declare_thruster, fields)
  end
  if vehicle_class.hover then
    local list = lift_thrusters(vehicle_class, thrusters)
    if not list[1] and not before[RIG] then
      check.fail("vehicle", "hover needs at least one of its thrusters to push upward")
    end
    if list[1] then
      local fields = check.merge(vehicle_class.hover, { thrusters = list })
      hover = declare(RIG, native.declare_hover, fields)
    else -- All of its thrusters were destroyed in play, so the rig stays as it is.
      parts[RIG], hover = before[RIG], before[RIG].part
    end
  end
  for key, old in pairs(before) do
    if not parts[key] and old.part.valid then
      old.part:destroy()
    end
  end
  record.parts = parts
  rawset(instance, "thrusters", thrusters)
  rawset(instance, "hover", hover or nil)
end

return vehicle_parts
