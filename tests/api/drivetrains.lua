-- Engines, gears, differentials and traction control, against their ratios and the tyres' grip.

local carts = require "carts"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3 = nadir.vec3

local G, RATES, RADIUS = carts.G, carts.RATES, carts.RADIUS
local CAR = { count = 4, mass = 1000 }
local RPM = 60 / (2 * math.pi)
-- The cart's mass, with the 2% that its wheels' inertia adds.
local MASS = 1.02 * CAR.mass

-- Adds a cart whose rear wheels are driven.
local function add_car(world, fields, cart_fields)
  local cart = carts.add(world, CAR, cart_fields)
  fields.wheels = { cart.wheels[3], cart.wheels[4] }
  return cart, cart.body:drivetrain(fields)
end

local function acceleration_of(world, cart)
  local before = cart.body.velocity.z
  world:run(0.5)
  return (before - cart.body.velocity.z) / 0.5
end

t.scenario("each gear multiplies the engine's torque", RATES, function(world)
  carts.ground(world)
  local cart, engine = add_car(world, {
    max_torque = 100,
    curve = { 1 },
    gears = { 3, 2 },
    reverse_gear = 2.5,
    final_drive = 4,
    automatic = false,
    throttle = 1,
  })
  for _, case in ipairs { { 1, 3 }, { 2, 2 }, { 0, 0 }, { -1, -2.5 } } do
    engine.gear = case[1]
    world:run(1)
    t.near(acceleration_of(world, cart), 100 * case[2] * 4 / RADIUS / MASS, 0.05)
    t.near(engine.torque, 100 * case[2] * 4, 0.1)
  end
end)

t.scenario("the engine follows its curve up to the limiter", RATES, function(world)
  carts.ground(world)
  local fields = { max_torque = 100, curve = { 0.5, 1 }, gears = { 2 }, final_drive = 4 }
  local cart, engine = add_car(world, fields)
  engine.throttle = 1
  world:run(6)
  t.near(engine.rpm / (cart.wheels[3].spin * 8 * RPM), 1, 0.002)
  t.near(engine.torque / (800 * (0.5 + 0.5 * engine.rpm / 6500)), 1, 0.002)
  world:run(20)
  t.near(-cart.body.velocity.z, 6500 / RPM / 8 * RADIUS, 0.02)
end)

t.scenario("the limiter holds wheels in the air", { rates = RATES.rates }, function(world)
  local cart = add_car(world, { throttle = 1 })
  world:run(1)
  t.near(cart.wheels[3].spin * 3.5 * 3.7 * RPM, 6500, 10)
  t.equal(cart.wheels[1].spin, 0)
end)

