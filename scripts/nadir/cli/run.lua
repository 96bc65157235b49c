-- nadir run: plays a level, in a window or headless.

local STATUS = require "nadir.cli.status"
local Session = require "nadir.live.session"
local level = require "nadir.level"
local loop = require "nadir.window.loop"
local native = require "nadir.native"
local output = require "nadir.output"
local trust = require "nadir.trust"
local tuning = require "nadir.tuning"

local DEFAULT_LEVEL, HEADLESS_SECONDS = "crates", 10

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local source, complaint ---@type any, string?
  if options.picker then
    source = require "nadir.window.picker"
  else
    source, complaint = level.find_named(options.paths[1] or DEFAULT_LEVEL)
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
    if tuning.unknown(name) then
      local _ <close> = output.mute()
      session:frame(0, 1, native.new_draw())
    end
  end
  for name in pairs(status == STATUS.OK and options.set or {}) do
    if tuning.unknown(name) then
      output.say("--set: %s", tuning.unknown(name))
      return STATUS.USAGE
    end
  end
  if options.hash and status == STATUS.OK then
    print(session.play.world:hash())
  end
  return status
end
