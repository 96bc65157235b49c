-- What the classes of vehicles, characters and cameras have in common: inheritance, and settings.

local check = require "nadir.util.check"
local native = require "nadir.native"
local require_module = require("nadir.loader.require").into

local class = {}

---@type table<table, string> whether each class is a "vehicle", a "character" or a "camera"
local kinds = setmetatable({}, { __mode = "k" })

local ADVICE = "put your own values in 'settings', and add methods to the class that is returned"

---Finds a class, and raises unless it is of the right kind.
---@param modules nadir.internal.ModuleSet
---@param kind string
---@param where string the name of the function that the script called
---@param reference any a class, or the name of a module that returns one
---@param other_kind string? a second kind that is accepted
---@return table class
---@return string kind
function class.resolve(modules, kind, where, reference, other_kind)
  local found = type(reference) == "string" and require_module(modules, reference) or reference
  if kinds[found] ~= kind and kinds[found] ~= (other_kind or kind) then
    local what = type(reference) == "string" and ("module '%s' must return"):format(reference)
      or "expected a module name or"
    check.fail(
      where,
      "%s a class made by nadir.%s { ... }%s, got %s",
      what,
      kind,
      other_kind and (" or nadir.%s { ... }"):format(other_kind) or "",
      kinds[found] or native.type(found)
    )
  end
  return found, kinds[found]
end

---@param value any
---@return boolean
function class.is_class(value)
  return kinds[value] ~= nil
end

---@param value any
---@return string? kind "vehicle", "character" or "camera", or nil if the value is no class
function class.kind_of(value)
  return kinds[value]
end

---Makes a class. Fields that it leaves out come from the class that it extends, or else from
---`root`.
---@param modules nadir.internal.ModuleSet
---@param kind string
---@param definition any
---@param types table<string, string|true> the types of the fields that this kind adds
---@param root table
---@return table
function class.define(modules, kind, definition, types, root)
  local common =
    { extends = "string or table", name = "string", settings = "table", init = "function" }
  check.fields(kind, definition, check.merge(common, types), ADVICE)
  local parent = definition.extends and class.resolve(modules, kind, kind, definition.extends)
  local new_class = setmetatable(check.merge(definition), { __index = parent or root })
  new_class.parent = parent
  new_class.settings = check.merge(parent and parent.settings, definition.settings)
  kinds[new_class] = kind
  modules:export_class(new_class)
  return new_class
end

return class
