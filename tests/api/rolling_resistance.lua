-- Rolling resistance. A torque of c N r slows a body of inertia k m r^2 at c g / (1 + k).

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local G, RATES = 9.81, { rates = { 30, 60, 120, 240 } }
local ON_ITS_SIDE = quat.axis_angle({ 1, 0, 0 }, math.pi / 2)

-- A capsule 4 r long has a cylinder with 3/5 of its mass, and caps with 2/5.
local ROLLERS = {
  ball = { shape = nadir.sphere(0.3), radius = 0.3, k = 0.4 },
  marble = { shape = nadir.sphere(0.01), radius = 0.01, k = 0.4 },
  cylinder = { shape = nadir.cylinder(0.3, 1), radius = 0.3, k = 0.5 },
  capsule = { shape = nadir.capsule(0.25, 1), radius = 0.25, k = 0.6 * 0.5 + 0.4 * 0.4 },
}

-- Adds a body that rolls along the X axis of `frame`, on the plane through the origin.
local function roll(world, roller, c, speed, frame)
  frame = frame or quat.identity
  return world:body {
    shape = roller.shape,
    position = frame * vec3(0, roller.radius, 0),
    rotation = frame * ON_ITS_SIDE,
    velocity = frame * vec3(speed, 0, 0),
    angular_velocity = frame * vec3(0, 0, -speed / roller.radius),
    angular_drag = 0,
    rolling_resistance = c,
  }
end

local function add_ground(world, frame, type)
  return world:body {
    type = type or "static",
    shape = nadir.box(60, 1, 60),
    position = frame * vec3(0, -0.5, 0),
    rotation = frame,
  }
end

t.cases("slows as theory says, and stops", ROLLERS, RATES, function(world, roller)
  support.floor(world)
  for _, c in ipairs { 0.005, 0.05, 0.3 } do
    local slowing = c * G / (1 + roller.k)
    local body = roll(world, roller, c, slowing)
    world:run(0.5)
    t.near(body.velocity.x, slowing / 2, 0.01 * slowing, c)
    world:run(1.5)
    t.near(body.position.x, slowing / 2, 0.025 * slowing, c)
    t.ok(not body.awake, c)
    body:destroy()
  end
end)

t.cases("rolls on for ever by default", ROLLERS, function(world, roller)
  support.floor(world)
  local body = roll(world, roller, nil, 1)
  world:run(3)
  t.equal(body.rolling_resistance, 0)
  t.near(body.velocity.x, 1, 0.005)
end)

local RESTLESS = { rates = RATES.rates, sleep = false }
t.cases(
  "stays on a slope under c, and rolls down one over it",
  ROLLERS,
  RESTLESS,
  function(world, roller)
    local angle = math.atan(0.1)
    local frame = quat.axis_angle({ 0, 0, 1 }, -angle)
    add_ground(world, frame)
    local body = roll(world, roller, 0.11, 0, frame)
    local start = body.position
    world:run(3)
    t.near(body.position, start, 0.002)
    body.rolling_resistance = 0.05
    world:run(1)
    local expected = G * (math.sin(angle) - 0.05 * math.cos(angle)) / (1 + roller.k)
    t.near(body.velocity:length(), expected, 0.03 * expected)
  end
)

t.scenario("a contact has the larger coefficient of its two bodies", RATES, function(world)
  support.floor(world).rolling_resistance = 0.07
  for c, slowing in pairs { [0] = 0.05 * G, [0.03] = 0.05 * G, [0.14] = 0.1 * G } do
    local ball = roll(world, ROLLERS.ball, c, 2)
    world:run(1)
    t.near(ball.velocity.x, 2 - slowing, 0.01, c)
    ball:destroy()
  end
end)

t.scenario("follows the load under any gravity, on moving ground", RATES, function(world)
  local frame = quat.axis_angle({ 1, 2, 3 }, 2)
  local drift = frame * vec3(-3, 1, 2)
  world.gravity = frame * vec3(0, -4, 0)
  add_ground(world, frame, "kinematic").velocity = drift
  local ball = roll(world, ROLLERS.ball, 0.14, 1, frame)
  ball.velocity = ball.velocity + drift
  world:run(1)
  t.near(ball.velocity - drift, frame * vec3(0.6, 0, 0), 0.01)
  world:run(2)
  t.near(ball.velocity, drift, 0.002)
end)

