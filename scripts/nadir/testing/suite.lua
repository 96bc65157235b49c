-- The parent's record of one scenario file in a test run: its results, and the lines to print.
--
-- A worker runs the file (see tasks/run_file.lua). If the worker dies, the scenario that it was
-- running fails, and a new worker goes on from the next scenario.

local Pool = require "nadir.testing.worker_pool"
local shard = require "nadir.testing.shard"
local terminal = require "nadir.app.terminal"
local tunable_names = require "nadir.app.tunable_names"

---@class nadir.internal.Suite
---@field path string
---@field file_index integer the file's position in the run, from 0
---@field options nadir.internal.Options
---@field results nadir.internal.Result[]
---@field lines string[] output that has not been printed yet
---@field files table<string, true> the paths that its scripts have read or looked for
---@field found integer how many scenarios pass the filter, in all shards
---@field count integer? how many of those are in this shard
---@field next_scenario integer the number of the first scenario that has not started
---@field running string? the name of the scenario that is running
---@field needs_worker boolean whether it is waiting for a worker to be started
---@field has_heading boolean? whether the file's name has been put in `lines`
---@field is_done boolean?
local Suite = {}
Suite.__index = Suite

local STATUS_LABELS = {
  passed = { color = "green", text = "ok  " },
  failed = { color = "red", text = "FAIL" },
  skipped = { color = "yellow", text = "skip" },
}

-- The flags with a value that the "watch it" command needs, to run a scenario in the same way.
local REPEATED_FLAGS = { "rate", "rates", "seed", "tuning" }

---@param path string
---@param file_index integer
---@param options nadir.internal.Options
---@return nadir.internal.Suite
function Suite.new(path, file_index, options)
  return setmetatable({
    path = path,
    file_index = file_index,
    options = options,
    results = {},
    lines = {},
    files = { [path] = true },
    found = 0,
    next_scenario = 1,
    needs_worker = true,
  }, Suite)
end

---@param name string
---@return string command a shell command that shows the scenario in a window
function Suite:show_command(name)
  local words, given = { "nadir", "test", self.path, "--show=" .. name }, self.options.given
  for _, flag in ipairs(REPEATED_FLAGS) do
    words[#words + 1] = given[flag] and ("--%s=%s"):format(flag, given[flag])
  end
  words[#words + 1] = given.trusted and "--trusted"
  for tunable, value in pairs(self.options.set) do
    words[#words + 1] = ("--set=%s=%s"):format(tunable, value)
  end
  -- A value is written after a space, unless it would then be read as another flag.
  for i, word in ipairs(words) do
    local flag, value = word:match "^(%-%-%a+)=(.*)$"
    words[i] = flag and flag .. (value:find "^%-%-" and "=" or " ") .. terminal.quote(value)
      or terminal.quote(word)
  end
  return table.concat(words, " ")
end

---Queues a line of output. The file's name comes before its first line.
---@param line string
function Suite:add_line(line)
  if not self.has_heading then
    table.insert(self.lines, self.path)
    self.has_heading = true
  end
  table.insert(self.lines, line)
end

---@param result nadir.internal.Result
function Suite:add_result(result)
  local label = STATUS_LABELS[result.status]
  local detail = result.message and (result.status == "failed" and "\n" or ": ") .. result.message
    or ""
  local indented = detail:gsub("\n", "\n      ")
  self:add_line(terminal.colorize(label.color, label.text) .. "  " .. result.name .. indented)
  table.insert(self.results, result)
end

---Adds a scenario's result. A failure also gets its tick, and the command that shows it.
---@param result nadir.internal.Result
function Suite:add_scenario_result(result)
  if result.status == "failed" then
    local when = result.tick and ("at tick %d (%.3f s)"):format(result.tick, result.time)
      or "at tick 0"
    result.message = ("%s\n%swatch it: %s"):format(
      result.message,
      result.seconds > 0 and when .. "\n" or "",
      self:show_command(result.name)
    )
  end
  self:add_result(result)
end

---A result for a failure that the parent noticed, and so has no tick or duration.
---@param name string
---@param message string
---@return nadir.internal.Result
local function failed_result(name, message)
  return { name = name, status = "failed", seconds = 0, message = message }
end

---Records a failure outside any scenario. Every shard meets a file that does not load, so only the
---shard that would have had its first scenario reports that.
---@param message string
function Suite:fail_file(message)
  self.found = math.max(self.found, 1)
  if self.results[1] or shard.includes(self.options, self.file_index, 1) then
    self:add_result(failed_result(self.path, message))
  end
end

---Fails the running scenario, if there is one, so that a run ended by Ctrl-C does not read as a
---pass.
function Suite:interrupt()
  if self.running then
    self:add_result(failed_result(self.running, self.path .. ": stopped by Ctrl-C"))
    self.running = nil
  end
end

---@param message nadir.internal.SuiteMessage
---@param task nadir.internal.Task its deadline is renewed as each scenario starts and ends
function Suite:on_message(message, task)
  if message.file then
    self.files[message.file] = true
  elseif message.found then
    self.found, self.count = message.found, message.count
    if message.failure then
      self:fail_file(message.failure)
    end
  elseif message.starting then
    self.next_scenario, self.running = message.starting + 1, message.name
    task.deadline = Pool.deadline(message.timeout)
  elseif message.result then
    self.running, task.deadline = nil, Pool.deadline(self.options.timeout)
    self:add_scenario_result(message.result)
  end
  for name in pairs(message.tunables or {}) do
    tunable_names.seen[name] = true
  end
end

---@param failure string? what went wrong with the worker's process
function Suite:on_worker_end(failure)
  local name = self.running
  self.running, self.needs_worker, self.is_done = nil, name ~= nil, not name
  if name then
    self:add_scenario_result(failed_result(name, self.path .. ": its process " .. failure))
  elseif failure then
    self:fail_file("its process " .. failure)
  end
end

---@return nadir.internal.Task task that runs the scenarios which have not started
function Suite:next_task()
  self.needs_worker = false
  local task = {
    kind = "run_file",
    input = { path = self.path, file_index = self.file_index, first = self.next_scenario },
    deadline = Pool.deadline(self.options.timeout),
  }
  function task.on_line(line)
    self:add_line(line)
  end
  function task.on_message(message)
    self:on_message(message, task)
  end
  function task.on_end(failure)
    self:on_worker_end(failure)
  end
  return task
end

return Suite
