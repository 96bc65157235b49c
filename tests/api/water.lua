-- Water: buoyancy by Archimedes' principle, drag, flow, waves, and how volumes combine.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local G, RATES = 9.81, { rates = { 30, 60, 120, 240 } }
local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local TILTED = quat.axis_angle({ 1, 0.3, 0.5 }, 0.4)

-- Adds a lake, 200 m deep, whose surface is at y = 0.
local function lake(world, fields)
  fields = fields or {}
  fields.volume, fields.position = nadir.box(2000, 200, 2000), { 0, -100, 0 }
  return world:water(fields)
end

-- Runs the world until the body sleeps, which it must within `seconds`.
local function sleeps(body, seconds, label)
  local deadline = body.world.time + seconds
  while body.awake and body.world.time < deadline do
    body.world:run(0.2)
  end
  t.ok(not body.awake, ("%s does not sleep"):format(label or "the body"))
end

-- Returns the x from `low` to `high` at which the rising function `f` has the value `wanted`.
local function solve(f, wanted, low, high)
  for _ = 1, 50 do
    local middle = (low + high) / 2
    low, high = f(middle) < wanted and middle or low, f(middle) < wanted and high or middle
  end
  return low
end

-- The fraction of a sphere, and of a circle, of radius 1 that is within `h` of its lowest point.
local function cap(h)
  return h * h * (3 - h) / 4
end
local function segment(h)
  return (math.acos(1 - h) - (1 - h) * math.sqrt(2 * h - h * h)) / math.pi
end

t.cases("a box of density 500 floats half under", { 0.1, 1, 20 }, RATES, function(world, size)
  lake(world)
  local shape = nadir.box(2 * size, size, 3 * size)
  local box = world:body { shape = shape, density = 500, position = { 0, size, 0 } }
  sleeps(box, 40)
  t.near(box.position.y, 0, 0.002 * size)
  t.near(box.submerged, 0.5, 0.002)
end)

t.cases("displaces its own mass", { 5, 250, 900 }, RATES, function(world, density)
  lake(world)
  local bodies = {}
  for i, shape in ipairs(support.shapes(0.6)) do
    bodies[i] = world:body {
      shape = shape,
      density = density,
      position = { 20 * i, 1, 0 },
      rotation = TILTED,
    }
  end
  for i, body in ipairs(bodies) do
    sleeps(body, 60, i)
    t.near(body.submerged, density / 1000, 0.01 * density / 1000, i)
  end
end)

t.cases(
  "a ball floats as deep as its cap says",
  { 5, 100, 500, 800 },
  RATES,
  function(world, density)
    lake(world)
    local ball = world:body { shape = nadir.sphere(0.2), density = density, position = { 0, 2, 0 } }
    t.always(function()
      return ball.position.y <= 2
    end, "it bounces higher than it fell from")
    sleeps(ball, 10)
    t.near(0.2 - ball.position.y, 0.2 * solve(cap, density / 1000, 0, 2), 0.002)
  end
)

local LOGS = {
  cylinder = nadir.cylinder(0.25, 4),
  capsule = nadir.capsule(0.25, 4),
  beam = nadir.box(0.5, 4, 0.3),
}
t.cases("a long log lies flat", LOGS, RATES, function(world, shape)
  lake(world)
  local log = world:body { shape = shape, density = 700, rotation = quat.axis_angle(Z, 0.02) }
  sleeps(log, 60)
  t.near(log.up.y, 0, 0.002)
  if shape == LOGS.cylinder then
    t.near(0.25 - log.position.y, 0.25 * solve(segment, 0.7, 0, 2), 0.002)
  end
end)

