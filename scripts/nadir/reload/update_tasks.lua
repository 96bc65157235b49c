-- After a reload, brings the running tasks that `build` declared up to date.
--
-- A coroutine cannot change the code that it is in the middle of. So a task starts again if that
-- code was edited. Otherwise it carries on, and the new code is made to share its upvalues.

local checkpoint = require "nadir.reload.checkpoint"
local function_code = require "nadir.reload.function_code"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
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

---@param modules nadir.internal.ModuleSet the new set
---@param old nadir.internal.ModuleSet
---@return fun(fn: function): boolean is_edited whether an old function's code is gone from its file
local function edit_detector(modules, old)
  local code_in = {}
  return function(fn)
    local path = debug.getinfo(fn, "S").source:sub(2)
    local text = modules.files[path]
    if not text or text == old.files[path] then
      return false
    end
    code_in[path] = code_in[path] or function_code.within(module_set.compile(text, path, {}))
    return not code_in[path][function_code.of(fn)]
  end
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
---@param is_edited fun(fn: function): boolean
---@param joins table
---@return boolean carries_on
local function update(task, is_edited, joins)
  local run, functions = task.new_run, running_functions(task.thread)
  local old_run, initial = task.run, task.initial or {}
  task.run, task.new_run, task.initial = run, nil, upvalues.plain_values(run)
  if function_code.of(old_run) ~= function_code.of(run) then
    return false
  end
  for _, fn in ipairs(functions) do
    if is_edited(fn) then
      return false
    end
  end
  local by_code = {}
  for _, fn in ipairs(upvalues.functions(run)) do
    local code = function_code.of(fn)
    by_code[code] = by_code[code] or fn
  end
  for _, fn in ipairs(functions) do
    local new = by_code[function_code.of(fn)]
    if new then
      share_upvalues(fn, new, initial, joins)
    end
  end
  return true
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

---@param play nadir.internal.Play
---@param old nadir.internal.ModuleSet
return function(play, old)
  local is_edited, joins, edited = edit_detector(play.modules, old), {}, {}
  for _, entry in ipairs(play.declared) do
    local task = entry.object
    if native.type(task) == "task" and task.valid and task.new_run then
      edited[#edited + 1] = not update(task, is_edited, joins) and task or nil
    end
  end
  if native.unordered_next(joins) then
    join_upvalues(play, joins)
  end
  for _, task in ipairs(edited) do
    require("nadir.time.tasks").restart(task)
  end
end
