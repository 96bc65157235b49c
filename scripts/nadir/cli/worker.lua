-- The Lua entry point of a worker process: reads one task from its parent, does it, and exits.
-- testing/worker_pool.lua is the parent's side. This is not a command that users can run.

local configure = require "nadir.cli.configure"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local protocol = require "nadir.testing.worker_protocol"

require "nadir" -- Loaded now, since the parent may not have sent the task yet.

-- The module for each kind of task. It returns a function(input, options, send).
local TASK_MODULES = {
  run_file = "nadir.testing.tasks.run_file",
  choose_scenario = "nadir.testing.tasks.choose_scenario",
  run_trial = "nadir.testing.tasks.run_trial",
}

---@param descriptor integer the pipe that the task comes through
return function(descriptor)
  local request = protocol.decode(host.read_task(descriptor)) --[[@as nadir.internal.WorkerRequest]]
  if not request then -- The parent ended before it had sent the whole task.
    os.exit(false)
  end
  configure(request.options)
  environment.overrides = request.overrides
  require "nadir.test"

  local function send(message)
    io.stdout:write(protocol.message_line(request.marker, message))
  end
  local task = require(TASK_MODULES[request.kind])
  local ok, failure = pcall(task, request.input, request.options, send)
  if ok then
    send { complete = true }
  else
    io.stderr:write(tostring(failure), "\n")
  end
  os.exit(ok) -- This is quicker than closing the Lua state.
end
