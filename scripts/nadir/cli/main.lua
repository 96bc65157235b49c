-- The program's Lua entry point: reads the command line, applies its options, and runs the command.

local STATUS = require "nadir.app.status"
local configure = require "nadir.cli.configure"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local output = require "nadir.util.output"
local parse = require "nadir.cli.options"
local tuning = require "nadir.tuning.tunables"

---`nadir test` and `nadir sweep` leave scripts to their workers, and start sooner if they do not
---load the library themselves. A tuning file is a script too.
---@param options nadir.internal.Options
---@return boolean
local function runs_scripts_itself(options)
  local has_workers = options.command == "sweep" or options.command == "test" and not options.show
  return not has_workers or options.tuning ~= nil
end

---@param options nadir.internal.Options
---@return nadir.internal.Overrides overrides from --tuning, and then --set
local function read_overrides(options)
  local overrides = {}
  if options.tuning then
    local values = require("nadir.tuning.tuning_file").read(options.tuning)
    overrides = tuning.extend(overrides, values, options.tuning)
  end
  return tuning.extend(overrides, options.set, "--set")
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
  if runs_scripts_itself(options) then
    configure(options)
  end
  environment.overrides = read_overrides(options)
  return require("nadir.cli." .. options.command)(options)
end
