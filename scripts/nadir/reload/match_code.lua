-- Decides which table or function of the new code is the counterpart of each one of the old code.
--
-- The two sets of exports are walked side by side, from the modules, Nadir's classes, the globals
-- and the files' locals. Members with the same label are counterparts. A value may have several
-- labels that now lead to different values, so the surest matches are made first.

local Exports = require "nadir.loader.exports"
local class = require "nadir.sim.class"
local native = require "nadir.native"

local next = native.unordered_next

---@class nadir.internal.CodeMatch
---@field old nadir.internal.Exports
---@field new nadir.internal.Exports
---@field kept table<any, true> the values that both have, and that this update has walked through
---@field counterparts table<any, any> the new value for each old one that has been matched
---@field is_taken table<any, true> the new values that have been matched
---@field fronts table<table, any> by old module: a new one that is its match only as a last resort
---@field sole_holder table<any, any> see `find_sole_holders`
---@field candidates { first: integer, [integer]: [any, any] }[] queues of pairs, the surest first
local CodeMatch = {}
CodeMatch.__index = CodeMatch

-- How sure a match is. The last kind may share its new function with another match.
local BY_FILE, BY_ONLY_NAME, BY_ALIAS, BY_INHERITANCE, BY_MERGING = 1, 2, 3, 4, 5

---@param label string
---@return boolean whether it leads to a parent or a metamethod, and so is not the value's own name
local function is_link(label)
  return label == Exports.METATABLE or Exports.is_special(label)
end

---Gives, for each value: false if it has several names, or else the oldest table that holds it, or
---true if none does. A class library may copy a method into each subclass, and the method then
---belongs to the oldest class.
---@param exports nadir.internal.Exports
---@return table<any, any> holders
local function find_sole_holders(exports)
  local labels, holders = {}, {}
  local function note(holder, members)
    for label, value in next, members do
      local known = holders[value]
      if is_link(label) or known == false then
        holders[value] = known
      elseif labels[value] and labels[value] ~= label then
        holders[value] = false
      elseif type(holder) ~= "table" then
        labels[value], holders[value] = label, known or true
      elseif type(known) ~= "table" or native.age(holder) < native.age(known) then
        labels[value], holders[value] = label, holder
      end
    end
  end
  note(nil, exports.globals)
  for holder, members in next, exports.members do
    note(holder, members)
  end
  return holders
end

---@param old nadir.internal.Exports
---@return nadir.internal.CodeMatch
function CodeMatch.from(old)
  local self = { old = old, counterparts = {}, is_taken = {}, candidates = {} }
  self.sole_holder = find_sole_holders(old)
  for sureness = BY_FILE, BY_MERGING do
    self.candidates[sureness] = { first = 1 }
  end
  return setmetatable(self, CodeMatch)
end

---@param sureness integer
---@param old any
---@param new any
function CodeMatch:propose(sureness, old, new)
  local is_front = rawequal(self.fronts[old], new)
  if not is_front and type(old) == type(new) and class.is_class(old) == class.is_class(new) then
    table.insert(self.candidates[sureness], { old, new })
  end
end

---@param holder any the old value that has these members, if there is one
---@param old_members table<string, any>?
---@param new_members table<string, any>?
function CodeMatch:propose_members(holder, old_members, new_members)
  for label, old in pairs(new_members and old_members or {}) do
    local sole = self.sole_holder[old]
    local is_sole = sole and (type(holder) ~= "table" or rawequal(sole, holder))
    local sureness = is_link(label) and BY_INHERITANCE or is_sole and BY_ONLY_NAME or BY_ALIAS
    if old and not label:find(Exports.ITEM, 1, true) then -- A list may have changed its order.
      self:propose(sureness, old, (new_members --[[@as table]])[label])
    end
  end
end

---@param value any
---@return boolean whether the new code made it, and did not just find it in a global
function CodeMatch:is_new(value)
  return self.is_taken[value] or native.age(value) > self.new.began
end

---Makes a match, unless a surer one has been made.
---@param sureness integer
---@param old any
---@param new any
function CodeMatch:try(sureness, old, new)
  local is_kept = rawequal(old, new) -- As in `Enemy = Enemy or {}`. Its members may still be new.
  if self.counterparts[old] or self.kept[old] and is_kept or not (is_kept or self:is_new(new)) then
    return
  elseif is_kept then
    self.kept[old] = true
  elseif not self.is_taken[new] or sureness == BY_FILE or sureness == BY_MERGING then
    self.counterparts[old], self.is_taken[new] = new, true
  else
    return type(new) == "function" and self:propose(BY_MERGING, old, new)
  end
  self:propose_members(old, self.old.members[old], self.new.members[new])
end

