-- Wings and the air.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat, refuses, SPACE = nadir.vec3, nadir.quat, support.refuses, support.SPACE
local ZERO, DENSITY, GRAVITY = vec3(0, 0, 0), 1.225, 9.81
local RATES = { 30, 60, 120, 240 }
local EACH_RATE = { rates = RATES, gravity = { 0, -GRAVITY, 0 } }

-- One design at three sizes. Lengths are multiples of `size`.
local GLIDERS = {
  paper = { size = 0.04, mass = 0.005 },
  sailplane = { size = 1, mass = 400 },
  freighter = { size = 4, mass = 40000 },
}

-- Builds a glider, and launches it level at about its own speed.
local function glider(world, case)
  local size = case.size
  local body = world:body {
    shape = nadir.box(6 * size, 0.6 * size, 5 * size),
    mass = case.mass,
    angular_drag = 0,
  }
  local function wing(z, area, fields)
    fields.at, fields.area = { 0, 0, z * size }, area * size ^ 2
    return body:wing(fields)
  end
  local craft = {
    body = body,
    wing = wing(0, 15, { aspect_ratio = 15, incidence = 0.1, dihedral = 0.1 }),
    tail = wing(5, 2.5, { aspect_ratio = 5, flap = 1 }),
    fin = wing(5, 1, { aspect_ratio = 2, normal = { 1, 0, 0 } }),
    speed = math.sqrt(2 * case.mass * GRAVITY / (DENSITY * 15 * size ^ 2 * 0.55)),
  }
  body.velocity = vec3(0, 0, -craft.speed)
  return craft
end

-- Returns the energy of a kilogram of a body that has no `inertia_rotation`.
local function energy(body)
  local spin, inertia = body.rotation:inverse() * body.angular_velocity, body.inertia
  local turning = inertia.x * spin.x ^ 2 + inertia.y * spin.y ^ 2 + inertia.z * spin.z ^ 2
  return (body.velocity:dot(body.velocity) + turning / body.mass) / 2
    - body.gravity:dot(body.position)
end

-- A light body that is locked in place, with one wing.
local function tunnel(world, fields)
  fields.at = ZERO
  local body =
    world:body { shape = nadir.sphere(0.1), mass = 0.1, lock_position = true, lock_rotation = true }
  return body:wing(fields)
end

local function blow(world, speed, angle)
  world.wind = vec3(0, math.sin(angle), math.cos(angle)) * speed
  world:step()
end

t.scenario("lift and induced drag are those of lifting-line theory", EACH_RATE, function(world)
  local wing = tunnel(world, { area = 2, aspect_ratio = 20, efficiency = 1, zero_lift_drag = 0.01 })
  world.air_density = 0.9
  blow(world, 30, 0.1)
  local pressure, lift = 0.9 * 30 ^ 2 / 2 * 2, 2 * math.pi * 0.1 / (1 + 2 / 20)
  t.near(wing.lift / pressure, lift, 0.005)
  t.near(wing.drag / pressure, 0.01 + lift ^ 2 / (math.pi * 20), 2e-4)
  t.near(wing.force:dot(world.wind) / 30, wing.drag, 1e-3)
  t.near(wing.angle_of_attack, 0.1, 1e-5)
  t.near(wing.airspeed, 30, 1e-4)
  wing.flap, wing.deflection = 1, -0.1
  world:step()
  t.near(wing.lift, 0, 0.01, "a wing that turns whole, into the wind")
  world.air_density = 0
  world:step()
  t.equal(wing.force, ZERO)
end)

t.scenario("the polar is continuous round the circle, and is what acts", SPACE, function(world)
  local wing = tunnel(world, { area = 1, deflection = 0.2 })
  local last_lift, last_drag = wing:coefficients(-math.pi)
  for step = -1799, 1800 do
    local angle = math.rad(step / 10)
    local lift, drag = wing:coefficients(angle)
    t.near(vec3(lift, drag, 0), { last_lift, last_drag, 0 }, 0.02, angle)
    t.less(0, drag)
    blow(world, 10, angle)
    t.near(vec3(wing.lift, wing.drag, 0) / (DENSITY * 50), { lift, drag, 0 }, 2e-3, angle)
    last_lift, last_drag = lift, drag
  end
  wing.deflection = 0
  t.less(wing:coefficients(0.42), 0.6 * wing:coefficients(0.26), "the stall loses lift")
  t.near(select(2, wing:coefficients(math.pi / 2)), 1.2, 0.05, "a plate's measured drag")
end)

