-- Checks the simulation against closed-form physics, at tick rates from 30 to 240 Hz.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local G = 9.81

---@param world nadir.World
local function floor(world)
  world:body { type = "static", shape = nadir.box(40, 1, 40), position = { 0, -0.5, 0 } }
end

---Adds a slope of `angle` radians through the origin, and a body that rests on it at the origin.
---@param world nadir.World
---@param angle number
---@param shape nadir.Shape
---@return nadir.Body body
---@return nadir.Vec3 downhill
local function on_slope(world, angle, shape)
  local tilt = quat.axis_angle({ 0, 0, -1 }, angle)
  world:body {
    type = "static",
    shape = nadir.box(100, 1, 10),
    position = tilt * vec3(0, -0.5, 0),
    rotation = tilt,
  }
  local body = world:body {
    shape = shape,
    position = tilt * vec3(0, shape.max.y, 0),
    rotation = tilt,
    angular_drag = 0,
  }
  return body, tilt * vec3(1, 0, 0)
end

for _, rate in ipairs { 30, 60, 120, 240 } do
  ---@param name string
  ---@param fn fun(world: nadir.World)
  local function scenario(name, fn)
    t.scenario(("%s, at %d Hz"):format(name, rate), { rate = rate }, fn)
  end

  scenario("a body falls g t^2 / 2", function(world)
    local ball = world:body { shape = nadir.sphere(0.5) }
    world:run(2)
    t.near(-ball.position.y, G * 2, 0.01 * G * 2, "distance")
    t.near(-ball.velocity.y, G * 2, 0.01 * G * 2, "speed")
  end)

  for _, height in ipairs { 1, 2, 5.3 } do
    scenario(("a ball of restitution 0.8 rebounds to 64%% of %g m"):format(height), function(world)
      floor(world)
      local ball = world:body {
        shape = nadir.sphere(0.5),
        position = { 0, height + 0.5, 0 },
        restitution = 0.8,
      }
      local apex = 0
      world:run(2.5 * math.sqrt(2 * height / G), function()
        apex = ball.velocity.y > 0 and ball.position.y - 0.5 or apex
      end)
      t.near(apex / height, 0.64, 0.04)
    end)
  end

  scenario("a box with friction 0.6 holds on 28 degrees", function(world)
    local box = on_slope(world, math.rad(28), nadir.box(1, 1, 1))
    local start = box.position
    world:run(5)
    t.near(box.position, start, 0.005)
    t.ok(not box.awake, "asleep")
  end)

  scenario("a box with friction 0.6 slides on 35 degrees", function(world)
    local angle = math.rad(35)
    local box, downhill = on_slope(world, angle, nadir.box(1, 1, 1))
    world:run(3)
    local expected = G * (math.sin(angle) - 0.6 * math.cos(angle))
    t.near(box.velocity:dot(downhill) / 3, expected, 0.05 * expected, "acceleration")
  end)

  scenario("a sphere rolls down at 5/7 g sin(angle)", function(world)
    local angle = math.rad(20)
    local ball, downhill = on_slope(world, angle, nadir.sphere(0.5))
    world:run(3)
    local expected = 5 / 7 * G * math.sin(angle)
    t.near(ball.velocity:dot(downhill) / 3, expected, 0.02 * expected, "acceleration")
    t.near(ball.angular_velocity:length() * 0.5, ball.velocity:length(), 0.01, "no slip")
  end)

  scenario("collisions keep momentum", function(world)
    world.gravity = vec3(0, 0, 0)
    local shapes = { nadir.sphere(0.5), nadir.box(1, 0.6, 1.4), nadir.capsule(0.3, 1.5) }
    shapes[4] = nadir.hull { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
    for i = 1, 12 do
      local from = quat.axis_angle({ 0, 1, 0 }, i * math.pi / 6) * vec3(5, 0.1 * (i % 3), 0)
      world:body {
        shape = shapes[i % 4 + 1],
        position = from,
        velocity = vec3(1, 0, 0) - from,
        mass = 5 * i,
        restitution = i % 3 / 3,
      }
    end
    local function totals()
      local momentum, energy = vec3(0, 0, 0), 0
      for _, body in ipairs(world:bodies()) do
        momentum = momentum + body.velocity * body.mass
        energy = energy + body.mass * body.velocity:dot(body.velocity) / 2
      end
      return momentum, energy
    end
    local momentum_before, energy_before = totals()
    world:run(3)
    local momentum, energy = totals()
    t.less(energy, energy_before / 2, "they collided")
    t.near(momentum, momentum_before, 0.001 * momentum_before:length())
  end)

  scenario("a stack of 10 cubes stands for 60 s and falls asleep", function(world)
    floor(world)
    local cubes = {}
    for i = 1, 10 do
      cubes[i] = world:body { shape = nadir.box(1, 1, 1), position = { 0, i - 0.5, 0 } }
    end
    world:run(60)
    for i, cube in ipairs(cubes) do
      t.near(cube.position, { 0, i - 0.5, 0 }, 0.015, "cube " .. i)
      t.ok(not cube.awake, "asleep")
    end
  end)
end
