---@meta nadir.host
-- What the nadir program's C code (bindings/app) gives its Lua code. The script runtime never uses
-- this module, and it is not part of the public API.

---@class nadir.internal.host
---@field version string the release, such as "0.1.0"
---@field shader_folder string the real path of the shipped shaders
---@field max_voices integer the most voices that a mixer plays at once
local host = {}

---@param descriptor integer 1 for standard output, or 2 for standard error
---@return boolean
function host.is_terminal(descriptor) end

---From now on, the first Ctrl-C only makes `is_interrupted` true. A second one ends the process.
function host.catch_interrupt() end

---@return boolean
function host.is_interrupted() end

---@class nadir.internal.FunctionTimes
---@field name string what its first caller called it, or ""
---@field place string its file and line
---@field seconds number its own time, without that of the script functions that it calls
---@field calls integer

---Starts the script profiler afresh.
---@param lists_library boolean? whether the library's functions are listed, or charged to callers
function host.start_profile(lists_library) end

---@return nadir.internal.FunctionTimes[] functions those that ran since `start_profile`
function host.stop_profile() end

---Calls `fn` under the limit on a call into a level, which is --time-limit.
---@param fn function
---@param ... any
---@return any ...
function host.guard(fn, ...) end

---Calls `fn` under the limit on a whole scenario, which is --timeout.
---@param seconds number 0 for no limit
---@param fn function
---@param ... any
---@return any ...
function host.limit(seconds, fn, ...) end

---Sets the limit for `guard`, and for a script that runs outside `guard` and `limit`.
---@param seconds number 0 for no limit
function host.set_time_limit(seconds) end

---@param megabytes integer the most that Lua's heap may hold, or 0 for no limit
function host.set_memory_limit(megabytes) end

---If an error is Lua's "not enough memory", and the limit caused it, returns a message that says
---so. Any other value is returned as it is.
---@param message any
---@return any
function host.explain_memory_error(message) end

---From now on, `setmetatable` raises if the metatable has `__gc`.
function host.refuse_finalizers() end

---@return integer count how many logical processors this process may use
function host.count_processors() end

---A child process that runs this program again, from scripts/nadir/cli/worker.lua.
---@class nadir.internal.Worker
local Worker = {}

---Sends the worker its one task, without blocking.
---@param task string
function Worker:send_task(task) end

---@return string output what `wait_for_workers` has collected since the last call
---@return boolean has_ended whether the process has ended, and this is the last of its output
function Worker:read() end

---Kills the process if it is still running, and waits for it to end.
---@return string how such as "exited with status 1"
---@return boolean succeeded whether it exited with status 0
function Worker:close() end

---Raises if the process cannot be started.
---@return nadir.internal.Worker
function host.start_worker() end

---Waits until some worker has written output or ended, and collects the output of all of them.
---@param seconds number the longest to wait
function host.wait_for_workers(seconds) end

---In a worker, waits for the parent to send the task.
---@param descriptor integer
---@return string task
function host.read_task(descriptor) end

---@param width integer
---@param height integer
---@param title string? the window's title, or nil to draw off screen
---@param shaders string the folder of the shaders
---@param scale number the overlay's scale, or 0 to use the display's
---@return nadir.internal.View?
---@return string? failure
function host.open_view(width, height, title, shaders, scale) end

---@return nadir.internal.Mixer
function host.new_mixer() end

return host
