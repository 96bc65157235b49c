-- nadir run: plays a level, in a window or headless.

local STATUS = require "nadir.app.status"
local Session = require "nadir.app.session"
local level = require "nadir.level.level"
local loop = require "nadir.window.loop"
local native = require "nadir.native"
local output = require "nadir.util.output"
local read_catalog = require "nadir.app.catalog"
local trust = require "nadir.sandbox.trust"
local tunable_names = require "nadir.app.tunable_names"

local DEFAULT_HEADLESS_SECONDS = 10

---Finds what to play: the picker, the level that the command line names, or the default level.
---@param options nadir.internal.Options
---@return string|table|nil source a level's path, or the level itself
---@return string? complaint why there is none
local function find_level(options)
  if options.picker then
    return (require "nadir.window.picker")
  elseif options.paths[1] then
    return level.find_named(options.paths[1])
  end
  local default = read_catalog().levels[1]
  if not default then
    return nil, "name a level to run: the shipped examples are not installed"
  end
  return level.find_named(default.name)
end

---Looks for a --set flag that names a tunable which no script has declared. A script can declare
---one at any time, so call this only after the run has ended.
---@param session nadir.internal.Session
---@param values table<string, any> the values of the --set flags, by name
---@return string? complaint
local function find_unknown_tunable(session, values)
  -- A camera or a `draw` function can declare a tunable too, and a headless run never calls those.
  for name in pairs(values) do
    if tunable_names.unknown(name) then
      local _ <close> = output.mute()
      session:frame(0, 1, native.new_draw())
    end
  end
  for name in pairs(values) do
    local complaint = tunable_names.unknown(name)
    if complaint then
      return complaint
    end
  end
  return nil
end

---@param options nadir.internal.Options
---@return integer status the program's exit status
return function(options)
  local source, complaint = find_level(options)
  if not source then
    output.say("%s", complaint)
    return STATUS.USAGE
  end
  trust.add_project(type(source) == "string" and source or nil)
  local live = not options.headless or options.watch
  local session = Session.new { live = live, record = options.record }
  if not session:start(source) then
    return STATUS.FAILED
  end

  local default_seconds = live and math.huge or DEFAULT_HEADLESS_SECONDS
  local profile = options.profile and require "nadir.app.script_profile"
  if profile then
    profile.start()
  end
  local status = loop.run(session, options, options.seconds or default_seconds)
  if profile then
    local play = session.play
    profile.report(play.history and play.history.now or play.world.tick)
  end
  if status ~= STATUS.OK then
    return status
  end
  complaint = find_unknown_tunable(session, options.set)
  if complaint then
    output.say("--set: %s", complaint)
    return STATUS.USAGE
  end
  if options.hash then
    print(session.play.world:hash())
  end
  return STATUS.OK
end
