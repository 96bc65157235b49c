-- Property tests: friction acts through the whole of a bounce, wherever in a tick the bounce falls.

local nadir = require "nadir"
local t = require "nadir.test"
local scenes = require "random_scenes"

local OPTIONS = { seeds = 8, gravity = { 0, 0, 0 } }

-- Throws a body at a floor, at 5 m/s downward and `speed` along x, and returns it after its bounce.
local function throw(world, shape, speed, friction, restitution)
  scenes.floor(world, 1).friction = friction
  local body = world:body {
    shape = shape,
    position = { 0, scenes.between(0.3, 0.6) - shape.min.y, 0 },
    velocity = { speed, -5, 0 },
    friction = friction,
    restitution = restitution,
    angular_drag = 0,
  }
  world:run(0.3)
  return body
end

scenes.property("a bouncing ball slides by Coulomb's law, or grips", OPTIONS, function(world)
  local radius, speed = scenes.log_between(0.02, 1), scenes.between(2, 12)
  local friction, restitution = scenes.between(0.05, 0.5), scenes.between(0.3, 1)
  local ball = throw(world, nadir.sphere(radius), speed, friction, restitution)
  -- A solid ball rolls once it has lost two sevenths of its speed.
  local loss = math.min(friction * (1 + restitution) * 5, speed * 2 / 7)
  t.near(ball.velocity, { speed - loss, 5 * restitution, 0 }, 0.02)
  t.near(ball.angular_velocity.z * radius, -2.5 * loss, 0.05)
end)

scenes.property("a wide box that bounces flat slides, and stays level", OPTIONS, function(world)
  local size = scenes.log_between(0.2, 2)
  local friction, restitution = scenes.between(0.05, 0.5), scenes.between(0.3, 1)
  local box = throw(world, nadir.box(size, size / 4, size), 12, friction, restitution)
  t.near(box.velocity, { 12 - friction * (1 + restitution) * 5, 5 * restitution, 0 }, 0.1)
  t.less(box.angular_velocity:length() * size / 2, 0.1, "the speed of its edge")
end)
