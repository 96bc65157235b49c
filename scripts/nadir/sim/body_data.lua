-- Applies a script's edits of a `data` field to `body.data`, on a reload.
--
-- The body keeps its table. A key changes only if the script now gives it another value than it did
-- last time, so what play has stored there stays.

local check = require "nadir.util.check"
local native = require "nadir.native"

local next = native.unordered_next

local body_data = {}

-- Each build makes new tables, so a plain table within the data is compared by its contents. One
-- with more values than this is shared state and not a literal, and is compared by its identity.
local MAX_LITERAL_VALUES = 200

-- The metatable that marks a copy of a plain table.
local LITERAL = {}

---A declaration never changes, so a checkpoint need not hold this.
---@type table<userdata, table> a copy of the data that each declaration gave
local declared = setmetatable({}, { __mode = "k" })

---@param value any
---@return boolean
local function is_plain_table(value)
  return type(value) == "table" and debug.getmetatable(value) == nil
end

---@param value any
---@param budget { left: integer } how many more values may be copied
---@return any copy which is incomplete if the budget has gone below 0
local function copy_literal(value, budget)
  if not is_plain_table(value) then
    return value
  end
  local copy = setmetatable({}, LITERAL)
  for key, item in next, value do
    budget.left = budget.left - 1
    if budget.left < 0 then
      break
    end
    copy[key] = copy_literal(item, budget)
  end
  return copy
end

---@param data table
---@return table
local function copy_data(data)
  local copy = {}
  for key, value in next, data do
    local budget = { left = MAX_LITERAL_VALUES }
    local literal = copy_literal(value, budget)
    copy[key] = budget.left < 0 and value or literal
  end
  return copy
end

---Compares two values from `copy_data`.
---@param a any
---@param b any
---@return boolean
local function is_same(a, b)
  if debug.getmetatable(a) ~= LITERAL or debug.getmetatable(b) ~= LITERAL then
    return rawequal(a, b) or type(a) == "userdata" and type(b) == "userdata" and a == b
  end
  for key, item in next, a do
    if not is_same(item, b[key]) then
      return false
    end
  end
  for key in next, b do
    if a[key] == nil then
      return false
    end
  end
  return true
end

---@param body nadir.Body
---@param data table? the `data` field as it is now
---@param before table? a copy of the field as it was last time
---@param now table? a copy of `data`
local function apply_edits(body, data, before, now)
  before, now = before or {}, now or {}
  local live = body.data
  if rawequal(live, data) then
    return
  end
  for _, keys in ipairs { before, now } do
    for key in next, keys do
      if not is_same(before[key], now[key]) then
        rawset(live, key, data and rawget(data, key))
      end
    end
  end
end

---Wraps a native declare_ function, so that it also applies edits to `data`.
---@generic Declare: function
---@param declare Declare takes (world, fields, live, declaration, ...)
---@param body_of fun(declared: any): nadir.Body
---@return Declare
local function with_data(declare, body_of)
  return function(world, fields, live, old_declaration, ...)
    local object, declaration = declare(world, fields, live, old_declaration, ...)
    local data, before = fields.data, live and declared[old_declaration]
    declared[declaration] = data and copy_data(data)
    if live and (data or before) then
      apply_edits(body_of(object), data, before, declared[declaration])
    end
    return object, declaration
  end
end

body_data.declare_body = with_data(native.declare_body, function(body)
  return body
end)

body_data.declare_character = with_data(native.declare_character, function(character)
  return character.body
end)

body_data.declare_surface = with_data(native.declare_surface, function(surface)
  return surface
end)

---The data of one instance: its own copy of its class's, with the `data` of `spawn` over that.
---@param class_data any
---@param own any
---@return any data a value that is not a table is passed on, for the bindings to refuse
function body_data.merge(class_data, own)
  if class_data == nil or own ~= nil and type(own) ~= "table" then
    return own
  elseif type(class_data) ~= "table" then
    return class_data
  end
  return check.merge(class_data, own)
end

return body_data
