-- The format of a recording, and reading one. See docs/formats.md.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local core = require "nadir.core"
local files = require "nadir.util.files"
local literal = require "nadir.util.literal"
local mount = require "nadir.loader.mount"
local recorded_commands = require "nadir.replay.recorded_commands"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

---@class nadir.internal.Recording
---@field level string? the level's path from the recording's folder
---@field given string? the level's path as the command line gave it
---@field shipped string? the level's name instead, if it is a shipped one
---@field version integer of the format
---@field revision integer of the simulation that made it
---@field rate number
---@field seed integer
---@field values table<string, nadir.internal.TuningValue> the tunables' values at the start
---@field originals table<string, string> the first text of each file that was edited, by its key
---@field has_host_files boolean? whether the project's files came from a host's loader
---@field host_functions string[] the names of the host's functions
---@field build_answers [string, string][] their names and answers, in the first `build`
---@field ticks nadir.internal.TickRecord[] from tick 0
---@field failed boolean? whether the last tick ended in an error
---@field ended boolean? whether the file is whole
---@field damaged_at integer? the first line that cannot be trusted

local recording = {}

recording.SIGNATURE, recording.VERSION = "nadir-recording", 3

local SHIPPED = "shipped:"
local NOTHING = {}

-- The types of each line's fields, in the letters that commands use. "i" is a whole number.
local FIELDS = check.merge(recorded_commands.ARGUMENTS, {
  level = "ss",
  shipped = "s",
  revision = "i",
  rate = "n",
  seed = "i",
  set = "sv",
  original = "ss",
  host_files = "",
  host_function = "s",
  build_answer = "ss",
  player = "i",
  action = "sn",
  press = "sn",
  motion = "sn",
  view = "nnnn",
  blind = "",
  path = "nnn",
  tick = "is",
  fail = "i",
  restore = "i",
  ["end"] = "",
})

---@param kind string
---@param ... any
---@return string line
function recording.line(kind, ...)
  local fields = { kind, ... }
  for i = 2, #fields do
    fields[i] = type(fields[i]) == "string"
        and '"' .. fields[i]:gsub("[%c%%]", function(character)
          return ("%%%02X"):format(character:byte())
        end)
      or literal(fields[i])
  end
  return table.concat(fields, "\t") .. "\n"
end

---The name under which a recording stores a file. It stays valid if the project or Nadir is moved.
---@param level string the level's path
---@param path string the file's real path
---@return string key
function recording.key_of(level, path)
  local name = shipped.name_of(path)
  -- No relative path leads into or out of a mounted folder.
  local is_absolute = mount.is_virtual(level) or mount.is_virtual(path)
  return name and SHIPPED .. name
    or is_absolute and path
    or files.relative(files.folder_of(level), path)
end

