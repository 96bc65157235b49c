-- A sweep's plan: how many trials it has, and each trial's values for the tunables.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local literal = require "nadir.util.literal"
local native = require "nadir.native"
local system = require "nadir.system"

---The values of one tunable: either a list, or a range from `min` to `max`. A grid takes `count`
---evenly spaced values from a range.
---@alias nadir.internal.Axis { [integer]: any, min: number?, max: number?, count: integer? }

---@class nadir.internal.SweepPlan
---@field names string[] the tunables that vary, sorted
---@field axes table<string, nadir.internal.Axis>
---@field count integer the number of trials
---@field samples integer? the number of random samples, or nil for a grid
---@field seed integer
---@field digest string a hash of everything that decides the trials, apart from the scripts
local Plan = {}
Plan.__index = Plan

-- How many values a grid takes from a range that gives no `count`.
local DEFAULT_COUNT = 5
local MAX_TRIALS = 1e7

-- A value from a range is rounded to this many significant digits, so that it is short to print and
-- to type after --set. For a grid, the rounding only removes floating-point error.
local SAMPLE_DIGITS, GRID_DIGITS = 6, 12

---@param name string
---@param axis any
local function check_axis(name, axis)
  local where = ("sweep: '%s'"):format(name)
  check.type(where, "its values", axis, "table")
  for _, value in ipairs(axis) do
    check.type(where, "each value", value, "number or boolean or string")
  end
  if axis[1] == nil then
    check.fields(where, axis, { min = "number", max = "number", count = "number" })
    if not (axis.min and axis.max and axis.min < axis.max) then
      check.fail(where, "needs a list of values, or a min and a higher max")
    elseif axis.count and (axis.count < 2 or axis.count % 1 ~= 0) then
      check.fail(where, "count must be a whole number, and at least 2, got %s", axis.count)
    end
  end
end

---@param axes table<string, nadir.internal.Axis>
---@param options nadir.internal.Options
---@param scenario string the scenario's name
---@return nadir.internal.SweepPlan
function Plan.new(axes, options, scenario)
  local names, fixed_values = check.names(axes), {}
  local count = 1.0 -- A float, so that a huge grid cannot overflow.
  for _, name in ipairs(names) do
    check_axis(name, axes[name])
    count = count * (axes[name].min and (axes[name].count or DEFAULT_COUNT) or #axes[name])
  end
  count = options.samples or count
  if count > MAX_TRIALS then
    check.fail(
      "sweep",
      "the grid has %.0f trials, and the most is %.0f: use --samples",
      count,
      MAX_TRIALS
    )
  end
  for name, override in pairs(environment.overrides) do
    fixed_values[name] = override.value
  end
  local digest = system.digest(
    literal { scenario, axes, options.samples or 0, options.seed, options.rate, fixed_values }
  )
  local fields = {
    names = names,
    axes = axes,
    count = math.tointeger(count),
    samples = options.samples,
    seed = options.seed,
  }
  fields.digest = ("p%016x"):format(digest)
  return setmetatable(fields, Plan)
end

---@param axis any a range
---@param fraction number from 0 for `min` to 1 for `max`
---@param digits integer
---@return number
local function value_in_range(axis, fraction, digits)
  local value = tonumber(
    ("%." .. digits .. "g"):format(axis.min + (axis.max - axis.min) * fraction)
  ) or 0
  return math.min(math.max(value, axis.min), axis.max)
end

---In a grid, the last name's value changes fastest. A random sample depends only on the seed and
---the trial's number, so every shard and every resumed run agrees on it.
---@param trial integer from 1
---@return table<string, nadir.internal.TuningValue>
function Plan:values(trial)
  local values, rest = {}, trial - 1
  local saved_random = native.swap_random(system.digest(("%d %d"):format(self.seed, trial)))
  for i = #self.names, 1, -1 do
    local axis = self.axes[self.names[i]]
    local count = axis.min and math.tointeger(axis.count or DEFAULT_COUNT) or #axis
    local index = self.samples and math.random(count) - 1 or rest % count
    rest = rest // count
    if axis.min then
      values[self.names[i]] = self.samples and value_in_range(axis, math.random(), SAMPLE_DIGITS)
        or value_in_range(axis, index / (count - 1), GRID_DIGITS)
    else
      values[self.names[i]] = axis[index + 1]
    end
  end
  native.swap_random(saved_random)
  return values
end

return Plan
