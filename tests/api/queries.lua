-- Spatial queries (shape casts, overlaps and lists of hits) and explosions.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local cube, ball, DOWN = nadir.box(1, 1, 1), nadir.sphere(0.5), vec3(0, -1, 0)

t.scenario("every shape that is cast at every kind of ground stops on it", function(world)
  local heights = function()
    return 0.5
  end
  for _, ground in ipairs {
    nadir.box(9, 1, 9),
    nadir.cylinder(5, 1),
    nadir.compound { { shape = nadir.box(9, 1, 9) } },
    support.box_mesh(9, 1, 9),
    nadir.heightfield { columns = 9, rows = 9, heights = heights },
  } do
    local body = world:body { type = "static", shape = ground, position = { 1e5, -0.5, 0 } }
    for _, shape in ipairs(support.shapes(1)) do
      -- The cast goes 300 m across and 400 m down, so it hits after 500 m.
      local hit = world:shapecast(shape, { 1e5 - 300, 400 - shape.min.y, 0.3 }, { 3, -4, 0 }, 1000)
      local label = shape.kind .. " at " .. ground.kind
      t.equal(hit.body, body, label)
      t.near(hit.distance, 500, 1e-3, label)
      t.near(hit.normal, { 0, 1, 0 }, 1e-3, label)
      t.near(hit.point.y, 0, 1e-3, label)
      t.near(hit.point, { 1e5, 0, 0.3 }, 0.8, label)
      t.equal(world:shapecast(shape, { 1e5, 3 - shape.min.y, 0 }, DOWN, 2.99), nil, label)
    end
    body:destroy()
  end
end)

t.scenario("a cast takes a rotation, and one that starts inside hits at once", function(world)
  local floor = support.floor(world)
  -- Turned by 45 degrees, the cube's lowest edge is sqrt(1/2) m below its centre.
  t.near(
    world:shapecast(
      cube,
      { 0, 5, 0 },
      DOWN,
      9,
      { rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 4) }
    ).distance,
    5 - math.sqrt(0.5),
    1e-4
  )
  local inside = world:shapecast(ball, { 0, 0.3, 0 }, { 1, 0, 0 }, 5)
  t.equal({ inside.body, inside.distance, inside.normal }, { floor, 0, { 0, 1, 0 } })
  t.equal(world:shapecast(ball, { 0, 0.4999, 0 }, { 1, 0, 0 }, 5), nil, "touching, and sliding")
  t.equal(world:shapecast(ball, { 0, 0.4999, 0 }, DOWN, 5).distance, 0, "touching, and pressing")
end)

t.scenario("all hits come nearest first, and sensors only when asked for", function(world)
  local bodies = {}
  for i = 50, 1, -1 do
    bodies[i] = world:body {
      type = "static",
      shape = cube,
      position = { 2 * i, 0, 0 },
      sensor = i == 1,
      layer = i == 2 and "odd" or nil,
    }
  end
  local hits = world:raycast_all({ 0, 0, 0 }, { 1, 0, 0 }, 200, { sensors = true })
  t.equal(#hits, 50)
  for i, hit in ipairs(hits) do
    t.equal({ hit.body, hit.distance }, { bodies[i], 2 * i - 0.5 })
  end
  t.equal(world:raycast({ 0, 0, 0 }, { 1, 0, 0 }, 200).body, bodies[2])
  hits = world:shapecast_all(
    ball,
    { 0, 0, 0 },
    { 1, 0, 0 },
    10,
    { layers = "ground", ignore = bodies[4] }
  )
  t.equal({ #hits, hits[1].body, hits[2].body }, { 2, bodies[3], bodies[5] })
  t.equal(world:overlap(nadir.sphere(2.6), { 3, 0, 0 }), { bodies[3], bodies[2] })
  t.equal(world:overlap(ball, { 2, 0, 0 }, { sensors = true }), { bodies[1] })
  t.equal(world:overlap(ball, { 4.9, 0.9, 0 }), {}, "only the bounding boxes overlap")
  t.equal(
    #world:overlap(
      nadir.capsule(0.1, 4),
      { 7, 0, 0 },
      { rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2) }
    ),
    2
  )
end)

t.scenario(
  "an explosion throws bodies outward, less the farther they are",
  support.SPACE,
  function(world)
    local near = world:body { shape = ball, position = { 2.5, 0, 0 }, mass = 10 }
    local far = world:body { shape = cube, position = { 0, 0, -8.5 }, mass = 20 }
    local beyond = world:body { shape = ball, position = { 0, 10.6, 0 } }
    local ignored = world:body { shape = ball, position = { -2, 0, 0 } }
    local centred = world:body { shape = ball, mass = 50 }
    world:explode { position = { 0, 0, 0 }, radius = 10, impulse = 100, ignore = ignored }
    -- The impulse falls linearly to zero at the radius, by the distance to a body's surface. That
    -- is 2 m for the near body, which gets 80 N s, and 8 m for the far one, which gets 20 N s.
    t.near(near.velocity, { 8, 0, 0 }, 1e-3)
    t.near(far.velocity, { 0, 0, -1 }, 1e-3)
    t.near(centred.velocity:length(), 2, 1e-3)
    t.equal({ beyond.velocity, ignored.velocity }, { { 0, 0, 0 }, { 0, 0, 0 } })
  end
)
