-- After a reload, replaces each reference that scripts hold to an old module, or to one of its
-- functions or classes, with a reference to the new version.

local checkpoint = require "nadir.reload.checkpoint"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"

local next = native.unordered_next

---@class nadir.internal.ModuleSwap
---@field play nadir.internal.Play
---@field old nadir.internal.ModuleSet
---@field new_versions table<any, any> the new value for each old one
local ModuleSwap = {}
ModuleSwap.__index = ModuleSwap

---@param play nadir.internal.Play
---@param old nadir.internal.ModuleSet
---@return nadir.internal.ModuleSwap
function ModuleSwap.new(play, old)
  return setmetatable({ play = play, old = old, new_versions = {} }, ModuleSwap)
end

---@param holder table
---@param new_versions table<any, any>
local function swap_in_table(holder, new_versions)
  local keys = nil -- Keys are swapped afterwards, since a table must not gain keys during `next`.
  for key, value in next, holder do
    if new_versions[value] then
      rawset(holder, key, new_versions[value])
    end
    if new_versions[key] then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  for i = 1, keys and #keys or 0 do
    local key = (keys --[[@as table]])[i]
    rawset(holder, new_versions[key], rawget(holder, key))
    rawset(holder, key, nil)
  end
  -- A new metatable must not give a confined script a finalizer.
  local metatable = new_versions[debug.getmetatable(holder)]
  if
    metatable and not (environment.permissions.is_confined and rawget(metatable, "__gc") ~= nil)
  then
    debug.setmetatable(holder, metatable)
  end
end

---@param holder function
---@param new_versions table<any, any>
local function swap_in_upvalues(holder, new_versions)
  for i = 1, debug.getinfo(holder, "u").nups do
    local _, value = debug.getupvalue(holder, i)
    if new_versions[value] then
      debug.setupvalue(holder, i, new_versions[value])
    end
  end
end

---Swaps in the modules that have been loaded so far.
---@return table held as keys: everything that the scripts still refer to, except what was replaced
function ModuleSwap:apply()
  local play, new_versions = self.play, self.new_versions
  local excluded = checkpoint.excluded(play)
  for name, old in pairs(self.old.exports.by_name) do
    local new = play.modules.exports.by_name[name]
    if type(new) == type(old) and new ~= old and not new_versions[old] then
      new_versions[old] = new
    end
    excluded[old] = new_versions[old]
  end
  local held = native.capture_state(checkpoint.script_roots(play), excluded).copies
  for holder in next, held do
    if type(holder) == "table" then
      swap_in_table(holder, new_versions)
    elseif type(holder) == "function" then
      swap_in_upvalues(holder, new_versions)
    end
  end
  return held
end

---After `build`, also loads and swaps the modules that `build` did not require but that are in use.
function ModuleSwap:finish()
  local old, modules, held = self.old, self.play.modules, self:apply()
  local wanted, loaded = {}, #modules.order
  for name, value in next, old.exports.by_name do
    local file = name:match "^[^\0]*"
    wanted[file] = wanted[file] or held[value]
  end
  for _, key in ipairs(old.order) do
    local path, module_name = table.unpack(old.names[key])
    if
      modules.values[key] == nil
      and (old.loaded_in_play[key] or wanted[key])
      and modules:has(path)
    then
      modules:load(path, module_name)
      modules.loaded_in_play[key] = old.loaded_in_play[key]
    end
  end
  if #modules.order > loaded then
    self:apply()
  end
end

return ModuleSwap
