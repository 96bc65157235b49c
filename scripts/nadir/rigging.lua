-- A vehicle's thrusters and hover rig, from its class's tables.

local check = require "nadir.check"
local native = require "nadir.native"

local rigging = {}

local RIG = {} -- The key of the hover rig among a record's parts.

---A class's list of thrusters replaces its parent's. Named ones, and `hover`, are laid over theirs.
---@param made table the class
---@param definition table
function rigging.inherit(made, definition)
  local parent, own = made.parent or {}, definition.thrusters or {}
  local inherited = parent.thrusters or {}
  made.thrusters = {}
  for key, fields in pairs(check.merge(inherited, own)) do
    local named = type(key) == "string"
    if
      not named
      and (
        math.type(key) ~= "integer"
        or key < 1
        or key > 1 and not made.thrusters[key - 1] and own[key]
      )
    then
      check.fail("vehicle", "thrusters must be a list, with any others by name")
    elseif fields and (named or not own[1] or own[key]) then
      native.check_thruster_fields(fields)
      made.thrusters[key] = named and check.merge(inherited[key], fields) or fields
    end
  end

  local hover = definition.hover
  if hover == nil then
    made.hover = parent.hover or false
  elseif hover then
    made.hover = check.merge(parent.hover or nil, hover ~= true and hover or nil)
    native.check_hover_fields(made.hover)
  end
end

---Which of them the rig drives: those that it names by key, or else those that push upward.
---@param of_class table
---@param thrusters table<integer|string, nadir.Thruster>
---@return nadir.Thruster[]
local function lifters(of_class, thrusters)
  local list, chosen = {}, of_class.hover.thrusters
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

---Makes a vehicle's parts match its class. Those that stay keep their health, and one that play has
---destroyed stays destroyed.
---@param world nadir.World
---@param record nadir.internal.Spawned
---@param of_class table
function rigging.fit(world, record, of_class)
  local instance, before, parts = record.instance, record.rigging or {}, {}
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
  for key, fields in pairs(of_class.thrusters) do
    thrusters[key] = declare(key, native.declare_thruster, fields)
  end
  if of_class.hover then
    local list = lifters(of_class, thrusters)
    if not list[1] and not before[RIG] then
      check.fail("vehicle", "hover needs at least one of its thrusters to push upward")
    end
    parts[RIG] = before[RIG]
    hover = list[1]
        and declare(RIG, native.declare_hover, check.merge(of_class.hover, { thrusters = list }))
      or before[RIG].part
  end
  for key, old in pairs(before) do
    if not parts[key] and old.part.valid then
      old.part:destroy()
    end
  end
  record.rigging = parts
  rawset(instance, "thrusters", thrusters)
  rawset(instance, "hover", hover or nil)
end

return rigging
