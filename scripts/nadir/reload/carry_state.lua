-- Copies the state that one level hands to the next, leaving out what belonged to the old world.

local class = require "nadir.sim.class"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"

-- The library's things that are tables, and that last only as long as their world.
local ENDS_WITH_WORLD = {
  vehicle = true,
  subscription = true,
  timer = true,
  tween = true,
  task = true,
  sound_source = true,
}

---@param value any
---@return any
local function read_valid(value)
  return value.valid
end

---@param value any
---@return boolean
local function has_ended(value)
  if type(value) == "userdata" then
    local has_property, is_valid = pcall(read_valid, value)
    return has_property and is_valid == false
  end
  return type(value) == "table" and ENDS_WITH_WORLD[native.type(value)] == true
end

---Call this once the old world has been destroyed. Tables are copied at any depth, and tables that
---were shared, or formed a cycle, do so in the copy too.
---@param state table
---@param is_code fun(value: table): boolean whether a table is a module, which is not copied
---@return table copy
---@return boolean holds_code whether the copy refers to a function, a module or a class
return function(state, is_code)
  local copies, pending, holds_code = { [state] = {} }, { state }, false

  local function copy_of(value)
    if type(value) ~= "table" then
      holds_code = holds_code or type(value) == "function"
    elseif not copies[value] and (class.is_class(value) or is_code(value)) then
      holds_code = true
    elseif not copies[value] then
      copies[value], pending[#pending + 1] = {}, value
    end
    return copies[value] or value
  end

  while pending[1] do
    local original = table.remove(pending)
    local copy, metatable = copies[original], debug.getmetatable(original)
    for key, value in next, original do
      if not (has_ended(key) or has_ended(value)) then
        copy[copy_of(key)] = copy_of(value)
      end
    end
    -- A metatable must not give a confined script a finalizer.
    if metatable and not (environment.permissions.is_confined and rawget(metatable, "__gc")) then
      debug.setmetatable(copy, metatable)
      holds_code = true
    end
  end
  return copies[state], holds_code
end
