-- Removes placeholders from `state` after a reload.
--
-- For a thing that was destroyed in play, `build` gets a placeholder (see sim/declarations.lua),
-- and often stores it in `state`. This puts back what was there before the reload.

local native = require "nadir.native"

local next = native.unordered_next

local CAN_BE_DESTROYED = {}
for kind in ("body vehicle character joint field planet thruster hover"):gmatch "%a+" do
  CAN_BE_DESTROYED[kind] = true
end

---@param value any
---@return boolean
local function is_destroyed(value)
  return CAN_BE_DESTROYED[native.type(value)] and not value.valid
end

---@param now table
---@param before table the contents of the table that was in the same place before the reload
---@param copies table<any, any>
---@param seen table<table, true>
local function patch(now, before, copies, seen)
  seen[now] = true
  -- If a list has another length than before, the scripts had taken destroyed things out of it.
  local length = rawlen(now)
  for i = length ~= #before and length or 0, 1, -1 do
    if is_destroyed(rawget(now, i)) and rawget(now, i) ~= before[i] then
      table.remove(now, i)
    end
  end
  for key, value in next, now do
    local old = before[key]
    if is_destroyed(value) then
      rawset(now, key, old)
    elseif type(value) == "table" and not seen[value] and type(old) == "table" and copies[old] then
      patch(value, copies[old], copies, seen)
    end
  end
end

---@param state table
---@param capture nadir.internal.Capture from the checkpoint that was saved before the reload
return function(state, capture)
  patch(state, capture.copies[state], capture.copies, {})
end