---Tries the proposed pairs, and those that they lead to, always the surest first.
function CodeMatch:settle()
  local sureness = BY_FILE
  while self.candidates[sureness] do
    local queue = self.candidates[sureness]
    if queue[queue.first] then
      self:try(sureness, table.unpack(queue[queue.first]))
      queue.first, sureness = queue.first + 1, BY_FILE
    else
      sureness = sureness + 1
    end
  end
end

---@param old table
---@param new any
---@return number share how many of the old table's functions the new one has too, from 0 to 1
function CodeMatch:likeness(old, new)
  local new_members, count, shared = type(new) == "table" and self.new.members[new] or {}, 0, 0
  for label, value in next, self.old.members[old] or {} do
    if type(value) == "function" then
      count, shared = count + 1, shared + (type(new_members[label]) == "function" and 1 or 0)
    end
  end
  return count > 0 and shared / count or 0
end

---@param exports nadir.internal.Exports
---@param is_matched table<any, any>
---@return table<string, table[]> tables by file, oldest first: the classes that have no match yet
local function unmatched_by_file(exports, is_matched)
  local unmatched, by_file = {}, {}
  for value, members in next, exports.members do
    if type(value) == "table" and exports.file_of[value] and not is_matched[value] then
      for _, member in next, members do
        unmatched[value] = unmatched[value] or type(member) == "function" or nil
      end
    end
  end
  for value in pairs(unmatched) do
    local file = exports.file_of[value]
    by_file[file] = by_file[file] or {}
    table.insert(by_file[file], not class.is_class(value) and value or nil)
  end
  return by_file
end

---@param old table
---@param candidates table[]
---@param needed number the least likeness that will do
---@return table? likest nil if none will do, or if several are as good
function CodeMatch:find_likest(old, candidates, needed)
  local best, is_tied = nil, false
  for _, new in ipairs(candidates) do
    local likeness = not self.is_taken[new] and self:likeness(old, new) or 0
    if likeness >= needed then
      needed, best, is_tied = likeness, new, best ~= nil and likeness == needed
    end
  end
  return not is_tied and best or nil
end

---Matches the classes that no label leads to. One that is only in a list is known by the name under
---which its methods are written. One that has been renamed is known by having the same methods, or
---half of them if its file used to return it, since it may have lost `new`.
function CodeMatch:match_by_methods()
  local new_tables = unmatched_by_file(self.new, self.is_taken)
  for file, old_tables in pairs(unmatched_by_file(self.old, self.counterparts)) do
    local candidates = new_tables[file] or {}
    local by_name = {} ---@type table<string?, table|false>
    for _, new in ipairs(candidates) do
      local name = self.new:written_name(new)
      if name then
        by_name[name] = by_name[name] == nil and new
      end
    end
    for _, old in ipairs(candidates[1] and old_tables or {}) do
      self:propose(BY_ALIAS, old, by_name[self.old:written_name(old)])
    end
    self:settle()
    for _, old in ipairs(old_tables) do
      local needed = rawequal(self.old.modules[file], old) and 0.5 or 1
      self:propose(BY_ALIAS, old, self:find_likest(old, candidates, needed))
      self:settle()
    end
  end
end

---A module may become a function, or a front for a class that is now private. Its old table is
---then to be matched with that class, and not with what the file now returns.
---@param file string
---@return boolean
function CodeMatch:keeps_its_role(file)
  local module, successor = self.old.modules[file], self.new.modules[file]
  if type(module) ~= "table" or class.is_class(module) then
    return true
  end
  local likeness = self:likeness(module, successor)
  for other, other_file in next, likeness < 1 and self.new.file_of or {} do
    if other_file == file and self:likeness(module, other) > likeness then
      return false
    end
  end
  return true
end

---Matches what the new code has defined so far.
---@param new nadir.internal.Exports
function CodeMatch:update(new)
  local old = self.old
  self.new, self.kept, self.fronts = new, {}, {}
  for file, module in pairs(old.modules) do
    if new.modules[file] and not self.counterparts[module] then
      self.fronts[module] = not self:keeps_its_role(file) and new.modules[file] or nil
      self:propose(BY_FILE, module, new.modules[file])
    end
  end
  for name, old_class in pairs(old.classes) do
    self:propose(BY_FILE, old_class, new.classes[name])
  end
  self:propose_members(nil, old.globals, new.globals)
  self:propose_members(nil, old.locals, new.locals)
  self:settle()
  self:match_by_methods()
  self.fronts = {}
  for file, module in pairs(old.modules) do
    self:propose(BY_FILE, module, new.modules[file])
    self:propose_members(module, old.members[module], new.members[new.modules[file] or false])
  end
  self:settle()
end

return CodeMatch
