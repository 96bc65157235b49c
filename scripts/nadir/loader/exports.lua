-- Records how the modules, classes and functions that scripts define are reached, at the time that
-- their files load. After a reload, the value that is reached in the same way in the new code
-- replaces the old one (see reload/match_code.lua). Private classes and functions are reached
-- through upvalues and metatables.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"
local upvalues = require "nadir.util.upvalues"

local next = native.unordered_next

---Each member is a table or a function. Its label is a key, an upvalue's name, or METATABLE.
---@alias nadir.internal.Members table<string, any>

---@class nadir.internal.Exports
---@field began integer the age of a value that was made just before any of this code
---@field modules nadir.internal.Members what each file returned, by its real path
---@field classes nadir.internal.Members Nadir's classes, by file and name
---@field globals nadir.internal.Members
---@field locals table<string, any> by file and name; false if a file has several of that name
---@field members table<any, nadir.internal.Members> of each table and function that was reached
---@field texts table<string, string> by chunk name: the text of each file
---@field file_of table<any, string> the real path of the file from which each was first reached
---@field kept table<any, true> those that are older than this code, which found them in a global
---@field has table<any, true> those that are code and not data: modules, classes and functions
local Exports = {}
Exports.__index = Exports

Exports.METATABLE = "\0metatable"
-- With its index after it, this is the label of a class in a list.
Exports.ITEM = "\0item"

-- How many items of a list to look at. A longer list is data, and not a list of classes.
local MAX_ITEMS = 64

-- How many tables deep to look for code, through tables that hold none themselves.
local DATA_DEPTH = 3

-- The library's objects that are tables. Nothing in them is a script's code.
local LIBRARY_TYPES = {}
for name in ("play input checkpoint vehicle subscription timer tween task"):gmatch "%a+" do
  LIBRARY_TYPES[name] = true
end

---@return nadir.internal.Exports
function Exports.new()
  return setmetatable({
    began = native.age {},
    modules = {},
    classes = {},
    globals = {},
    locals = {},
    members = {},
    file_of = {},
    has = {},
    kept = {},
    texts = {},
  }, Exports)
end

---@param key any
---@return boolean whether it is a metamethod's name, or has that form, as a class library's keys do
function Exports.is_special(key)
  return type(key) == "string" and key:sub(1, 2) == "__"
end

---@param globals table
---@return table<any, true> foreign the tables that are not the scripts' own code
local function list_foreign(globals)
  local foreign = { [globals] = true }
  for _, loaded in ipairs { package.loaded, environment.libraries } do
    for _, module in next, loaded do
      foreign[module] = true
    end
  end
  return foreign
end

---@param value any
---@param foreign table<any, true>
---@return boolean whether it is a table or a function of the scripts'
local function is_own(value, foreign)
  if type(value) == "function" then
    return upvalues.is_script_function(value)
  end
  return type(value) == "table" and not foreign[value] and not LIBRARY_TYPES[native.type(value)]
end

---@param holder table
---@return boolean
local function may_be_class(holder)
  for key, value in next, holder do
    if type(value) == "function" or Exports.is_special(key) then
      return true
    end
  end
  return false
end

---@param holder table|function
---@param foreign table<any, true>
---@return nadir.internal.Members
local function read_members(holder, foreign)
  local members = {}
  if type(holder) == "function" then
    for _, name, value in upvalues.each(holder) do
      members[name] = is_own(value, foreign) and value or nil
    end
  else
    for key, value in next, holder do
      if type(key) == "string" and is_own(value, foreign) then
        members[key] = value
      end
    end
    for i = 1, MAX_ITEMS do
      local item = rawget(holder, i)
      if type(item) ~= "table" or not (is_own(item, foreign) and may_be_class(item)) then
        break
      end
      members[Exports.ITEM .. i] = item
    end
    local metatable = debug.getmetatable(holder)
    members[Exports.METATABLE] = is_own(metatable, foreign) and metatable or nil
  end
  return members
