-- Bounces, and blows that pass along a row of bodies, against the closed forms.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3 = nadir.vec3
local RATES = { rates = { 30, 60, 120, 240 } }
local SPACE = { rates = RATES.rates, gravity = { 0, 0, 0 } }
local G, ZERO = 9.81, vec3(0, 0, 0)

for _, case in ipairs {
  { name = "a ball", height = 5, bounces = 10 },
  { name = "a ball from low down", height = 0.3, bounces = 10 },
  { name = "a marble", shape = nadir.sphere(0.01), height = 1, bounces = 10 },
  { name = "a ball of restitution 0.8", restitution = 0.8, height = 5, bounces = 5 },
  { name = "a ball of restitution 0.5", restitution = 0.5, height = 20, bounces = 3 },
  { name = "a flat plank", shape = nadir.box(3, 0.2, 1), height = 2, bounces = 10 },
  { name = "a ball on a rising floor", floor_velocity = vec3(1, 3, 0), height = 2, bounces = 10 },
  { name = "a ball on a sinking floor", floor_velocity = vec3(0, -3, 0), height = 2, bounces = 10 },
  { name = "a ball on a loose slab", on_slab = true, height = 2, bounces = 10 },
} do
  t.scenario("each bounce reaches e^2 of the last height, for " .. case.name, RATES, function(world)
    local velocity, shape = case.floor_velocity or ZERO, case.shape or nadir.sphere(0.5)
    local floor = world:body { type = "kinematic", shape = nadir.box(9, 1, 9), velocity = velocity }
    if case.on_slab then
      floor = world:body { shape = nadir.box(4, 1, 4), position = { 0, 1, 0 } }
    end
    local resting, restitution = 0.5 + shape.max.y, case.restitution or 1
    local body = world:body {
      shape = shape,
      mass = 1,
      position = floor.position + { 0, resting + case.height, 0 },
      velocity = velocity,
      restitution = restitution,
    }
    local expected, rise = case.height, 0
    for bounce = 1, case.bounces do
      repeat
        local last = rise
        world:step()
        rise = body.velocity.y - velocity.y
        t.less(world.time, 30, "still bouncing")
      until last > 0 and rise <= 0
      expected = expected * restitution ^ 2
      local ratio = (body.position.y - floor.position.y - resting + rise ^ 2 / (2 * G)) / expected
      t.near(ratio, 1, 0.01, bounce)
      t.less(ratio, 1.001, bounce)
    end
  end)
end

-- Makes a row of elastic balls along X, with the given masses.
local function row(world, masses, radius, gap, z)
  local balls = {}
  for i, mass in ipairs(masses) do
    balls[i] = world:body {
      shape = nadir.sphere(radius),
      position = { i * (2 * radius + gap), 0, z or 0 },
      mass = mass,
      restitution = 1,
    }
  end
  return balls
end

local function equal_masses(count)
  local masses = {}
  for i = 1, count do
    masses[i] = 1
  end
  return masses
end

for _, gap in ipairs { 0, 0.01, 0.05 } do
  t.scenario(
    ("only the last ball leaves a cradle with gaps of %g m"):format(gap),
    SPACE,
    function(world)
      for z, case in ipairs {
        { count = 5, radius = 0.25, speed = 3 },
        { count = 12, radius = 0.25, speed = 1 },
        { count = 3, radius = 0.25, speed = 10 },
        { count = 7, radius = 0.025, speed = 2 },
      } do
        local balls = row(world, equal_masses(case.count), case.radius, gap, z)
        balls[1].position, balls[1].velocity = { -0.3, 0, z }, { case.speed, 0, 0 }
        world:run(2.5)
        for i, ball in ipairs(balls) do
          t.near(ball.velocity, { i == #balls and case.speed or 0, 0, 0 }, 0.01 * case.speed, i)
        end
      end
    end
  )

  -- The swing of 2.8 s lets the last ball rise for 0.7 s. At 2 m/s it reaches v^2 / 2g.
  t.scenario(
    ("a cradle on joints with gaps of %g m lifts its last ball"):format(gap),
    RATES,
    function(world)
      local balls = row(world, equal_masses(5), 0.1, gap)
      for _, ball in ipairs(balls) do
        world:joint { type = "ball", a = ball, anchor = ball.position + { 0, 2, 0 } }
      end
      balls[1].velocity, balls[1].angular_velocity = { 2, 0, 0 }, { 0, 0, 1 }
      local highest = { 0, 0, 0, 0, 0 }
      world:run(1.2, function()
        for i, ball in ipairs(balls) do
          highest[i] = math.max(highest[i], ball.position.y)
        end
      end)
      for i, height in ipairs(highest) do
        t.near(height, i == 5 and 4 / (2 * G) or 0, 0.012, i)
      end
    end
  )
end

t.scenario("two balls into a cradle send two out", SPACE, function(world)
  local balls = row(world, equal_masses(6), 0.25, 0.01)
  balls[1].velocity, balls[2].velocity = { 3, 0, 0 }, { 3, 0, 0 }
  world:run(1)
  for i, ball in ipairs(balls) do
    t.near(ball.velocity.x, i > 4 and 3 or 0, 0.03, i)
  end
end)

-- A ball at speed u that hits one of half its mass keeps u / 3, and gives it 4 u / 3.
t.scenario("a blow speeds up along a row of halving masses", SPACE, function(world)
  local balls = row(world, { 8, 4, 2, 1 }, 0.25, 0.01)
  balls[1].velocity = { 3, 0, 0 }
  world:run(1)
  for i, speed in ipairs { 1, 4 / 3, 16 / 9, 64 / 9 } do
    t.near(balls[i].velocity.x, speed, 0.02, i)
  end
end)

t.scenario("a plank that lands flat across two blocks bounces with no spin", RATES, function(world)
  for x = -1, 1, 2 do
    world:body { type = "static", shape = nadir.box(1, 1, 2), position = { x, -0.5, 0 } }
  end
  local plank =
    world:body { shape = nadir.box(3, 0.2, 1), position = { 0, 2.1, 0 }, restitution = 1 }
  world:run(2 * math.sqrt(2 * 2 / G))
  t.near(plank.position.y, 2.1, 0.02)
  t.less(plank.angular_velocity:length(), 0.02)
end)

t.scenario("a light ball bounces off a heavy one that bounces under it", RATES, function(world)
  support.floor(world)
  local heavy =
    world:body { shape = nadir.sphere(0.5), position = { 0, 2.5, 0 }, mass = 3, restitution = 1 }
  local light =
    world:body { shape = nadir.sphere(0.2), position = { 0, 3.21, 0 }, mass = 1, restitution = 1 }
  local highest = 0
  world:run(2.2, function()
    highest = math.max(highest, light.position.y)
    t.less(heavy.position.y, world.time < 0.7 and 2.6 or 0.7)
  end)
  -- With masses of 3 to 1, the heavy ball stops, and the light one leaves at twice the speed.
  t.near(highest - 1.2, 4 * 2, 0.4)
end)