carts.scenario("a default drivetrain goes through its gears", RATES, function(world, kind)
  carts.ground(world, { size = 8000 })
  local cart = carts.add(world, kind)
  local engine = cart.body:drivetrain { wheels = cart.wheels, throttle = 1 }
  local gears = { 1 }
  world:run(50, function()
    gears[#gears + 1] = engine.gear ~= gears[#gears] and engine.gear or nil
  end)
  t.equal(table.concat(gears, " "), "1 2 3 4 5")
  t.near(-cart.body.velocity.z, 6500 / RPM / (0.85 * 3.7) * RADIUS, 0.1)
  engine.throttle = 0
  carts.brake(cart)
  world:run(14)
  t.equal(engine.gear, 1)
  t.ok(not cart.body.awake, "sleeps at idle")
  carts.brake(cart, false)
  engine.throttle = -1
  world:run(1)
  t.equal(engine.gear, -1)
  t.less(4, cart.body.velocity.z)
end)

t.scenario("a closed throttle brakes with the engine", RATES, function(world)
  carts.ground(world)
  local fields = { max_torque = 200, gears = { 2 }, final_drive = 4, idle_rpm = 0 }
  local cart = add_car(world, fields, { velocity = { 0, 0, -20 } })
  world:run(5)
  -- The drag grows with the speed, so the speed decays exponentially.
  local rate = 0.15 * 200 * 8 / RADIUS / MASS / (6500 / RPM / 8 * RADIUS)
  t.near(-cart.body.velocity.z, 20 * math.exp(-5 * rate), 0.05)
end)

-- The left wheels are on ice with no friction at all.
local function split_ground(world)
  carts.ground(world).position = { 1500, -0.5, 0 }
  carts.ground(world, { surface = nadir.surface { friction = 0 } }).position = { -1500, -0.5, 0 }
end

t.cases(
  "with one wheel on ice, the other gets",
  {
    ["nothing through an open differential"] = { differential = "open", share = 0 },
    ["twice `locking` through a limited one"] = { differential = "limited", share = 0.4 },
    ["all the torque through a locked one"] = { differential = "locked", share = 1 },
  },
  RATES,
  function(world, case)
    split_ground(world)
    local cart = add_car(world, {
      max_torque = 20,
      curve = { 1 },
      gears = { 5 },
      final_drive = 4,
      differential = case.differential,
      locking = 0.4,
      throttle = 1,
    })
    world:run(2)
    -- The bearing of the wheel that spins away takes a little torque, and so passes on as much.
    t.near(acceleration_of(world, cart) / (400 / RADIUS / MASS), case.share, 0.03)
  end
)

t.scenario("only a locked differential stops wheels differing in a turn", RATES, function(world)
  carts.ground(world)
  local open, engine = add_car(world, { throttle = 0.2, gears = { 20 } })
  carts.steer(open, 8)
  world:run(5)
  t.near(open.wheels[3].spin / open.wheels[4].spin, 8.9 / 7.1, 0.01)
  engine.differential = "locked"
  world:run(1)
  t.near(open.wheels[3].spin, open.wheels[4].spin, 1e-4)
end)

t.scenario("traction control gives the peak grip, and wheelspin less", RATES, function(world)
  carts.ground(world)
  local function launch(x, traction_control)
    local wheel = { traction_control = traction_control }
    local cart = carts.add(world, CAR, { position = vec3(x, 0, 0), wheel = wheel })
    carts.push(cart, 40)
    world:run(1)
    return acceleration_of(world, cart) / G, cart.wheels[4].slip_ratio
  end
  local grip, slip = launch(0, true)
  t.near(grip, 0.99, 0.015)
  t.near(slip, 0.1, 0.02)
  grip, slip = launch(10, false)
  t.near(grip, 0.81, 0.015)
  t.less(0.9, slip)
end)

t.scenario("a bad drivetrain raises an error that names the cause", function(world)
  local cart, engine = add_car(world, {})
  local other = carts.add(world, CAR)
  for text, fields in pairs {
    ["needs the wheels"] = {},
    ["must list at least one"] = { wheels = {} },
    ["wheel 1 is already turned"] = { wheels = { cart.wheels[3] } },
    ["wheel 2 is not on the drivetrain's body"] = { wheels = { cart.wheels[1], other.wheels[1] } },
    ["gears[2] must be from"] = { wheels = { cart.wheels[1] }, gears = { 1, 0 } },
    ["curve must have from 1 to 16"] = { wheels = { cart.wheels[1] }, curve = {} },
    ["gear must be from -1 to 1"] = { wheels = { cart.wheels[1] }, gears = { 1 }, gear = 2 },
  } do
    support.refuses(text, function()
      cart.body:drivetrain(fields)
    end)
  end
  t.equal(#world:drivetrains(), 1, "a refused one leaves nothing behind")
  engine.gear = 5
  engine.gears = { 3, 2 }
  t.equal(engine.gear, 2)
  cart.wheels[3]:destroy()
  t.equal(#engine.wheels, 1)
  t.equal(engine.wheels[1].drivetrain, engine)
  engine:destroy()
  t.equal(cart.wheels[4].drivetrain, nil)
end)
