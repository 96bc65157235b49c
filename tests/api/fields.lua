-- Gravity fields: how each kind pulls, which field wins where several overlap, and their events.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local vec3, quat, SPACE, refuses = nadir.vec3, nadir.quat, support.SPACE, support.refuses

local function ball(world, position, fields)
  fields = fields or {}
  fields.shape, fields.position = nadir.sphere(0.25), position
  return world:body(fields)
end

local function spherical_field(world, position, fields)
  fields = fields or {}
  fields.kind, fields.volume, fields.position =
    "spherical", fields.volume or nadir.sphere(50), position
  return world:field(fields)
end

local function static_sphere(world, position, radius, layer)
  return world:body {
    type = "static",
    shape = nadir.sphere(radius),
    position = position,
    layer = layer,
  }
end

t.scenario("each kind of field pulls as defined when rotated, moved and scaled", function(world)
  -- The field's Y axis is the world's -X. Scaled by 2, its capsule is 40 m long and 8 m in radius.
  local origin, rotation = vec3(100, 20, -30), quat.axis_angle({ 0, 0, 1 }, math.pi / 2)
  local field = world:field {
    kind = "spherical",
    volume = nadir.capsule(4, 20),
    position = origin,
    rotation = rotation,
    scale = 2,
    strength = 5,
  }
  t.near(field:gravity_at(origin + { 3, 4, 0 }), { -3, -4, 0 }, 1e-5)
  field.kind = "uniform"
  t.near(field:gravity_at(origin + { 3, 4, 0 }), { 5, 0, 0 }, 1e-5)
  field.kind = "capsule"
  t.near(field:gravity_at(origin + { 11, 0, 7 }), { 0, 0, -5 }, 1e-5)
  t.near(
    field:gravity_at(origin + { -15, 4, 0 }),
    { 3, -4, 0 },
    1e-5,
    "beyond the end of its 24 m axis"
  )
  t.equal(
    { field:gravity_at(origin + { 20.1, 0, 0 }), field:gravity_at(origin + { 0, 8.1, 0 }) },
    {}
  )
  -- The falloff radius scales to 3 m, so at 6 m the inverse square leaves a quarter of the
  -- strength.
  field.outward, field.falloff_radius = true, 1.5
  t.near(field:gravity_at(origin + { 0, 2, 0 }), { 0, 5, 0 }, 1e-5)
  t.near(field:gravity_at(origin + { 0, 6, 0 }), { 0, 5 / 4, 0 }, 1e-5)
  t.equal({ world:gravity_at { 0, 0, 0 } }, { world.gravity })
end)

t.scenario(
  "any solid shape can be a field's volume, and contains the points that an overlap query finds",
  SPACE,
  function(world)
    local probe, inside = nadir.sphere(0.001), 0
    for _, shape in ipairs(support.shapes(2)) do
      local rotation = support.random_rotation()
      local body = world:body { type = "static", shape = shape, rotation = rotation }
      local field = world:field { kind = "uniform", volume = shape, body = body }
      for _ = 1, 300 do
        local point = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2.5
        local near, in_field =
          world:overlap(probe, point)[1] ~= nil, select(2, world:gravity_at(point)) == field
        -- The probe has a radius, so it may touch the shape from just outside the surface.
        t.ok(in_field == near or near and not world:overlap(probe, point * 1.01)[1], point)
        inside = inside + (in_field and 1 or 0)
      end
      body:destroy()
      t.equal(field.valid, false)
    end
    t.less(300, inside)
  end
)

t.scenario(
  "a field replaces the world's gravity, for bodies and vehicles, and scales by gravity_scale",
  function(world)
    local field = world:field {
      kind = "uniform",
      volume = nadir.box(100, 100, 100),
      rotation = quat.axis_angle({ 1, 0, 0 }, math.pi),
      strength = 4,
    }
    local inside, heavy, outside =
      ball(world, { 0, 0, 0 }),
      ball(world, { 5, 0, 0 }, { gravity_scale = 2 }),
      ball(world, { 60, 0, 0 })
    local car = world:spawn("vehicles.hover_car", { position = { 20, 0, 0 } })
    t.equal({ inside.field, outside.field == nil, car.field }, { field, true, field })
    world:run(1)
    t.near(inside.velocity, { 0, 4, 0 }, 1e-4)
    t.near(heavy.gravity, { 0, 8, 0 }, 1e-4)
    t.near(car.velocity.y, 4, 1e-3)
    t.near(outside.velocity, { 0, -9.81, 0 }, 1e-4)
    field:destroy()
    world:run(1)
    t.near(inside.velocity, { 0, 4 - 9.81, 0 }, 1e-3)
  end
)

