-- Wheels on still, flat ground, against the statics and kinematics of a rigid vehicle.

local carts = require "carts"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local G, RATES = carts.G, carts.RATES
local AWAKE = { rates = RATES.rates, sleep = false }
local CAR = { count = 4, mass = 1200 }

-- Returns the total load, and the point of the ground at which it acts.
local function centre_of_load(cart)
  local total, moment = 0, vec3(0, 0, 0)
  for _, wheel in ipairs(cart.wheels) do
    total, moment = total + wheel.load, moment + wheel.contact_point * wheel.load
  end
  return total, moment / total
end

-- The load that equal springs under a rigid hull would each take. With a layout that is symmetric
-- about its middle's X and Z, it is linear in each.
local function lever_rule(kind, index, centre)
  local layout, middle, xx, zz = carts.LAYOUTS[kind.count], 0, 0, 0
  for _, place in ipairs(layout) do
    middle = middle + place[2] / kind.count
  end
  for _, place in ipairs(layout) do
    xx, zz = xx + place[1] ^ 2, zz + (place[2] - middle) ^ 2
  end
  local x, z = layout[index][1], layout[index][2] - middle
  return kind.mass * G * (1 / kind.count + x * centre.x / xx + z * (centre.z - middle) / zz)
end

carts.scenario("rests by the lever rule, sags evenly and sleeps", RATES, function(world, kind)
  carts.ground(world)
  local centre = vec3(0.15, 0, -0.4)
  local cart = carts.add(world, kind, { center_of_mass = centre, position = vec3(0, 0.2, 0) })
  world:run(4)
  t.ok(not cart.body.awake, "sleeps")
  for i, wheel in ipairs(cart.wheels) do
    t.ok(wheel.grounded)
    t.near(wheel.load / lever_rule(kind, i, centre), 1, 0.005, "load")
    t.near(wheel.compression / carts.SAG, 1, 0.005, "sag")
  end
  t.near(cart.body.position.y, carts.HEIGHT, 0.001)
end)

for name, heading in pairs { along = 0, across = math.pi / 2 } do
  carts.scenario(("stays braked %s a 20 degree slope"):format(name), AWAKE, function(world, kind)
    local slope = quat.axis_angle({ 1, 0, 0 }, math.rad(20))
    carts.ground(world, { rotation = slope, size = 100 })
    local cart =
      carts.add(world, kind, { rotation = slope * quat.axis_angle(vec3(0, 1, 0), heading) })
    carts.brake(cart)
    world:run(3)
    local start = cart.body.position
    world:run(60)
    t.less((cart.body.position - start):length(), 0.0002)
  end)
end

carts.scenario("turns the circle that its steering gives", RATES, function(world, kind)
  carts.ground(world)
  local cart = carts.add(world, kind)
  carts.steer(cart, 8)
  world:run(6, function()
    carts.cruise(cart, 2)
  end)
  local rear = cart.body:to_world { 0, 0, cart.wheels[kind.count].at.z }
  t.near(cart.body:point_velocity(rear):length() / -cart.body.angular_velocity.y, 8, 0.08)
end)

local function braking_distance(world, kind, wheel)
  carts.ground(world)
  local cart = carts.add(world, kind, { velocity = { 0, 0, -30 }, wheel = wheel })
  world:run(0.5)
  local start = cart.body.position
  carts.brake(cart)
  world:run(6)
  t.less(math.abs(cart.body.position.x), 0.05, "stops straight")
  t.less(cart.body.velocity:length(), 0.01)
  return (cart.body.position - start):length()
end

carts.scenario("brakes from 30 m/s in v^2 / 2 g with ABS", RATES, function(world, kind)
  t.near(braking_distance(world, kind, { abs = true }) / (30 ^ 2 / (2 * G)), 1.015, 0.015)
end)

t.scenario("skids on locked wheels, at their sliding grip", RATES, function(world)
  local distance = braking_distance(world, CAR, { sliding_grip = 0.6 })
  t.near(distance / (30 ^ 2 / (2 * 0.6 * G)), 0.97, 0.03)
end)

carts.scenario("corners at nearly 1 g on the skid pad", RATES, function(world, kind)
  carts.ground(world)
  local cart = carts.add(world, kind, { center_of_mass = { 0, -0.1, 0 } })
  carts.steer(cart, 40)
  local speed, mean, best = 12, 0, 0
  world:run(50, function()
    speed = speed + 0.2 * world.dt
    local before = cart.body.velocity
    carts.push(cart, math.min(2 * (speed - before:length()), 3))
    local force = vec3(0, 0, 0)
    for _, wheel in ipairs(cart.wheels) do
      force = force + wheel.force
    end
    local sideways = force:dot(before:cross(vec3(0, 1, 0))) / (before:length() + 1e-6) / cart.mass
    mean = mean + (sideways - mean) * world.dt / 0.5
    best = math.max(best, mean / G)
  end)
  t.near(best, 0.95, 0.05)
end)

