-- Tests that thrust which turns with a body makes no energy: hover rigs that coast over curved
-- ground, and plain thrusters on spinning bodies.

local hovering = require "hovering"
local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local INSIDE, OUTSIDE = -1, 1
local NOSE_FIRST, SIDEWAYS = -math.pi / 2, 0 -- The yaw of a hull that travels along +X.
local ONE, TWO, THREE = table.unpack(hovering.LAYOUTS)
local CENTER_HEIGHT = 1.25 -- m from the ground to a hull's centre, at the default ride height

-- Returns a long tube along Z, as a mesh whose faces look to one `side`.
local function tube(radius, side, faces)
  local vertices, triangles = {}, {}
  for i = 0, faces - 1 do
    local rim = quat.axis_angle({ 0, 0, -1 }, 2 * math.pi * i / faces) * { 0, radius, 0 }
    vertices[2 * i + 1], vertices[2 * i + 2] = rim + { 0, 0, 500 }, rim - { 0, 0, 500 }
    local a, b = 2 * i + 1, 2 * ((i + 1) % faces) + 1
    if side == INSIDE then
      a, b = b, a
    end
    table.move({ a, b, b + 1, a, b + 1, a + 1 }, 1, 6, #triangles + 1, triangles)
  end
  return nadir.mesh { vertices = vertices, triangles = triangles }
end

-- Makes a hull that is already going round the Z axis, `y` metres above it, along +X at `speed`.
local function launch(world, y, speed, case, rig_fields)
  rig_fields.mode, rig_fields.integrator = case.mode, case.integrator
  return hovering.craft(world, case.layout or hovering.CORNERS, { 0, y - 0.25, 0 }, rig_fields, {
    mass = case.mass,
    center_of_mass = case.center_of_mass,
    angular_drag = case.angular_drag or 0,
    rotation = quat.axis_angle({ 0, 1, 0 }, case.yaw or NOSE_FIRST),
    velocity = { speed, 0, 0 },
    angular_velocity = { 0, 0, -speed / y },
  }).body
end

-- Runs a world for a minute, calls `check` ten times a second, and fails if anything touches.
local function coast(world, check)
  world:on("contact", function()
    error "the hull touched the ground"
  end)
  for _ = 1, 600 do
    world:run(0.1)
    check()
  end
end

-- Declares a scenario for each case at each tick rate. `fn` is given a world with that gravity.
local function at_each_rate(name, cases, gravity, fn)
  for _, rate in ipairs(hovering.RATES) do
    t.cases(("at %d Hz, %s"):format(rate, name), cases, { rate = rate, gravity = gravity }, fn)
  end
end

local PIPES = {
  { name = "nose first" },
  { name = "sideways", yaw = SIDEWAYS },
  { name = "at an angle, on two thrusters", yaw = 0.7, layout = TWO, mass = 40 },
  { name = "on one thruster, with angular drag", layout = ONE, angular_drag = 2 },
  { name = "on three thrusters, with the integrator", layout = THREE, integrator = true },
  { name = "on three independent thrusters", layout = THREE, mode = "independent" },
  { name = "with its weight aft", center_of_mass = { 0, -0.1, 0.4 }, mass = 40000 },
  { name = "in a tight pipe", radius = 6, speed = 15 },
  { name = "in a wide pipe", radius = 40, speed = 60 },
  { name = "in a pipe of 48 faces", faces = 48 },
  { name = "as a loop under gravity, which the magnet cancels", gravity = { 0, -9.81, 0 } },
}

for word, side in pairs { inside = INSIDE, outside = OUTSIDE } do
  local name = "a magnetic rig keeps its speed round the " .. word .. " of a pipe"
  at_each_rate(name, PIPES, { 0, 0, 0 }, function(world, case)
    local radius, speed = case.radius or 12, case.speed or 25
    world.gravity = case.gravity or world.gravity
    world:body { type = "static", shape = tube(radius, side, case.faces or 192) }
    local rig = { frequency = 4, magnetic = 150, strength = 30, stabiliser = 60 }
    local hull = launch(world, side * radius + CENTER_HEIGHT, speed, case, rig)
    coast(world, function()
      t.near(hull.velocity:length(), speed, 1.5)
    end)
  end)
end

local PLANETS = {
  { name = "at rest", speed = 0, tolerance = 0.02 },
  { name = "slowly", speed = 6, tolerance = 0.15 },
  { name = "faster than an orbit, held by downforce", speed = 20, downforce = 60, tolerance = 0.5 },
  { name = "held by a magnet", speed = 20, magnetic = 60, tolerance = 0.5 },
}

at_each_rate(
  "a trike keeps its speed on a small planet",
  PLANETS,
  { 0, 0, 0 },
  function(world, case)
    world:body { type = "static", shape = nadir.sphere(12) }
    world:field { kind = "spherical", volume = nadir.sphere(30) }
    local rig = { frequency = 3, downforce = case.downforce, magnetic = case.magnetic }
    local hull = launch(world, 12 + CENTER_HEIGHT, case.speed, { layout = THREE }, rig)
    coast(world, function()
      local along_ground = hull.velocity:cross(hull.position:normalized()):length()
      t.near(along_ground, case.speed, case.tolerance)
    end)
  end
)

local BOWLS = {
  { name = "on four thrusters" },
  { name = "sideways", yaw = SIDEWAYS },
  { name = "on three thrusters", layout = THREE },
  { name = "on three independent thrusters", layout = THREE, mode = "independent" },
}

at_each_rate("a rig that swings in a bowl gains no energy", BOWLS, nil, function(world, case)
  local radius, speed = 15, 12
  world:body { type = "static", shape = tube(radius, INSIDE, 192) }
  local hull = launch(world, CENTER_HEIGHT - radius, speed, case, {})
  local start = hull.position.y
  coast(world, function()
    -- The bowl rises by 11 cm under the hull's ends, so the springs start pressed in by that much,
    -- under a load of 2 g. That stores 3% of the energy, and the margin allows for it.
    local energy = hull.velocity:length() ^ 2 / 2 + 9.81 * (hull.position.y - start)
    t.less(energy, 1.04 * speed ^ 2 / 2)
  end)
end)

local SPINNERS = {
  { name = "a ball", shape = nadir.sphere(0.5) },
  { name = "a plank", shape = nadir.box(2, 0.2, 1) },
}

at_each_rate("a thruster turns with its body", SPINNERS, { 0, 0, 0 }, function(world, case)
  -- A thrust of v w toward the centre holds a body that spins at w on a circle, at the speed v.
  local speed, spin = 20, 3
  local body = world:body {
    shape = case.shape,
    mass = 10,
    angular_drag = 0,
    velocity = { speed, 0, 0 },
    angular_velocity = { 0, spin, 0 },
  }
  body:thruster {
    at = { 0, 0, 0 },
    direction = { 0, 0, -1 },
    max_force = 10 * speed * spin,
    throttle = 1,
  }
  world:run(10, function()
    -- The velocity is right to within the thrust of one substep, which is 1/240 s or less.
    t.near(body.velocity, body.rotation * vec3(speed, 0, 0), 1.1 * speed * spin / 240)
  end)
  t.near(body.angular_velocity, { 0, spin, 0 }, 1e-3)
end)
