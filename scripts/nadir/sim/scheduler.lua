-- A world's jobs: its timers, tweens, tasks and sound sources. This file keeps their lifetimes, and
-- decides when each one runs. What each kind does is in the files under time/ and sound/.
--
-- A tick gives jobs two turns. Before the physics, while the tick's input can still be read, those
-- that need every tick are polled. After the physics and its events, those that are due are woken.
-- A job that sleeps is only in the queue, and costs nothing in a tick.
--
-- Times are in ticks, with a fraction. A job is woken by the first tick that ends at or after its
-- due time, and what it schedules then counts from that due time. So rounding never accumulates.

local check = require "nadir.util.check"
local native = require "nadir.native"
local time_queue = require "nadir.sim.time_queue"
local world_storage = require "nadir.sim.world_storage"

---@class nadir.internal.Job: nadir.internal.Queued
---@field kind nadir.internal.JobKind
---@field schedule nadir.internal.Schedule
---@field name string?
---@field owner any?
---@field subject any? what it acts on, if that can be destroyed. It ends with this too
---@field valid boolean
---@field is_declared boolean? whether a `build` made it
---@field maker nadir.internal.Task? the task that made it, or whose timer did
---@field has_ended boolean?
---@field is_polled boolean? whether it is in the schedule's `polled`
---@field followers nadir.internal.Job[]? the jobs that wait for it to end
---@field leader nadir.internal.Job? the job whose end it waits for

---What a kind of job does.
---@class nadir.internal.JobKind
---@field name string "after", "every", "tween", "task" or "sound"
---@field metatable table
---@field start fun(job: any) called once, but not before a `build` that made the job has returned
---@field wake fun(job: any) called when the job is due. It is then no longer in the queue
---@field poll (fun(job: any): boolean)? gives false once the job no longer needs every tick
---@field release fun(job: any) frees what a job that has ended holds

---@class nadir.internal.Schedule
---@field world nadir.World
---@field jobs nadir.internal.Job[] oldest first. Some may have ended
---@field sweep_at integer the length of `jobs` at which those that have ended are next dropped
---@field serial integer how many jobs have been made
---@field queue nadir.internal.Job[] those that sleep; see time_queue.lua
---@field polled nadir.internal.Job[] in the order that they asked
---@field unstarted nadir.internal.Job[] those that the running `build` has made
---@field maker nadir.internal.Task? the task that is running, or whose timer is
---@field waking number? the due time of the job that is being woken

local scheduler = {}

-- A due time this near a whole tick, in ticks, is that tick. Seconds such as 0.1 are not exact in
-- binary, and would otherwise sometimes come out a tick late.
local TICK_TOLERANCE = 1e-6

-- The shortest tick of any world, in seconds. A repeat that is shorter could make a tick endless.
scheduler.SHORTEST = 0.001

-- With fewer jobs than this, dropping those that have ended is not worth a pass.
local MIN_SWEEP = 32

local storage_of = world_storage.slot(function()
  ---@type { schedule: nadir.internal.Schedule? }
  return {}
end)

---@param job nadir.internal.Job
---@return boolean
local function is_alive(job)
  return not job.has_ended
    and (not job.owner or job.owner.valid == true)
    and (not job.subject or job.subject.valid == true)
end

---@param job nadir.internal.Job
---@return number tick the time from which a wait that starts now counts
function scheduler.now(job)
  local schedule = job.schedule
  local tick, waking = schedule.world.tick, schedule.waking
  return waking and waking > tick - 1 and waking <= tick and waking or tick
end

---Makes a job due some seconds after `from`. A time that has already come means the next tick.
---@param job nadir.internal.Job
---@param from number in ticks
---@param seconds number
function scheduler.sleep(job, from, seconds)
  local world = job.schedule.world
  local due = from + seconds * world.rate
  local nearest = (due + 0.5) // 1
  due = math.abs(due - nearest) < TICK_TOLERANCE and nearest or due
  local has_come = seconds < scheduler.SHORTEST or due <= scheduler.now(job)
  time_queue.put(job.schedule.queue, job, has_come and math.max(due, world.tick + 1) or due)
end

---From now on the job is polled in each tick, until it declines.
---@param job nadir.internal.Job
function scheduler.poll(job)
  if not job.is_polled then
    job.is_polled = true
    table.insert(job.schedule.polled, job)
  end
end

---Ends a job. Those that wait for it are woken in this tick if it has any timers left to run, or
---else in the next.
---@param job nadir.internal.Job
function scheduler.finish(job)
  if job.has_ended then
    return
  end
  job.has_ended = true
  time_queue.remove(job.schedule.queue, job)
  for _, follower in ipairs(job.followers or {}) do
    if follower.leader == job and not follower.has_ended then
      time_queue.put(job.schedule.queue, follower, scheduler.now(job))
    end
  end
  job.followers = nil
  job.kind.release(job)
end

---@param job nadir.internal.Job
---@return boolean whether it may run. If its owner has gone, it is finished now
function scheduler.may_run(job)
  if is_alive(job) then
    return true
  end
  scheduler.finish(job)
  return false
end