local THIN = {
  plank = { size = vec3(2, 0.02, 0.2), density = 500 },
  ["foam sheet"] = { size = vec3(2, 0.01, 1), density = 5 },
  paper = { size = vec3(0.3, 0.001, 0.2), density = 700 },
  die = { size = vec3(0.012, 0.006, 0.012), density = 300 },
}
t.cases("a thin body settles flat", THIN, RATES, function(world, case)
  lake(world)
  local shape = nadir.box(case.size.x, case.size.y, case.size.z)
  for _, height in ipairs { 1, -0.3 } do
    local body =
      world:body { shape = shape, density = case.density, position = Y * height, rotation = TILTED }
    sleeps(body, 60, height)
    t.near(math.abs(body.up.y), 1, 1e-3, height)
    t.near(body.submerged, case.density / 1000, 0.02 * case.density / 1000, height)
    body:destroy()
  end
end)

t.scenario("measures the submerged part of a tilted or offset shape", function(world)
  lake(world)
  local function fraction(shape, y, rotation)
    return world:body({ type = "static", shape = shape, position = Y * y, rotation = rotation }).submerged
  end
  -- A cube on its edge, with 0.3 m of it under: a prism whose section is a right triangle.
  local on_edge = quat.axis_angle(Z, math.pi / 4)
  t.near(fraction(nadir.box(1, 1, 1), math.sqrt(0.5) - 0.3, on_edge), 0.3 * 0.3, 1e-5)
  -- A plane through the axis of a cylinder, which misses both ends, cuts it as a level one would.
  t.near(fraction(nadir.cylinder(0.5, 4), math.sqrt(0.5), on_edge), 0.25, 1e-4)
  t.near(fraction(nadir.capsule(1, 4), 1), (2 / 3) / (2 + 4 / 3), 0.003)
  local pyramid =
    nadir.hull { { 0, -1, 0 }, { 1, 1, 1 }, { -1, 1, 1 }, { 1, 1, -1 }, { -1, 1, -1 } }
  t.near(fraction(pyramid, 0), 1 / 8, 1e-5)
  for _, shape in ipairs(support.shapes(1)) do
    t.equal(fraction(shape, -3, TILTED), 1)
    t.equal(fraction(shape, 3, TILTED), 0)
    t.near(fraction(shape, 0, TILTED), 0.5, 1e-4)
  end
  t.equal(fraction(support.box_mesh(1, 1, 1), -3), 0)
end)

t.scenario("buoyancy acts at the centroid of what is under water", function(world)
  lake(world)
  local cube = world:body {
    shape = nadir.box(1, 1, 1),
    position = { 3, math.sqrt(0.5) - 0.3, 0 },
    rotation = quat.axis_angle(Z, math.pi / 4),
    center_of_mass = { 0, 0, 0.2 },
  }
  local forces, weight = cube:water_forces(), 1000 * 0.3 * 0.3 * G
  t.near(forces.center, vec3(3, -0.1, 0), 1e-5)
  t.near(forces.buoyancy, Y * weight, 0.1)
  t.near(forces.torque, X * 0.2 * weight, 0.1)
  t.near(forces.drag, vec3(0, 0, 0), 1e-6)
  cube.position = Y * 2
  t.equal(cube:water_forces(), nil)
end)

t.scenario("a load off the centre heels a barge by its metacentric height", RATES, function(world)
  lake(world)
  local beam, draft, offset = 4, 0.5, 0.05
  local barge = world:body {
    shape = nadir.box(beam, 1, 10),
    density = 500,
    center_of_mass = { offset, 0, 0 },
  }
  sleeps(barge, 20)
  local metacentric_height = beam * beam / (12 * draft) - draft / 2
  t.near(barge.up.x, offset / metacentric_height, 0.02 * offset / metacentric_height)
end)

t.scenario("a light raft carries its cargo at the right draft", RATES, function(world)
  lake(world)
  local raft = world:body { shape = nadir.box(3, 0.4, 3), density = 20, position = { 0, 0.2, 0 } }
  local crate = world:body { shape = nadir.box(1, 0.5, 1), mass = 1500, position = { 0, 0.65, 0 } }
  sleeps(raft, 20)
  t.near(0.2 - raft.position.y, (raft.mass + 1500) / 9000, 0.002)
  t.near(raft.mass, 72, 1e-3, "the added mass is taken off")
  t.ok(not crate.awake)
end)

