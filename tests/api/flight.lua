-- Flight controllers and rotors.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, refuses, SPACE = nadir.vec3, support.refuses, support.SPACE
local ZERO = vec3(0, 0, 0)
local EACH_RATE = { gravity = { 0, 0, 0 }, rates = { 30, 60, 120, 240 } }

local function random_vector()
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2
end

-- A ball whose centre of mass is off its origin, with `count` thrusters placed at random.
local function random_ship(world, mass, count)
  local body = world:body {
    shape = nadir.sphere(2),
    mass = mass,
    center_of_mass = { 0.3, -0.2, 0.5 },
    inertia = vec3(1, 1, 1) * mass,
    rotation = support.random_rotation(),
    angular_drag = 0,
  }
  local fields = {}
  for i = 1, count do
    fields[i] = {
      at = random_vector() * 2,
      direction = random_vector(),
      max_force = mass * 0.1 * (0.2 + math.random()),
    }
  end
  return body, body:flight { thrusters = fields }
end

-- Returns the force and the torque that a ship's thrusters give at the throttles that `choose`
-- picks.
local function wrench_of(flight, choose)
  local force, torque = ZERO, ZERO
  for _, thruster in ipairs(flight.thrusters) do
    local push = thruster.direction * thruster.max_force * thruster.health
    local turn = (thruster.at - flight.body.center_of_mass):cross(push)
    local throttle = choose(push, turn)
    force, torque = force + push * throttle, torque + turn * throttle
  end
  return force, torque
end

-- Ways to pick throttles, and so demands that can be met. Each returns a function for `wrench_of`.
local CHOICES = {
  function() -- Anywhere inside what the thrusters can do.
    return function()
      return math.random()
    end
  end,
  function() -- Tiny.
    return function()
      return math.random() * 1e-3
    end
  end,
  function() -- At the very edge: as far as they can go in some direction.
    local along, about = random_vector(), random_vector()
    return function(push, turn)
      return push:dot(along) + turn:dot(about) > 0 and 1 or 0
    end
  end,
}

-- Checks demands by the motion that they give a ship from rest, in one tick.
local function check_demands(world, body, flight)
  for _, choice in ipairs(CHOICES) do
    local force, torque = wrench_of(flight, choice())
    local rotation = body.rotation
    body.velocity, body.angular_velocity = ZERO, ZERO
    flight:demand(force, torque)
    world:step()
    local scale = body.mass / world.dt
    t.near(body.velocity * scale, rotation * force, 0.002 * force:length(), "force")
    t.near(body.angular_velocity * scale, rotation * torque, 0.002 * torque:length(), "torque")
  end
end

t.scenario(
  "12 random thrusters meet any demand they can, with some lost",
  EACH_RATE,
  function(world)
    for i = 1, 60 do
      local body, flight = random_ship(world, ({ 0.1, 100, 40000 })[i % 3 + 1], 12)
      check_demands(world, body, flight)
      flight.thrusters[math.random(12)].health = 0
      check_demands(world, body, flight)
      flight.thrusters[math.random(12)]:destroy()
      flight.thrusters[math.random(11)].health = 0.3
      check_demands(world, body, flight)
      body:destroy()
    end
  end
)

t.cases("any number of thrusters meets what it can", { 2, 5, 100, 1024 }, SPACE, function(world, n)
  check_demands(world, random_ship(world, 1000, n))
end)

t.scenario("a demand holds until the next, and an idle ship sleeps", EACH_RATE, function(world)
  local body = world:body { shape = nadir.sphere(1), mass = 10 }
  local flight = body:flight {
    thrusters = { { at = ZERO, direction = { 0, 0, -1 } }, { at = ZERO, direction = { 0, 0, 1 } } },
  }
  world:run(1)
  t.ok(not body.awake)
  flight:demand { 0, 0, -20 }
  world:run(2)
  t.near(body.velocity, { 0, 0, -4 }, 1e-3)
  t.near(flight.force, flight.demanded_force, 1e-4)
  t.equal(flight.thrusters[2].throttle, 0, "the opposite thruster")
  flight.enabled = false
  world:run(1)
  t.equal({ flight.force, flight.thrusters[1].throttle }, { ZERO, 0 })
  flight.enabled = true
  world:run(1)
  flight:demand()
  world:run(1)
  t.near(body.velocity, { 0, 0, -6 }, 1e-3)
end)

t.scenario("thrusters share evenly, and angled ones wait until needed", SPACE, function(world)
  local flight = world:body({ shape = nadir.sphere(1) }):flight {
    thrusters = {
      { at = ZERO, max_force = 100 },
      { at = ZERO, max_force = 300 },
      { at = ZERO, max_force = 100, direction = { 4, 3, 0 } },
      { at = ZERO, max_force = 100, direction = { -4, 3, 0 } },
    },
  }
  -- Each angled thruster gives 60 N upward at full throttle.
  for lift, throttles in pairs { [200] = { 0.5, 0.5, 0, 0 }, [460] = { 1, 1, 0.5, 0.5 } } do
    flight:demand { 0, lift, 0 }
    world:step()
    for i, thruster in ipairs(flight.thrusters) do
      t.near(thruster.throttle, throttles[i], 1e-4)
    end
  end
end)

