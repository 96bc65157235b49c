-- world:task, which runs a function as a coroutine, and the functions with which a task waits.
--
-- A wait notes in the task what it waits for, and yields. All of that state is in tables, so a
-- checkpoint that copies the coroutine has the whole task.

local check = require "nadir.util.check"
local events = require "nadir.sim.events"
local jobs = require "nadir.time.jobs"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local time_queue = require "nadir.sim.time_queue"
local upvalues = require "nadir.util.upvalues"

---@class nadir.internal.Task: nadir.internal.Job
---@field run function? the script's function
---@field new_run function? during a reload: the function that `build` has just given it
---@field initial table<string, any>? the plain values that the last `build` gave its upvalues
---@field age_at_start integer whatever has a greater age was made since it first started
---@field thread thread?
---@field condition function? what `wait_until` waits for
---@field passed_at integer? the tick in which its last `wait_until` ended
---@field subscription nadir.Subscription? what `wait_for` waits for
---@field filter any which of those events it waits for

local tasks = {}

local TASK = scheduler.define("task", "task")

local JOB_TYPES = { timer = true, tween = true, task = true }

-- The fields of an event that say what it happened to.
local EVENT_SUBJECTS =
  { "a", "b", "sensor", "body", "character", "ground", "by", "joint", "field", "planet" }

-- The task that is being resumed. No checkpoint needs this, since it is nil between ticks.
---@type nadir.internal.Task?
local running = nil

---Closing a coroutine closes its to-be-closed variables.
---@param task nadir.internal.Task
function TASK.release(task)
  if task.subscription and task.subscription.valid then
    task.subscription:destroy()
  end
  task.run, task.condition, task.subscription, task.leader = nil, nil, nil, nil
  local thread = task.thread
  if thread and coroutine.status(thread) == "suspended" then
    task.thread = nil
    local ok, problem = coroutine.close(thread)
    if not ok then
      error(problem, 0)
    end
  end
end

---Runs a task until it next waits.
---@param task nadir.internal.Task
---@param ... any what its wait returns
local function resume(task, ...)
  local outer, thread = running, task.thread --[[@as thread]]
  local schedule, maker = task.schedule, task.schedule.maker
  running, schedule.maker, task.leader = task, task, nil
  local ok, problem = coroutine.resume(thread, ...)
  running, schedule.maker = outer, maker
  if not ok then
    local traceback = native.traceback_of(thread)
    task.thread = nil
    scheduler.finish(task)
    coroutine.close(thread)
    native.raise(problem, traceback)
  elseif coroutine.status(thread) == "dead" then
    task.thread = nil
    scheduler.finish(task)
  elseif task.has_ended then -- It was destroyed while it ran, when it could not be closed.
    TASK.release(task)
  elseif not (task.slot or task.condition or task.subscription or task.leader) then
    scheduler.sleep(task, scheduler.now(task), 0) -- A plain coroutine.yield waits for a tick.
  end
end

TASK.wake = resume

---@param task nadir.internal.Task
function TASK.start(task)
  task.initial = task.is_declared and upvalues.plain_values(task.run) or nil
  task.thread = coroutine.create(task.run)
  task.age_at_start = task.age_at_start or native.age(task.thread)
  -- Tasks may start each other without end, so those that have ended are left out of the chain.
  local maker = task.maker
  while maker and maker.maker and maker.maker.has_ended and not maker.maker.is_declared do
    maker.maker = maker.maker.maker
  end
  resume(task)
end

---@param task nadir.internal.Task
---@return boolean
function TASK.poll(task)
  local tick = task.schedule.world.tick
  if task.condition and task.passed_at ~= tick then
    local value = task.condition()
    if value and scheduler.may_run(task) then
      task.condition, task.passed_at = nil, tick
      resume(task, value)
    end
  end
  return task.condition ~= nil or task.leader ~= nil and scheduler.may_run(task.leader)
end

---@param where string
---@return nadir.internal.Task task the one that is calling
local function calling_task(where)
  if not running then
    check.fail(where, "only a task can wait: put this inside world:task(function() ... end)")
  end
  ---@cast running -nil
  if running.thread ~= coroutine.running() then
    check.fail(where, "only a task can wait, and not a coroutine that the task has made")
  elseif not coroutine.isyieldable() then
    local inside = "a function that Nadir or Lua calls for it, such as a class's init"
    check.fail(where, "a task cannot wait inside %s: start another task there", inside)
  end
  return running