---Makes a kind of job, whose functions the caller then fills in.
---@param name string
---@param type_name string what `nadir.type` calls such a job
---@return nadir.internal.JobKind
function scheduler.define(name, type_name)
  local metatable = { __name = type_name }
  local destroy = native.api_function(function(job)
    if getmetatable(job) ~= metatable then
      check.fail(
        "destroy",
        "must be called on a %s, with a colon (%s:destroy())",
        type_name,
        type_name
      )
    end
    check.writable "destroy"
    scheduler.finish(job)
  end)
  function metatable.__index(job, key)
    if key == "valid" then
      return job.schedule.world.valid and is_alive(job)
    end
    return key == "destroy" and destroy or nil
  end
  function metatable.__tostring(job)
    return job.name and ('%s "%s"'):format(type_name, job.name) or type_name
  end
  local kind = { name = name, metatable = metatable }
  return kind --[[@as nadir.internal.JobKind]]
end

---Drops the jobs that have ended. Nothing tells a job that its owner has gone, so this is also what
---frees one that would have slept for ever. It runs each time that the list has doubled.
---@param schedule nadir.internal.Schedule
local function sweep(schedule)
  local kept, orphans = {}, {}
  for _, job in ipairs(schedule.jobs) do
    table.insert(is_alive(job) and kept or orphans, job)
  end
  schedule.jobs, schedule.sweep_at = kept, math.max(2 * #kept, MIN_SWEEP)
  for _, job in ipairs(orphans) do
    scheduler.finish(job)
  end
end

---Makes a job out of a table of its fields.
---@param world nadir.World
---@param kind nadir.internal.JobKind
---@param job table
---@param is_declared boolean if so, it does not start until `start_declared`
---@return nadir.internal.Job
function scheduler.add(world, kind, job, is_declared)
  local storage = storage_of(world)
  local schedule = storage.schedule
    or {
      world = world,
      jobs = {},
      sweep_at = MIN_SWEEP,
      serial = 0,
      queue = {},
      polled = {},
      unstarted = {},
    }
  storage.schedule, schedule.serial = schedule, schedule.serial + 1
  job.kind, job.schedule, job.serial = kind, schedule, schedule.serial
  job.maker = schedule.maker
  table.insert(schedule.jobs, setmetatable(job, kind.metatable))
  if is_declared then
    job.is_declared = true
    table.insert(schedule.unstarted, job)
  elseif scheduler.may_run(job) then
    kind.start(job)
  end
  return job
end

---A reload that restarts a task needs to know what the task has made.
---@param world nadir.World
---@return nadir.internal.Task? task the one that is running, or whose timer is
function scheduler.maker(world)
  local schedule = storage_of(world).schedule
  return schedule and schedule.maker
end

---@param world nadir.World
---@param task nadir.internal.Task? an earlier result of `maker`, or nil
function scheduler.set_maker(world, task)
  local schedule = storage_of(world).schedule
  if schedule then
    schedule.maker = task
  end
end

---Starts the jobs that a `build` has made.
---@param world nadir.World
function scheduler.start_declared(world)
  local schedule = storage_of(world).schedule
  if schedule and schedule.unstarted[1] then
    local jobs = schedule.unstarted
    schedule.unstarted = {}
    for _, job in ipairs(jobs) do
      if scheduler.may_run(job) then
        job.kind.start(job)
      end
    end
  end
end

---Polls the jobs that need every tick, including those that ask for it meanwhile.
---@param world nadir.World
function scheduler.before_physics(world)
  local schedule = storage_of(world).schedule
  if not (schedule and (schedule.polled[1] or schedule.unstarted[1])) then
    return
  end
  scheduler.start_declared(world) -- A `build` may step its world.
  local kept, dropped = {}, {}
  for _, job in ipairs(schedule.polled) do
    table.insert(scheduler.may_run(job) and job.kind.poll(job) and kept or dropped, job)
  end
  schedule.polled = kept
  for _, job in ipairs(dropped) do
    job.is_polled = nil
  end
end

---@param world nadir.World
---@return boolean whether `after_physics` has anything to do
function scheduler.is_due(world)
  local schedule = storage_of(world).schedule
  local first = schedule and schedule.queue[1]
  return schedule ~= nil
    and (first ~= nil and first.due <= world.tick or #schedule.jobs >= schedule.sweep_at)
end

---Wakes the jobs that are due, earliest first.
---@param world nadir.World
function scheduler.after_physics(world)
  local schedule = storage_of(world).schedule
  if not schedule then
    return
  end
  local queue, tick = schedule.queue, world.tick
  while queue[1] and queue[1].due <= tick do
    local job = queue[1]
    time_queue.remove(queue, job)
    schedule.waking, schedule.maker = job.due, job.maker
    if scheduler.may_run(job) then
      job.kind.wake(job)
    end
  end
  schedule.waking, schedule.maker = nil, nil
  if #schedule.jobs >= schedule.sweep_at then
    sweep(schedule)
  end
end

---@param world nadir.World
---@return nadir.internal.Job[] jobs those that have not ended, oldest first
function scheduler.jobs(world)
  local schedule, alive = storage_of(world).schedule, {}
  for _, job in ipairs(schedule and schedule.jobs or {}) do
    alive[#alive + 1] = is_alive(job) and job or nil
  end
  return alive
end

---@param world nadir.World
---@param name string
---@return nadir.internal.Job? job the oldest of that name that has not ended
function scheduler.find(world, name)
  local schedule = storage_of(world).schedule
  for _, job in ipairs(schedule and schedule.jobs or {}) do
    if rawget(job, "name") == name and is_alive(job) then
      return job
    end
  end
end

return scheduler
