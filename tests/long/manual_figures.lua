-- Holds the figures that the manual quotes about the simulation. Each scenario's name starts with
-- the page that quotes it, so change that page when a figure here changes.
--
-- A threshold is tried just below and just above its value. A measured figure must round to the
-- digits that the page gives. The figures of docs/hover.md are in hover_figures.lua.

package.path = debug.getinfo(1, "S").source:match "^@(.*)long/" .. "api/?.lua;" .. package.path
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local vec3, quat = nadir.vec3, nadir.quat
local CUBE, BALL = nadir.box(1, 1, 1), nadir.sphere(0.5)
local ZERO, DOWN = vec3(0, 0, 0), vec3(0, -1, 0)

-- Declares a scenario that runs at each tick rate. `fn` is given a function that makes a world at
-- that rate, with any further options.
local function at_each_rate(name, fn)
  t.scenario(name, { rates = walking.RATES }, function(world)
    fn(function(options)
      options = options or {}
      options.rate = world.rate
      return nadir.world(options)
    end)
  end)
end

-- physics.md

-- Stacks ten cubes on a floor, every second one moved aside by `stagger` of its size. Returns how
-- far the top cube is below its starting height after `seconds`, and that cube.
local function stack_sag(world, size, seconds, stagger)
  support.floor(world)
  local top
  for i = 1, 10 do
    top = world:body {
      shape = nadir.box(size, size, size),
      position = vec3((stagger or 0) * (i % 2), i - 0.5, 0) * size,
    }
  end
  world:run(seconds)
  return 9.5 * size - top.position.y, top
end

at_each_rate("physics.md: a stack of ten cubes stands 1 cm low, from 20 cm up", function(new_world)
  for _, size in ipairs { 0.2, 1, 3 } do
    t.near(stack_sag(new_world(), size, 4), 0.01, 0.001, size)
  end
end)

at_each_rate("physics.md: twice the substeps is four times as stiff", function(new_world)
  local world = new_world()
  local stiffer = new_world { substeps = 2 * world.substeps }
  t.near(stack_sag(world, 1, 4) / stack_sag(stiffer, 1, 4), 4, 0.1)
end)

at_each_rate(
  "physics.md: a stack of ten small cubes sinks under 0.7% of its height",
  function(new_world)
    for _, size in ipairs { 0.003, 0.008, 0.022, 0.03, 0.064, 0.18 } do
      local sag, top = stack_sag(new_world(), size, 2, 0.02)
      t.less(sag, 0.007 * 10 * size, size)
      t.equal(top.awake, false, size)
    end
  end
)

at_each_rate("physics.md: a cube on one of a hundredth its mass sinks 1.7 cm", function(new_world)
  local world = new_world()
  support.floor(world)
  world:body { shape = CUBE, position = { 0, 0.5, 0 }, mass = 10 }
  local heavy = world:body { shape = CUBE, position = { 0, 1.5, 0 }, mass = 1000 }
  world:run(5)
  t.near(1.5 - heavy.position.y, 0.017, 0.0005)
end)

at_each_rate("physics.md: an impact slower than 0.5 m/s does not bounce", function(new_world)
  for speed, rebound in pairs { [0.49] = 0, [0.51] = 0.51 } do
    local world = new_world { gravity = ZERO }
    support.floor(world)
    local ball = world:body {
      shape = BALL,
      position = { 0, 0.6, 0 },
      velocity = DOWN * speed,
      restitution = 1,
    }
    world:run(0.5)
    t.near(ball.velocity.y, rebound, 0.001, speed)
  end
end)

at_each_rate("physics.md: overlapping bodies are pushed apart at up to 3 m/s", function(new_world)
  local world = new_world { gravity = ZERO }
  local a = world:body { shape = nadir.sphere(5) }
  local b = world:body { shape = nadir.sphere(5), position = { 1, 0, 0 } }
  local fastest, last = 0, 1
  world:run(2, function()
    local distance = a.position:distance(b.position)
    fastest, last = math.max(fastest, (distance - last) / world.dt), distance
  end)
  t.less(fastest, 3)
  t.less(2.9, fastest)
end)