walking.scenario(
  "a weak field of high priority beats a strong one with nearer ground",
  SPACE,
  function(world, spawn)
    static_sphere(world, { 3, 0, 0 }, 2)
    spherical_field(world, { 3, 0, 0 }, { strength = 100 })
    local weak = spherical_field(world, { -30, 0, 0 }, { strength = 0.1, priority = 0.5 })
    local body = ball(world, { 0, 0, 0 })
    world:run(1)
    t.equal(body.field, weak)
    t.near(body.velocity, { -0.1, 0, 0 }, 1e-5)
    local character = spawn { 0, 5, 0 }
    world:step()
    t.equal(character.body.field, weak)
  end
)

walking.scenario(
  "in a tie the nearest ground wins; other layers, sensors and strength never count",
  SPACE,
  function(world, spawn)
    local groundless = spherical_field(world, { 0, 2, 0 }, { strength = 500 })
    local far, near =
      spherical_field(world, { -20, 0, 0 }, { strength = 100 }),
      spherical_field(world, { 0, 0, 30 }, { strength = 1 })
    t.equal(ball(world, { 0, 0, 0 }).field, groundless, "with no ground, the oldest wins")
    static_sphere(world, { -20, 0, 0 }, 10)
    static_sphere(world, { 0, 0, 30 }, 21)
    static_sphere(world, { -3, 0, 0 }, 1, "props")
    ball(world, { -1, 0, 0 })
    world:body { type = "static", shape = nadir.sphere(0.5), position = { 0, 1, 0 }, sensor = true }
    t.equal(select(2, world:gravity_at { 0, 0, 0 }), near)
    t.equal(select(2, world:gravity_at { -1.5, 0, 0 }), far)
    static_sphere(world, { -4, -4, 0 }, 2, "props")
    local character = spawn { 0, -5, 0 }
    world:run(0.1)
    t.equal(character.body.field, near)
  end
)

for _, rate in ipairs(walking.RATES) do
  t.scenario(
    ("a body that jitters midway between two equal fields does not switch, at %d Hz"):format(rate),
    { gravity = { 0, 0, 0 }, rate = rate },
    function(world)
      local fields, changes = {}, walking.record(world, "field_changed")
      for i, x in ipairs { -7, 7 } do
        static_sphere(world, { x, 0, 0 }, 5)
        fields[i] = spherical_field(world, { x, 0, 0 })
      end
      local body = ball(world, { 0, 0, 0 })
      world:step()
      -- The other field's ground must be nearer by 0.25 m, which needs an offset of over 0.125 m.
      world:run(10, function()
        body.position, body.velocity =
          { 0.24 * (math.random() - 0.5), math.random(), 0 }, { 0, 0, 0 }
        t.equal(body.field, fields[1])
      end)
      t.equal(#changes, 0)
      body.position = { 0.13, 0, 0 }
      world:step()
      t.equal(
        changes,
        { { type = "field_changed", body = body, field = fields[2], previous = fields[1] } }
      )
    end
  )

  t.scenario(
    ("a circular orbit keeps its radius for ten turns, at %d Hz"):format(rate),
    { gravity = { 0, 0, 0 }, rate = rate },
    function(world)
      spherical_field(world, { 0, 0, 0 }, { falloff_radius = 10 })
      -- At r = 12 m gravity is g = 9.81 (10 / r)^2, and a circular orbit has a speed of sqrt(g r).
      local speed = math.sqrt(9.81 * 100 / 12)
      local body = ball(world, { 12, 0, 0 }, { velocity = { 0, 0, speed } })
      world:run(10 * 2 * math.pi * 12 / speed, function()
        t.near(body.position:length(), 12, 0.03)
      end)
      t.near(body.position, { 12, 0, 0 }, 0.6, "back at the start after ten periods")
    end
  )
end

t.scenario(
  "far from the ground, a body switches to a field that is 10% nearer",
  SPACE,
  function(world)
    local fields = {}
    for i, x in ipairs { -25, 25 } do
      static_sphere(world, { x, 0, 0 }, 5)
      fields[i] = spherical_field(world, { x, 0, 0 }, { strength = 0 })
    end
    local body = ball(world, { 0, 0, 0 })
    -- Each case is an x and the field that must act there. The grounds are 20 + x and 20 - x away,
    -- so one is 10% nearer from |x| = 20 / 19 m.
    for _, case in ipairs { { 0, 1 }, { 1, 1 }, { 1.1, 2 }, { -1, 2 }, { -1.1, 1 } } do
      body.position = { case[1], 0, 0 }
      world:step()
      t.equal(body.field, fields[case[2]], case[1])
    end
  end
)

t.scenario("at a field's exact centre gravity keeps its last direction", SPACE, function(world)
  spherical_field(world, { 1, 2, 3 })
  local body = ball(world, { 5, 2, 3 })
  world:step()
  body.position, body.velocity = { 1, 2, 3 }, { 0, 0, 0 }
  world:step()
  t.near(body.velocity, { -9.81 / 60, 0, 0 }, 1e-6)
end)

t.scenario("a sleeping body wakes when its gravity changes, and not otherwise", function(world)
  support.floor(world)
  local crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, 0 } }
  local same = world:field { kind = "uniform", volume = nadir.box(9, 9, 9) }
  local carrier =
    world:body { type = "kinematic", shape = nadir.sphere(0.1), position = { -10, 5, 0 } }
  world:field {
    kind = "uniform",
    volume = nadir.box(2, 20, 2),
    body = carrier,
    rotation = quat.axis_angle({ 1, 0, 0 }, math.pi),
    priority = 1,
  }
  world:run(2)
  same.position = { 1, 0, 0 }
  world:step()
  t.equal(crate.awake, false)
  same.strength = 20
  world:step()
  t.equal(crate.awake, true)
  world:run(2)
  -- The edge of the reversed field is 9 m from the crate's centre, so it arrives after 2.25 s.
  carrier.velocity = { 4, 0, 0 }
  world:run(2.2)
  t.equal(crate.awake, false)
  world:run(0.5)
  t.less(3, crate.velocity.y)
