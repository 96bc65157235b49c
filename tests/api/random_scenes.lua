-- Seeds, random shapes and random bodies for the property tests, and the totals that they check.
--
-- A property test runs a few seeds at each tick rate. With SEEDS=n in the environment it runs the
-- seeds from 1 to n, and with SEED=k only that one.

local nadir = require "nadir"
local t = require "nadir.test"
local support = require "support"

local vec3 = nadir.vec3

local scenes = { RATES = { 30, 60, 120, 240 } }

local ZERO = vec3(0, 0, 0)
local AXES = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) }

local function count_from_environment(name)
  local text = os.getenv(name)
  local count = text and math.tointeger(tonumber(text))
  assert(not text or count and count > 0, name .. " must be a whole number above 0")
  return count
end

-- Declares a scenario for each seed and tick rate, whose name gives both. `options` are a
-- scenario's, with `seeds` for how many seeds to run by default. `fn(world, seed)` is called with
-- `math.random` started from the seed, so a seed makes the same scene at every rate.
function scenes.property(name, options, fn)
  local only, cases = count_from_environment "SEED", {}
  for seed = only or 1, only or count_from_environment "SEEDS" or options.seeds do
    cases[#cases + 1] = { name = "SEED=" .. seed, seed = seed }
  end
  local scenario_options = { rates = scenes.RATES }
  for key, value in pairs(options) do
    scenario_options[key] = value
  end
  scenario_options.seeds = nil
  t.cases(name, cases, scenario_options, function(world, case)
    math.randomseed(case.seed)
    return fn(world, case.seed)
  end)
end

-- Returns a number between `low` and `high`.
function scenes.between(low, high)
  return low + (high - low) * math.random()
end

-- Returns a number between `low` and `high`, with every factor of ten equally likely.
function scenes.log_between(low, high)
  return low * (high / low) ^ math.random()
end

-- Returns one entry of a list.
function scenes.pick(list)
  return list[math.random(#list)]
end

-- Returns a unit vector, with every direction equally likely.
function scenes.direction()
  local y, angle = scenes.between(-1, 1), scenes.between(0, 2 * math.pi)
  local radius = math.sqrt(1 - y * y)
  return vec3(radius * math.cos(angle), y, radius * math.sin(angle))
end

-- Returns a rotation by any angle about any axis.
function scenes.rotation()
  return nadir.quat.axis_angle(scenes.direction(), scenes.between(0, 2 * math.pi))
end

scenes.KINDS = { "sphere", "capsule", "box", "hull", "cylinder", "compound" }

-- For each kind of shape, a function that makes one within `radius` of its origin.
local makers = {}

makers.sphere = nadir.sphere

function makers.capsule(radius)
  return nadir.capsule(radius * scenes.between(0.2, 0.8), 2 * radius)
end

local function half_extents(radius)
  local function side()
    return scenes.between(0.25, 1)
  end
  return vec3(side(), side(), side()):normalized() * radius
end

function makers.box(radius)
  return nadir.box(half_extents(radius) * 2)
end

-- The hull has a point near each corner of a box, so it is never flat and holds its origin.
function makers.hull(radius)
  local half, points = half_extents(radius / 1.3), {}
  for i = 0, 7 do
    local corner = vec3((i & 1) * 2 - 1, (i & 2) - 1, (i >> 2) * 2 - 1)
    points[i + 1] = (corner + scenes.direction() * 0.3) * half
  end
  return nadir.hull(points)
end

function makers.cylinder(radius)
  local angle = scenes.between(0.25, 1.3)
  return nadir.cylinder(radius * math.cos(angle), 2 * radius * math.sin(angle))
end

function makers.compound(radius)
  local parts = {}
  for i = 1, math.random(2, 3) do
    parts[i] = {
      shape = makers[scenes.KINDS[math.random(#scenes.KINDS - 1)]](0.65 * radius),
      position = scenes.direction() * 0.35 * radius,
      rotation = scenes.rotation(),
    }
  end
  return nadir.compound(parts)
end

-- Returns a solid shape that fits in a sphere of diameter `size` about its origin. It is of any
-- kind unless one of `scenes.KINDS` is given.
function scenes.shape(size, kind)
  return makers[kind or scenes.pick(scenes.KINDS)](size / 2)
end

-- Returns the fields for a dynamic body of that `size` with no drag. `fields` override the random
-- ones. Densities differ by up to 30 times, half of the bodies bounce, a fifth have no friction,
-- and a quarter have their centre of mass moved.
function scenes.body_fields(size, fields)
  local all = {
    shape = scenes.shape(size),
    rotation = scenes.rotation(),
    density = scenes.log_between(200, 6000),
    friction = math.max(scenes.between(-0.25, 1), 0),
    restitution = math.max(scenes.between(-1, 1), 0),
    center_of_mass = math.random() < 0.25 and scenes.direction() * 0.05 * size or nil,
    angular_drag = 0,
  }
  for key, value in pairs(fields or {}) do
    all[key] = value
  end
  all.density = not all.mass and all.density or nil
  return all
end

-- Adds a body with `scenes.body_fields(size, fields)`.
function scenes.body(world, size, fields)
  return world:body(scenes.body_fields(size, fields))
end

-- Adds a static floor, 200 times `size` across, whose top is at y = 0. It is a box or a mesh.
function scenes.floor(world, size)
  if math.random() < 0.5 then
    return world:body { type = "static", shape = support.terrain(5, 40 * size) }
  end
  local shape = nadir.box(200 * size, size, 200 * size)
  return world:body { type = "static", shape = shape, position = { 0, -size / 2, 0 } }
end

-- Adds up to six spinning bodies that fly toward the origin, and meet within half a second. Returns
-- them, and a size that none exceeds.
function scenes.converging_bodies(world, count)
  local size, bodies, turn = scenes.log_between(0.05, 3), {}, scenes.rotation()
  local speed = size * scenes.log_between(3, 20)
  for i = 1, count do
    local outward = turn * AXES[(i + 1) // 2] * (-1) ^ i
    bodies[i] = scenes.body(world, size * scenes.between(0.3, 1), {
      position = outward * size,
      velocity = (scenes.direction() * 0.15 - outward) * speed,
      angular_velocity = scenes.direction() * scenes.between(0, 10),
    })
  end
  return bodies, size
end

-- Adds a chain of `count` bodies at rest, which starts at the origin and has joints of every type.
-- Returns them, and a size that none exceeds.
function scenes.linkage(world, count)
  local size, bodies, heading = scenes.log_between(0.1, 2), {}, scenes.direction()
  for i = 1, count do
    local position = (heading * (i - 1) * 1.2 + scenes.direction() * 0.1) * size
    bodies[i] = scenes.body(world, size * scenes.between(0.6, 1), { position = position })
  end
  for i = 2, count do
    local a, b = bodies[i - 1], bodies[i]
    local joint = { type = scenes.pick { "fixed", "ball", "hinge", "slider", "distance" } }
    joint.a, joint.b, joint.anchor = a, b, a.position:lerp(b.position, 0.4)
    if joint.type == "distance" then
      joint.anchor_b = a.position:lerp(b.position, 0.8)
    elseif joint.type ~= "fixed" then
      joint.axis = scenes.direction()
    end
    if joint.type == "slider" then
      joint.min, joint.max = -size / 4, size / 4
    elseif joint.type == "hinge" and math.random() < 0.5 then
      joint.min, joint.max = -math.random(), math.random()
    end
    world:joint(joint)
  end
  return bodies, size
end

-- Fills in the random settings of a joint that has nothing to drive it.
local function passive_joint(a, b, size)
  local type = scenes.pick { "fixed", "ball", "hinge", "slider", "distance", "six_dof", "wheel" }
  local joint = { type = type, a = a, b = b, anchor = a.position:lerp(b.position, 0.4) }
  local limits = { min = -math.random(), max = math.random() }
  if type == "distance" then
    joint.anchor_b = a.position:lerp(b.position, 0.8)
    joint.max = scenes.pick { false, size } and 1.2 * joint.anchor:distance(joint.anchor_b) or nil
  elseif type == "six_dof" then
    joint.frame, joint.linear_x = scenes.rotation(), { min = -size / 4, max = size / 4 }
    joint.angular_x, joint.angular_y = scenes.pick { "free", "locked" }, limits
  elseif type == "wheel" then
    joint.axis, joint.min, joint.max = { 1, 0, 0 }, -size / 4, size / 4
  elseif type ~= "fixed" then
    joint.axis = scenes.direction()
  end
  if type == "slider" then
    joint.min, joint.max = -size / 4, size / 4
  elseif type == "hinge" and math.random() < 0.5 then
    joint.min, joint.max = limits.min, limits.max
  elseif type == "ball" and math.random() < 0.5 then
    joint.max, joint.twist_min, joint.twist_max = 0.2 + math.random(), limits.min, limits.max
  end
  if (type == "ball" or type == "hinge") and math.random() < 0.3 then
    joint.friction = scenes.log_between(0.01, 1) * a.mass * size
  end
  return joint
end

-- Adds a random tree of `count` bodies with random velocities, which do not collide. `loops` further
-- joints each close a loop. Returns the bodies, and a size that none exceeds.
function scenes.joint_graph(world, count, loops)
  local size, bodies = scenes.log_between(0.1, 2), {}
  world:set_collision("jointed", "jointed", false)
  for i = 1, count do
    local parent = bodies[math.random(i) - 1] or bodies[1]
    bodies[i] = scenes.body(world, size * scenes.between(0.4, 1), {
      position = parent and parent.position + scenes.direction() * size,
      velocity = scenes.direction() * size * 3,
      angular_velocity = scenes.direction() * 5,
      layer = "jointed",
    })
    if parent then
      world:joint(passive_joint(parent, bodies[i], size))
    end
  end
  for _ = 1, loops do
    local i = math.random(2, count)
    world:joint(passive_joint(bodies[math.random(i - 1)], bodies[i], size))
  end
  return bodies, size
end

-- Adds a chain of two to five bodies that spins as a whole. Returns what `scenes.linkage` does.
function scenes.spinning_linkage(world)
  local bodies, size = scenes.linkage(world, math.random(2, 5))
  local spin = scenes.direction() * scenes.log_between(0.5, 8)
  local _, center = scenes.center_of_mass(bodies)
  for _, body in ipairs(bodies) do
    body.velocity, body.angular_velocity = spin:cross(body.world_center_of_mass - center), spin
  end
  return bodies, size
end

-- Adds an inverse-square field at the origin, and a body on an ellipse around it. Returns the body,
-- the field's gravity times the square of the distance, and the orbit's least radius.
function scenes.orbit(world)
  local radius, gravity = scenes.log_between(2, 50), scenes.between(0.3, 10)
  local mu, up = gravity * radius ^ 2, scenes.direction()
  world:field {
    kind = "spherical",
    volume = nadir.sphere(10 * radius),
    strength = 16 * gravity,
    falloff_radius = radius / 4,
  }
  -- The square of the speed, as a fraction of that for a circle.
  local ratio = scenes.between(0.6, 1.4)
  local body = scenes.body(world, 0.5, {
    velocity = up:cross(scenes.direction()):normalized() * math.sqrt(ratio * mu / radius),
  })
  body.position = up * radius - body.world_center_of_mass
  return body, mu, radius * math.min(ratio / (2 - ratio), 1)
end

-- The rows of each shape's inertia tensor for a mass of 1 kg, in its local space.
local inertias = setmetatable({}, { __mode = "k" })

-- Measures a shape's inertia from the spin that an angular impulse gives it, in a world of its own.
local function measure_inertia(shape)
  local world, columns = nadir.world { threads = 1 }, {}
  local probe = world:body { shape = shape, mass = 1 }
  local impulse = (shape.max - shape.min):length() ^ 2 / 100 -- Well under the limit on spin.
  for i, axis in ipairs(AXES) do
    probe.angular_velocity = ZERO
    probe:add_torque(axis * impulse, "impulse")
    columns[i] = probe.angular_velocity / impulse
  end
  world:destroy()
  local x, y, z = table.unpack(columns)
  local determinant = x:dot(y:cross(z))
  return { y:cross(z) / determinant, z:cross(x) / determinant, x:cross(y) / determinant }
end

-- Returns a body's angular momentum about its own centre of mass.
function scenes.spin_momentum(body)
  local shape, rotation = body.shape, body.rotation
  inertias[shape] = inertias[shape] or measure_inertia(shape)
  local rows, spin = inertias[shape], rotation:inverse() * body.angular_velocity
  return rotation * vec3(rows[1]:dot(spin), rows[2]:dot(spin), rows[3]:dot(spin)) * body.mass
end

-- Returns the kinetic energy of a list of bodies, with that of their rotation.
function scenes.kinetic_energy(bodies)
  local twice = 0
  for _, body in ipairs(bodies) do
    local velocity = body.velocity
    twice = twice + body.mass * velocity:dot(velocity)
    twice = twice + body.angular_velocity:dot(scenes.spin_momentum(body))
  end
  return twice / 2
end

-- Returns the total mass of a list of bodies, their centre of mass, and that centre's velocity.
function scenes.center_of_mass(bodies)
  local mass, moment, momentum = 0, ZERO, ZERO
  for _, body in ipairs(bodies) do
    mass = mass + body.mass
    moment = moment + body.world_center_of_mass * body.mass
    momentum = momentum + body.velocity * body.mass
  end
  return mass, moment / mass, momentum / mass
end

-- Returns the angular momentum of a list of bodies about their common centre of mass.
function scenes.angular_momentum(bodies)
  local _, center, velocity = scenes.center_of_mass(bodies)
  local total = ZERO
  for _, body in ipairs(bodies) do
    local orbital = (body.world_center_of_mass - center):cross(body.velocity - velocity)
    total = total + orbital * body.mass + scenes.spin_momentum(body)
  end
  return total
end

return scenes
