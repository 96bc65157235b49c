-- nadir sweep: runs one scenario with many values of its tunables, and ranks them by its score.

local Plan = require "nadir.testing.sweep_plan"
local STATUS = require "nadir.app.status"
local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.util.output"
local pool = require "nadir.testing.worker_pool"
local results = require "nadir.testing.sweep_results"
local runner = require "nadir.testing.runner"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"
local trust = require "nadir.sandbox.trust"
local tunable_names = require "nadir.app.tunable_names"
local tuning = require "nadir.tuning.tunables"

require "nadir.test" -- Once, for every child.

---@class nadir.internal.Sweep
---@field options nadir.internal.Options
---@field path string
---@field scenario { name: string, timeout: number, sweep: table?, best: string? }
---@field plan nadir.internal.SweepPlan
---@field rows table<integer, nadir.internal.Row> by trial
---@field out string
local Sweep = {}
Sweep.__index = Sweep

local TOP = 10

---Runs a function in a child process, which gives back one message.
---@param work fun(): table
---@param seconds number
---@param done fun(message: table)
---@return nadir.internal.Task
local function task_for(work, seconds, done)
  local heard = {}
  return {
    deadline = pool.deadline(seconds),
    work = function(send)
      send(work())
    end,
    hear = function(message)
      heard = message.line and heard or message -- What trials print would only be a muddle.
    end,
    finish = function(fate)
      done(fate and { failure = "its process " .. fate } or heard)
    end,
  }
end

---@param task nadir.internal.Task
local function run_alone(task)
  local waiting = { task }
  pool.run(1, function()
    return table.remove(waiting)
  end)
end

