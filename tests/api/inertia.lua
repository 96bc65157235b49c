-- Reading and setting a body's inertia, and compounds whose parts differ in density.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local SPACE = { gravity = { 0, 0, 0 }, rates = { 30, 240 } }
local CUBE = nadir.box(1, 1, 1)

-- Returns the inertia tensor of a body, in world axes, times a vector.
local function times_inertia(body, v)
  local axes, moments = body.rotation * body.inertia_rotation, body.inertia
  v = axes:inverse() * v
  return axes * vec3(v.x * moments.x, v.y * moments.y, v.z * moments.z)
end

local function check_response(body)
  body.angular_velocity = { 0, 0, 0 }
  body:add_torque({ 1, -2, 3 }, "impulse")
  t.near(times_inertia(body, body.angular_velocity), { 1, -2, 3 }, 1e-3)
end

t.scenario("reads the moments of a shape, in the order of its axes", function(world)
  local box = world:body { shape = nadir.box(1, 2, 3), mass = 12 }
  t.near(box.inertia, { 13, 10, 5 }, 1e-4)
  t.near(box.inertia_rotation, quat.identity, 0)
  box.shape = nadir.hull(support.box_corners(2, 2, 1))
  t.near(box.inertia, { 5, 5, 8 }, 1e-4)
  t.near(box.inertia_rotation, quat.identity, 0)
  box.mass = 24
  t.near(box.inertia, { 10, 10, 16 }, 1e-4)
  box.type = "static"
  t.equal(box.inertia, { 0, 0, 0 })
end)

t.scenario("finds the principal axes of a part that is turned", function(world)
  for _ = 1, 30 do
    local turn = support.random_rotation()
    local shape = nadir.compound { { shape = nadir.box(1, 2, 3), rotation = turn } }
    local body = world:body { shape = shape, mass = 12 }
    t.near(times_inertia(body, turn * vec3(1, 1, 1)), turn * vec3(13, 10, 5), 1e-3)
    body.inertia = body.inertia * 2
    t.near(times_inertia(body, turn * vec3(1, 1, 1)), turn * vec3(26, 20, 10), 2e-3)
    check_response(body)
  end
end)

t.scenario("an inertia that was set outlasts a new mass or shape, until it is nil", function(world)
  local turn = quat.axis_angle({ 1, 2, 3 }, 1)
  local body = world:body { shape = CUBE, mass = 6, inertia = { 2, 3, 4 }, inertia_rotation = turn }
  check_response(body)
  body.mass, body.shape = 10, nadir.sphere(1)
  t.equal(body.inertia, { 2, 3, 4 })
  t.near(body.inertia_rotation, turn, 1e-5)
  check_response(body)
  body.inertia, body.inertia_rotation = nil, nil
  t.near(body.inertia, { 4, 4, 4 }, 1e-5)
  check_response(body)
end)

local MOMENTS = { real = { 2, 3, 4 }, impossible = { 1, 10, 2 } }
t.cases("a tumbling ball keeps its angular momentum", MOMENTS, SPACE, function(world, moments)
  local body = world:body { shape = nadir.sphere(1), mass = 5, inertia = moments, angular_drag = 0 }
  body.angular_velocity = { 3, 4, 5 }
  local momentum = times_inertia(body, body.angular_velocity)
  world:run(3)
  t.near(times_inertia(body, body.angular_velocity), momentum, 0.02 * momentum:length())
end)

t.scenario("extreme moments never add energy", SPACE, function(world)
  local body = world:body { shape = CUBE, mass = 1, inertia = { 1e-6, 1e6, 1 } }
  body.angular_velocity = { 300, 400, 500 }
  local energy = times_inertia(body, body.angular_velocity):dot(body.angular_velocity)
  world:run(1)
  t.less(times_inertia(body, body.angular_velocity):dot(body.angular_velocity), energy)
end)

t.scenario(
  "a hollow ball rolls down a slope at 3/5 g sin a",
  { gravity = { 2, -9, 0 } },
  function(world)
    support.floor(world)
    local ball = world:body { shape = nadir.sphere(1), position = { 0, 1, 0 }, mass = 3 }
    ball.inertia, ball.angular_drag = { 2, 2, 2 }, 0
    world:run(1)
    t.near(ball.velocity.x, 2 * 3 / 5, 0.01)
  end
)

