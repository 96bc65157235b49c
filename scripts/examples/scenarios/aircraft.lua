-- Tests of how the plane, the drone and the spaceship fly.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local ZERO, UP = vec3(0, 0, 0), vec3(0, 1, 0)
local RATES = { 30, 60, 120, 240 }
local EACH_RATE, IN_SPACE = { rates = RATES }, { rates = RATES, gravity = ZERO }

---Adds a floor, and spawns a vehicle of the named class over it.
---@param world nadir.World
---@param name string
---@param height number
---@return nadir.Vehicle
local function spawn(world, name, height)
  world:body { type = "static", shape = nadir.box(20000, 2, 20000), position = { 0, -1, 0 } }
  return world:spawn("vehicles." .. name, { position = { 0, height, 0 } }) --[[@as nadir.Vehicle]]
end

---Holds some controls for a time.
---@param vehicle nadir.Vehicle
---@param seconds number
---@param controls table
local function hold(vehicle, seconds, controls)
  vehicle:drive(controls)
  vehicle.world:run(seconds)
end

t.cases(
  "takes off, hovers, lands softly and sleeps",
  { "drone", "spaceship" },
  EACH_RATE,
  function(world, name)
    local craft = spawn(world, name, -require("vehicles." .. name).body.shape.min.y)
    world:run(2)
    t.ok(not craft.body.awake)
    hold(craft, 4, { lift = 1 })
    hold(craft, 4, {})
    local hovering = craft.position
    t.less(15, hovering.y)
    world:run(10)
    t.near(craft.position, hovering, 0.05)
    craft:drive { lift = -1 }
    world:run(15, function()
      t.ok(craft.position.y > 0.7 or craft.velocity.y > -2, "it touches down gently")
    end)
    t.ok(craft.position.y < 0.7 and not craft.body.awake)
  end
)

t.scenario("the drone leans to its top speed, turns right and stops", EACH_RATE, function(world)
  local drone = spawn(world, "drone", 20)
  t.always(function()
    t.near(drone.position.y, 20, 1)
    t.less(math.cos(math.rad(40)), drone.up.y)
  end)
  hold(drone, 8, { throttle = 1 })
  t.near(drone.velocity, { 0, 0, -drone.settings.top_speed }, 0.05)
  hold(drone, 6, { throttle = 1, brake = true })
  t.near(drone.velocity, ZERO, 0.05)
  hold(drone, 3, { steer = 1 })
  t.near(drone.angular_velocity, UP * -drone.settings.turn_rate, 0.02)
  hold(drone, 8, { strafe = 0.5 })
  t.near(drone.velocity, drone.right * drone.settings.top_speed / 2, 0.05)
  hold(drone, 10, { throttle = 1, steer = -1 })
end)

t.scenario("the drone leaves the ground on its throttle alone", function(world)
  local drone = spawn(world, "drone", 0.4)
  hold(drone, 8, { throttle = 1 })
  t.near(drone.velocity.z, -drone.settings.top_speed, 0.1)
  t.less(1, drone.position.y)
end)

t.scenario(
  "the drone rights itself, whichever way gravity points",
  { rates = RATES, gravity = { 6, 0, 0 } },
  function(world)
    local rotation = quat.between(UP, { 1, 0, 0 })
    local drone = world:spawn("vehicles.drone", { rotation = rotation })
    world:run(8)
    t.near(drone.up, { -1, 0, 0 }, 0.01)
    t.near(drone.velocity, ZERO, 0.05)
  end
)

