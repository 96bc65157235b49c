-- After a reload, makes scripts' data refer to the new version of each module, class and function.
-- Other tables are data, and stay.

local CodeMatch = require "nadir.reload.match_code"
local Exports = require "nadir.loader.exports"
local checkpoint = require "nadir.reload.checkpoint"
local class = require "nadir.sim.class"
local native = require "nadir.native"
local replace_references = require "nadir.reload.replace_references"
local upvalues = require "nadir.util.upvalues"

local next = native.unordered_next

---@class nadir.internal.ModuleSwap
---@field play nadir.internal.Play
---@field old nadir.internal.ModuleSet
---@field match nadir.internal.CodeMatch
local ModuleSwap = {}
ModuleSwap.__index = ModuleSwap

---@param play nadir.internal.Play
---@param old nadir.internal.ModuleSet
---@return nadir.internal.ModuleSwap
function ModuleSwap.new(play, old)
  return setmetatable({ play = play, old = old, match = CodeMatch.from(old.exports) }, ModuleSwap)
end

---@return table<any, any> held as keys: every table, closure and coroutine that scripts keep
function ModuleSwap:list_held()
  local play = self.play
  return native.capture_state(checkpoint.script_roots(play), checkpoint.excluded(play)).copies
end

---@param members nadir.internal.Members?
---@return boolean
local function has_functions(members)
  for _, value in next, members or {} do
    if type(value) == "function" then
      return true
    end
  end
  return false
end

---A class need not look like one. It may be a plain table that is only another's `__index`, or
---that an `__index` function looks in.
---@param held table<any, any>
---@return table<any, true> classes as keys: the tables that serve as classes, and some other values
function ModuleSwap:find_classes(held)
  local classes, members = {}, self.old.exports.members
  for holder in next, held do
    if type(holder) == "table" then
      local index = rawget(holder, "__index")
      classes[debug.getmetatable(holder) or false] = true
      if type(index) == "table" then
        classes[holder], classes[index] = true, true
      elseif upvalues.is_script_function(index) then
        for _, _, value in upvalues.each(index) do
          if type(value) == "table" and has_functions(members[value]) then
            classes[value] = true
          end
        end
      end
    end
  end
  return classes
end

---Some classes set their `__index`, or their own metatable, only when an instance is made. The new
---class has made none yet, so it gets what the old class gained since it loaded. It gets
---a missing `__index` in any case, since the old file may have made an instance as it loaded.
---@param old table
---@param new table
---@param replacements nadir.internal.Replacements
function ModuleSwap:copy_late_links(old, new, replacements)
  local at_load, classes = self.old.exports.members[old] or {}, replacements.classes
  for key, value in next, old do
    local is_link = Exports.is_special(key)
      and (type(value) == "table" or type(value) == "function")
    if
      is_link
      and (key == "__index" or not at_load[key])
      and rawget(new, key) == nil
      and key ~= "__gc"
    then
      rawset(new, key, classes[value] or value)
    end
  end
  local metatable = debug.getmetatable(old)
  if metatable and not at_load[Exports.METATABLE] and not debug.getmetatable(new) then
    replace_references.set_metatable(new, classes[metatable] or metatable)
  end
end

---A table of functions that stays, because it may hold data too, still gains the new functions.
---@param old table
---@param new table
function ModuleSwap:add_new_functions(old, new)
  local at_load = self.old.exports.members[old]
  for key, value in pairs(has_functions(at_load) and self.match.new.members[new] or {}) do
    if type(value) == "function" and not at_load[key] and rawget(old, key) == nil then
      rawset(old, key, value)
    end
  end
end

---@param held table<any, any>
---@return nadir.internal.Replacements
function ModuleSwap:choose_replacements(held)
  local old_exports, new_exports = self.old.exports, self.match.new
  local values, classes, source_of, used_as_class = {}, {}, {}, self:find_classes(held)
  for old, new in pairs(self.match.counterparts) do
    if old_exports.has[old] or used_as_class[old] or class.is_class(old) then
      values[old], classes[old] = new, new
    end
  end
  for file, old in pairs(old_exports.modules) do
    local new = new_exports.modules[file]
    local is_new = new and self.match:is_new(new)
    if is_new and not rawequal(values[old], new) and not class.is_class(old) then
      values[old], source_of[old] = new, "@" .. self.old.names[file][1]
    end
  end
  return { values = values, classes = classes, source_of = source_of }
end

---Swaps in the code that has been loaded so far.
function ModuleSwap:apply()
  self.match:update(self.play.modules.exports)
  if not next(self.match.counterparts) and not next(self.match.new.modules) then
    return
  end
  local held = self:list_held()
  local replacements = self:choose_replacements(held)
  for old, new in pairs(self.match.counterparts) do
    if type(old) == "table" and held[old] and replacements.classes[old] then
      self:copy_late_links(old, new, replacements)
    elseif type(old) == "table" and held[old] then
      self:add_new_functions(old, new)
    end
  end
  for old, new in pairs(replacements.values) do
    native.inherit_age(new, old) -- As a key, it keeps its place in the order of `pairs`.
  end
  replace_references.in_all(held, replacements)
end

---@return table<string, true> files by real path: those whose old code the scripts still refer to
function ModuleSwap:files_in_use()
  local exports, held, files = self.old.exports, self:list_held(), {}
  for value, file in next, exports.file_of do
    files[file] = files[file] or exports.has[value] and held[value] and true
  end
  return files
end

---After `build`, also loads and swaps the modules that `build` did not require but that are in use.
function ModuleSwap:finish()
  self:apply()
  local old, modules, in_use = self.old, self.play.modules, nil
  local loaded = #modules.order
  for _, key in ipairs(old.order) do
    local path, module_name = table.unpack(old.names[key])
    if modules.values[key] == nil and modules:has(path) then
      in_use = in_use or self:files_in_use()
      if old.loaded_in_play[key] or in_use[key] then
        modules:load(path, module_name)
        modules.loaded_in_play[key] = old.loaded_in_play[key]
      end
    end
  end
  if #modules.order > loaded then
    self:apply()
  end
end

return ModuleSwap
