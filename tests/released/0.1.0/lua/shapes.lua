-- The shapes, level helpers and ready-made planets of 0.1.0 take the same sizes and options.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local pi, UP = math.pi, { 0, 1, 0 }
local FACETS = 0.1 -- m: how far flat pieces may lie from the curve that they stand for.

-- The height of the highest surface at x and z.
local function height_at(world, x, z)
  return world:raycast({ x, 99, z }, { 0, -1, 0 }, 200).point.y
end

t.scenario("each kind of shape", function()
  local function check(shape, kind, volume, max)
    t.equal(shape.kind, kind)
    t.near(shape.volume, volume, 0.001, kind)
    t.near(shape.max, max, 0.001, kind)
  end
  local corners = { { 0, 0, 0 }, { 0, 0, 3 }, { 1, 0, 0 }, { 0, 2, 0 } }
  local turn = nadir.quat.axis_angle(UP, pi / 2)
  check(nadir.sphere(2), "sphere", 32 / 3 * pi, { 2, 2, 2 })
  check(nadir.box { 2, 4, 6 }, "box", 48, { 1, 2, 3 })
  check(nadir.capsule(1, 6), "capsule", 4 * pi + 4 / 3 * pi, { 1, 3, 1 })
  check(nadir.cylinder(1, 6), "cylinder", 6 * pi, { 1, 3, 1 })
  check(nadir.hull(corners), "hull", 1, { 1, 2, 3 })
  check(
    nadir.compound { { shape = nadir.box(2, 4, 6), position = UP, rotation = turn } },
    "compound",
    48,
    { 3, 3, 1 }
  )
  check(
    nadir.mesh { vertices = { table.unpack(corners, 1, 3) }, triangles = { 1, 2, 3 } },
    "mesh",
    0,
    { 1, 0, 3 }
  )
  check(
    nadir.heightfield { columns = 3, rows = 2, cell = 2, heights = { 0, 1, 2, 3, 4, 5 } },
    "heightfield",
    0,
    { 2, 5, 1 }
  )
end)

t.scenario("a heightfield takes a list or a function, and morphs", function(world)
  local ground = nadir.heightfield { columns = 3, rows = 2, heights = { 0, 1, 2, 0, 1, 2 } }
  world:body { type = "static", shape = ground }
  t.near(height_at(world, 0.5, 0), 1.5, 0.001)
  ground:set_heights(function(x, z)
    return x + 10 * z
  end)
  t.near(height_at(world, 0.5, 0.25), 3, 0.001)
end)

-- Each helper's fields, and the height of its surface at a place.
t.cases("a level helper", {
  { name = "ramp", fields = { width = 2, length = 8, height = 4 }, x = 0.9, z = -2, y = 1 },
  {
    name = "stairs",
    fields = { width = 2, steps = 4, rise = 0.5, run = 1 },
    x = 0.9,
    z = -2.5,
    y = 1.5,
  },
  { name = "stairs", fields = { width = 2, steps = 9 }, x = 0, z = -4.5 * 0.28, y = 5 * 0.18 },
  {
    name = "quarter_pipe",
    fields = { radius = 5, width = 2, thickness = 1, segments = 30 },
    x = 0.9,
    z = -4,
    y = 2,
  },
  {
    name = "loop",
    fields = { radius = 5, width = 2, thickness = 1, segments = 60, shift = 10 },
    x = 5,
    z = 0,
    y = 11,
  },
  {
    name = "torus",
    fields = { radius = 5, tube = 2, segments = 40, sides = 20 },
    x = 5,
    z = 0.1,
    y = 2,
  },
}, function(world, case)
  world:body { type = "static", shape = nadir[case.name](case.fields) }
  t.near(height_at(world, case.x, case.z), case.y, FACETS)
end)

t.scenario("a track banks to the right, and gives its frames", function(world)
  local points =
    { { 0, 0, 0 }, { position = { 0, 0, -20 }, bank_deg = 45, width = 8 }, { 0, 0, -40 } }
  local shape, frames =
    nadir.track { points = points, width = 4, closed = false, thickness = 1, segments = 5 }
  world:body { type = "static", shape = shape }
  t.near(height_at(world, 2, -20), -2, FACETS)
  t.equal(#frames, 11)
  support.expect(
    frames[6],
    { position = { 0, 0, -20 }, width = 8, rotation = nadir.quat.axis_angle({ 0, 0, -1 }, pi / 4) },
    "the middle frame"
  )
end)

t.scenario("noise is 0 at whole numbers, and follows its seed", function()
  t.equal(nadir.perlin(1)(3, -4), 0)
  t.equal(nadir.perlin()(0.3, 0.4), nadir.perlin(0)(0.3, 0.4))
  t.ok(nadir.perlin(1)(0.3, 0.4) ~= nadir.perlin(2)(0.3, 0.4))
end)

t.scenario("a platform is a kinematic body that follows a sine, a path and a spin", function(world)
  local function platform(fields)
    fields.shape, fields.position = nadir.box(1, 1, 1), { 10, 0, 0 }
    return nadir.platform(world, fields)
  end
  local wave =
    platform { name = "wave", sine = { amplitude = UP, period = 4, phase = pi }, spin = UP }
  local points = { { 0, 0, 0 }, { 0, 0, 4 } }
  local steady = platform { path = { points = points, speed = 2, wait = 0.5, closed = true } }
  local eased = platform { path = { points = points, speed = 2, wait = 0.5, ease = true } }
  world:run(1)
  t.equal({ nadir.type(wave), wave.type, world:find "wave" }, { "body", "kinematic", wave })
  t.near(wave.position, { 10, -1, 0 }, 0.001)
  t.near(wave.rotation, nadir.quat.axis_angle(UP, 1), 0.001)
  t.near(steady.position, { 10, 0, 1 }, 0.001)
  t.less(eased.position.z, 0.9)
end)

-- Each planet's own options, and the height of its ground at x.
t.cases("a ready-made planet", {
  { name = "sphere", options = { radius = 6 }, x = 0, y = 6 },
  { name = "capsule", options = { radius = 3, height = 14 }, x = 0, y = 7 },
  { name = "cube", options = { size = 8, rounding = 1 }, x = 2, y = 4 },
  { name = "disc", options = { radius = 9, thickness = 2 }, x = 6, y = 1 },
  { name = "torus", options = { radius = 9, tube = 2 }, x = 9, y = 2 },
  { name = "bumpy", options = { radius = 6, height = 0.01, seed = 3 }, x = 0, y = 6 },
  {
    name = "cluster",
    options = {
      balls = { { position = { 0, 0, 0 }, radius = 3 }, { position = { 9, 0, 0 }, radius = 2 } },
      bridge = 1,
    },
    x = 9,
    y = 2,
  },
}, function(world, case)
  local options = case.options
  options.name, options.position, options.rotation = "home", { 0, 20, 0 }, nadir.quat.identity
  options.color, options.camera, options.type = "#336699", "orbit", "kinematic"
  options.strength, options.priority, options.reach = 5, 2, 4
  local planet, ground = require("planets." .. case.name)(world, options)
  support.expect(ground, { type = "kinematic", planet = planet }, "ground")
  support.expect(planet, { name = "home", camera = "orbit" }, "planet")
  t.near(height_at(world, case.x, 0.01), 20 + case.y, FACETS)
  local gravity, field = world:gravity_at { case.x, 20 + case.y + 3, 0 }
  t.near(gravity, { 0, -5, 0 }, 0.1)
  support.expect(field, { planet = planet, priority = 2 }, "field")
end)