t.scenario("a beach ball holds up the stone that hangs from it", RATES, function(world)
  lake(world)
  local ball = world:body { shape = nadir.sphere(0.3), density = 5 }
  local stone = world:body { shape = nadir.sphere(0.15), density = 5000, position = { 0, -2, 0 } }
  world:joint { type = "ball", a = ball, b = stone, anchor = { 0, -1, 0 } }
  sleeps(ball, 20)
  t.near(ball.submerged, (5 + 4000 / 8) / 1000, 0.003)
end)

t.scenario("a sinking plate reaches the speed at which drag bears it", RATES, function(world)
  lake(world)
  local plate = world:body { shape = nadir.box(2, 0.1, 2), density = 8000, position = { 0, -1, 0 } }
  world:run(4)
  -- The drag on each square metre is 500 v (v + 0.75) N, as the manual says.
  local speed = -plate.velocity.y
  t.near(500 * speed * (speed + 0.75), 7000 * 0.1 * G, 70)
end)

local HULLS = {
  box = nadir.box(1, 0.6, 8),
  sections = nadir.compound {
    { shape = nadir.box(1, 0.6, 2), position = Z * -3 },
    { shape = nadir.box(1, 0.6, 2), position = Z * -1 },
    { shape = nadir.box(1, 0.6, 2), position = Z },
    { shape = nadir.box(1, 0.6, 2), position = Z * 3 },
  },
}
t.cases("a long hull goes more easily ahead than sideways", HULLS, RATES, function(world, shape)
  lake(world)
  local function loss(direction, x)
    local hull = world:body { shape = shape, density = 500, position = X * x, velocity = direction }
    world:step()
    return 1 - hull.velocity:dot(direction)
  end
  -- The side has 8 times the bow's area. Friction and settling act in both directions alike.
  t.near(loss(X, 0) / loss(Z, 20), 6, 2)
end)

t.scenario("drifts with the flow, however slow, and does not sleep", RATES, function(world)
  local river = lake(world, { flow = { 2, 0, -1 } })
  local crate = world:body { shape = nadir.box(1, 0.5, 1), density = 500 }
  world:run(20)
  t.near(crate.velocity, vec3(2, 0, -1), 0.01)
  river.flow = { 0.01, 0, 0 }
  world:run(30)
  t.near(crate.velocity, vec3(0.01, 0, 0), 1e-3)
end)

t.scenario("sinks, hangs or rises by the water's density", RATES, function(world)
  local water = lake(world, { density = 1200 })
  local ball = world:body { shape = nadir.sphere(0.5), density = 1200, position = { 0, -5, 0 } }
  sleeps(ball, 2)
  t.near(ball.position.y, -5, 1e-3)
  water.density = 1199.5
  world:run(10)
  t.ok(ball.awake and ball.velocity.y < 0, "it sinks, too slowly to sleep on the ground")
  water.density = 2400
  sleeps(ball, 30)
  t.near(ball.position.y, 0, 0.002)
end)

t.scenario("wakes when the water changes, or when it is struck", function(world)
  local water = lake(world)
  local box = world:body { shape = nadir.box(2, 1, 2), density = 500 }
  sleeps(box, 5)
  water.color, water.density = "#ff0000", 1000
  t.ok(not box.awake, "nothing that it feels has changed")
  world:body { shape = nadir.box(0.1, 0.1, 0.1), mass = 0.01, position = { 0, 1, 0 } }
  world:run(1)
  t.near(box.position.y, 0, 1e-3, "it is held up in the tick in which it is woken")
  sleeps(box, 10)
  water.position = { 0, -99, 0 }
  sleeps(box, 20)
  t.near(box.position.y, 1, 0.002)
  water.wave_height = 0.01
  world:run(5)
  t.ok(box.awake)
  water.wave_height = 0
  sleeps(box, 20)
  water:destroy()
  world:run(1)
  t.near(box.velocity.y, -G, 0.01)
end)

