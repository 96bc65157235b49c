-- `build` is given stand-ins for what play has destroyed, and it stores them. Once they are gone,
-- this gives `state` back what play had left in their places.

local native = require "nadir.native"

local next = native.next

local PERISHABLE = {}
for kind in ("body vehicle character joint field planet thruster hover"):gmatch "%a+" do
  PERISHABLE[kind] = true
end

---@param value any
---@return boolean
local function is_gone(value)
  return PERISHABLE[native.type(value)] and not value.valid
end

---@param copy any[] as bindings/lua/heap.c makes them
---@return table
local function contents_of(copy)
  local contents = {}
  for i = 2, #copy, 2 do
    contents[copy[i]] = copy[i + 1]
  end
  return contents
end

---@param now table
---@param before table the contents of the table that was in its place
---@param heap table
---@param seen table<table, true>
local function mend(now, before, heap, seen)
  seen[now] = true
  local length = rawlen(now)
  for i = length ~= #before and length or 0, 1, -1 do -- Play has taken some out of a list.
    if is_gone(rawget(now, i)) and rawget(now, i) ~= before[i] then
      table.remove(now, i)
    end
  end
  for key, value in next, now do
    local old = before[key]
    if is_gone(value) then
      rawset(now, key, old)
    elseif type(value) == "table" and not seen[value] and type(old) == "table" and heap[old] then
      mend(value, contents_of(heap[old]), heap, seen)
    end
  end
end

---@param state table
---@param heap table from before the reload
return function(state, heap)
  mend(state, contents_of(heap[state]), heap, {})
end
