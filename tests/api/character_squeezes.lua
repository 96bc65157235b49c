-- Characters that are squeezed between bodies, blocked by dynamic bodies, or carried by light ones.
-- A character here is 1.8 m tall and 0.35 m in radius.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block, AHEAD = walking.scenario, walking.hold, walking.block, walking.AHEAD
local quat = nadir.quat

scenario("a lift does not carry a character through a roof", function(world, spawn)
  local lift = block(
    world,
    { -2, -0.2, -2 },
    { 2, 0, 2 },
    { type = "kinematic", velocity = { 0, 1, 0 } }
  )
  block(world, { -5, 3, -5 }, { 5, 3.2, 5 })
  local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
  hold(character, {}, 3.5, function()
    -- The head meets the roof when the feet are at 3 - 1.8 = 1.2 m.
    t.less(character.position.y, 1.203)
  end)
  t.equal(crushes[1].by, lift)
end)

scenario("a dynamic slab crushes a character once, and does not bounce", function(world, spawn)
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

scenario("a crate that lands on a character's head does not crush it", function(world, spawn)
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
  "a slightly tilted slab crushes a character, and does not eject it sideways",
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

scenario("a character slides along a roof that slopes by 2 degrees", function(world, spawn)
  support.floor(world)
  block(world, { -10, 1.8, -50 }, { 10, 2, 50 }, { rotation = quat.axis_angle(AHEAD, math.rad(2)) })
  local character = spawn { -0.3, 0, 0 }
  hold(character, { move = { 0.3, 0, -0.9 } }, 2)
  -- The part of the move that is along the roof remains: 0.9 * 6 m/s, for 2 s.
  t.near(character.position.z, -2 * 5.4, 0.5)
  t.less(character.position.x, 0.05)
end)

scenario("light bodies that are fixed by joints act as a roof and as a step", function(world, spawn)
  support.floor(world)
  for _, corners in ipairs { { { -1, 1.2, -1 }, { 1, 1.3, 1 } }, { { 9, 0, -9 }, { 11, 0.3, -1 } } } do
    world:joint {
      type = "fixed",
      a = block(world, corners[1], corners[2], { type = "dynamic", mass = 30 }),
    }
  end
  local croucher, walker = spawn { 0, 0, 2 }, spawn { 10, 0, 0 }
  walker:drive { move = AHEAD / 2 }
  hold(croucher, { move = AHEAD, crouch = true }, 0.8)
  hold(croucher, {}, 0.5)
  t.ok(croucher.crouching)
  t.near(walker.position.y, 0.3, 0.02)
end)

scenario("a character rides a light crate on an accelerating train", function(world, spawn)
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
  "a character that pushes a crate against a wall stops, and reports no velocity",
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

scenario("high acceleration does not let a character push 2,000 kg", function(world, spawn)
  support.floor(world)
  local crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, -2 }, mass = 2000 }
  hold(
    spawn({ 0, 0, 0 }, { metrics = { accel_time = 0, ground_acceleration = 5000 } }),
    { move = AHEAD },
    3
  )
  t.near(crate.position.z, -2, 0.03)
end)

scenario("a character runs through 1 kg balls at nearly full speed", function(world, spawn)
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
  "two characters spawned at one point separate, and two at 40 m/s do not pass through each other",
  function(world, spawn)
    support.floor(world)
    local overlapping, head_on =
      { spawn { 9, 0, 0 }, spawn { 9, 0, 0 } }, { spawn { 0, 0, 3 }, spawn { 0, 0, -3 } }
    head_on[1]:knockback(AHEAD * 40)
    head_on[2]:knockback(AHEAD * -40)
    world:run(2)
    -- Two capsules that touch are 0.7 m apart. 2 cm of overlap is allowed.
    t.less(0.68, overlapping[1].position:distance(overlapping[2].position))
    t.less(0.68, head_on[1].position.z - head_on[2].position.z)
  end
)

scenario(
  "on a rope a character swings to the other side, and never above its starting height",
  { models = { "dynamic", "force" } },
  function(world, spawn)
    local character, lowest_x = spawn { 3, 0, 0 }, 0
    world:joint {
      type = "distance",
      a = character,
      anchor = character.body.position,
      anchor_b = { 0, 4.9, 0 },
    }
    hold(character, {}, 10, function()
      lowest_x = math.min(lowest_x, character.position.x)
      t.less(character.position.y, 0.01)
    end)
    t.less(lowest_x, -2)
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
