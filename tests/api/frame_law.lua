-- Property tests: a random scene behaves the same when it is moved, turned with its gravity, or
-- given a steady velocity along with its ground.
--
-- Rounding differs from one frame of reference to another, and a chaotic scene magnifies that. So
-- each scene also has a twin, whose bodies are nudged by somewhat more than rounding would move
-- them, and paths are compared only for as long as the twin's stay close.

local nadir = require "nadir"
local t = require "nadir.test"
local hovering = require "hovering"
local scenes = require "random_scenes"

local vec3 = nadir.vec3

local ZERO = vec3(0, 0, 0)

-- These are fractions of the size of a scene's bodies. The floor is 200 times that size, so its
-- floats are good to about 1e-5. Contact points are reused until a body has moved by 2% of its
-- inner radius, so rounding that changes when they are found again can shift a path by that much.
local NUDGE = 1e-4
local TOLERANCE = 0.02
local TWIN_TOLERANCE = TOLERANCE / 10

-- Each function returns a random frame of reference: an `origin`, a `rotation` or a `velocity`.
local FRAMES = {
  moved = function()
    return { origin = scenes.direction() * scenes.log_between(10, 1e8) }
  end,
  turned = function()
    return { rotation = scenes.rotation() }
  end,
  moving = function()
    return { velocity = scenes.direction() * scenes.log_between(1, 100) }
  end,
}

-- Moves everything in a world that has not run yet into a frame. Static bodies become kinematic if
-- the frame has a velocity.
local function enter_frame(world, frame)
  local rotation = frame.rotation
  world.gravity = rotation * world.gravity
  for _, body in ipairs(world:bodies()) do
    body.position = frame.origin + rotation * body.position
    body.rotation = rotation * body.rotation
    if body.type == "static" and frame.velocity ~= ZERO then
      body.type = "kinematic"
    end
    if body.type ~= "static" then
      body.velocity = frame.velocity + rotation * body.velocity
      body.angular_velocity = rotation * body.angular_velocity
    end
  end
end

