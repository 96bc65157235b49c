-- Runs each character model through each of the gym's trials, and compares what it did with what
-- its sheet of metrics predicts. `nadir gym` prints the results.

local Rig = require "gym.rig"

---The outcome of one trial for one model. With neither `sheet` nor `at_most`, the metrics predict
---nothing for this case, and it passes.
---@class gym.Result
---@field measured number|boolean|nil what the character did
---@field sheet number|boolean|nil the value that the metrics predict
---@field tolerance number? how far a measured number may be from `sheet`
---@field at_most number? a bound that `measured` must be under, in place of `sheet`
---@field ok boolean? whether the trial passed

---@class gym.Trial
---@field name string
---@field unit string? the unit of the result; nil if the result is a boolean
---@field station string? the station to build; nil for a bare floor
---@field needs string[]? the trial is skipped unless each of these gym.Figures is above 0
---@field run fun(rig: gym.Rig, f: gym.Figures): gym.Result

---One trial's results.
---@class gym.Row
---@field name string
---@field unit string
---@field models table<string, gym.Result> by the name of the model

local measure = { MODELS = { "dynamic", "force", "kinematic" } }

---@param result gym.Result
---@return boolean
local function passes(result)
  if result.at_most then
    return result.measured < result.at_most
  elseif result.tolerance then
    return math.abs(result.measured - result.sheet) <= result.tolerance + 1e-4
  end
  return result.sheet == nil or result.measured == result.sheet
end

---Returns whether a trial makes sense for these metrics. A jump trial needs a jump, for example.
---@param trial gym.Trial
---@param f gym.Figures
---@return boolean
local function applies(trial, f)
  for _, metric in ipairs(trial.needs or {}) do
    if f[metric] <= 0 then
      return false
    end
  end
  return true
end

---Runs the trials whose names contain `options.filter`, each in a fresh world for each model.
---@param sheet nadir.MetricsFields?
---@param options { rate: number?, filter: string? }
---@return gym.Row[]
function measure.run(sheet, options)
  local rows = {}
  for _, group in ipairs { "gym.jump_trials", "gym.ground_trials", "gym.motion_trials" } do
    for _, trial in ipairs(require(group)) do
      if trial.name:find(options.filter or "", 1, true) then
        local row = { name = trial.name, unit = trial.unit or "", models = {} }
        for _, model in ipairs(measure.MODELS) do
          local rig = Rig.new(sheet, model, trial.station, options.rate)
          local result = applies(trial, rig.f) and trial.run(rig, rig.f) or {}
          result.ok = passes(result)
          row.models[model] = result
          rig.world:destroy()
        end
        rows[#rows + 1] = row
      end
    end
  end
  return rows
end

return measure
