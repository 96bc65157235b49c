-- The proving ground's trials. Each gives one figure of a vehicle, or says why it has none.

local Run = require "proving_ground.run"

---What full throttle does from rest. The other trials choose their speeds from it.
---@class proving_ground.Sprint
---@field speeds number[] after each tick
---@field dt number
---@field top_speed number the mean speed over the last WINDOW
---@field has_levelled boolean whether the speed had stopped changing
---@field acceleration number m/s^2: the mean, up to half of `top_speed`
---@field mishap string?

---@class proving_ground.Trial
---@field name string
---@field unit string
---Gives the figure and the conditions that it was measured in, or nil and the reason.
---@field run fun(site: proving_ground.Site, sprint: proving_ground.Sprint): number?, string?

local trials = {}

local G = 9.81
local HUNDRED = 100 / 3.6 -- 100 km/h, in m/s
local SETTLING_TIME = 1 -- s

local WINDOW, MOST_WINDOWS = 5, 60 -- Speed is averaged over windows of this many seconds.
local LEVELLED = 5e-4 -- A speed that changes by less than this fraction in a window is the top one.
local STOPPED = 0.1 -- m/s
local CIRCLE_SPEED = 3 -- m/s: slow enough that a car's tyres barely slip
local FASTEST_CORNER = 40 -- m/s
local STEERING_TIME = 20 -- s from straight to full lock, which is slow enough to stay steady
local SLOPE_TIME, SLOPE_PRECISION = 12, math.rad(0.1)
local ROLLBACK = 2 -- m: after more than this, a vehicle might swing round and climb by its momentum

---@param sprint proving_ground.Sprint
---@param speed number
---@return number? seconds from rest, or nil if the sprint never reached that speed
local function time_to(sprint, speed)
  for tick, now in ipairs(sprint.speeds) do
    if now >= speed then
      local before = sprint.speeds[tick - 1] or 0
      return (tick - (now - speed) / (now - before)) * sprint.dt
    end
  end
end

