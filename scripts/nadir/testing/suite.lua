-- One scenario file's run, in a child process. If that dies, another goes on from the next.

local environment = require "nadir.loader.environment"
local pool = require "nadir.testing.worker_pool"
local runner = require "nadir.testing.runner"
local terminal = require "nadir.app.terminal"
local tunable_names = require "nadir.app.tunable_names"

---@class nadir.internal.Suite
---@field path string
---@field place integer among the files, from 0
---@field options nadir.internal.Options
---@field results nadir.internal.Result[]
---@field lines string[] that are yet to be printed
---@field files table<string, true> that it has read, or looked for
---@field found integer scenarios that pass the filter, in any shard
---@field count integer? of those that are this shard's
---@field next integer the first scenario that has not begun
---@field running string? the name of the one that has
---@field is_waiting boolean for a process
---@field has_heading boolean?
---@field is_done boolean?
local Suite = {}
Suite.__index = Suite

local MARKS =
  { passed = { "green", "ok  " }, failed = { "red", "FAIL" }, skipped = { "yellow", "skip" } }
local PASSED_ON = { "rate", "rates", "seed", "tuning" }

---@param path string
---@param place integer
---@param options nadir.internal.Options
---@return nadir.internal.Suite
function Suite.new(path, place, options)
  local fields = {
    path = path,
    place = place,
    options = options,
    results = {},
    lines = {},
    files = { [path] = true },
  }
  fields.found, fields.next, fields.is_waiting = 0, 1, true
  return setmetatable(fields, Suite)
end

---@param number integer of a scenario that passes the filter, from 1
---@return boolean
function Suite:owns(number)
  local shard = self.options.shard
  return not shard or (self.place + number - 1) % shard[2] + 1 == shard[1]
end

---@param send fun(message: table)
function Suite:work(send)
  local options, chosen, seen = self.options, {}, {}

  function environment.on_file(path)
    seen[path] = seen[path] or send { file = path } or true
  end
  local scenarios, failure = runner.load(self.path, options)
  for _, scenario in ipairs(scenarios or {}) do
    if scenario.name:find(options.filter or "", 1, true) then
      chosen[#chosen + 1] = scenario
    end
  end
  local count = 0
  for number = 1, #chosen do
    count = count + (self:owns(number) and 1 or 0)
  end
  send { found = #chosen, count = count, failure = failure }
  for number = self.next, #chosen do
    if self:owns(number) then
      send {
        begun = number,
        name = chosen[number].name,
        timeout = runner.timeout_of(chosen[number], options),
      }
      send { result = runner.run(chosen[number], options) }
      collectgarbage() -- Ends the threads of its worlds.
    end
  end
  send { tunables = tunable_names.seen }
end

---@param name string
---@return string command that opens the scenario in a window
function Suite:command_for(name)
  local words, given = { "nadir", "test", self.path, "--show=" .. name }, self.options.given
  for _, flag in ipairs(PASSED_ON) do
    words[#words + 1] = given[flag] and ("--%s=%s"):format(flag, given[flag])
  end
  words[#words + 1] = given.trusted and "--trusted"
  for tunable, value in pairs(self.options.set) do
    words[#words + 1] = ("--set=%s=%s"):format(tunable, value)
  end
  for i, word in ipairs(words) do
    local flag, value = word:match "^(%-%-%a+)=(.*)$"
    words[i] = flag and flag .. (value:find "^%-%-" and "=" or " ") .. terminal.quote(value)
      or terminal.quote(word)
  end
  return table.concat(words, " ")
end

---The first line has the file's name over it.
---@param line string
function Suite:say(line)
  self.lines[#self.lines + 1], self.has_heading = not self.has_heading and self.path or nil, true
  self.lines[#self.lines + 1] = line
end

---@param result nadir.internal.Result
---@param is_scenario boolean
function Suite:add(result, is_scenario)
  if result.status == "failed" and is_scenario then
    local when = result.tick and ("at tick %d (%.3f s)"):format(result.tick, result.time)
      or "at tick 0"
    result.message = ("%s\n%swatch it: %s"):format(
      result.message,
      result.seconds > 0 and when .. "\n" or "",
      self:command_for(result.name)
    )
  end
  local mark = MARKS[result.status]
  local detail = result.message and (result.status == "failed" and "\n" or ": ") .. result.message
    or ""
  self:say(terminal.paint(mark[1], mark[2]) .. "  " .. result.name .. detail:gsub("\n", "\n      "))
  table.insert(self.results, result)
end

---A failure of the file as a whole counts in one shard.
---@param message string
function Suite:fail(message)
  self.found = math.max(self.found, 1)
  if self.results[1] or self:owns(1) then
    self:add({ name = self.path, status = "failed", seconds = 0, message = message }, false)
  end
end

---So that the report of a run that was cut short does not read as a pass.
function Suite:interrupt()
  if self.running then
    local message = self.path .. ": stopped by Ctrl-C"
    self:add({ name = self.running, status = "failed", seconds = 0, message = message }, false)
    self.running = nil
  end
end

---@return nadir.internal.Task
function Suite:task()
  local task = { deadline = pool.deadline(self.options.timeout) }
  self.is_waiting = false
  function task.work(send)
    self:work(send)
  end
  function task.hear(message)
    if message.line then
      self:say(message.line)
    end
    self.found, self.count = message.found or self.found, message.count or self.count
    if message.file then
      self.files[message.file] = true
    elseif message.failure then
      self:fail(message.failure)
    elseif message.begun then
      self.next, self.running, task.deadline =
        message.begun + 1, message.name, pool.deadline(message.timeout)
    elseif message.result then
      self.running, task.deadline = nil, pool.deadline(self.options.timeout)
      self:add(message.result, true)
    end
    for name in pairs(message.tunables or {}) do
      tunable_names.seen[name] = true
    end
  end
  function task.finish(fate)
    local name = self.running
    self.running, self.is_waiting, self.is_done = nil, name ~= nil, not name
    if name then
      self:add({
        name = name,
        status = "failed",
        seconds = 0,
        message = self.path .. ": its process " .. fate,
      }, true)
    elseif fate then
      self:fail("its process " .. fate)
    end
  end
  return task
end

return Suite
