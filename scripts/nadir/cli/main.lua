-- The program: reads its command line, sets the defaults, and runs the command.

local STATUS = require "nadir.cli.status"
local host = require "nadir.host"
local modules = require "nadir.modules"
local native = require "nadir.native"
local output = require "nadir.output"
local parse = require "nadir.cli.options"
local trust = require "nadir.trust"
local tuning = require "nadir.tuning"

require "nadir"

---@param options nadir.internal.Options
local function configure(options)
  native.configure(options.rate, options.seed, options.threads, options.simd)
  host.set_time_limit(options.time_limit)
  host.set_memory_limit(options.memory_limit)
  if options.trusted then
    _G.require = modules.require
  else
    require "nadir.sandbox"()
    trust.add_outputs(options.plots, options.frames)
  end
  if options.tuning then
    local values = require("nadir.live.tuning_file").read(options.tuning)
    modules.overrides = tuning.extend({}, values, options.tuning)
  end
  modules.overrides = tuning.extend(modules.overrides, options.set, "--set")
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
