-- Joints under heavy loads and hard blows, with default settings, at every tick rate.

local nadir = require "nadir"
local scenes = require "random_scenes"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local G, X, Y, Z = 9.81, vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local RATES = { rates = { 30, 60, 120, 240 } }
local SPACE = { rates = RATES.rates, gravity = { 0, 0, 0 } }

local function gap(joint)
  return joint.point_a:distance(joint.point_b)
end

-- Hangs 20 links of 1 kg from the origin, straight along `direction`, with `weight` kg on the end.
-- A "rope" is of distance joints that have only a `max`. Returns the weight, and a function that
-- gives the chain's stretch as a fraction of its length.
local function chain(world, kind, length, direction, weight)
  local along, joints, previous = direction * length, {}, nil
  local is_rod = kind == "ball" or kind == "hinge"
  for i = 1, 21 do
    local link = world:body {
      shape = i == 21 and nadir.sphere(length / 2)
        or is_rod and nadir.capsule(length / 5, length)
        or nadir.sphere(length / 5),
      position = along * (is_rod and i - 0.5 or i),
      rotation = quat.between(-Y, direction),
      mass = i == 21 and weight or 1,
      angular_drag = 0,
    }
    joints[i] = world:joint {
      type = is_rod and kind or "distance",
      a = link,
      b = previous,
      anchor = is_rod and along * (i - 1) or link.position,
      anchor_b = not is_rod and along * (i - 1) or nil,
      axis = Z,
      max = kind == "rope" and length or nil,
    }
    previous = link
  end
  return previous,
    function()
      local stretch = 0
      for _, joint in ipairs(joints) do
        stretch = stretch + math.max(gap(joint) - (is_rod and 0 or length), 0)
      end
      return stretch / (20 * length)
    end
end

