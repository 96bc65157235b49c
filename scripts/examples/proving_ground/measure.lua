-- Runs a class of vehicle through the proving ground's trials. `nadir gym` prints the results.

local choose_site = require "proving_ground.site"
local trials = require "proving_ground.trials"

---@class proving_ground.Figure
---@field name string
---@field unit string
---@field value number? nil if the figure does not apply to the vehicle
---@field note string? the conditions that it was measured in, or why it does not apply

local measure = {}

---Runs the trials whose names contain `options.filter`.
---@param class nadir.VehicleClass
---@param options { rate: number?, filter: string? }
---@return proving_ground.Figure[] figures
---@return "ground"|"water" surface
function measure.run(class, options)
  local site, figures = choose_site(class, options.rate), {}
  local sprint = site and trials.sprint(site)
  for _, trial in ipairs(trials.LIST) do
    if trial.name:find(options.filter or "", 1, true) then
      local figure =
        { name = trial.name, unit = trial.unit, note = "the throttle does not move it" }
      if site and sprint then
        figure.value, figure.note = trial.run(site, sprint)
      end
      figures[#figures + 1] = figure
    end
  end
  return figures, site and site.surface or "ground"
end

return measure
