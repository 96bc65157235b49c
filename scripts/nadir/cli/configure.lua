-- Prepares this process to run scripts: loads the library, and sets the command line's defaults for
-- worlds, its limits and the sandbox.

local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local native = require "nadir.native"

---@param options nadir.internal.Options
return function(options)
  require "nadir"
  require "nadir.app.tunable_names"
  native.set_defaults(options.rate, options.seed, options.threads, options.simd)
  host.set_time_limit(options.time_limit)
  host.set_memory_limit(options.memory_limit)
  environment.guard, environment.public_modules = host.guard, { ["nadir.test"] = true }
  if options.trusted then
    _G.require = require("nadir.loader.require").for_scripts
    require "nadir.app.old_module_names"
  else
    require "nadir.sandbox.globals"()
    require("nadir.sandbox.trust").add_outputs(options.plots, options.frames)
  end
end
