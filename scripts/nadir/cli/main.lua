-- The program: reads its command line, sets the defaults, and runs the command.

local STATUS = require "nadir.app.status"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.util.output"
local parse = require "nadir.cli.options"
local script_require = require("nadir.loader.require").for_scripts
local trust = require "nadir.sandbox.trust"
local tuning = require "nadir.tuning.tunables"

require "nadir"
require "nadir.app.tunable_names"

---@param options nadir.internal.Options
local function configure(options)
  native.configure(options.rate, options.seed, options.threads, options.simd)
  host.set_time_limit(options.time_limit)
  host.set_memory_limit(options.memory_limit)
  environment.guard, environment.public_modules = host.guard, { ["nadir.test"] = true }
  if options.trusted then
    _G.require = script_require
    require "nadir.app.old_module_names"
  else
    require "nadir.sandbox.globals"()
    trust.add_outputs(options.plots, options.frames)
  end
  if options.tuning then
    local values = require("nadir.tuning.tuning_file").read(options.tuning)
    environment.overrides = tuning.extend({}, values, options.tuning)
  end
  environment.overrides = tuning.extend(environment.overrides, options.set, "--set")
end

---@param arguments string[]
---@return integer status
return function(arguments)
  local ok, options = pcall(parse, arguments)
  if not ok then
    output.say("%s", options)
    return STATUS.USAGE
  elseif options.help or options.version then
    io.write(options.help and require "nadir.cli.help" or "nadir " .. host.version .. "\n")
    return STATUS.OK
  end
  configure(options)
  return require("nadir.cli." .. options.command)(options)
end
