-- What a sheet implies, worked out on paper. The gym is built from this, and measured against it.

local nadir = require "nadir"

---@class gym.Figures: nadir.Metrics
---@field model string
---@field gravity number m/s^2 on the way up
---@field launch_speed number
---@field rise_time number
---@field flight_time number of a full jump on the flat
---@field jump_distance number of a running one
---@field top_fall_speed number
---@field acceleration number on the ground
---@field air_steering number m/s^2
---@field slope_margin number degrees from its slope limit to level or to upright, less 5
---@field run_up number the seconds that it takes to reach any of its speeds, with some to spare
---@field fall_time fun(height: number): number from rest

local G = 9.81

---The x at which a rising function reaches `value`, by halving.
---@param rising fun(x: number): number
---@param value number
---@return number
local function solve(rising, value)
  local low, high = 0, 1e-3
  while rising(high) < value do
    high = 2 * high
  end
  for _ = 1, 50 do
    local middle = (low + high) / 2
    low, high = table.unpack(rising(middle) < value and { middle, high } or { low, middle })
  end
  return high
end

---Under gravity g and drag k, speed along up is v(t) = (v + g/k) e^-kt - g/k.
---@param f gym.Figures
local function fly_with_drag(f)
  local g, k = G + f.extra_gravity, math.max(f.drag, 1e-4)
  f.gravity, f.top_fall_speed = g, math.min(g / k, 1e4)
  f.rise_time = solve(function(t)
    return g / k * ((math.exp(k * t) - 1) / k - t)
  end, f.jump_height)
  f.launch_speed = g / k * (math.exp(k * f.rise_time) - 1)
  function f.fall_time(height)
    return solve(function(t)
      return g / k * (t - (1 - math.exp(-k * t)) / k)
    end, height)
  end
end

---@param f gym.Figures
local function fly_by_sheet(f)
  f.rise_time, f.launch_speed = f.time_to_apex, 2 * f.jump_height / f.time_to_apex
  f.gravity = f.jump_height > 0 and f.launch_speed / f.time_to_apex or G
  local g, top = f.gravity * f.fall_gravity_multiplier, f.terminal_fall_speed
  f.top_fall_speed = top
  function f.fall_time(height)
    local free = math.min(height, top * top / (2 * g))
    return math.sqrt(2 * free / g) + (height - free) / top
  end
end

---@param sheet nadir.MetricsFields?
---@param model string
---@return gym.Figures
return function(sheet, model)
  local f = nadir.metrics(sheet) --[[@as gym.Figures]]
  f.model = model
  local fly = model == "force" and fly_with_drag or fly_by_sheet
  fly(f)
  f.flight_time = f.rise_time + f.fall_time(f.jump_height)
  f.jump_distance = f.run_speed * f.flight_time
  if model == "force" and f.air_acceleration < f.drag * f.run_speed then
    local held = f.air_acceleration / f.drag -- The speed that steering can keep up against drag.
    f.jump_distance = held * f.flight_time
      + (f.run_speed - held) * (1 - math.exp(-f.drag * f.flight_time)) / f.drag
  end
  f.acceleration = model == "force" and f.ground_acceleration
    or f.run_speed / math.max(f.accel_time, 1e-3)
  f.air_steering = model == "force" and f.air_acceleration or f.acceleration * f.air_control
  f.slope_margin = math.min(f.max_slope_deg, 90 - f.max_slope_deg) - 5
  f.run_up = math.min(math.max(f.run_speed, f.sprint_speed) / math.max(f.acceleration, 0.1), 20)
    + 0.2
  return f
end