t.scenario("a ball is carried round by a turntable", RATES, function(world)
  add_ground(world, quat.identity, "kinematic").angular_velocity = { 0, 0.5, 0 }
  local ball = roll(world, ROLLERS.ball, 0.2, 0)
  ball.position, ball.velocity, ball.angular_velocity = { 2, 0.3, 0 }, { 0, 0, -1 }, { 0, 0.5, 0 }
  world:run(4)
  t.near(ball.position, { 2 * math.cos(2), 0.3, -2 * math.sin(2) }, 0.02)
end)

t.scenario("a ball that spins on the spot stops", RATES, function(world)
  support.floor(world)
  local ball = roll(world, ROLLERS.ball, 0.05, 0)
  ball.angular_velocity = { 0, 10, 0 }
  world:run(1)
  t.near(ball.angular_velocity.y, 10 - 0.05 * G / (0.4 * 0.3), 0.05)
  world:run(3)
  t.ok(not ball.awake)
end)

t.scenario("a cylinder's own 2% on a light plank is not added to it", RATES, function(world)
  support.floor(world, 5)
  local plank = nadir.box(20, 0.2, 2)
  world:body { shape = plank, position = { 0, 0.1, 0 }, mass = 400, friction = 1 }
  local drum = roll(world, ROLLERS.cylinder, 0.06, 2)
  drum.position = { 0, 0.5, 0 }
  world:run(2)
  t.near(drum.velocity.x, 2 - 2 * 0.06 * G / 1.5, 0.03)
end)

t.scenario(
  "a cylinder that rolls slowly along two light rails is not wedged",
  RATES,
  function(world)
    support.floor(world, 5)
    for _, z in ipairs { -0.3, 0.3 } do
      world:body {
        shape = nadir.box(20, 0.2, 0.3),
        position = { 0, 0.1, z },
        mass = 400,
        friction = 1,
      }
    end
    local drum = roll(world, ROLLERS.cylinder, 0, 0.4)
    drum.position = { 0, 0.5, 0 }
    world:run(1)
    t.near(drum.velocity.x, 0.4 - 0.02 * G / 1.5, 0.02)
  end
)

-- On a bar of radius R, a drum of radius r that is offset by x is on a slope whose sine is
-- x / (R + r). The gradients here are 0.17, and 1.13, which friction cannot hold.
t.scenario("a drum stays on a loose bar only near its top", RATES, function(world)
  for z, offset in ipairs { 0.1, 0.45 } do
    local bar = world:body {
      shape = ROLLERS.cylinder.shape,
      position = { 0, 0, 3 * z },
      rotation = ON_ITS_SIDE,
      lock_position = true,
      lock_rotation = true,
    }
    local drum = roll(world, ROLLERS.cylinder, 0, 0)
    drum.position = bar.position + vec3(offset, math.sqrt(0.6 ^ 2 - offset ^ 2), 0)
    world:run(2)
    t.equal(drum.position.y > 0.5, z == 1)
  end
end)

t.scenario("slows a cart by way of its wheels", RATES, function(world)
  support.floor(world)
  local cart = world:body { shape = nadir.box(2, 0.2, 1), position = { 0, 0.3, 0 }, mass = 80 }
  cart.velocity = { 3, 0, 0 }
  for i = 0, 3 do
    local wheel = roll(world, ROLLERS.ball, 0.05, 3)
    wheel.mass, wheel.position = 5, { i % 2 * 2 - 1, 0.3, i // 2 * 2 - 1 }
    world:joint { type = "hinge", a = cart, b = wheel, anchor = wheel.position, axis = { 0, 0, 1 } }
  end
  world:run(2)
  t.near(cart.velocity.x, 3 - 2 * 0.05 * G * 100 / 108, 0.04)
end)

t.scenario("is in the hash and in a snapshot", function(world)
  support.floor(world)
  local ball = roll(world, ROLLERS.ball, 0, 2)
  local plain = world:hash()
  ball.rolling_resistance = 0.1
  t.ok(world:hash() ~= plain)
  world:run(0.5)
  local snapshot = world:snapshot()
  world:run(1)
  local later = world:hash()
  ball.rolling_resistance = 0
  world:restore(snapshot)
  world:run(1)
  t.equal(world:hash(), later)
  support.refuses("rolling_resistance must be", function()
    ball.rolling_resistance = -0.1
  end)
end)