-- A 1 kg quadcopter whose rotors each give 6 N, 0.2 m to each side and ahead or behind.
local function quadcopter(world, center)
  local body = world:body { shape = nadir.box(0.4, 0.1, 0.4), mass = 1, center_of_mass = center }
  local rotors = {}
  for i, corner in ipairs { { 1, 1 }, { 1, -1 }, { -1, -1 }, { -1, 1 } } do
    local x, z = table.unpack(corner)
    rotors[i] = { at = { 0.2 * x, 0, 0.2 * z }, max_force = 6, torque_ratio = 0.03 * x * z }
  end
  return body, body:flight { thrusters = rotors }
end

t.scenario("a quadcopter yaws by its rotors' reaction, and holds its height", function(world)
  local body, flight = quadcopter(world)
  body.angular_drag = 0
  flight:demand(-body.gravity, { 0, 0.05, 0 })
  world:run(1)
  t.near(body.angular_velocity, { 0, 0.05 / (0.32 / 12), 0 }, 1e-3)
  t.near(body.velocity, ZERO, 1e-3)
end)

t.scenario("a lone rotor twists its body", SPACE, function(world)
  local body = world:body { shape = nadir.sphere(1), mass = 10, angular_drag = 0 }
  body:thruster { at = ZERO, max_force = 20, throttle = 1, torque_ratio = -0.1 }
  world:run(1)
  t.near(body.angular_velocity, { 0, -2 / 4, 0 }, 1e-4)
end)

t.scenario("asked for too much, a quadcopter gives up force and not attitude", function(world)
  local _, flight = quadcopter(world, { 0.05, 0, 0 })
  -- The near rotors' 12 N at 0.15 m balance 7.2 N from the far ones at 0.25 m.
  flight:demand { 500, 1e6, 0 }
  world:step()
  t.near(flight.force, { 0, 19.2, 0 }, 0.01)
  t.near(flight.torque, ZERO, 1e-3)
  flight:demand({ 0, -50, 0 }, { 0.2, 0, 0 })
  world:step()
  t.near(flight.torque.x, 0.2, 1e-3, "it pitches even when told to drop")
  flight:demand({ 0, 10, 0 }, { 0, 1e6, 0 })
  world:step()
  t.near(vec3(flight.torque.x, 0, flight.torque.z), ZERO, 0.01, "a wild yaw does not tip it")
  t.less(0.2, flight.torque.y)
end)

t.scenario("an engine that is slightly off centre still fires", SPACE, function(world)
  local flight = world:body({ shape = nadir.box(2, 2, 6), mass = 100 }):flight {
    thrusters = { { at = { 0, 0.02, 3 }, direction = { 0, 0, -1 } } },
  }
  flight:demand { 0, 0, -500 }
  world:step()
  t.near(flight.force.z, -500, 1)
end)

t.scenario("a snapshot holds the demand, and the hash sees it", SPACE, function(world)
  local body, flight = random_ship(world, 100, 12)
  local idle = world:hash()
  flight:demand({ 1, 2, 3 }, { 3, 2, 1 })
  t.ok(world:hash() ~= idle)
  local snapshot = world:snapshot()
  world:run(1)
  local expected = world:hash()
  flight:demand()
  body:destroy()
  t.equal({ flight.valid, world:flights() }, { false, {} })
  world:restore(snapshot)
  world:run(1)
  t.equal(world:hash(), expected)
end)

t.scenario("many ships fly alike on any number of threads", function()
  local hashes = {}
  for i, threads in ipairs { 1, 3 } do
    math.randomseed(7)
    local world = nadir.world { threads = threads }
    for k = 1, 80 do
      local body, flight = random_ship(world, 100, 8)
      body.position = vec3(10 * k, 0, 0)
      flight:demand(random_vector() * 20, random_vector() * 20)
    end
    world:run(0.5)
    hashes[i] = world:hash()
  end
  t.equal(hashes[1], hashes[2])
end)

t.scenario("a thruster has one driver, and stops when that lets go", SPACE, function(world)
  local body, flight = quadcopter(world)
  local first, second = flight.thrusters[1], flight.thrusters[2]
  t.equal({ first.flight, first.hover }, { flight })
  refuses("thruster 1 is driven by a flight controller", function()
    body:hover { thrusters = { first } }
  end)
  refuses("thruster 2 is driven by another flight controller", function()
    body:flight { thrusters = { { at = ZERO }, first } }
  end)
  t.equal({ #world:thrusters(), #world:flights() }, { 4, 1 }, "a failed call leaves nothing")
  refuses("needs thrusters", function()
    body:flight {}
  end)
  refuses("torque", function()
    flight:demand(ZERO, { 0, 1e40, 0 })
  end)
  flight:demand { 0, 10, 0 }
  world:step()
  flight.thrusters = { second }
  t.equal({ first.throttle, first.flight }, { 0 })
  flight:destroy()
  t.equal({ second.valid, second.throttle }, { true, 0 })
end)

t.scenario("a reload keeps the controller and its demand", function()
  local folder <close> = support.folder()
  local text = [[
    local nadir = require "nadir"
    return { build = function(world, state)
      local body = world:body { shape = nadir.sphere(1), mass = 1 }
      state.flight = body:flight { thrusters = { { at = { 0, 0, 0 }, max_force = %d } } }
    end }]]
  local play = t.load(folder.write("level.lua", text:format(5)))
  local flight = play.state.flight
  flight:demand { 0, 8, 0 }
  play:run(0.1)
  t.near(flight.force.y, 5, 1e-4)
  folder.write("level.lua", text:format(50))
  play:reload()
  play:run(0.1)
  t.equal({ play.state.flight, #play.world:thrusters() }, { flight, 1 })
  t.near(flight.force.y, 8, 1e-4)
end)
