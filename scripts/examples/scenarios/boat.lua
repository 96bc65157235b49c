-- The shipped boat, in still water, on a river, on waves and on the ocean of a small planet.

local nadir = require "nadir"
local t = require "nadir.test"

local RATES = { rates = { 30, 60, 120, 240 } }

---Adds a sea whose surface is at y = 0, and a boat on it.
---@param world nadir.World
---@return nadir.Vehicle boat
---@return nadir.Water sea
local function launch(world)
  local sea = world:water { volume = nadir.box(4000, 40, 4000), position = { 0, -20, 0 } }
  local boat = world:spawn("vehicles.boat", { position = { 0, 0.3, 0 } }) --[[@as nadir.Vehicle]]
  return boat, sea
end

t.scenario("floats level, displaces its own mass, and sleeps", RATES, function(world)
  local body = launch(world).body
  world:run(8)
  t.less(math.cos(math.rad(2)), body.up.y)
  t.near(body.submerged * body.shape.volume * 1000, body.mass, 0.01 * body.mass)
  t.ok(not body.awake)
end)

t.scenario("drives straight, turns right and brakes", RATES, function(world)
  local boat = launch(world)
  t.always(function()
    return boat.body.up.y > math.cos(math.rad(20))
  end, "it stays upright")
  boat:drive { throttle = 1 }
  world:run(8)
  t.less(8, -boat.velocity.z)
  t.near(boat.position.x, 0, 0.1)
  boat:drive { throttle = 1, steer = 1 }
  world:run(2.5)
  t.less(0.5, boat.body.forward.x)
  boat:drive { brake = 1 }
  world:run(8)
  t.less(boat.velocity:length(), 0.1)
end)

t.scenario("a current adds to its speed", function(world)
  local boat, sea = launch(world)
  boat:drive { throttle = 1 }
  world:run(12)
  local still = boat.velocity
  sea.flow = { 0, 0, 3 }
  world:run(12)
  t.near(boat.velocity, still + sea.flow, 0.05)
end)

t.scenario("stays upright on waves, adrift and at full throttle", RATES, function(world)
  local boat, sea = launch(world)
  sea.wave_height, sea.wave_length = 1.5, 15 -- They come from the side.
  local lowest, highest = 0, 0
  t.always(function()
    lowest, highest = math.min(lowest, boat.position.y), math.max(highest, boat.position.y)
    return boat.body.up.y > math.cos(math.rad(35))
  end)
  world:run(10)
  boat:drive { throttle = 1, steer = 0.3 }
  world:run(15)
  t.less(0.75, highest - lowest, "it rides the waves")
end)

t.scenario("rights itself from its side", function(world)
  local boat = launch(world)
  boat.rotation = nadir.quat.axis_angle({ 0, 0, 1 }, math.pi / 2)
  world:run(6)
  t.less(0.99, boat.body.up.y)
end)

t.scenario("has no drive out of the water", { gravity = { 0, 0, 0 } }, function(world)
  local boat = world:spawn "vehicles.boat"
  boat:drive { throttle = 1, steer = 1 }
  world:run(1)
  t.equal(boat.velocity:length(), 0)
end)

t.scenario("sails round a planet", { gravity = { 0, 0, 0 } }, function(world)
  world:field { kind = "spherical", volume = nadir.sphere(100) }
  world:water { volume = nadir.sphere(30), wave_height = 0.3 }
  local boat = world:spawn("vehicles.boat", { position = { 0, 30.2, 0 } })
  t.always(function()
    local position = boat.position
    return math.abs(position:length() - 30) < 1 and boat.body.up:dot(position:normalized()) > 0.9
  end)
  t.eventually(function()
    return boat.position.y < -25
  end, 15, "it reaches the far side")
  boat:drive { throttle = 1 }
  world:run(15)
end)