---The one that passes the filter, or else the one of those that has a `sweep`.
---@return table message
function Sweep:choose()
  local scenarios, failure = runner.load(self.path, self.options)
  local chosen, sweeping, names = {}, {}, {}
  for _, scenario in ipairs(scenarios or {}) do
    if scenario.name == self.options.filter then
      chosen, sweeping = { scenario }, {}
      break
    elseif scenario.name:find(self.options.filter or "", 1, true) then
      chosen[#chosen + 1], names[#names + 1] = scenario, scenario.name
      sweeping[#sweeping + 1] = scenario.options.sweep and scenario
    end
  end
  local scenario = #chosen == 1 and chosen[1] or #sweeping == 1 and sweeping[1]
  if not scenario then
    local several = names[1]
      and "has several scenarios; choose one with --filter:\n  " .. table.concat(names, "\n  ")
    return { failure = failure or ("%s %s"):format(self.path, several or "has no such scenario") }
  end
  local options = scenario.options
  local ok, message =
    pcall(Plan.new, options.sweep or {}, check.merge(self.options, { samples = 1 }), "")
  return ok
      and {
        name = scenario.name,
        timeout = runner.timeout_of(scenario, self.options),
        sweep = options.sweep,
        best = options.best,
      }
    or { failure = scenario.location .. tostring(message) }
end

---Runs in a child, so that the scripts load afresh with the trial's values.
---@param trial integer
---@return table message
function Sweep:try(trial)
  local used, digests = {}, {}
  environment.overrides = tuning.extend(environment.overrides, self.plan:values(trial), "the sweep")
  function environment.on_file(path)
    used[path] = trust.allows(path, "load") or nil
  end
  local scenarios, failure = runner.load(self.path, self.options)
  local result = { message = failure or "the scenario is not there with these values" }
  for _, scenario in ipairs(scenarios or {}) do
    result = scenario.name == self.scenario.name and runner.run(scenario, self.options) or result
  end
  for path in pairs(used) do
    digests[#digests + 1] = system.is_file(path) and system.digest(files.read(path) or "") or nil
  end
  table.sort(digests)
  local message =
    { score = result.score, scripts = ("s%016x"):format(system.digest(table.concat(digests, " "))) }
  if not result.score then
    message.failure = (
      result.message
      or result.status == "skipped" and "skipped"
      or "the scenario must return its score, a finite number"
    ):match "[^\n]*"
  end
  for name in pairs(result.score and check.merge(self.plan.axes, self.options.set) or {}) do
    message.unknown = message.unknown or tunable_names.unknown(name)
  end
  return message
end

---@param trial integer
---@param done fun(row: nadir.internal.Row, unknown: string?)
---@return nadir.internal.Task
function Sweep:trial(trial, done)
  return task_for(
    function()
      return self:try(trial)
    end,
    2 * self.scenario.timeout,
    function(message)
      done(
        results.row(self.plan, trial, message.scripts or "s0", message.score, message.failure),
        message.unknown
      )
    end
  )
end

---Whether rows are of this sweep, and of the scripts as they are now. To tell, one is run again
---for each set of files that was read.
---@param rows nadir.internal.Row[]
---@return boolean
function Sweep:is_current(rows)
  local witnesses, same = {}, true
  for _, row in ipairs(rows) do
    same = same and row.plan == self.plan.digest and row.trial >= 1 and row.trial <= self.plan.count
    witnesses[row.scripts] = witnesses[row.scripts] or row
  end
  for _, witness in pairs(witnesses) do
    if same then
      run_alone(self:trial(witness.trial, function(row)
        same = row.scripts == witness.scripts and row.score == witness.score
      end))
    end
  end
  return same
end

---Those that ran out of time, or whose process died, are left to be tried again.
---@param path string
---@return boolean taken
function Sweep:take_up(path)
  local rows = {}
  for _, row in ipairs(results.read(path)) do
    local is_chance = row.message:find "^its process " or row.message:find "stopped after running"
    rows[#rows + 1] = not is_chance and row or nil
  end
  local is_current = self:is_current(rows)
  for _, row in ipairs(is_current and rows or {}) do
    self.rows[row.trial] = row
  end
  return is_current
end

---Takes up the shards' files that were named, and what the results file already has.
function Sweep:gather()
  for i = 2, #self.options.paths do
    if not self:take_up(self.options.paths[i]) then
      local advice = " is of another sweep, or of other scripts: give the options that it had"
      error(self.options.paths[i] .. advice, 0)
    end
  end
  if system.real_path(self.out) and not self:take_up(self.out) then
    run_alone(self:trial(1, function(_, unknown) -- A slip in a name is no reason to move it.
      assert(not unknown, unknown and "sweep: " .. unknown)
    end))
    local aside = files.numbered((self.out:gsub("%.csv$", "")), ".csv")
    assert(os.rename(self.out, aside))
    output.say("%s was of another sweep, or of other scripts; it is now %s", self.out, aside)
  end
end

function Sweep:run()
  local shard, waiting, done, start = self.options.shard or { 1, 1 }, {}, 0, system.clock()
  for trial = shard[1], self.plan.count, shard[2] do
    waiting[#waiting + 1] = not self.rows[trial] and trial or nil
  end
  if next(self.rows) then
    output.say("%d trials are left to run", #waiting)
  end
  results.write(self.out, self.plan, self.rows)
  local file <close>, begun, is_sure, unknown =
    assert(io.open(self.out, "ab")), 0, next(self.rows), nil
  pool.run(self.options.jobs or host.count_processors(), function()
    begun = begun + 1
    return not unknown
        and waiting[begun]
        and self:trial(waiting[begun], function(row, lacking)
          unknown, is_sure = unknown or not is_sure and lacking or nil, is_sure or row.score
          if not unknown then
            self.rows[row.trial], done = row, done + 1
            assert(file:write(row.line))
            assert(file:flush())
          end
        end)
      or nil
  end, function()
    local left = (system.clock() - start) * (#waiting - done) / math.max(done, 1)
    terminal.progress(done / #waiting, ("%d of %d, about %.0f s left"):format(done, #waiting, left))
  end)
  terminal.clear()
  results.write(self.out, self.plan, self.rows)
  return unknown and error("sweep: " .. unknown, 0)
end

---@param lines string[][]
local function print_table(lines)
  local widths = {}
  for _, line in ipairs(lines) do
    for i, cell in ipairs(line) do
      widths[i] = math.max(widths[i] or 0, utf8.len(cell) or #cell)
    end
  end
  for _, line in ipairs(lines) do
    for i, cell in ipairs(line) do
      line[i] = (" "):rep(widths[i] - (utf8.len(cell) or #cell)) .. cell
    end
    print(table.concat(line, "  "))
  end
end

---@return integer status
function Sweep:rank()
  local scored, failed, best = {}, {}, self.options.best or self.scenario.best or "highest"
  for _, row in pairs(self.rows) do
    table.insert(row.score and scored or failed, row)
  end
  table.sort(scored, function(a, b)
    return best == "lowest" and a.score < b.score or best == "highest" and a.score > b.score
  end)
  local lines, settings = { { "rank", "score", table.unpack(self.plan.names) } }, {}
  for rank = 1, math.min(#scored, self.options.top or TOP) do
    local values, line =
      self.plan:values(scored[rank].trial), { tostring(rank), ("%.6g"):format(scored[rank].score) }
    for i, name in ipairs(self.plan.names) do
      line[i + 2] = tostring(values[name])
      settings[i] = settings[i] or ("--set " .. terminal.quote(name .. "=" .. line[i + 2]))
    end
    lines[rank + 1] = line
  end
  if scored[1] then
    print_table(lines)
    print(("The %s score is with %s"):format(best, table.concat(settings, " ")))
  end
  if failed[1] then
    print(("Trial %d failed: %s"):format(failed[1].trial, failed[1].message))
  end
  print(
    ("%d scored, %d failed, of %d trials; see %s"):format(
      #scored,
      #failed,
      self.plan.count,
      self.out
    )
  )
  return host.is_interrupted() and STATUS.INTERRUPTED
    or (scored[1] or not failed[1]) and STATUS.OK
    or STATUS.FAILED
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local self = setmetatable({ options = options, path = options.paths[1], rows = {} }, Sweep)
  if not system.is_file(self.path) then
    output.say(
      "cannot open %s: %s",
      self.path,
      system.is_folder(self.path) and "name one file in it" or "there is no such file"
    )
    return STATUS.USAGE
  end
  native.configure(
    options.rate,
    options.seed,
    options.given.threads and options.threads or 1,
    options.simd
  )
  run_alone(task_for(
    function()
      return self:choose()
    end,
    options.timeout,
    function(message)
      self.scenario = message.failure and error(message.failure, 0) or message
    end
  ))
  local axes = check.merge(self.scenario.sweep, options.vary)
  for name in pairs(options.set) do
    axes[name] = options.vary[name]
  end
  if not next(axes) then
    output.say "there is nothing to vary: give --vary NAME=A,B,C, or the scenario a 'sweep'"
    return STATUS.USAGE
  end
  local part = options.shard and ("-%d-of-%d"):format(table.unpack(options.shard)) or ""
  self.plan = Plan.new(axes, options, self.scenario.name)
  self.out = options.out
    or ("sweep-%s%s.csv"):format(self.path:match("[^/]*$"):gsub("%.lua$", ""), part)
  self:gather()
  host.catch_interrupt()
  self:run()
  return self:rank()
end