end)

t.scenario("a field moves with its body, and does not pull that body", SPACE, function(world)
  local rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2)
  local body = world:body {
    shape = nadir.sphere(1),
    position = { 10, 0, 0 },
    rotation = rotation,
    velocity = { 0, 3, 0 },
  }
  local centred = world:field { kind = "spherical", volume = nadir.sphere(5), body = body }
  local offset_field = world:field {
    kind = "spherical",
    volume = nadir.sphere(5),
    body = body,
    position = { 12, 0, 0 },
  }
  t.near(offset_field.local_position, { 0, 0, 2 }, 1e-6)
  world:run(2)
  t.near(centred.position, { 10, 6, 0 }, 1e-4)
  t.equal({ select(2, world:gravity_at { 16.5, 6, 0 }), body.field }, { offset_field })
  offset_field.body = nil
  world:run(1)
  t.near(offset_field.position, { 12, 6, 0 }, 1e-4)
end)

t.scenario(
  "lost_in_space is raised once, even for a sleeping body, and again after it leaves a field",
  { gravity = { 0, 0, 0 }, lost_in_space_time = 2 },
  function(world)
    local losses = walking.record(world, "lost_in_space")
    local still, moving =
      ball(world, { 0, 9, 0 }), ball(world, { 0, 0, 0 }, { velocity = { 1, 0, 0 } })
    spherical_field(world, { 5.5, 0, 0 }, { volume = nadir.sphere(0.5), strength = 0 })
    world:run(2 - world.dt)
    t.equal({ #losses, still.awake }, { 0, false })
    world:step()
    t.equal({ losses[1].body, losses[2].body }, { still, moving })
    -- The moving ball is in the field from 5 s to 6 s, so it is lost again at 8 s.
    world:run(5.9)
    t.equal(#losses, 2)
    world:run(5)
    t.equal({ #losses, losses[3].body, moving.velocity }, { 3, moving, vec3(1, 0, 0) })
  end
)

t.scenario(
  "planet_changed is raised only by another planet's field, even across empty space",
  SPACE,
  function(world)
    local home, changes = world:planet { name = "home" }, walking.record(world, "planet_changed")
    local field
    for x, planet in pairs { [0] = home, [2] = home, [6] = home, [10] = false } do
      field = spherical_field(
        world,
        { x, 0, 0 },
        { volume = nadir.box(2, 2, 2), strength = 0, planet = planet or nil }
      )
      field.name = "at " .. x
    end
    local body = ball(world, { 0, 0, 0 }, { velocity = { 1, 0, 0 } })
    world:run(13)
    t.equal(
      changes,
      { { type = "planet_changed", body = body, planet = world:find "at 10", previous = home } }
    )
    t.equal({ #world:fields(), world:planets(), world:find "home" }, { 4, { home }, home })
    body.planet = home
    home:destroy()
    t.equal({ body.planet, world:find("at 0").planet }, {})
  end
)

t.scenario(
  "a snapshot includes fields, planets and each body's current field",
  SPACE,
  function(world)
    local planet = world:planet {}
    local first, second =
      spherical_field(world, { -7, 0, 0 }, { planet = planet }), spherical_field(world, { 7, 0, 0 })
    static_sphere(world, { -7, 0, 0 }, 5)
    static_sphere(world, { 7, 0, 0 }, 5)
    local body = ball(world, { 1, 0, 0 })
    world:step()
    body.position = { 0, 0, 0 }
    local start, before = world:snapshot(), world:hash()
    world:run(1)
    local after = world:hash()
    world:restore(start)
    first.strength = 3
    t.ok(world:hash() ~= before)
    second:destroy()
    planet:destroy()
    local added_later = spherical_field(world, { 0, 0, 0 }, { priority = 9 })
    world:run(1)
    world:restore(start)
    t.equal(
      { second.valid, added_later.valid, first.planet, body.field },
      { true, false, planet, second }
    )
    world:run(1)
    t.equal(world:hash(), after)
  end
)

t.scenario("a bad gravity field or planet raises an error that names the cause", function(world)
  local volume = nadir.sphere(1)
  local field, foreign = world:field { kind = "uniform", volume = volume }, nadir.world():planet {}
  -- stylua: ignore
  for text, fn in pairs {
    ["needs a kind and a volume"] = function() world:field { volume = volume } end,
    ["unknown kind 'sphere'"] = function() world:field { kind = "sphere", volume = volume } end,
    ["did you mean 'strength'"] = function() world:field { kind = "uniform", volume = volume, strenght = 1 } end,
    ["not a mesh or a heightfield"] = function() field.volume = support.terrain(1, 1) end,
    ["scale must be from"] = function() field.scale = 0 end,
    ["strength must be from 0"] = function() field.strength = -1 end,
    ["priority must be finite"] = function() field.priority = math.huge end,
    ["a uniform field has no centre"] = function() field.outward = true end,
    ["planet must not belong to another world"] = function() field.planet = foreign end,
    ["planet must be a planet, got field"] = function() world:body { shape = volume, planet = field } end,
    ["there is no module 'top_dwn'"] = function() world:planet { camera = { mode = "top_dwn" } } end,
    ["did you mean 'height'"] = function() world:planet { camera = { mode = "top_down", hieght = 3 } } end,
    ["height must be a number"] = function() world:planet { camera = { mode = "top_down", height = "3" } } end,
    ["position must be a vec3"] = function() world:planet { camera = { mode = "static", position = { 1, 2 } } } end,
    ["rotation must be a quat"] = function() world:planet { camera = { mode = "static", rotation = 5 } } end,
    ["fov_deg must be from 1 to 179"] = function() world:planet { camera = { mode = "follow", fov_deg = 500 } } end,
    ["needs a mode"] = function() world:planet { camera = {} } end,
    ["lost_in_space_time must be from 0"] = function() nadir.world { lost_in_space_time = -1 } end,
    ["unknown option 'radus'"] = function() require "planets.sphere"(world, { radus = 1 }) end,
  } do
    refuses(text, fn)
  end
  t.equal({ #world:fields(), #world:planets() }, { 1, 0 })
  field:destroy()
  refuses("the field has been destroyed", function()
    return field.strength
  end)
end)

t.scenario(
  "a reload changes a field and a planet in place, relative to where the field's body started",
  function()
    local strength, x, mode = 5, 12, "static"
    local play = t.load {
      build = function(world, state)
        state.planet = world:planet { camera = { mode = mode } }
        state.body = world:body {
          type = "kinematic",
          shape = nadir.sphere(1),
          position = { 10, 0, 0 },
          velocity = { 0, 1, 0 },
        }
        state.field = spherical_field(
          world,
          { x, 0, 0 },
          { body = state.body, strength = strength, planet = state.planet }
        )
        assert(strength > 0)
      end,
    }
    local field, planet = play.state.field, play.state.planet
    field.priority = 2
    play:run(3)
    strength, x, mode = 0, 13, "follow"
    t.raises(function()
      play:reload()
    end)
    t.equal({ field.strength, planet.camera.mode }, { 5, "static" })
    strength = 7
    play:reload()
    t.equal({
      play.world:fields(),
      play.world:planets(),
      field.strength,
      field.priority,
      planet.camera.mode,
    }, { { field }, { planet }, 7, 2, "follow" })
    t.near(field.position, { 13, 3, 0 }, 1e-4)
  end
)

t.scenario("a world's first field raises field_changed only for existing bodies", function(world)
  local body, changes = ball(world, { 0, 0, 0 }), walking.record(world, "field_changed")
  world:step()
  local field = spherical_field(world, { 9, 0, 0 })
  ball(world, { 0, 5, 0 })
  world:step()
  t.equal(changes, { { type = "field_changed", body = body, field = field } })
end)
