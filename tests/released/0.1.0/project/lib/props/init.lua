-- The machinery of the yard: a motorised gate, a crane's load on a rope, and a lift with a crate.

local nadir = require "nadir"

local props = {}

function props.gate(world, at)
  local leaf = world:body {
    name = "gate",
    shape = nadir.box(4, 2, 0.2),
    position = at + { 2, 1.5, 0 },
    mass = 80,
  }
  return world:joint {
    name = "gate hinge",
    type = "hinge",
    a = leaf,
    anchor = at,
    axis = { 0, 1, 0 },
    min = 0,
    max = 1.5,
    motor_force = 4000,
  }
end

-- The load is let go a little to one side, so that it swings.
function props.crane(world, hook, length)
  local offset = nadir.quat.axis_angle({ 0, 0, 1 }, 0.1) * { 0, -length, 0 }
  local load =
    world:body { name = "load", shape = nadir.sphere(0.2), position = hook + offset, mass = 50 }
  return world:joint { name = "rope", type = "distance", a = load, anchor_b = hook, max = length }
end

function props.lift(world, at)
  local path = { points = { { 0, 0, 0 }, { 0, 3, 0 } }, speed = 1, wait = 1, ease = true }
  nadir.platform(world, { name = "lift", shape = nadir.box(3, 0.2, 3), position = at, path = path })
  world:body {
    name = "crate",
    shape = nadir.box(1, 1, 1),
    position = at + { 0, 0.6, 0 },
    mass = 20,
  }
end

return props
