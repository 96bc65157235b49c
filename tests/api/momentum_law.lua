-- Property tests: where nothing outside acts, a random scene keeps its linear and angular momentum.

local t = require "nadir.test"
local hovering = require "hovering"
local scenes = require "random_scenes"

local ZERO = { 0, 0, 0 }

-- Impulses are equal and opposite, so only rounding changes the linear momentum. This fraction of
-- the bodies' own momenta is a float's last place for each of about a thousand impulses.
local ROUNDING = 1e-4
-- The fraction of angular momentum that may go astray because a body's inertia is fixed through a
-- tick. That is first order in the angle turned, and a body that turns further than this many
-- radians in a tick is integrated more finely.
local INERTIA_ERROR = 0.03

-- Runs a world, and checks its momentum. Contacts keep their lever arms through a tick, so an
-- impulse may act as far from its true place as the bodies move in one: the `slip`, in metres.
local function check_momentum(world, seconds, slip)
  local bodies = world:bodies()
  local mass, center, velocity = scenes.center_of_mass(bodies)
  local angular = scenes.angular_momentum(bodies)
  local linear_scale, relative_scale, angular_scale = 0, 0, 0
  for _, body in ipairs(bodies) do
    local relative = body.mass * body.velocity:distance(velocity)
    linear_scale = linear_scale + body.mass * body.velocity:length()
    relative_scale = relative_scale + relative
    angular_scale = angular_scale + scenes.spin_momentum(body):length()
    angular_scale = angular_scale + relative * body.world_center_of_mass:distance(center)
  end
  world:run(seconds)
  local _, last_center, last_velocity = scenes.center_of_mass(bodies)
  local speed_error = ROUNDING * linear_scale / mass
  t.less(last_velocity:distance(velocity), speed_error, "the centre of mass's change of velocity")
  -- Continuous collision may take a tick's motion from each body.
  t.less(
    last_center:distance(center + velocity * seconds),
    speed_error * seconds + slip * #bodies,
    "the centre of mass's distance from its line"
  )
  t.less(
    scenes.angular_momentum(bodies):distance(angular),
    INERTIA_ERROR * angular_scale + slip * relative_scale,
    "the change of angular momentum"
  )
end

-- Returns the furthest that a point of one body can move in a tick, relative to another.
local function slip_of(bodies, size)
  local speed = 0
  for _, body in ipairs(bodies) do
    speed = math.max(speed, body.velocity:length() + body.angular_velocity:length() * size / 2)
  end
  return 2 * speed * bodies[1].world.dt
end

local function property(name, seeds, fn)
  scenes.property(name, { seeds = seeds, gravity = ZERO }, fn)
end

property("a tumbling body keeps its momentum", 6, function(world)
  scenes.body(world, scenes.log_between(0.02, 5), {
    velocity = scenes.direction(),
    angular_velocity = scenes.direction() * scenes.log_between(0.1, 100),
  })
  check_momentum(world, 5, 0)
end)

property("colliding bodies keep their momentum", 20, function(world)
  check_momentum(world, 1, slip_of(scenes.converging_bodies(world, math.random(2, 6))))
end)

property("colliding bullets keep their momentum", 10, function(world)
  local bodies, size = scenes.converging_bodies(world, math.random(2, 3))
  for _, body in ipairs(bodies) do
    body.bullet, body.velocity = true, body.velocity * 10
  end
  check_momentum(world, 0.2, slip_of(bodies, size))
end)

property("a blow to a sleeping body keeps its momentum", 6, function(world)
  local bodies, size = scenes.converging_bodies(world, 2)
  local target, missile = bodies[1], bodies[2]
  local velocity = missile.velocity
  target.position, target.velocity, target.angular_velocity = ZERO, ZERO, ZERO
  missile.position, missile.velocity = missile.position * 1.2, ZERO
  world:run(1)
  t.ok(not target.awake, "the target is asleep")
  missile.velocity = velocity
  check_momentum(world, 1, slip_of(bodies, size))
end)

property("a spinning linkage keeps its momentum", 12, function(world)
  scenes.spinning_linkage(world)
  check_momentum(world, 1, 0)
end)

property("a slowly drifting linkage is not stopped by sleep", 3, function(world)
  local velocity = scenes.direction() * scenes.log_between(2e-4, 2e-2)
  local bodies = scenes.linkage(world, math.random(1, 3))
  for _, body in ipairs(bodies) do
    body.velocity = velocity
  end
  world:run(2)
  local _, _, last_velocity = scenes.center_of_mass(bodies)
  t.less(last_velocity:distance(velocity), ROUNDING * velocity:length())
end)

property("an orbit keeps its angular momentum", 3, function(world)
  local body, mu, nearest = scenes.orbit(world)
  local function momentum()
    return body.world_center_of_mass:cross(body.velocity)
  end
  local start = momentum()
  world:run(20)
  -- Gravity is constant through a tick, which is an error of second order in the angle turned.
  t.less(momentum():distance(start) / start:length(), mu / nearest ^ 3 * world.dt ^ 2 + ROUNDING)
end)

-- Only the linear momentum is checked, because the rig's stabiliser pushes on nothing.
property("a hover rig and its free ground keep their momentum", 4, function(world)
  local ground = scenes.body(world, 40, {
    shape = scenes.shape(40, "sphere"),
    position = { 0, -20, 0 },
    mass = scenes.log_between(1e3, 1e5),
    layer = "ground",
  })
  local craft = hovering.craft(
    world,
    scenes.pick(hovering.LAYOUTS),
    { 0, scenes.between(0.5, 2), 0 },
    { mode = scenes.pick { "coordinated", "independent" } },
    { velocity = scenes.direction() * 3 }
  )
  local bodies = { ground, craft.body }
  local mass, _, velocity = scenes.center_of_mass(bodies)
  world:run(1)
  local _, _, last_velocity = scenes.center_of_mass(bodies)
  t.less(last_velocity:distance(velocity), ROUNDING * craft.body.mass * 3 / mass)
end)