---The inverse of `key_of`.
---@param level string the level's path
---@param key string
---@return string path
function recording.path_of(level, key)
  local path = key:sub(1, #SHIPPED) == SHIPPED and shipped.path_of(key:sub(#SHIPPED + 1))
    or key:find "^/" and key
    or files.folder_of(level) .. key
  return files.canonical(path)
end

---@param text string
---@param wanted string
---@return any value nil if the text is not of that type
local function read_field(text, wanted)
  if text:sub(1, 1) == '"' then
    return (wanted == "s" or wanted == "v")
        and text:sub(2):gsub("%%(%x%x)", function(digits)
          return string.char(tonumber(digits, 16))
        end)
      or nil
  elseif wanted == "v" and (text == "true" or text == "false") then
    return text == "true"
  end
  local number = wanted ~= "s" and tonumber(text)
  local fits = number and number - number == 0 and (wanted ~= "i" or math.type(number) == "integer")
  return fits and number or nil
end

---@param line string
---@return any[]? fields the kind, then its values; nil if the line is malformed
local function read_line(line)
  local next_field = (line .. "\t"):gmatch "([^\t]*)\t"
  local fields = { next_field() }
  for wanted in (FIELDS[fields[1]] or "?"):gmatch "." do
    local value = read_field(next_field() or "", wanted)
    if value == nil or wanted == "?" then
      return nil
    end
    fields[#fields + 1] = value
  end
  return not next_field() and fields or nil
end

---A tick that a `restore` line can go back to, even after a rewind has dropped it.
---@class nadir.internal.TakenTick
---@field record nadir.internal.TickRecord
---@field count integer how many ticks lead up to it, with itself
---@field previous nadir.internal.TakenTick?

---The state of the parser.
---@class nadir.internal.RecordingParser
---@field read nadir.internal.Recording
---@field taken nadir.internal.TakenTick[] one for each `tick` line so far
---@field taken_as table<nadir.internal.TickRecord, nadir.internal.TakenTick>
---@field coming nadir.internal.TickRecord the tick whose lines are being read
---@field sample nadir.internal.Sample the coming tick's input of the player whose lines these are
---@field has_own_values table<nadir.internal.Sample, true> the rest share the last tick's `values`

---@param sample nadir.internal.Sample
---@return nadir.internal.Sample following with all that lasts until a line changes it
local function carry_over(sample)
  local following = { values = sample.values, view = sample.view }
  for number, other in pairs(sample.others or NOTHING) do
    following.others = following.others or {}
    following.others[number] = carry_over(other)
  end
  return following
end

---@param parser nadir.internal.RecordingParser
---@param number integer
---@return boolean ok
local function select_player(parser, number)
  if number < 2 or number > actions.MOST_PLAYERS then
    return false
  end
  local first = parser.coming.input
  first.others = first.others or {}
  first.others[number] = first.others[number] or { values = NOTHING }
  parser.sample = first.others[number]
  return true
end

---@param parser nadir.internal.RecordingParser
---@param number integer
---@param hash string?
---@return boolean ok
local function end_tick(parser, number, hash)
  local ticks, record = parser.read.ticks, parser.coming
  if number < 0 or number > #ticks then
    return false
  end
  for later = #ticks, number + 1, -1 do -- A repeated number means a rewind.
    ticks[later] = nil
  end
  record.hash, ticks[number + 1], parser.read.failed = hash ~= "" and hash or nil, record, not hash
  if hash then
    local taken = { record = record, count = number + 1, previous = parser.taken_as[ticks[number]] }
    parser.taken[#parser.taken + 1], parser.taken_as[record] = taken, taken
  end
  parser.coming = { input = carry_over(record.input) }
  parser.sample, parser.has_own_values = parser.coming.input, {}
  return true
end

---Makes the ticks those that led up to the end of an earlier one.
---@param parser nadir.internal.RecordingParser
---@param serial integer which `tick` line ended it, from 1. With 0, it is the start
---@return boolean ok
local function restore(parser, serial)
  local ticks = parser.read.ticks
  local taken = parser.taken[serial] ---@type nadir.internal.TakenTick?
  if not taken and serial ~= 0 then
    return false
  end
  for later = #ticks, (taken and taken.count or 0) + 1, -1 do
    ticks[later] = nil
  end
  while taken and ticks[taken.count] ~= taken.record do
    ticks[taken.count], taken = taken.record, taken.previous
  end
  parser.read.failed = false
  return true
end

---@param parser nadir.internal.RecordingParser
---@param fields any[]
---@return boolean ok
local function apply_line(parser, fields)
  local read, sample, kind, first, second = parser.read, parser.sample, table.unpack(fields)
  if kind == "tick" or kind == "fail" then
    return end_tick(parser, first, second)
  elseif kind == "restore" then
    return restore(parser, first)
  elseif kind == "player" then
    return select_player(parser, first)
  elseif kind == "action" then
    if not parser.has_own_values[sample] then
      sample.values, parser.has_own_values[sample] = check.merge(sample.values), true
    end
    sample.values[first] = second ~= 0 and second or nil
  elseif kind == "press" or kind == "motion" then
    local group = kind == "press" and "presses" or kind
    sample[group] = sample[group] or {}
    sample[group][first] = second
  elseif kind == "view" or kind == "blind" then
    sample.view = first and { table.unpack(fields, 2) }
    return not first or math.abs(first ^ 2 + second ^ 2 + fields[4] ^ 2 + fields[5] ^ 2 - 1) < 0.01
  elseif kind == "path" then
    parser.coming.path = parser.coming.path or {}
    table.insert(parser.coming.path, core.vec3(table.unpack(fields, 2)))
  elseif recorded_commands.ARGUMENTS[kind] then
    parser.coming.commands = parser.coming.commands or {}
    table.insert(parser.coming.commands, fields)
  elseif kind == "set" or kind == "original" then
    (kind == "set" and read.values or read.originals)[first] = second
  elseif kind == "host_files" then
    read.has_host_files = true
  elseif kind == "host_function" then
    table.insert(read.host_functions, first)
  elseif kind == "build_answer" then
    table.insert(read.build_answers, { first, second })
  elseif kind == "end" then
    read.ended = true
  else
    read[kind], read.given = first, second or read.given
  end
  return true
end

---@param text string
---@return integer? version
---@return string? complaint
local function read_version(text)
  local version = tonumber(text:match("^" .. recording.SIGNATURE:gsub("%-", "%%-") .. " (%d+)\n"))
  if not version and recording.SIGNATURE:sub(1, #text) == text:gsub(" %d*$", "") then
    return nil, text == "" and "the file is empty" or "the recording is cut off in its first line"
  elseif not version or version < 1 then
    return nil, "this is not a recording: those are made by 'nadir run --record'"
  elseif version > recording.VERSION then
    local format = "this recording is of version %.0f, and this Nadir reads up to %d: update Nadir"
    return nil, format:format(version, recording.VERSION)
  end
  return math.tointeger(version)
end

---Reads a recording, up to its last check line that is correct.
---@param text string
---@return nadir.internal.Recording?
---@return string? complaint
function recording.read(text)
  text = text:gsub("^\239\187\191", ""):gsub("\r\n", "\n")
  local version, complaint = read_version(text)
  if not version then
    return nil, complaint
  end
  local read = { version = version, values = {}, originals = {}, ticks = {} } ---@type any
  read.host_functions, read.build_answers = {}, {}
  -- Version 1 has no line for the revision, since there was only one.
  read.revision = version == 1 and 1 or nil
  local sample = { values = NOTHING }
  local parser = {
    read = read,
    coming = { input = sample },
    sample = sample,
    has_own_values = {},
    taken = {},
    taken_as = {},
  }
  local start, number, digest = 1, 0, nil
  while not read.ended and not read.damaged_at do
    local stop, last, stated = text:find("\ncheck\t(%x+)%f[\n\0]\n?", start)
    if not stop or #stated < 16 and last == #text then
      break
    end
    local block = text:sub(start, stop)
    digest = system.digest(block, digest)
    read.damaged_at = ("%016x"):format(digest) ~= stated and number + 1 or nil
    for line in (read.damaged_at and "" or block):gmatch "([^\n]*)\n" do
      number = number + 1
      local fields = number > 1 and read_line(line)
      if number > 1 and not (fields and apply_line(parser, fields)) then
        read.damaged_at = number
        break
      end
    end
    start, number = last + 1, number + 1
  end
  if read.ended and not read.damaged_at and text:find("%S", start) then
    read.damaged_at = number + 1
  end
  if not ((read.level or read.shipped) and read.revision and read.seed and read.rate) then
    return nil,
      ("the recording is %s in its first lines"):format(read.damaged_at and "damaged" or "cut off")
  elseif read.rate < 10 or read.rate > 1000 then
    return nil, ("the recording is damaged: its rate is %g"):format(read.rate)
  end
  return read
end

return recording
