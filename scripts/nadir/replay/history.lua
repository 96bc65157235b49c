-- A play's recent past: each tick's input and commands, and a checkpoint every so often. To reach
-- any tick, it restores the checkpoint before that tick and simulates forward from there.

local checkpoint = require "nadir.reload.checkpoint"
local input = require "nadir.input.input"
local output = require "nadir.util.output"
local recorded_commands = require "nadir.replay.recorded_commands"
local system = require "nadir.system"
local tracking = require "nadir.replay.tracking"

---All that is needed to run one tick again, and what came of it.
---@class nadir.internal.TickRecord
---@field commands nadir.internal.RecordedCommand[]? done just before the tick
---@field input nadir.internal.Sample
---@field dt number? the tick's duration. The levels of one play can differ in it
---@field ends_level boolean? whether the play changed level at the end of the tick
---@field tracked any[]? the things whose paths the ghost shows
---@field positions (nadir.Vec3|false)[]? where each of those was after the tick; false if destroyed
---@field hash string? the world's hash after the tick, if the record is from a recording
---@field path nadir.Vec3[]? where a recording says that the tracked things were after the tick

---@class nadir.internal.Keyframe: nadir.internal.Checkpoint
---@field tick integer the tick that comes next after it is restored

---Ticks are numbered from 0, at the start of the history.
---@class nadir.internal.History
---@field play nadir.internal.Play
---@field seconds number how much to keep. With 0, ticks are only passed on to the recorder
---@field budget number the most bytes that keyframes may take
---@field recorder nadir.internal.Recorder?
---@field ticks table<integer, nadir.internal.TickRecord>
---@field keyframes nadir.internal.Keyframe[] oldest first
---@field now integer the coming tick
---@field seekable integer the latest tick that `seek` can reach
---@field last integer where the recorded input ends. After a rewind, this is later than `now`
---@field pending nadir.internal.RecordedCommand[] the commands since the last tick
---@field current nadir.internal.TickRecord? the tick that has begun and not yet ended
---@field forced_input nadir.internal.Sample? recorded input that replaces the player's in this tick
---@field resimulating boolean whether the running tick is a repeat, which is not recorded
---@field next_keyframe integer the tick at which a keyframe is due
---@field bytes integer what the keyframes take
---@field is_over_budget boolean? whether the budget makes it keep less than `seconds`
---@field tracked any[]
local History = {}
History.__index = History

History.SECONDS, History.BUDGET = 30, 256 * 2 ^ 20

-- Simulated seconds between keyframes. They spread out, up to the longest interval, if saving them
-- would take more than this fraction of real time.
local INTERVAL, LONGEST_INTERVAL, KEYFRAME_TIME_FRACTION = 0.5, 5, 0.02

---@param play nadir.internal.Play
---@param seconds number
---@param budget number?
---@return nadir.internal.History
function History.new(play, seconds, budget)
  local fields = {
    play = play,
    seconds = seconds,
    budget = budget or History.BUDGET,
    ticks = {},
    keyframes = {},
    now = 0,
    seekable = 0,
    last = 0,
    pending = {},
    resimulating = false,
    next_keyframe = 0,
    bytes = 0,
    tracked = {},
  }
  local self = setmetatable(fields, History)
  if seconds > 0 then
    self:add_keyframe()
  end
  return self
end

---@return integer tick the earliest that `seek` can reach
function History:first()
  return self.keyframes[1].tick
end

---@param first integer
---@param last integer
---@return number seconds that pass from the start of tick `first` to the start of tick `last`
function History:seconds_between(first, last)
  -- Ticks of one length are counted and then multiplied, so that rounding errors do not add up.
  local seconds, start = 0, first
  for tick = first, last - 1 do
    local dt = self.ticks[tick].dt
    if tick == last - 1 or self.ticks[tick + 1].dt ~= dt then
      seconds, start = seconds + (tick + 1 - start) / (1 / dt), tick + 1
    end
  end
  return seconds
end

---@param seconds number negative for the past
---@return integer tick the one that is this long after the present, or the nearest that is kept
function History:tick_after(seconds)
  local tick, left = self.now, math.abs(seconds)
  local direction = seconds < 0 and -1 or 1
  while true do
    local record = self.ticks[math.min(tick, tick + direction)]
    if not record or left < record.dt / 2 then
      return tick
    end
    tick, left = tick + direction, left - record.dt
  end
end

---@return any[] tracked the player, if there is one
---@return (nadir.Vec3|false)[] positions
function History:tracked_positions()
  local player, positions = tracking.player_of(self.play), {}
  if player and (self.tracked[1] ~= player or self.tracked[2]) then
    self.tracked = { player }
  end
  for i, thing in ipairs(self.tracked) do
    positions[i] = thing.valid and thing.position
  end
  return self.tracked, positions
end

---@param index integer
function History:drop_keyframe(index)
  local dropped = table.remove(self.keyframes, index)
  self.bytes = self.bytes - dropped.bytes
  checkpoint.free(dropped)
end

