-- Bodies on scenery that is built of separate pieces: they cross its seams, and hit its steps.

local floors = require "floors"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local G = 9.81

local function scenario(title, fn)
  t.scenario(title, { rates = { 30, 60, 120, 240 } }, fn)
end

-- Puts a frictionless body on a floor at the origin, at rest on it but for `velocity`.
local function launch(world, resting, position, velocity)
  return world:body {
    shape = resting.shape,
    position = vec3(0, resting.height, 0) + position,
    rotation = resting.rotation,
    velocity = velocity,
    friction = 0,
  }
end

-- Runs for `seconds` while pressing a body along `press`, in m/s^2. Nothing but a ghost collision
-- can change its velocity across that direction.
local function check_glide(world, body, seconds, press, label)
  local direction, start = press:normalized(), body.velocity
  world:run(seconds, function()
    body:add_force(press, "acceleration")
    local across = body.velocity - direction * body.velocity:dot(direction)
    t.near(across, start - direction * start:dot(direction), 0.01 * start:length(), label)
  end)
end

-- The position and rotation of piece `index` of `count`, on a ring about the X axis.
local function ring_pose(index, count, radius)
  local rotation = quat.axis_angle({ 1, 0, 0 }, 2 * math.pi * index / count)
  return rotation * vec3(0, -radius, 0), rotation
end

local LOOP_RADIUS, LOOP_WIDTH = 10, 40

