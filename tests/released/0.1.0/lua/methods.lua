-- The methods of 0.1.0 take their arguments in the same order, units and frames, and give the same
-- results. Each expected value follows from geometry or mechanics.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local CUBE, ZERO, UP, DOWN = nadir.box(1, 1, 1), { 0, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }
local LEFT_TURN = quat.axis_angle(UP, math.pi / 2)
local WEIGHTLESS = { gravity = ZERO }
local ROUNDING = 1e-5 -- What float arithmetic may lose on values of about 1.

local function near(actual, expected, label)
  t.near(actual, expected, ROUNDING, label)
end

t.scenario("vectors and rotations", function()
  local a = vec3(3, 0, 4)
  t.equal({ a + UP, a - UP, a * 2, 2 * a, a / 2, -a, a * { 1, 2, 3 }, a / { 3, 1, 2 } }, {
    { 3, 1, 4 },
    { 3, -1, 4 },
    { 6, 0, 8 },
    { 6, 0, 8 },
    { 1.5, 0, 2 },
    { -3, 0, -4 },
    { 3, 0, 12 },
    { 1, 0, 2 },
  })
  t.equal(
    { a:length(), a:dot { 1, 1, 1 }, a:distance { 3, 2, 4 }, a:unpack() },
    { 5, 7, 2, 3, 0, 4 }
  )
  t.ok(a == vec3 { 3, 0, 4 })
  near(a:normalized(), { 0.6, 0, 0.8 })
  near(vec3(ZERO):normalized(UP), UP)
  near(a:cross(UP), { -4, 0, 3 })
  near(vec3(ZERO):lerp(a, 2), { 6, 0, 8 }, "lerp does not clamp")

  near(LEFT_TURN * { 0, 0, -1 }, { -1, 0, 0 })
  near(LEFT_TURN:inverse() * { 0, 0, -1 }, { 1, 0, 0 })
  near(
    LEFT_TURN * quat.axis_angle({ 2, 0, 0 }, math.pi / 2) * UP,
    { 1, 0, 0 },
    "the right operand turns first"
  )
  near(quat.identity:slerp(LEFT_TURN, 0.5), quat.axis_angle(UP, math.pi / 4))
  near(quat.look { -1, 0, 0 }, LEFT_TURN)
  near(quat.look(DOWN, { 1, 0, 0 }) * UP, { 1, 0, 0 })
  near(quat.between({ 1, 0, 0 }, { 0, 0, -1 }), LEFT_TURN)
  near(quat.new(0, 1, 0, 1), LEFT_TURN)
end)

t.scenario("a body's frame", function(world)
  local body = world:body {
    shape = CUBE,
    position = { 1, 2, 3 },
    rotation = LEFT_TURN,
    velocity = { 5, 0, 0 },
    angular_velocity = { 0, 2, 0 },
  }
  near(body.forward, { -1, 0, 0 })
  for method, expected in pairs {
    to_world = { 4, 4, 1 },
    to_local = { 0, 0, 1 },
    point_velocity = { 5, 0, -2 },
  } do
    near(body[method](body, { 2, 2, 3 }), expected, method)
    near(vec3(body[method .. "_xyz"](body, 2, 2, 3)), expected, method .. "_xyz")
  end
  for _, property in ipairs { "position", "velocity", "angular_velocity" } do
    near(vec3(body[property .. "_xyz"](body)), body[property], property .. "_xyz")
  end
end)

-- The change in the speed and spin of a 12 kg cube with 1 m sides, whose moment of inertia is
-- 2 kg m^2, from a push of 1 in each mode over a tick of 0.01 s.
t.cases("force modes", {
  force = { mode = "force", speed = 0.01 / 12, spin = 0.01 / 2 },
  ["none given"] = { speed = 0.01 / 12, spin = 0.01 / 2 },
  acceleration = { mode = "acceleration", speed = 0.01, spin = 0.01 },
  impulse = { mode = "impulse", speed = 1 / 12, spin = 1 / 2 },
  velocity_change = { mode = "velocity_change", speed = 1, spin = 1 },
}, { gravity = ZERO, rate = 100 }, function(world, case)
  local function check(speed, spin, method, ...)
    local body = world:body { shape = CUBE, mass = 12, angular_drag = 0 }
    body[method](body, ...)
    world:step()
    near(body.velocity, { speed, 0, 0 }, method)
    t.near(body.angular_velocity, { 0, spin, 0 }, 0.01 * spin + ROUNDING, method)
    body:destroy()
  end
  local mode, off_center_spin = case.mode, case.speed * 12 * 0.5 / 2
  check(case.speed, 0, "add_force", { 1, 0, 0 }, mode)
  check(case.speed, 0, "add_force_xyz", 1, 0, 0, mode)
  check(0, case.spin, "add_torque", UP, mode)
  check(0, case.spin, "add_torque_xyz", 0, 1, 0, mode)
  check(case.speed, off_center_spin, "add_force_at", { 1, 0, 0 }, { 0, 0, 0.5 }, mode)
  check(case.speed, off_center_spin, "add_force_at_xyz", 1, 0, 0, 0, 0, 0.5, mode)
end)

