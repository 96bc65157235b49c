-- Helpers for the scenarios about characters: building obstacles, driving, and recording events.

local nadir = require "nadir"
local t = require "nadir.test"

local walking = {
  MODELS = { "dynamic", "force", "kinematic" },
  RATES = { 30, 60, 120, 240 },
  AHEAD = nadir.vec3(0, 0, -1),
}

-- The models whose acceleration and gravity follow from `accel_time`, `decel_time` and
-- `time_to_apex`. The force model ignores those metrics.
walking.EXCEPT_FORCE = { "dynamic", "kinematic" }

-- Declares one scenario, which runs `fn(world, spawn, model)` in a new world for each character
-- model at each tick rate. `spawn(position, fields)` makes a character of the model under test.
-- `options` may be left out, or may give `models`, `rates` and `gravity`.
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

-- Adds a box between the corners `low` and `high`. It is static unless `fields` gives a `type`.
function walking.block(world, low, high, fields)
  local size = nadir.vec3(high) - low
  fields = fields or {}
  fields.type, fields.shape, fields.position =
    fields.type or "static", nadir.box(size:unpack()), nadir.vec3(low) + size / 2
  return world:body(fields)
end

-- Adds a slope that rises from the origin toward -Z, and is `length` metres long along its surface.
-- Returns the middle of the slope's top edge.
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

-- Holds a character's controls for `seconds`, and for at least one tick. Calls `after_tick`, if
-- given, after each tick, and stops early if that returns true. Returns whether it stopped early.
function walking.hold(character, controls, seconds, after_tick)
  character:drive(controls)
  for _ = 1, math.max(1, math.floor(seconds * character.world.rate + 0.5)) do
    character.world:step()
    if after_tick and after_tick() then
      return true
    end
  end
  return false
end

-- Holds jump until the character lands. Returns the height of the apex above the take-off point,
-- and the horizontal distance covered. Both are relative to the body `platform`, if one is given.
function walking.jump(character, move, platform)
  local function position()
    return character.position - (platform and platform.position or { 0, 0, 0 })
  end
  local from, apex = position(), 0
  t.ok(
    walking.hold(character, { jump = true, move = move }, 5, function()
      apex = math.max(apex, position().y - from.y)
      return character.grounded
    end),
    "landed"
  )
  character:drive { move = move }
  return apex, ((position() - from) * { 1, 0, 1 }):length()
end

-- Returns a list to which each later event of the type `event` is added.
function walking.record(world, event)
  local list = {}
  world:on(event, function(raised)
    list[#list + 1] = raised
  end)
  return list
end

return walking
