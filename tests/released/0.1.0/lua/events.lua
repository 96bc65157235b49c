-- Each event of 0.1.0 is raised under its name, with its fields.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local CUBE, BALL, ZERO = nadir.box(1, 1, 1), nadir.sphere(0.5), { 0, 0, 0 }
local WEIGHTLESS = { gravity = ZERO }

-- Gives a table that collects the first event of each of these names.
local function listen(world, ...)
  local heard = {}
  for _, name in ipairs { ... } do
    world:on(name, function(event)
      t.equal(event.type, name)
      heard[name] = heard[name] or event
    end)
  end
  return heard
end

local function add_floor(world)
  return world:body { type = "static", shape = nadir.box(20, 1, 20), position = { 0, -0.5, 0 } }
end

t.scenario("contact and separate", WEIGHTLESS, function(world)
  local floor, heard = add_floor(world), listen(world, "contact", "separate")
  local ball = world:body {
    shape = BALL,
    mass = 2,
    restitution = 0.5,
    position = { 0, 1, 0 },
    velocity = { 0, -4, 0 },
  }
  world:run(1)
  for _, event in ipairs { heard.contact or {}, heard.separate or {} } do
    t.ok(event.a == ball and event.b == floor or event.a == floor and event.b == ball)
  end
  t.near(heard.contact.point, ZERO, 0.1)
  t.near(heard.contact.normal, { 0, heard.contact.a == floor and 1 or -1, 0 }, 0.01)
  t.near(heard.contact.impulse, 2 * 4 * (1 + 0.5), 0.5, "m v (1 + e)")
end)

t.scenario("enter, leave and out_of_bounds", { bounds = { min = { -9, -9, -9 } } }, function(world)
  local sensor = world:body { type = "static", shape = CUBE, sensor = true }
  local ball = world:body { shape = BALL, position = { 0, 3, 0 } }
  local heard, after_destroy = listen(world, "enter", "leave", "out_of_bounds"), false
  world
    :on("enter", function()
      after_destroy = true
    end)
    :destroy()
  world:run(2)
  local pair = { sensor = sensor, body = ball }
  support.expect(heard, { enter = pair, leave = pair, out_of_bounds = { body = ball } }, "heard")
  t.ok(not after_destroy, "a subscription that was destroyed hears nothing")
end)

t.scenario("joint_broke", function(world)
  local beam = world:body { type = "static", shape = CUBE }
  local load = world:body { shape = CUBE, mass = 100, position = { 0, -2, 0 } }
  local joint = world:joint { type = "fixed", a = beam, b = load, break_force = 500 }
  local heard = listen(world, "joint_broke")
  world:run(0.5)
  support.expect(heard.joint_broke, { joint = joint, a = beam, b = load }, "joint_broke")
  t.equal(joint.valid, false)
end)

t.scenario("jumped, landed and crushed", function(world)
  local floor, heard = add_floor(world), listen(world, "jumped", "crushed")
  local hero = world:character { metrics = { fall_gravity_multiplier = 1 } }
  world:run(0.1)
  local landings = listen(world, "landed")
  hero:drive { jump = true }
  world:run(1)
  support.expect(landings.landed, { character = hero, ground = floor }, "landed")
  t.near(landings.landed.speed, hero.jump_speed, 0.5, "it lands as fast as it left")
  local press = world:body {
    type = "kinematic",
    shape = nadir.box(8, 1, 8),
    position = { 0, 2.5, 0 },
    velocity = { 0, -1, 0 },
  }
  world:run(1.5)
  support.expect(
    heard,
    { jumped = { character = hero }, crushed = { character = hero, by = press } },
    "heard"
  )
end)

t.scenario(
  "field_changed, planet_changed and lost_in_space",
  { gravity = ZERO, lost_in_space_time = 0.5 },
  function(world)
    local fields, planets = {}, { world:planet(), world:planet() }
    for i, planet in ipairs(planets) do
      fields[i] = world:field {
        kind = "uniform",
        volume = nadir.box(9, 4.5, 9),
        position = { 0, -4 * i, 0 },
        planet = planet,
        priority = i,
      }
    end
    local hero = world:character { position = { 0, -5, 0 } }
    local heard = listen(world, "field_changed", "planet_changed", "lost_in_space")
    world:run(3)
    support.expect(heard, {
      field_changed = {
        body = hero.body,
        character = hero,
        field = fields[2],
        previous = fields[1],
      },
      planet_changed = {
        body = hero.body,
        character = hero,
        planet = planets[2],
        previous = planets[1],
      },
      lost_in_space = { body = hero.body, character = hero },
    }, "heard")
  end
)
