-- Calculates how a character should move, from its sheet of metrics and without simulating it.
-- The gym's obstacles are sized from these figures, and its trials are checked against them.

local nadir = require "nadir"

---A character's metrics, and the values that follow from them. The gym's code calls this `f`.
---@class gym.Figures: nadir.Metrics
---@field model string
---@field gravity number m/s^2 while the character rises
---@field launch_speed number m/s upward at the start of a jump
---@field rise_time number seconds from take-off to the top of a full jump
---@field flight_time number seconds from take-off to landing, for a full jump on flat ground
---@field jump_distance number metres that such a jump covers at `run_speed`
---@field top_fall_speed number the terminal speed of a fall, in m/s
---@field acceleration number m/s^2 on the ground
---@field air_steering number m/s^2 of control in the air
---@field slope_margin number above 0 if `max_slope_deg` is over 5 degrees from both 0 and 90
---@field run_up number seconds that are more than enough to reach running or sprinting speed
---@field fall_time fun(height: number): number gives the seconds that a fall from rest takes

local G = 9.81

---Returns the x at which an increasing function reaches `value`, found by bisection.
---@param increasing fun(x: number): number
---@param value number
---@return number
local function solve(increasing, value)
  local low, high = 0, 1e-3
  while increasing(high) < value do
    high = 2 * high
  end
  for _ = 1, 50 do
    local middle = (low + high) / 2
    low, high = table.unpack(increasing(middle) < value and { middle, high } or { low, middle })
  end
  return high
end

---Adds the figures of jumping and falling for the "force" model, which has linear drag. Under
---gravity g and drag k, an upward speed v becomes (v + g/k) e^(-k t) - g/k after a time t.
---@param f gym.Figures
local function add_flight_with_drag(f)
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

---Adds the figures of jumping and falling for the other models, which accelerate uniformly until
---they reach their terminal speed.
---@param f gym.Figures
local function add_flight_without_drag(f)
  f.rise_time, f.launch_speed = f.time_to_apex, 2 * f.jump_height / f.time_to_apex
  f.gravity = f.jump_height > 0 and f.launch_speed / f.time_to_apex or G
  local g, terminal_speed = f.gravity * f.fall_gravity_multiplier, f.terminal_fall_speed
  f.top_fall_speed = terminal_speed
  function f.fall_time(height)
    local accelerating_height = math.min(height, terminal_speed * terminal_speed / (2 * g))
    return math.sqrt(2 * accelerating_height / g) + (height - accelerating_height) / terminal_speed
  end
end

---@param sheet nadir.MetricsFields?
---@param model string
---@return gym.Figures
return function(sheet, model)
  local f = nadir.metrics(sheet) --[[@as gym.Figures]]
  f.model = model
  local add_flight = model == "force" and add_flight_with_drag or add_flight_without_drag
  add_flight(f)
  f.flight_time = f.rise_time + f.fall_time(f.jump_height)
  f.jump_distance = f.run_speed * f.flight_time
  if model == "force" and f.air_acceleration < f.drag * f.run_speed then
    -- Drag slows the jump toward the speed that air control can sustain.
    local sustained_speed = f.air_acceleration / f.drag
    f.jump_distance = sustained_speed * f.flight_time
      + (f.run_speed - sustained_speed) * (1 - math.exp(-f.drag * f.flight_time)) / f.drag
  end
  f.acceleration = model == "force" and f.ground_acceleration
    or f.run_speed / math.max(f.accel_time, 1e-3)
  f.air_steering = model == "force" and f.air_acceleration or f.acceleration * f.air_control
  f.slope_margin = math.min(f.max_slope_deg, 90 - f.max_slope_deg) - 5
  f.run_up = math.min(math.max(f.run_speed, f.sprint_speed) / math.max(f.acceleration, 0.1), 20)
    + 0.2
  return f
end
