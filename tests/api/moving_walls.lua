-- Walls that move or turn toward a body keep it on its own side, and give it only their own speed.

local nadir = require "nadir"
local containers = require "containers"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local RATES = { 30, 60, 120, 240 }
local EVERY_RATE = { rates = RATES }
local SPACE = { rates = RATES, gravity = { 0, 0, 0 } }
local G = 9.81

-- Adds one body of each shape, with the sizes in turn, at rest inside a drum.
local function fill(world, drum, sizes)
  local bodies, places = {}, drum:places()
  for i = 1, 6 * #sizes do
    local size = sizes[(i - 1) // 6 + 1]
    bodies[i] = world:body {
      shape = support.shapes(size)[(i - 1) % 6 + 1],
      position = places[i],
      bullet = i % 4 == 0,
    }
  end
  return bodies
end

local drums = {}
for i, build in ipairs(containers.BUILDS) do
  for k, spin in ipairs { 4, 8, 16 } do
    local drive = containers.DRIVES[(i + k) % 3 + 1]
    drums[#drums + 1] = {
      name = ("%s, %d rad/s, by %s"):format(
        build,
        spin,
        build == "dynamic" and "velocity" or drive
      ),
      build = build,
      drive = drive,
      sides = 8,
      paddles = 4,
      spin = (k == 2 and vec3(0.6, 0, 0.8) or vec3(0, 0, 1)) * spin,
      offset = k == 1 and vec3(1, 0.5, 0) or nil,
    }
  end
end

t.cases("bodies from 1 to 40 cm stay in a turning drum", drums, EVERY_RATE, function(world, case)
  local drum = containers.drum(world, case)
  -- A wall that does not bounce gives a body its own speed. A paddle also slings it outward, at up
  -- to the same speed again, and a fall across the drum adds the rest.
  local limit = math.sqrt(2) * drum:wall_speed() + math.sqrt(2 * G * 6)
  drum:hold(world, fill(world, drum, { 0.01, 0.08, 0.4 }), 1, function(body)
    t.less(body.velocity:length(), limit, "speed")
  end)
end)

t.cases(
  "a body that rides a drum lies on the wall and turns with it",
  {
    { name = "mesh", build = "mesh" },
    { name = "compound", build = "compound" },
    { name = "bodies", build = "bodies", drive = "move_to" },
  },
  SPACE,
  function(world, case)
    case.spin, case.friction = vec3(0, 0, 8), 1
    local drum, size = containers.drum(world, case), 0.08
    local start = vec3(drum.radius - size / 2, 0, 0)
    local cube = world:body {
      shape = nadir.box(size, size, size),
      position = start,
      velocity = drum.spin:cross(start),
      angular_velocity = drum.spin,
    }
    drum:hold(world, { cube }, 2, function(_, clearance)
      t.near(clearance, size / 2, 0.005, "height above the wall")
      -- A wall that is moved to a pose has the velocity of the middle of the tick.
      t.near(
        cube.velocity,
        drum.spin:cross(cube.position),
        0.1 + 8 ^ 2 * drum.radius * world.dt / 2
      )
    end)
    t.near(cube.position, drum.body.rotation * drum.piece.rotation:inverse() * start, 0.05)
  end
)

t.cases(
  "bodies stay in a shaken box",
  {
    { name = "mesh", build = "mesh", drive = "platform" },
    { name = "bodies", build = "bodies", drive = "move_to" },
    { name = "dynamic", build = "dynamic" },
  },
  EVERY_RATE,
  function(world, case)
    case.sides, case.radius, case.length, case.thickness = 4, 0.5, 1, 0.005
    case.shake, case.period = vec3(0.6, 0.4, 0.2), 0.2
    local box = containers.drum(world, case)
    box:hold(world, fill(world, box, { 0.01, 0.1 }), 1)
    t.equal(#world:bodies(), 12 + #box.drivers)
  end
)

local SWINGS = {
  { name = "box, 10 rad/s", shape = nadir.box(4, 0.02, 1), spin = 10 },
  { name = "box, 30 rad/s", shape = nadir.box(4, 0.02, 1), spin = 30 },
  { name = "mesh, 30 rad/s", shape = support.box_mesh(4, 0.02, 1), spin = 30 },
  { name = "dynamic, 30 rad/s", shape = nadir.box(4, 0.02, 1), spin = 30, mass = 1e6 },
}

t.cases("a swung bat sends a still body off at its own speed", SWINGS, SPACE, function(world, case)
  for i = 1, 12 do
    local bat = world:body {
      type = case.mass and "dynamic" or "kinematic",
      shape = case.shape,
      mass = case.mass,
      angular_velocity = { 0, 0, case.spin },
      friction = 0,
    }
    local angle, radius = 0.2 + i / 10, 1.5
    local turn = quat.axis_angle({ 0, 0, 1 }, angle)
    local body = world:body {
      shape = support.shapes(i <= 6 and 0.01 or 0.1)[(i - 1) % 6 + 1],
      position = turn * vec3(radius, 0, 0),
      rotation = turn,
      friction = 0,
    }
    -- With no friction, the body slides out along the bat as r = r0 cosh(w t). It leaves the tip, at
    -- R = 2 m, with w R across the bat and w sqrt(R^2 - r0^2) along it.
    world:run((angle + 1.5) / case.spin + 2 * world.dt, function()
      local at = bat.rotation:inverse() * body.position
      t.ok(at.y > 0 or at:length() > 1.95, "in front of the bat")
    end)
    local expected = case.spin * math.sqrt(2 * 2 ^ 2 - radius ^ 2)
    local speed = body.velocity:length()
    t.less(0.9 * case.spin * radius, speed, body.shape.kind)
    t.less(speed, 1.1 * expected, body.shape.kind)
    bat:destroy()
    body:destroy()
  end
end)

local PROPELLERS = {
  { name = "20 rad/s", spin = 20 },
  { name = "100 rad/s", spin = 100 },
  { name = "500 rad/s", spin = 500 },
}

local function add_propeller(world, shape, spin)
  world:body { type = "kinematic", shape = shape, angular_velocity = { 0, 0, spin } }
end

t.cases("a propeller does not strike what it only passes", PROPELLERS, SPACE, function(world, case)
  add_propeller(world, nadir.box(2, 0.1, 0.02), case.spin)
  local bodies = {}
  for i, shape in ipairs(support.shapes(0.04)) do
    for _, at in ipairs { vec3(1.06, 0, 0), vec3(0.6, 0, 0.06) } do
      at = quat.axis_angle({ 0, 0, 1 }, i) * at
      bodies[#bodies + 1] = world:body { shape = shape, position = at }
    end
  end
  world:run(1)
  -- The blade's speed differs across a body, which can nudge it by a tenth of the tip's speed.
  for _, body in ipairs(bodies) do
    t.less(body.velocity:length(), 0.1 * case.spin, body.shape.kind)
  end
end)

t.cases("a propeller strikes what lies in its disc", PROPELLERS, SPACE, function(world, case)
  add_propeller(world, nadir.box(2, 0.02, 0.2), case.spin)
  for i, shape in ipairs(support.shapes(0.02)) do
    local body =
      world:body { shape = shape, position = quat.axis_angle({ 0, 0, 1 }, i) * vec3(0.6, 0, 0) }
    world:run(0.5)
    -- The blade's speed at the body is 0.6 w, and it can sling the body up to sqrt(2) w. With over
    -- a radian in a tick, the body is still struck, but at a speed that is only roughly right.
    local is_exact = case.spin * world.dt < 1
    t.ok(body.position:length() > 1 or math.abs(body.position.z) > 0.1, "out of the disc")
    t.less(is_exact and 0.5 * case.spin or 0, body.velocity:length(), shape.kind)
    t.less(body.velocity:length(), (is_exact and math.sqrt(2) or 2) * case.spin, shape.kind)
    body:destroy()
  end
end)

t.scenario("a crate that is thrown at the ground keeps what is in it", EVERY_RATE, function(world)
  support.floor(world)
  local description = { build = "dynamic", sides = 4, radius = 0.5, length = 1, thickness = 0.01 }
  description.position, description.rotation = vec3(0, 3, 0), support.random_rotation()
  local crate = containers.drum(world, description)
  crate.drivers = {}
  crate.body.mass, crate.body.gravity_scale, crate.body.restitution = 50, 1, 0.5
  local bodies = fill(world, crate, { 0.01, 0.05 })
  crate.body.velocity, crate.body.angular_velocity = { 10, -40, 0 }, { 3, 0, 10 }
  crate:hold(world, bodies, 3)
  t.less(crate.body.position.y, 20)
end)

t.scenario("a box that is struck takes along a body that sleeps in it", SPACE, function(world)
  local box = containers.drum(world, { build = "dynamic", sides = 4, radius = 0.5, length = 1 })
  box.drivers, box.body.mass = {}, 20
  local ball = world:body { shape = nadir.sphere(0.02), position = { 0.3, 0.4, 0.4 } }
  world:run(1)
  t.ok(not ball.awake)
  world:body {
    shape = nadir.sphere(0.3),
    mass = 2000,
    position = { -3, 0, 0 },
    velocity = { 60, 0, 0 },
  }
  box:hold(world, { ball }, 0.5)
  t.near(ball.velocity.x, 60 * 2000 / 2020, 1, "the speed that keeps the momentum")
end)

t.cases(
  "a heavy body does not press a tiny one out of a container",
  {
    { name = "mesh", build = "mesh" },
    { name = "compound", build = "compound" },
  },
  EVERY_RATE,
  function(world, case)
    case.sides, case.thickness = 4, 0.002
    local box = containers.drum(world, case)
    local bodies = {}
    for i, shape in ipairs(support.shapes(0.01)) do
      bodies[i] = world:body { shape = shape, position = { 0.05 * i - 0.2, -1.99, 0.03 * (i % 3) } }
    end
    world:body { shape = nadir.box(0.5, 0.5, 0.5), position = { 0, -1.5, 0 }, density = 8000 }
    box:hold(world, bodies, 2)
    t.equal(#world:bodies(), 8)
  end
)

t.cases(
  "a piston that closes on the floor pushes nothing through it",
  {
    { name = "mesh", build = "mesh" },
    { name = "compound", build = "compound" },
  },
  EVERY_RATE,
  function(world, case)
    local drum = containers.drum(world, case)
    world:body {
      type = "kinematic",
      shape = nadir.box(5, 0.05, 5),
      position = { 0, 1.2, 0 },
      velocity = { 0, -3, 0 },
    }
    drum:hold(world, fill(world, drum, { 0.01, 0.3 }), 1.3)
    t.equal(#world:bodies(), 14)
  end
)

t.cases("bodies stay in a drum that turns 10 radians in a tick", {
  { name = "mesh", build = "mesh" },
  { name = "compound", build = "compound" },
}, { rates = { 30, 60 } }, function(world, case)
  case.sides, case.paddles, case.spin = 8, 2, vec3(0, 0, 10 / world.dt)
  local drum = containers.drum(world, case)
  drum:hold(world, fill(world, drum, { 0.1 }), 30 * world.dt)
  t.equal(#world:bodies(), 7)
end)

t.scenario("a full drum gives the same result on any number of threads", function()
  local function hash_with(threads)
    local world, shapes = nadir.world { threads = threads }, support.shapes(0.05)
    local drum = containers.drum(world, { build = "dynamic", paddles = 4, spin = vec3(0, 0, 8) })
    for i = 0, 599 do
      world:body {
        shape = shapes[i % 6 + 1],
        position = vec3(i % 10 - 4.5, i // 10 % 10 - 4.5, i // 100 - 2.5) * 0.2,
        velocity = { 0, -20, 0 },
      }
    end
    drum:hold(world, {}, 0.25)
    return world:hash()
  end
  t.equal(hash_with(3), hash_with(1))
end)
