-- Trails: what `draw:trail` remembers between frames, and drawing that as lines.

local check = require "nadir.check"
local core = require "nadir.core"
local native = require "nadir.native"

---@class nadir.internal.Trail
---@field first integer
---@field last integer
---@field places nadir.Vec3[]
---@field times number[]
---@field jumps table<integer, true> places that were not travelled to from the one before

local trails = {}

local SECONDS, MOST_PLACES = 5, 1200
local OPTIONS = { seconds = "number", color = true }
local FOLLOWED = { body = true, vehicle = true, character = true }
-- It has been teleported if it is this many metres further on than twice its speed explains.
local TELEPORT = 1

---@type table<nadir.Draw, { time: number, trails: table, earlier: table }>
local boards = setmetatable({}, { __mode = "k" })

---Forgets those that the last frame did not draw.
---@param draw nadir.Draw
---@param time number the world's
function trails.begin(draw, time)
  boards[draw] = { time = time, trails = {}, earlier = boards[draw] and boards[draw].trails or {} }
end

---@param trail nadir.internal.Trail
---@param index integer
local function forget(trail, index)
  trail.places[index], trail.times[index], trail.jumps[index] = nil, nil, nil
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

---The body of draw:trail.
---@param draw nadir.Draw
---@param key any a name, or what is followed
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
  local board, seconds = boards[draw], options.seconds or SECONDS
  if seconds <= 0 then
    check.fail("trail", "seconds must be above 0, got %g", seconds)
  end

  local trail = board.trails[key] or board.earlier[key] ---@type nadir.internal.Trail?
  trail = trail or { first = 1, last = 0, places = {}, times = {}, jumps = {} }
  board.trails[key], position = trail, core.vec3(position)
  trim(trail, board.time, seconds)
  local places, age = trail.places, board.time - (trail.times[trail.last] or -math.huge)
  if age >= seconds / MOST_PLACES then
    local last = places[trail.last]
    trail.last = trail.last + 1
    places[trail.last], trail.times[trail.last] = position, board.time
    trail.jumps[trail.last] = last and last:distance(position) > TELEPORT + 2 * speed * age or nil
  end
  for i = trail.first + 1, trail.last do
    if not trail.jumps[i] then
      draw:line(places[i - 1], places[i], options.color)
    end
  end
end

return trails