t.scenario(
  "the spaceship coasts, brakes and turns, with any thruster dead",
  IN_SPACE,
  function(world)
    for dead = 0, 16, world.rate == 60 and 1 or 17 do
      local ship = world:spawn "vehicles.spaceship" --[[@as nadir.Vehicle]]
      if dead > 0 then
        ship.thrusters[dead].health = 0
      end
      hold(ship, 2, { throttle = 1 })
      hold(ship, 2, {})
      t.near(ship.velocity, { 0, 0, -2 * ship.settings.acceleration }, 0.1, dead)
      hold(ship, 5, { brake = true })
      t.near(ship.velocity, ZERO, 0.05, dead)
      hold(ship, 2, { pitch = 0.5, steer = 0.5, roll = 0.25 })
      t.near(ship.rotation:inverse() * ship.angular_velocity, { 0.5, -0.5, -0.5 }, 0.05, dead)
      hold(ship, 10, { throttle = 1 })
      t.near(ship.velocity, ship.forward * ship.settings.top_speed, 0.1, dead)
      ship:destroy()
    end
  end
)

t.scenario("the plane parks, takes off, turns round, lands and stops", EACH_RATE, function(world)
  local plane = spawn(world, "plane", 1.35)
  t.always(function()
    t.less(1, plane.position.y, "only its wheels touch")
    t.less(0.5, plane.up.y)
  end)
  world:run(3)
  t.ok(not plane.body.awake)
  hold(plane, 30, { throttle = 1 })
  t.less(20, plane.position.y)
  t.near(plane.position.x, 0, 0.5)

  plane:drive { throttle = 0.7, steer = 1 }
  for _ = 1, 30 * world.rate do
    world:step()
    if plane.forward.x < 0 and plane.forward.z > 0 then
      break
    end
  end
  t.less(100, plane.position.x, "it has turned right")
  t.less(0.9, plane.forward.z)

  -- A pilot who comes down at 3 m/s, and flares to 0.7 m/s.
  local touchdown
  world:run(90, function()
    local sink = math.min(0.7 + (plane.position.y - 1.35) / 5, 3)
    touchdown = touchdown or plane.wheels.left.grounded and plane.velocity
    plane:drive { brake = 1, pitch = not touchdown and (-sink - plane.velocity.y) * 0.15 or 0 }
  end)
  t.less(-2, touchdown.y)
  t.ok(not plane.body.awake)
end)

t.scenario("the plane sleeps in a crosswind, and takes off within 400 m", EACH_RATE, function(world)
  local plane = spawn(world, "plane", 1.35)
  world.wind = vec3(5, 0, 0)
  world:run(4)
  t.ok(not plane.body.awake)
  t.always(function()
    t.ok(plane.position.y > 3 or plane.position.z > -400 and plane.forward.z < -0.9)
  end)
  hold(plane, 30, { throttle = 1 })
  t.less(30, plane.position.y)
end)

t.scenario("the plane taxis round to the right", function(world)
  local plane = spawn(world, "plane", 1.35)
  hold(plane, 6, { throttle = 0.2, steer = 1 })
  t.less(0.5, plane.forward.x)
  t.less(0.99, plane.up.y)
end)

t.scenario("the plane loops, stalls, and levels itself", EACH_RATE, function(world)
  local plane = spawn(world, "plane", 1000)
  plane.velocity = vec3(0, 0, -65)
  t.eventually(function()
    return plane.up.y < -0.99
  end, 6, "it goes over the top")
  hold(plane, 8, { throttle = 1, boost = true, pitch = 1 })
  hold(plane, 20, {})
  t.eventually(function()
    return plane.wings.main.stall > 0.2
  end, 15, "it stalls")
  hold(plane, 15, { pitch = 1 })
  hold(plane, 1, { roll = 1 })
  hold(plane, 40, {})
  t.equal(plane.wings.main.stall, 0)
  t.near(plane.right.y, 0, 0.01)
  t.less(-plane.velocity.y, plane.velocity:length() / 7)
end)

t.cases("survives losing its parts", { "plane", "drone", "spaceship" }, function(world, name)
  local craft = spawn(world, name, 500)
  hold(craft, 1, { throttle = 1, steer = 1 })
  for _, list in ipairs { world:thrusters(), world:wings(), world:wheels(), world:flights() } do
    for _, part in ipairs(list) do
      part:destroy()
      world:step()
    end
  end
  local before = craft.velocity
  world:run(1)
  t.near(craft.velocity - before, craft.gravity, 1e-3, "it falls freely")
end)
