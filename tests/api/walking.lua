-- Scenery and moves for the scenarios about characters.

local nadir = require "nadir"
local t = require "nadir.test"

local walking = {
  MODELS = { "dynamic", "force", "kinematic" },
  RATES = { 30, 60, 120, 240 },
  AHEAD = nadir.vec3(0, 0, -1),
}
walking.BY_SHEET = { "dynamic", "kinematic" }

-- One scenario that runs `fn(world, spawn, model)` for each model at each rate.
function walking.scenario(name, options, fn)
  if not fn then
    options, fn = {}, options
  end
  t.scenario(name, function()
    for _, model in ipairs(options.models or walking.MODELS) do
      for _, rate in ipairs(options.rates or walking.RATES) do
        local world = nadir.world { rate = rate, gravity = options.gravity, threads = 1 }
        local function spawn(position, fields)
          fields = fields or {}
          fields.model, fields.position = model, position
          return world:character(fields)
        end
        local ok, message = pcall(fn, world, spawn, model)
        if not ok then
          error(("%s [%s, %d Hz]"):format(message, model, rate), 0)
        end
        world:destroy()
      end
    end
  end)
end

-- A static box between two corners.
function walking.block(world, low, high, fields)
  local size = nadir.vec3(high) - low
  fields = fields or {}
  fields.type, fields.shape, fields.position =
    fields.type or "static", nadir.box(size:unpack()), nadir.vec3(low) + size / 2
  return world:body(fields)
end

-- A slope that rises from the origin toward -Z for `length` along its surface. Returns its top edge.
function walking.slope(world, degrees, length)
  local rotation = nadir.quat.axis_angle({ 1, 0, 0 }, math.rad(degrees))
  world:body {
    type = "static",
    shape = nadir.box(60, 1, length),
    rotation = rotation,
    position = rotation * { 0, -0.5, -length / 2 },
  }
  return rotation * { 0, 0, -length }
end

-- Drives for a time, and calls `after` after each tick. Stops, and returns true, if that does.
function walking.hold(character, controls, seconds, after)
  character:drive(controls)
  for _ = 1, math.max(1, math.floor(seconds * character.world.rate + 0.5)) do
    character.world:step()
    if after and after() then
      return true
    end
  end
  return false
end

-- Holds jump until it lands. Returns the apex above the take-off point, and how far away it came down, both in the frame of `on`.
function walking.jump(character, move, on)
  local function place()
    return character.position - (on and on.position or { 0, 0, 0 })
  end
  local from, apex = place(), 0
  t.ok(
    walking.hold(character, { jump = true, move = move }, 5, function()
      apex = math.max(apex, place().y - from.y)
      return character.grounded
    end),
    "landed"
  )
  character:drive { move = move }
  return apex, ((place() - from) * { 1, 0, 1 }):length()
end

-- The list that collects each such event.
function walking.record(world, event)
  local list = {}
  world:on(event, function(happened)
    list[#list + 1] = happened
  end)
  return list
end

return walking
