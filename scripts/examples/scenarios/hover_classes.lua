-- Tests of how the five hover classes drive.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local LIFT_THRUSTERS = { racer = 4, bike = 2, trike = 3, hauler = 6, pod = 1 }

---Spawns a vehicle of the named class, and first adds a floor if the world has none.
---@param world nadir.World
---@param name string
---@param position nadir.Vector?
---@return nadir.Vehicle
local function spawn(world, name, position)
  if not world:find "floor" then
    local shape = nadir.box(6000, 1, 6000)
    world:body { name = "floor", type = "static", shape = shape, position = { 0, -0.5, 0 } }
  end
  local vehicle = world:spawn("vehicles." .. name, { position = position or { 0, 1.6, 0 } })
  return vehicle --[[@as nadir.Vehicle]]
end

for name, count in pairs(LIFT_THRUSTERS) do
  t.scenario(name .. " hovers, reaches its top speed, boosts, turns right and stops", function()
    for _, rate in ipairs { 30, 240 } do
      local world = nadir.world { rate = rate }
      local vehicle = spawn(world, name)
      local settings = vehicle.settings
      world:run(3)
      t.equal({ #vehicle.thrusters, #vehicle.hover.thrusters }, { count, count })
      t.near(vehicle.hover.gap, vehicle.hover.height, 0.005)
      t.near(vehicle.velocity, { 0, 0, 0 }, 0.02)

      vehicle:drive { throttle = 1 }
      world:run(15)
      t.near(vehicle.velocity, { 0, 0, -settings.top_speed }, 0.1)
      vehicle:drive { throttle = 1, boost = true }
      world:run(10)
      -- Drag grows with the square of the speed, so the top speed grows with the root of the force.
      t.near(-vehicle.velocity.z, settings.top_speed * math.sqrt(settings.boost), 0.1)

      vehicle:drive { throttle = 1, steer = 1 }
      world:run(0.7)
      t.less(1, vehicle.velocity.x)
      t.less(vehicle.right.y, -0.02, "it leans into the turn")
      vehicle:drive { brake = true }
      world:run(8)
      t.near(vehicle.velocity, { 0, 0, 0 }, 0.05)
    end
  end)
end

t.scenario("no two classes handle alike", function(world)
  local traits, x = {}, 0
  for name in pairs(LIFT_THRUSTERS) do
    x = x + 500
    local vehicle = spawn(world, name, { x, 1.6, 0 })
    vehicle:drive { throttle = 1 }
    world:run(1)
    local start = vehicle.velocity:length()
    vehicle:drive { throttle = 0.4, steer = 0.6 }
    world:run(8)
    local speed = vehicle.velocity:length()
    local slide = math.abs(vehicle.velocity:dot(vehicle.right)) / speed
    -- The speed after one second, the turning radius, and the sine of the slip angle.
    traits[name] = { start, speed / vehicle.angular_velocity:length(), slide }
  end
  -- Each two classes must differ by about 15% or more in at least two of those three.
  for name, own in pairs(traits) do
    for other, theirs in pairs(traits) do
      local differences = 0
      for i = 1, 3 do
        differences = differences + (math.abs(math.log(own[i] / theirs[i])) > 0.15 and 1 or 0)
      end
      t.ok(name == other or differences >= 2, name .. " and " .. other)
    end
  end
end)

t.scenario("a hard knock damages the nearest thruster, and a gentle one does not", function(world)
  for speed, damages in pairs { [3] = false, [30] = true } do
    local racer = spawn(world, "racer", { speed * 10, 1.25, 0 })
    world:body {
      type = "static",
      shape = nadir.box(1, 9, 1),
      position = { speed * 10 + 0.9, 0, -3.5 },
    }
    racer.velocity = { 0, 0, -speed }
    world:run(0.5)
    t.less(-speed * 0.9, racer.velocity.z)
    for i, thruster in ipairs(racer.thrusters) do
      t.equal(thruster.health < 1, damages and i == 2, i)
    end
  end
end)

for _, rate in ipairs { 30, 60, 120, 240 } do
  local in_space = { rate = rate, gravity = { 0, 0, 0 } }
  t.scenario(
    ("each class laps a 30 m planet flat out, at %d Hz"):format(rate),
    in_space,
    function(world)
      require "planets.sphere"(world, { radius = 30 })
      for name in pairs(LIFT_THRUSTERS) do
        local vehicle, turned = world:spawn("vehicles." .. name, { position = { 0, 31.6, 0 } }), 0
        world:run(1)
        vehicle:drive { throttle = 1, boost = true }
        while turned < 6 * math.pi do
          local before = vehicle.position:normalized()
          world:step()
          turned = turned + before:distance(vehicle.position:normalized())
          t.near(vehicle.hover.gap, vehicle.hover.height, 0.7, name)
          t.less(world.time, 200, name)
        end
        vehicle:destroy()
      end
    end
  )

  for _, speed in ipairs { 18, 60 } do
    local title = ("a magnetic racer takes a 10 m loop at %d m/s, at %d Hz"):format(speed, rate)
    t.scenario(title, { rate = rate }, function(world)
      local racer, touches, highest = spawn(world, "racer", { 0, 1.25, 8 }), 0, 0
      local loop = nadir.loop { radius = 10, width = 8, thickness = 0.05, shift = 0 }
      local body = world:body { type = "static", shape = loop, position = { 0, 0, 0 } }
      world:on("contact", function()
        touches = touches + 1
      end)
      -- With no shift the loop is a closed ring, so the racer starts inside it, at the bottom.
      racer.position, racer.velocity = { 0, 1.35, 0 }, { 0, 0, -speed }
      racer.rotation = quat.identity
      local turned, last_outward = 0, vec3(0, -1, 0)
      while turned < 2 * math.pi do
        racer:drive { throttle = racer.velocity:length() < speed and 1 or 0, boost = true }
        world:step()
        local outward = (racer.position - body.position - { 0, 10, 0 }) * { 0, 1, 1 }
        turned, last_outward =
          turned + last_outward:distance(outward:normalized()), outward:normalized()
        highest = math.max(highest, racer.position.y)
        t.less(outward:length(), 10, "stays inside the loop")
        t.less(world.time, 6)
      end
      t.less(18, highest)
      t.ok(speed > 18 or touches == 0, "the hull never touches at the lower speed")
    end)
  end
end

t.scenario("a class keeps working when thrusters or its hover rig are missing", function(world)
  local racer = spawn(world, "racer")
  for _, part in ipairs { racer.thrusters[2], racer.thrusters.engine, racer.hover } do
    part:destroy()
    racer:drive { throttle = 1, steer = 1 }
    racer.velocity = { 0, -20, 0 }
    world:run(1)
    racer:repair()
  end
  t.near(racer.position.y, 0.25, 0.01)
  local bare = nadir.vehicle {
    extends = "vehicles.racer",
    thrusters = { reverse = false },
    hover = false,
    settings = { top_speed = 0 },
  }
  local sled = world:spawn(bare, { position = { 50, 0.25, 0 } })
  sled:drive { throttle = -1 }
  world:run(2)
  t.near(sled.position, { 50, 0.25, 0 }, 0.01)
end)

t.scenario(
  "each class drives off a ledge without tipping, and its brake holds on a slope",
  function(world)
    local shape, x = nadir.box(900, 1.5, 40), 0
    world:body { type = "static", shape = shape, position = { 0, 0.75, 20 } }
    local turn = nadir.quat.axis_angle({ 1, 0, 1 }, math.rad(15))
    world:body {
      type = "static",
      shape = nadir.box(300, 1, 300),
      position = { 0, 200, 0 },
      rotation = turn,
    }
    for name in pairs(LIFT_THRUSTERS) do
      for _, speed in ipairs { 2, 15 } do
        x = x + 20
        local vehicle = spawn(world, name, { x, 3, 5 })
        world:run(1)
        vehicle:drive { throttle = (speed / vehicle.settings.top_speed) ^ 2 }
        vehicle.velocity = { 0, 0, -speed }
        world:run(6, function()
          t.less(0.95, vehicle.up.y, name)
        end)
        t.less(vehicle.position.z, -3, name)
        vehicle.position, vehicle.rotation = turn * vec3(x / 2, 2, 0) + { 0, 200, 0 }, turn
        vehicle:drive { brake = true }
        world:run(6)
        t.less(vehicle.velocity:length(), 0.01, name)
      end
    end
  end
)

t.scenario("a hauler stays level and parked under cargo at one end", function(world)
  local hauler = spawn(world, "hauler")
  world:body { shape = nadir.box(1, 1, 1), mass = 500, position = { 0, 2.45, 2 } }
  world:run(10)
  local speed = hauler.velocity:length()
  world:run(10)
  t.near(hauler.up, { 0, 1, 0 }, 1e-4)
  t.less(hauler.velocity:length(), speed + 1e-3)
  t.less(speed, 0.15)
end)

t.scenario("a vehicle that is lost in space comes back to where it started", function(world)
  world.gravity = { 0, 0, 0 }
  require "planets.sphere"(world, { radius = 30 })
  local bike = world:spawn("vehicles.bike", { position = { 0, 31.15, 0 } })
  require "planets.respawn"(world, bike, {})
  bike.velocity, bike.angular_velocity = { 5, 60, 0 }, { 0, 3, 0 }
  world:run(2)
  t.equal(bike.field, nil)
  world:run(3)
  t.near(bike.position, { 0, 31.15, 0 }, 0.1)
end)
