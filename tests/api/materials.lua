-- How friction and restitution combine in a contact, axis locks, and the layer collision matrix.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local cube, G = nadir.box(1, 1, 1), 9.81

t.scenario("friction uses either body's combine mode, by priority if they differ", function(world)
  local floor = support.floor(world, 0.8)
  -- Each case is the friction that 0.5 and 0.8 must combine to, the box's mode, and the floor's.
  for _, case in ipairs {
    { 0.65 },
    { 0.5, "minimum" },
    { 0.8, "maximum" },
    { 0.4, "multiply" },
    { 0.4, "minimum", "multiply" },
  } do
    floor.friction_combine = case[3]
    local box = world:body {
      shape = cube,
      position = { 0, 0.5, 0 },
      velocity = { 10, 0, 0 },
      friction = 0.5,
      friction_combine = case[2],
    }
    world:run(1)
    -- A sliding box loses mu g of speed each second.
    t.near((10 - box.velocity.x) / G, case[1], 0.01, case[2])
    box:destroy()
  end
end)

t.scenario(
  "restitution uses a body's combine mode, or else the maximum",
  support.SPACE,
  function(world)
    support.floor(world).restitution = 0.8
    for _, case in ipairs { { 0.8 }, { 0.65, "average" }, { 0.5, "minimum" }, { 0.4, "multiply" } } do
      local ball = world:body {
        shape = nadir.sphere(0.5),
        position = { 0, 1, 0 },
        velocity = { 0, -10, 0 },
        restitution = 0.5,
        restitution_combine = case[2],
      }
      world:run(0.2)
      t.near(ball.velocity.y, 10 * case[1], 0.01, case[2])
      ball:destroy()
    end
  end
)

t.scenario("a body locked to a plane stays in it, whatever hits it", function(world)
  support.floor(world)
  local planar = world:body {
    shape = cube,
    position = { 0, 0.5, 0 },
    lock_position = "z",
    lock_rotation = "xy",
    velocity = { 0, 0, 5 },
  }
  local ball = world:body {
    shape = nadir.sphere(0.4),
    position = { -3, 0.8, -2.6 },
    velocity = { 20, 0, 20 },
    mass = 1000,
  }
  planar:add_torque({ 1, 1, 0 }, "velocity_change")
  world:run(3)
  t.less(0.5, planar.position.x)
  t.equal(planar.position.z, 0)
  t.near(planar.forward, { 0, 0, -1 }, 1e-6)
  t.less(ball.velocity:length(), 28)
end)

t.scenario("an upright capsule slides to a stop without falling over", function(world)
  support.floor(world)
  local capsule = world:body {
    shape = nadir.capsule(0.3, 1.8),
    position = { 0, 0.9, 0 },
    velocity = { 5, 0, 0 },
    lock_rotation = true,
    lock_position = "z",
  }
  local fixed_height = world:body { shape = cube, position = { 0, 5, 9 }, lock_position = "y" }
  world:run(2)
  -- The stopping distance is v^2 / (2 mu g).
  t.near(capsule.position, { 25 / (2 * 0.6 * G), 0.9, 0 }, 0.03)
  t.equal({ capsule.up, fixed_height.position.y, capsule.lock_rotation }, { { 0, 1, 0 }, 5, "xyz" })
end)

t.scenario(
  "bodies pass through each other as soon as their layers are set not to collide",
  function(world)
    support.floor(world)
    world:set_collision("ghost", "ghost", false)
    local lower = world:body { shape = cube, position = { 0, 0.5, 0 }, layer = "ghost" }
    local upper = world:body { shape = cube, position = { 0, 2, 0 }, layer = "ghost" }
    world:run(2)
    t.near(upper.position, lower.position, 0.002)
    t.ok(
      not world:collides("ghost", "ghost") and world:collides("ghost", "ground") and not lower.awake
    )
    world:set_collision("ground", "ghost", false)
    world:run(1)
    t.less(lower.position.y, -3)
  end
)