t.cases("a glider has the glide ratio of its polar", GLIDERS, EACH_RATE, function(world, case)
  local craft = glider(world, case)
  -- The wing is at the centre of mass, so the glider trims where the tail has no lift.
  local lift, drag = craft.wing:coefficients(0.1)
  local ratio = lift * math.cos(0.1) / (drag + 0.015 * (2.5 + 1) / 15)
  world:run(3 * craft.speed + 20)
  local from = craft.body.position
  world:run(3 * craft.speed + 20)
  local path = craft.body.position - from
  t.near(path.z / path.y, ratio, 0.02 * ratio)
end)

t.cases("a glider stalls, and recovers", GLIDERS, EACH_RATE, function(world, case)
  local craft = glider(world, case)
  craft.tail.deflection = -0.35
  t.eventually(function()
    local velocity = craft.body.velocity
    return craft.wing.stall == 1 and velocity.y < -0.3 * velocity:length()
  end, craft.speed, "it stalls, and sinks steeply")
  world:run(craft.speed)
  craft.tail.deflection = 0
  world:run(4 * craft.speed + 20)
  t.equal(craft.wing.stall, 0)
  t.near(craft.wing.angle_of_attack, 0.1, 0.01)
end)

t.cases("a glider that is thrown anyhow comes out flying", GLIDERS, EACH_RATE, function(world, case)
  for _ = 1, 4 do
    local craft = glider(world, case)
    local body = craft.body
    body.rotation, body.velocity = support.random_rotation(), body.velocity * 5 * math.random()
    body.angular_velocity = support.random_rotation() * vec3(0.2 * craft.speed / case.size, 0, 0)
    local start = energy(body)
    world:run(8 * craft.speed + 20) -- Long enough for its swoops to die away.
    t.less(energy(body), start)
    t.near(craft.wing.angle_of_attack, 0.1, 0.03)
    body:destroy()
  end
end)

t.scenario(
  "no set of wings adds energy in still air",
  { rates = RATES, gravity = ZERO },
  function(world)
    local function anywhere(length)
      return support.random_rotation() * vec3(length * math.random(), 0, 0)
    end
    for _ = 1, 150 do
      local size = 10 ^ (3 * math.random() - 2)
      local body = world:body {
        shape = nadir.box(size, size * 0.2, size * 2),
        density = 10 ^ (5 * math.random() - 2),
        velocity = anywhere(200),
        angular_velocity = anywhere(20),
        angular_drag = 0,
      }
      for _ = 1, math.random(5) do
        body:wing {
          at = anywhere(2 * size),
          area = size ^ 2 * (0.1 + 3 * math.random()),
          normal = anywhere(1),
          deflection = 2 * math.random() - 1,
          aileron = math.random(),
        }
      end
      local last = energy(body)
      world:run(0.5, function()
        t.less(energy(body), last * 1.0001 + 1e-12)
        last = energy(body)
      end)
      body:destroy()
    end
  end
)

t.scenario("a banked turn is the same at every rate, in any wind and any frame", function()
  local function fly(rate, wind, frame)
    local world = nadir.world { rate = rate, gravity = frame * vec3(0, -GRAVITY, 0) }
    local craft = glider(world, GLIDERS.sailplane)
    world.wind = wind
    craft.body.rotation = frame * quat.axis_angle({ 0, 0, -1 }, 0.7)
    craft.body.velocity = frame * craft.body.velocity + wind
    craft.tail.deflection = -0.03
    world:run(10)
    return frame:inverse() * (craft.body.position - wind * 10)
  end
  local level = quat.axis_angle({ 0, 1, 0 }, 0)
  local expected = fly(240, ZERO, level)
  t.less(100, expected.x, "it turns right")
  t.near(fly(30, ZERO, level), expected, 1)
  t.near(fly(240, vec3(20, 5, -30), support.random_rotation()), expected, 0.1)
end)

t.scenario(
  "ailerons roll at the rate that the wing's own damping allows",
  EACH_RATE,
  function(world)
    local body = world:body { shape = nadir.sphere(1), mass = 5, lock_position = true }
    body:wing { at = ZERO, area = 8, aspect_ratio = 8, flap = 1, aileron = 0.05 }
    world.wind = vec3(0, 0, 40)
    world:run(1)
    -- The roll cancels the ailerons' angle a quarter of the 8 m span out.
    t.near(body.angular_velocity, { 0, 0, -40 * math.tan(0.05) / 2 }, 0.01)
  end
)

