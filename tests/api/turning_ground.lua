-- Bodies that ride on ground which turns, tilts or swings.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local RATES = { rates = { 30, 60, 120, 240 } }
local UP, FORWARD = vec3(0, 1, 0), vec3(0, 0, 1)
local CRATE, DISC = nadir.box(0.5, 0.5, 0.5), nadir.cylinder(5, 0.5)
local GRIP = 0.6 * 9.81 -- The most acceleration that the default friction gives, in m/s^2.

-- Makes a turntable with a stack of riders 0.5 m high, which start at its velocity. `frame` rotates
-- the whole scene. Returns the turntable and the top rider.
local function turntable(world, case)
  local frame = case.frame or quat.axis_angle(UP, 0)
  local spin = frame * UP * (case.spin or 1)
  world.gravity = frame * UP * -9.81
  local ground = world:body {
    type = case.mass and "dynamic" or "kinematic",
    mass = case.mass,
    shape = case.ground or DISC,
    position = frame * UP * -0.25,
    rotation = frame,
    angular_velocity = spin,
    angular_drag = 0,
  }
  if case.mass then
    world:joint { type = "hinge", a = ground, anchor = ground.position, axis = frame * UP }
  end
  local top
  for i = 1, case.count or 1 do
    local position = frame * vec3(case.radius or 2, 0.5 * i - 0.25, 0)
    top = world:body {
      shape = case.shape or CRATE,
      position = position,
      rotation = frame,
      velocity = spin:cross(position),
      angular_velocity = not case.lock_rotation and spin or nil,
      angular_drag = 0,
      lock_rotation = case.lock_rotation,
    }
  end
  return ground, top
end

-- Returns how far a rider moves over the ground in 20 s.
local function creep(world, ground, rider, each_tick)
  local start = ground:to_local(rider.position)
  world:run(20, each_tick)
  return ground:to_local(rider.position):distance(start)
end

for _, case in ipairs {
  { name = "a crate" },
  { name = "a crate that turns fast, near the axle", spin = 3, radius = 0.5 },
  {
    name = "a crate that turns slowly, far out",
    spin = 0.4,
    radius = 25,
    ground = nadir.box(60, 0.5, 60),
  },
  { name = "a crate that needs 95% of its grip", spin = math.sqrt(0.95 * GRIP / 2) },
  { name = "a crate whose rotation is locked", lock_rotation = "xyz" },
  { name = "a crate under tilted gravity", frame = quat.axis_angle({ 1, 2, 3 }, 2) },
  { name = "a crate on a mesh", ground = support.box_mesh(10, 0.5, 10) },
  { name = "a crate on a dynamic disc", mass = 5000 },
  { name = "a drum", shape = nadir.cylinder(0.3, 0.5) },
  { name = "a stack of three crates", count = 3 },
} do
  t.scenario("a turntable keeps in place " .. case.name, RATES, function(world)
    t.less(creep(world, turntable(world, case)), 0.01)
  end)
end

t.scenario("a turntable keeps a crate in place at any number of substeps", RATES, function(world)
  for _, substeps in ipairs { 1, 3, 16 } do
    for _, case in ipairs { {}, { spin = 3, radius = 0.5 }, { count = 3 } } do
      local own = nadir.world { rate = world.rate, substeps = substeps }
      t.less(creep(own, turntable(own, case)), 0.01, substeps)
    end
  end
end)

t.scenario("a crate that needs 105% of its grip slides off a turntable", RATES, function(world)
  local _, crate = turntable(world, { spin = math.sqrt(1.05 * GRIP / 2) })
  world:run(10)
  t.less(crate.position.y, -1)
end)

t.scenario("a free turntable and its rider keep their angular momentum", RATES, function(world)
  local ground = turntable(world, { mass = 300 })
  world:run(20)
  t.near(ground.angular_velocity.y, 1, 0.005)
end)

-- Each gives the ground's position and rotation for a phase that goes smoothly from 0 to 1 and back.
for name, pose in pairs {
  tilts = function(phase)
    return UP * -0.25, quat.axis_angle(FORWARD, 0.3 * phase)
  end,
  ["turns to and fro"] = function(phase)
    return UP * -0.25, quat.axis_angle(UP, 0.4 * phase)
  end,
  ["swings from a pivot above"] = function(phase)
    local rotation = quat.axis_angle(FORWARD, 0.15 * phase)
    return UP * 2.75 + rotation * UP * -3, rotation
  end,
} do
  t.scenario("a crate keeps its place on ground that " .. name, RATES, function(world)
    local ground, crate = turntable(world, { spin = 0 })
    local function move()
      ground:move_to(pose((1 - math.cos(3 * (world.time + world.dt))) / 2))
    end
    t.less(creep(world, ground, crate, move), 0.01)
  end)
end

-- The wall presses with 25 m/s^2, so its friction gives 15 against gravity's 9.81.
t.scenario("a crate clings to the wall of a centrifuge", RATES, function(world)
  local spin, arm = UP * 2.5, vec3(4, 0, 0)
  local wall = world:body {
    type = "kinematic",
    shape = nadir.compound {
      { shape = nadir.box(1, 4, 4), position = { 4.75, 0, 0 } },
      { shape = nadir.box(1, 4, 4), position = { -4.75, 0, 0 } },
    },
    angular_velocity = spin,
  }
  local crate = world:body {
    shape = CRATE,
    position = arm,
    velocity = spin:cross(arm),
    angular_velocity = spin,
  }
  t.less(creep(world, wall, crate), 0.01)
end)

t.scenario(
  "a platform that starts suddenly throws nothing faster than itself",
  RATES,
  function(world)
    local ground, crate = turntable(world, { spin = 0 })
    world:run(0.2)
    ground.velocity = UP * 2
    world:run(0.5, function()
      t.less(crate.velocity.y, 2.01)
    end)
    t.near(ground.position.y, 0.75, 1e-4)
  end
)
