-- Characters on surfaces: ice, conveyors, and ground that has neither.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block = walking.scenario, walking.hold, walking.block
local quat, vec3 = nadir.quat, nadir.vec3

local G, FRICTION = 9.81, 0.1
local EAST = vec3(1, 0, 0)
local ICE = nadir.surface { name = "ice", friction = FRICTION }
local BELT = nadir.surface { name = "belt", velocity = { 2, 0, 0 } }

local function floor(world, fields)
  return block(world, { -100, -1, -100 }, { 100, 0, 100 }, fields)
end

-- Adds a slope through the origin that falls toward +X, and returns the direction down it.
local function slope(world, degrees, surface)
  local rotation = quat.axis_angle({ 0, 0, 1 }, -math.rad(degrees))
  world:body {
    type = "static",
    shape = nadir.box(200, 1, 20),
    rotation = rotation,
    position = rotation * { 0, -0.5, 0 },
    surface = surface,
  }
  return rotation * EAST
end

-- Adds a flat mesh of two squares that meet at x = 0, each with a surface.
local function two_squares(world, west, east)
  local vertices = {}
  for i = 0, 5 do
    vertices[i + 1] = { (i // 2 - 1) * 50, 0, (i % 2 * 2 - 1) * 25 }
  end
  local triangles, surfaces = { 1, 2, 3, 3, 2, 4, 3, 4, 5, 5, 4, 6 }, { west, west, east, east }
  local shape = nadir.mesh { vertices = vertices, triangles = triangles, surfaces = surfaces }
  return world:body { type = "static", shape = shape }
end

scenario("starts and stops on ice as Coulomb's law says", function(world, spawn)
  floor(world, { surface = ICE })
  local hero = spawn { 0, 0, 0 }
  hold(hero, { move = EAST }, 3)
  t.equal(hero.ground_surface, ICE)
  local speed, from = FRICTION * G * 3, hero.position.x
  t.near(hero.velocity, EAST * speed, 0.01)
  hold(hero, {}, 3.5)
  t.near(hero.position.x - from, speed ^ 2 / (2 * FRICTION * G), 0.03)
  t.equal(hero.velocity, { 0, 0, 0 })
end)

t.cases("grips better as friction nears the default", {
  { name = "0.2", friction = 0.2, grip = 0.2 },
  { name = "0.3", friction = 0.3, grip = 0.32 },
  { name = "0.4", friction = 0.4, grip = 0.5 },
  { name = "0.5", friction = 0.5, grip = 0.97 },
}, function(world, case)
  floor(world, { surface = nadir.surface { friction = case.friction } })
  local hero = world:character {}
  hold(hero, { move = EAST }, 0.5)
  t.near(hero.velocity.x / (G * 0.5), case.grip, 0.005)
end)

scenario("turns on ice no faster than its grip allows", function(world, spawn)
  floor(world, { surface = ICE })
  local hero = spawn({ 0, 0, 0 }, { velocity = { 6, 0, 0 } })
  hold(hero, { move = walking.AHEAD }, 1)
  local wanted = (walking.AHEAD * 6 - EAST * 6):normalized()
  t.near(hero.velocity, EAST * 6 + wanted * (FRICTION * G), 0.01)
end)

scenario("slides down ice that is too steep for its friction", function(world, spawn)
  local downhill, hero = slope(world, 20, ICE), spawn { 0, 0.02, 0 }
  world:run(0.5)
  local before = hero.velocity
  hold(hero, { move = -EAST }, 2)
  local angle = math.rad(20)
  t.near(
    hero.velocity - before,
    downhill * (2 * G * (math.sin(angle) - FRICTION * math.cos(angle))),
    0.02
  )
  t.ok(hero.grounded)
end)

scenario("stands still on ice that its friction can hold", function(world, spawn)
  slope(world, 5.5, ICE) -- The limit is atan(0.1), which is 5.7 degrees.
  local hero = spawn { 0, 0, 0 }
  world:run(0.2)
  local place = hero.position
  world:run(5)
  t.near(hero.position, place, 1e-4)
end)

scenario("has a grip that follows gravity", { gravity = { 4, 0, 0 } }, function(world, spawn)
  block(world, { 0, -50, -50 }, { 1, 50, 50 }, { surface = ICE })
  local hero = spawn({ 0, 0, 0 }, { rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2) })
  hold(hero, { move = { 0, 1, 0 } }, 2)
  t.near(hero.velocity, { 0, FRICTION * 4 * 2, 0 }, 0.01)
end)

scenario("moves by its metrics on bare ground and on ordinary surfaces", function(_, _, model)
  local function walk(fields)
    local world = nadir.world { rate = 60 }
    fields.rotation = quat.axis_angle({ 0, 0, 1 }, 0.5)
    floor(world, fields)
    local hero = world:character { model = model, position = { 0, 0.3, 0 } }
    hold(hero, { move = { 1, 0, 1 } }, 0.5)
    hold(hero, {}, 0.5)
    t.equal(hero.ground_surface, fields.surface)
    return hero.position
  end
  local usual = walk {}
  t.less(1, usual.z)
  t.equal(walk { friction = 0 }, usual)
  t.equal(walk { friction = 0, surface = nadir.surface { name = "grass" } }, usual)
  t.equal(walk { surface = nadir.surface { friction = 3, restitution = 1 } }, usual)
end)

scenario("feels and reports each triangle's surface", function(world, spawn)
  local grass = nadir.surface { name = "grass" }
  two_squares(world, grass, ICE)
  local hero = spawn { -3, 0, 0 }
  hold(hero, { move = EAST }, 0.3)
  t.equal(hero.ground_surface, grass)
  hold(hero, { move = EAST }, 0.5)
  hold(hero, {}, 1)
  t.equal(hero.ground_surface, ICE)
  t.near(hero.velocity.x, 6 - FRICTION * G, 0.01)
  hold(hero, { jump = true }, 0.1)
  t.equal(hero.ground_surface, nil)
end)

scenario("tells the parts of a compound apart", { rates = { 60 } }, function(world, spawn)
  local shape = nadir.compound {
    { shape = nadir.box(10, 1, 10), position = { -5, -0.5, 0 } },
    { shape = nadir.box(10, 1, 10), position = { 5, -0.5, 0 }, surface = ICE },
    { shape = nadir.box(1, 4, 10), position = { -4, 2, 0 }, surface = BELT },
  }
  world:body { type = "static", shape = shape, friction = 0 }
  local on_bare, on_ice = spawn { -2, 0, 0 }, spawn { 2, 0, 0 }
  hold(on_bare, { move = -EAST }, 0.5)
  t.equal(on_bare.ground_surface, nil)
  t.equal(on_bare.walls[1].surface, BELT)
  t.equal(on_ice.ground_surface, ICE)
end)

scenario("is carried by a conveyor, and jumps and walks with it", function(world, spawn)
  floor(world, { surface = BELT, rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2) })
  local hero = spawn { 0, 0, 0 }
  world:run(1)
  t.near(hero.position, { 0, 0, -2 }, 1e-3, "the belt turns with its body")
  t.near(hero.ground_velocity, { 0, 0, -2 }, 1e-3)
  walking.jump(hero)
  t.near(hero.position, { 0, 0, -2 * world.time }, 2e-3)
  hold(hero, { move = { 0, 0, 1 } }, 0.5)
  t.near(hero.velocity, { 0, 0, 4 }, 1e-3)
end)

