-- Characters that are squeezed, blocked by loose things, or carried by light ones.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block, AHEAD = walking.scenario, walking.hold, walking.block, walking.AHEAD
local quat = nadir.quat

scenario("a lift does not carry it through a roof", function(world, spawn)
  local lift = block(
    world,
    { -2, -0.2, -2 },
    { 2, 0, 2 },
    { type = "kinematic", velocity = { 0, 1, 0 } }
  )
  block(world, { -5, 3, -5 }, { 5, 3.2, 5 })
  local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
  hold(character, {}, 3.5, function()
    t.less(character.position.y, 1.203)
  end)
  t.equal(crushes[1].by, lift)
end)

scenario("a dynamic slab crushes it once, and does not bounce", function(world, spawn)
  local start = world:snapshot()
  for _, drop in ipairs { 0, 0.45, 12 } do
    support.floor(world)
    local slab = block(
      world,
      { -3, 1.8 + drop, -3 },
      { 3, 2.8 + drop, 3 },
      { type = "dynamic", mass = 5000 }
    )
    local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
    hold(character, {}, 3, function()
      t.less(slab.velocity.y, 0.1)
      t.less(-1e-3, character.position.y)
    end)
    t.equal({ #crushes, crushes[1] and crushes[1].by }, { 1, slab }, drop)
    world:restore(start)
  end
end)

scenario("a crate that lands on its head does not crush it", function(world, spawn)
  support.floor(world)
  local crate = block(
    world,
    { -0.5, 4, -0.5 },
    { 0.5, 5, 0.5 },
    { type = "dynamic", mass = 100, lock_rotation = true }
  )
  local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
  world:run(3)
  t.near(crate.position.y, 2.3, 0.01)
  t.near(character.position, { 0, 0, 0 }, 1e-3)
  t.equal(#crushes, 0)
end)

scenario(
  "a slab that is slightly tilted crushes it, and does not spit it out",
  function(world, spawn)
    support.floor(world)
    block(
      world,
      { -5, 2.5, -5 },
      { 5, 3, 5 },
      { type = "kinematic", velocity = { 0, -2, 0 }, rotation = quat.axis_angle(AHEAD, 0.07) }
    )
    local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
    hold(character, {}, 0.6, function()
      t.less(character.velocity:length(), 1)
    end)
    t.equal(#crushes, 1)
  end
)

scenario("it slides along under a roof that slopes by 2 degrees", function(world, spawn)
  support.floor(world)
  block(world, { -10, 1.8, -50 }, { 10, 2, 50 }, { rotation = quat.axis_angle(AHEAD, math.rad(2)) })
  local character = spawn { -0.3, 0, 0 }
  hold(character, { move = { 0.3, 0, -0.9 } }, 2)
  t.near(character.position.z, -2 * 5.4, 0.5)
  t.less(character.position.x, 0.05)
end)

scenario(
  "light bodies that are jointed are a roof and a step like any other",
  function(world, spawn)
    support.floor(world)
    for _, corners in ipairs { { { -1, 1.2, -1 }, { 1, 1.3, 1 } }, { { 9, 0, -9 }, { 11, 0.3, -1 } } } do
      world:joint {
        type = "fixed",
        a = block(world, corners[1], corners[2], { type = "dynamic", mass = 30 }),
      }
    end
    local crawler, walker = spawn { 0, 0, 2 }, spawn { 10, 0, 0 }
    walker:drive { move = AHEAD / 2 }
    hold(crawler, { move = AHEAD, crouch = true }, 0.8)
    hold(crawler, {}, 0.5)
    t.ok(crawler.crouching)
    t.near(walker.position.y, 0.3, 0.02)
  end
)

scenario("it rides a small light crate on a train that speeds up", function(world, spawn)
  local train = block(
    world,
    { -2, -1, -20 },
    { 2, 0, 20 },
    { type = "kinematic", velocity = AHEAD * 20 }
  )
  local crate = world:body {
    shape = nadir.box(0.35, 0.35, 0.35),
    position = { 0, 0.175, 0 },
    mass = 20,
    velocity = AHEAD * 20,
  }
  local character = spawn { 0, 0.35, 0 }
  hold(character, {}, 2, function()
    train.velocity = train.velocity + AHEAD * (3 * world.dt)
  end)
  t.equal(character.ground, crate)
  t.near(character.position, crate.position + { 0, 0.175, 0 }, 0.12)
end)

scenario(
  "against a crate that is pinned to a wall, it stands still and says so",
  function(world, spawn)
    support.floor(world)
    block(world, { -5, 0, -4 }, { 5, 3, -3 })
    local crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, -2 }, mass = 20 }
    local character = spawn { 0, 0, 0 }
    hold(character, { move = AHEAD }, 2)
    t.near(crate.position.z, -2.5, 0.01)
    t.near(character.position.z, -1.65, 0.02)
    t.near(character.velocity, { 0, 0, 0 }, 0.1)
  end
)

scenario("a quick start does not make it strong enough to push 2,000 kg", function(world, spawn)
  support.floor(world)
  local crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, -2 }, mass = 2000 }
  hold(
    spawn({ 0, 0, 0 }, { metrics = { accel_time = 0, ground_acceleration = 5000 } }),
    { move = AHEAD },
    3
  )
  t.near(crate.position.z, -2, 0.03)
end)

scenario("it runs through a pit of 1 kg balls at nearly full speed", function(world, spawn)
  support.floor(world)
  for i = 0, 199 do
    world:body {
      shape = nadir.sphere(0.2),
      position = { i % 7 * 0.45 - 1.3, 0.2, -1 - i // 7 * 0.45 },
      mass = 1,
    }
  end
  local character = spawn { 0, 0, 0 }
  hold(character, { move = AHEAD }, 2)
  t.less(character.position.z, -10)
end)

scenario(
  "two characters at one place part, and two at 40 m/s do not pass through each other",
  function(world, spawn)
    support.floor(world)
    local twins, rivals =
      { spawn { 9, 0, 0 }, spawn { 9, 0, 0 } }, { spawn { 0, 0, 3 }, spawn { 0, 0, -3 } }
    rivals[1]:knockback(AHEAD * 40)
    rivals[2]:knockback(AHEAD * -40)
    world:run(2)
    t.less(0.68, twins[1].position:distance(twins[2].position))
    t.less(0.68, rivals[1].position.z - rivals[2].position.z)
  end
)

scenario(
  "on a rope it swings out to the other side, and never higher",
  { models = { "dynamic", "force" } },
  function(world, spawn)
    local character, least = spawn { 3, 0, 0 }, 0
    world:joint {
      type = "distance",
      a = character,
      anchor = character.body.position,
      anchor_b = { 0, 4.9, 0 },
    }
    hold(character, {}, 10, function()
      least = math.min(least, character.position.x)
      t.less(character.position.y, 0.01)
    end)
    t.less(least, -2)
  end
)

scenario("a jump of 0.3 m does not reach a ledge of 0.4 m", function(world, spawn)
  support.floor(world)
  block(world, { -5, 0, -5 }, { 5, 0.4, -1 })
  local character = spawn({ 0, 0, 0 }, { metrics = { jump_height = 0.3, step_height = 0.1 } })
  for i = 1, 20 do
    hold(character, { move = AHEAD, jump = i % 2 == 0 }, 0.3)
  end
  t.less(-1, character.position.z)
end)
