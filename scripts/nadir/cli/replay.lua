-- nadir replay: plays a recording with the scripts as they are now, and says whether they agree.

local Replay = require "nadir.replay.replay"
local STATUS = require "nadir.app.status"
local Session = require "nadir.app.session"
local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local loop = require "nadir.window.loop"
local native = require "nadir.native"
local output = require "nadir.util.output"
local recording = require "nadir.replay.recording"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"
local tuning = require "nadir.tuning.tunables"

---@param path string of the recording
---@param read nadir.internal.Recording
---@return string? level
local function find_level(path, read)
  local beside = read.shipped and shipped.path_of(read.shipped)
    or files.folder_of(path) .. read.level
  local given = read.given and system.is_file(read.given) and read.given or nil
  if
    not system.is_file(beside) or given and system.real_path(given) == system.real_path(beside)
  then
    return given
  end
  return beside
end

---Turns the recording's names for files into their paths here.
---@param read nadir.internal.Recording
---@param level string
---@return table<string, string> originals
local function locate_files(read, level)
  local originals = {}
  for key, text in pairs(read.originals) do
    originals[recording.path_of(level, key)] = text
  end
  for _, entry in ipairs(read.ticks) do
    for _, command in ipairs(entry.commands or {}) do
      command[2] = (command[1] == "file" or command[1] == "remove")
          and recording.path_of(level, command[2])
        or command[2]
    end
  end
  return originals
end

---What the command line gives wins over what was recorded, to see what difference that makes.
---@param read nadir.internal.Recording
---@param options nadir.internal.Options
local function configure(read, options)
  local rate, seed = options.given.rate and options.rate, options.given.seed and options.seed
  native.configure(rate or read.rate, seed or read.seed, options.threads, options.simd)
  local overrides = tuning.extend({}, read.values, "the recording")
  environment.overrides = check.merge(overrides, environment.overrides)
end

---@param path string
---@param read nadir.internal.Recording
---@param rate number
---@param wanted number? seconds
---@return boolean playable
local function report_state(path, read, rate, wanted)
  local seconds = #read.ticks / rate
  if read.damaged_at and not (wanted and wanted <= seconds) then
    local format = "%s: the recording is damaged at line %d, or soon after. The ticks before that "
      .. "are whole, and --seconds %.2f plays them"
    output.say(format, path, read.damaged_at, math.floor(seconds * 100) / 100)
    return false
  elseif not read.ended and not read.damaged_at then
    output.say("%s: the recording is cut off; playing the %.2f s that are whole", path, seconds)
  end
  return true
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local path = options.paths[1]
  local text, cause = files.read(path)
  if not text then
    output.say("cannot open %s", cause)
    return STATUS.USAGE
  end
  local read, complaint = recording.read(text)
  local level = read and find_level(path, read)
  if not (read and level) then
    output.say(
      "%s: %s",
      path,
      complaint or read and ("its level, %s, is missing"):format(read.given or read.shipped)
    )
    return STATUS.FAILED
  end
  trust.add_recorded_project(level, path)
  configure(read, options)
  local replay = Replay.new(read.ticks)
  local session = Session.new {
    live = not options.headless,
    replay = replay,
    originals = locate_files(read, level),
  }
  if
    not (
      session:start(level) and report_state(path, read, session.play.world.rate, options.seconds)
    )
  then
    return STATUS.FAILED
  end
  local status = loop.run(session, options, options.seconds or math.huge)
  if status ~= STATUS.OK then
    return status
  elseif not replay.difference then
    output.say("the replay matches the recording for %d ticks", session.play.history.now)
  end
  if options.hash then
    print(session.play.world:hash())
  end
  return replay.difference and STATUS.FAILED or STATUS.OK
end