---@param site proving_ground.Site
---@return proving_ground.Sprint
function trials.sprint(site)
  local run <close> = Run.new(site)
  local sprint = { speeds = {}, dt = run.world.dt, top_speed = 0 }
  run:settle(SETTLING_TIME)
  for _ = 1, MOST_WINDOWS do
    local start, first_tick, before = run.distance, #sprint.speeds, sprint.top_speed
    for _ = 1, WINDOW * run.world.rate // 1 do
      run:tick { throttle = 1 }
      table.insert(sprint.speeds, run.speed)
      sprint.mishap = sprint.mishap or run:mishap()
    end
    local mean = (run.distance - start) / ((#sprint.speeds - first_tick) * sprint.dt)
    sprint.top_speed, sprint.has_levelled = math.max(mean, before), mean < before * (1 + LEVELLED)
    if sprint.has_levelled then
      break
    end
  end
  sprint.acceleration = sprint.top_speed / 2 / time_to(sprint, sprint.top_speed / 2)
  return sprint
end

---@type proving_ground.Trial[]
trials.LIST = {}

---@param name string
---@param unit string
---@param run fun(site: proving_ground.Site, sprint: proving_ground.Sprint): number?, string?
local function trial(name, unit, run)
  table.insert(trials.LIST, { name = name, unit = unit, run = run })
end

trial("acceleration", "m/s^2", function(_, sprint)
  return sprint.acceleration, ("the mean from rest to %.1f m/s"):format(sprint.top_speed / 2)
end)

trial("time to 100 km/h", "s", function(_, sprint)
  local time = time_to(sprint, HUNDRED)
  return time, not time and "it does not reach that speed" or nil
end)

trial("top speed", "m/s", function(_, sprint)
  if not sprint.has_levelled then
    return nil, ("it is still gaining speed after %d s"):format(WINDOW * MOST_WINDOWS)
  end
  local note = ("%.0f km/h"):format(sprint.top_speed * 3.6)
  return sprint.top_speed, sprint.mishap and note .. ", and " .. sprint.mishap or note
end)

trial("braking distance", "m", function(site, sprint)
  local run <close> = Run.new(site)
  local speed = math.min(HUNDRED, 0.9 * sprint.top_speed)
  run:settle(SETTLING_TIME)
  run:hold(WINDOW * MOST_WINDOWS, function()
    return run.speed < speed and { throttle = 1 } or nil
  end)
  local start, from = run.distance, run.velocity
  local is_rolling = run:hold(120, function()
    local is_moving = run.speed > STOPPED and run.velocity:dot(from) > 0
    return is_moving and not run:mishap() and { brake = 1 } or nil
  end)
  if is_rolling or run:mishap() then
    return nil, run:mishap() or "the brake does not stop it"
  end
  -- The last tick of throttle overshot the speed a little, and the distance goes with its square.
  return (run.distance - start) * (speed / from:length()) ^ 2,
    ("from %.0f km/h"):format(speed * 3.6)
end)

trial("turning circle", "m", function(site, sprint)
  local run <close> = Run.new(site)
  local speed = math.min(CIRCLE_SPEED, sprint.top_speed / 2)
  local function circle()
    local throttle = run:throttle_for(speed, sprint.acceleration)
    return not run:mishap() and { throttle = throttle, steer = 1 } or nil
  end
  run:settle(SETTLING_TIME)
  run:hold(15, circle)
  local distance, turn, time = run.distance, run.turn, run.world.time
  run:hold(15, circle)
  distance, turn, time = run.distance - distance, math.abs(run.turn - turn), run.world.time - time
  if run:mishap() or distance < STOPPED * time or turn < 0.01 then
    return nil, run:mishap() or "it does not drive in a circle at full lock"
  end
  return 2 * distance / turn, ("the diameter at full lock and %.1f m/s"):format(distance / time)
end)

---Holds a speed while it slowly winds on the steering, until the vehicle spins or tips.
---@param site proving_ground.Site
---@param sprint proving_ground.Sprint
---@param speed number
---@return number acceleration the most across its path, in m/s^2, that it kept up for a second
local function corner(site, sprint, speed)
  local run <close> = Run.new(site)
  run:settle(SETTLING_TIME)
  run:hold(time_to(sprint, speed) + 2, function()
    return { throttle = run:throttle_for(speed, sprint.acceleration) }
  end)
  local start, best = run.world.time, 0
  local function steer()
    local throttle = run:throttle_for(speed, sprint.acceleration)
    local is_in_control = not run:mishap() and run.velocity:dot(run.vehicle.forward) > 0
    return is_in_control
        and { throttle = throttle, steer = (run.world.time - start) / STEERING_TIME }
      or nil
  end
  for _ = 1, STEERING_TIME + 3 do
    local distance, turn, time = run.distance, run.turn, run.world.time
    if not run:hold(1, steer) then
      break
    end
    -- The centripetal acceleration is the speed times the rate at which the path turns.
    time = run.world.time - time
    best = math.max(best, (run.distance - distance) * math.abs(run.turn - turn) / (time * time))
  end
  return best
end

trial("cornering grip", "g", function(site, sprint)
  local best, best_speed = 0, 0
  for quarters = 1, 4 do
    local speed = math.min(0.9 * sprint.top_speed, FASTEST_CORNER) * quarters / 4
    local acceleration = corner(site, sprint, speed)
    if acceleration > best then
      best, best_speed = acceleration, speed
    end
  end
  if best < 0.001 * G then
    return nil, "the steering does not turn it"
  end
  return best / G, ("the most that it holds for a second, entering at %.0f m/s"):format(best_speed)
end)

---Whether a vehicle that starts from rest on a slope ends up climbing it, steered straight up.
---@param site proving_ground.Site
---@param slope number
---@return boolean
local function climbs(site, slope)
  local run <close> = Run.new(site, slope)
  local function climb()
    local has_failed = run:mishap() or run.vehicle.position:dot(run.ahead) < -ROLLBACK
    return not has_failed and { throttle = 1, steer = -2 * run.vehicle.forward.x } or nil
  end
  run:hold(SLOPE_TIME - 2, climb)
  local from = run.vehicle.position
  return run:hold(2, climb) and (run.vehicle.position - from):dot(run.ahead) > 2 * STOPPED
end

trial("steepest slope", "deg", function(site, sprint)
  if site.surface == "water" then
    return nil, "water has no slope"
  elseif not climbs(site, 0) then
    return nil, sprint.mishap or "it does not keep going on the flat"
  end
  local low, high = 0, math.pi / 2
  low = climbs(site, high) and high or low
  while high - low > SLOPE_PRECISION do
    local middle = (low + high) / 2
    if climbs(site, middle) then
      low = middle
    else
      high = middle
    end
  end
  return math.deg(low), "from a standing start"
end)

return trials
