-- Writes a recording as it is played.

local actions = require "nadir.input.actions"
local core = require "nadir.core"
local files = require "nadir.util.files"
local host_functions = require "nadir.replay.host_functions"
local input = require "nadir.input.input"
local mount = require "nadir.loader.mount"
local native = require "nadir.native"
local output = require "nadir.util.output"
local recording = require "nadir.replay.recording"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local tracking = require "nadir.replay.tracking"

---@class nadir.internal.Recorder
---@field file file*
---@field path string? nil for a temporary file, which holds no hashes or paths
---@field play nadir.internal.Play
---@field lines string[] those not yet written, which the next check line will cover
---@field digest integer? of all the lines written so far
---@field flushed number the clock at the last write
---@field last nadir.internal.Sample the last tick's input. Only changes are written
---@field edited table<string, true> the files whose original text has been written
---@field failure string? why writing stopped
local Recorder = {}
Recorder.__index = Recorder

-- Scripts can reach a recorder's methods, so the function that opens a file is kept apart from
-- them.
local recorder = {}

-- Lines are written after this many seconds or this many lines, so a killed process loses no more.
local FLUSH_TIME, FLUSH_LINES = 0.25, 60

-- A path has this many samples in a simulated second, each rounded to a tenth of a millimetre.
local PATH_RATE, PATH_FORMAT = 10, "path\t%.4f\t%.4f\t%.4f\n"

local NOTHING = {}

