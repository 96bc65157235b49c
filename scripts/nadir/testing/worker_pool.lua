-- Runs tasks in worker processes, a few at a time, and passes on what they print and send.
--
-- Each task gets a new process, which starts the program afresh (see cli/worker.lua). So a task can
-- crash or hang without harming the others, and inherits nothing but the plain data that it is
-- sent.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local protocol = require "nadir.testing.worker_protocol"
local system = require "nadir.system"

---The name of a module in testing/tasks/.
---@alias nadir.internal.TaskKind "run_file"|"choose_scenario"|"run_trial"

---Only `kind` and `input` go to the worker. The callbacks run in the parent.
---@class nadir.internal.Task
---@field kind nadir.internal.TaskKind
---@field input table plain values only
---@field on_message fun(message: table)
---@field on_line fun(line: string)? gets each line that scripts print
---@field on_end fun(failure: string?) a failure completes the sentence "Its process ..."
---@field deadline number? the time, by `system.clock`, after which the worker is killed

---@class nadir.internal.RunningTask
---@field task nadir.internal.Task
---@field worker nadir.internal.Worker
---@field partial_line string[] the pieces of a line of output that has not yet ended
---@field is_complete boolean? whether the worker has said that it finished the task

---@class nadir.internal.WorkerPool
---@field options nadir.internal.Options as they are sent to workers
local Pool = {}
Pool.__index = Pool

-- Confined scripts cannot see this process's addresses or its clock, so they cannot guess this.
local MARKER = ("\30%016x"):format(system.digest(("%p %a"):format(Pool, system.clock())))

-- The longest wait for output, in seconds, between checks of the deadlines and of Ctrl-C.
local POLL_INTERVAL = 0.1

-- A worker is killed if it is still running this many seconds after its timeout. Its own watchdog
-- acts within 2 s, and gives a better message.
local KILL_DELAY = 4

---@param options nadir.internal.Options
---@return nadir.internal.WorkerPool
function Pool.new(options)
  -- Workers need the paths only to let scripts use the folders, and the list can be very long.
  local folders = {}
  for _, path in ipairs(options.paths) do
    folders[#folders + 1] = system.is_folder(path) and path or nil
  end
  return setmetatable({ options = check.merge(options, { paths = folders, vary = {} }) }, Pool)
end

---@param timeout number in seconds from now, or 0 for none
---@return number? deadline for a task
function Pool.deadline(timeout)
  return timeout > 0 and system.clock() + timeout + KILL_DELAY or nil
end

---@param task nadir.internal.Task
---@return nadir.internal.RunningTask
function Pool:start(task)
  local worker = host.start_worker()
  worker:send_task(protocol.encode {
    kind = task.kind,
    input = task.input,
    options = self.options,
    overrides = environment.overrides,
    marker = MARKER,
  })
  return { task = task, worker = worker, partial_line = {} }
end

---@param running nadir.internal.RunningTask
---@param text string the next part of the worker's output
local function deliver_output(running, text)
  for piece, newline in text:gmatch "([^\n]*)(\n?)" do
    table.insert(running.partial_line, piece)
    if newline ~= "" then
      local printed, message = protocol.split_line(MARKER, table.concat(running.partial_line))
      running.partial_line = {}
      if printed and running.task.on_line then
        running.task.on_line(printed)
      end
      if message and message.complete then
        running.is_complete = true
      elseif message then
        running.task.on_message(message)
      end
    end
  end
end

---Delivers a worker's new output, and ends its task if the process has ended or is overdue.
---@param running nadir.internal.RunningTask
---@return boolean has_ended
local function update(running)
  local text, has_ended = running.worker:read()
  deliver_output(running, text)
  local is_overdue = text == "" and system.clock() > (running.task.deadline or math.huge)
  -- Ctrl-C kills a worker that has only just started, which is no fault of its task.
  if not (has_ended or is_overdue) or host.is_interrupted() and not running.is_complete then
    return false
  end
  local how_it_ended, succeeded = running.worker:close()
  if not has_ended then
    running.task.on_end "ran past its time limit, and was killed"
  else
    running.task.on_end(not (succeeded and running.is_complete) and how_it_ended or nil)
  end
  return true
end

---Runs tasks until there is none left. Ctrl-C kills those that are running, with no `on_end`.
---@param jobs integer how many may run at once
---@param next_task fun(): nadir.internal.Task? after giving nil, it is asked again later
---@param on_progress fun()? is called after each check of the workers
function Pool:run(jobs, next_task, on_progress)
  local active = {} ---@type nadir.internal.RunningTask[]
  while not host.is_interrupted() do
    local task = #active < jobs and next_task()
    if task then
      active[#active + 1] = self:start(task)
    elseif not active[1] then
      return
    else
      host.wait_for_workers(POLL_INTERVAL)
      for i = #active, 1, -1 do
        if update(active[i]) then
          table.remove(active, i)
        end
      end
      if on_progress then
        on_progress()
      end
    end
  end
  host.wait_for_workers(0)
  for _, running in ipairs(active) do
    deliver_output(running, (running.worker:read()))
    running.worker:close()
  end
end

---@param task nadir.internal.Task
function Pool:run_one(task)
  local waiting = { task }
  self:run(1, function()
    return table.remove(waiting)
  end)
end

return Pool
