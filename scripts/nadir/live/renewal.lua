-- After a reload, gives whatever holds a module, or a function or class of one, the new one.

local moment = require "nadir.live.moment"
local native = require "nadir.native"
local trust = require "nadir.trust"

local next = native.next

---@class nadir.internal.Renewal
---@field play nadir.internal.Play
---@field old nadir.internal.ModuleSet
---@field successors table<any, any> the new value for each old one
local Renewal = {}
Renewal.__index = Renewal

---@param play nadir.internal.Play
---@param old nadir.internal.ModuleSet
---@return nadir.internal.Renewal
function Renewal.new(play, old)
  return setmetatable({ play = play, old = old, successors = {} }, Renewal)
end

---@param holder table
---@param successors table<any, any>
local function renew_table(holder, successors)
  local keys = nil
  for key, value in next, holder do
    if successors[value] then
      rawset(holder, key, successors[value])
    end
    if successors[key] then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  for i = 1, keys and #keys or 0 do
    local key = (keys --[[@as table]])[i]
    rawset(holder, successors[key], rawget(holder, key))
    rawset(holder, key, nil)
  end
  local metatable = successors[debug.getmetatable(holder)]
  if metatable and not (trust.is_confined and rawget(metatable, "__gc") ~= nil) then
    debug.setmetatable(holder, metatable)
  end
end

---@param holder function
---@param successors table<any, any>
local function renew_function(holder, successors)
  for i = 1, debug.getinfo(holder, "u").nups do
    local _, value = debug.getupvalue(holder, i)
    if successors[value] then
      debug.setupvalue(holder, i, successors[value])
    end
  end
end

---Does it for the modules that have been loaded so far.
---@return table held all that the scripts have kept, as keys, but for what was replaced
function Renewal:apply()
  local play, successors = self.play, self.successors
  local foreign = moment.foreign(play)
  for place, old in pairs(self.old.exports) do
    local new = play.modules.exports[place]
    if type(new) == type(old) and new ~= old and not successors[old] then
      successors[old] = new
    end
    foreign[old] = successors[old]
  end
  local held = native.capture(moment.kept(play), foreign, {})
  for holder in next, held do
    if type(holder) == "table" then
      renew_table(holder, successors)
    elseif type(holder) == "function" then
      renew_function(holder, successors)
    end
  end
  return held
end

---Once `build` has run, loads the modules that it did not ask for but play still has a use for.
function Renewal:finish()
  local old, set, held = self.old, self.play.modules, self:apply()
  local wanted, loaded = {}, #set.order
  for place, value in next, old.exports do
    wanted[place:match "^[^\0]*"] = wanted[place:match "^[^\0]*"] or held[value]
  end
  for _, key in ipairs(old.order) do
    local path, name = table.unpack(old.names[key])
    if set.values[key] == nil and (old.late[key] or wanted[key]) and set:has(path) then
      set:load(path, name)
      set.late[key] = old.late[key]
    end
  end
  if #set.order > loaded then
    self:apply()
  end
end

return Renewal