---@param path string
---@return boolean
local function holds_something_else(path)
  local file <close> = not path:find "^/dev/[^/]*$" and io.open(path, "rb") or nil
  local start = file and file:read(#recording.SIGNATURE + 3)
  return start ~= nil and not start:find(recording.SIGNATURE, 1, true)
end

---@param play nadir.internal.Play it must not have taken a tick yet
---@param path string?
---@return nadir.internal.Recorder?
---@return string? failure
function recorder.open(play, path)
  local file, cause
  if path and holds_something_else(path) then
    return nil, path .. " is not a recording, so it is left as it is"
  elseif path then
    file, cause = io.open(path, "w+b")
  else
    file, cause = io.tmpfile()
  end
  if not file then
    return nil, "cannot write " .. (path and "" or "a temporary file: ") .. cause
  end
  local first_line = ("%s %d\n"):format(recording.SIGNATURE, recording.VERSION)
  local self = setmetatable({
    file = file,
    path = path,
    play = play,
    lines = { first_line },
    flushed = 0,
    last = input.IDLE_SAMPLE,
    edited = {},
  }, Recorder)
  local level, seed, rate = tostring(play.first_source), native.get_defaults()
  if shipped.name_of(level) then
    self:write("shipped", shipped.name_of(level))
  else
    self:write("level", files.relative(files.folder_of(path or ""), level), level)
  end
  self:write("revision", core.simulation_revision)
  self:write("rate", rate)
  self:write("seed", seed)
  for name, override in pairs(play.modules.overrides) do
    self:write("set", name, override.value)
  end
  self:write_host()
  self:flush()
  return self
end

---@param kind string
---@param ... any
function Recorder:write(kind, ...)
  self.lines[#self.lines + 1] = recording.line(kind, ...)
end

---Writes what a replay needs of the host, if there is one, to start the level without it.
function Recorder:write_host()
  if mount.has(mount.HOST) then
    self:write "host_files"
    self:write_host_files()
  end
  for _, name in ipairs(host_functions.names) do
    self:write("host_function", name)
  end
  for _, answer in ipairs(host_functions.build_answers[self.play] or NOTHING) do
    self:write("build_answer", table.unpack(answer))
  end
end

---Writes each file that has come from the host's loader, unless it has been written already.
function Recorder:write_host_files()
  for path, text in pairs(self.play.modules.originals) do
    if not self.edited[path] and path:sub(1, #mount.HOST) == mount.HOST then
      self.edited[path] = true
      self:write("original", path, text)
    end
  end
end

function Recorder:flush()
  local block = table.concat(self.lines)
  self.lines, self.flushed = {}, system.clock()
  if block == "" or self.failure then
    return
  end
  self.digest = system.digest(block, self.digest)
  local ok, cause = self.file:write(block, ("check\t%016x\n"):format(self.digest))
  if ok then
    ok, cause = self.file:flush()
  end
  if not ok then
    self.failure = ("cannot write %s: %s"):format(self.path or "a temporary file", cause)
    output.say("%s. Play goes on, but is no longer recorded", self.failure)
  end
end

function Recorder:flush_if_due()
  if #self.lines >= FLUSH_LINES or system.clock() - self.flushed >= FLUSH_TIME then
    self:flush()
  end
end

---@param command nadir.internal.RecordedCommand
function Recorder:write_command(command)
  if command[1] ~= "file" and command[1] ~= "remove" then
    return self:write(table.unpack(command))
  end
  local key = recording.key_of(self.play.first_source --[[@as string]], command[2])
  if not self.edited[key] then
    self.edited[key] = true
    self:write("original", key, self.play.modules.originals[command[2]])
  end
  self:write(command[1], key, table.unpack(command, 3))
end

---@param sample nadir.internal.Sample one player's input
---@param last nadir.internal.Sample that player's input in the tick before
function Recorder:write_player_input(sample, last)
  local before, values = last.values, sample.values
  if values ~= before then
    for action in pairs(before) do
      if not values[action] then
        self:write("action", action, 0)
      end
    end
    for action, value in pairs(values) do
      if value ~= before[action] or math.type(value) ~= math.type(before[action]) then
        self:write("action", action, value)
      end
    end
  end
  for action, value in next, sample.presses or NOTHING do
    self:write("press", action, value)
  end
  for control, amount in next, sample.motion or NOTHING do
    self:write("motion", control, amount)
  end
  if sample.view ~= last.view then
    self:write(sample.view and "view" or "blind", table.unpack(sample.view or NOTHING))
  end
end

---@param sample nadir.internal.Sample
function Recorder:write_input(sample)
  local last, lines = self.last, self.lines
  self:write_player_input(sample, last)
  for number = 2, (sample.others or last.others) and actions.MOST_PLAYERS or 1 do
    local count = #lines
    self:write_player_input(input.sample_of(sample, number), input.sample_of(last, number))
    if #lines > count then
      table.insert(lines, count + 1, recording.line("player", number))
    end
  end
  self.last = sample
end

---Writes all that went into a tick.
---@param record nadir.internal.TickRecord
function Recorder:write_record(record)
  if mount.has(mount.HOST) then
    self:write_host_files()
  end
  for _, command in ipairs(record.commands or NOTHING) do
    self:write_command(command)
  end
  self:write_input(record.input)
end

---Notes that the play has gone to a checkpoint, which may lie on a branch that it had left.
---@param serial integer how many ticks had been added without an error when that was made
function Recorder:add_restore(serial)
  self:write("restore", serial)
end

---@param tick integer
---@param record nadir.internal.TickRecord
---@param world nadir.World? after the tick, or nil if the tick ended in an error
function Recorder:add(tick, record, world)
  self:write_record(record)
  if world and self.path and tick % math.ceil(world.rate / PATH_RATE) == 0 then
    for _, position in ipairs(tracking.positions(self.play)) do
      self.lines[#self.lines + 1] = PATH_FORMAT:format(position:unpack())
    end
  end
  if world then
    self:write("tick", tick, self.path and world:hash() or "")
  else
    self:write("fail", tick)
  end
  self:flush_if_due()
end

---@return string text all that has been recorded so far
function Recorder:text()
  self:flush()
  self.file:seek "set"
  local text = self.file:read "a" or ""
  self.file:seek "end"
  return text
end

function Recorder:close()
  self:write "end"
  self:flush()
  self.file:close()
end

return recorder
