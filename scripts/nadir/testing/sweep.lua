-- Runs a sweep's trials in worker processes, and keeps their results in a file that it can resume.

local Pool = require "nadir.testing.worker_pool"
local files = require "nadir.util.files"
local output = require "nadir.util.output"
local results = require "nadir.testing.sweep_results"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"

---"outdated" rows are of the same sweep and scripts, but a trial now gives another score.
---@alias nadir.internal.StoredRows "current"|"outdated"|"unrelated"

---@class nadir.internal.Sweep
---@field pool nadir.internal.WorkerPool
---@field path string the scenario file
---@field scenario nadir.internal.SweptScenario
---@field plan nadir.internal.SweepPlan
---@field results_path string
---@field rows table<integer, nadir.internal.Row> the results so far, by trial
local Sweep = {}
Sweep.__index = Sweep

Sweep.OUTDATED = "has scores that its scripts no longer give, as after a change to the engine"

---Makes a task whose worker sends one reply. What its scripts print is dropped, since many trials
---run at once.
---@param kind nadir.internal.TaskKind
---@param input table
---@param timeout number in seconds, or 0 for none
---@param on_reply fun(reply: table) if the process dies, the reply has only a `failure`
---@return nadir.internal.Task
local function task_with_reply(kind, input, timeout, on_reply)
  local reply = {}
  return {
    kind = kind,
    input = input,
    deadline = Pool.deadline(timeout),
    on_message = function(message)
      reply = message
    end,
    on_end = function(failure)
      on_reply(failure and { failure = "its process " .. failure } or reply)
    end,
  }
end

---Has a worker find the scenario to sweep in a file. Raises if there is no single choice.
---@param pool nadir.internal.WorkerPool
---@param path string
---@return nadir.internal.SweptScenario
function Sweep.choose_scenario(pool, path)
  local scenario
  local function on_reply(reply)
    scenario = reply.failure and error(reply.failure, 0) or reply
  end
  pool:run_one(task_with_reply("choose_scenario", { path = path }, pool.options.timeout, on_reply))
  return scenario
end

---@param fields table every field of a sweep but `rows`
---@return nadir.internal.Sweep
function Sweep.new(fields)
  fields.rows = {}
  return setmetatable(fields, Sweep)
end

---@param trial integer
---@param on_outcome fun(outcome: nadir.internal.TrialOutcome)
---@param stored_digest string? the `scripts` of a stored row, for the worker to check
---@return nadir.internal.Task
function Sweep:trial_task(trial, on_outcome, stored_digest)
  local input = {
    path = self.path,
    scenario = self.scenario.name,
    values = self.plan:values(trial),
    stored_digest = stored_digest,
  }
  -- Loading the file and running the scenario each have a timeout.
  return task_with_reply("run_trial", input, 2 * self.scenario.timeout, on_outcome)
end

---Compares stored rows with this sweep, and with the scripts as they are now. Only running a trial
---shows which files it reads, so one row is run again for each digest of scripts.
---@param rows nadir.internal.Row[]
---@return nadir.internal.StoredRows
function Sweep:classify(rows)
  local row_by_digest, state = {}, "current"
  for _, row in ipairs(rows) do
    if row.plan ~= self.plan.digest or row.trial < 1 or row.trial > self.plan.count then
      return "unrelated"
    end
    row_by_digest[row.scripts] = row_by_digest[row.scripts] or row
  end
  for digest, row in pairs(row_by_digest) do
    local outcome = {}
    self.pool:run_one(self:trial_task(row.trial, function(reply)
      outcome = reply
    end, digest))
    if not outcome.matches_stored then
      return "unrelated"
    elseif not results.has_score(row, outcome.score) then
      state = "outdated"
    end
  end
  return state
end

---Reads a results file. A trial that ran out of time, or whose process died, may only have been
---unlucky, so its row is left out and the trial is run again.
---@param path string
---@return nadir.internal.Row[]
local function read_rows(path)
  local rows = {}
  for _, row in ipairs(results.read(path)) do
    local is_retried = row.message:find "^its process " or row.message:find "stopped after running"
    rows[#rows + 1] = not is_retried and row or nil
  end
  return rows
end

---@param rows nadir.internal.Row[]
function Sweep:add_rows(rows)
  for _, row in ipairs(rows) do
    self.rows[row.trial] = row
  end
end

---Adds the rows that a shard stored. Raises if they are of another sweep.
---@param path string
---@return boolean is_current false if this engine would give other scores
function Sweep:merge(path)
  local rows = read_rows(path)
  local state = self:classify(rows)
  if state == "unrelated" then
    error(path .. " is of another sweep, or of other scripts: give the options that it had", 0)
  end
  self:add_rows(rows)
  return state == "current"
end

---Adds the rows that the results file already has. If they cannot be reused, the file is renamed.
function Sweep:resume()
  local path = self.results_path
  if not system.real_path(path) then
    return
  end
  local rows = read_rows(path)
  local state = self:classify(rows)
  if state == "current" then
    return self:add_rows(rows)
  end
  -- A mistyped tunable also makes this look like another sweep, but must not move the results.
  self.pool:run_one(self:trial_task(1, function(outcome)
    if outcome.unknown_tunable then
      error("sweep: " .. outcome.unknown_tunable, 0)
    end
  end))
  local renamed = files.numbered((path:gsub("%.csv$", "")), ".csv")
  assert(os.rename(path, renamed))
  local cause = state == "outdated" and Sweep.OUTDATED
    or "was of another sweep, or of other scripts"
  output.say("%s %s; it is now %s", path, cause, renamed)
end

---Runs the trials that have no row yet. Each row is appended to the file as its trial ends, so an
---interruption loses nothing. At the end, the file is written again in the order of the trials.
---@param jobs integer how many trials may run at once
---@param shard integer[] I and N, to run every Nth trial from the Ith
function Sweep:run(jobs, shard)
  local trials, start = {}, system.clock()
  for trial = shard[1], self.plan.count, shard[2] do
    trials[#trials + 1] = not self.rows[trial] and trial or nil
  end
  if next(self.rows) then
    output.say("%d trials are left to run", #trials)
  end
  results.write(self.results_path, self.plan, self.rows)
  local file <close> = assert(io.open(self.results_path, "ab"))

  -- The first trial that scores shows whether scripts declare every name that is varied or set.
  local names_are_checked, unknown_tunable = next(self.rows) ~= nil, nil
  local started, done = 0, 0
  local function record(trial, outcome)
    if not names_are_checked and outcome.score then
      names_are_checked, unknown_tunable = true, outcome.unknown_tunable
    end
    if not unknown_tunable then
      self.rows[trial], done = results.row(self.plan, trial, outcome), done + 1
      assert(file:write(results.line(self.plan, self.rows[trial])))
      assert(file:flush())
    end
  end
  local function next_task()
    started = started + 1
    local trial = not unknown_tunable and trials[started]
    return trial and self:trial_task(trial, function(outcome)
      record(trial, outcome)
    end) or nil
  end
  local function show_progress()
    local left = (system.clock() - start) * (#trials - done) / math.max(done, 1)
    terminal.progress(done / #trials, ("%d of %d, about %.0f s left"):format(done, #trials, left))
  end
  self.pool:run(jobs, next_task, show_progress)
  terminal.clear()

  results.write(self.results_path, self.plan, self.rows)
  if unknown_tunable then
    error("sweep: " .. unknown_tunable, 0)
  end
end

return Sweep
