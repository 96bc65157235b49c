-- Gives stable names to the modules, classes and functions that scripts define. After a reload, the
-- value with the same name in the new code replaces the old one (see reload/swap_modules.lua).

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"

---@class nadir.internal.Exports
---@field by_name table<string, any> a name is a file's real path, then keys, joined by "\0"
---@field has table<any, true> the values that have a name
local Exports = {}
Exports.__index = Exports

-- How many tables deep to look for functions and classes in what a file returns.
local DEPTH = 3

---@return nadir.internal.Exports
function Exports.new()
  return setmetatable({ by_name = {}, has = {} }, Exports)
end

---@param value any
---@return boolean whether it is one of Lua's or Nadir's own modules
local function is_library(value)
  for _, loaded in ipairs { package.loaded, environment.libraries } do
    for _, module in native.unordered_next, loaded do
      if rawequal(module, value) then
        return true
      end
    end
  end
  return false
end

---Values that are given the same name are told apart by their order.
---@param name string
---@param value any
function Exports:add(name, value)
  local number = 1
  while self.by_name[name .. "\0" .. number] do
    number = number + 1
  end
  self.by_name[name .. "\0" .. number], self.has[value] = value, true
end

---Adds what a file returned, and the functions and classes in it. Other tables in it are data.
---@param name string
---@param value any
---@param depth integer 0 for the returned value itself
function Exports:add_module(name, value, depth)
  local is_table = type(value) == "table" and not is_library(value)
  if self.has[value] or not is_table and type(value) ~= "function" then
    return
  elseif is_table and (depth == 0 or rawget(value, "__index") == value) then
    self:add(name, value)
  elseif not is_table and debug.getinfo(value, "S").source:find "^@" then
    self:add(name, value)
  end
  for _, key in ipairs(is_table and depth < DEPTH and check.names(value) or {}) do
    local member = rawget(value, key)
    if type(member) == "table" or type(member) == "function" then
      self:add_module(name .. "\0" .. key, member, depth + 1)
    end
  end
end

---Adds a class under its `name`, or else under the variable that it is assigned to.
---@param class table
---@param file string the real path of the file that defines it
---@param line string the text of the line that defines it
function Exports:add_class(class, file, line)
  local label = rawget(class, "name") or line:match "([%w_.]+)%s*=[^=]"
  if label then
    self:add(file .. "\0class " .. label, class)
    self.has[class] = nil -- The file may also return the class, which gives it a second name.
  end
end

return Exports
