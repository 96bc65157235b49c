-- Finds which functions an edit has changed, and makes new versions of closures that were made in
-- play. Nothing names such a closure, so its new code is found by its place in its file.

local function_code = require "nadir.reload.function_code"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local upvalues = require "nadir.util.upvalues"

---@class nadir.internal.CompiledFile
---@field root nadir.internal.Prototype
---@field by_code table<string, nadir.internal.Prototype[]>

---@class nadir.internal.EditedCode
---@field old nadir.internal.ModuleSet
---@field new nadir.internal.ModuleSet
---@field compiled table<nadir.internal.ModuleSet, table<string, nadir.internal.CompiledFile>>
---@field closures table<nadir.internal.Prototype, function|false> results of `closure_of`
local EditedCode = {}
EditedCode.__index = EditedCode

---@param old nadir.internal.ModuleSet
---@param new nadir.internal.ModuleSet
---@return nadir.internal.EditedCode
function EditedCode.between(old, new)
  local self = { old = old, new = new, compiled = { [old] = {}, [new] = {} }, closures = {} }
  return setmetatable(self, EditedCode)
end

---@param fn function
---@return string
local function path_of(fn)
  return debug.getinfo(fn, "S").source:sub(2)
end

---@param modules nadir.internal.ModuleSet
---@param path string of a file that the set has read
---@return nadir.internal.CompiledFile
function EditedCode:compile(modules, path)
  local files = self.compiled[modules]
  if not files[path] then
    local chunk = module_set.compile(modules.files[path] --[[@as string]], path, {})
    local all, by_code = { function_code.read(chunk) }, {}
    for _, prototype in ipairs(all) do
      by_code[prototype.code] = by_code[prototype.code] or {}
      table.insert(by_code[prototype.code], prototype)
      table.move(prototype.inner, 1, #prototype.inner, #all + 1, all)
    end
    files[path] = { root = all[1], by_code = by_code }
  end
  return files[path]
end

---@param fn function
---@return boolean whether this reload has taken the function's code out of its file
function EditedCode:is_edited(fn)
  local path = upvalues.is_script_function(fn) and path_of(fn)
  local old_text, new_text = self.old.files[path], self.new.files[path]
  if not (path and old_text and new_text) or old_text == new_text then
    return false
  end
  return not self:compile(self.new, path).by_code[function_code.of(fn)]
end

---@param prototype nadir.internal.Prototype
---@param other nadir.internal.Prototype
---@return nadir.internal.Prototype[] inner those of the first that the other does not have
local function changed_inner(prototype, other)
  local has, changed = {}, {}
  for _, inner in ipairs(other.inner) do
    has[inner.code] = true
  end
  for _, inner in ipairs(prototype.inner) do
    changed[#changed + 1] = not has[inner.code] and inner or nil
  end
  return changed
end

---Among the functions that have changed within one function, the nth old one is the nth new one, as
---long as there are as many of each.
---@param old nadir.internal.Prototype one that has changed
---@param new_root nadir.internal.Prototype
---@return nadir.internal.Prototype?
local function successor_of(old, new_root)
  if not old.parent then
    return new_root
  end
  local new_parent = successor_of(old.parent, new_root)
  local before = new_parent and changed_inner(old.parent, new_parent) or {}
  local after = new_parent and changed_inner(new_parent, old.parent) or {}
  for i = 1, #before == #after and #before or 0 do
    if before[i] == old then
      return after[i]
    end
  end
end

---@param prototype nadir.internal.Prototype one that is written directly in a file
---@param path string
---@return function|false closure the one that the file made from it, if that can be reached
function EditedCode:closure_of(prototype, path)
  if self.closures[prototype] == nil then
    self.closures[prototype] = false
    for fn in native.unordered_next, self.new.exports.members do
      local info = type(fn) == "function" and debug.getinfo(fn, "S")
      local is_there = info and info.linedefined == prototype.line and path_of(fn) == path
      if is_there and not self.new.exports.kept[fn] and function_code.of(fn) == prototype.code then
        self.closures[prototype] = fn
      end
    end
  end
  return self.closures[prototype]
end

---Makes a closure that has the new file's own locals, and any others from an old closure.
---@param prototype nadir.internal.Prototype
---@param old function
---@return function? closure nil if it needs a variable that neither has
function EditedCode:make_closure(prototype, old)
  local closure, old_index = function_code.instantiate(prototype), {}
  for i, name in upvalues.each(old) do
    old_index[name] = i
  end
  for i, name in upvalues.each(closure) do
    local outermost, index = function_code.trace_upvalue(prototype, i)
    local holder = outermost and self:closure_of(outermost, path_of(old))
    if holder then
      debug.upvaluejoin(closure, i, holder, index)
    elseif old_index[name] then
      debug.upvaluejoin(closure, i, old, old_index[name])
    elseif name == "_ENV" then
      debug.setupvalue(closure, i, self.new.globals)
    else
      return nil
    end
  end
  return closure
end

---@param fn function
---@return function? newest the function itself unless it was edited; nil if it cannot be updated
function EditedCode:newest(fn)
  if not self:is_edited(fn) then
    return fn
  end
  local path, line = path_of(fn), debug.getinfo(fn, "S").linedefined
  local old = nil
  for _, prototype in ipairs(self:compile(self.old, path).by_code[function_code.of(fn)] or {}) do
    old = (not old or prototype.line == line) and prototype or old
  end
  local new = old and successor_of(old, self:compile(self.new, path).root)
  return new and new.parent and self:make_closure(new, fn)
end

return EditedCode
