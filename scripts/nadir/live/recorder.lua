-- Writes a recording as it is played.

local files = require "nadir.files"
local host = require "nadir.host"
local native = require "nadir.native"
local output = require "nadir.output"
local recording = require "nadir.live.recording"

---@class nadir.internal.Recorder
---@field file file*
---@field path string? with none, the file is temporary and holds no hashes
---@field play nadir.internal.Play
---@field lines string[] since the last check
---@field digest integer? of all before that
---@field flushed number when that was
---@field last nadir.internal.Sample
---@field edited table<string, true>
---@field failure string?
local Recorder = {}
Recorder.__index = Recorder

-- Scripts can reach a recorder's methods, so what opens a file is not one of them.
local recorder = {}

-- What a killed process may lose: this many seconds, or this many lines.
local FLUSH_TIME, FLUSH_LINES = 0.25, 60

local NOTHING = {}

---@param path string
---@return boolean
local function holds_something_else(path)
  local file <close> = not path:find "^/dev/[^/]*$" and io.open(path, "rb") or nil
  local start = file and file:read(#recording.SIGNATURE + 3)
  return start ~= nil and not start:find(recording.SIGNATURE, 1, true)
end

---@param play nadir.internal.Play which has yet to take a tick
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
    last = { values = NOTHING },
    edited = {},
  }, Recorder)
  local level, seed, rate = tostring(play.source), native.defaults()
  if files.shipped(level) then
    self:write("shipped", files.shipped(level))
  else
    self:write("level", files.relative(files.folder_of(path or ""), level), level)
  end
  self:write("rate", rate)
  self:write("seed", seed)
  for name, override in pairs(play.modules.overrides) do
    self:write("set", name, override.value)
  end
  self:flush()
  return self
end

---@param kind string
---@param ... any
function Recorder:write(kind, ...)
  self.lines[#self.lines + 1] = recording.line(kind, ...)
end

function Recorder:flush()
  local block = table.concat(self.lines)
  self.lines, self.flushed = {}, host.clock()
  if block == "" or self.failure then
    return
  end
  self.digest = host.digest(block, self.digest)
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
  if #self.lines >= FLUSH_LINES or host.clock() - self.flushed >= FLUSH_TIME then
    self:flush()
  end
end

---@param act nadir.internal.Act
function Recorder:write_act(act)
  if act[1] ~= "file" and act[1] ~= "remove" then
    return self:write(table.unpack(act))
  end
  local key = recording.key_of(self.play.source --[[@as string]], act[2])
  if not self.edited[key] then
    self.edited[key] = true
    self:write("original", key, self.play.modules.originals[act[2]])
  end
  self:write(act[1], key, table.unpack(act, 3))
end

---@param sample nadir.internal.Sample
function Recorder:write_input(sample)
  local before, values = self.last.values, sample.values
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
  if sample.view ~= self.last.view then
    self:write(sample.view and "view" or "blind", table.unpack(sample.view or NOTHING))
  end
  self.last = sample
end

---@param tick integer
---@param entry nadir.internal.Entry
---@param world nadir.World? as the tick left it; with none, the tick ended in an error
function Recorder:add(tick, entry, world)
  for _, act in ipairs(entry.acts or NOTHING) do
    self:write_act(act)
  end
  self:write_input(entry.input)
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