t.scenario("move_to arrives in one tick", function(world)
  local body = world:body { type = "kinematic", shape = CUBE }
  body:move_to({ 1, 0, 0 }, LEFT_TURN)
  world:step()
  near(body.position, { 1, 0, 0 })
  t.near(body.rotation, LEFT_TURN, 0.001)
  t.near(body.velocity, { 60, 0, 0 }, 0.001)
end)

t.scenario("the contacts of a resting body carry its weight", function(world)
  local floor =
    world:body { type = "static", shape = nadir.box(9, 1, 9), position = { 0, -0.5, 0 } }
  local body, force = world:body { shape = CUBE, mass = 10, position = { 0, 0.5, 0 } }, 0
  world:run(2)
  for _, contact in ipairs(body:contacts()) do
    t.equal(contact.other, floor)
    t.near(contact.normal, UP, 0.01)
    t.near(contact.point.y, 0, 0.01)
    force = force + contact.force
  end
  t.near(force, 98.1, 2)
  t.equal(body.awake, false)
  body.awake = true
  t.equal(body.awake, true)
end)

t.scenario("casts, overlaps and filters", function(world)
  local low = world:body { type = "static", shape = CUBE }
  local high = world:body { shape = CUBE, position = { 0, 2, 0 } }
  local sensor = world:body { type = "static", shape = CUBE, position = { 0, 4, 0 }, sensor = true }
  local from, plank = { 0, 9, 0 }, nadir.box(4, 0.2, 0.2)
  support.expect(
    world:raycast(from, { 0, -5, 0 }, 20),
    { body = high, point = { 0, 2.5, 0 }, normal = UP, distance = 6.5 },
    "raycast"
  )
  support.expect(
    { world:raycast_xyz(0, 9, 0, 0, -1, 0, 20, { ignore = high }) },
    { low, 8.5, 0, 1, 0 },
    "raycast_xyz"
  )
  support.expect(
    world:raycast_all(from, DOWN, 20),
    { { body = high }, { body = low } },
    "raycast_all"
  )
  t.equal(world:raycast(from, DOWN, 6), nil)
  t.equal(world:raycast(from, DOWN, 20, { layers = "ground" }).body, low)
  t.equal(world:raycast(from, DOWN, 20, { layers = { "ground" }, sensors = true }).body, sensor)
  t.equal(world:raycast(from, DOWN, 20, { ignore = { high, low } }), nil)
  t.near(world:shapecast(plank, from, DOWN, 20).distance, 6.4, 0.01)
  local upright = { rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2) }
  t.near(world:shapecast_all(plank, from, DOWN, 20, upright)[2].distance, 6.5, 0.01)
  t.equal(world:overlap(plank, UP), {})
  t.equal(world:overlap(plank, UP, upright), { low, high })
end)

t.scenario(
  "an explosion falls off with distance, and layers can pass through each other",
  WEIGHTLESS,
  function(world)
    local function ball(x, y, layer)
      return world:body { shape = nadir.sphere(1), mass = 2, position = { x, y, 0 }, layer = layer }
    end
    local hit, ignored, ghost = ball(6, 0), ball(0, 6), ball(9, 0, "ghost")
    t.equal(world:collides("default", "ghost"), true)
    world:set_collision("ghost", "default", false)
    t.equal(world:collides("default", "ghost"), false)
    world:explode {
      position = ZERO,
      radius = 10,
      impulse = 20,
      layers = "default",
      ignore = ignored,
    }
    world:run(1)
    t.near(hit.velocity, { 5, 0, 0 }, 0.01)
    t.equal({ ignored.velocity, ghost.velocity }, { ZERO, ZERO })
  end
)

