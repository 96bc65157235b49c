-- Keeps the screen's size and the pointer out of the simulation. No recording holds what `draw`
-- sees of them, so a `draw` that reads them may not change the level's state.
--
-- Only the plain tables nearest to `state` are compared, which bounds the cost in each frame.

local native = require "nadir.native"

local next = native.unordered_next

local MOST_FIELDS = 500

local state_guard = {}

---Copies `state` and the tables under it, breadth first. A table that is too large is left out.
---@param state table
---@return table<table, table> copies by the original
function state_guard.copy(state)
  local queue, copies, room = { state }, { [state] = {} }, MOST_FIELDS
  for _, original in ipairs(queue) do
    local copy = copies[original] ---@type table?
    for key, value in next, original do
      room = room - 1
      if room < 0 and original ~= state then
        copy = nil
        break
      end
      copy[key] = value
      if
        type(value) == "table"
        and not (copies[value] or getmetatable(value))
        and #value < room
      then
        queue[#queue + 1], copies[value] = value, {}
      end
    end
    copies[original] = copy
  end
  return copies
end

---Undoes every change to the copied tables.
---@param copies table<table, table>
---@return any key of a field that had changed, or nil if none had
function state_guard.restore(copies)
  local changed = nil
  for original, copy in next, copies do
    for key in next, original do
      if copy[key] == nil then
        original[key], changed = nil, key
      end
    end
    for key, value in next, copy do
      local now = rawget(original, key)
      if not rawequal(now, value) and (now == now or value == value) then -- NaN equals nothing.
        original[key], changed = value, key
      end
    end
  end
  return changed
end

return state_guard
