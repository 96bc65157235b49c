-- A worker's task for `nadir sweep`: loads the scripts with one trial's values, runs the scenario,
-- and sends its score.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local runner = require "nadir.testing.runner"
local scripts_digest = require "nadir.testing.scripts_digest"
local trust = require "nadir.sandbox.trust"
local tunable_names = require "nadir.app.tunable_names"
local tuning = require "nadir.tuning.tunables"

---@class nadir.internal.TrialInput
---@field path string the scenario file
---@field scenario string the scenario's name
---@field values table<string, nadir.internal.TuningValue>
---@field stored_digest string? the `scripts` of a stored row, to be checked against the files

---@class nadir.internal.TrialOutcome
---@field score number? nil if the trial failed
---@field failure string? the first line of the error
---@field scripts string? the digest of the files that were read. nil if the process died
---@field matches_stored boolean? whether `stored_digest` is a digest of the same scripts
---@field unknown_tunable string? a complaint about a varied or set name that no script declared

---@param input nadir.internal.TrialInput
---@param options nadir.internal.Options
---@return table result with a `score`, or else perhaps a `message` and a `status`
local function run_scenario(input, options)
  local scenarios, failure = runner.load(input.path, options)
  for _, scenario in ipairs(scenarios or {}) do
    if scenario.name == input.scenario then
      return runner.run(scenario, options)
    end
  end
  return { message = failure or "the scenario is not there with these values" }
end

---@param input nadir.internal.TrialInput
---@param options nadir.internal.Options
---@param send fun(outcome: nadir.internal.TrialOutcome)
return function(input, options, send)
  local paths = {}
  environment.overrides = tuning.extend(environment.overrides, input.values, "the sweep")
  function environment.on_file(path)
    paths[path] = trust.allows(path, "load") or nil
  end
  local result = run_scenario(input, options)

  local outcome = { score = result.score, scripts = scripts_digest.of(paths) }
  if input.stored_digest then
    outcome.matches_stored = scripts_digest.matches(paths, input.stored_digest)
  end
  if result.score then
    for name in pairs(check.merge(input.values, options.set)) do
      outcome.unknown_tunable = outcome.unknown_tunable or tunable_names.unknown(name)
    end
  else
    local failure = result.message
      or result.status == "skipped" and "skipped"
      or "the scenario must return its score, a finite number"
    outcome.failure = failure:match "[^\n]*"
  end
  send(outcome)
end
