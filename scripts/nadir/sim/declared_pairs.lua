-- Matches the calls of `world:ignore_collision` in a level's `build` with those of the last build.
--
-- A reload changes a pair only if the edit changed what `build` says of it. A pair that `build` no
-- longer mentions collides again.

local world_storage = require "nadir.sim.world_storage"

---What one build last said of a pair.
---@class nadir.internal.DeclaredPair
---@field a nadir.Body
---@field b nadir.Body
---@field ignore boolean

---@class nadir.internal.DeclaredPairs
---@field list nadir.internal.DeclaredPair[]
---@field by_body table<nadir.Body, table<nadir.Body, nadir.internal.DeclaredPair>>

local declared_pairs = {}

---@return nadir.internal.DeclaredPairs
local function empty()
  return { list = {}, by_body = {} }
end

local state_of = world_storage.slot(function()
  return { last = empty(), current = empty() }
end)

---@param set nadir.internal.DeclaredPairs
---@param a nadir.Body
---@param b nadir.Body
---@return nadir.internal.DeclaredPair?
local function find(set, a, b)
  return set.by_body[a] and set.by_body[a][b] or set.by_body[b] and set.by_body[b][a]
end

---Records a call that `build` has made.
---@param world nadir.World
---@param a nadir.Body
---@param b nadir.Body
---@param ignore boolean
---@return boolean whether to apply it at once. Otherwise `finish` applies it, if it is a change
function declared_pairs.declare(world, a, b, ignore)
  local state = state_of(world)
  local current = state.current
  local pair = find(current, a, b)
  if not pair then
    pair = { a = a, b = b, ignore = ignore }
    current.list[#current.list + 1] = pair
    current.by_body[a] = current.by_body[a] or {}
    current.by_body[a][b] = pair
  end
  pair.ignore = ignore
  return not find(state.last, a, b)
end

---Applies what has changed since the last build. Call it once calls are no longer being recorded.
---@param world nadir.World
function declared_pairs.finish(world)
  local state = state_of(world)
  for _, old in ipairs(state.last.list) do
    local now = find(state.current, old.a, old.b)
    local ignore = now ~= nil and now.ignore
    if ignore ~= old.ignore and old.a.valid and old.b.valid then
      world:ignore_collision(old.a, old.b, ignore)
    end
  end
  state.last, state.current = state.current, empty()
end

return declared_pairs
