-- Bodies in free motion (forces, inertia, drag and kinematic movement), their properties, and the
-- world's clock, body list, ray casts and snapshots.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat, SPACE = nadir.vec3, nadir.quat, support.SPACE
local cube = nadir.box(1, 1, 1)

t.scenario("each force mode changes a body's velocity by the right amount", SPACE, function(world)
  -- The speed that a push of 6 gives a 2 kg body, in one tick of 1/60 s.
  for mode, speed in pairs {
    force = 6 / 2 / 60,
    acceleration = 6 / 60,
    impulse = 6 / 2,
    velocity_change = 6,
  } do
    local body = world:body { shape = cube, mass = 2, angular_drag = 0 }
    body:add_force({ 6, 0, 0 }, mode)
    body:add_torque({ 0, 6, 0 }, mode)
    -- A force lasts for one tick, so the other four ticks must add nothing.
    world:step(5)
    local by_mass = mode == "force" or mode == "impulse"
    t.near(body.velocity, { speed, 0, 0 }, 1e-5, mode)
    -- A unit cube's moment of inertia is its mass / 6.
    t.near(body.angular_velocity, { 0, by_mass and speed * 6 or speed, 0 }, 1e-5, mode)
    body:destroy()
  end
end)

t.scenario("an impulse at a point turns a body by its full inertia tensor", SPACE, function(world)
  -- One 1 x 2 x 3 m block is made in two ways: as a rotated box, and as a hull of rotated points.
  local rotation, offset = quat.axis_angle({ 1, 2, 3 }, 1), vec3(5, 0, 0)
  local corners = support.box_corners(1, 2, 3)
  for i, corner in ipairs(corners) do
    corners[i] = rotation * corner + offset
  end
  local impulse, arm = vec3(3, -1, 2), vec3(0.2, 0.9, -0.4)
  -- A box's principal moments are m (b^2 + c^2) / 12, which for 12 kg are 13, 10 and 5.
  local spin = rotation * (rotation:inverse() * arm:cross(impulse) / vec3(13, 10, 5))
  for _, fields in ipairs {
    { shape = nadir.box(1, 2, 3), rotation = rotation },
    { shape = nadir.hull(corners), position = -offset },
  } do
    fields.mass = 12
    local body = world:body(fields)
    t.near(body.world_center_of_mass, { 0, 0, 0 }, 1e-5)
    body:add_force_at(impulse, arm, "impulse")
    t.near(body.angular_velocity, spin, 1e-4)
    t.near(body:point_velocity(arm), impulse / 12 + spin:cross(arm), 1e-4)
  end
end)

t.scenario("a capsule's inertia is that of a cylinder and two caps", SPACE, function(world)
  -- The reference sums thin discs along the axis. A disc of radius r at height y has a mass in
  -- proportion to r^2. For each unit of mass, its axial moment is r^2 / 2, and its transverse
  -- moment is r^2 / 4 + y^2.
  local mass, axial, transverse = 0, 0, 0
  for y = -0.99995, 1, 1e-4 do
    local r2 = 0.25 - math.max(math.abs(y) - 0.5, 0) ^ 2
    mass, axial, transverse = mass + r2, axial + r2 * r2 / 2, transverse + r2 * (r2 / 4 + y * y)
  end
  local body = world:body { shape = nadir.capsule(0.5, 2), mass = 1 }
  body:add_torque({ 1, 1, 0 }, "impulse")
  t.near(body.angular_velocity, { mass / transverse, mass / axial, 0 }, 1e-3)
end)

t.scenario(
  "a body turns about its centre of mass, and its position is its origin",
  SPACE,
  function(world)
    local corners = support.box_corners(1, 1, 1)
    for i, corner in ipairs(corners) do
      corners[i] = corner + { 2, 0, 0 }
    end
    local body = world:body {
      shape = nadir.hull(corners),
      angular_velocity = { 0, math.pi, 0 },
      angular_drag = 0,
    }
    world:run(1)
    -- Half a turn about the centre of mass, at x = 2, carries the origin from x = 0 to x = 4.
    t.near(body.position, { 4, 0, 0 }, 1e-3)
    t.near(body:to_world { 2, 0, 0 }, { 2, 0, 0 }, 1e-4)
    t.near(body:to_local { 0, 1, 0 }, { 4, 1, 0 }, 1e-3)
    t.near(body.forward, { 0, 0, 1 }, 1e-3)
    t.near(body.right, { -1, 0, 0 }, 1e-3)
  end
)

