-- Contacts between bodies, and between bodies and meshes: resting, sliding, bouncing, sleeping and
-- waking.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat, SPACE = nadir.vec3, nadir.quat, support.SPACE
local cube, G = nadir.box(1, 1, 1), 9.81

local function static(world, shape, position, friction)
  return world:body { type = "static", shape = shape, position = position, friction = friction }
end

-- Each function builds flat ground at y = 0 from a different kind of shape, since each kind has
-- seams or contact features of its own.
local GROUNDS = {
  box = function(world, friction)
    support.floor(world, friction)
  end,
  hull = function(world, friction)
    static(world, nadir.hull(support.box_corners(60, 2, 60)), { 0, -1, 0 }, friction)
  end,
  ["flush boxes"] = function(world, friction)
    for x = -10, 30, 2 do
      static(world, nadir.box(2, 1, 20), { x, -0.5, 0 }, friction)
    end
  end,
  mesh = function(world, friction)
    static(world, support.terrain(40, 1.5), nil, friction)
  end,
  heightfield = function(world, friction)
    local flat = nadir.heightfield {
      columns = 60,
      rows = 40,
      cell = 0.7,
      heights = function()
        return 0
      end,
    }
    static(world, flat, nil, friction)
  end,
  ["fine mesh"] = function(world, friction)
    static(world, support.terrain(100, 0.25), nil, friction)
  end,
}

