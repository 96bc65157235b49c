-- Which values of which tunables each trial of a sweep has.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local literal = require "nadir.util.literal"
local native = require "nadir.native"
local system = require "nadir.system"

---A list of values, or `min`, `max` and, for a grid, how many values to take from one to the other.
---@alias nadir.internal.Axis { [integer]: any, min: number?, max: number?, count: integer? }

---@class nadir.internal.SweepPlan
---@field names string[]
---@field axes table<string, nadir.internal.Axis>
---@field count integer of trials
---@field samples integer? unless it is a grid
---@field seed integer
---@field digest string of all that decides the trials
local Plan = {}
Plan.__index = Plan

local COUNT, MOST_TRIALS = 5, 1e7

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
---@param scenario string its name
---@return nadir.internal.SweepPlan
function Plan.new(axes, options, scenario)
  local names, count, given = check.names(axes), 1.0, {}
  for _, name in ipairs(names) do
    check_axis(name, axes[name])
    count = count * (axes[name].min and (axes[name].count or COUNT) or #axes[name])
  end
  count = options.samples or count
  if count > MOST_TRIALS then
    check.fail(
      "sweep",
      "the grid has %.0f trials, and the most is %.0f: use --samples",
      count,
      MOST_TRIALS
    )
  end
  for name, override in pairs(environment.overrides) do
    given[name] = override.value
  end
  local digest = system.digest(
    literal { scenario, axes, options.samples or 0, options.seed, options.rate, given }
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
---@param share number
---@param digits integer
---@return number
local function between(axis, share, digits)
  local value = tonumber(("%." .. digits .. "g"):format(axis.min + (axis.max - axis.min) * share))
    or 0
  return math.min(math.max(value, axis.min), axis.max)
end

---A grid's last name changes fastest. A sample depends only on the seed and the trial's number.
---@param trial integer from 1
---@return table<string, nadir.internal.TuningValue>
function Plan:values(trial)
  local values, rest = {}, trial - 1
  local outer = native.swap_random(system.digest(("%d %d"):format(self.seed, trial)))
  for i = #self.names, 1, -1 do
    local axis = self.axes[self.names[i]]
    local count = axis.min and math.tointeger(axis.count or COUNT) or #axis
    local place = self.samples and math.random(count) - 1 or rest % count
    rest = rest // count
    if axis.min then
      values[self.names[i]] = self.samples and between(axis, math.random(), 6)
        or between(axis, place / (count - 1), 12)
    else
      values[self.names[i]] = axis[place + 1]
    end
  end
  native.swap_random(outer)
  return values
end

return Plan
