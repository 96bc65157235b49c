-- The shipped car, truck, motorbike and tank, driven through their controls.

local nadir = require "nadir"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local RATES = { rates = { 30, 60, 120, 240 } }
local CLASSES = { "car", "truck", "motorbike", "tank" }

---Adds a vehicle on a wide slab, whose top passes through the origin.
---@param world nadir.World
---@param class string
---@param ground table? its `rotation` and its `velocity`
---@return nadir.Vehicle
local function start(world, class, ground)
  ground = ground or {}
  local rotation = ground.rotation or quat.identity
  world:body {
    type = "kinematic",
    shape = nadir.box(3000, 1, 3000),
    position = rotation * vec3(0, -0.5, 0),
    rotation = rotation,
    velocity = ground.velocity,
  }
  return world:spawn("vehicles." .. class, {
    position = rotation * vec3(0, 1.1, 0),
    rotation = rotation,
    velocity = ground.velocity,
  }) --[[@as nadir.Vehicle]]
end

t.cases("drives, turns right, stops, reverses and sleeps", CLASSES, RATES, function(world, class)
  local vehicle = start(world, class)
  t.always(function()
    return vehicle.up.y > (class == "motorbike" and 0.6 or 0.97)
  end, "it stays on its wheels")
  vehicle:drive { throttle = 1 }
  world:run(6)
  t.less(10, -vehicle.velocity.z)
  t.near(vehicle.position.x, 0, 0.05)
  vehicle:drive { throttle = 0.3, steer = 1 }
  world:run(3)
  t.less(vehicle.angular_velocity.y, -0.1)
  t.less(3, vehicle.position.x)
  vehicle:drive { brake = 1 }
  world:run(5)
  t.less(vehicle.velocity:length(), 0.05)
  vehicle:drive { throttle = -1 }
  world:run(2)
  t.less(vehicle.velocity:dot(vehicle.forward), -2)
  vehicle:drive { brake = 1 }
  world:run(10)
  t.ok(not vehicle.body.awake, "it sleeps")
end)

t.cases(
  "stays parked on a slope",
  CLASSES,
  { rates = RATES.rates, sleep = false },
  function(world, class)
    local vehicle = start(world, class, { rotation = quat.axis_angle({ 1, 0, 0.5 }, math.rad(15)) })
    vehicle:drive { brake = 1 }
    world:run(6)
    vehicle:drive {}
    local parked = vehicle.position
    world:run(20)
    t.less((vehicle.position - parked):length(), 0.002)
  end
)

t.cases("does not spin or tip under a rough driver", CLASSES, RATES, function(world, class)
  local vehicle = start(world, class)
  vehicle:drive { throttle = 1 }
  world:run(12)
  t.always(function()
    local velocity = vehicle.velocity
    local is_straight = velocity:length() < 8 or velocity:normalized():dot(vehicle.forward) > 0.9
    return vehicle.up.y > (class == "motorbike" and 0.5 or 0.95)
      and (is_straight or class == "tank")
  end)
  for _, controls in ipairs {
    { throttle = 1, steer = 1 },
    { throttle = 1, steer = -1 },
    { steer = 1 },
    { brake = 1, steer = 1 },
    { throttle = 1, steer = -1 },
    { brake = 1, steer = 1 },
    { brake = 1 },
  } do
    vehicle:drive(controls)
    world:run(1.5)
  end
end)

t.cases("drives on a fast train as on still ground", CLASSES, function(_, class)
  local ends = {}
  for i, velocity in ipairs { vec3(0, 0, 0), vec3(60, 0, -58) } do
    local world = nadir.world {}
    local vehicle = start(world, class, { velocity = velocity })
    world:run(1)
    vehicle:drive { throttle = 0.5, steer = 0.3 }
    world:run(5)
    ends[i] = vehicle.position - velocity * world.time
  end
  t.less(15, ends[1]:length())
  t.less((ends[1] - ends[2]):length(), 0.1)
end)

t.scenario("the tank turns on the spot, and turns its turret", RATES, function(world)
  local tank = start(world, "tank")
  tank:drive { steer = 1, turret = 1 }
  world:run(3)
  t.less(tank.angular_velocity.y, -0.3)
  t.less(math.abs(tank.position.x) + math.abs(tank.position.z), 0.5)
  t.near(tank.joints.ring.speed, -tank.settings.turret_speed, 0.01)
end)

-- A circuit of about 700 m, with a hill, a banked bend and a hairpin.
local CIRCUIT, FRAMES = nadir.track {
  closed = true,
  width = 14,
  segments = 24,
  points = {
    { 0, 0, 0 },
    { 0, 0, -80 },
    { position = { 30, 4, -140 }, bank_deg = 10 },
    { position = { 100, 6, -140 }, bank_deg = 10 },
    { 120, 2, -80 },
    { 80, 0, -30 },
    { 110, 0, 30 },
    { 90, 0, 80 },
    { 20, 0, 70 },
  },
}

---Drives one lap. The driver steers for a point ahead on the middle of the road, and slows for the
---tightest bend that is coming.
---@param rate number
---@param class string
---@param grip number the acceleration in m/s² that the driver plans for
---@return number seconds
local function lap(rate, class, grip)
  local world = nadir.world { rate = rate }
  world:body { type = "static", shape = CIRCUIT }
  local vehicle = world:spawn("vehicles." .. class, {
    position = FRAMES[1].position + { 0, 1.1, 0 },
    rotation = FRAMES[1].rotation,
  })
  local function point(index)
    return FRAMES[(index - 1) % (#FRAMES - 1) + 1].position
  end
  local passed = 1
  while passed < #FRAMES do
    local speed = vehicle.speed
    local ahead = vehicle.body:to_local(point(passed + 3 + math.floor(speed / 10)))
    local safe = math.huge
    for i = passed, passed + 25 do
      local a, b = point(i + 1) - point(i), point(i + 2) - point(i + 1)
      local radius = a:length() / (a:normalized():cross(b:normalized()):length() + 1e-6)
      safe = math.min(safe, math.sqrt(grip * (radius + (point(i) - point(passed)):length())))
    end
    local curvature = 2 * ahead.x / ahead:dot(ahead) / math.max(vehicle.up.y, 0.5)
    vehicle:drive { throttle = safe - speed, steer = curvature / vehicle:full_lock() }
    world:step()
    while (vehicle.position - point(passed + 1)):dot(point(passed + 2) - point(passed)) > 0 do
      passed = passed + 1
    end
    t.less((vehicle.position - point(passed)):length(), 8, "it stays on the road")
    t.less(world.time, 120, "it finishes")
  end
  return world.time
end

t.cases("a computer driver's lap takes as long at every rate", {
  car = { class = "car", grip = 7 },
  truck = { class = "truck", grip = 3 },
  motorbike = { class = "motorbike", grip = 5 },
}, function(_, case)
  local reference = lap(240, case.class, case.grip)
  for _, rate in ipairs { 30, 60, 120 } do
    local time = lap(rate, case.class, case.grip)
    t.near(time / reference, 1, 0.01)
  end
end)
