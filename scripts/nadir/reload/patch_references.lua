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

---@param copy any[] a table as a capture holds it: its metatable, then each key and value
---@return table
local function contents_of(copy)
  local contents = {}
  for i = 2, #copy, 2 do
    contents[copy[i]] = copy[i + 1]
  end
  return contents
end

---@param now table
---@param before table the contents of the table that was in the same place before the reload
---@param capture table
---@param seen table<table, true>
local function patch(now, before, capture, seen)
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
    elseif type(value) == "table" and not seen[value] and type(old) == "table" and capture[old] then
      patch(value, contents_of(capture[old]), capture, seen)
    end
  end
end

---@param state table
---@param capture table from the checkpoint that was saved before the reload
return function(state, capture)
  patch(state, contents_of(capture[state]), capture, {})
end
