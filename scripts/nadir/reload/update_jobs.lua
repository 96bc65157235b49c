-- After a reload, brings the timers and tasks that are running up to date.
--
-- A coroutine cannot change the code that it is in the middle of. So a task starts again if that
-- code was edited. Otherwise it carries on and, if `build` declared it, the new code is made to
-- share its upvalues.

local EditedCode = require "nadir.reload.edited_code"
local checkpoint = require "nadir.reload.checkpoint"
local events = require "nadir.sim.events"
local function_code = require "nadir.reload.function_code"
local native = require "nadir.native"
local scheduler = require "nadir.sim.scheduler"
local upvalues = require "nadir.util.upvalues"

---@param thread thread
---@return function[] functions the Lua functions that the coroutine is in the middle of
local function running_functions(thread)
  local functions, level = {}, 0
  repeat
    local frame = debug.getinfo(thread, level, "Sf")
    functions[#functions + 1] = frame and frame.source:find "^@" and frame.func or nil
    level = level + 1
  until not frame
  return functions
end

---Gives an old function's upvalues the values of a new one's, and notes that they are to be joined.
---The new functions will join the old upvalues, and not the other way round, because a checkpoint
---restores only an upvalue's value. Old functions must stay as they were for a rewind.
---@param old function
---@param new function has the same code
---@param initial table<string, any> by name: the values that the last `build` gave them
---@param joins table<lightuserdata, [function, integer]> by a new upvalue's id: the old upvalue
local function share_upvalues(old, new, initial, joins)
  for i, name, value in upvalues.each(new) do
    local id = debug.upvalueid(new, i)
    if id ~= debug.upvalueid(old, i) then
      joins[id] = joins[id] or { old, i }
      if not upvalues.is_plain(value) or value ~= initial[name] then
        debug.setupvalue(old, i, value)
      end
    end
  end
end

---@param task nadir.internal.Task
---@param edits nadir.internal.EditedCode
---@return boolean
local function is_in_edited_code(task, edits)
  for _, fn in ipairs(running_functions(task.thread)) do
    if edits:is_edited(fn) then
      return true
    end
  end
  return false
end

---@param task nadir.internal.Task one that `build` has just declared again
---@param edits nadir.internal.EditedCode
---@param joins table
---@return boolean must_restart
local function update_declared(task, edits, joins)
  local old_run = task.run --[[@as function]]
  local run = task.new_run --[[@as function]]
  local initial = task.initial or {}
  task.run, task.new_run, task.initial = run, nil, upvalues.plain_values(run)
  if function_code.of(old_run) ~= function_code.of(run) or is_in_edited_code(task, edits) then
    return true
  end
  local by_code = {}
  for _, fn in ipairs(upvalues.functions(run)) do
    local code = function_code.of(fn)
    by_code[code] = by_code[code] or fn
  end
  for _, fn in ipairs(running_functions(task.thread)) do
    local new = by_code[function_code.of(fn)]
    if new then
      share_upvalues(fn, new, initial, joins)
    end
  end
  return false
end

---@param task nadir.internal.Task one that `build` did not declare
---@param edits nadir.internal.EditedCode
---@return boolean must_restart
local function update_undeclared(task, edits)
  local run = is_in_edited_code(task, edits) and edits:newest(task.run)
  task.run = run or task.run
  return run and true or false
end

---@param play nadir.internal.Play
---@param joins table<lightuserdata, [function, integer]>
local function join_upvalues(play, joins)
  local roots = { checkpoint.script_roots(play), play.modules, play.level }
  local held = native.capture_state(roots, checkpoint.excluded(play)).copies
  for holder in native.unordered_next, held do
    if upvalues.is_script_function(holder) then
      for i in upvalues.each(holder) do
        local join = joins[debug.upvalueid(holder, i)]
        if join then
          debug.upvaluejoin(holder, i, join[1], join[2])
        end
      end
    end
  end
end

---Destroys the jobs and handlers that some tasks have made, since their new runs will make them
---again. One whose owner the task made too is left, since a new run will make a new owner.
---@param world nadir.World
---@param tasks table<nadir.internal.Job, true>
local function destroy_what_they_made(world, tasks)
  for _, list in ipairs { scheduler.jobs(world), events.subscriptions(world) } do
    for _, thing in ipairs(list) do
      local maker, owner_age = thing.maker, thing.owner and native.age(thing.owner) or 0
      while maker and not tasks[maker] do
        maker = maker.maker
      end
      if maker and thing.valid and owner_age < maker.age_at_start then
        (thing --[[@as nadir.Subscription]]):destroy()
      end
    end
  end
end

---@param play nadir.internal.Play
---@param old nadir.internal.ModuleSet
---@param old_declared nadir.internal.Declared[]
return function(play, old, old_declared)
  local edits, joins, restarts, stopped = EditedCode.between(old, play.modules), {}, {}, {}
  for _, declared in ipairs { old_declared, play.declared } do -- This leaves the removed tasks.
    for _, entry in ipairs(declared) do
      stopped[entry.object] = declared == old_declared and native.type(entry.object) == "task"
        or nil
    end
  end
  for _, job in ipairs(scheduler.jobs(play.world)) do
    ---@cast job any
    if job.call and not job.is_declared then
      job.call = edits:newest(job.call) or job.call
    elseif
      job.new_run and update_declared(job, edits, joins)
      or job.thread and not job.is_declared and update_undeclared(job, edits)
    then
      restarts[#restarts + 1], stopped[job] = job, true
    end
  end
  if native.unordered_next(joins) then
    join_upvalues(play, joins)
  end
  if native.unordered_next(stopped) then
    destroy_what_they_made(play.world, stopped)
  end
  for _, task in ipairs(restarts) do
    require("nadir.time.tasks").restart(task)
  end
end
