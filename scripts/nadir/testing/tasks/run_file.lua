-- A worker's task for `nadir test`: runs the scenarios of one file, and reports each step to
-- testing/suite.lua in the parent.

local environment = require "nadir.loader.environment"
local runner = require "nadir.testing.runner"
local shard = require "nadir.testing.shard"
local system = require "nadir.system"
local tunable_names = require "nadir.app.tunable_names"

---Each message has one of these groups of fields.
---@class nadir.internal.SuiteMessage
---@field file string? a file that scripts have read or looked for
---@field found integer? once the file has loaded: how many scenarios pass the filter
---@field count integer? with `found`: how many of those are in this shard
---@field failure string? with `found`: why the file did not load
---@field starting integer? the number of the scenario that is about to run
---@field name string? with `starting`
---@field timeout number? with `starting`
---@field result nadir.internal.Result? the outcome of the scenario that was running
---@field tunables table<string, true>? at the end: every tunable that scripts declared

-- The time on `system.clock` from which the next full collection may start.
local collection_due = 0

---Collects garbage, which destroys finished scenarios' worlds and so ends their threads. A
---collection visits every scenario of the file, so scenarios run for twice as long before the next.
local function collect_if_due()
  local start = system.clock()
  if start >= collection_due then
    collectgarbage()
    collection_due = start + 3 * (system.clock() - start)
  end
end

---@param input { path: string, file_index: integer, first: integer } scenarios before `first` were
---run by an earlier worker, which died
---@param options nadir.internal.Options
---@param send fun(message: nadir.internal.SuiteMessage)
return function(input, options, send)
  local reported = {}
  function environment.on_file(path)
    if not reported[path] then
      send { file = path }
      reported[path] = true
    end
  end

  local scenarios, failure = runner.load(input.path, options)
  local chosen, count = {}, 0
  for _, scenario in ipairs(scenarios or {}) do
    if scenario.name:find(options.filter or "", 1, true) then
      chosen[#chosen + 1] = scenario
      count = count + (shard.includes(options, input.file_index, #chosen) and 1 or 0)
    end
  end
  send { found = #chosen, count = count, failure = failure }

  for number = input.first, #chosen do
    if shard.includes(options, input.file_index, number) then
      local scenario = chosen[number]
      local timeout = runner.timeout_of(scenario, options)
      send { starting = number, name = scenario.name, timeout = timeout }
      send { result = runner.run(scenario, options) }
      collect_if_due()
    end
  end
  send { tunables = tunable_names.seen }
end
