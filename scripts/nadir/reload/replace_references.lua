-- Replaces values wherever a table, a function or a suspended coroutine holds them.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local upvalues = require "nadir.util.upvalues"

local next = native.unordered_next

---What replaces what. The two maps differ only for a module whose table has become a private class.
---@class nadir.internal.Replacements
---@field values table<any, any> the new value for each old one
---@field classes table<any, any> the same, for a value that is used as a class
---@field source_of table<any, string> where they differ: the chunk in which the value is a class

local replace_references = {}

---A new metatable must not give a confined script a finalizer.
---@param holder table
---@param metatable table?
function replace_references.set_metatable(holder, metatable)
  if
    metatable and not (environment.permissions.is_confined and rawget(metatable, "__gc") ~= nil)
  then
    debug.setmetatable(holder, metatable)
  end
end

---@param holder table
---@param replacements nadir.internal.Replacements
local function replace_in_table(holder, replacements)
  local values, classes = replacements.values, replacements.classes
  local keys = nil -- Keys are replaced afterwards, since a table must not gain keys during `next`.
  for key, value in next, holder do
    local new = values[value]
    if new then
      rawset(holder, key, key == "__index" and classes[value] or new)
    end
    if values[key] then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  for i = 1, keys and #keys or 0 do
    local key = (keys --[[@as table]])[i]
    rawset(holder, values[key], rawget(holder, key))
    rawset(holder, key, nil)
  end
  replace_references.set_metatable(holder, classes[debug.getmetatable(holder)])
end

---@param value any the value of one of a function's variables
---@param fn function
---@param replacements nadir.internal.Replacements
---@return any new nil to leave it
local function replacement_in(value, fn, replacements)
  local source = replacements.source_of[value]
  local is_class = source and debug.getinfo(fn, "S").source == source
  return (is_class and replacements.classes or replacements.values)[value]
end

---@param holder function
---@param replacements nadir.internal.Replacements
local function replace_in_upvalues(holder, replacements)
  for i, _, value in upvalues.each(holder) do
    local new = replacement_in(value, holder, replacements)
    if new then
      debug.setupvalue(holder, i, new)
    end
  end
end

---The hidden state of a `for` loop is left alone, so that the loop ends as it would have.
---@param thread thread
---@param replacements nadir.internal.Replacements
local function replace_in_locals(thread, replacements)
  local level, frame = 0, debug.getinfo(thread, 0, "f")
  while frame do
    for step = -1, upvalues.is_script_function(frame.func) and 1 or -2, 2 do -- `...` is negative.
      local index, name, value = step, debug.getlocal(thread, level, step)
      while name do
        local new = name ~= "(for state)" and replacement_in(value, frame.func, replacements)
        if new then
          debug.setlocal(thread, level, index, new)
        end
        index = index + step
        name, value = debug.getlocal(thread, level, index)
      end
    end
    level = level + 1
    frame = debug.getinfo(thread, level, "f")
  end
end

---@param holders table<any, any> as keys
---@param replacements nadir.internal.Replacements
function replace_references.in_all(holders, replacements)
  for holder in next, holders do
    local kind = type(holder)
    if kind == "table" then
      replace_in_table(holder, replacements)
    elseif kind == "thread" then
      replace_in_locals(holder, replacements)
    elseif kind == "function" and debug.getinfo(holder, "S").what ~= "C" then
      replace_in_upvalues(holder, replacements)
    end
  end
end

return replace_references