-- Each layout fills the space under y = 0 round the origin.
local function block(x, y, z, at)
  return { volume = nadir.box(x, y, z), position = at }
end
local LAYOUTS = {
  twice = { block(20, 10, 20, Y * -5), block(20, 10, 20, Y * -5) },
  overlapping = { block(20, 10, 20, vec3(-9.5, -5, 0)), block(20, 10, 20, vec3(9.7, -5, 0)) },
  adjoining = { block(20, 10, 20, vec3(-9.7, -5, 0)), block(20, 10, 20, vec3(10.3, -5, 0)) },
  stacked = { block(20, 0.25, 20, Y * -0.125), block(20, 10, 20, Y * -5.25) },
  nested = { block(20, 10, 20, Y * -5), { volume = nadir.sphere(0.3), position = Y * -0.4 } },
  compound = {
    {
      volume = nadir.compound {
        { shape = nadir.box(20, 10, 20), position = { -9.5, -5, 0 } },
        {
          shape = nadir.box(20, 10, 20),
          position = { 9, -5, 0 },
          rotation = quat.axis_angle(Y, 0.3),
        },
      },
    },
  },
  tiles = {},
}
for i = 0, 99 do
  LAYOUTS.tiles[i + 1] = block(0.5, 4, 0.5, vec3((i % 10 - 5) / 2, -2, (i // 10 - 5) / 2))
end
t.cases("volumes count once", LAYOUTS, function(world, layout)
  for _, fields in ipairs(layout) do
    world:water(fields)
  end
  local box = world:body {
    shape = nadir.box(2, 1, 2),
    density = 500,
    position = Y * 0.3,
    rotation = quat.axis_angle(Y, 0.5),
  }
  sleeps(box, 10)
  t.near(box.position.y, 0, 0.002)
  t.near(box.up.y, 1, 1e-5)
  for _, x in ipairs { 0, 0.25, 0.3 } do
    t.near(world:water_at({ x, -0.5, 0 }).depth, 0.5, 1e-5)
  end
end)

t.scenario("only what is inside the volume is wet", function(world)
  world:water(block(1, 1, 1, Y * 5))
  local large = world:body { type = "static", shape = nadir.box(4, 4, 4), position = Y * 5 }
  t.near(large.submerged, 1 / 64, 1e-6)
  local across = world:body { type = "static", shape = nadir.box(0.4, 0.4, 0.4) }
  across.position = { 0.5, 4.5, 0 }
  t.near(across.submerged, 1 / 4, 1e-5)
end)

t.scenario("the smaller of two overlapping waters counts", function(world)
  local current = world:water { volume = nadir.box(4, 4, 100), position = Y * -2, flow = Z }
  local still = lake(world)
  t.equal(world:water_at({ 0, -1, 0 }).water, current)
  t.equal(world:water_at({ 0, -1, 0 }).velocity, Z)
  t.equal(world:water_at({ 3, -1, 0 }).water, still)
  t.equal(world:water_at { 0, 0.01, 0 }, nil)
end)

t.scenario("floats between oil and water", function(world)
  lake(world)
  world:water { volume = nadir.box(20, 4, 20), position = Y * 2, density = 800 }
  local box = world:body { shape = nadir.box(3, 1, 3), density = 850, position = Y }
  sleeps(box, 60)
  t.near(box.position.y, 0.25, 0.01)
  t.near(world:water_at(-Y).depth, 5, 1e-5)
end)

t.scenario("finds the surface of each kind of volume", function(world)
  local water = world:water { volume = nadir.sphere(5), position = { 1e6, 0, 0 } }
  local point = vec3(1e6 + 3, 1, 0)
  t.near(world:water_at(point).surface, vec3(1e6 + 3, 4, 0), 1e-5)
  water.volume = nadir.capsule(5, 20)
  t.near(world:water_at(point).depth, 8, 1e-5)
  water.volume = nadir.cylinder(5, 20)
  t.near(world:water_at(point).depth, 9, 1e-5)
  t.equal(world:water_at { 1e6 + 4, 0, 4 }, nil)
  water.rotation = quat.axis_angle(X, math.pi / 2)
  t.near(world:water_at(point).depth, 3, 1e-5)
end)

local GRAVITIES = { sideways = X * -G, moon = Y * -1.6, strong = Z * 100 }
t.cases("the level follows gravity", GRAVITIES, RATES, function(world, gravity)
  world.gravity = gravity
  local up = -gravity:normalized()
  world:water { volume = nadir.box(40, 40, 40), position = up * -20 }
  local log = world:body { shape = nadir.cylinder(0.3, 3), density = 500, rotation = TILTED }
  sleeps(log, 60)
  t.near(log.position:dot(up), 0, 0.002)
  t.near(log.up:dot(up), 0, 0.005)
end)

t.scenario("a sphere round a planet is an ocean", RATES, function(world)
  world.gravity = { 0, 0, 0 }
  local center = vec3(5e4, 100, 0)
  world:field { kind = "spherical", volume = nadir.sphere(100), position = center }
  world:water { volume = nadir.sphere(30), position = center }
  for _, up in ipairs { X, -Y, vec3(1, 2, -2) / 3 } do
    local log = world:body {
      shape = nadir.cylinder(0.3, 8),
      density = 500,
      position = center + up * 31,
      rotation = TILTED,
    }
    sleeps(log, 60)
    up = (log.position - center):normalized()
    -- Under a log of length l, the sea falls away by l^2 / 24 R on average.
    t.near(log.position:distance(center), 30 - 64 / (24 * 30), 0.006)
    t.near(log.up:dot(up), 0, 0.005)
    t.near(world:water_at(center + up * 28).depth, 2, 1e-4)
  end
end)

t.scenario("without gravity, water only drags", support.SPACE, function(world)
  lake(world, { wave_height = 1 })
  local ball =
    world:body { shape = nadir.sphere(0.5), density = 100, position = -Y * 5, velocity = X }
  world:run(10)
  t.near(ball.velocity, vec3(0, 0, 0), 1e-3)
  t.near(ball.position.y, -5, 0.01)
end)

t.scenario("waves have their height, length and speed", RATES, function(world)
  local sea = lake(world, { wave_height = 1, wave_length = 40, wave_direction = Z, wave_chop = 0 })
  local buoy = world:body { shape = nadir.box(0.6, 0.2, 0.6), density = 500, position = Y * 0.5 }
  local k = 2 * math.pi / 40
  local frequency = math.sqrt(G * k)
  t.near(sea.wave_period, 2 * math.pi / frequency, 1e-4)
  world:run(5)
  for _ = 1, 12 do
    world:run(0.5)
    local phase = k * buoy.position.z - frequency * world.time
    local sample = world:water_at { 7, -3, buoy.position.z }
    t.near(sample.surface.y, 0.5 * math.cos(phase), 1e-3)
    local orbit = vec3(0, math.sin(phase), math.cos(phase)) * 0.5 * frequency
    t.near(sample.velocity, orbit * math.exp(-3 * k), 1e-3)
    t.near(buoy.position.y, sample.surface.y, 0.02)
    t.near(buoy.up.z, 0.5 * k * math.sin(phase), 0.01, "it tilts with the slope")
  end
end)

t.scenario("a ship hardly feels waves that are much shorter than it", function(world)
  lake(world, { wave_height = 0.5, wave_length = 5, wave_direction = Z })
  local ship = world:body { shape = nadir.box(16, 8, 100), density = 500 }
  t.always(function()
    return math.abs(ship.position.y) < 0.03 and ship.up.y > 0.9999
  end)
  world:run(15)
end)

t.scenario("waves meet across volumes, and let the sea bed sleep", function(world)
  world:water { volume = nadir.box(20, 10, 20), position = { -10, -5, 0 }, wave_height = 1 }
  world:body { type = "static", shape = nadir.box(40, 1, 20), position = Y * -10 }
  local rock = world:body { shape = nadir.box(1, 1, 1), density = 3000, position = { -5, -9, 0 } }
  world:run(1.3)
  world:water { volume = nadir.box(20, 10, 20), position = { 10, -5, 0 }, wave_height = 1 }
  world:run(1)
  t.near(world:water_at({ -1e-3, -2, 3 }).depth, world:water_at({ 1e-3, -2, 3 }).depth, 1e-3)
  t.ok(not rock.awake)
end)

t.scenario("a pool on a train carries what floats in it", RATES, function(world)
  local velocity = vec3(83, 0, 0)
  local train = world:body { type = "kinematic", shape = nadir.box(20, 1, 8), velocity = velocity }
  local pool = world:water { volume = nadir.box(10, 3, 6), body = train, position = Y * 2 }
  local box =
    world:body { shape = nadir.box(2, 1, 2), density = 500, position = Y * 4, velocity = velocity }
  world:run(8)
  t.near(box.position - train.position, Y * 3.5, 0.005)
  t.near(world:water_at(train.position + Y).velocity, velocity, 1e-4)
  train.position = Z * 500
  t.near(world:water_at(Z * 500 + Y).depth, 2.5, 1e-4)
  train:destroy()
  t.ok(not pool.valid)
end)

-- Fills a choppy sea with every kind of shape, runs it for half a second, and returns the sea.
local function run_storm(world)
  local sea = lake(world, { name = "sea", wave_height = 1, wave_length = 8, flow = X })
  local shapes = support.shapes(1.5)
  for i = 1, 72 do
    local position = vec3(i % 9 * 2, 0, i // 9 * 2)
    world:body { shape = shapes[i % 6 + 1], density = 10 * i, position = position }
  end
  world:run(0.5)
  return sea
end

t.scenario("is in snapshots and the hash, at any thread count", function(world)
  local sea = run_storm(world)
  local other = nadir.world { threads = 3 }
  run_storm(other)
  t.equal(other:hash(), world:hash())

  local snapshot = world:snapshot()
  world:run(0.3)
  local later = world:hash()
  sea.drag = 2
  t.ok(world:hash() ~= later)
  sea:destroy()
  world:run(0.1)
  world:restore(snapshot)
  t.equal(world:find "sea", sea)
  t.equal(world:waters()[1], sea)
  world:run(0.3)
  t.equal(world:hash(), later)
end)

t.scenario("a reload edits the water in place", function()
  local folder <close> = support.folder()
  local source = [[
    local nadir = require "nadir"
    return { build = function(world, state)
      state.pool = world:water { volume = nadir.box(20, %g, 20) }
      state.box = world:body { shape = nadir.box(2, 1, 2), density = 500, position = { 0, 2, 0 } }
    end }
  ]]
  local play = t.load(folder.write("level.lua", source:format(4)))
  local pool, box = play.state.pool, play.state.box
  pool.drag = 2
  play:run(2)
  play:reload()
  t.ok(not box.awake, "an unchanged water wakes nothing")
  folder.write("level.lua", source:format(6))
  play:reload()
  play:run(10)
  t.equal(play.state.pool, pool)
  t.equal(pool.drag, 2)
  t.near(box.position.y, 3, 0.002)
end)

t.scenario("refuses bad settings", function(world)
  local volume = nadir.box(1, 1, 1)
  for text, fields in pairs {
    ["needs 'volume'"] = {},
    ["solid shape"] = { volume = support.box_mesh(1, 1, 1) },
    density = { volume = volume, density = 0 },
    wave_height = { volume = volume, wave_height = -1 },
    wave_direction = { volume = volume, wave_direction = { 0, 0, 0 } },
    flow = { volume = volume, flow = { 1e9, 0, 0 } },
    body = { volume = volume, body = nadir.world():body { shape = volume } },
  } do
    support.refuses(text, function()
      world:water(fields)
    end)
  end
  t.equal(#world:waters(), 0)
end)