for _, ground in ipairs { "box", "hull", "flush boxes", "mesh", "heightfield", "fine mesh" } do
  t.scenario(
    "every shape, dropped at an angle, comes to rest on ground: " .. ground,
    function(world)
      GROUNDS[ground](world)
      -- For each of `support.shapes`, the heights at which its origin can rest, one for each way to
      -- lie.
      local bodies, heights =
        {}, { { 0.5 }, { 0.25, 0.5 }, { 0.5 }, { 0.35, 0.5, 0.6 }, { 0.4, 0.5 }, { 0.5 } }
      for i = 0, 15 do
        local position = { i % 4 * 4 - 6 + math.random(), 2, i // 4 * 4 - 6 + math.random() }
        bodies[i] = world:body {
          shape = support.shapes(1)[i % 6 + 1],
          position = position,
          rotation = support.random_rotation(),
          angular_drag = 1,
        }
      end
      world:run(14)
      for i, body in pairs(bodies) do
        local height_error = math.huge
        for _, height in ipairs(heights[i % 6 + 1]) do
          height_error = math.min(height_error, math.abs(body.position.y - height))
        end
        t.less(height_error, 0.002, body.shape.kind .. " height")
        t.ok(not body.awake, body.shape.kind .. " asleep")
      end
    end
  )

  for _, speed in ipairs { 0.3, 5 } do
    t.scenario(
      ("frictionless shapes at %g m/s slide smoothly on ground: %s"):format(speed, ground),
      function(world)
        GROUNDS[ground](world, 0)
        local bodies = {}
        for i, shape in ipairs(support.shapes(0.2)) do
          local rotation = shape.kind == "capsule" and quat.axis_angle({ 0, 0, 1 }, math.pi / 2)
            or nil
          local height = rotation and 0.05 or shape.max.y
          bodies[world:body {
            shape = shape,
            position = { -0.03 * i, height, 1.5 * i - 4.5 },
            rotation = rotation,
            velocity = { speed, 0, 0 },
            friction = 0,
          }] =
            height
        end
        world:run(math.min(12 / speed, 12), function()
          for body, height in pairs(bodies) do
            t.near(body.position.y, height, 0.002, body.shape.kind .. " height")
            t.near(body.velocity.x, speed, 0.01 * speed, body.shape.kind .. " speed")
          end
        end)
      end
    )
  end
end

t.scenario(
  "every pair of solid shapes collides, and none passes into another",
  SPACE,
  function(world)
    for i, a in ipairs(support.shapes(1)) do
      for k, b in ipairs(support.shapes(1)) do
        local at = vec3(0, 10 * i, 10 * k)
        local left =
          world:body { shape = a, position = at - { 2, 0, 0 }, velocity = { 3, 0, 0 }, mass = 1 }
        local right = world:body { shape = b, position = at, mass = 2 }
        world:run(1)
        -- With no restitution, 1 kg at 3 m/s and 2 kg at rest move on together at 1 m/s.
        t.near(left.velocity + right.velocity * 2, { 3, 0, 0 }, 1e-4, "momentum")
        t.near(right.velocity, { 1, 0, 0 }, 0.03, a.kind .. " into " .. b.kind)
        t.less(a.max.x + b.max.x - 0.002, right.position:distance(left.position))
        left:destroy()
        right:destroy()
      end
    end
  end
)

t.scenario("an elastic collision of equal masses exchanges their velocities", SPACE, function(world)
  for i, shape in ipairs(support.shapes(1)) do
    local left = world:body {
      shape = shape,
      position = { -2, 5 * i, 0 },
      velocity = { 4, 0, 0 },
      restitution = 1,
    }
    local right = world:body { shape = shape, position = { 0, 5 * i, 0 }, velocity = { -1, 0, 0 } }
    world:run(1)
    t.near(left.velocity, { -1, 0, 0 }, 0.01, shape.kind)
    t.near(right.velocity, { 4, 0, 0 }, 0.01, shape.kind)
    t.less(right.angular_velocity:length(), 0.02, shape.kind)
  end
end)

t.scenario("a bouncing ball never gains height, and comes to rest", function(world)
  static(world, support.terrain(4, 2))
  local ball = world:body { shape = nadir.sphere(0.5), position = { 0, 3, 0 }, restitution = 0.9 }
  world:run(20, function()
    -- This is the height that the ball's total energy could reach.
    t.less(ball.position.y + ball.velocity.y ^ 2 / (2 * G), 3.001)
  end)
  t.ok(not ball.awake)
end)

t.scenario(
  "a sliding box stops in v^2 / (2 mu g), with friction the average of the two",
  function(world)
    support.floor(world, 0.2)
    local box =
      world:body { shape = cube, position = { 0, 0.5, 0 }, velocity = { 3, 0, 4 }, friction = 0.6 }
    world:run(3)
    -- The speed is 5 m/s, in the direction (0.6, 0, 0.8), and mu is (0.2 + 0.6) / 2.
    local distance = 25 / (2 * 0.4 * G)
    t.near(box.position, { 0.6 * distance, 0.5, 0.8 * distance }, 0.02 * distance)
  end
)

t.scenario("friction stops a box that spins on the floor", function(world)
  support.floor(world)
  local box = world:body {
    shape = cube,
    position = { 0, 0.5, 0 },
    angular_velocity = { 0, 10, 0 },
    angular_drag = 0,
  }
  world:run(0.2)
  -- Friction acts at the corners, sqrt(1/2) m from the axis, and the moment of inertia is m / 6. So
  -- the spin falls by mu g sqrt(1/2) * 6 rad/s each second.
  t.near(box.angular_velocity.y, 10 - 0.2 * 0.6 * G * math.sqrt(0.5) * 6, 0.2)
  world:run(2)
  t.ok(not box.awake)
end)

t.scenario(
  "nothing gains energy rolling and tumbling over hills",
  { sleep = false },
  function(world)
    static(
      world,
      support.terrain(80, 1, function(x, z)
        return 2 * math.sin(0.2 * x) * math.cos(0.2 * z) + (x * x + z * z) / 100
      end)
    )
    local initial_energy = {}
    for i = 1, 25 do
      local position = vec3(i % 5 * 9 - 18, 13, (i - 1) // 5 * 9 - 18)
      local body = world:body {
        shape = support.shapes(1)[i % 6 + 1],
        position = position,
        rotation = support.random_rotation(),
        friction = i % 2 * 0.6,
      }
      initial_energy[body] = G * position.y
    end
    world:run(15, function()
      for body, energy in pairs(initial_energy) do
        t.less(
          G * body.position.y + body.velocity:dot(body.velocity) / 2,
          energy + 0.01,
          body.shape.kind
        )
        t.ok(
          world:raycast(body.position, { 0, -1, 0 }, 30, { layers = "ground" }),
          "above the ground"
        )
      end
    end)
  end
)

t.scenario("a box that overhangs a ledge stays, until its centre is past the edge", function(world)
  for i, ledge in ipairs { nadir.box(4, 4, 4), support.box_mesh(4, 4, 4) } do
    static(world, ledge, { -2, -2, 10 * i })
    local safe = world:body { shape = cube, position = { -0.05, 0.6, 10 * i - 1 } }
    local tipping = world:body { shape = cube, position = { 0.05, 0.6, 10 * i + 1 } }
    world:run(3)
    t.near(safe.position, { -0.05, 0.5, 10 * i - 1 }, 0.005, ledge.kind)
    t.less(tipping.position.y, -3, ledge.kind)
  end
end)

t.scenario("a plank rests across the peaks of a mesh, and a ball in its valley", function(world)
  static(
    world,
    support.terrain(8, 1, function(x)
      return x % 2
    end)
  )
  local plank = world:body { shape = nadir.box(4, 0.2, 1), position = { 0, 1.3, 2 } }
  local log = world:body {
    shape = nadir.capsule(0.2, 4),
    position = { 0, 1.3, 0 },
    rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
  }
  local ball = world:body { shape = nadir.sphere(0.3), position = { 0.3, 1.5, -2.5 } }
  world:run(4)
  t.near(plank.position, { 0, 1.1, 2 }, 0.005)
  t.near(log.position, { 0, 1.2, 0 }, 0.005)
  -- In a right-angled valley, a ball's centre is r sqrt(2) above the crease.
  t.near(ball.position, { 0, 0.3 * math.sqrt(2), -2.5 }, 0.005)
  t.ok(not (plank.awake or log.awake or ball.awake))
end)

t.scenario("a mesh collides only on its front faces", SPACE, function(world)
  static(world, support.terrain(2, 5))
  local rising = world:body { shape = cube, position = { 0, -2, 0 }, velocity = { 0, 3, 0 } }
  world:run(2)
  t.less(3, rising.position.y)
  t.equal(world:raycast({ 3, -1, 3 }, { 0, 1, 0 }, 5), nil)
end)

t.scenario("fast bodies hit thin walls, and fly past corners untouched", SPACE, function(world)
  for i, wall in ipairs { nadir.box(0.01, 4, 4), support.box_mesh(0.01, 4, 4) } do
    static(world, wall, { 0, 0, 10 * i })
    for _, shape in ipairs(support.shapes(0.1)) do
      local hitting =
        world:body { shape = shape, position = { -11, 0, 10 * i }, velocity = { 300, 0, 0 } }
      local missing =
        world:body { shape = shape, position = { -11, 2.06, 10 * i }, velocity = { 300, 0, 0 } }
      world:run(0.2)
      t.less(hitting.position.x, -0.02, shape.kind .. " against a " .. wall.kind)
      t.near(hitting.velocity.x, 0, 0.02 * 300, shape.kind .. " stopped by a " .. wall.kind)
      t.equal(missing.velocity, { 300, 0, 0 }, shape.kind .. " past a " .. wall.kind)
      hitting:destroy()
    end
  end
end)

t.scenario("a 1000 kg cube rests on a 10 kg one", function(world)
  support.floor(world)
  world:body { shape = cube, position = { 0, 0.5, 0 }, mass = 10 }
  local heavy = world:body { shape = cube, position = { 0, 1.5, 0 }, mass = 1000 }
  world:run(5)
  t.near(heavy.position, { 0, 1.5, 0 }, 0.02)
  t.ok(not heavy.awake)
end)

t.scenario("convex bodies spawned inside each other separate gently", SPACE, function(world)
  for i, shape in ipairs { table.unpack(support.shapes(1), 1, 5) } do
    local a = world:body { shape = shape, position = { 0, 0, 10 * i } }
    local b = world:body { shape = shape, position = { 0, 0, 10 * i } }
    world:run(2)
    t.less(0.49, a.position:distance(b.position), shape.kind)
    t.less(a.velocity:length(), 0.5, shape.kind)
  end
end)

-- The solver sorts a dynamic body's contacts into 32 graph colours, and solves any more one by one.
t.scenario("one dynamic body supports 100 crates, more than the solver has colours", function(world)
  support.floor(world)
  world:body { shape = nadir.box(20, 1, 20), position = { 0, 0.5, 0 }, density = 100 }
  for i = 0, 99 do
    world:body {
      shape = cube,
      position = { i % 10 * 1.5 - 7, 1.6, i // 10 * 1.5 - 7 },
      name = "crate" .. i,
    }
  end
  world:run(4)
  for i = 0, 99 do
    t.near(world:find("crate" .. i).position.y, 1.5, 0.005)
    t.ok(not world:find("crate" .. i).awake)
  end
end)

t.scenario("a crate rides a platform, and stays awake while the platform moves", function(world)
  local platform =
    world:body { type = "kinematic", shape = nadir.box(6, 1, 6), position = { 0, -0.5, 0 } }
  local crate = world:body { shape = cube, position = { 2, 0.5, 0 } }
  world:run(2)
  t.ok(not crate.awake and not platform.awake)
  platform.velocity = { 0, 0.01, 0 }
  world:run(10)
  t.near(crate.position, { 2, 0.6, 0 }, 0.002)
  local start = world.time
  world:run(20, function()
    local time = world.time + world.dt - start
    platform:move_to({ time * time, -0.4, 0 }, quat.axis_angle({ 0, 1, 0 }, time * time / 100))
  end)
  t.near(platform:to_local(crate.position), { 2, 1, 0 }, 0.05)
end)

t.scenario("a crate rides a train that speeds up gently to 300 km/h", function(world)
  local train =
    world:body { type = "kinematic", shape = nadir.box(20, 1, 4), position = { 0, -0.5, 0 } }
  local crate = world:body { shape = cube, position = { 0, 0.5, 0 } }
  world:run(60, function()
    train.velocity = { math.min(2 * world.time, 300 / 3.6), 0, 0 }
  end)
  t.near(crate.velocity, { 300 / 3.6, 0, 0 }, 0.01)
  t.near(train:to_local(crate.position), { 0, 1, 0 }, 0.1)
end)

t.scenario("a stack and a slowly rolling ball 100 km out behave as at the origin", function(world)
  local tops, balls = {}, {}
  for i, x in ipairs { 0, 1e5 } do
    static(world, nadir.box(10, 1, 10), { x, -0.5, x })
    balls[i] = world:body {
      shape = nadir.sphere(0.5),
      position = { x, 0.5, x + 3 },
      velocity = { 0.05, 0, 0 },
      angular_velocity = { 0, 0, -0.1 },
      angular_drag = 0,
    }
    for level = 1, 5 do
      tops[i] = world:body { shape = cube, position = { x + 0.05 * level, 1.1 * level - 0.5, x } }
    end
  end
  world:run(5)
  t.near(tops[2].position - { 1e5, 0, 1e5 }, tops[1].position, 1e-3)
  t.ok(not tops[2].awake)
  t.near(balls[1].position, { 0.25, 0.5, 3 }, 1e-3)
  t.near(balls[2].position - { 1e5, 0, 1e5 }, balls[1].position, 1e-5)
end)

-- Each function disturbs a sleeping stack of three cubes, whose top cube must then move.
for name, disturb in pairs {
  ["its support is destroyed"] = function(_, ground)
    ground:destroy()
  end,
  ["its support is teleported"] = function(_, ground)
    ground.position = { 0, -5, 0 }
  end,
  ["its support shrinks"] = function(_, ground)
    ground.shape = nadir.box(10, 0.1, 10)
  end,
  ["its support becomes dynamic"] = function(_, ground)
    ground.type = "dynamic"
  end,
  ["its lowest cube is destroyed"] = function(_, _, bottom)
    bottom:destroy()
  end,
  ["its lowest cube is pushed"] = function(_, _, bottom)
    bottom:add_force({ 0, 15, 0 }, "velocity_change")
  end,
  ["gravity is reversed"] = function(world)
    world.gravity = { 0, 5, 0 }
  end,
  ["a ball hits it"] = function(world)
    world:body { shape = nadir.sphere(0.5), position = { -5, 2.5, 0 }, velocity = { 30, 0, 0 } }
  end,
  ["a kinematic body sweeps into it"] = function(world)
    world:body { type = "kinematic", shape = cube, position = { -2, 2.5, 0 }, velocity = { 4, 0, 0 } }
  end,
  ["a static body is created inside it"] = function(world)
    static(world, cube, { 0.4, 2.5, 0 })
  end,
} do
  t.scenario("a sleeping stack wakes when " .. name, function(world)
    local ground, cubes = static(world, nadir.box(10, 1, 10), { 0, -0.5, 0 }), {}
    static(world, cube, { 50, -0.5, 0 })
    local elsewhere = world:body { shape = cube, position = { 50, 0.5, 0 } }
    for i = 1, 3 do
      cubes[i] = world:body { shape = cube, position = { 0, i - 0.5, 0 } }
    end
    world:run(2)
    t.ok(not cubes[3].awake)
    disturb(world, ground, cubes[1])
    world:run(0.6)
    t.less(0.3, cubes[3].position:distance { 0, 2.5, 0 })
    t.equal(elsewhere.awake, name == "gravity is reversed", "a body elsewhere")
  end)
end

t.scenario("with sleep off, nothing sleeps", { sleep = false }, function(world)
  support.floor(world)
  local box = world:body { shape = cube, position = { 0, 0.5, 0 } }
  world:run(3)
  t.ok(box.awake)
end)
