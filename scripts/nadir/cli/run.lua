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

local HEADLESS_SECONDS = 10

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local source, complaint ---@type any, string?
  if options.picker then
    source = require "nadir.window.picker"
  else
    local name = options.paths[1] or (read_catalog().levels[1] or {}).name
    complaint = "name a level to run: the shipped examples are not installed"
    if name then
      source, complaint = level.find_named(name)
    end
  end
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
  local status =
    loop.run(session, options, options.seconds or live and math.huge or HEADLESS_SECONDS)

  -- Only now, and after a frame, is it sure that no script will ask for one.
  for name in pairs(status == STATUS.OK and options.set or {}) do
    if tunable_names.unknown(name) then
      local _ <close> = output.mute()
      session:frame(0, 1, native.new_draw())
    end
  end
  for name in pairs(status == STATUS.OK and options.set or {}) do
    if tunable_names.unknown(name) then
      output.say("--set: %s", tunable_names.unknown(name))
      return STATUS.USAGE
    end
  end
  if options.hash and status == STATUS.OK then
    print(session.play.world:hash())
  end
  return status
end
