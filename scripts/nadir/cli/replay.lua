-- nadir replay: plays a recording with the current scripts, and reports whether each tick gives the
-- same result as it did when it was recorded.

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
local finish_update = require "nadir.cli.update_recording"
local shipped = require "nadir.loader.shipped"
local stand_in_for_host = require "nadir.replay.stand_in_for_host"
local system = require "nadir.system"
local terminal = require "nadir.app.terminal"
local trust = require "nadir.sandbox.trust"
local tunables = require "nadir.tuning.tunables"

---Finds a recording's level: among the shipped scripts or by its path from the recording's folder,
---and failing that by the path that `nadir run` was given.
---@param path string the recording's path
---@param recorded nadir.internal.Recording
---@return string? level_path nil if the level is missing
local function find_level(path, recorded)
  local expected
  if recorded.shipped then
    expected = shipped.path_of(recorded.shipped)
  else
    expected = files.folder_of(path) .. recorded.level
  end
  local given = recorded.given
  if not (given and system.is_file(given)) then
    return system.is_file(expected) and expected or nil
  end
  -- If both paths lead to one file, the given one is used, so that messages name it as the run did.
  if not system.is_file(expected) or system.real_path(given) == system.real_path(expected) then
    return given
  end
  return expected
end

---A recording refers to edited files by keys (see `recording.key_of`). This replaces the key in
---each of its file commands with the file's path on this machine.
---@param recorded nadir.internal.Recording
---@param level_path string
---@return table<string, string> originals each edited file's text at the start, by its path
local function resolve_file_keys(recorded, level_path)
  local originals = {}
  for key, text in pairs(recorded.originals) do
    originals[recording.path_of(level_path, key)] = text
  end
  for _, record in ipairs(recorded.ticks) do
    for _, command in ipairs(record.commands or {}) do
      if command[1] == "file" or command[1] == "remove" then
        command[2] = recording.path_of(level_path, command[2])
      end
    end
  end
  return originals
end

---Applies the recorded tick rate, seed and tuning. A value on the command line wins over the
---recorded one, so that the user can see what difference it makes.
---@param recorded nadir.internal.Recording
---@param options nadir.internal.Options
local function apply_settings(recorded, options)
  local rate = options.given.rate and options.rate or recorded.rate
  local seed = options.given.seed and options.seed or recorded.seed
  native.set_defaults(rate, seed, options.threads, options.simd)
  local overrides = tunables.extend({}, recorded.values, "the recording")
  environment.overrides = check.merge(overrides, environment.overrides)
end

---Tells the user if the recording is damaged or cut off.
---@param path string the recording's path
---@param recorded nadir.internal.Recording
---@param rate number ticks per second
---@param wanted_seconds number? the value of --seconds
---@return boolean is_playable false if the replay would reach a damaged part
local function check_integrity(path, recorded, rate, wanted_seconds)
  local intact_seconds = #recorded.ticks / rate
  if recorded.damaged_at and not (wanted_seconds and wanted_seconds <= intact_seconds) then
    local format = "%s: the recording is damaged at line %d, or soon after. The ticks before that "
      .. "are whole, and --seconds %.2f plays them"
    output.say(format, path, recorded.damaged_at, math.floor(intact_seconds * 100) / 100)
    return false
  elseif not recorded.ended and not recorded.damaged_at then
    local format = "%s: the recording is cut off; playing the %.2f s that are whole"
    output.say(format, path, intact_seconds)
  end
  return true
end

---Plays a recording to its end, or for --seconds.
---@param path string the recording's path
---@param recorded nadir.internal.Recording
---@param level_path string
---@param session nadir.internal.Session
---@param options nadir.internal.Options
---@return integer status
local function play(path, recorded, level_path, session, options)
  if not session:start(level_path) then
    return STATUS.FAILED
  elseif not check_integrity(path, recorded, session.play.world.rate, options.seconds) then
    session:close()
    return STATUS.FAILED
  end
  return loop.run(session, options, options.seconds or math.huge)
end

---@param options nadir.internal.Options
---@return integer status the program's exit status
return function(options)
  local path = options.paths[1]
  local text, cause = files.read(path)
  if not text then
    output.say("cannot open %s", cause)
    return STATUS.USAGE
  elseif options.update and not system.real_path(path) then
    output.say("--update needs a file that it can replace, and %s is a pipe", path)
    return STATUS.USAGE
  elseif options.update and system.is_link(path) then
    path = files.canonical(path) -- The file is replaced, and the link stays.
  end
  local recorded, complaint = recording.read(text)
  if not recorded then
    output.say("%s: %s", path, complaint)
    return STATUS.FAILED
  end
  stand_in_for_host(recorded)
  local level_path = find_level(path, recorded)
  if not level_path then
    output.say("%s: its level, %s, is missing", path, recorded.given or recorded.shipped)
    return STATUS.FAILED
  end

  trust.add_recorded_project(level_path, path)
  apply_settings(recorded, options)
  local advice = ("'nadir replay %s --update' writes a current one"):format(terminal.quote(path))
  local replay = Replay.new(recorded, options.tolerance, not options.update and advice or nil)
  local session = Session.new {
    live = not options.headless,
    replay = replay,
    originals = resolve_file_keys(recorded, level_path),
    record = options.update and files.numbered(path, ".partial") or nil,
  }
  local status = play(path, recorded, level_path, session, options)
  if options.update then
    status = finish_update(path, recorded, session, status)
  elseif status == STATUS.OK and not replay.difference then
    output.say("%s", replay:describe_match(session.play.history.now))
  end
  if status ~= STATUS.OK then
    return status
  elseif options.hash then
    print(session.play.world:hash())
  end
  return replay.difference and not options.update and STATUS.FAILED or STATUS.OK
end
