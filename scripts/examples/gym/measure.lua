-- Puts each model through each trial, and sets what it did against what the sheet says.

local Rig = require "gym.rig"

---What a trial found. It passes if `measured` is within `tolerance` of `sheet`, is under `at_most`,
---or for a yes or no is the same as `sheet`. With neither, the sheet says nothing of this model.
---@class gym.Result
---@field measured number|boolean|nil
---@field sheet number|boolean|nil
---@field tolerance number?
---@field at_most number?
---@field ok boolean?

---@class gym.Trial
---@field name string
---@field unit string? none for a yes or no
---@field station string?
---@field needs string[]? metrics without which the sheet does not decide it
---@field run fun(rig: gym.Rig, f: gym.Figures): gym.Result

---@class gym.Row
---@field name string
---@field unit string
---@field models table<string, gym.Result>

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