for _, rate in ipairs { 30, 60, 240 } do
  local space = { gravity = { 0, 0, 0 }, rate = rate }

  t.scenario(("drag decays speed as exp(-drag t), at %d Hz"):format(rate), space, function(world)
    local body = world:body {
      shape = cube,
      velocity = { 10, 0, 0 },
      angular_velocity = { 0, 4, 0 },
      drag = 2,
      angular_drag = 0.5,
    }
    world:run(1)
    t.near(body.velocity.x, 10 * math.exp(-2), 1e-3)
    t.near(body.angular_velocity.y, 4 * math.exp(-0.5), 1e-3)
    world.gravity, body.gravity_scale = { 0, -10, 0 }, 0.5
    world:run(8)
    -- Terminal speed is gravity * gravity_scale / drag.
    t.near(body.velocity.y, -5 / 2, 1e-3, "terminal speed")
  end)

  -- Rotation about the axis of the middle moment of inertia is unstable (the tennis racket
  -- theorem).
  for _, speed in ipairs { 1, 10, 60 } do
    t.scenario(
      ("spun at %d rad/s about its intermediate axis, a block flips and keeps its momentum, at %d Hz"):format(
        speed,
        rate
      ),
      space,
      function(world)
        local inertia = vec3(13, 10, 5)
        local body = world:body {
          shape = nadir.box(1, 2, 3),
          mass = 12,
          angular_velocity = vec3(0.02, 1, 0.02) * speed,
          angular_drag = 0,
        }
        local function momentum()
          return body.rotation * (body.rotation:inverse() * body.angular_velocity * inertia)
        end
        local initial_momentum, energy, lowest_up =
          momentum(), momentum():dot(body.angular_velocity), 1
        world:run(60 / speed, function()
          lowest_up = math.min(lowest_up, body.up.y)
          t.near(momentum(), initial_momentum, 0.02 * initial_momentum:length(), "angular momentum")
        end)
        t.less(lowest_up, -0.95, "the block turned over")
        t.near(momentum():dot(body.angular_velocity), energy, 0.002 * energy, "energy")
      end
    )
  end
end

t.scenario("slow drift is neither put to sleep nor lost far from the origin", SPACE, function(world)
  local body = world:body { shape = cube, position = { 1e5, 0, 0 }, velocity = { 0.001, 0, 0 } }
  world:run(10)
  t.near(body.position.x, 1e5 + 0.01, 1e-6)
end)

t.scenario("huge forces leave every body finite", function(world)
  support.floor(world)
  local resting = world:body { shape = cube, position = { 20, 0.5, 0 } }
  local tiny =
    world:body { shape = nadir.box(0.001, 0.002, 0.1), position = { 0, 1, 0 }, mass = 1e-9 }
  world:run(1, function()
    tiny:add_force_at({ 1e30, 1e30, 0 }, { 1e8, 0, 1e8 })
  end)
  -- A body's speed is capped at 10,000 m/s.
  t.less(tiny.velocity:length(), 10001)
  t.near(resting.position, { 20, 0.5, 0 }, 0.001)
end)

t.scenario("a kinematic body keeps its velocity, and move_to arrives and stops", function(world)
  local lift = world:body { type = "kinematic", shape = cube, velocity = { 0, 2, 0 } }
  lift:add_force({ 1e6, 0, 0 }, "impulse")
  world:run(2)
  t.near(lift.position, { 0, 4, 0 }, 1e-4)
  local from, rotation = lift.position, quat.axis_angle({ 0, 1, 0 }, 0.1)
  lift:move_to(from + { 0.5, 0, 0 }, rotation)
  world:step()
  t.equal(lift.position, from + { 0.5, 0, 0 })
  -- The move is 0.5 m and 0.1 rad, in one tick of 1/60 s.
  t.near(lift.velocity, { 30, 0, 0 }, 1e-4)
  t.near(lift.angular_velocity, { 0, 6, 0 }, 1e-4)
  world:step(3)
  t.equal(lift.position, from + { 0.5, 0, 0 })
  t.near(lift.forward, rotation * vec3(0, 0, -1), 1e-6)
  t.equal(lift.velocity, { 0, 0, 0 })
end)

t.scenario("a body's properties have their defaults, and read back as set", function(world)
  local body = world:body { shape = cube }
  for name, default in pairs {
    type = "dynamic",
    density = 1000,
    friction = 0.6,
    restitution = 0,
    drag = 0,
    angular_drag = 0.05,
    gravity_scale = 1,
    layer = "default",
  } do
    t.equal(body[name], default, name)
  end
  t.ok(body.shape == cube and body.world == world)
  t.equal(body.gravity, world.gravity)
  t.equal(world.gravity, { 0, -9.81, 0 })
  t.equal(world:body({ type = "kinematic", shape = cube }).layer, "ground")
  for name, value in pairs {
    mass = 7.3,
    friction = 0,
    layer = "debris",
    name = "renamed",
    color = vec3(0.1, 0.2, 1),
  } do
    body[name] = value
    t.equal(body[name], value, name)
  end
  body.density = 2
  t.equal(body.mass, 2)
end)