scenario("is carried up a sloping conveyor", function(world, spawn)
  local downhill, hero = slope(world, -25, BELT), spawn { 0, 0.04, 0 }
  world:run(1)
  t.near(hero.velocity, downhill * 2, 1e-3)
  t.ok(hero.grounded)
end)

scenario("slides off the end of a belt onto ice, within one mesh", function(world, spawn)
  two_squares(world, BELT, ICE)
  local hero = spawn { -1, 0, 0 }
  world:run(3)
  t.near(hero.position.x, 2 ^ 2 / (2 * FRICTION * G), 0.08)
end)

scenario("is held by a wall at the end of a conveyor", function(world, spawn)
  floor(world, { surface = BELT })
  block(world, { 1, 0, -5 }, { 2, 3, 5 })
  local hero, crushed = spawn { 0, 0, 0 }, walking.record(world, "crushed")
  world:run(2)
  t.near(hero.position, { 0.65, 0, 0 }, 2e-3)
  t.equal(#crushed, 0)
end)

scenario("is left behind by ice that accelerates too hard", function(world, spawn)
  local deck, hero = floor(world, { type = "kinematic", surface = ICE }), spawn { 0, 0, 0 }
  world:run(1, function()
    deck.velocity = deck.velocity + EAST * (0.5 * world.dt)
  end)
  t.near(hero.position.x, deck.position.x, 0.002, "0.5 m/s² is within its grip")
  world:run(1, function()
    deck.velocity = deck.velocity + EAST * (5 * world.dt)
  end)
  t.near(hero.velocity.x, 0.5 + FRICTION * G, 0.01)
end)

scenario("stays put on a frictionless turntable", function(world, spawn)
  local glass = nadir.surface { friction = 0 }
  local disc, hero = floor(world, { type = "kinematic", surface = glass }), spawn { 3, 0, 0 }
  world:run(0.1)
  disc.angular_velocity = { 0, 1, 0 }
  world:run(2)
  t.near(hero.position, { 3, 0, 0 }, 0.01)
end)

scenario(
  "keeps momentum on an icy raft",
  { models = { "dynamic", "force" } },
  function(world, spawn)
    support.floor(world, 0).friction_combine = "minimum"
    local raft = block(
      world,
      { -9, 0, -3 },
      { 9, 0.3, 3 },
      { type = "dynamic", mass = 140, surface = ICE }
    )
    local hero = spawn { 0, 0.3, 0 }
    hold(hero, { move = EAST }, 2)
    t.near(hero.velocity.x, FRICTION * G * 2, 0.06)
    t.near(raft.velocity.x, -hero.velocity.x / 2, 0.02)
  end
)

scenario("follows changes of ground, and snapshots", { rates = { 60 } }, function(world, spawn)
  local ground = two_squares(world, BELT, ICE)
  local hero = spawn { -1, 0, 0 }
  world:run(1)
  local snapshot = world:snapshot()
  world:run(0.5)
  local hash = world:hash()
  world:restore(snapshot)
  world:run(0.5)
  t.equal(world:hash(), hash)
  ground.shape = nadir.box(100, 0.001, 100)
  t.equal(hero.ground_surface, nil)
  world:run(0.1)
  t.near(hero.velocity, { 0, 0, 0 }, 1e-4)
  ground.surface = BELT
  world:run(0.2)
  t.near(hero.velocity, { 2, 0, 0 }, 1e-4)
  ground:destroy()
  t.equal(hero.ground_surface, nil)
  world:run(0.1)
  t.ok(not hero.grounded)
end)
