-- Wheels on ground that moves, curves, gives way or has a surface.

local carts = require "carts"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local G, RATES = carts.G, carts.RATES
local AWAKE = { rates = RATES.rates, sleep = false }
local SPACE = { rates = RATES.rates, gravity = { 0, 0, 0 } }
local CAR = { count = 4, mass = 1200 }
local UP = vec3(0, 1, 0)

-- Brakes a cart, and returns how far it then creeps over the ground in 20 s.
local function creep(world, cart, ground)
  carts.brake(cart)
  world:run(4)
  local start = ground:to_local(cart.body.position)
  world:run(20)
  return (ground:to_local(cart.body.position) - start):length()
end

-- Drives a cart round a circle of 8 m at 2 m/s, and returns the mean radius that it really takes.
local function circle(world, cart, ground)
  carts.brake(cart, false)
  carts.steer(cart, 8)
  local function rear()
    return ground:to_local(cart.body:to_world { 0, 0, cart.wheels[#cart.wheels].at.z })
  end
  local function drive()
    carts.cruise(cart, 2, ground:point_velocity(cart.body.position))
  end
  world:run(3, drive)
  local start, width = rear(), 0
  world:run(16, function()
    drive()
    width = math.max(width, (rear() - start):length())
  end)
  return width / 2
end

carts.scenario("parks and drives on a 300 km/h train", RATES, function(world, kind)
  local velocity = vec3(50, 0, -66.7)
  local train = carts.ground(world, { type = "kinematic", velocity = velocity, size = 60 })
  local cart = carts.add(world, kind, { velocity = velocity })
  t.less(creep(world, cart, train), 0.001)
  t.near(circle(world, cart, train), 8, 0.08)
end)

carts.scenario("parks and drives on a turntable", RATES, function(world, kind)
  local spin = vec3(0, 0.3, 0)
  local table = carts.ground(world, { type = "kinematic", angular_velocity = spin, size = 60 })
  local at = vec3(-10, 0, 0)
  local cart =
    carts.add(world, kind, { position = at, velocity = spin:cross(at), angular_velocity = spin })
  t.less(creep(world, cart, table), 0.001)
  t.near(circle(world, cart, table), 8, 0.16)
end)

t.scenario("stays on a fast turntable only while its grip allows", RATES, function(world)
  local spin = vec3(0, 1, 0)
  local table = carts.ground(world, { type = "kinematic", angular_velocity = spin, size = 60 })
  local function park(at)
    local cart =
      carts.add(world, CAR, { position = at, velocity = spin:cross(at), angular_velocity = spin })
    carts.brake(cart)
    return cart
  end
  -- These radii need 0.7 g and 1.2 g.
  local inner, outer = park(vec3(0.7 * G, 0, 0)), park(vec3(-1.2 * G, 0, 0))
  t.less(creep(world, inner, table), 0.002)
  t.less(30, outer.body.position:length())
end)

carts.scenario("parks on a 30 m planet, and coasts round it", SPACE, function(world, kind)
  local planet = world:body { type = "static", shape = nadir.sphere(30) }
  world:field { kind = "spherical", volume = nadir.sphere(60) }
  local rotation = quat.axis_angle({ 1, 2, 3 }, 2)
  local cart = carts.add(
    world,
    kind,
    { position = rotation * UP * 30, rotation = rotation, wheel = { traction_control = true } }
  )
  cart.body.angular_drag = 0
  t.less(creep(world, cart, planet), 0.001)
  t.ok(not cart.body.awake, "sleeps")
  carts.brake(cart, false)
  world:run(4, function()
    carts.cruise(cart, 12)
  end)
  carts.push(cart, 0)
  world:run(16)
  t.near(cart.body.velocity:length(), 12, 0.12, "keeps its speed")
  local load = 0
  for _, wheel in ipairs(cart.wheels) do
    load = load + wheel.force:dot(cart.body.position:normalized())
  end
  local speed, radius = cart.body.velocity:length(), cart.body.position:length()
  t.near(load / kind.mass, G - speed ^ 2 / radius, 0.1)
end)

carts.scenario("coasts through a loop", RATES, function(world, kind)
  carts.ground(world)
  local loop = nadir.loop { radius = 15, width = 8, shift = 0, segments = 192 }
  world:body { type = "static", shape = loop }
  -- The loop crosses itself, so the cart starts inside it.
  local start = quat.axis_angle({ 1, 0, 0 }, 0.3)
  local cart = carts.add(world, kind, {
    position = vec3(0, 15, 0) - start * UP * 15,
    rotation = start,
    velocity = start * vec3(0, 0, -29),
    angular_velocity = { 29 / 15, 0, 0 },
    wheel = { frequency = 3 },
  })
  local function energy()
    return 1.02 * cart.body.velocity:length() ^ 2 / 2 + G * cart.body.position.y
  end
  local before, top = energy(), 0
  while cart.body.forward.y > 0 or cart.body.up.y < 0.7 do
    world:step()
    top = math.max(top, cart.body.position.y)
    t.less(world.time, 6, "gets round")
  end
  t.near(top, 30 - carts.DROP - carts.RADIUS, 0.1)
  t.near(energy() / before, 0.98, 0.03)
  t.less(math.abs(cart.body.position.x), 0.05)
end)

carts.scenario("pushes back on a raft, and keeps their momentum", RATES, function(world, kind)
  support.floor(world, 0).friction_combine = "minimum"
  local raft =
    world:body { shape = nadir.box(6, 0.4, 40), position = { 0, 0.2, 0 }, mass = kind.mass / 2 }
  local cart = carts.add(world, kind, { position = vec3(0, 0.4, 0) })
  world:run(2)
  t.ok(not raft.awake and not cart.body.awake, "both sleep")
  carts.push(cart, 2)
  world:run(2)
  t.less(3, -cart.body.velocity.z)
  t.near(raft.velocity.z, -2 * cart.body.velocity.z, 0.01)
  local weight = 0
  for _, contact in ipairs(raft:contacts()) do
    weight = weight + (contact.body ~= cart.body and contact.force or 0)
  end
  t.near(weight / (1.5 * kind.mass * G), 1, 0.02)
end)

t.scenario("rides braked on the bed of another cart", AWAKE, function(world)
  carts.ground(world)
  local truck = carts.add(world, { count = 8, mass = 8000 })
  truck.body.shape = nadir.box(3, 0.2, 6)
  local car = carts.add(world, CAR, { position = vec3(0, carts.HEIGHT + 0.1, 0) })
  carts.push(truck, 0.5)
  t.less(creep(world, car, truck.body), 0.002)
  t.near(-truck.body.velocity.z, 24 * 0.5 * 8000 / (8000 * 1.02 + 1200), 0.05)
end)

t.scenario("stays braked on a slope with a load and a trailer", AWAKE, function(world)
  local slope = quat.axis_angle({ 1, 0, 1 }, math.rad(20))
  local ground = carts.ground(world, { rotation = slope, size = 100 })
  local car = carts.add(world, CAR, { rotation = slope })
  local trailer = carts.add(world, CAR, { rotation = slope, position = slope * vec3(0, 0, 5) })
  world:joint {
    type = "ball",
    a = car.body,
    b = trailer.body,
    anchor = car.body:to_world { 0, 0, 2.5 },
  }
  world:body {
    shape = nadir.box(1, 0.4, 1),
    position = car.body:to_world { 0, 0.3, 0 },
    rotation = slope,
    friction = 2,
  }
  t.less(creep(world, car, ground), 0.0005)
end)

t.scenario("a truck runs over litter, and stays on its wheels", RATES, function(world)
  support.floor(world)
  local litter = {}
  for i, shape in ipairs(support.shapes(0.15)) do
    litter[i] = world:body { shape = shape, position = { -0.9, 0.08, -3 * i }, mass = 0.2 }
  end
  local truck = carts.add(world, { count = 4, mass = 40000 })
  world:run(8, function()
    carts.cruise(truck, 3)
    t.near(truck.body.position.y, carts.HEIGHT, 0.06)
  end)
  t.less(truck.body.position.z, -21)
  for _, piece in ipairs(litter) do
    t.less(0, piece.position.y)
    t.less(piece.position:length(), 100)
  end
end)

t.scenario(
  "a wheel on a spinning roller turns with it, and keeps its height",
  RATES,
  function(world)
    world:body {
      type = "kinematic",
      shape = nadir.cylinder(0.25, 1),
      rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
      angular_velocity = { 80, 0, 0 },
    }
    local fields = { shape = nadir.sphere(0.1), position = { 0, 1, 0 }, lock_rotation = true }
    fields.lock_position = "xz"
    local wheel = world:body(fields):wheel { at = { 0, -0.4, 0 } }
    world:run(3)
    t.near(wheel.spin * carts.RADIUS, 80 * 0.25, 0.05)
    t.near(wheel.compression, carts.SAG, 0.001)
    t.near(wheel.body.position.y, 1 - carts.SAG, 0.001)
  end
)

t.scenario("sleeps on a light board, at its proper height", RATES, function(world)
  support.floor(world)
  world:body { shape = nadir.box(3, 0.1, 5), position = { 0, 0.05, 0 }, mass = 10 }
  local cart = carts.add(world, CAR, { position = vec3(0, 0.3, 0) })
  carts.brake(cart)
  world:run(5)
  t.ok(not cart.body.awake)
  t.near(cart.body.position.y, carts.HEIGHT + 0.1, 0.02)
end)

t.cases("wakes when its ground", {
  ["is destroyed"] = function(ground)
    ground:destroy()
  end,
  ["is teleported"] = function(ground)
    ground.position = { 0, -50, 0 }
  end,
  ["becomes a sensor"] = function(ground)
    ground.sensor = true
  end,
  ["starts to sink"] = function(ground)
    ground.velocity = { 0, -2, 0 }
  end,
}, function(world, change)
  local ground = carts.ground(world, { type = "kinematic", size = 20 })
  local cart = carts.add(world, CAR)
  world:run(2)
  t.ok(not cart.body.awake)
  change(ground)
  world:run(1)
  t.less(cart.body.position.y, -1)
end)

-- Each shape's top is a ridge or a peak at y = 0.
local ACROSS = quat.axis_angle({ 0, 0, 1 }, math.pi / 2)
local EDGE_UP = quat.axis_angle({ 1, 0, 0 }, math.pi / 4)
t.cases("a wheel's rim, and not a ray, meets", {
  sphere = { shape = nadir.sphere(0.2), round = 0.2 },
  capsule = { shape = nadir.capsule(0.2, 3), rotation = ACROSS, round = 0.2 },
  cylinder = { shape = nadir.cylinder(0.2, 3), rotation = ACROSS, round = 0.2 },
  ["a box's edge"] = { shape = nadir.box(1, 1, 1), rotation = EDGE_UP, depth = 0.5 ^ 0.5 },
  ["a mesh's edge"] = { shape = support.box_mesh(1, 1, 1), rotation = EDGE_UP, depth = 0.5 ^ 0.5 },
}, { gravity = { 0, 0, 0 } }, function(world, case)
  local round, ahead = case.round or 0, 0.2
  world:body {
    type = "static",
    shape = case.shape,
    rotation = case.rotation,
    position = { 0, -(case.depth or round), -ahead },
  }
  local body = world:body {
    shape = nadir.sphere(0.1),
    position = { 0, 2.2, 0 },
    lock_position = true,
    lock_rotation = true,
  }
  local wheel = body:wheel { at = { 0, -2, 0 } }
  world:step(3)
  local rise = math.sqrt((carts.RADIUS + round) ^ 2 - ahead ^ 2)
  t.near(wheel.compression, rise - round - 0.2, 1e-4)
  t.near(wheel.contact_normal.z, ahead / (carts.RADIUS + round), 1e-3)
end)

t.scenario("brakes on ice as far as its friction allows, and reports it", RATES, function(world)
  local ice = nadir.surface { name = "ice", friction = 0.06 }
  local ground = carts.ground(world, { surface = ice })
  local cart = carts.add(world, CAR, { velocity = { 0, 0, -10 }, wheel = { abs = true } })
  carts.brake(cart)
  world:run(12)
  t.near(-cart.body.position.z / (10 ^ 2 / (2 * 0.1 * G)), 1.015, 0.015)
  t.equal(cart.wheels[1].ground_surface, ice)
  t.equal(cart.wheels[1].ground, ground)
end)

t.scenario("a conveyor carries a braked cart, and turns free wheels", RATES, function(world)
  carts.ground(world, { surface = nadir.surface { velocity = { 0, 0, -2 } } })
  local braked, free = carts.add(world, CAR), carts.add(world, CAR, { position = vec3(5, 0, 0) })
  carts.brake(braked)
  world:run(4)
  t.near(braked.body.velocity.z, -2, 0.001)
  t.near(free.body.velocity.z, 0, 0.01)
  t.near(free.wheels[1].spin, -2 / carts.RADIUS, 0.05)
end)

t.scenario("a sleeping cart is carried off when its conveyor starts", function(world)
  local belt = nadir.surface {}
  carts.ground(world, { surface = belt })
  local cart = carts.add(world, CAR)
  carts.brake(cart)
  world:run(2)
  t.ok(not cart.body.awake)
  belt.velocity = { 1, 0, 0 }
  world:run(2)
  t.near(cart.body.velocity.x, 1, 0.01)
end)

t.scenario("wheels pass over sensors, characters and other layers", function(world)
  local ground = carts.ground(world)
  local shape = nadir.box(0.5, 0.2, 0.5)
  world:body { type = "static", shape = shape, position = { -0.9, 0, -1.4 }, sensor = true }
  world:body { type = "static", shape = shape, position = { 0.9, 0, -1.4 }, layer = "grass" }
  local ignored = world:body { type = "static", shape = shape, position = { 0.9, 0, 1.4 } }
  local cart = carts.add(world, CAR, { wheel = { ground_layers = ground.layer } })
  world:ignore_collision(cart.body, ignored)
  world:run(2)
  for _, wheel in ipairs(cart.wheels) do
    t.near(wheel.compression, carts.SAG, 0.001)
  end
end)

t.scenario("a restored snapshot drives on exactly as before", function(world)
  local hills = support.terrain(60, 1, function(x, z)
    return 0.3 * math.sin(x / 2) * math.sin(z / 3) - 0.3
  end)
  world:body { type = "static", shape = hills }
  local cart = carts.add(world, CAR)
  cart.body:drivetrain { wheels = cart.wheels, throttle = 0.5, differential = "limited" }
  carts.steer(cart, 10)
  world:run(1)
  local snapshot, before = world:snapshot(), world:hash()
  world:run(2)
  local after = world:hash()
  cart.wheels[1]:destroy()
  world:restore(snapshot)
  t.equal(world:hash(), before)
  t.ok(cart.wheels[1].valid)
  world:run(2)
  t.equal(world:hash(), after)
  cart.wheels[1].grip = 0.9
  t.ok(world:hash() ~= after, "a setting is in the hash")
end)