-- Sleep is checked five times a second, so it can come up to 0.2 s after the half second.
at_each_rate("physics.md: a supported body sleeps after 0.5 s below 2 cm/s", function(new_world)
  local world = new_world()
  support.floor(world, 0)
  local function slider(z, speed)
    local position, velocity = { 0, 0.5, z }, { speed, 0, 0 }
    return world:body { shape = CUBE, friction = 0, position = position, velocity = velocity }
  end
  local fast = slider(0, 0.021)
  -- These start 0.1 s apart, so that a check of sleep finds them at different ages.
  local slow = {}
  for i = 1, 2 do
    local body, start = slider(2 * i, 0.019), world.time
    slow[i] = body
    t.always(function()
      local age = world.time - start
      return age > 0.49 and age < 0.71 or body.awake == (age < 0.5)
    end, "awake for half a second, and then asleep")
    world:run(0.1)
  end
  world:run(2)
  t.equal({ slow[1].awake, slow[2].awake, fast.awake }, { false, false, true })
end)

at_each_rate("physics.md: an unsupported body sleeps only below 0.1 mm/s", function(new_world)
  local world = new_world { gravity = ZERO }
  local slow = world:body { shape = CUBE, velocity = { 0.9e-4, 0, 0 } }
  local fast = world:body { shape = CUBE, velocity = { 1.1e-4, 0, 0 }, position = { 0, 9, 0 } }
  world:run(2)
  t.equal({ slow.awake, fast.awake }, { false, true })
end)

t.scenario("physics.md: a snapshot holds names", function(world)
  local body = world:body { shape = CUBE, name = "before" }
  local snapshot = world:snapshot()
  body.name = "after"
  world:restore(snapshot)
  t.equal({ body.name, world:find "before", (world:find "after") }, { "before", body })
end)

-- characters.md

walking.scenario(
  "characters.md: it pushes a loose body of under half its mass, and steps onto a heavier one",
  function(world, spawn)
    support.floor(world)
    for x, share in pairs { [0] = 0.49, [10] = 0.51 } do
      local character, highest = spawn { x, 0, 0 }, 0
      local slab = world:body {
        shape = nadir.box(2, 0.25, 2),
        mass = share * character.mass,
        position = { x, 0.125, -2 },
      }
      walking.hold(character, { move = walking.AHEAD / 3 }, 1, function()
        highest = math.max(highest, character.position.y)
      end)
      t.near(highest, share < 0.5 and 0 or 0.25, 0.01, share)
      t.equal(slab.position.z < -3, share < 0.5, share)
    end
  end
)

walking.scenario("characters.md: a 1.5 m jump reaches 1.45 m, not 1.55 m", function(world, spawn)
  support.floor(world)
  for x, height in pairs { [0] = 1.45, [20] = 1.55 } do
    walking.block(world, { x - 5, 0, -50 }, { x + 5, height, -1 })
    local character = spawn { x, 0, 0 }
    for _ = 1, 3 do
      walking.hold(character, { move = walking.AHEAD, jump = true }, 1)
      walking.hold(character, { move = walking.AHEAD }, 0.1)
    end
    t.equal(character.position.z < -1, height < 1.5, height)
  end
end)

walking.scenario("characters.md: it falls when it is 0.25 m past an edge", function(world, spawn)
  walking.block(world, { -5, -1, 0 }, { 5, 0, 5 })
  local character = spawn { 0, 0, 0.1 }
  t.ok(walking.hold(character, { move = walking.AHEAD / 60 }, 5, function()
    return not character.grounded
  end))
  t.near(character.position.z, -0.25, 0.005)
end)

