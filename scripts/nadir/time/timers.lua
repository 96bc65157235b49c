-- world:after and world:every, which call a function later in simulated time.

local check = require "nadir.util.check"
local jobs = require "nadir.time.jobs"
local scheduler = require "nadir.sim.scheduler"

---@class nadir.internal.Timer: nadir.internal.Job
---@field seconds number
---@field call function?
---@field began number the tick from which its periods count
---@field periods integer how many periods after `began` it is due

local timers = {}

local AFTER, EVERY = scheduler.define("after", "timer"), scheduler.define("every", "timer")

---Each due time is computed from `began`, so that no rounding error builds up.
---@param timer nadir.internal.Timer
local function sleep(timer)
  scheduler.sleep(timer, timer.began, timer.periods * timer.seconds)
end

---@param timer nadir.internal.Timer
local function start(timer)
  timer.began, timer.periods = scheduler.now(timer), 1
  sleep(timer)
end

---@param timer nadir.internal.Timer
local function release(timer)
  timer.call = nil
end

AFTER.start, AFTER.release = start, release
EVERY.start, EVERY.release = start, release

---@param timer nadir.internal.Timer
function AFTER.wake(timer)
  local call = timer.call --[[@as function]]
  scheduler.finish(timer)
  call()
end

---@param timer nadir.internal.Timer
function EVERY.wake(timer)
  timer.periods = timer.periods + 1
  sleep(timer)
  timer.call()
end

---After a reload, a timer calls the new function. A new period counts from its last call, and calls
---that it would have made in the past are not made up for.
---@param timer nadir.internal.Timer
---@param fields { seconds: number, call: function }
local function update(timer, fields)
  if timer.has_ended then
    return
  end
  timer.call = fields.call
  if fields.seconds ~= timer.seconds then
    local world = timer.schedule.world
    local last_call = timer.began + (timer.periods - 1) * timer.seconds * world.rate
    timer.began = math.max(last_call, world.tick + 1 - fields.seconds * world.rate)
    timer.seconds, timer.periods = fields.seconds, 1
    sleep(timer)
  end
end

---@param kind nadir.internal.JobKind
---@param world nadir.World
---@param seconds any
---@param call any
---@param options any
---@return nadir.internal.Job
local function make(kind, world, seconds, call, options)
  jobs.check_seconds(kind.name, seconds)
  if kind == EVERY and seconds < scheduler.SHORTEST then
    local format = "seconds must be at least %g, got %g (for every tick, give world.dt)"
    check.fail("every", format, scheduler.SHORTEST, seconds)
  end
  check.type(kind.name, "the second argument", call, "function")
  return jobs.make(world, kind, options, { seconds = seconds + 0.0, call = call }, update)
end

---Implements world:after.
---@param ... any
---@return nadir.internal.Job
function timers.after(...)
  return make(AFTER, ...)
end

---Implements world:every.
---@param ... any
---@return nadir.internal.Job
function timers.every(...)
  return make(EVERY, ...)
end

return timers
