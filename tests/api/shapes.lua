-- Cylinders, compounds and heightfields, and the level-building helpers: ramps, stairs, loops,
-- tracks, noise and moving platforms.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat, SPACE = nadir.vec3, nadir.quat, support.SPACE
local cube, G, DOWN = nadir.box(1, 1, 1), 9.81, vec3(0, -1, 0)
local ON_SIDE = quat.axis_angle({ 1, 0, 0 }, math.pi / 2)

local function heightfield(heights, columns)
  return nadir.heightfield { columns = columns or 21, rows = 21, cell = 1, heights = heights }
end

-- Returns a height function for flat ground at the given height.
local function flat_at(height)
  return function()
    return height
  end
end

t.scenario(
  "a cylinder rolls down at 2/3 g sin(angle), on a box and on a heightfield",
  function(world)
    local angle = math.rad(15)
    local tilt = quat.axis_angle({ 0, 0, -1 }, angle)
    for i, ground in ipairs { nadir.box(60, 0.2, 20), heightfield(flat_at(0.1), 61) } do
      world:body { type = "static", shape = ground, position = { 0, 0, 30 * i }, rotation = tilt }
      local wheel = world:body {
        shape = nadir.cylinder(0.5, 1),
        position = tilt * vec3(0, 0.6, 30 * i),
        rotation = ON_SIDE,
        angular_drag = 0,
      }
      world:run(3)
      -- Three seconds at 2/3 g sin(angle) give a speed of 2 g sin(angle).
      t.near(
        wheel.velocity,
        tilt * vec3(2 * G * math.sin(angle), 0, 0),
        0.02 * 2 * G * math.sin(angle),
        ground.kind
      )
    end
  end
)

t.scenario("cylinders stack on their caps, lie across each other, and sleep", function(world)
  support.floor(world)
  local drum, top = nadir.cylinder(0.5, 1), nil
  for i = 1, 5 do
    top = world:body { shape = drum, position = { 0.05 * (i % 2), i - 0.5, 0 } }
  end
  for x = 4, 6, 2 do
    world:body {
      type = "static",
      shape = nadir.cylinder(0.3, 3),
      position = { x, 0.3, 0 },
      rotation = ON_SIDE,
    }
  end
  local log = world:body {
    shape = nadir.cylinder(0.2, 4),
    position = { 5, 0.9, 0 },
    rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
  }
  for x = -5.5, -4.5 do
    world:body { type = "static", shape = drum, position = { x, 0.5, 0 }, rotation = ON_SIDE }
  end
  local cradled = world:body { shape = drum, position = { -5, 1.5, 0.2 }, rotation = ON_SIDE }
  world:run(5)
  -- The three cylinders' axes form an equilateral triangle with sides of 1 m.
  t.near(cradled.position, { -5, 0.5 + math.sqrt(0.75), 0.2 }, 0.002)
  t.near(top.position, { 0.05, 4.5, 0 }, 0.01)
  t.near(log.position, { 5, 0.8, 0 }, 0.01)
  t.ok(not top.awake and not log.awake)
end)

t.scenario(
  "a compound has the mass, centre and inertia of the solid that it adds up to",
  SPACE,
  function(world)
    local rotation = quat.axis_angle({ 1, 2, 3 }, 1)
    local parts_of_box = nadir.compound {
      { shape = nadir.box(1, 2, 1), position = { 0, 0, 1 } },
      {
        shape = nadir.box(2, 2, 1),
        position = { 0, 0, -0.5 },
        rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2),
      },
    }
    local whole =
      world:body { shape = nadir.box(1, 2, 3), position = { 4, 0, 0 }, rotation = rotation }
    local compound = world:body {
      shape = nadir.compound {
        { shape = parts_of_box, position = { 4, 0, 0 }, rotation = rotation },
      },
    }
    -- The volume is 6 m^3, at the default density of 1000 kg/m^3.
    t.near(compound.mass, 6000, 0.01)
    t.near(compound.center_of_mass, { 4, 0, 0 }, 1e-5)
    for _, body in ipairs { whole, compound } do
      body:add_torque({ 3000, -1000, 2000 }, "impulse")
    end
    t.near(compound.angular_velocity, whole.angular_velocity, 1e-4)
  end
)