-- Builds a scene in a frame, and runs it. `build` returns the `bodies` to follow, their `size`
-- and the `seconds` to run. Returns where a point on each body was, as seen from the frame, 30 times
-- a second, and what `build` returned.
local function run_in_frame(world, seed, build, frame)
  frame = {
    origin = frame.origin or ZERO,
    rotation = frame.rotation or nadir.quat.identity,
    velocity = frame.velocity or ZERO,
    nudged = frame.nudged,
  }
  math.randomseed(seed)
  local scene = build(world)
  for _, body in ipairs(frame.nudged and scene.bodies or {}) do
    body.velocity = body.velocity + scenes.direction() * NUDGE * scene.size
    body.rotation = nadir.quat.axis_angle(scenes.direction(), NUDGE) * body.rotation
  end
  enter_frame(world, frame)
  local back, samples = frame.rotation:inverse(), {}
  for _ = 1, scene.seconds * 30 do
    world:step(world.rate // 30)
    local origin = frame.origin + frame.velocity * world.time
    for _, body in ipairs(scene.bodies) do
      samples[#samples + 1] = back * (body:to_world { scene.size / 4, 0, 0 } - origin)
    end
  end
  return samples, scene
end

local function run_at_origin(rate, seed, build, nudged)
  local world = nadir.world { rate = rate, sleep = false, threads = 1 }
  local samples = run_in_frame(world, seed, build, { nudged = nudged })
  world:destroy()
  return samples
end

local function check_frame(world, seed, build, frame)
  local actual, scene = run_in_frame(world, seed, build, frame)
  local expected = run_at_origin(world.rate, seed, build, false)
  local twin, worst = run_at_origin(world.rate, seed, build, true), 0
  for i, point in ipairs(expected) do
    if point:distance(twin[i]) > TWIN_TOLERANCE * scene.size then
      t.less(#scene.bodies, i, "samples before the scene turned chaotic")
      break
    end
    worst = math.max(worst, point:distance(actual[i]))
  end
  -- A velocity is a float, which may be rounded the same way in each of 240 substeps a second.
  local drift = (frame.velocity or ZERO):length() * 2 ^ -24 * 240 * scene.seconds ^ 2 / 2
  t.less(worst, TOLERANCE * scene.size + drift, "the distance between the paths")
end

local function same_in_every_frame(name, seeds, build)
  for _, kind in ipairs { "moved", "turned", "moving" } do
    local options = { seeds = seeds, sleep = false }
    scenes.property(("%s is the same when %s"):format(name, kind), options, function(world, seed)
      math.randomseed(-seed)
      check_frame(world, seed, build, FRAMES[kind]())
    end)
  end
end

same_in_every_frame("a collision", 5, function(world)
  world.gravity = ZERO
  local bodies, size = scenes.converging_bodies(world, 2)
  return { bodies = bodies, size = size, seconds = 0.2 + size / bodies[1].velocity:length() }
end)

same_in_every_frame("a slide", 3, function(world)
  local size = scenes.log_between(0.05, 3)
  scenes.floor(world, size)
  local shape = scenes.shape(size, scenes.pick { "sphere", "box", "cylinder" })
  local body = world:body {
    shape = shape,
    position = { 0, -shape.min.y, 0 },
    velocity = scenes.direction() * { 1, 0, 1 } * 3 * math.sqrt(size),
    angular_velocity = { 0, scenes.between(-3, 3), 0 },
    friction = 0.2,
    friction_combine = "minimum",
  }
  return { bodies = { body }, size = size, seconds = 1 }
end)

same_in_every_frame("a drop", 12, function(world)
  local size = scenes.log_between(0.05, 3)
  scenes.floor(world, size)
  local body = scenes.body(
    world,
    size,
    { position = { 0, 1.5 * size, 0 }, velocity = scenes.direction() * math.sqrt(size) }
  )
  return { bodies = { body }, size = size, seconds = 0.8 * math.sqrt(size) }
end)

same_in_every_frame("a stack", 1, function(world)
  local size, bodies = scenes.log_between(0.2, 3), {}
  scenes.floor(world, size)
  for i = 1, 4 do
    bodies[i] = world:body {
      shape = scenes.pick { nadir.box(size, size / 2, size), nadir.cylinder(size / 2, size / 2) },
      position = vec3(0, (i - 0.5) * size / 2, 0) + scenes.direction() * { 1, 0, 1 } * 0.1 * size,
      rotation = nadir.quat.axis_angle({ 0, 1, 0 }, math.random() * 6),
    }
  end
  return { bodies = bodies, size = size, seconds = 2 }
end)

same_in_every_frame("a pendulum", 2, function(world)
  local bodies, size = scenes.linkage(world, 2)
  local post = world:body {
    type = "static",
    shape = nadir.sphere(size / 10),
    position = (bodies[1].position - bodies[2].position) * 0.6,
  }
  world:joint {
    type = scenes.pick { "ball", "hinge" },
    a = post,
    b = bodies[1],
    anchor = post.position,
    axis = scenes.direction(),
  }
  return { bodies = bodies, size = size, seconds = math.sqrt(size) }
end)

same_in_every_frame("an orbit", 1, function(world)
  local radius = scenes.log_between(2, 20)
  local planet = world:body { type = "static", shape = nadir.sphere(radius / 2) }
  world:field {
    kind = scenes.pick { "spherical", "capsule" },
    volume = nadir.capsule(10 * radius, 20.5 * radius),
    body = planet,
    falloff_radius = radius,
  }
  local up = scenes.direction()
  local body = scenes.body(
    world,
    0.5,
    {
      position = up * radius,
      velocity = up:cross(scenes.direction()):normalized() * math.sqrt(9.81 * radius),
    }
  )
  return { bodies = { body }, size = 1, seconds = 3 }
end)

same_in_every_frame("a hover rig", 2, function(world)
  world:body {
    type = "static",
    shape = nadir.heightfield {
      columns = 21,
      rows = 21,
      cell = 4,
      heights = function()
        return math.random() * 0.4
      end,
    },
  }
  local craft = hovering.craft(
    world,
    scenes.pick(hovering.LAYOUTS),
    { 0, scenes.between(1, 2.5), 0 },
    { mode = scenes.pick { "coordinated", "independent" }, magnetic = math.random() < 0.3 },
    { velocity = scenes.direction() * { 10, 0, 10 }, mass = scenes.log_between(20, 2000) }
  )
  return { bodies = { craft.body }, size = 4, seconds = 2 }
end)

same_in_every_frame("a bullet's hit on a thin wall", 3, function(world)
  world.gravity = ZERO
  local size = scenes.log_between(0.05, 1)
  local speed = size * scenes.log_between(30, 300)
  world:body { type = "static", shape = nadir.box(200 * size, size / 20, 200 * size) }
  local body = scenes.body(world, size, {
    position = { 0, speed * scenes.between(0.05, 0.1), 0 },
    velocity = (scenes.direction() * 0.5 - { 0, 1, 0 }) * speed,
    bullet = true,
  })
  return { bodies = { body }, size = speed / 30, seconds = 0.25 }
end)
