-- Property tests: with nothing to drive it, a random scene never gains energy.

local nadir = require "nadir"
local t = require "nadir.test"
local scenes = require "random_scenes"

local G = 9.81
local ZERO = { 0, 0, 0 }
local SUBSTEP = 1 / 240

-- Contacts and joints are springs, which may store energy and give it back. A level of energy counts
-- as lost once the scene has been under it for this many seconds. A row of welds can bend slowly.
local CONTACT_SECONDS, JOINT_SECONDS = 0.25, 1
-- The fraction of its first energy that a scene may gain from impulses that have not converged, and
-- from lever arms and inertia that are fixed through a tick.
local SOLVER_ERROR = 0.02

-- Runs a world, and returns the most that `energy()` rose above its first value, or above a level
-- that it had stayed under for `memory` seconds.
local function greatest_rise(world, seconds, memory, energy)
  local samples, rise = { energy() }, 0
  local ceiling = samples[1]
  for i = 2, seconds * 30 + 1 do
    world:step(world.rate // 30)
    samples[i] = energy()
    rise = math.max(rise, samples[i] - ceiling)
    ceiling =
      math.min(ceiling, math.max(table.unpack(samples, math.max(i - math.ceil(memory * 30), 1), i)))
  end
  return rise
end

local function check_in_space(world, seconds, memory, tolerance)
  local bodies = world:bodies()
  local function energy()
    return scenes.kinetic_energy(bodies)
  end
  local start = energy()
  t.less(greatest_rise(world, seconds, memory, energy) / start, tolerance, "gain, as a fraction")
end

-- Checks bodies whose centre of mass can fall by `height`. Semi-implicit Euler keeps the velocity of
-- half a substep before the position, so a body that reverses seems to gain one substep's fall.
local function check_under_gravity(world, seconds, memory, bodies, height)
  local weight = scenes.center_of_mass(bodies) * G
  local function energy()
    local _, center = scenes.center_of_mass(bodies)
    return scenes.kinetic_energy(bodies) + weight * center.y
  end
  local available = scenes.kinetic_energy(bodies) + weight * height
  local tolerance = SOLVER_ERROR + math.sqrt(2 * G * height) * SUBSTEP / height
  t.less(
    greatest_rise(world, seconds, memory, energy) / available,
    tolerance,
    "gain, as a fraction"
  )
end

-- Runs a world, and returns the most kinetic energy that it had.
local function peak_energy(world, seconds)
  local bodies, peak = world:bodies(), 0
  for _ = 1, seconds * 30 do
    peak = math.max(peak, scenes.kinetic_energy(bodies))
    world:step(world.rate // 30)
  end
  return peak
end

-- Makes half of all scenes perfectly elastic, so that no loss can hide a gain.
local function maybe_elastic(bodies)
  local elastic = math.random() < 0.5
  for _, body in ipairs(bodies) do
    body.restitution = elastic and 1 or body.restitution
  end
end

scenes.property("a tumbling body gains no energy", { seeds = 6, gravity = ZERO }, function(world)
  local spin = scenes.direction() * scenes.log_between(0.1, 100)
  scenes.body(world, scenes.log_between(0.02, 5), { angular_velocity = spin })
  -- Only rounding may add any: 16 units in a float's last place in each substep.
  check_in_space(world, 2, 0, 16 * 2 ^ -23 * 2 / SUBSTEP)
end)

for _, case in ipairs { { count = 2, seeds = 40 }, { count = 6, seeds = 6 } } do
  local name = case.count .. " bodies gain no energy as they hit"
  scenes.property(name, { seeds = case.seeds, gravity = ZERO }, function(world)
    maybe_elastic(scenes.converging_bodies(world, case.count))
    check_in_space(world, 0.6, CONTACT_SECONDS, SOLVER_ERROR)
  end)
end

scenes.property("a spinning linkage gains no energy", { seeds = 6, gravity = ZERO }, function(world)
  scenes.spinning_linkage(world)
  check_in_space(world, 5, JOINT_SECONDS, SOLVER_ERROR)
end)

for name, loops in pairs { tree = 0, ["graph with loops"] = 3 } do
  local title = ("a random %s of joints gains no energy"):format(name)
  scenes.property(title, { seeds = 8, gravity = ZERO }, function(world)
    scenes.joint_graph(world, math.random(4, 14), loops)
    check_in_space(world, 5, 0, SOLVER_ERROR)
  end)

  scenes.property(title .. " as it hangs", { seeds = 8 }, function(world)
    local bodies, size = scenes.joint_graph(world, math.random(4, 14), loops)
    world:joint { type = "ball", a = bodies[1], anchor = { 0, size / 2, 0 } }
    check_under_gravity(world, 5, 0, bodies, 2 * size)
  end)
end

scenes.property(
  "a writhing chain of rods gains no energy",
  { seeds = 2, gravity = ZERO },
  function(world)
    local thickness, previous = scenes.log_between(0.01, 0.15), nil
    for i = 1, 6 do
      local rod = world:body {
        shape = scenes.pick {
          nadir.capsule(thickness / 2, 0.5),
          nadir.box(thickness, 0.5, 2 * thickness),
        },
        position = { 0, i / 2, 0 },
        mass = scenes.log_between(0.3, 10),
        velocity = scenes.direction() * 6,
        angular_velocity = scenes.direction() * 20,
        angular_drag = 0,
      }
      if previous then
        local type, anchor = scenes.pick { "ball", "hinge" }, { 0, i / 2 - 0.25, 0 }
        world:joint { type = type, a = previous, b = rod, anchor = anchor, axis = { 1, 0, 0 } }
      end
      previous = rod
    end
    -- The joints first take up the velocities that they do not allow, and may store some energy.
    world:run(0.1)
    local first = peak_energy(world, JOINT_SECONDS)
    t.less(peak_energy(world, 4) / first - 1, SOLVER_ERROR, "gain, as a fraction")
  end
)

-- Drops a column of spinning bodies on a floor.
local function check_drop(world, count)
  local size, bodies = scenes.log_between(0.05, 3), {}
  scenes.floor(world, size).friction = math.random()
  for i = 1, count do
    bodies[i] = scenes.body(world, size * scenes.between(0.4, 1), {
      position = nadir.vec3(0, 1.2 * i * size, 0) + scenes.direction() * 0.1 * size,
      angular_velocity = scenes.direction() * scenes.between(0, 10),
    })
  end
  maybe_elastic(bodies)
  local _, center = scenes.center_of_mass(bodies)
  check_under_gravity(world, 3, CONTACT_SECONDS, bodies, center.y)
end

scenes.property("a dropped body gains no energy", { seeds = 20 }, function(world)
  check_drop(world, 1)
end)

scenes.property("a falling pile gains no energy", { seeds = 3 }, function(world)
  check_drop(world, 6)
end)

scenes.property("a swinging linkage gains no energy", { seeds = 4 }, function(world)
  local bodies, size = scenes.linkage(world, math.random(1, 4))
  world:joint {
    type = scenes.pick { "ball", "hinge" },
    a = bodies[1],
    anchor = scenes.direction() * size / 2,
    axis = scenes.direction(),
  }
  check_under_gravity(world, 3, JOINT_SECONDS, bodies, size * #bodies)
end)

scenes.property("an orbit gains no energy", { seeds = 3, gravity = ZERO }, function(world)
  local body, mu, nearest = scenes.orbit(world)
  local function energy()
    local position = body.world_center_of_mass
    local radius = position:length()
    local velocity = body.velocity - position * (mu / radius ^ 3 * SUBSTEP / 2)
    return velocity:dot(velocity) / 2 - mu / radius
  end
  -- A leapfrog step's error is of the order of the square of the angle that the orbit turns in a
  -- tick. Rounding adds about a float's last place in each substep, at random.
  local tolerance = mu / nearest ^ 3 * world.dt ^ 2 + 2e-5
  t.less(greatest_rise(world, 20, 0, energy) / (mu / nearest), tolerance, "gain, as a fraction")
end)