---Saves a keyframe, and drops the oldest ones that are too old or over the budget.
function History:add_keyframe()
  local keyframes, rate, start = self.keyframes, self.play.world.rate, system.clock()
  local added = checkpoint.save(self.play, keyframes[#keyframes]) --[[@as nadir.internal.Keyframe]]
  added.tick, keyframes[#keyframes + 1], self.bytes = self.now, added, self.bytes + added.bytes
  self.tracked = tracking.choose(self.play)
  local interval = math.max(INTERVAL, (system.clock() - start) / KEYFRAME_TIME_FRACTION)
  self.next_keyframe = self.now + math.ceil(rate * math.min(interval, LONGEST_INTERVAL))

  while keyframes[2] do
    local is_too_old = self.play.time - keyframes[2].play.time >= self.seconds - 0.5 / rate
    if not is_too_old and self.bytes <= self.budget then
      break
    end
    self.is_over_budget = not is_too_old
    for tick = keyframes[1].tick, keyframes[2].tick - 1 do
      self.ticks[tick] = nil
    end
    self:drop_keyframe(1)
  end
end

function History:begin_tick()
  if not self.resimulating then
    local sample = self.forced_input or input.sample(self.play.input)
    local commands = self.pending[1] and self.pending or nil
    self.current = { commands = commands, input = sample, dt = self.play.world.dt }
  end
end

---Stores the tick that has just ended. If the player gave its input, that replaces whatever came
---after this point before a rewind.
---@param record nadir.internal.TickRecord
function History:store(record)
  local now = self.now
  while self.keyframes[#self.keyframes].tick >= now do
    self:drop_keyframe(#self.keyframes)
  end
  for tick = now, self.forced_input and 0 or self.last do
    self.ticks[tick] = nil
  end
  record.tracked, record.positions = self:tracked_positions()
  self.ticks[now - 1], self.seekable = record, now
  self.last = self.forced_input and math.max(self.last, now) or now

  -- A reload or a change of level is too slow to repeat in every frame of a rewind, so a keyframe
  -- follows it at once.
  local reloaded = record.ends_level
  for _, command in ipairs(record.commands or {}) do
    reloaded = reloaded or command[1] == "reload" or command[1] == "restart"
  end
  if reloaded or now >= self.next_keyframe then
    self:add_keyframe()
  end
end

---@param ends_level boolean? whether the play has just changed level
function History:end_tick(ends_level)
  local record = self.current
  if self.resimulating or not record then
    return
  end
  self.current, self.pending, self.now = nil, {}, self.now + 1
  record.ends_level = ends_level
  if self.recorder then
    self.recorder:add(self.now - 1, record, self.play.world)
  end
  if self.seconds > 0 then
    self:store(record)
  end
end

---@param record nadir.internal.TickRecord
---@param with_edits boolean whether to repeat the commands that change code or tuning
---@param run_command fun(play: nadir.internal.Play, command: nadir.internal.RecordedCommand)
function History:run_tick(record, with_edits, run_command)
  local play = self.play
  for _, command in ipairs(record.commands or {}) do
    if with_edits or not recorded_commands.IS_EDIT[command[1]] then
      run_command(play, command)
    end
  end
  input.play_back(play.input, record.input, not self.resimulating)
  self.forced_input = record.input
  local ok, message = pcall(play.world.step, play.world)
  input.play_back(play.input, nil)
  self.forced_input = nil
  if not ok then
    error(message, 0)
  end
end

---Takes a real tick, with a record's input and commands instead of the player's.
---@param record nadir.internal.TickRecord
---@param with_edits boolean
function History:play_tick(record, with_edits)
  self:run_tick(record, with_edits, recorded_commands.perform)
end

---Repeats a tick without recording it, and without printing anything.
---@param record nadir.internal.TickRecord
---@param with_edits boolean
function History:resimulate(record, with_edits)
  local _ <close> = output.mute()
  self.resimulating = true
  local ok, message = pcall(self.run_tick, self, record, with_edits, recorded_commands.apply)
  self.resimulating = false
  if not ok then
    error(message, 0)
  end
end

---@param tick integer
---@return nadir.internal.Keyframe keyframe the last one at or before the tick, or else the first
function History:keyframe_for(tick)
  local index = #self.keyframes
  while index > 1 and self.keyframes[index].tick > tick do
    index = index - 1
  end
  return self.keyframes[index]
end

---Puts the play just before a tick, or as near to it as is kept, with the code that it had then.
---@param tick integer
function History:seek(tick)
  local play, keyframe = self.play, self:keyframe_for(math.min(tick, self.seekable))
  play.newest = play.newest or { edits = play.modules.edits, overrides = play.modules.overrides }
  checkpoint.restore(play, keyframe)
  input.finish(play.input, false)
  self.now, self.pending, self.current = keyframe.tick, {}, nil
  self.next_keyframe =
    math.min(self.next_keyframe, self.now + math.ceil(INTERVAL * play.world.rate))
  while self.now < math.min(tick, self.seekable) do
    self:resimulate(self.ticks[self.now], true)
    self.now = self.now + 1
  end
end

---Undoes a tick that an error left half done. It does nothing if the undo would not be exact.
function History:undo_failed_tick()
  local pending = self.pending
  if self.current and self.recorder then
    self.recorder:add(self.now, self.current)
  end
  if self.current and self.seconds > 0 and not self:keyframe_for(self.now).inexact then
    local _ <close> = output.mute()
    self:seek(self.now)
    for _, command in ipairs(pending) do
      recorded_commands.perform(self.play, command)
    end
  end
end

---Frees the keyframes.
function History:close()
  while self.keyframes[1] do
    self:drop_keyframe(1)
  end
end

return History
