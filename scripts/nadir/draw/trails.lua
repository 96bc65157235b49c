-- Trails: what `draw:trail` remembers between frames, and drawing that as lines.

local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

---@class nadir.internal.Trail
---@field first integer the index of the oldest position
---@field last integer the index of the newest
---@field positions nadir.Vec3[]
---@field times number[]
---@field teleports table<integer, true> indices of positions that were reached by a teleport

local trails = {}

local SECONDS, MOST_POSITIONS = 5, 1200
local OPTIONS = { seconds = "number", color = true }
local FOLLOWED = { body = true, vehicle = true, character = true }
-- A move counts as a teleport if it is this many metres longer than twice the speed explains.
local TELEPORT = 1

---@type table<nadir.Draw, { time: number, trails: table, earlier: table }>
local states = setmetatable({}, { __mode = "k" })

---Starts a frame, and forgets the trails that the last frame did not draw.
---@param draw nadir.Draw
---@param time number the world's time
function trails.begin(draw, time)
  states[draw] = { time = time, trails = {}, earlier = states[draw] and states[draw].trails or {} }
end

---@param trail nadir.internal.Trail
---@param index integer
local function forget(trail, index)
  trail.positions[index], trail.times[index], trail.teleports[index] = nil, nil, nil
end

---@param trail nadir.internal.Trail
---@param now number
---@param seconds number
local function trim(trail, now, seconds)
  while trail.last >= trail.first and trail.times[trail.last] > now do -- After a rewind.
    forget(trail, trail.last)
    trail.last = trail.last - 1
  end
  while trail.last >= trail.first and trail.times[trail.first] < now - seconds do
    forget(trail, trail.first)
    trail.first = trail.first + 1
  end
end

---Implements draw:trail.
---@param draw nadir.Draw
---@param key any a name, or the body, vehicle or character to follow
---@param position any
---@param options any
function trails.add(draw, key, position, options)
  local speed = math.huge
  if FOLLOWED[native.type(key)] then
    position, options, speed = key.position, position, key.velocity:length()
  else
    check.type("trail", "the first argument", key, "string or body or vehicle or character")
    check.type("trail", "the position", position, "vec3 or table")
  end
  options = options == nil and {} or options
  check.fields("trail", options, OPTIONS)
  local state, seconds = states[draw], options.seconds or SECONDS
  if seconds <= 0 then
    check.fail("trail", "seconds must be above 0, got %g", seconds)
  end

  local trail = state.trails[key] or state.earlier[key] ---@type nadir.internal.Trail?
  trail = trail or { first = 1, last = 0, positions = {}, times = {}, teleports = {} }
  state.trails[key], position = trail, core.vec3(position)
  trim(trail, state.time, seconds)
  local positions, age = trail.positions, state.time - (trail.times[trail.last] or -math.huge)
  if age >= seconds / MOST_POSITIONS then
    local last = positions[trail.last]
    trail.last = trail.last + 1
    positions[trail.last], trail.times[trail.last] = position, state.time
    trail.teleports[trail.last] = last and last:distance(position) > TELEPORT + 2 * speed * age
      or nil
  end
  for i = trail.first + 1, trail.last do
    if not trail.teleports[i] then
      draw:line(positions[i - 1], positions[i], options.color)
    end
  end
end

return trails