local chains = {}
for _, kind in ipairs { "ball", "hinge", "distance", "rope" } do
  for start, direction in pairs { hanging = -Y, swinging = X } do
    for _, length in ipairs { 0.1, 0.5 } do
      local name = ("%s links of %g m, %s"):format(kind, length, start)
      chains[#chains + 1] = { name = name, kind = kind, length = length, direction = direction }
    end
  end
end

t.cases("a chain with 1,000 links' weight stretches under 1%", chains, RATES, function(world, case)
  local weight, stretch = chain(world, case.kind, case.length, case.direction, 1000)
  for _ = 1, 50 do
    world:run(0.1)
    t.less(stretch(), 0.01)
    -- It can be no faster than if it had fallen the chain's whole length.
    t.less(weight.velocity:length(), 1.02 * math.sqrt(2 * G * 21 * case.length))
  end
end)

t.scenario("a chain of thin links with cones holds a weight that whips it", RATES, function(world)
  local link
  for i = 1, 21 do
    local before, shape = link, i == 21 and nadir.box(0.5, 0.5, 0.5) or nadir.box(0.45, 0.08, 0.08)
    link = world:body { shape = shape, position = X * (i / 2 - 0.25), mass = i == 21 and 1000 or 1 }
    world:joint { type = "ball", a = link, b = before, anchor = X * (i - 1) / 2, axis = X, max = 0.5 }
  end
  link.velocity = Z * 2
  world:run(8, function()
    local stretch = 0
    for _, joint in ipairs(world:joints()) do
      stretch = stretch + gap(joint)
    end
    t.less(stretch, 0.01 * 10)
  end)
end)

t.scenario("a chain holds a weight that is dropped from beside its top", RATES, function(world)
  local weight, stretch = chain(world, "ball", 0.5, -Y, 1000)
  weight.velocity = { 1, 10, 0.5 }
  for _ = 1, 50 do
    world:run(0.1)
    t.less(stretch(), 0.01)
    t.less(weight.velocity:length(), 10.5)
  end
end)

t.cases(
  "a swinging chain keeps its energy, with a weight of",
  { 10, 1000 },
  RATES,
  function(world, mass)
    local direction = quat.axis_angle(Z, 0.5) * -Y
    chain(world, "ball", 0.25, direction, mass)
    local bodies = world:bodies()
    -- The energy above that of hanging still.
    local function energy()
      local sum = scenes.kinetic_energy(bodies)
      for i, body in ipairs(bodies) do
        sum = sum + body.mass * G * (body.position.y + 0.25 * (i - 0.5))
      end
      return sum
    end
    local start = energy()
    world:run(20)
    t.near(energy() / start, 1, 0.02, "energy after four swings, as a fraction")
  end
)

t.scenario("a body that is whirled on a joint keeps its speed", SPACE, function(world)
  local ball = world:body {
    shape = nadir.sphere(0.3),
    position = X,
    velocity = Z * 10,
    angular_velocity = Y * -10,
    angular_drag = 0,
  }
  local joint = world:joint { type = "ball", a = ball, anchor = { 0, 0, 0 } }
  world:run(5)
  t.near(ball.velocity:length(), 10, 0.1)
  t.near(joint.force, ball.mass * 100, ball.mass * 3)
  t.less(gap(joint), 1e-4)
end)

t.scenario("twenty welded beams sag under 1% as a cantilever", RATES, function(world)
  local beam, root
  for i = 1, 20 do
    local before = beam
    beam = world:body { shape = nadir.box(1, 0.1, 0.1), position = X * (i - 0.5), mass = 10 }
    local weld = world:joint { type = "fixed", a = beam, b = before, anchor = X * (i - 1) }
    root = root or weld
  end
  world:run(3, function()
    t.near(beam.position, X * 19.5, 0.002)
  end)
  t.near(root.force, 200 * G, 2)
  t.near(root.torque, 200 * G * 10, 20)
end)

t.scenario("a motor lifts a long arm with a heavy load through light links", RATES, function(world)
  local pivot = world:body { shape = nadir.sphere(0.1), mass = 1 }
  local arm = world:body { shape = nadir.box(10, 0.2, 0.2), position = X * 5, mass = 20 }
  local load = world:body { shape = nadir.box(1, 1, 1), position = { 10, -3, 0 }, mass = 5000 }
  local hinge = world:joint { type = "hinge", a = pivot, axis = Z, motor_force = 1e6 }
  world:joint { type = "fixed", a = pivot, b = arm, anchor = { 0, 0, 0 } }
  world:joint {
    type = "distance",
    a = arm,
    b = load,
    anchor = X * 10,
    anchor_b = load.position,
    max = 3,
  }
  world:run(1)
  t.near(hinge.position, 0, 1e-3)
  t.near(hinge.torque, (5000 * 10 + 20 * 5) * G, 500)
  hinge.motor_speed = 0.1
  world:run(2)
  -- The torque that is left over takes a while to bring the load up to speed, and that loses an
  -- angle of speed^2 / (2 * acceleration).
  local acceleration = (1e6 - (5000 * 10 + 20 * 5) * G) / (5000 * 10 ^ 2)
  t.near(hinge.position, 0.2 - 0.1 ^ 2 / (2 * acceleration), 2e-4)
  t.near(hinge.speed, 0.1, 1e-3)
end)

t.cases("a limb that clips a post stays whole, at m/s", { 20, 30 }, SPACE, function(world, speed)
  -- Each arm meets its post at another moment of the tick, and at another point.
  for i = 0, 11 do
    local origin, lying = Y * 10 * i, quat.axis_angle(Z, math.pi / 2)
    local post = origin + { 0.55 + 0.1 * (i % 3), 0, -3 - 0.09 * i }
    world:body { type = "static", shape = nadir.box(0.3, 6, 0.3), position = post }
    local function part(shape, mass, x)
      local position = origin + X * x
      return world:body {
        shape = shape,
        mass = mass,
        position = position,
        rotation = lying,
        velocity = Z * -speed,
      }
    end
    local torso = part(nadir.sphere(0.15), 60, 0)
    local upper, lower =
      part(nadir.capsule(0.05, 0.35), 2, 0.35), part(nadir.capsule(0.045, 0.4), 1.5, 0.675)
    world:joint {
      type = "ball",
      a = torso,
      b = upper,
      anchor = origin + X * 0.2,
      axis = X,
      max = 0.9,
    }
    world:joint {
      type = "hinge",
      a = upper,
      b = lower,
      anchor = origin + X * 0.5,
      axis = Y,
      min = 0,
      max = 2.3,
    }
  end
  world:run(0.5, function()
    for _, joint in ipairs(world:joints()) do
      t.less(gap(joint), 0.05)
    end
  end)
end)

t.cases(
  "a winch gives its load a real velocity, by",
  { "max", "length" },
  RATES,
  function(world, field)
    local load = world:body { shape = nadir.box(2, 2, 2), position = Y * -10, mass = 500 }
    local crate = world:body { shape = nadir.box(1, 1, 1), position = Y * -8.5, mass = 50 }
    local rope = world:joint { type = "distance", a = load, anchor_b = { 0, 0, 0 }, [field] = 10 }
    world:run(3, function()
      rope[field] = rope[field] - world.dt
    end)
    t.near(load.velocity, Y, 0.01)
    t.near(crate.velocity, Y, 0.01)
    t.near(load.position.y, -7, 0.04)
    rope:destroy()
    world:run(0.1)
    t.near(load.velocity.y, 1 - 0.1 * G, 0.02, "it coasts")
  end
)

t.scenario("a rope that is shortened once does not fling its load", RATES, function(world)
  local load = world:body { shape = nadir.box(1, 1, 1), position = Y * -10 }
  local rope = world:joint { type = "distance", a = load, anchor_b = { 0, 0, 0 }, max = 10 }
  rope.max = 8
  world:run(2, function()
    t.less(load.position.y, -7.99)
  end)
  t.near(load.position.y, -8, 0.002)
end)

t.cases(
  "a truck turns with a character fixed to it",
  { "dynamic", "force" },
  RATES,
  function(world, model)
    support.floor(world, 0)
    local truck = world:body {
      shape = nadir.box(3, 1, 6),
      mass = 8000,
      position = Y * 0.5,
      friction = 0,
      angular_drag = 0,
    }
    local rider = world:character { model = model, position = { 0.5, 1, -2 } }
    local seat = truck:to_local(rider.position)
    world:joint { type = "fixed", a = truck, b = rider }
    world:run(2, function()
      truck:add_torque({ 0, 0.5, 0 }, "acceleration")
    end)
    t.near(truck.angular_velocity.y, 1, 0.03)
    t.near(truck:to_local(rider.position), seat, 0.05)
    t.near(rider.body.forward, truck.forward, 0.05)
  end
)

t.scenario("an overloaded chain breaks at one joint", RATES, function(world)
  chain(world, "ball", 0.25, -Y, 100)
  for _, joint in ipairs(world:joints()) do
    joint.break_force = 500
  end
  world:run(0.5)
  t.equal(#world:joints(), 20)
end)

-- Hangs a net of 16 by 16 balls of 1 kg from its top row. It is too dense to solve directly. Returns
-- its last ball.
local function net(world, fields)
  local balls = {}
  world:set_collision("net", "net", false)
  for i = 0, 255 do
    local at = vec3(i % 16, -(i // 16), 0) * 0.5
    local type = i < 16 and "static" or "dynamic"
    balls[i] = world:body { type = type, shape = nadir.sphere(0.2), position = at, layer = "net" }
    if i >= 16 then
      balls[i].mass = 1
      for _, other in ipairs { balls[i - 16], i % 16 > 0 and balls[i - 1] or nil } do
        local joint = { a = other, b = balls[i], anchor = at:lerp(other.position, 0.5), axis = X }
        for name, value in pairs(fields) do
          joint[name] = value
        end
        world:joint(joint)
      end
    end
  end
  return balls[255]
end

local NETS = {
  { name = "ball joints", fields = { type = "ball" } },
  { name = "ball joints with cones", fields = { type = "ball", max = 3 } },
}

t.cases("a net's top row bears its weight, with", NETS, RATES, function(world, case)
  net(world, case.fields)
  world:run(2)
  local total = 0
  for _, joint in ipairs(world:joints()) do
    t.less(gap(joint), 1e-3)
    total = total + ((joint.a.type == "static") and joint.force or 0)
  end
  t.near(total, 240 * G, 0.02 * 240 * G)
end)

t.cases("a net holds a swinging load of 500 balls, with", NETS, RATES, function(world, case)
  local corner = net(world, case.fields)
  corner.mass, corner.velocity = 500, Z * 5
  local bodies = world:bodies()
  local start = scenes.kinetic_energy(bodies)
  for _ = 1, 40 do
    world:run(0.1)
    t.less(scenes.kinetic_energy(bodies), 1.05 * start)
    for _, joint in ipairs(world:joints()) do
      -- The manual gives 0.02 mm for each ball's weight, and a sudden load stretches twice as far.
      -- The swing adds up to half as much again.
      t.less(gap(joint), 1.5 * 2 * 500 * 0.02e-3)
    end
  end
end)

t.cases("a net tears where it is overloaded, with", NETS, RATES, function(world, case)
  local corner = net(world, case.fields)
  corner.mass = 500
  for _, joint in ipairs(world:joints()) do
    joint.break_force = (joint.b == corner) and 1000 or 1e5
  end
  world:run(1)
  t.equal(#world:joints(), 240 + 225 - 2)
  t.near(corner.velocity.y, -G, 1)
end)

t.scenario("a hub with 200 pendulums gains no energy", RATES, function(world)
  world:set_collision("bobs", "bobs", false)
  local hub = world:body { shape = nadir.sphere(1), mass = 10 }
  world:joint { type = "ball", a = hub, anchor = Y * 2 }
  for i = 1, 200 do
    local at = vec3(3 * math.cos(i), -4, 3 * math.sin(i))
    local bob = world:body { shape = nadir.sphere(0.05), position = at, mass = 1, layer = "bobs" }
    world:joint { type = "distance", a = hub, b = bob }
  end
  -- Each 5 m pendulum starts 1 m above its lowest point.
  for _ = 1, 30 do
    world:run(0.1)
    t.less(scenes.kinetic_energy(world:bodies()), 1.05 * 200 * G * 1)
  end
end)

-- The hubs are separate light bodies, as a car had to be made before there was a wheel joint.
local function add_jointed_wheel(world, chassis, wheel, steers)
  local function hub()
    return world:body {
      shape = nadir.sphere(0.15),
      position = wheel.position,
      mass = 10,
      layer = "parts",
    }
  end
  local carrier, steering = hub(), nil
  world:joint {
    type = "slider",
    a = chassis,
    b = carrier,
    axis = Y,
    min = -0.3,
    max = 0.3,
    spring_frequency = 9,
    spring_damping = 0.7,
  }
  if steers then
    local strut = carrier
    carrier = hub()
    steering = world:joint {
      type = "hinge",
      a = strut,
      b = carrier,
      axis = Y,
      min = -0.6,
      max = 0.6,
      motor_force = 5000,
    }
  end
  return world:joint { type = "hinge", a = carrier, b = wheel, axis = -X },
    function(angle)
      steering.motor_speed = 20 * (-angle - steering.position)
    end
end

local function add_wheel_joint(world, chassis, wheel)
  local joint = world:joint {
    type = "wheel",
    a = chassis,
    b = wheel,
    axis = -X,
    min = -0.3,
    max = 0.3,
    spring_frequency = 1.5,
    spring_damping = 0.7,
  }
  return joint, function(angle)
    joint.steer = angle
  end
end

local RADIUS, WHEELBASE = 0.35, 2.8

-- Returns the chassis of a 1,200 kg car, and a function that drives it for some seconds.
local function car(world, add_wheel)
  world:body { type = "static", shape = nadir.box(6000, 2, 6000), position = -Y, friction = 1 }
  local chassis =
    world:body { shape = nadir.box(1.8, 0.5, 4), position = Y * 0.75, mass = 1200, layer = "parts" }
  world:set_collision("parts", "parts", false)
  local axles, steer = {}, {}
  for i = 1, 4 do
    local wheel = world:body {
      shape = nadir.cylinder(RADIUS, 0.25),
      position = { i % 2 == 0 and 0.9 or -0.9, RADIUS, (i <= 2 and -0.5 or 0.5) * WHEELBASE },
      rotation = quat.axis_angle(Z, math.pi / 2),
      mass = 20,
      friction = 1,
      angular_drag = 0,
      layer = "parts",
    }
    axles[i], steer[i] = add_wheel(world, chassis, wheel, i <= 2)
  end
  world:run(1)
  return chassis,
    function(seconds, speed, angle, each_tick)
      for _, axle in ipairs(axles) do
        axle.motor_speed, axle.motor_force = speed / RADIUS, 400
      end
      world:run(seconds, function()
        steer[1](angle)
        steer[2](angle)
        return each_tick and each_tick()
      end)
    end
end

local CARS = {
  { name = "sliders and hinges", add_wheel = add_jointed_wheel },
  { name = "wheel joints", add_wheel = add_wheel_joint },
}

t.cases("a car goes straight at 60 m/s, on", CARS, RATES, function(world, case)
  local chassis, drive = car(world, case.add_wheel)
  drive(27, 60, 0)
  t.less(1000, -chassis.position.z)
  t.near(chassis.velocity.z, -60, 0.5)
  t.near(chassis.position.x, 0, 10)
end)

t.cases("a car turns steadily, on", CARS, RATES, function(world, case)
  local chassis, drive = car(world, case.add_wheel)
  drive(8, 15, 0)
  drive(4, 15, 0.062)
  local least, most = math.huge, -math.huge
  drive(3, 15, 0.062, function()
    local rate = -chassis.angular_velocity.y
    least, most = math.min(least, rate), math.max(most, rate)
  end)
  t.less(most - least, 0.05, "spread of the yaw rate")
  -- With no differential, the wheels scrub and the car turns less than its geometry says.
  t.near(most, 15 * math.tan(0.062) / WHEELBASE, 0.15)
end)