t.scenario("time is counted in whole ticks", { rate = 50 }, function(world)
  local seen = {}
  world:run(0.055, function()
    seen[#seen + 1] = world.tick
  end)
  t.equal(seen, { 0, 1, 2 })
  world:step(47)
  t.equal({ world.tick, world.time, world.dt }, { 50, 1, 0.02 })
end)

t.scenario("bodies are listed and found in the order they were made", function(world)
  local a, b =
    world:body { shape = cube, name = "twin" }, world:body { shape = cube, name = "twin" }
  t.equal(world:find "twin", a)
  a:destroy()
  local c = world:body { shape = cube, name = "twin" }
  t.equal(world:bodies(), { b, c })
  t.equal(world:find "twin", b)
  b.name = "other"
  t.equal({ world:find "twin", world:find "other" }, { c, b })
end)

t.scenario(
  "the _xyz methods agree with the vector methods, and allocate nothing",
  SPACE,
  function(world)
    local wall = world:body { type = "static", shape = cube, position = { 0, 0, -5 } }
    local body = world:body { shape = cube, mass = 6, position = { 0, 0.25, 0 } }
    local filter = { ignore = { body }, layers = { "ground" } }
    body:add_force_xyz(6, 0, 0, "impulse")
    body:add_force_at_xyz(0, 0, 6, 1, 0.25, 0, "impulse")
    body:add_torque_xyz(2, 0, 0, "impulse")
    -- The cube's mass is 6 and its moment of inertia 1. The second impulse acts 1 m off centre.
    t.near({ body:velocity_xyz() }, { 1, 0, 1 }, 1e-6)
    t.near({ body:angular_velocity_xyz() }, { 2, -6, 0 }, 1e-5)
    t.equal({ body:point_velocity_xyz(1, 2, 3) }, body:point_velocity { 1, 2, 3 })
    t.equal({ body:to_local_xyz(body:to_world_xyz(1, 2, 3)) }, { 1, 2, 3 })
    t.equal({ world:raycast_xyz(0, 0, 3, 0, 0, -1, 10, filter) }, { wall, 7.5, 0, 0, 1 })

    local function work()
      local x, y, z = body:position_xyz()
      body:add_force_at_xyz(1, 0, 0, x, y, z)
      world:raycast_xyz(x, y, z, 0, 0, -1, 10, filter)
      world:step()
    end
    collectgarbage "stop"
    work()
    local before = collectgarbage "count"
    for _ = 1, 100 do
      work()
    end
    local after = collectgarbage "count"
    collectgarbage "restart"
    t.equal(after, before)
  end
)

t.scenario("rays find the nearest body that passes the filter", function(world)
  local floor = support.floor(world)
  local ball = world:body { shape = nadir.sphere(1), position = { 0, 3, 0 }, layer = "ball" }
  local car = world:spawn("vehicles.hover_car", { position = { 0, 7, 0 } })
  local function cast(filter, distance)
    return world:raycast({ 0, 10, 0 }, { 0, -2, 0 }, distance or 100, filter)
  end
  t.equal(cast().body, car.body)
  local hit = cast { ignore = car }
  t.equal(hit.body, ball)
  t.near(hit.distance, 6, 1e-5)
  t.near(hit.point, { 0, 4, 0 }, 1e-5)
  t.near(hit.normal, { 0, 1, 0 }, 1e-5)
  t.equal(cast({ layers = { "ground", "unused" } }).body, floor)
  t.equal(
    cast({ ignore = { car, ball, ball, ball, ball, ball, ball, ball, ball, ball } }).body,
    floor
  )
  t.equal(cast({ layers = "ground" }, 9.99), nil)
  t.equal(world:raycast({ 0, 3, 0 }, { 0, -1, 0 }, 10).body, floor, "from inside the ball")
  ball.position = { 50, 3, 0 }
  t.near(
    world:raycast({ 50, 1e6, 0 }, { 0, -1, 0 }, 2e6).point,
    { 50, 4, 0 },
    1e-4,
    "after the ball has moved, from 1,000 km away"
  )
end)

t.scenario(
  "a restored world replays exactly, with its old bodies and not its new ones",
  function(world)
    support.floor(world)
    for i = 1, 40 do
      world:body {
        shape = support.shapes(1)[i % 4 + 1],
        position = { i % 3, i, 0 },
        rotation = support.random_rotation(),
        name = "b" .. i,
      }
    end
    local car = world:spawn("vehicles.hover_car", { position = { 9, 1, 0 } })
    world:run(1.5)
    local snapshot, removed = world:snapshot(), world:find "b3"
    world:step(100)
    local hash = world:hash()
    removed:destroy()
    car:destroy()
    local added_later = world:body { shape = cube, name = "b3" }
    world:step(7)
    t.ok(world:hash() ~= hash)
    world:restore(snapshot)
    t.ok(removed.valid and car.valid and not added_later.valid and world:find "b3" == removed)
    world:step(100)
    t.equal(world:hash(), hash)
  end
)
