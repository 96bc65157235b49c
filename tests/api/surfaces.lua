-- Surfaces: what contacts feel of them, and what hits, contacts and events report.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local G, RATES = 9.81, { rates = { 30, 60, 120, 240 } }
local DOWN = vec3(0, -1, 0)

-- Each makes flat ground at y = 0, 40 m square, with one surface where x < 0 and one where x > 0.
local GROUNDS = {}

function GROUNDS.mesh(left, right)
  local vertices, triangles, surfaces = {}, {}, {}
  for x = -20, 20, 5 do
    table.move({ { x, 0, -20 }, { x, 0, 20 } }, 1, 2, #vertices + 1, vertices)
    if x < 20 then
      local a, surface = #vertices - 1, x < 0 and left or x >= 0 and right
      table.move({ a, a + 1, a + 2, a + 2, a + 1, a + 3 }, 1, 6, #triangles + 1, triangles)
      table.move({ surface, surface }, 1, 2, #surfaces + 1, surfaces)
    end
  end
  return nadir.mesh { vertices = vertices, triangles = triangles, surfaces = surfaces }
end

local function flat()
  return 0
end

function GROUNDS.heightfield(left, right)
  return nadir.heightfield {
    columns = 41,
    rows = 41,
    heights = flat,
    surfaces = function(x)
      return x < 0 and left or x > 0 and right
    end,
  }
end

function GROUNDS.compound(left, right)
  return nadir.compound {
    { shape = nadir.box(20, 1, 40), position = { -10, -0.5, 0 }, surface = left or nil },
    { shape = nadir.box(20, 1, 40), position = { 10, -0.5, 0 }, surface = right or nil },
  }
end

local function add_ground(world, make, left, right)
  return world:body { type = "static", shape = make(left, right) }
end

-- Adds a flat box whose friction of 1 is multiplied by the ground's.
local function add_puck(world, position, velocity)
  return world:body {
    shape = nadir.box(0.4, 0.1, 0.4),
    position = vec3(0, 0.05, 0) + position,
    velocity = velocity,
    friction = 1,
    friction_combine = "multiply",
  }
end

local function add_ball(world, position, speed)
  return world:body {
    shape = nadir.sphere(0.25),
    position = vec3(0, 0.25, 0) + position,
    velocity = { speed, 0, 0 },
    angular_velocity = { 0, 0, -speed / 0.25 },
    angular_drag = 0,
  }
end

local function with_friction(friction)
  return nadir.surface { friction = friction }
end

-- What contacts feel.

t.cases("a box slides v^2 / 2 mu g on each surface", GROUNDS, RATES, function(world, make)
  add_ground(world, make, with_friction(0.1), with_friction(0.8))
  local on_ice, on_tarmac =
    add_puck(world, vec3(-15, 0, 0), { 3, 0, 0 }), add_puck(world, vec3(5, 0, 0), { 3, 0, 0 })
  world:run(4)
  t.near(on_ice.position.x + 15, 9 / (2 * 0.1 * G), 0.03)
  t.near(on_tarmac.position.x - 5, 9 / (2 * 0.8 * G), 0.02)
  t.ok(not on_ice.awake and not on_tarmac.awake)
end)

t.cases("a box crosses from ice to tarmac with no bump", GROUNDS, RATES, function(world, make)
  add_ground(world, make, with_friction(0), with_friction(0.4))
  local puck = add_puck(world, vec3(-2, 0, 0.3), { 6, 0, 0 })
  t.always(function()
    t.near(puck.position.y, 0.05, 0.002)
  end)
  world:run(2.5)
  -- Rigid bodies leave it open how two surfaces share the load, which is worth half the box's
  -- length. A tick feels the surfaces that it starts on, so the change can also be a tick late.
  t.near(puck.position.x, 36 / (2 * 0.4 * G), 0.2 + 6 * world.dt)
end)

t.cases("a ball rolls over a border undisturbed", GROUNDS, RATES, function(world, make)
  add_ground(world, make, with_friction(0.3), with_friction(0.9))
  local ball = add_ball(world, vec3(-1, 0, 0.3), 2)
  t.always(function()
    t.near(ball.position.y, 0.25, 0.002)
  end)
  world:run(1)
  t.near(ball.velocity, { 2, 0, 0 }, 0.01)
end)

t.cases("a box along a border feels half of each surface", GROUNDS, RATES, function(world, make)
  add_ground(world, make, with_friction(0.1), with_friction(0.3))
  local puck = add_puck(world, vec3(0, 0, -10), { 0, 0, 4 })
  puck.lock_rotation = "y"
  world:run(1)
  t.near(puck.velocity.z, 4 - 0.2 * G, 0.1)
end)

t.scenario("a slab rests level on more surfaces than a pair has manifolds", RATES, function(world)
  local shape = nadir.heightfield {
    columns = 11,
    rows = 11,
    heights = flat,
    surfaces = function()
      return with_friction(0.2 + math.random() / 2)
    end,
  }
  world:body { type = "static", shape = shape }
  local slab = world:body { shape = nadir.box(7, 0.4, 7), position = { 0, 0.3, 0 } }
  world:run(2)
  t.near(slab.position, { 0, 0.2, 0 }, 0.005)
  t.ok(not slab.awake)
end)

t.scenario("a piece with no surface has its body's, or the body's settings", function(world)
  local ground = add_ground(world, GROUNDS.mesh, with_friction(0.5), false)
  ground.friction = 0.2
  local puck = add_puck(world, vec3(5, 0, 0), { 0, 0, 9 })
  world:run(1)
  t.near(puck.velocity.z, 9 - 0.2 * G, 0.02)
  ground.surface = with_friction(0.4)
  world:run(1)
  t.near(puck.velocity.z, 9 - 0.6 * G, 0.04)
  t.equal(world:raycast({ 1, 1, 0 }, DOWN, 2).surface, ground.surface)
  ground.surface = nil
  t.equal(world:raycast({ 1, 1, 0 }, DOWN, 2).surface, nil)
end)

t.scenario("friction is averaged, unless a surface has a rule of its own", function(world)
  local ice = nadir.surface { friction = 0.1, friction_combine = "minimum" }
  add_ground(world, GROUNDS.mesh, with_friction(0.1), ice)
  local box = nadir.box(0.4, 0.1, 0.4)
  local left = world:body { shape = box, position = { -5, 0.05, 0 }, velocity = { 0, 0, 6 } }
  local right = world:body { shape = box, position = { 5, 0.05, 0 }, velocity = { 0, 0, 6 } }
  world:run(1)
  t.near(left.velocity.z, 6 - 0.35 * G, 0.03)
  t.near(right.velocity.z, 6 - 0.1 * G, 0.03)
end)

t.scenario("a moving compound slides on the part that is underneath", RATES, function(world)
  local floor = support.floor(world, 1)
  floor.friction_combine = "multiply"
  local toast = nadir.compound {
    { shape = nadir.box(1, 0.1, 1), position = { 0, -0.05, 0 }, surface = with_friction(0.5) },
    { shape = nadir.box(1, 0.1, 1), position = { 0, 0.05, 0 }, surface = with_friction(0.1) },
  }
  for turns, friction in ipairs { 0.1, 0.5 } do
    local body = world:body {
      shape = toast,
      position = { 0, 0.1, 3 * turns },
      rotation = quat.axis_angle({ 1, 0, 0 }, turns * math.pi),
      velocity = { 6, 0, 0 },
    }
    world:run(1)
    t.near(body.velocity.x, 6 - friction * G, 0.05)
    t.equal(body:contacts()[1].own_part, 3 - turns)
  end
end)

t.cases("a ball bounces to e^2 of its height", GROUNDS, RATES, function(world, make)
  add_ground(world, make, nadir.surface { restitution = 0.8 }, nadir.surface {})
  local lively, dead = add_ball(world, vec3(-3, 2, 0), 0), add_ball(world, vec3(3, 2, 0), 0)
  world:run(0.8)
  t.near(lively.position.y - 0.25 + lively.velocity.y ^ 2 / (2 * G), 0.64 * 2, 0.04)
  t.near(dead.position.y, 0.25, 0.003)
end)

t.cases("a ball slows at c g / 1.4 only on sand", GROUNDS, RATES, function(world, make)
  add_ground(world, make, nadir.surface { rolling_resistance = 0.1 }, nadir.surface {})
  local on_sand, on_road = add_ball(world, vec3(-15, 0, 0), 2), add_ball(world, vec3(5, 0, 0), 2)
  world:run(2)
  t.near(on_sand.velocity.x, 2 - 2 * 0.1 * G / 1.4, 0.03)
  t.near(on_road.velocity.x, 2, 0.01)
end)

-- Conveyors.

t.cases("a box gains a belt's speed at mu g, and rides it", GROUNDS, RATES, function(world, make)
  local belt = nadir.surface { friction = 0.2, velocity = { 0, 0, 2 } }
  add_ground(world, make, belt, nadir.surface {})
  local rider, bystander = add_puck(world, vec3(-3, 0, -9)), add_puck(world, vec3(3, 0, 0))
  world:run(0.5)
  t.near(rider.velocity, { 0, 0, 0.2 * G * 0.5 }, 0.02)
  world:run(3.5)
  t.near(rider.velocity, { 0, 0, 2 }, 0.002)
  t.near(rider.position.z, -9 + 2 * 4 - 4 / (2 * 0.2 * G), 0.03)
  t.near(bystander.position, { 3, 0.05, 0 }, 0.002)
  t.ok(not bystander.awake)
end)

t.scenario("a belt runs in its body's frame, on top of the body's motion", RATES, function(world)
  local frame, train = quat.axis_angle({ 1, 2, 3 }, 2), vec3(80, 10, -5)
  world.gravity = frame * vec3(0, -G, 0)
  world:body {
    type = "kinematic",
    shape = nadir.box(20, 1, 20),
    position = frame * vec3(0, -0.5, 0),
    rotation = frame,
    velocity = train,
    surface = nadir.surface { velocity = { 1.5, 7, 0 } }, -- The 7 is out of the belt's plane.
  }
  local box = world:body {
    shape = nadir.box(0.4, 0.2, 0.4),
    position = frame * vec3(0, 0.1, 0),
    rotation = frame,
    velocity = train,
  }
  world:run(1)
  t.near(box.velocity - train, frame * vec3(1.5, 0, 0), 0.01)
end)

t.scenario("a ball on a belt ends at 2/7 of its speed, bouncing or not", RATES, function(world)
  local floor = support.floor(world)
  floor.surface = nadir.surface { friction = 1, restitution = 0.7, velocity = { 1.4, 0, 0 } }
  local resting, dropped = add_ball(world, vec3(0, 0, 0), 0), add_ball(world, vec3(0, 2, 3), 0)
  world:run(0.8)
  t.near(resting.velocity.x, 0.4, 0.01)
  t.near(dropped.velocity.x, 0.4, 0.02)
  t.near(dropped.position.y - 0.25 + dropped.velocity.y ^ 2 / (2 * G), 0.49 * 2, 0.04)
end)

t.scenario("a tread drives its own body, and pushes back on the ground", RATES, function(world)
  support.floor(world, 0).friction_combine = "minimum"
  local raft = world:body { shape = nadir.box(20, 0.2, 4), position = { 0, 0.1, 0 }, mass = 300 }
  local tank = world:body {
    shape = nadir.box(2, 0.4, 1),
    position = { 0, 0.4, 0 },
    mass = 100,
    surface = nadir.surface { velocity = { -2, 0, 0 } },
  }
  world:run(1)
  t.near(tank.velocity.x, 1.5, 0.01)
  t.near(raft.velocity.x, -0.5, 0.01)
end)

t.scenario("nothing sleeps on a belt, however slow, until it stops", RATES, function(world)
  local belt = nadir.surface {}
  support.floor(world).surface = belt
  local puck = add_puck(world, vec3(0, 0, 0))
  world:run(1)
  t.ok(not puck.awake)
  belt.velocity = { 0.005, 0, 0 }
  world:run(4)
  t.near(puck.position.x, 0.02, 0.001)
  belt.velocity = { 0, 0, 0 }
  world:run(1)
  t.ok(not puck.awake)
end)

t.scenario("a crowd on belts is the same on any number of threads", function()
  local hashes = {}
  for i, threads in ipairs { 1, 3 } do
    local world = nadir.world { threads = threads }
    add_ground(world, GROUNDS.mesh, nadir.surface { velocity = { 2, 0, 0 } }, with_friction(0.1))
    for k = 0, 299 do
      add_puck(world, vec3(k % 20 * 0.5 - 8, 0, k // 20 * 0.5))
    end
    world:run(1)
    hashes[i] = world:hash()
  end
  t.equal(hashes[1], hashes[2])
end)

-- What is reported.

t.cases("rays and shapes report the surface that they hit", GROUNDS, function(world, make)
  local ice, sand = nadir.surface { name = "ice" }, nadir.surface { name = "sand" }
  add_ground(world, make, ice, sand)
  for x, surface in pairs { [-0.3] = ice, [0.3] = sand } do
    local origin = { x, 3, 0.4 }
    t.equal(world:raycast(origin, DOWN, 5).surface, surface)
    t.equal(world:raycast_all(origin, DOWN, 5)[1].surface, surface)
    t.equal(world:shapecast(nadir.sphere(0.2), origin, DOWN, 5).surface, surface)
    t.equal(world:shapecast_all(nadir.box(0.2, 0.2, 0.2), origin, DOWN, 5)[1].surface, surface)
  end
end)

t.scenario("triangles keep the script's numbers when some are dropped", function(world)
  local vertices, triangles, surfaces = {}, {}, {}
  for i = 1, 60 do
    local depth = i % 7 == 0 and 0 or 1 -- Every seventh has no area.
    local x = i * 37 % 61 * 2
    table.move({ { x, 0, 0 }, { x, 0, depth }, { x + 1, 0, 0 } }, 1, 3, 3 * i - 2, vertices)
    table.move({ 3 * i - 2, 3 * i - 1, 3 * i }, 1, 3, 3 * i - 2, triangles)
    surfaces[i] = nadir.surface { data = { number = i } }
  end
  local shape = nadir.mesh { vertices = vertices, triangles = triangles, surfaces = surfaces }
  world:body { type = "static", shape = shape }
  for i = 1, 60 do
    local hit = world:raycast({ i * 37 % 61 * 2 + 0.2, 1, 0.2 }, DOWN, 2)
    t.equal(
      hit and { hit.triangle, hit.surface.data.number, hit.part },
      i % 7 > 0 and { i, i } or nil
    )
  end
end)

t.scenario("a heightfield's cell c has the triangles 2c - 1 and 2c", function(world)
  local mud = nadir.surface {}
  local surfaces = { false, false, false, false, mud, false }
  local shape = nadir.heightfield { columns = 4, rows = 3, heights = flat, surfaces = surfaces }
  world:body { type = "static", shape = shape }
  local near, far =
    world:raycast({ -0.3, 1, 0.2 }, DOWN, 2), world:raycast({ 0.3, 1, 0.8 }, DOWN, 2)
  t.equal({ near.triangle, near.surface, far.triangle, far.surface }, { 9, mud, 10, mud })
  t.equal(world:raycast({ 1, 1, 0.5 }, DOWN, 2).surface, nil)
end)

t.scenario("a nested compound is one part, and keeps its own surfaces", function(world)
  local inner, outer, cube = nadir.surface {}, nadir.surface {}, nadir.box(1, 1, 1)
  local pair =
    nadir.compound { { shape = cube, surface = inner }, { shape = cube, position = { 2, 0, 0 } } }
  world:body {
    type = "static",
    shape = nadir.compound {
      { shape = pair, surface = outer },
      { shape = cube, position = { 4, 0, 0 } },
    },
  }
  for x, expected in pairs { [0] = { 1, inner }, [2] = { 1, outer }, [4] = { 2 } } do
    local hit = world:raycast({ x, 2, 0 }, DOWN, 3)
    t.equal({ hit.part, hit.surface, hit.triangle }, expected)
  end
end)

t.scenario("a plain shape reports no part, triangle or surface", function(world)
  support.floor(world)
  local hit = world:raycast({ 0, 1, 0 }, DOWN, 2)
  t.equal({ hit.part, hit.triangle, hit.surface }, {})
end)

t.cases("each leg of a table reports what it stands on", GROUNDS, RATES, function(world, make)
  local ice, sand = nadir.surface {}, nadir.surface {}
  add_ground(world, make, ice, sand)
  local parts = { { shape = nadir.box(3, 0.2, 3), position = { 0, 0.6, 0 } } }
  for i = 0, 3 do
    parts[i + 2] =
      { shape = nadir.sphere(0.5), position = { i % 2 * 2.4 - 1.2, 0, i // 2 * 2.6 - 1.3 } }
  end
  local body = world:body { shape = nadir.compound(parts), position = { 0, 0.5, 0 } }
  world:run(1)
  t.equal(#body:contacts(), 4)
  for _, contact in ipairs(body:contacts()) do
    t.near(contact.point, vec3(0, 0, 0) + parts[contact.own_part].position, 0.01)
    t.equal(contact.surface, contact.point.x < 0 and ice or sand)
    local below = world:raycast(contact.point + vec3(0, 0.1, 0), DOWN, 1, { ignore = body })
    t.equal({ contact.triangle, contact.part }, { below.triangle, below.part })
  end
end)

t.cases("a contact event reports both sides of a fast impact", GROUNDS, RATES, function(world, make)
  local ice, rubber = nadir.surface { restitution = 0.5 }, nadir.surface {}
  add_ground(world, make, ice, nadir.surface {})
  local below = world:raycast({ -0.3, 1, 0.4 }, DOWN, 2)
  world:body {
    shape = nadir.compound {
      { shape = nadir.sphere(0.2), position = { 0, 0.4, 0 } },
      { shape = nadir.sphere(0.2), surface = rubber },
    },
    position = { -0.3, 5, 0.4 },
    velocity = { 0, -60, 0 },
  }
  local seen
  world:on("contact", function(event)
    seen = seen or { event.surface, event.b_surface, event.b_part, event.triangle, event.part }
  end)
  world:run(0.3)
  t.equal(seen, { ice, rubber, 2, below.triangle, below.part })
end)

t.cases("a class's impact reports what it hit", GROUNDS, function(world, make)
  local ice, seen = nadir.surface {}, {}
  add_ground(world, make, ice, nadir.surface {})
  local function impact(self, event)
    seen[nadir.type(self)] = event.surface
  end
  local crate = nadir.vehicle { body = { shape = nadir.box(1, 1, 1) }, impact = impact }
  world:spawn(crate, { position = { -3, 2, 0 } })
  world:spawn(nadir.character { impact = impact }, { position = { -6, 2, 0 } })
  world:run(1)
  t.equal(seen, { vehicle = ice, character = ice })
end)

t.scenario("a character's impact reports the part that it ran into", function(world)
  local padding, seen = nadir.surface {}, nil
  world:body {
    type = "static",
    shape = nadir.compound {
      { shape = nadir.box(20, 1, 20), position = { 0, -0.5, 0 } },
      { shape = nadir.box(1, 4, 20), position = { 3, 2, 0 }, surface = padding },
    },
  }
  local runner = world:spawn(nadir.character {
    impact = function(_, impact)
      seen = { impact.surface, impact.part }
    end,
  })
  world:run(2, function()
    runner:drive { move = { 1, 0, 0 } }
  end)
  t.equal(seen, { padding, 2 })
end)

-- Holes.

local function add_holed_ground(world)
  local function is_hole(x, z)
    return math.abs(x) < 1 and math.abs(z) < 1
  end
  local shape = nadir.heightfield { columns = 11, rows = 11, heights = flat, holes = is_hole }
  return world:body { type = "static", shape = shape }
end

t.scenario("things fall through a hole, unless they bridge it", RATES, function(world)
  add_holed_ground(world)
  local ball = add_ball(world, vec3(0.4, 0, 0.6), 0)
  local plank = world:body { shape = nadir.box(3, 0.2, 0.4), position = { 0, 0.1, -0.5 } }
  world:run(1)
  t.near(ball.velocity, { 0, -G, 0 }, 0.01)
  t.near(plank.position, { 0, 0.1, -0.5 }, 0.003)
end)

t.scenario("a ball too large for a hole sits on its rim", RATES, function(world)
  add_holed_ground(world)
  local ball = world:body { shape = nadir.sphere(1.25), position = { 0, 1, 0 } }
  world:run(1.5)
  t.near(ball.position, { 0, 0.75, 0 }, 0.005)
end)

t.scenario("a character walks into a hole and falls", RATES, function(world)
  add_holed_ground(world)
  local walker = world:character { position = { -3, 0, 0 } }
  world:run(2, function()
    walker:drive { move = { walker.position.x < -0.2 and 0.3 or 0, 0, 0 } }
  end)
  t.less(walker.position.y, -0.5)
end)

t.scenario("casts pass through a hole, before and after a morph", function(world)
  local ground = add_holed_ground(world)
  for height = 0, 1 do
    ground.shape:set_heights(function()
      return height
    end)
    t.equal(world:raycast({ 0.9, 3, 0 }, DOWN, 9), nil)
    t.equal(world:shapecast(nadir.sphere(0.9), { 0, 3, 0 }, DOWN, 9), nil)
    t.equal(world:overlap(nadir.sphere(0.9), { 0, height, 0 }), {})
    t.near(world:raycast({ 1.1, 3, 0 }, DOWN, 9).distance, 3 - height, 1e-5)
    local rim = world:shapecast(nadir.sphere(1.25), { 0, 3, 0 }, DOWN, 9)
    t.near(rim.distance, 3 - height - 0.75, 0.002)
  end
end)

t.scenario("a rising heightfield keeps its belt", RATES, function(world)
  local belt = nadir.surface { velocity = { 1, 0, 0 } }
  local ground = add_ground(world, GROUNDS.heightfield, belt, belt)
  local puck = add_puck(world, vec3(-1, 0, 0))
  world:run(0.5, function()
    local height = 0.5 * (world.time + world.dt)
    ground.shape:set_heights(function()
      return height
    end)
  end)
  t.near(puck.velocity, { 1, 0.5, 0 }, 0.02)
  t.equal(puck:contacts()[1].surface, belt)
end)

-- Bad input.

t.scenario("bad surfaces and holes are refused", function(world)
  local cube, corners = nadir.box(1, 1, 1), { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }
  local function refuses(text, make, fields)
    support.refuses(text, function()
      make(fields)
    end)
  end
  local function mesh(surfaces)
    nadir.mesh { vertices = corners, triangles = { 1, 2, 3 }, surfaces = surfaces }
  end
  local function heightfield(fields)
    fields.columns, fields.rows, fields.heights = 3, 2, flat
    nadir.heightfield(fields)
  end
  refuses("friction must be from 0", nadir.surface, { friction = -1 })
  refuses("restitution must be from 0 to 1", nadir.surface, { restitution = 2 })
  refuses("velocity", nadir.surface, { velocity = { 1e30, 0, 0 } })
  refuses("did you mean 'friction'", nadir.surface, { fiction = 1 })
  refuses("data must be a table", nadir.surface, { data = 1 })
  refuses("a part's surface must be a surface", nadir.compound, { { shape = cube, surface = 1 } })
  support.refuses("surface must be a surface", function()
    world:body { shape = cube, surface = "ice" }
  end)
  support.refuses("has no surface", function()
    world:character({}).body.surface = nadir.surface {}
  end)
  for _, case in ipairs {
    { "each of the 1 triangles, got 2", mesh, { false, false } },
    { "surfaces%[1%] must be a surface or false", mesh, { 0.5 } },
    { "which is 2 cells, got 1", heightfield, { surfaces = { false } } },
    { "holes%[2%] must be", heightfield, { holes = { true, 1 } } },
    {
      "at most 65535 different surfaces",
      nadir.heightfield,
      {
        columns = 258,
        rows = 258,
        heights = flat,
        surfaces = function()
          return nadir.surface {}
        end,
      },
    },
    { "a cell that is not a hole", heightfield, { holes = { true, true } } },
  } do
    t.raises(function()
      case[2](case[3])
    end, case[1])
  end
end)
