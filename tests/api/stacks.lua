-- Stacks and piles of small, large and round things stand, and fall asleep.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local RATES = { rates = { 30, 60, 120, 240 } }

local function cube(size)
  return nadir.box(size, size, size)
end

local function all_asleep(bodies)
  for _, body in ipairs(bodies) do
    if body.awake then
      return false
    end
  end
  return true
end

-- Whether any body is awake and touches another loose one. A drum that leaves its pile may roll on
-- alone for a long time, since nothing resists it.
local function pile_is_awake(bodies)
  for _, body in ipairs(bodies) do
    for _, contact in ipairs(body.awake and body:contacts() or {}) do
      if contact.other.type == "dynamic" then
        return true
      end
    end
  end
  return false
end

-- Stacks bodies a little askew on `base`, and returns them.
local function stack(world, shape, count, base)
  local bodies = {}
  for i = 1, count do
    local offset = vec3(math.random() - 0.5, 0, math.random() - 0.5) * 0.08 * shape.max.z
    bodies[i] = world:body {
      shape = shape,
      position = offset + vec3(0, (2 * i - 1) * shape.max.y, 0) + (base or vec3(0, 0, 0)),
      rotation = quat.axis_angle({ 0, 1, 0 }, 0.2 * math.random()),
    }
  end
  return bodies
end

for _, case in ipairs {
  { "1 cm cubes", cube(0.01), 10 },
  { "2 cm cubes", cube(0.02), 20 },
  { "5 cm cubes", cube(0.05), 10 },
  { "20 cm cubes", cube(0.2), 15 },
  { "10 m cubes", cube(10), 10 },
  { "coins", nadir.cylinder(0.012, 0.002), 20 },
  { "dominoes", nadir.box(0.048, 0.008, 0.024), 15 },
  { "1 mm cards", nadir.box(0.088, 0.001, 0.063), 8 },
} do
  local name, shape, count = table.unpack(case)
  t.scenario(("a stack of %s sinks under 1%% and sleeps"):format(name), RATES, function(world)
    support.floor(world)
    local bodies = stack(world, shape, count)
    local height = bodies[count].position.y
    world:run(3)
    t.near(bodies[count].position.y, height, 0.01 * height)
    t.ok(all_asleep(bodies))
  end)
end

t.scenario("a stack of dice rides a lift, and its contact bears its weight", RATES, function(world)
  local lift = world:body {
    type = "kinematic",
    shape = cube(1),
    position = { 0, -0.5, 0 },
    velocity = { 0, 0.05, 0 },
  }
  local dice = stack(world, cube(0.016), 6)
  local crate = world:body { shape = cube(0.3), position = { 0.3, 0.15, 0.3 } }
  world:run(2)
  t.near(lift.position.y, -0.4, 1e-5)
  t.near(crate.position.y, 0.25, 0.001)
  t.near(dice[6].position.y, 0.1 + 5.5 * 0.016, 0.0005)
  local force = 0
  for _, contact in ipairs(dice[1]:contacts()) do
    force = force + (contact.other == lift and contact.force or 0)
  end
  t.near(force / (6 * dice[1].mass), 9.81, 0.1)
end)

t.scenario("a hanging tray with dice on it loads its joint by their weight", RATES, function(world)
  local tray = world:body { shape = nadir.box(0.2, 0.02, 0.2), position = { 0, -0.01, 0 } }
  local joint = world:joint { type = "fixed", a = tray, anchor = tray.position }
  local dice = stack(world, cube(0.02), 8)
  world:run(0.45)
  t.near(joint.force / (tray.mass + 8 * dice[1].mass), 9.81, 0.1)
  t.near(dice[8].position.y, 0.15, 0.001)
end)

t.scenario("dice that touch fall and slow as a lone body does", RATES, function(world)
  local dice = stack(world, cube(0.01), 2)
  dice[1].drag, dice[2].drag = 2, 2
  world:run(1)
  t.near(dice[2].velocity.y, -9.81 / 2 * (1 - math.exp(-2)), 0.002)
end)

for _, case in ipairs {
  { "dice", cube(0.012), 0.012 },
  { "dominoes", nadir.box(0.048, 0.008, 0.024), 0.035 },
  { "coins", nadir.cylinder(0.012, 0.002), 0.018 },
  { "drums", nadir.cylinder(0.5, 1), 1 },
} do
  local name, shape, size = table.unpack(case)
  t.scenario(("a pile of %s falls asleep in a bin"):format(name), RATES, function(world)
    support.floor(world)
    for _, side in ipairs { vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1) } do
      world:body { type = "static", shape = cube(30 * size), position = side * 17 * size }
    end
    local bodies = {}
    for i = 0, 23 do
      bodies[i + 1] = world:body {
        shape = shape,
        position = vec3(i % 2 - 0.5, 0.6 + i // 4, i // 2 % 2 - 0.5) * 1.8 * size,
        rotation = support.random_rotation(),
      }
    end
    world:run(2)
    while pile_is_awake(bodies) or not (name == "drums" or all_asleep(bodies)) do
      t.less(world.time, 15)
      world:run(0.5)
    end
    for _, body in ipairs(bodies) do
      t.less(0.98 * math.min(shape.max.x, shape.max.y), body.position.y, "above the floor")
    end
  end)
end

t.scenario("a drum that rolls on its side along the floor keeps its speed", RATES, function(world)
  support.floor(world)
  local drum = world:body {
    shape = nadir.cylinder(0.5, 1),
    position = { 0, 0.5, 0 },
    rotation = quat.axis_angle({ 1, 0, 0 }, math.pi / 2),
    velocity = { 1, 0, 0 },
    angular_velocity = { 0, 0, -2 },
    angular_drag = 0,
  }
  world:run(5)
  t.near(drum.velocity.x, 1, 0.005)
end)

-- Builds dice, drums and a crate on a turntable, so that several lengths of substep are in use.
local function mixed_levels(threads)
  local world = nadir.world { threads = threads, sleep = false }
  world:body {
    type = "kinematic",
    shape = nadir.box(20, 1, 20),
    position = { 0, -0.5, 0 },
    angular_velocity = { 0, 0.3, 0 },
  }
  for i = 0, 299 do
    local shape = i % 3 == 0 and nadir.cylinder(0.1, 0.2) or cube(i % 3 == 1 and 0.02 or 0.1)
    for level = 1, 2 do
      world:body {
        shape = shape,
        position = vec3(i % 20 - 10, 0, i // 20 - 8) * 0.5
          + vec3(0.3, 2.5, 0) * level * shape.max.y,
        restitution = i % 2 * 0.8,
      }
    end
  end
  return world
end

t.scenario("islands with different substeps repeat on any threads, and from a snapshot", function()
  local one, several = mixed_levels(1), mixed_levels(3)
  one:run(0.25)
  local snapshot = one:snapshot()
  one:run(0.25)
  several:run(0.5)
  t.equal(one:hash(), several:hash())
  one:restore(snapshot)
  one:run(0.25)
  t.equal(one:hash(), several:hash())
end)
