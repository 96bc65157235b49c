-- A property test: random bodies and queries find a floor the same, whole or cut into pieces.

local floors = require "floors"
local nadir = require "nadir"
local scenes = require "random_scenes"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local between, spread = scenes.between, scenes.log_between
local UP = vec3(0, 1, 0)

local function either(a, b)
  return scenes.pick { a, b }
end

local function random_vector(limit)
  return vec3(between(-limit, limit), between(-limit, limit), between(-limit, limit))
end

-- A level direction, which as often as not runs along the seams or diagonally over their corners.
local function random_heading()
  return quat.axis_angle(UP, either(math.random(8) * math.pi / 4, between(0, 2 * math.pi)))
end

-- A floor of side `size`, which may be turned any way and be far from the origin.
local function random_floor(size, friction)
  return {
    size = size,
    friction = friction,
    tiles = either(
      floors.grid(size, 2 * math.random(2, 4)),
      floors.cuts(size, math.random(10, 50))
    ),
    rotation = either(quat.identity, scenes.rotation()),
    position = either(vec3(0, 0, 0), random_vector(1e4)),
  }
end

-- A body's start near the middle of a floor, in the floor's frame, and the floor that it needs.
local function random_run(rate, friction)
  local size, speed = spread(0.2, 3), spread(0.01, 100)
  local seconds, direction = math.min(1.5, 6 * size / speed + 0.1), random_heading() * vec3(1, 0, 0)
  local resting = scenes.pick(floors.resting_shapes(size))
  return {
    size = size,
    seconds = seconds,
    rate = rate,
    gravity = spread(2, 20),
    press = either(0, spread(5, 30)),
    resting = resting,
    position = UP * resting.height - direction * math.min(speed * seconds, size) / 2,
    rotation = random_heading() * resting.rotation,
    velocity = direction * speed,
    spin = vec3(0, 0, 0),
    floor = random_floor(2 * (speed * seconds + 2 * size), friction),
  }
end

-- Plays a run on a floor of the given kind, and returns each tick's state in the floor's frame.
local function play(run, kind)
  local turn, origin = run.floor.rotation, run.floor.position
  local world = nadir.world { rate = run.rate, gravity = turn * UP * -run.gravity, sleep = false }
  floors.build(world, kind, run.floor)
  local body = world:body {
    shape = run.resting.shape,
    position = origin + turn * run.position,
    rotation = turn * run.rotation,
    velocity = turn * run.velocity,
    angular_velocity = turn * run.spin,
    friction = run.floor.friction,
  }
  local states, back = {}, turn:inverse()
  world:run(run.seconds, function()
    body:add_force(turn * UP * -run.press, "acceleration")
    states[#states + 1] =
      { position = back * (body.position - origin), velocity = back * body.velocity }
  end)
  return states
end

-- A random solid about `size` across, turned any way or upright, and how far it reaches down.
local function random_probe(size)
  local shape = either(scenes.pick(support.shapes(size)), nadir.capsule(size / 20, size))
  local rotation = either(random_heading(), scenes.rotation())
  local world = nadir.world()
  floors.build(world, "whole", { size = 10 * size })
  local hit = world:shapecast(shape, UP * 2 * size, -UP, 4 * size, { rotation = rotation })
  return shape, rotation, 2 * size - hit.distance
end

-- Returns functions that cast and overlap a shape, in the frame of a floor of the given kind.
local function queries(kind, floor, shape, rotation)
  local world, turn = nadir.world(), floor.rotation
  floors.build(world, kind, floor)
  local filter = { rotation = turn * rotation }
  local function cast(from, direction, distance)
    local hit =
      world:shapecast(shape, floor.position + turn * from, turn * direction, distance, filter)
    return hit and { distance = hit.distance, normal = turn:inverse() * hit.normal }
  end
  return cast,
    function(at)
      return #world:overlap(shape, floor.position + turn * at, filter) > 0
    end
end

-- Declares a property that `check(kind, rate)` tests on each kind of floor.
local function on_each_floor(title, options, check)
  scenes.property("on a cut floor as on a whole one, " .. title, options, function(world)
    for _, kind in ipairs(floors.KINDS) do
      check(kind, world.rate)
    end
  end)
end

-- A floor's pieces each act as a spring, so a body sinks less where it is on several. That is worth
-- up to 2 mm of height here, and through friction a slight change of course.
on_each_floor("a body slides and rolls along the same path", { seeds = 3 }, function(kind, rate)
  local run = random_run(rate, either(0, 0.3))
  local whole, cut = play(run, "whole"), play(run, kind)
  for i, state in ipairs(cut) do
    local travelled = run.velocity:length() * i / run.rate
    t.near(state.position, whole[i].position, 0.003 + 0.02 * travelled, kind)
    t.near(state.position.y, whole[i].position.y, 0.002, kind)
  end
end)

-- Tumbling is chaotic, so paths cannot be compared. But a level floor with no friction pushes only
-- upward, whatever the body does. The tolerance allows for normals that are out by 0.03 degrees.
on_each_floor("a tumbling body keeps its level velocity", { seeds = 3 }, function(kind, rate)
  local run = random_run(rate, 0)
  run.position, run.rotation = run.position * { 1, 0, 1 } + UP * 0.8 * run.size, scenes.rotation()
  run.spin, run.press = random_vector(5), 0
  for _, state in ipairs(play(run, kind)) do
    t.near(
      state.velocity * { 1, 0, 1 },
      run.velocity,
      5e-4 * run.gravity * run.seconds + 1e-4 * run.velocity:length(),
      kind
    )
    t.less(0, state.position.y, kind)
  end
end)

on_each_floor(
  "casts and overlaps give the same results",
  { seeds = 20, rates = { 60 } },
  function(kind)
    local size = spread(0.1, 3)
    local shape, rotation, reach = random_probe(size)
    local cast, overlaps = queries(kind, random_floor(12 * size), shape, rotation)
    for _ = 1, 10 do
      local at, heading =
        random_vector(size) * { either(0, 1), 0, 1 }, random_heading() * vec3(1, 0, 0)
      local touching = at + UP * (reach - between(0, 8e-4))
      t.equal(cast(touching, heading, 3 * size), nil, kind .. ", sliding")
      t.equal(cast(touching, heading + UP * spread(0.01, 3), 3 * size), nil, kind .. ", leaving")

      local height, slope = between(0.01, 1) * size, spread(0.5, 10)
      local direction = (heading - UP * slope):normalized()
      local hit = cast(at + UP * (reach + height), direction, 5 * size)
      t.near(hit.distance, height / -direction.y, 1e-3, kind .. ", falling")
      t.near(hit.normal, UP, 0.01, kind .. ", falling")

      -- A shape whose centre is under the floor is behind it, so this one is sunk by less than that.
      local sunk = at + UP * (reach - between(0.002, math.max(0.4 * reach, 0.002)))
      for from, way in pairs { [sunk] = heading, [touching] = direction } do
        hit = cast(from, way, size)
        t.near(hit.distance, 0, 1e-3, kind .. ", from within")
        t.near(hit.normal, UP, 0.01, kind .. ", from within")
      end
      t.ok(overlaps(sunk) and not overlaps(at + UP * (reach + 0.001)), kind .. ", overlapping")
    end
  end
)