walking.scenario("characters.md: a body of ten times its mass crushes it", function(world, spawn)
  support.floor(world)
  local crushes, victims = walking.record(world, "crushed"), {}
  for i, masses in ipairs { 9.9, 10.1 } do
    victims[i] = spawn { 10 * i, 0, 0 }
    world:body {
      shape = nadir.box(3, 0.5, 3),
      mass = masses * victims[i].mass,
      position = { 10 * i, 2.5, 0 },
      lock_rotation = true,
    }
  end
  world:run(1.5)
  t.equal(#crushes, 1)
  t.equal(crushes[1].character, victims[2])
end)

-- gravity.md

t.scenario("gravity.md: a change of 0.1% in gravity wakes a body", function()
  for change, wakes in pairs { [0.0009] = false, [0.0011] = true } do
    local world = nadir.world()
    support.floor(world)
    local field = world:field { kind = "uniform", volume = nadir.box(9, 9, 9), strength = 10 }
    local crate = world:body { shape = CUBE, position = { 0, 0.5, 0 } }
    world:run(2)
    field.strength = 10 * (1 + change)
    world:step()
    t.equal(crate.awake, wakes, change)
  end
end)

t.scenario("gravity.md: a body is lost in space after 3 s", support.SPACE, function(world)
  local losses = walking.record(world, "lost_in_space")
  world:body { shape = BALL }
  world:run(3 - world.dt)
  t.equal(#losses, 0)
  world:step()
  t.equal(#losses, 1)
end)

-- Half the size of each default planet's bounding box, from the options in the page's table.
t.cases(
  "gravity.md: a ready-made planet has its default size",
  {
    sphere = { module = "planets.sphere", extent = { 10, 10, 10 } },
    capsule = { module = "planets.capsule", extent = { 5, 24 / 2, 5 } },
    cube = { module = "planets.cube", extent = { 14 / 2, 14 / 2, 14 / 2 } },
    disc = { module = "planets.disc", extent = { 10, 3 / 2, 10 } },
    torus = { module = "planets.torus", extent = { 12 + 4, 4, 12 + 4 } },
  },
  support.SPACE,
  function(world, case)
    local _, ground = require(case.module)(world, {})
    t.near(ground.shape.max, case.extent, 0.01)
  end
)

t.scenario("gravity.md: a planet's gravity reaches 8 m up", support.SPACE, function(world)
  require "planets.sphere"(world, {})
  t.near(world:gravity_at { 0, 17.9, 0 }, DOWN * 9.81, 1e-5)
  t.equal(world:gravity_at { 0, 18.1, 0 }, ZERO)
end)

t.scenario("gravity.md: the other defaults of planets are as listed", support.SPACE, function()
  for name, defaults in pairs {
    cube = { rounding = 1.5 },
    cluster = { bridge = 1.2 },
    bumpy = { radius = 10, height = 1.2, seed = 1 },
  } do
    local by_default, stated = nadir.world(), nadir.world()
    require("planets." .. name)(by_default, {})
    require("planets." .. name)(stated, defaults)
    t.equal(by_default:hash(), stated:hash(), name) -- The hash covers each body's shape.
  end
end)

t.scenario("gravity.md: a body stays on a 10 m planet up to about 10 m/s", function()
  for speed, stays in pairs { [9.7] = true, [10.3] = false } do
    local world = nadir.world(support.SPACE)
    local _, ground = require "planets.sphere"(world, { radius = 10 })
    ground.friction = 0
    local ball = world:body {
      shape = nadir.sphere(0.1),
      friction = 0,
      position = { 0, 10.1, 0 },
      velocity = { speed, 0, 0 },
    }
    world:run(2)
    t.equal(ball.position:length() < 10.11, stays, speed)
  end
end)

-- queries.md

t.scenario("queries.md: a cast shape that starts over 1 mm inside hits at once", function(world)
  support.floor(world)
  t.equal(world:shapecast(BALL, { 0, 0.5 - 0.0009, 0 }, { 1, 0, 0 }, 5), nil)
  t.equal(world:shapecast(BALL, { 0, 0.5 - 0.0011, 0 }, { 1, 0, 0 }, 5).distance, 0)
end)

at_each_rate("queries.md: bodies separate when they are 5 mm apart", function(new_world)
  local world = new_world { gravity = ZERO, sleep = false }
  support.floor(world)
  local ball = world:body { shape = BALL, position = { 0, 0.6, 0 }, velocity = DOWN * 0.4 }
  local separations = walking.record(world, "separate")
  world:run(1)
  ball.position, ball.velocity = { 0, 0.5, 0 }, { 0, 0.005, 0 }
  world:run(0.9) -- The gap is 4.5 mm.
  t.equal(#separations, 0)
  world:run(0.2) -- The gap is 5.5 mm.
  t.equal(#separations, 1)
end)

-- shapes.md

-- Each of n joins turns the velocity by a = pi / 2n and keeps cos(a)^2 of the energy, so the loss
-- is a little under n a^2 = 2.47 / n.
at_each_rate("shapes.md: a quarter pipe takes up to 2.5 / segments of energy", function(new_world)
  for _, segments in ipairs { 8, 16, 32 } do
    local world = new_world { gravity = ZERO }
    local pipe = nadir.quarter_pipe { radius = 5, width = 4, segments = segments }
    world:body { type = "static", shape = pipe, friction = 0 }
    local ball = world:body {
      shape = nadir.sphere(0.25),
      friction = 0,
      position = { 0, 0.25, 1 },
      velocity = { 0, 0, -5 },
    }
    world:run(2.4)
    local loss = 1 - (ball.velocity:length() / 5) ^ 2
    t.less(loss, 2.5 / segments)
    t.less(1.9 / segments, loss)
  end
end)

-- vehicles.md. The scenarios of the shipped classes check that each reaches its `top_speed`.

t.scenario("vehicles.md: the shipped classes have the listed top speeds", function()
  for name, speed in pairs { racer = 48, bike = 40, trike = 36, pod = 31, hauler = 26 } do
    t.equal(require("vehicles." .. name).settings.top_speed, speed, name)
  end
end)

-- live-editing.md

t.scenario("live-editing.md: queries in build miss a body that has moved over 10 cm", function()
  for moved, is_seen in pairs { [0.09] = true, [0.11] = false } do
    local play = t.load {
      build = function(world, state)
        state.crate = world:body { type = "kinematic", shape = CUBE }
        state.is_seen = world:raycast({ 0, 5, 0 }, DOWN, 9) ~= nil
      end,
    }
    play.state.crate.position = { moved, 0, 0 }
    play:reload()
    t.equal(play.state.is_seen, is_seen, moved)
  end
end)

-- limits.md. The limits on counts are in tests/unit/test_limits.c and tests/cli/limits.sh.

t.scenario("limits.md: a limit is accepted, and a value past it is refused", function(world)
  local function world_with(option)
    return function(value)
      nadir.world({ [option] = value }):destroy()
    end
  end
  local function body_with(field, wrap)
    return function(value)
      world:body({ shape = CUBE, [field] = wrap and wrap(value) or value }):destroy()
    end
  end
  local function along_x(value)
    return { value, 0, 0 }
  end
  local function name_of_length(bytes)
    return ("a"):rep(bytes)
  end
  local function gravity(value)
    world_with "gravity"(along_x(value))
  end
  local function force(value)
    world:body({ shape = CUBE }):add_force(along_x(value))
  end
  local function vertex(x)
    nadir.mesh { vertices = { { 0, 0, 0 }, { x, 0, 0 }, { 0, 1e5, 0 } }, triangles = { 1, 2, 3 } }
  end
  local function part(x)
    nadir.compound { { shape = CUBE, position = along_x(x) } }
  end
  local function anchor(x)
    world:joint { type = "ball", a = world:body { shape = CUBE }, anchor = along_x(x) }
  end
  local function steps(count)
    nadir.stairs { width = 1, steps = count }
  end
  local function segments(count)
    nadir.quarter_pipe { radius = 100, width = 1, segments = count }
  end
  local function sides(count)
    nadir.torus { radius = 100, tube = 10, segments = 3, sides = count }
  end

  -- Each row is the call, the limit, a value past the limit, and how the error writes the limit.
  for i, row in ipairs {
    { world_with "rate", 10, 9.9, "from 10 " },
    { world_with "rate", 1000, 1001, "to 1000," },
    { world_with "substeps", 256, 257, "to 256," },
    { world_with "threads", 64, 65, "to 64," },
    { gravity, 1e6, 1.01e6, "within 1e%+06 " },
    { body_with "mass", 1e-9, 0.99e-9, "from 1e%-09 " },
    { body_with "mass", 1e15, 1.01e15, "to 1e%+15," },
    { body_with("layer", name_of_length), 63, 64, "to 63 bytes" },
    { body_with("velocity", along_x), 1e4, 1.01e4, "within 10000 " },
    { body_with("angular_velocity", along_x), 1e3, 1.01e3, "within 1000 " },
    { body_with("center_of_mass", along_x), 1e6, 1.01e6, "within 1e%+06 " },
    { force, 1e30, 1.01e30, "within 1e%+30 " },
    { nadir.sphere, 0.001, 0.00099, "from 0.001 " },
    { nadir.sphere, 1e6, 1.01e6, "to 1e%+06," },
    { vertex, 1e6, 1.01e6, "within 1e%+06 " },
    { part, 1e6, 1.01e6, "within 1e%+06 " },
    { anchor, 1e6, 1.01e6, "within 1e%+06 " },
    { steps, 4096, 4097, "to 4096," },
    { segments, 4096, 4097, "to 4096," },
    { sides, 4096, 4097, "to 4096," },
  } do
    local call, limit, past, message = table.unpack(row)
    call(limit)
    t.raises(function()
      call(past)
    end, message, "row " .. i)
  end
end)

t.scenario("limits.md: speeds stop at 10,000 m/s and 1,000 rad/s", support.SPACE, function(world)
  local ball = world:body { shape = BALL, angular_drag = 0 }
  ball:add_force({ 1e7, 0, 0 }, "acceleration")
  ball:add_torque({ 0, 1e7, 0 }, "acceleration")
  world:step()
  t.near(ball.velocity:length(), 1e4, 0.01)
  t.near(ball.angular_velocity:length(), 1e3, 0.001)
end)

t.scenario("limits.md: a hull keeps 256 corners, and no more", function(world)
  for _, count in ipairs { 256, 257 } do
    -- A Fibonacci lattice on the unit sphere, so that each point is a corner of the true hull.
    local points = {}
    for i = 1, count do
      local y, angle = 1 - (2 * i - 1) / count, i * math.pi * (3 - math.sqrt(5))
      local radius = math.sqrt(1 - y * y)
      points[i] = vec3(radius * math.cos(angle), y, radius * math.sin(angle))
    end
    local body, kept = world:body { type = "static", shape = nadir.hull(points) }, 0
    for _, point in ipairs(points) do
      kept = kept + (world:raycast(point * 2, -point, 2).distance < 1.001 and 1 or 0)
    end
    t.equal(kept, 256, count)
    body:destroy()
  end
end)

t.scenario("limits.md: two bodies touch in at most 12 patches", function()
  for _, count in ipairs { 12, 13 } do
    -- A ball rests on a ring of small ones, each of which makes a patch of one point.
    local world, parts = nadir.world(), {}
    for i = 1, count do
      local position = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * i / count) * { 0.36, 0, 0 }
      parts[i] = { shape = nadir.sphere(0.1), position = position }
    end
    world:body { type = "static", shape = nadir.compound(parts) }
    local ball = world:body { shape = BALL, position = { 0, 0.48, 0 }, lock_position = "xz" }
    world:run(0.3)
    t.equal(#ball:contacts(), 12, count)
  end
end)