t.scenario("a table stands on its legs, with room for a ball beneath", function(world)
  world:body { type = "static", shape = heightfield(flat_at(0)) }
  local parts = { { shape = nadir.box(2, 0.1, 2), position = { 0, 1.05, 0 } } }
  for i, corner in ipairs(support.box_corners(1.8, 0, 1.8)) do
    parts[#parts + 1] = i & 2 == 0
        and { shape = nadir.cylinder(0.05, 1), position = corner + { 0, 0.5, 0 } }
      or nil
  end
  local table_body = world:body { shape = nadir.compound(parts), position = { 0.3, 0.2, 0.1 } }
  local crate = world:body { shape = cube, position = { 0.3, 2, 0.1 }, density = 100 }
  local ball =
    world:body { shape = nadir.sphere(0.4), position = { -4, 0.4, 0 }, velocity = { 4, 0, 0 } }
  world:run(3)
  t.near(table_body.position, { 0.3, 0, 0.1 }, 0.005)
  t.near(crate.position, { 0.3, 1.6, 0.1 }, 0.005)
  t.less(3, ball.position.x)
  t.ok(not table_body.awake)
end)

t.scenario("a low centre of mass turns a ball upright", function(world)
  support.floor(world)
  local toy = world:body {
    shape = nadir.sphere(0.5),
    position = { 0, 0.5, 0 },
    rotation = quat.axis_angle({ 0, 0, 1 }, 2),
    angular_drag = 3,
  }
  toy.center_of_mass = { 0, -0.3, 0 }
  t.near(toy.position, { 0, 0.5, 0 }, 1e-6)
  world:run(12)
  t.near(toy.up, { 0, 1, 0 }, 0.02)
  t.near(toy.world_center_of_mass.y, 0.2, 0.002)
end)

t.scenario("a heightfield is centred, and its heights are listed row by row", function(world)
  local listed =
    nadir.heightfield { columns = 3, rows = 2, cell = 2, heights = { 1, 2, 3, 11, 12, 13 } }
  local computed = nadir.heightfield {
    columns = 3,
    rows = 2,
    cell = 2,
    heights = function(x, z)
      return 7 + x / 2 + 5 * z
    end,
  }
  for _, shape in ipairs { listed, computed } do
    local ground = world:body { type = "static", shape = shape, position = { 10, 0, 0 } }
    local hit = world:raycast({ 11.5, 20, -0.25 }, DOWN, 30)
    t.near(hit.point.y, 6.5, 1e-5)
    t.near(hit.normal, vec3(-0.5, 1, -5):normalized(), 1e-6)
    t.equal(world:raycast({ 12.01, 20, 0 }, DOWN, 30), nil)
    ground:destroy()
  end
end)

for _, rate in ipairs { 30, 60, 240 } do
  t.scenario(
    ("a shared, morphing surface wakes and lifts what is on it, at %d Hz"):format(rate),
    { rate = rate },
    function(world)
      local function slope(lift)
        return function(x)
          return lift + 0.25 * x
        end
      end
      local shape, tilt = heightfield(slope(0)), quat.axis_angle({ 0, 0, 1 }, math.atan(0.25))
      local ground = world:body { type = "static", shape = shape }
      world:body { type = "kinematic", shape = shape, position = { 0, 0, 50 } }
      local box = world:body { shape = cube, position = tilt * vec3(0, 0.5, 0), rotation = tilt }
      local tile = world:body {
        shape = nadir.box(0.3, 0.02, 0.3),
        position = tilt * vec3(0, 0.01, 50),
        rotation = tilt,
      }
      world:run(2)
      t.ok(not box.awake)
      local box_start, tile_start = box.position, tile.position
      -- The ground rises by t^2, so after 2 s it is 4 m higher and moves at 4 m/s. Its mean speed
      -- over the last tick is 4 - dt.
      world:run(2, function()
        shape:set_heights(slope((world.time + world.dt - 2) ^ 2))
      end)
      t.near(box.position, box_start + { 0, 4, 0 }, 0.02)
      t.near(tile.position, tile_start + { 0, 4, 0 }, 0.02)
      t.near(box.velocity, { 0, 4, 0 }, 0.1)
      t.near(ground:point_velocity { 3, 4.75, 1 }, { 0, 4 - world.dt, 0 }, 1e-3)
      t.near(world:raycast({ 4, 20, 50 }, DOWN, 30).point.y, 5, 1e-4)
      world:step()
      t.equal(ground:point_velocity { 3, 4.75, 1 }, { 0, 0, 0 })
      t.less(3.5, box.velocity.y, "thrown clear when the ground stops")
    end
  )
end

t.scenario("ground that rises past a body in one tick leaves the body on top", function(world)
  local shape = heightfield(flat_at(0))
  world:body { type = "static", shape = shape }
  local bodies = {}
  for i, solid in ipairs(support.shapes(0.5)) do
    bodies[i] = world:body { shape = solid, position = { 2 * i - 7.2, 0.3, 0.1 } }
  end
  world:run(2)
  shape:set_heights(flat_at(2))
  world:run(0.5)
  for _, body in ipairs(bodies) do
    t.less(2, body.position.y, body.shape.kind)
  end
end)

t.scenario("no body falls through a heightfield with fast waves", function(world)
  local function waves(x, z)
    return math.sin(0.6 * x + 4 * world.time) * math.cos(0.5 * z) + (x * x + z * z) / 12
  end
  local shape = heightfield(waves)
  world:body { type = "static", shape = shape }
  for i = 1, 30 do
    world:body {
      shape = support.shapes(0.1 + i % 2 * 0.6)[i % 6 + 1],
      position = { i % 5 - 2, 3 + i // 5, i % 3 },
    }
  end
  world:run(10, function()
    shape:set_heights(waves)
  end)
  for _, body in ipairs(world:bodies()) do
    t.ok(
      body.type == "static"
        or world:raycast(
          body.world_center_of_mass + { 0, 0.02, 0 },
          DOWN,
          99,
          { layers = "ground" }
        ),
      body.shape.kind
    )
  end
end)

t.scenario("a mesh on a kinematic body carries a crate", function(world)
  local tray = world:body {
    type = "kinematic",
    shape = support.terrain(4, 2),
    velocity = { 0.5, 0.5, 0 },
    angular_velocity = { 0, 0.3, 0 },
  }
  local crate = world:body {
    shape = cube,
    position = { 2, 0.5, 0 },
    velocity = tray:point_velocity { 2, 0, 0 },
    angular_velocity = { 0, 0.3, 0 },
  }
  world:run(10)
  t.near(tray:to_local(crate.position), { 2, 0.5, 0 }, 0.05)
end)

local function height_at(world, x, z)
  local hit = world:raycast({ x, 50, z }, DOWN, 100)
  return hit and hit.point.y
end

t.scenario("ramps, stairs, pipes and tori have the sizes asked for", function(world)
  -- Each sample is an x, a z and the height of the surface there. With no height, the ray must
  -- miss.
  for shape, heights in pairs {
    [nadir.ramp { width = 4, length = 10, height = 2 }] = {
      { 1.9, -5, 1 },
      { 0, -9, 1.8 },
      { 2.1, -5 },
    },
    [nadir.stairs { width = 2, steps = 5, rise = 0.2, run = 0.3 }] = {
      { 0, -0.1, 0.2 },
      { 0.9, -1.4, 1 },
      { 0, -1.6 },
    },
    [nadir.quarter_pipe { radius = 5, width = 4 }] = {
      { 0, -3, 1 },
      { 1.9, -4, 2 },
      { 0, -5.2, 5 },
      { 0, 0.1 },
    },
    [nadir.torus { radius = 10, tube = 2 }] = { { 10, 0, 2 }, { 0, -11, math.sqrt(3) }, { 0, 0 } },
  } do
    local body = world:body { type = "static", shape = shape }
    for _, sample in ipairs(heights) do
      t.near(height_at(world, sample[1], sample[2]) or -99, sample[3] or -99, 0.02, shape.kind)
    end
    body:destroy()
  end
end)

t.scenario(
  "a fast ball reaches a loop's top, and a loop's exit is beside its entry",
  function(world)
    support.floor(world, 0)
    world:body {
      type = "static",
      shape = nadir.loop { radius = 5, width = 4, shift = 0 },
      friction = 0,
    }
    local ball = world:body {
      shape = nadir.sphere(0.5),
      position = { 0, 0.5, -0.5 },
      velocity = { 0, 0, -20 },
      friction = 0,
    }
    local top = 0
    world:run(1.2, function()
      top = math.max(top, ball.position.y)
    end)
    t.near(top, 9.5, 0.05)
    world:body {
      type = "static",
      shape = nadir.loop { radius = 5, width = 4 },
      position = { 20, 1, 0 },
    }
    -- By default the exit is 1.1 widths to the right. At 0.5 m from the bottom, a circle of radius
    -- 5 m has risen by 0.025 m.
    t.near(world:raycast({ 20 + 4.4, 3, 0.5 }, DOWN, 5).point.y, 1.025, 0.02)
  end
)

t.scenario("a track passes through its points, banked as asked", function(world)
  local points = {}
  for i = 1, 12 do
    points[i] =
      { position = quat.axis_angle({ 0, 1, 0 }, i * math.pi / 6) * vec3(40, 2, 0), bank_deg = -20 }
  end
  local shape, frames = nadir.track { points = points, width = 8, closed = true }
  world:body { type = "static", shape = shape }
  t.equal(#frames, 12 * 16)
  for _, point in ipairs(points) do
    local hit = world:raycast(point.position + { 0, 5, 0 }, DOWN, 10)
    local inward = (vec3(0, 2, 0) - point.position):normalized()
    t.near(hit.point, point.position, 1e-3)
    t.near(hit.normal, vec3(0, math.cos(math.rad(20)), 0) + inward * math.sin(math.rad(20)), 0.02)
  end
  t.near(height_at(world, 0, 43), 2 + 3 * math.tan(math.rad(20)), 0.02)
end)

t.scenario("Perlin noise is seeded, smooth, and has unit gradients at its zeros", function()
  local noise, again, other = nadir.perlin(1), nadir.perlin(1), nadir.perlin(2)
  t.ok(noise(0.3, 0.7) == again(0.3, 0.7) and noise(0.3, 0.7) ~= other(0.3, 0.7))
  for i = -20, 20 do
    t.near(noise(i, 2 * i), 0, 0)
    t.near(vec3(noise(i + 1e-6, 2 * i), 0, noise(i, 2 * i + 1e-6)):length(), 1e-6, 1e-9)
    local x, z = math.random() * 50, math.random() * 50
    -- Two-dimensional Perlin noise with unit gradients is bounded by sqrt(1/2).
    t.less(math.abs(noise(x, z)), math.sqrt(0.5))
    t.near(noise(i - 1e-9, z), noise(i + 1e-9, z), 1e-8)
  end
end)

t.scenario("platforms follow a sine, a path or a spin, and carry their loads", function(world)
  local deck = nadir.box(8, 1, 8)
  local lift = nadir.platform(
    world,
    { name = "lift", shape = deck, sine = { amplitude = { 0, 1, 0 }, period = 4 } }
  )
  local ferry = nadir.platform(world, {
    shape = deck,
    position = { 0, 0, 20 },
    path = { points = { { 0, 0, 0 }, { 6, 0, 0 } }, speed = 2, wait = 1, ease = true },
  })
  local turntable =
    nadir.platform(world, { shape = deck, position = { 0, 0, 40 }, spin = { 0, 0.3, 0 } })
  local loads = {}
  for _, platform in ipairs { lift, ferry, turntable } do
    loads[platform] = world:body { shape = cube, position = platform.position + { 2, 1, 0 } }
  end
  t.equal(world:find "lift", lift)
  world:run(1)
  t.near(lift.position.y, 1, 1e-6)
  world:run(3.5)
  t.near(ferry.position, { 6, 0, 20 }, 1e-6)
  world:run(2)
  -- The ferry is halfway back, where smoothstep easing gives 1.5 times its mean speed of 2 m/s.
  t.near(ferry.velocity, { -3, 0, 0 }, 0.01)
  t.near(turntable.angular_velocity, { 0, 0.3, 0 }, 1e-4)
  for platform, load in pairs(loads) do
    t.near(platform:to_local(load.position), { 2, 1, 0 }, 0.05)
  end
end)