end

---Implements nadir.wait.
---@param seconds any
function tasks.wait(seconds)
  local task = calling_task "wait"
  seconds = seconds == nil and 0 or seconds
  jobs.check_seconds("wait", seconds)
  if not task.has_ended then
    scheduler.sleep(task, scheduler.now(task), seconds)
  end
  coroutine.yield()
end

---Implements nadir.wait_until. A task passes only one in a tick, so that a loop on a condition that
---stays true, such as a key's press, does not go on for ever.
---@param condition any
---@return any value
function tasks.wait_until(condition)
  local task = calling_task "wait_until"
  check.type("wait_until", "the condition", condition, "function")
  local tick = task.schedule.world.tick
  local value = task.passed_at ~= tick and condition()
  if value then
    task.passed_at = tick
    return value
  end
  task.condition = condition
  scheduler.poll(task)
  return coroutine.yield()
end

---@param event table
---@param filter any
---@return any matches
local function passes(event, filter)
  if type(filter) == "function" then
    return filter(event)
  end
  local kind = native.type(filter)
  for _, field in ipairs(EVENT_SUBJECTS) do
    local subject = event[field]
    local is_its_body = (kind == "vehicle" or kind == "character")
      and native.type(subject) == "body"
      and native.owner_of(subject) == filter
    if subject == filter or is_its_body then
      return true
    end
  end
  return filter == nil
end

---@param task nadir.internal.Task
---@param event table
local function on_event(task, event)
  if scheduler.may_run(task) and passes(event, task.filter) and scheduler.may_run(task) then
    task.subscription:destroy()
    task.subscription, task.filter = nil, nil
    resume(task, event)
  end
end

---@param task nadir.internal.Task
---@param leader nadir.internal.Job
local function wait_for_job(task, leader)
  if leader == task then
    check.fail("wait_for", "a task cannot wait for itself")
  elseif leader.schedule ~= task.schedule then
    check.fail("wait_for", "the %s belongs to another world", native.type(leader))
  elseif scheduler.may_run(leader) then
    task.leader, leader.followers = leader, leader.followers or {}
    table.insert(leader.followers, task)
    if leader.owner then -- Nothing else would notice in time that the owner has gone.
      scheduler.poll(task)
    end
    coroutine.yield()
  end
end

---Implements nadir.wait_for.
---@param event any
---@param filter any
---@return table? event
function tasks.wait_for(event, filter)
  local task = calling_task "wait_for"
  check.type("wait_for", "the first argument", event, "string or timer or tween or task")
  if JOB_TYPES[native.type(event)] then
    check.type("wait_for", "the second argument", filter, "nil")
    return wait_for_job(task, event)
  elseif filter ~= nil and type(filter) ~= "function" and not jobs.can_be_destroyed(filter) then
    local format = "the filter must be a function, a body or an instance, got %s"
    check.fail("wait_for", format, native.type(filter))
  end
  events.check_name("wait_for", event)
  task.filter = filter
  task.subscription = events.subscribe(task.schedule.world, event, function(happened)
    on_event(task, happened)
  end, "library")
  return coroutine.yield()
end

---Starts a task again from the top of its function. Those that wait for it go on waiting.
---@param task nadir.internal.Task
function tasks.restart(task)
  if scheduler.may_run(task) then
    local run = task.run
    time_queue.remove(task.schedule.queue, task)
    TASK.release(task)
    task.run, task.passed_at = run, nil
    if not task.has_ended then
      TASK.start(task)
    end
  end
end

---What becomes of the task is decided once `build` has returned: see reload/update_jobs.lua.
---@param task nadir.internal.Task
---@param fields { run: function }
local function update(task, fields)
  task.new_run = not task.has_ended and fields.run or nil
end

---Implements world:task.
---@param world nadir.World
---@param run any
---@param options any
---@return nadir.internal.Job
function tasks.task(world, run, options)
  check.type("task", "the first argument", run, "function")
  return jobs.make(world, TASK, options, { run = run }, update)
end

return tasks