carts.scenario("moves its load back by m a h / L", RATES, function(world, kind)
  carts.ground(world)
  local cart = carts.add(world, kind)
  carts.push(cart, 3)
  world:run(3)
  local speed = cart.body.velocity:length()
  world:run(1)
  local acceleration = cart.body.velocity:length() - speed
  -- The wheels' own inertia, 2% of the cart's, takes its part of the torque.
  t.near(acceleration, 3 / 1.02, 0.02)
  local total, centre = centre_of_load(cart)
  t.near(total / (kind.mass * G), 1, 0.002)
  local height = cart.body.position.y
  t.near((centre.z - cart.body.position.z) / (acceleration * height / G), 1, 0.02)
end)

local ROAD
do
  local vertices, triangles = {}, {}
  for row = 0, 1200 do
    for column = 0, 6 do
      vertices[#vertices + 1] = { 0.9 * (column - 3), 0, row - 1150 }
      if row < 1200 and column < 6 then
        local a, b = #vertices, #vertices + 7
        table.move({ a, b, a + 1, a + 1, b, b + 1 }, 1, 6, #triangles + 1, triangles)
      end
    end
  end
  ROAD = nadir.mesh { vertices = vertices, triangles = triangles }
end

carts.scenario("runs 1 km straight and smooth over mesh seams", RATES, function(world, kind)
  world:body { type = "static", shape = ROAD }
  local cart = carts.add(world, kind, { velocity = { 0, 0, -60 } })
  world:run(1.5)
  local jolt = 0
  world:run(1000 / 60, function()
    carts.cruise(cart, 60)
    jolt = math.max(jolt, math.abs(cart.body.velocity.y))
  end)
  t.less(math.abs(cart.body.position.x), 0.01)
  t.less(jolt, 0.002)
end)

for _, speed in ipairs { 1, 20 } do
  carts.scenario(("rolls over a 10 cm kerb at %d m/s"):format(speed), RATES, function(world, kind)
    carts.ground(world)
    world:body { type = "static", shape = nadir.box(20, 0.2, 200), position = { 0, 0, -104 } }
    local cart = carts.add(world, kind, { velocity = { 0, 0, -speed } })
    local highest = 0
    world:run(8 / speed + 2, function()
      carts.cruise(cart, speed)
      highest = math.max(highest, cart.body.position.y)
    end)
    t.less(cart.body.position.z, -7)
    t.near(cart.body.position.y, carts.HEIGHT + 0.1, 0.005)
    t.less(highest, carts.HEIGHT + 0.1 + 0.08, "is not thrown")
    t.less(math.abs(cart.body.position.x), 0.05)
  end)
end

for _, height in ipairs { 3, 100 } do
  carts.scenario(("lands on a mesh from %d m"):format(height), RATES, function(world, kind)
    world:body { type = "static", shape = support.terrain(20, 1) }
    local cart = carts.add(world, kind, { position = vec3(0.3, height, 0.2) })
    carts.brake(cart)
    local lowest = math.huge
    world:run(9, function()
      lowest = math.min(lowest, cart.body.position.y)
    end)
    -- From 100 m the bump stops give way until the hull, 0.2 m thick, meets the ground.
    local on_stops = carts.DROP + carts.RADIUS - carts.TRAVEL
    t.less(height == 3 and on_stops - 0.03 or 0.08, lowest)
    t.near(cart.body.position.y, carts.HEIGHT, 0.002)
  end)
end

t.scenario("bounces at its frequency", RATES, function(world)
  carts.ground(world)
  local wheel = { frequency = 2, damping = 0.05 }
  local cart = carts.add(world, CAR, { wheel = wheel, position = vec3(0, 0.09, 0) })
  local rest, crossings, last = carts.DROP + carts.RADIUS - G / (4 * math.pi) ^ 2, {}, 1
  world:run(2.5, function()
    local height = cart.body.position.y - rest
    if last < 0 and height >= 0 then
      crossings[#crossings + 1] = world.time - world.dt * height / (height - last)
    end
    last = height
  end)
  t.near((crossings[4] - crossings[1]) / 3, 0.5, 0.005)
end)

t.scenario("an anti-roll bar divides the roll by 1 + 2 x its stiffness", RATES, function(world)
  carts.ground(world)
  local function roll(x, anti_roll)
    local cart =
      carts.add(world, CAR, { position = vec3(x, 0, 0), wheel = { anti_roll = anti_roll } })
    world:run(3, function()
      cart.body:add_torque { 0, 0, -1000 }
    end)
    t.near(cart.wheels[1].compression + cart.wheels[2].compression, 2 * carts.SAG, 0.001)
    return cart.wheels[2].compression - cart.wheels[1].compression
  end
  -- Gravity works against the springs, by m g h for each radian.
  local springs, gravity = CAR.mass * (3 * math.pi * 0.9) ^ 2, CAR.mass * G * carts.HEIGHT
  t.near(roll(0, 0) / roll(10, 1), (3 * springs - gravity) / (springs - gravity), 0.1)
end)

t.scenario("rolls down a slope unbraked, and slides down one too steep", RATES, function(world)
  local slope = quat.axis_angle({ 1, 0, 0 }, math.rad(-30))
  carts.ground(world, { rotation = slope })
  local free = carts.add(world, CAR, { rotation = slope })
  local wheel = { grip = 0.4, sliding_grip = 1 }
  local braked =
    carts.add(world, CAR, { rotation = slope, position = vec3(5, 0, 0), wheel = wheel })
  carts.brake(braked)
  world:run(2)
  local rolling, sliding = free.body.velocity:length(), braked.body.velocity:length()
  world:run(1)
  t.near(free.body.velocity:length() - rolling, G / 2 / 1.02, 0.02)
  t.near(braked.body.velocity:length() - sliding, G * (0.5 - 0.4 * math.cos(math.rad(30))), 0.02)
  t.near(braked.wheels[1].slip_ratio, -1, 1e-6)
  t.near(free.wheels[1].spin * carts.RADIUS, free.body.velocity:length(), 0.05)
end)

t.scenario("rolling resistance slows it by c g, and then holds it", RATES, function(world)
  carts.ground(world)
  local cart =
    carts.add(world, CAR, { velocity = { 0, 0, -2 }, wheel = { rolling_resistance = 0.05 } })
  world:run(7)
  t.near(-cart.body.position.z, 1.02 * 2 ^ 2 / (2 * 0.05 * G), 0.05)
  t.ok(not cart.body.awake)
end)

t.scenario("wheels take up a velocity that a script sets", RATES, function(world)
  carts.ground(world)
  local cart = carts.add(world, CAR)
  world:run(2)
  cart.body.velocity = { 0, 0, -30 }
  world:run(1)
  t.near(cart.body.velocity.z, -30, 0.01)
end)

t.scenario("a bad wheel raises an error that names the cause", function(world)
  local body = world:body { shape = nadir.box(1, 1, 1) }
  support.refuses("needs 'at'", function()
    body:wheel {}
  end)
  support.refuses("radius must be from", function()
    body:wheel { at = { 0, 0, 0 }, radius = 0 }
  end)
  support.refuses("did you mean 'grip'", function()
    body:wheel { at = { 0, 0, 0 }, grib = 1 }
  end)
  support.refuses("needs a dynamic body", function()
    carts.ground(world):wheel { at = { 0, 0, 0 } }
  end)
  local wheel = body:wheel { at = { 0, 0, 0 } }
  support.refuses("brake must be from 0", function()
    wheel.brake = -1
  end)
  support.refuses("at most 64 wheels", function()
    for _ = 1, 64 do
      body:wheel { at = { 0, 0, 0 } }
    end
  end)
  body:destroy()
  t.equal(wheel.valid, false)
  t.equal(#world:wheels(), 0)
end)

-- Each setting is at one end of its range, or is left at its default.
local EXTREMES = {
  radius = { 0.001, 1000 },
  width = { 0.001, 1000 },
  travel = { 0, 1000 },
  frequency = { 0.01, 30 },
  damping = { 0, 10 },
  anti_roll = { 0, 10 },
  grip = { 0, 100 },
  sliding_grip = { 0, 1 },
  peak_slip_ratio = { 0.01, 1 },
  peak_slip_angle = { 0.01, 1 },
  rolling_resistance = { 0, 1 },
  inertia = { 1e-15, 1e20 },
  steer = { -6, math.pi / 2 },
  torque = { -1e30, 1e30 },
  brake = { 1e-30, 1e30 },
  abs = { true, true },
  traction_control = { true, true },
}

t.scenario("stays finite with any settings", function()
  for _ = 1, 300 do
    local world = nadir.world { rate = ({ 10, 60, 1000 })[math.random(3)] }
    support.floor(world)
    local shapes = support.shapes(3)
    world:body {
      shape = shapes[math.random(6)],
      position = { 0, 1.5, 0 },
      mass = 10 ^ math.random(-6, 12),
    }
    local body = world:body {
      shape = shapes[math.random(6)],
      position = { math.random(0, 5), 4.6, 0 },
      mass = 10 ^ math.random(-8, 14),
    }
    local wheels = {}
    for i = 1, math.random(6) do
      local fields = { at = { math.random(-1, 1), math.random(-5, -1), math.random(-1, 1) } }
      for name, ends in pairs(EXTREMES) do
        fields[name] = ends[math.random(8)]
      end
      wheels[i] = body:wheel(fields)
    end
    local differential = ({ "open", "limited", "locked" })[math.random(3)]
    local max_torque = ({ 1e-15, 1e30 })[math.random(3)]
    body:drivetrain {
      wheels = wheels,
      throttle = 1,
      differential = differential,
      max_torque = max_torque,
    }
    world:step(30)
    for _, each in ipairs(world:bodies()) do
      t.less(each.velocity:length() + each.position:length() + each.up.y, math.huge)
    end
    for _, wheel in ipairs(wheels) do
      t.less(math.abs(wheel.spin + wheel.load + wheel.compression), math.huge)
    end
    world:destroy()
  end
end)