t.scenario("a motor spins a flywheel up at its torque over the inertia", SPACE, function(world)
  local wheel = world:body { shape = CUBE, mass = 1, inertia = { 6, 10, 6 }, angular_drag = 0 }
  world:joint {
    type = "hinge",
    a = wheel,
    anchor = { 0, 0, 0 },
    axis = { 0, 1, 0 },
    motor_speed = 100,
    motor_force = 20,
  }
  world:run(1)
  t.near(math.abs(wheel.angular_velocity.y), 2, 0.02)
end)

t.scenario("inertia is in the hash and in a snapshot", function(world)
  local body = world:body { shape = CUBE, inertia = { 1, 2, 3 } }
  local snapshot, hash = world:snapshot(), world:hash()
  body.inertia = { 1, 2, 2 }
  t.ok(world:hash() ~= hash)
  world:restore(snapshot)
  t.equal({ world:hash(), body.inertia }, { hash, vec3(1, 2, 3) })
end)

t.scenario("refuses moments that are not positive, or out of all proportion", function(world)
  local body = world:body { shape = CUBE, mass = 1, inertia = { 1, 1, 1 } }
  for _, moments in ipairs { { 0, 0, 0 }, { 1, 0, 1 }, { 1, -1, 1 }, { 1, 1, 1e20 }, { 1e-12, 1, 1 } } do
    support.refuses("inertia must be", function()
      body.inertia = moments
    end)
  end
  support.refuses("for a mass of 1e+12", function()
    body.mass = 1e12
  end)
  t.equal({ body.mass, body.inertia }, { 1, vec3(1, 1, 1) })
end)

local function dumbbell(left, right)
  return nadir.compound {
    { shape = CUBE, position = { -1, 0, 0 }, density = left },
    { shape = CUBE, position = { 1, 0, 0 }, density = right },
  }
end

t.scenario("parts' densities decide the mass, its centre and the inertia", function(world)
  local body = world:body { shape = dumbbell(100, 300) }
  local across = 400 / 6 + 100 * 1.5 ^ 2 + 300 * 0.5 ^ 2
  t.near(body.mass, 400, 1e-3)
  t.near(body.center_of_mass, { 0.5, 0, 0 }, 1e-6)
  t.near(body.inertia, { 400 / 6, across, across }, 1e-3)
  check_response(body)
  body.mass = 4
  t.near(body.world_center_of_mass, { 0.5, 0, 0 }, 1e-6)
  t.near(body.inertia * 100, { 400 / 6, across, across }, 1e-3)
end)

t.scenario("a part with no density has that of the part around it, or the body's", function(world)
  local body = world:body { shape = dumbbell(nil, 3000) }
  t.near(body.mass, 4000, 1e-2)
  body.density = 9000
  t.near(body.mass, 12000, 1e-2)
  t.near(body.world_center_of_mass, { -0.5, 0, 0 }, 1e-6)
  t.near(body.position, { 0, 0, 0 }, 1e-6)
  body.shape = nadir.compound { { shape = dumbbell(nil, 3000), density = 500 } }
  t.near(body.mass, 3500, 1e-2)
  support.refuses("density of part 2 must be above 0", function()
    nadir.compound { { shape = CUBE }, { shape = CUBE, density = 0 } }
  end)
end)

t.scenario("a ball with a lead weight in it rights itself", function(world)
  support.floor(world)
  local toy = world:body {
    shape = nadir.compound {
      { shape = nadir.sphere(0.5), density = 50 },
      { shape = nadir.sphere(0.15), position = { 0, -0.3, 0 }, density = 11000 },
    },
    position = { 0, 0.5, 0 },
    rotation = quat.axis_angle({ 1, 0, 0 }, 2),
    angular_drag = 3,
  }
  world:run(10)
  t.near(toy.up, { 0, 1, 0 }, 0.05)
end)

t.scenario("a reload applies an edited inertia or part density, and keeps the rest", function()
  local folder <close> = support.folder()
  local function write(moment, density)
    return folder.write(
      "level.lua",
      ([[local nadir = require "nadir"
      return { build = function(world, state)
        state.top = world:body { shape = nadir.sphere(1), inertia = { %s, 900, 900 } }
        state.part = world:body { shape = nadir.compound { { shape = nadir.box(1, 1, 1), density = %s } } }
      end }]]):format(moment, density)
    )
  end
  local play = t.load(write(500, 20))
  local top, part = play.state.top, play.state.part
  top.inertia = { 700, 700, 700 }
  play:reload()
  t.equal(top.inertia, { 700, 700, 700 })
  write(600, 30)
  play:reload()
  t.equal({ top.inertia, part.mass }, { vec3(600, 900, 900), 30 })
end)
