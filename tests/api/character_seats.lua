-- Characters in seats: riding, leaving, and what a seat must not disturb.

local nadir = require "nadir"
local native = require "nadir.native"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block = walking.scenario, walking.hold, walking.block
local quat, vec3 = nadir.quat, nadir.vec3

local ONE_RATE = { rates = { 60 } }
local SEAT = { position = vec3(0.4, -0.2, 1), rotation = quat.axis_angle({ 0, 1, 0 }, 0.5) }

-- Adds a hull of 2 x 2 x 5 m, which is solid enough to hold a whole seated character.
local function hull(world, fields)
  fields.shape, fields.mass = nadir.box(2, 2, 5), fields.mass or 1000
  return world:body(fields)
end

local function check_in_seat(hero, body, label)
  t.near(hero.position, body:to_world(SEAT.position), 1e-5, label)
  t.near(hero.rotation, body.rotation * SEAT.rotation, 1e-3, label)
end

-- Checks that a capsule 2 mm narrower than the character's overlaps nothing.
local function check_free(hero)
  local capsule = nadir.capsule(hero.metrics.radius - 0.002, hero.height - 0.004)
  local filter = { ignore = hero, rotation = hero.rotation }
  t.equal(#hero.world:overlap(capsule, hero.body.position, filter), 0, "overlaps")
end

scenario("follows a tumbling body at 300 m/s, whatever its controls", function(world, spawn)
  local body = hull(world, { velocity = { 300, 20, 0 }, angular_velocity = { 3, 1, 5 } })
  local hero = spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  t.equal(hero.seat, body)
  check_in_seat(hero, body, "at once")
  hold(hero, { move = { 1, 0, 0 }, jump = true, fly = true }, 1, function()
    hero:knockback { 0, 9, 0 }
    check_in_seat(hero, body)
    t.near(hero.velocity, body:point_velocity(hero.body.position), 1e-3)
    t.ok(not hero.grounded)
  end)
end)

scenario("follows a body that a sweep stops at a thin wall", ONE_RATE, function(world, spawn)
  block(world, { -50, -50, -20.1 }, { 50, 50, -20 })
  local body, hero = hull(world, { velocity = { 0, 0, -900 } }), spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  hold(hero, {}, 0.2, function()
    check_in_seat(hero, body)
  end)
  t.less(-20, body.position.z)
end)

scenario("rides kinematic bodies and other characters", ONE_RATE, function(world, spawn)
  support.floor(world)
  local lift, carrier =
    hull(world, { type = "kinematic", position = { 9, 5, 0 } }), spawn { 0, 0, 0 }
  local first, second = spawn { 20, 0, 0 }, spawn { 30, 0, 0 }
  first:sit(lift, SEAT)
  second:sit(carrier, SEAT)
  hold(carrier, { move = { -1, 0, 0 } }, 1, function()
    check_in_seat(first, lift)
    check_in_seat(second, carrier.body)
    lift:move_to({ 9, 5 + world.time, 0 }, quat.axis_angle({ 1, 0, 0 }, world.time))
  end)
  t.near(carrier.velocity, { -6, 0, 0 }, 1e-3)
end)

scenario("leaves a truck and its trailer moving as they would alone", function(_, _, model)
  local function drive(with_rider)
    local world = nadir.world { rate = 60 }
    support.floor(world, 0.1)
    local truck = hull(world, { position = { 0, 1, 0 }, mass = 20 })
    local trailer = hull(world, { position = { 0, 1, 5.2 }, mass = 20 })
    world:joint { type = "ball", a = truck, b = trailer, anchor = { 0, 1, 2.6 } }
    if with_rider then -- The seat overlaps both bodies and the floor.
      world:character({ model = model, position = { 9, 0, 0 } }):sit(truck, {
        position = { 0, -1.2, 2.6 },
      })
    end
    world:run(1, function()
      truck:add_force({ 3, 0, -9 }, "acceleration")
    end)
    return truck.position, trailer.position
  end
  local truck, trailer = drive(false)
  local ridden_truck, ridden_trailer = drive(true)
  t.less(1, truck:length())
  t.near(ridden_truck, truck, 1e-5)
  t.near(ridden_trailer, trailer, 1e-5)
end)

scenario("does not block a hovercraft's rays", ONE_RATE, function(world, spawn)
  support.floor(world).layer = "ground"
  local empty = world:spawn("vehicles.bike", { position = { 20, 1, 0 } })
  local bike, hero = world:spawn("vehicles.bike", { position = { 0, 1, 0 } }), spawn { 5, 0, 0 }
  hero.layer = "ground"
  hero.metrics = { radius = 1.5, height = 3 }
  hero:sit(bike, { position = { 0, -3.2, 0 } })
  t.equal(hero.seat, bike.body)
  world:run(2)
  t.near(bike.position.y, empty.position.y, 1e-4)
end)

scenario("is found by sensors, and by queries that do not ignore its seat", function(world, spawn)
  local body = hull(world, { velocity = { 10, 0, 0 }, gravity_scale = 0 })
  local hero = spawn { 0, 9, 9 }
  hero:sit(body, { position = { 0, 1, 0 } })
  t.equal(world:raycast({ 0, 9, 0 }, { 0, -1, 0 }, 20).body, hero.body)
  t.equal(world:raycast({ 0, 9, 0 }, { 0, -1, 0 }, 20, { ignore = body }), nil)
  block(world, { 4, 2, -1 }, { 5, 3, 1 }, { sensor = true })
  local entered = walking.record(world, "enter")
  world:run(1)
  t.equal(#entered, 1)
  t.equal(entered[1].body, hero.body)
end)

scenario("sleeps, wakes and teleports with its seat", ONE_RATE, function(world, spawn)
  support.floor(world)
  local body, hero = hull(world, { position = { 0, 1, 0 } }), spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  world:run(2)
  t.ok(not body.awake and not hero.body.awake, "both sleep")
  world:body {
    shape = nadir.sphere(1),
    mass = 5000,
    position = { -4, 1, 0 },
    velocity = { 20, 0, 0 },
  }
  hold(hero, {}, 0.5, function()
    check_in_seat(hero, body, "struck")
  end)
  t.less(1, body.position.x)
  body.position, body.rotation = { 5000, 70, 0 }, quat.axis_angle({ 0, 0, 1 }, 3)
  check_in_seat(hero, body, "teleported")
  t.equal(world:raycast(hero.body.position + { 0, -3, 0 }, { 0, 1, 0 }, 9).body, hero.body)
end)

scenario("is on its seat in interpolated frames", function(world, spawn)
  local body = hull(world, { velocity = { 300, 0, 0 }, angular_velocity = { 0, 20, 0 } })
  local hero = spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  world:step()
  native.call_read_only(0.25, function()
    t.near(body.position.x, 0.25 * 300 / world.rate, 1e-4, "a quarter of the tick")
    check_in_seat(hero, body)
    t.near(hero.body.position, hero.position + hero.up * 0.9, 1e-5)
  end)
end)

scenario("leaves at speed with its seat's velocity, and keeps it", function(world, spawn)
  local body = hull(world, { velocity = { 40, 0, 0 }, angular_velocity = { 0, 1, 0 } })
  local hero = spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  world:run(0.2)
  local velocity = body:point_velocity(hero.body.position)
  t.equal(hero:stand(), true)
  t.equal(hero.seat, nil)
  t.near(hero.velocity, velocity, 1e-3)
  check_free(hero)
  t.less(hero.body.position:distance(body.position), 3)
  body:destroy()
  world:run(0.3)
  t.near(hero.velocity.x, velocity.x, 1e-3)
  t.less(hero.velocity.y, velocity.y - 5, "it falls")
end)

scenario("comes down after leaving a rocket", ONE_RATE, function(world, spawn)
  local rocket, hero =
    hull(world, { type = "kinematic", velocity = { 0, 200, 0 } }), spawn { 5, 0, 0 }
  hero:sit(rocket, { position = { 3, 0, 0 } })
  hero:stand()
  t.near(hero.velocity, { 0, 200, 0 }, 1e-3)
  world:run(15)
  t.less(hero.velocity.y, -40)
end)

scenario("stands where it sat if there is room, and walks on", function(world, spawn)
  local deck = block(
    world,
    { -9, -1, -9 },
    { 9, 0, 9 },
    { type = "kinematic", velocity = { 80, 0, 0 } }
  )
  local hero, landed = spawn { 0, 5, 0 }, walking.record(world, "landed")
  hero:sit(deck, { position = { 1, 0.5, 2 } })
  hold(hero, { jump = true }, 0.2)
  hero:drive {}
  hero:stand()
  world:run(0.5)
  t.near(deck:to_local(hero.position), { 1, 0.5, 2 }, 0.002)
  t.equal(hero.ground, deck)
  t.equal(#landed, 0)
  hold(hero, { move = walking.AHEAD }, 0.5)
  t.near(hero.velocity, { 80, 0, -6 }, 0.01)
end)

scenario("climbs out of an overturned car, above a mesh", ONE_RATE, function(world, spawn)
  world:body { type = "static", shape = support.terrain(8, 5) }
  local roll = quat.axis_angle({ 0, 0, 1 }, math.pi)
  local car = world:body { shape = nadir.box(2, 1, 4), position = { 0, 0.5, 0 }, rotation = roll }
  local hero = spawn { 5, 0, 0 }
  hero:sit(car, { position = { 0, 0.5, 0 } })
  t.less(hero.body.position.y, -0.5, "its head is under the ground")
  t.ok(hero:stand())
  check_free(hero)
  t.near(hero.rotation, quat.axis_angle({ 0, 1, 0 }, 0), 1e-3, "upright, with the car's heading")
  world:run(1)
  t.ok(hero.grounded and hero.position.y > -0.001)
  t.near(car.position, { 0, 0.5, 0 }, 0.01)
end)

scenario(
  "never leaves a rolling ball on the far side of the ground",
  ONE_RATE,
  function(world, spawn)
    world:body { type = "static", shape = support.terrain(8, 5) }
    local ball, hero =
      world:body { shape = nadir.sphere(2), position = { 0, 2, 0 } }, spawn { 9, 0, 0 }
    for turn = 0, 15 do
      ball.rotation = quat.axis_angle({ 1, 0, 0.2 }, turn * math.pi / 8)
      hero:sit(ball, { position = { 2, 2, 2 } })
      t.ok(hero:stand())
      check_free(hero)
      t.less(-0.001, hero.position.y)
    end
  end
)

t.cases("rights itself to gravity", { { 9, 0, 0 }, { 0, 3, -4 }, { 0, 20, 0 } }, function(world, g)
  world.gravity = g
  local body, hero = hull(world, { rotation = quat.axis_angle({ 1, 2, 3 }, 2) }), world:character {}
  hero:sit(body, SEAT)
  hero:stand()
  t.near(hero.up, -vec3(g):normalized(), 1e-5)
  check_free(hero)
end)

scenario("leaves on the open side, and never through a wall", ONE_RATE, function(world, spawn)
  support.floor(world)
  block(world, { -1.15, 0, -20 }, { -1.1, 9, 20 })
  block(world, { -9, 2.1, -20 }, { 9, 2.2, 20 })
  local body, hero = hull(world, { position = { 0, 1, 0 } }), spawn { 5, 0, 0 }
  for _, options in ipairs { {}, { position = { -2, -1, 0 } }, { position = { 0, -1, 0 } } } do
    hero:sit(body, { position = { -0.8, -0.5, 0 } })
    t.ok(hero:stand(options))
    check_free(hero)
    t.near(hero.position.x, 1.35, 0.05)
  end
  hero:sit(body)
  hero:stand { position = { 3, -1, 1 } }
  t.near(hero.position, { 3, 0, 1 }, 1e-3, "at the place that it asks for")
end)

scenario("stays seated in a tunnel that has no room", ONE_RATE, function(world, spawn)
  for axis = 1, 3 do
    for side = -1, 1, 2 do
      local low, high = { -3, -3, -3 }, { 3, 3, 3 }
      local face = side * (axis == 3 and 2.6 or 1.1)
      low[axis], high[axis] = math.min(face, face * 1.05), math.max(face, face * 1.05)
      block(world, low, high)
    end
  end
  local body, hero = hull(world, {}), spawn { 9, 0, 0 }
  hero:sit(body, SEAT)
  t.equal(hero:stand(), false)
  world:run(0.1)
  check_in_seat(hero, body)
  body:destroy()
  t.equal(hero.seat, nil)
  check_free(hero)
  t.less(hero.body.position:length(), 2, "still within the tunnel")
end)

scenario("passengers leave to places of their own", ONE_RATE, function(world, spawn)
  support.floor(world)
  local body, riders = hull(world, { position = { 0, 1, 0 }, mass = 5 }), {}
  for i = 1, 4 do
    riders[i] = spawn { 5 * i, 0, 0 }
    riders[i]:sit(body, SEAT)
  end
  for _, rider in ipairs(riders) do
    t.ok(rider:stand())
    check_free(rider)
  end
end)

scenario("stands when its seat is destroyed, and others carry on", function(world, spawn)
  local body = hull(world, { velocity = { 30, 0, 0 }, position = { 0, 50, 0 } })
  local other = hull(world, { position = { 0, 50, 20 } })
  support.floor(world)
  local hero, doomed, passenger = spawn { 5, 0, 0 }, spawn { 7, 0, 0 }, spawn { 9, 0, 0 }
  hero:sit(other)
  hero:sit(body, SEAT)
  doomed:sit(other, SEAT)
  passenger:sit(other, SEAT)
  local bystander, walker = spawn { 11, 0, 0 }, spawn { 13, 0, 0 }
  world:run(0.1)
  doomed:destroy()
  bystander:destroy()
  local place = hero.position
  body:destroy()
  t.equal(hero.seat, nil)
  t.near(hero.position, place, 1e-4)
  hold(walker, { move = walking.AHEAD }, 0.5)
  t.near(hero.velocity.x, 30, 1e-3)
  t.near(walker.velocity, { 0, 0, -6 }, 1e-3)
  check_in_seat(passenger, other)
end)

scenario("turns in its seat, and leaves it when teleported", ONE_RATE, function(world, spawn, model)
  support.floor(world)
  local body, hero = hull(world, { position = { 0, 1, 0 } }), spawn { 5, 0, 0 }
  hero:sit(body, SEAT)
  hero.forward = { 1, 0, 0 }
  hero.model, hero.metrics.height = "force", 1.2
  hero.model = model
  world:run(0.2)
  t.near(hero.forward, { 1, 0, 0 }, 1e-3)
  t.near(hero.position, body:to_world(SEAT.position), 1e-5)
  hero.position = { 9, 0, 0 }
  world:run(0.2)
  t.ok(hero.grounded and not hero.seat)
  t.equal(hero.body.type, model == "kinematic" and "kinematic" or "dynamic")
end)

scenario("is in snapshots and the hash", ONE_RATE, function(world, spawn)
  local body = hull(world, { velocity = { 3, 0, 0 }, angular_velocity = { 1, 2, 3 } })
  local twin, hero = hull(world, { type = "kinematic", collidable = false }), spawn { 5, 0, 0 }
  local standing = world:snapshot()
  hero:sit(twin, SEAT)
  twin.velocity, twin.angular_velocity = body.velocity, body.angular_velocity
  hero:sit(twin, SEAT)
  local on_twin = world:hash()
  hero:sit(body, SEAT)
  t.ok(world:hash() ~= on_twin, "the same pose on another seat")
  local seated = world:snapshot()
  local function play_on()
    world:run(0.2)
    hero:stand()
    world:run(0.2)
    return world:hash()
  end
  local first = play_on()
  world:restore(standing)
  t.equal(hero.seat, nil)
  world:restore(seated)
  t.equal(hero.seat, body)
  t.equal(play_on(), first)
end)

t.scenario("stays seated through a reload and a rewind", function()
  local play = t.load({
    build = function(world, state)
      state.body = hull(world, { velocity = { 3, 0, 0 }, angular_velocity = { 1, 2, 3 } })
      state.hero = world:spawn("characters.athlete", { player = true, position = { 5, 0, 0 } })
    end,
  }, { rewind = 5 })
  play:perform { { time = 0.1, console = "state.hero:sit(state.body)" } }
  play.input:set("crouch", true)
  play:run(1)
  play:reload()
  play:rewind(0.5)
  play:run(0.1)
  local hero = play.state.hero
  t.near(hero.position, play.state.body.position, 1e-5)
  t.ok(hero.seat == play.state.body and not hero.move and not hero.scripted)
  play:rewind(0.55)
  t.equal(hero.seat, nil)
end)

t.cases("leaves the player's input alone while seated", { "player", "acrobat" }, function(_, name)
  local play = t.load {
    build = function(world, state)
      state.seat = support.floor(world)
      state.hero = world:spawn("characters." .. name, { player = true })
      state.hero:sit(state.seat, { position = { 0, 0.5, 0 } })
    end,
  }
  play:perform { { tick = 1, press = { fly = 1, jump = 1, dash = 1 } } }
  play:run(0.05)
  play.state.hero:stand()
  play:run(0.5)
  t.ok(play.state.hero.grounded and not play.state.hero.flying)
  t.near(play.state.hero.position, { 0, 0, 0 }, 1e-3)
end)

t.scenario("a class keeps fields of its own that have these names", function(world)
  local hero = world:spawn(nadir.character {})
  hero.seat, hero.stand = 2, "by"
  t.equal({ hero.seat, hero.stand }, { 2, "by" })
end)

t.scenario("refuses a seat that makes no sense", function(world)
  local body, hero, other = hull(world, {}), world:character {}, world:character {}
  local function refused(pattern, ...)
    local seat, options = ...
    t.raises(function()
      hero:sit(seat, options)
    end, pattern)
  end
  refused("on itself", hero)
  refused("seat must be a body", 3)
  refused("another world", hull(nadir.world {}, {}))
  refused("positon", body, { positon = { 0, 0, 0 } })
  refused("position must be within", body, { position = { 1e9, 0, 0 } })
  other:sit(body)
  refused("seated one", other)
  other:sit(hero)
  refused("another sits on it", body)
  body:destroy()
  refused("destroyed", body)
  t.equal(hero:stand(), true, "one that is not seated is standing already")
end)
