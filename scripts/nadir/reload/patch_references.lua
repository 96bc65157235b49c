-- Removes placeholders from `state` after a reload.
--
-- For a thing that was destroyed in play, `build` gets a placeholder (see sim/declarations.lua),
-- and often stores it in `state`. This puts back what was there before the reload.

local component_kinds = require "nadir.sim.component_kinds"
local native = require "nadir.native"

local next = native.unordered_next

local NOTHING = {}

local CAN_BE_DESTROYED = {}
for kind in ("body vehicle character joint seat timer tween task sound_source"):gmatch "%S+" do
  CAN_BE_DESTROYED[kind] = true
end
for _, kind in ipairs(component_kinds) do
  CAN_BE_DESTROYED[kind.name] = true
end

---@param value any
---@return boolean
local function is_destroyed(value)
  return CAN_BE_DESTROYED[native.type(value)] and not value.valid
end

---If a list has another length than before, the scripts had taken destroyed things out of it.
---@param now table
---@param before table
local function shorten_list(now, before)
  local length, kept = rawlen(now), 0
  if length == rawlen(before) then
    return
  end
  for i = 1, length do
    local value = rawget(now, i)
    if not is_destroyed(value) or value == before[i] then
      kept = kept + 1
      rawset(now, kept, value)
    end
  end
  for i = length, kept + 1, -1 do
    rawset(now, i, nil)
  end
end

---@param state table
---@param capture nadir.internal.Capture from the checkpoint that was saved before the reload
return function(state, capture)
  -- Each table is compared with the contents of the one that was in its place before the reload.
  -- The walk is breadth first and in order, so a shared table is always reached by the same path.
  local copies = capture.copies
  local pending, contents_before = { state }, { [state] = copies[state] }
  for _, now in ipairs(pending) do
    local before, children = contents_before[now], nil
    shorten_list(now, before)
    for key, value in next, now do
      local old = before[key]
      if is_destroyed(value) then
        rawset(now, key, old)
      elseif type(value) == "table" and not contents_before[value] and type(old) == "table" then
        children = children or {}
        children[key] = copies[old] and value
      end
    end
    for key, child in pairs(children or NOTHING) do
      if not contents_before[child] then
        pending[#pending + 1], contents_before[child] = child, copies[before[key]]
      end
    end
  end
end