t.cases("a plate falls at its terminal speed", { 0.001, 1, 80 }, EACH_RATE, function(world, mass)
  local body = world:body { shape = nadir.box(1, 0.1, 1), mass = mass }
  local _, drag = body:wing({ at = ZERO, area = 10 }):coefficients(math.pi / 2)
  world:run(8)
  local speed = math.sqrt(2 * mass * GRAVITY / (DENSITY * 10 * drag))
  t.near(body.velocity, { 0, -speed, 0 }, 0.002 * speed)
end)

t.scenario("a light wing on a joint gives a heavy body its whole force", EACH_RATE, function(world)
  local hull = world:body { shape = nadir.sphere(1), mass = 1e5, gravity_scale = 0 }
  local part = world:body { shape = nadir.box(4, 0.1, 1), mass = 5, position = { 0, 2, 0 } }
  world:joint { type = "fixed", a = hull, b = part }
  local wing = part:wing { at = ZERO, area = 4, incidence = 0.1 }
  world.wind = vec3(0, 0, 50)
  world:run(2)
  local before = hull.velocity.y
  world:step()
  local lift = wing:coefficients(wing.angle_of_attack) * DENSITY * 50 ^ 2 / 2 * 4
  t.near((hull.velocity.y - before) / world.dt * 1e5, lift - 5 * GRAVITY, 0.02 * lift)
end)

t.scenario("a parked plane sleeps in a breeze, and a gale wakes it", function(world)
  support.floor(world)
  local craft = glider(world, GLIDERS.sailplane)
  craft.body.position, craft.body.velocity, world.wind = vec3(0, 0.3, 0), ZERO, vec3(0, 0, 5)
  world:run(2, function()
    craft.tail.deflection, world.wind = 0.1, vec3(0, 0, 5)
  end)
  t.ok(not craft.body.awake)
  craft.tail.deflection, world.wind = 0, vec3(0, 0, 40)
  world:run(1)
  t.less(1, craft.body.position.y)
end)

t.scenario("snapshots and the hash hold the wings and the air", function(world)
  local empty = world:hash()
  world.wind = vec3(1, 0, 0)
  t.ok(world:hash() ~= empty)
  local craft = glider(world, GLIDERS.paper)
  world:run(1)
  local snapshot, before = world:snapshot(), world:hash()
  world:run(1)
  local expected = world:hash()
  world.wind, world.air_density = ZERO, 3
  craft.wing:destroy()
  world:run(0.1)
  craft.body:destroy()
  t.equal({ craft.tail.valid, world:wings() }, { false, {} })
  world:restore(snapshot)
  world:run(1)
  t.equal(world:hash(), expected)
  world:restore(snapshot)
  craft.fin.deflection = 0.1
  t.ok(world:hash() ~= before)
end)

t.scenario("many gliders fly alike on any number of threads", function()
  local hashes = {}
  for i, threads in ipairs { 1, 3 } do
    local world = nadir.world { threads = threads }
    for k = 1, 80 do
      local craft = glider(world, GLIDERS.sailplane)
      craft.body.position, craft.wing.aileron = vec3(30 * k, 0, 0), k / 100
    end
    world:run(1)
    hashes[i] = world:hash()
  end
  t.equal(hashes[1], hashes[2])
end)

t.scenario("absurd wings leave every number finite", function(world)
  world.air_density, world.wind = 1e5, vec3(1e4, -1e4, 1e4)
  for i, mass in ipairs { 1e-9, 1, 1e15 } do
    local body = world:body { shape = nadir.sphere(0.001), mass = mass, position = { i, 0, 0 } }
    body:wing { at = { 1e6, 1e6, 0 }, area = 1e6, aspect_ratio = 100, zero_lift_drag = 10 }
    body:wing { at = ZERO, area = 1e-6, normal = { 0, 0, -1 } }
  end
  world:run(1)
  for _, wing in ipairs(world:wings()) do
    t.less(wing.force:length() + wing.body.position:length() + math.abs(wing.lift), math.huge)
  end
end)

t.scenario("a bad wing or bad air is refused", function(world)
  local body = world:body { shape = nadir.sphere(1) }
  refuses("needs 'area'", function()
    body:wing { at = ZERO }
  end)
  refuses("area must be", function()
    body:wing { at = ZERO, area = 0 }
  end)
  refuses("dynamic body", function()
    support.floor(world):wing { at = ZERO, area = 1 }
  end)
  refuses("air_density must be", function()
    world.air_density = -1
  end)
  refuses("at most 256 wings", function()
    for _ = 1, 257 do
      body:wing { at = ZERO, area = 1 }
    end
  end)
end)