local function mesh_loop(world, count)
  local vertices, triangles = {}, {}
  for i = 0, count - 1 do
    local middle = ring_pose(i - 0.5, count, LOOP_RADIUS)
    local a, b = 2 * i + 1, 2 * ((i + 1) % count) + 1
    vertices[a], vertices[a + 1] =
      middle - { LOOP_WIDTH / 2, 0, 0 }, middle + { LOOP_WIDTH / 2, 0, 0 }
    table.move({ a, a + 1, b, a + 1, b + 1, b }, 1, 6, #triangles + 1, triangles)
  end
  local shape = nadir.mesh { vertices = vertices, triangles = triangles }
  world:body { type = "static", shape = shape, friction = 0 }
end

-- The same surface as `mesh_loop`, from boxes that are a third longer than its segments.
local function box_loop(world, count)
  local shape = nadir.box(LOOP_WIDTH, 0.5, 2.6 * LOOP_RADIUS * math.sin(math.pi / count))
  for i = 1, count do
    local position, rotation = ring_pose(i, count, LOOP_RADIUS * math.cos(math.pi / count) + 0.25)
    world:body {
      type = "static",
      shape = shape,
      position = position,
      rotation = rotation,
      friction = 0,
    }
  end
end

-- Sends what `spawn` returns round a loop at 60 m/s, and returns its speed after one lap.
local function lap_speed(rate, build, count, spawn)
  local world = nadir.world { rate = rate }
  build(world, count)
  local body, turned, last = spawn(world), 0, vec3(0, -1, 0)
  body.velocity = { 0, 0, -60 }
  while turned < 2 * math.pi do
    world:step()
    local outward = body.position * { 0, 1, 1 }
    t.less(outward:length(), LOOP_RADIUS, "stays inside the loop")
    t.less(world.time, 3, "completes the lap")
    turned, last = turned + last:distance(outward:normalized()), outward:normalized()
  end
  return body.velocity:length()
end

local LOOPERS = {
  hull = function(world)
    local shape = nadir.hull {
      { -1, -0.25, 1.5 },
      { 1, -0.25, 1.5 },
      { -1, 0.25, 1.5 },
      { 1, 0.25, 1.5 },
      { -0.3, -0.25, -1.5 },
      { 0.3, -0.25, -1.5 },
    }
    return world:body { shape = shape, position = { 0, -9.5, 0 }, friction = 0 }
  end,
  box = function(world)
    return world:body { shape = nadir.box(1.5, 0.5, 3), position = { 0, -9.5, 0 }, friction = 0 }
  end,
  racer = function(world)
    return world:spawn("vehicles.racer", { position = { 0, -8.65, 0 } })
  end,
}

for _, kind in ipairs { "boxes", "hulls", "closed meshes", "mixture", "compound" } do
  scenario("every shape glides diagonally over the corners of " .. kind, function(world)
    floors.build(world, kind, { size = 8, tiles = floors.grid(8, 4), friction = 0 })
    for _, resting in ipairs(floors.resting_shapes(0.4)) do
      -- Each run takes the shape's leading corner, or its middle, over the origin.
      for _, run in ipairs { { 0.01, 1, 0.004 }, { 0.01, 1, 0.164 }, { 3, 0.3, 0.4 }, { 30, 0.1, 1 } } do
        local speed, seconds, back = table.unpack(run)
        local body = launch(world, resting, vec3(-back, 0, -back), vec3(speed, 0, speed))
        check_glide(world, body, seconds, vec3(0, -3 * G, 0), resting.name)
        t.near(body.position.y, resting.height, 0.002, resting.name)
        body:destroy()
      end
    end
  end)
end

scenario("a sled under a load of fifty times its mass crosses tiles", function(world)
  floors.build(world, "boxes", { size = 8, tiles = floors.grid(8, 8), friction = 0 })
  local velocity, shape = vec3(0.5, 0, 0.2), nadir.box(0.6, 0.3, 0.6)
  local sled = world:body { shape = shape, mass = 1, position = { 0.5, 0.15, 0.5 }, friction = 0 }
  local load = world:body { shape = shape, mass = 50, position = { 0.5, 0.45, 0.5 }, friction = 1 }
  world:run(1)
  sled.velocity, load.velocity = velocity, velocity
  world:run(4)
  t.near(load.velocity, velocity, 0.01)
end)

scenario("a box with friction stops on tiles after v^2 / (2 mu g)", function(world)
  floors.build(world, "mixture", { size = 12, tiles = floors.cuts(12, 100), friction = 0.1 })
  local box = launch(world, floors.resting_shapes(0.5)[2], vec3(-2, 0, -2), { 3, 0, 4 })
  box.friction = 0.4
  world:run(3)
  local distance = 25 / (2 * 0.25 * G)
  t.near(box.position * { 1, 0, 1 }, vec3(0.6, 0, 0.8) * distance - { 2, 0, 2 }, 0.02 * distance)
end)

scenario("a puck glides over the tiles of a moving platform", function(world)
  local velocity = vec3(2, 0, -1)
  local tiles = floors.grid(6, 6)
  floors.build(
    world,
    "boxes",
    { size = 6, tiles = tiles, friction = 0, type = "kinematic", velocity = velocity }
  )
  local puck =
    launch(world, floors.resting_shapes(0.5)[2], vec3(-0.3, 0, 0.5), velocity + { 0.05, 0, 0 })
  world:run(3, function()
    puck:add_force({ 0, -2 * G, 0 }, "acceleration")
  end)
  t.near(puck.velocity, velocity + { 0.05, 0, 0 }, 0.001)
end)

scenario("every shape glides along the foot of a tiled wall", function(world)
  floors.build(world, "boxes", { size = 8, tiles = floors.grid(8, 8), friction = 0 })
  for x = -3.5, 3.5 do
    for y = 0.1, 0.6, 0.2 do
      local shape = nadir.box(1, 0.2, 0.3)
      world:body { type = "static", shape = shape, position = { x, y, -0.15 }, friction = 0 }
    end
  end
  for _, resting in ipairs(floors.resting_shapes(0.5)) do
    for _, speed in ipairs { 0.1, 4 } do
      local reach = ({ puck = 0.2, stool = 0.2625 })[resting.name] or 0.25
      local body = launch(world, resting, vec3(-0.27, 0, reach), { speed, 0, 0 })
      world:run(0.7, function()
        body:add_force({ 0, 0, -G / 2 }, "acceleration")
        t.near(body.velocity.x, speed, 0.01 * speed, resting.name)
      end)
      t.near(body.position.z, reach, 0.003, resting.name)
      body:destroy()
    end
  end
end)

for _, kind in ipairs { "boxes", "closed meshes" } do
  scenario("a step of 2 mm between " .. kind .. " stops every shape", function(world)
    for side = -1, 1, 2 do
      local position = vec3(side, side > 0 and 0.002 or 0, 0)
      floors.build(
        world,
        kind,
        { size = 2, tiles = floors.grid(2, 2), position = position, friction = 0 }
      )
    end
    -- At 0.1 m/s, a body has the energy to climb only 0.5 mm.
    for _, resting in ipairs(floors.resting_shapes(0.5)) do
      for _, speed in ipairs { 0.05, 0.1 } do
        local body = launch(world, resting, vec3(-0.28, 0, 0), { speed, 0, 0 })
        world:run(0.35 / speed)
        t.less(body.position.x, 0, resting.name)
        t.less(body.velocity.x, 0.01 * speed, resting.name)
        body:destroy()
      end
    end
  end)
end

scenario("a step of 3 mm in a low wall stops a box, and does not lift it", function(world)
  floors.build(world, "whole", { size = 10, friction = 0 })
  for side = -1, 1, 2 do
    local position = { side, 0.1, side > 0 and -0.497 or -0.5 }
    world:body { type = "static", shape = nadir.box(2, 0.2, 1), position = position, friction = 0 }
  end
  local box = world:body {
    shape = nadir.box(0.6, 0.6, 0.6),
    position = { -0.5, 0.3, 0.3 },
    velocity = { 0.3, 0, 0 },
    friction = 0,
    lock_rotation = "xyz",
  }
  world:run(1.5, function()
    box:add_force({ 0, 0, -G }, "acceleration")
    t.near(box.position.y, 0.3, 0.002)
  end)
  t.near(box.position.x, -0.3, 0.002)
end)

scenario("a tile that a body passes through does not hide the edge beside it", function(world)
  local shape = nadir.box(2, 1, 2)
  world:body { type = "static", shape = shape, position = { -1, -0.5, 0 }, layer = "mist" }
  world:body { type = "static", shape = shape, position = { 1, -0.5, 0 } }
  world:set_collision("mist", "default", false)
  local box = world:body {
    shape = nadir.box(0.5, 0.5, 0.5),
    position = { -1, 0.2, 0 },
    velocity = { 2, 0, 0 },
    gravity_scale = 0,
    lock_rotation = "xyz",
  }
  world:run(1)
  t.near(box.position, { -0.25, 0.2, 0 }, 0.002)
end)

scenario("a stool with short legs stands on them", function(world)
  floors.build(world, "whole", { size = 10 })
  local resting = floors.resting_shapes(0.1)[7]
  local stool = launch(world, resting, vec3(0, 0, 0))
  world:run(1)
  t.near(stool.position.y, resting.height, 0.001)
end)

for name, spawn in pairs(LOOPERS) do
  scenario(("a fast %s takes a loop of boxes as it takes one mesh"):format(name), function(world)
    for _, count in ipairs { 24, 48 } do
      -- Each of the loop's corners is an impact, and a lap's loss varies with how they fall.
      local expected = lap_speed(world.rate, mesh_loop, count, spawn)
      local speed = lap_speed(world.rate, box_loop, count, spawn)
      t.less(0.85 * expected, speed)
      t.less(speed, 60)
    end
  end)
end

for _, kind in ipairs { "mesh", "heightfield", "boxes" } do
  scenario("a post that is made deep in " .. kind .. " rises straight out", function(world)
    floors.build(world, kind, { size = 4, tiles = floors.grid(4, 8) })
    for _, shape in ipairs { nadir.box(0.1, 2, 0.1), nadir.capsule(0.05, 2), nadir.cylinder(0.05, 2) } do
      for _, x in ipairs { 0.02, 0.26 } do
        local post =
          world:body { shape = shape, position = { x, 0.3, 0.23 }, lock_rotation = "xyz" }
        world:run(1.5)
        t.near(post.position, { x, 1, 0.23 }, 0.003, shape.kind)
        post:destroy()
      end
    end
  end)
end

for _, kind in ipairs { "boxes", "mesh" } do
  scenario("a ball that lands on a seam of " .. kind .. " does not sink in", function(world)
    floors.build(world, kind, { size = 20, tiles = floors.grid(20, 4), friction = 0 })
    local resting, velocity = floors.resting_shapes(1)[1], vec3(20, -2, 0)
    for x = -0.05, 0.01, 0.002 do
      -- The ball reaches the floor at `x`, a third of the way through a tick.
      local ball = launch(world, resting, vec3(x, 0, 1.3) - velocity / (3 * world.rate), velocity)
      world:step()
      t.near(ball.position.y, resting.height, 0.002)
      ball:destroy()
    end
  end)
end

scenario("every shape glides over and along a crack of 1 mm", function(world)
  for side = -1, 1, 2 do
    local position = { side * 2.0005, -0.5, 0 }
    world:body { type = "static", shape = nadir.box(4, 1, 8), position = position, friction = 0 }
  end
  for _, resting in ipairs(floors.resting_shapes(0.4)) do
    for _, velocity in ipairs { vec3(0.3, 0, 0), vec3(0, 0, 1) } do
      local body = launch(world, resting, velocity * -0.8, velocity)
      check_glide(world, body, 1.6, vec3(0, -G, 0), resting.name)
      t.near(body.position.y, resting.height, 0.002, resting.name)
      body:destroy()
    end
  end
end)

scenario("a capsule rolls freely on the cap of a wide cylinder", function(world)
  world:body { type = "static", shape = nadir.cylinder(2.5, 1), position = { 0, -0.5, 0 } }
  local resting = floors.resting_shapes(4)[6]
  local capsule = launch(world, resting, vec3(0, 0, 0), { 0.05, 0, 0 })
  capsule.friction, capsule.angular_drag = 0.6, 0
  capsule.angular_velocity = { 0, 0, -0.05 / resting.height }
  world:run(2)
  t.near(capsule.velocity, { 0.05, 0, 0 }, 0.001)
end)

t.scenario("a cast slides along a ridge, and hits a step of 3 mm", function(world)
  local function ridge(x)
    return -0.01 * x * x
  end
  world:body { type = "static", shape = support.terrain(40, 0.5, ridge) }
  world:body { type = "static", shape = nadir.box(4, 1, 2), position = { 0, -0.497, 6 } }
  for _, shape in ipairs(support.shapes(0.6)) do
    local start = vec3(0, shape.max.y - 0.0005, -5)
    t.equal(world:shapecast(shape, start, { 0, 0, 1 }, 9), nil, shape.kind)
    t.equal(world:shapecast(shape, start + { 0.01, 0, 0 }, { 1, 0, 1 }, 9), nil, shape.kind)
    local hit = world:shapecast(shape, start, { 0, 0, 1 }, 20)
    t.less(10 - shape.max.z - 0.001, hit.distance, shape.kind)
    t.less(hit.distance, 10, shape.kind)
  end
end)

t.scenario("a cast from the floor of a mesh into its wall gives the wall's normal", function(world)
  local vertices =
    { { -4, 0, -4 }, { -4, 0, 4 }, { 0, 0, 4 }, { 0, 0, -4 }, { 0, 4, 4 }, { 0, 4, -4 } }
  local shape =
    nadir.mesh { vertices = vertices, triangles = { 1, 2, 3, 1, 3, 4, 4, 3, 5, 4, 5, 6 } }
  world:body { type = "static", shape = shape }
  local hit = world:shapecast(nadir.box(1, 1, 1), { -0.4998, 0.4995, 0 }, { 1, 0, 0 }, 1)
  t.equal(hit.distance, 0)
  t.near(hit.normal, { -1, 0, 0 }, 1e-4)
end)