t.scenario("a world lists, finds, saves and destroys what it holds", function(world)
  local body = world:body { name = "body", shape = CUBE }
  local parts = {
    joints = world:joint { name = "joints", type = "ball", a = body },
    thrusters = body:thruster { name = "thrusters", at = ZERO },
    fields = world:field { name = "fields", kind = "uniform", volume = CUBE },
    planets = world:planet { name = "planets" },
  }
  t.equal({ world:bodies(), world:find "body" }, { { body }, body })
  local snapshot, hash = world:snapshot(), world:hash()
  for name, part in pairs(parts) do
    t.equal({ world[name](world), world:find(name) }, { { part }, part }, name)
    part:destroy()
    t.equal({ world[name](world), part.valid }, { {}, false }, name)
  end
  local calls = 0
  world:run(0.5, function()
    calls = calls + 1
  end)
  t.equal({ calls, world.tick, world.time }, { 30, 30, 0.5 })
  t.ok(world:hash() ~= hash)
  world:restore(snapshot)
  t.equal({ world:hash(), world.tick, parts.joints.valid }, { hash, 0, true })
  local other = nadir.world()
  other:destroy()
  t.equal(other.valid, false)
end)

t.scenario("each kind of field pulls its own way", function(world)
  local field = world:field { kind = "spherical", volume = nadir.capsule(20, 80), strength = 10 }
  near(field:gravity_at { 3, 4, 0 }, { -6, -8, 0 })
  field.kind = "capsule"
  near(field:gravity_at { 3, 4, 0 }, { -10, 0, 0 })
  field.falloff_radius, field.outward = 1.5, true
  support.expect({ world:gravity_at { 3, 4, 0 } }, { { 2.5, 0, 0 }, field }, "inverse square")
  t.equal(field:gravity_at { 50, 0, 0 }, nil)
  world:field { kind = "uniform", volume = CUBE, strength = 1, priority = 1 }
  near(world:gravity_at(ZERO), DOWN)
end)

t.scenario("a character obeys each of its controls", function(world)
  world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
  local hero = world:character {}
  local function hold(controls)
    hero:drive(controls)
    world:run(1)
    return vec3(hero:velocity_xyz())
  end
  t.near(hold { move = { 1, 0, 0 }, face = { 0, 0, 1 } }, { 6, 0, 0 }, 0.05)
  t.near(hero.forward, { 0, 0, 1 }, 0.01)
  t.near(hold { move = { 1, 0, 0 }, sprint = true }, { 9, 0, 0 }, 0.05)
  t.near(hold { move = { 1, 0, 0 }, crouch = true }, { 2.5, 0, 0 }, 0.05)
  support.expect(hero, { crouching = true, height = 1 }, "hero")
  local wall = world:body {
    type = "static",
    shape = nadir.box(1, 9, 9),
    position = hero.position + { 2, 0, 0 },
  }
  hold { move = { 1, 0, 0 } }
  t.equal(hero.walls[1].body, wall)
  t.near(hero.walls[1].normal, { -1, 0, 0 }, 0.01)
  t.near(hero.walls[1].point.x, hero:position_xyz() + 0.35, 0.02)
  hero:drive {}
  hero:knockback { -8, 0, 0 }
  world:step()
  t.near(hero.velocity.x, -8, 0.5)
  t.near(hold { fly = true, jump = true }, { 0, 10, 0 }, 0.05)
  t.equal(hero.flying, true)
  hero:destroy()
  t.equal(hero.valid, false)
end)

t.scenario("a thruster pushes with throttle * health * max_force", WEIGHTLESS, function(world)
  local body = world:body { shape = CUBE, mass = 10 }
  local thruster = body:thruster {
    at = ZERO,
    direction = { 1, 0, 0 },
    max_force = 80,
    throttle = 0.5,
    health = 0.5,
  }
  world:run(1)
  near(thruster.force, 20)
  t.near(body.velocity, { 2, 0, 0 }, 0.01)
end)

t.scenario("a PID sums its three terms, within its limits", function()
  near(nadir.pid({ p = 2 }):update(5, 1, 0.1), 8)
  near(nadir.pid({ p = 2, max = 3 }):update(5, 1, 0.1), 3)
  local derivative, integral = nadir.pid { d = 2 }, nadir.pid { i = 2 }
  near(derivative:update(0, 1, 0.1), 0)
  near(derivative:update(0, 2, 0.1), -20)
  for _ = 1, 100 do
    integral:update(3, 0, 0.01)
  end
  t.near(integral.integral, 6, 0.1)
  integral:reset()
  t.equal(integral.integral, 0)
end)

t.scenario("each check of nadir.test fails when it should", function()
  for _, call in ipairs {
    { t.ok, false },
    { t.equal, { 1 }, { 2 } },
    { t.near, 1, 2, 0.5 },
    { t.less, 1, 1 },
    { t.raises, os.time },
  } do
    assert(not pcall(table.unpack(call)))
  end
  t.equal(
    t.raises(function()
      error("the cause", 0)
    end, "cause"),
    "the cause"
  )
end)
