-- What the classes of vehicles, characters and cameras have in common: inheritance, and settings.

local check = require "nadir.check"
local modules = require "nadir.modules"
local native = require "nadir.native"

local class = {}

---@type table<table, string> whether each class is a "vehicle", a "character" or a "camera"
local kinds = setmetatable({}, { __mode = "k" })

local ADVICE = "put your own values in 'settings', and add methods to the class that is returned"

---@param kind string
---@param where string
---@param reference any a class, or the name of a module that returns one
---@param other_kind string? that will do as well
---@return table class
---@return string kind
function class.resolve(kind, where, reference, other_kind)
  local found = type(reference) == "string" and modules.require(reference) or reference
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

---Makes a class. What it leaves out comes from the class it extends, or else from `root`.
---@param kind string
---@param definition any
---@param types table<string, string|true> its fields, besides those that every class has
---@param root table
---@return table
function class.define(kind, definition, types, root)
  local common =
    { extends = "string or table", name = "string", settings = "table", init = "function" }
  check.fields(kind, definition, check.merge(common, types), ADVICE)
  local parent = definition.extends and class.resolve(kind, kind, definition.extends)
  local made = setmetatable(check.merge(definition), { __index = parent or root })
  made.parent = parent
  made.settings = check.merge(parent and parent.settings, definition.settings)
  kinds[made] = kind
  if modules.current then
    modules.current:note_class(made)
  end
  return made
end

return class
