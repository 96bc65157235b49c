-- The sounds of the shipped levels: engines, skids, impacts, jumps and landings. In `build`:
--   sound_effects.add(world, { state.car, state.truck })

local nadir = require "nadir"

local sound_effects = {}

local UPDATE_PERIOD = 1 / 30 -- s between changes to a vehicle's sounds
local RECORDED_RPM = 3000 -- The engine speed of engine.wav.
local VEHICLE_RADIUS = 8 -- m: about as far as a chase camera is
local SOFTEST_HIT, HARDEST_HIT = 2, 12 -- m/s: the speeds at which an impact is silent, and loudest
local LOUDEST_SKID = 6 -- m/s of sliding

---@type table<string, nadir.Sound>
local loaded = {}

---Loads a file when it is first played, so that the level starts no later for it.
---@param name string
---@return nadir.Sound
local function sound(name)
  loaded[name] = loaded[name] or nadir.load_sound(name .. ".wav")
  return loaded[name]
end

---@param value number
---@param low number
---@param high number
---@return number fraction how far the value is from `low` to `high`, from 0 to 1
local function fraction(value, low, high)
  return math.min(math.max((value - low) / (high - low), 0), 1)
end

---@param vehicle nadir.Vehicle
---@return number speed in m/s, at which its worst tyre slides past the limit of its grip
local function skid_speed(vehicle)
  local worst = 0
  for _, wheel in pairs(vehicle.wheels) do
    local ground = wheel.valid and wheel.ground
    if ground and ground.valid then
      local along = math.abs(wheel.slip_ratio) - wheel.peak_slip_ratio
      local across = math.abs(wheel.slip_angle) - wheel.peak_slip_angle
      local point = wheel.contact_point
      local over_ground = wheel.body:point_velocity(point) - ground:point_velocity(point)
      local speed = math.max(over_ground:length(), math.abs(wheel.spin) * wheel.radius)
      worst = math.max(worst, math.max(along, across) * speed)
    end
  end
  return worst
end

---@param vehicle nadir.Vehicle
---@param motor nadir.SoundSource
local function update_motor(vehicle, motor)
  local throttle, speed = math.abs(vehicle.controls.throttle), vehicle.velocity:length()
  local drivetrain = vehicle.drivetrain
  if not vehicle.player and throttle == 0 and speed < 1 then
    motor.volume = 0 -- It is parked.
  elseif drivetrain and drivetrain.valid then
    motor.pitch = drivetrain.rpm / RECORDED_RPM
    motor.volume = 0.25 + 0.3 * math.abs(drivetrain.throttle)
  else
    motor.pitch = 0.7 + fraction(speed, 0, 60) + 0.2 * vehicle.controls.boost
    motor.volume = 0.12 + 0.2 * throttle
  end
end

---Gives a vehicle an engine or a thruster, and tyres that squeal.
---@param world nadir.World
---@param vehicle nadir.Vehicle
local function add_vehicle(world, vehicle)
  local timer
  -- The loops are kept in the vehicle, so that they survive a reload. They end with the timer.
  local function loop(name)
    vehicle.loops = vehicle.loops or {}
    if not (vehicle.loops[name] and vehicle.loops[name].valid) then
      local options =
        { body = vehicle, owner = timer, loop = true, volume = 0, radius = VEHICLE_RADIUS }
      vehicle.loops[name] = world:sound(sound(name), options)
    end
    return vehicle.loops[name]
  end
  timer = world:every(UPDATE_PERIOD, function()
    update_motor(vehicle, loop(vehicle.drivetrain and "engine" or "thruster"))
    if vehicle.wheels then
      loop("skid").volume = 0.4 * fraction(skid_speed(vehicle), 0, LOUDEST_SKID)
    end
  end, { owner = vehicle, name = vehicle.name and vehicle.name .. " sounds" })
end

---@param body nadir.Body
---@return number mass infinite for a body that a hit cannot move
local function mass_of(body)
  return body.valid and body.type == "dynamic" and body.mass or math.huge
end

---@param world nadir.World
---@param vehicles any[]? the vehicles that are to be heard
function sound_effects.add(world, vehicles)
  for _, vehicle in ipairs(vehicles or {}) do
    add_vehicle(world, vehicle)
  end

  -- An impact is as loud as the lighter body's change of speed, and a heavier body sounds deeper.
  world:on("contact", function(event)
    local mass = math.min(mass_of(event.a), mass_of(event.b))
    local volume = fraction(event.impulse / mass, SOFTEST_HIT, HARDEST_HIT)
    if volume > 0 then
      local pitch = 1.5 - fraction(math.log(mass, 10), 0, 3.5)
      world:sound(sound "impact", { position = event.point, volume = volume, pitch = pitch })
    end
  end)
  world:on("jumped", function(event)
    if event.character.valid then
      world:sound(sound "jump", { body = event.character, volume = 0.4 })
    end
  end)
  world:on("landed", function(event)
    if event.character.valid then
      local volume = fraction(event.speed, SOFTEST_HIT, HARDEST_HIT)
      world:sound(sound "land", { body = event.character, volume = volume })
    end
  end)
end

return sound_effects
