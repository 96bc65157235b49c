-- What making any job, such as a timer, has in common: its options, and matching on a reload.

local check = require "nadir.util.check"
local declarations = require "nadir.sim.declarations"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local world_scripts = require "nadir.sim.world_scripts"

local jobs = {}

-- The options that every kind takes.
jobs.OPTIONS = { name = "string", owner = true }

---@param value any
---@return boolean whether it is a thing with a `valid` property
function jobs.can_be_destroyed(value)
  if type(value) ~= "table" and type(value) ~= "userdata" then
    return false
  end
  local ok, valid = pcall(function()
    return value.valid
  end)
  return ok and type(valid) == "boolean"
end

---@param where string
---@param seconds any
function jobs.check_seconds(where, seconds)
  check.type(where, "seconds", seconds, "number")
  if seconds < 0 then
    check.fail(where, "seconds must be 0 or more, got %g", seconds)
  end
end

---Makes a job or, if `build` declared the same one last time, updates that.
---@param world nadir.World
---@param kind nadir.internal.JobKind
---@param options any the script's `name` and `owner`
---@param fields table the job's other fields
---@param update fun(job: any, fields: table) is called even if the old job has ended
---@param variety string? a reload matches two jobs of one kind only if this is the same too
---@return nadir.internal.Job
function jobs.make(world, kind, options, fields, update, variety)
  options = options == nil and {} or options
  check.fields(kind.name, options, jobs.OPTIONS)
  local name, owner = options.name, options.owner
  if owner ~= nil and not jobs.can_be_destroyed(owner) then
    local format = "owner must be a body, an instance or another thing that has .valid, got %s"
    check.fail(kind.name, format, native.type(owner))
  end
  return declarations.job(world, kind.name .. (variety or ""), name, function(is_declared)
    fields.name, fields.owner = name, owner
    world_scripts.enable(world)
    return scheduler.add(world, kind, fields, is_declared)
  end, function(job)
    if scheduler.may_run(job) then
      job.owner = owner
    end
    update(job, fields)
  end)
end

return jobs