end

---Records the members of each root, and of all that those lead to.
---@param roots nadir.internal.Members
---@param foreign table<any, true>
---@param refresh boolean if so, what the code only kept is recorded even if it has been before
---@param visit fun(holder: any, members: nadir.internal.Members)? is told of each that is recorded
function Exports:record(roots, foreign, refresh, visit)
  local pending, depths = {}, {}
  local function add_each(members, depth)
    for label, value in pairs(members) do
      local is_code = type(value) == "function" or label == Exports.METATABLE
      local is_known = depths[value] or self.members[value] and not (refresh and self.kept[value])
      if not is_known and (is_code or depth <= DATA_DEPTH) then
        pending[#pending + 1], depths[value] = value, is_code and 0 or depth
      end
    end
  end
  add_each(roots, 0)
  for _, holder in ipairs(pending) do
    local members, depth = read_members(holder, foreign), depths[holder] + 1
    self.members[holder], self.kept[holder] = members, native.age(holder) < self.began or nil
    for label, value in next, members do
      depth = type(value) == "function" and 1 or depth
      self.has[holder] = self.has[holder] or Exports.is_special(label) or nil
    end
    self.has[holder] = self.has[holder] or type(holder) == "function" or nil
    add_each(members, depth)
    if visit then
      visit(holder, members)
    end
  end
end

---Records what a file has just returned.
---@param file string its real path
---@param source string its chunk's name
---@param text string
---@param value any
---@param globals table
function Exports:add_module(file, source, text, value, globals)
  self.texts[source] = text
  local foreign = list_foreign(globals)
  if not is_own(value, foreign) then
    return
  end
  self.modules[file], self.has[value] = value, true
  self:record({ [file] = value }, foreign, false, function(holder, members)
    self.file_of[holder] = file
    if type(holder) == "function" and debug.getinfo(holder, "S").source == source then
      for name, member in next, members do
        local key = file .. "\0" .. name
        local known = self.locals[key]
        self.locals[key] = (known == nil or rawequal(known, member)) and member
      end
    end
  end)
end

---Records the globals. Those that outlive a reload, as in `Enemy = Enemy or {}`, may have changed
---since the last call, so they are recorded again.
---@param globals table
---@param only_new boolean if so, a global is left alone if its value has been recorded
function Exports:add_globals(globals, only_new)
  local foreign = list_foreign(globals)
  local members = read_members(globals, foreign)
  members[Exports.METATABLE] = nil
  for name, value in next, members do
    if not (only_new and self.members[value]) then
      self.globals[name] = value
    end
  end
  self:record(members, foreign, not only_new)
end

---Adds a class under its `name`, or else under the variable that it is assigned to. Classes that
---have the same name are told apart by their order.
---@param class table
---@param file string the real path of the file that defines it
---@param line string the text of the line that defines it
function Exports:add_class(class, file, line)
  local label = rawget(class, "name") or line:match "([%w_.]+)%s*=[^=]"
  if label then
    local prefix, number = file .. "\0" .. label .. "\0", 1
    while self.classes[prefix .. number] do
      number = number + 1
    end
    self.classes[prefix .. number], self.file_of[class], self.has[class] = class, file, true
  end
end

---Finds "Bat" for a table with a method that was written as `function Bat:fly()`.
---@param value table
---@return string? name
function Exports:written_name(value)
  for label, member in pairs(self.members[value]) do
    local info = type(member) == "function" and debug.getinfo(member, "S")
    local line, lines = nil, (info and self.texts[info.source] or ""):gmatch "[^\n]*"
    for _ = 1, info and info.linedefined or 0 do
      line = lines()
    end
    for name, method in (line or ""):gmatch "function%s+([%w_.]+)[.:]([%w_]+)" do
      if method == label then
        return name
      end
    end
  end
end

return Exports
