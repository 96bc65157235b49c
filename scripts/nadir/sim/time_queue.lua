-- A priority queue of things that are due at some time: a binary heap in a plain list.
--
-- Items that are due together come out oldest first, whatever shape the heap has.

---@class nadir.internal.Queued
---@field due number the tick at which it is due, which may have a fraction
---@field serial integer lower for an older item
---@field slot integer? its place in the heap, while it is in one

local time_queue = {}

---@param a nadir.internal.Queued
---@param b nadir.internal.Queued
---@return boolean
local function is_before(a, b)
  return a.due < b.due or a.due == b.due and a.serial < b.serial
end

---Puts an item in a free slot, and moves it up or down until the heap is in order.
---@param heap nadir.internal.Queued[]
---@param item nadir.internal.Queued
---@param slot integer
local function settle(heap, item, slot)
  while slot > 1 and is_before(item, heap[slot // 2]) do
    local parent = heap[slot // 2]
    heap[slot], parent.slot, slot = parent, slot, slot // 2
  end
  while heap[2 * slot] do
    local child, sibling = heap[2 * slot], heap[2 * slot + 1]
    child = sibling and is_before(sibling, child) and sibling or child
    if not is_before(child, item) then
      break
    end
    heap[slot], child.slot, slot = child, slot, child.slot --[[@as integer]]
  end
  heap[slot], item.slot = item, slot
end

---Adds an item or, if it is in the heap, moves it. `heap[1]` is always the first that is due.
---@param heap nadir.internal.Queued[]
---@param item nadir.internal.Queued
---@param due number
function time_queue.put(heap, item, due)
  item.due = due
  settle(heap, item, item.slot or #heap + 1)
end

---Removes an item, if it is in the heap.
---@param heap nadir.internal.Queued[]
---@param item nadir.internal.Queued
function time_queue.remove(heap, item)
  local slot = item.slot
  if slot then
    local last = table.remove(heap)
    item.slot = nil
    if last ~= item then
      settle(heap, last, slot)
    end
  end
end

return time_queue
