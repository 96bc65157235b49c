-- A play's recent past: each tick's input and commands, and a checkpoint every so often. To reach
-- any tick, it restores the checkpoint before that tick and simulates forward from there.

local EarlyTicks = require "nadir.replay.early_ticks"
local Keyframes = require "nadir.replay.keyframes"
local checked_return = require "nadir.replay.checked_return"
local checkpoint = require "nadir.reload.checkpoint"
local input = require "nadir.input.input"
local likely_cause = require "nadir.replay.likely_cause"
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
---@field serial integer? counts the ticks that were taken, including those that were rewound over
---@field known_hash string? the world's hash after the tick, if there was time to compute it
---@field hash string? the world's hash after the tick, if the record is from a recording
---@field path nadir.Vec3[]? where a recording says that the tracked things were after the tick

---A place between two ticks.
---@class nadir.internal.HistoryPosition
---@field tick integer the tick that comes next
---@field serial integer that of the tick before, or 0 at the start
---@field input nadir.internal.Sample that of the tick before
---@field pending nadir.internal.RecordedCommand[] the commands that have been done since that tick

---@class nadir.internal.Keyframe: nadir.internal.Checkpoint, nadir.internal.HistoryPosition

---Ticks are numbered from 0, at the start of the history.
---@class nadir.internal.History
---@field play nadir.internal.Play
---@field seconds number how much to keep. With 0, ticks are only passed on to the recorder
---@field budget number the most bytes that it may take
---@field recorder nadir.internal.Recorder?
---@field ticks table<integer, nadir.internal.TickRecord>
---@field keyframes nadir.internal.Keyframes
---@field early_ticks nadir.internal.EarlyTicks? nil if they do not reach back to the start
---@field now integer the coming tick
---@field seekable integer the latest tick that `seek` can reach
---@field last integer where the recorded input ends. After a rewind, this is later than `now`
---@field hashes_hold_until integer the known hashes of later ticks are from before an edit
---@field difference string? says that the last rewind was not exact, and why
---@field difference_tick integer? when that was found
---@field ticks_taken integer
---@field serial integer that of the tick before `now`
---@field last_input nadir.internal.Sample that of the tick before `now`
---@field pending nadir.internal.RecordedCommand[] the commands since the last tick
---@field current nadir.internal.TickRecord? the tick that has begun and not yet ended
---@field forced_input nadir.internal.Sample? recorded input that replaces the player's in this tick
---@field resimulating boolean whether the running tick is a repeat, which is not recorded
---@field next_keyframe integer the tick at which a keyframe is due
---@field next_hash integer the tick at which a hash is due
---@field bytes number about what it took when the last keyframe was added
---@field is_over_budget boolean? whether the budget makes it keep less than `seconds`
---@field tracked any[]
local History = {}
History.__index = History

History.SECONDS, History.BUDGET = 30, 256 * 2 ^ 20

-- Simulated seconds between keyframes. They spread out, up to the longest interval, if saving them
-- would take more than this fraction of real time. So do the hashes, from one in each tick.
local INTERVAL, LONGEST_INTERVAL, TIME_FRACTION = 0.5, 5, 0.02

-- A seek repeats many ticks in one frame. At its usual 100, Lua's collector would sweep the whole
-- heap within two or three such frames, which would jerk.
local SEEK_STEP_MULTIPLIER = 12

-- The early ticks are dropped if they take more than this fraction of the budget.
local EARLY_TICKS_FRACTION = 1 / 8

---@param multiplier integer
---@return integer previous
local function set_step_multiplier(multiplier)
  -- The newer option, "incremental", does not return the old value.
  ---@diagnostic disable-next-line: param-type-mismatch
  return collectgarbage("setstepmul", multiplier) --[[@as integer]]
end

---@type nadir.internal.HistoryPosition
local START = { tick = 0, serial = 0, input = input.IDLE_SAMPLE, pending = {} }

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
    keyframes = Keyframes.new(),
    early_ticks = seconds > 0 and play.tick == 0 and EarlyTicks.new(play) or nil,
    now = 0,
    seekable = 0,
    last = 0,
    hashes_hold_until = 0,
    ticks_taken = 0,
    serial = START.serial,
    last_input = START.input,
    pending = {},
    resimulating = false,
    next_keyframe = 0,
    next_hash = 0,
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

---Saves the play as it is now, without adding that to the history.
---@param earlier nadir.internal.Checkpoint? whatever has not changed since is shared with this
---@return nadir.internal.Keyframe
function History:save_keyframe(earlier)
  local saved = checkpoint.save(self.play, earlier) --[[@as nadir.internal.Keyframe]]
  saved.tick, saved.serial, saved.input = self.now, self.serial, self.last_input
  saved.pending = table.move(self.pending, 1, #self.pending, 1, {})
  return saved
end

---Forgets the ticks before the second keyframe, except for their input.
function History:drop_oldest()
  local early = self.early_ticks
  for tick = self.keyframes[1].tick, self.keyframes[2].tick - 1 do
    if early then
      early:add(self.ticks[tick])
    end
    self.ticks[tick] = nil
  end
  if early and early.bytes > EARLY_TICKS_FRACTION * self.budget then
    self.early_ticks = nil
  end
  self.keyframes:drop(1)
end

---Saves a keyframe, and drops the oldest ones that are too old or over the budget.
function History:add_keyframe()
  local keyframes, rate, start = self.keyframes, self.play.world.rate, system.clock()
  keyframes:add(self:save_keyframe(keyframes[#keyframes]))
  self.tracked = tracking.choose(self.play)
  local interval = math.max(INTERVAL, (system.clock() - start) / TIME_FRACTION)
  self.next_keyframe = self.now + math.ceil(rate * math.min(interval, LONGEST_INTERVAL))

  while true do
    self.bytes = keyframes.bytes + (self.early_ticks and self.early_ticks.bytes or 0)
    local second = keyframes[2]
    local is_too_old = second and self.play.time - second.play.time >= self.seconds - 0.5 / rate
    if not second or not is_too_old and self.bytes <= self.budget then
      break
    end
    self.is_over_budget = not is_too_old
    self:drop_oldest()
  end
end

function History:begin_tick()
  if not self.resimulating then
    local sample = self.forced_input or input.sample(self.play.input)
    local commands = self.pending[1] and self.pending or nil
    self.current = { commands = commands, input = sample, dt = self.play.world.dt }
  end
end

---@param a nadir.internal.RecordedCommand[]?
---@param b nadir.internal.RecordedCommand[]?
---@return boolean
local function are_same_commands(a, b)
  for i = 1, math.max(a and #a or 0, b and #b or 0) do
    if not (a and b and a[i] == b[i]) then
      return false
    end
  end
  return true
end

---Notes the world's hash after the tick that has just ended. If that tick repeats an earlier one,
---it must give the same hash again.
---@param record nadir.internal.TickRecord
---@param replaced nadir.internal.TickRecord? the record that this tick had before a rewind
function History:note_hash(record, replaced)
  local now, world = self.now, self.play.world
  local is_repeat = replaced
    and now <= self.hashes_hold_until
    and record.input == replaced.input
    and are_same_commands(record.commands, replaced.commands)
  local known = is_repeat and replaced and replaced.known_hash
  if known or now >= self.next_hash then
    local start = system.clock()
    record.known_hash = world:hash()
    self.next_hash = now + math.ceil((system.clock() - start) / TIME_FRACTION * world.rate)
  end
  if known and known ~= record.known_hash then
    self:report_difference(now)
  elseif not is_repeat then
    self.hashes_hold_until = now
  end
end

---Tells the user that the same input has given another result.
---@param tick integer the first at whose start the world was found to differ
function History:report_difference(tick)
  local format =
    "the rewind is not exact: the same input gave another result by tick %d. Likely cause: %s"
  self.difference = format:format(tick, likely_cause(self.play, self.keyframes:last_at(tick)))
  self.hashes_hold_until, self.difference_tick = self.now, self.now
  output.say("%s", self.difference)
end

---Stores the tick that has just ended. If the player gave its input, that replaces whatever came
---after this point before a rewind.
---@param record nadir.internal.TickRecord
function History:store(record)
  local now = self.now
  self:note_hash(record, self.ticks[now - 1])
  self.keyframes:drop_from(now)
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
  self.ticks_taken = self.ticks_taken + 1
  self.serial, self.last_input = self.ticks_taken, record.input
  record.ends_level, record.serial = ends_level, self.serial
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
  for i, command in ipairs(record.commands or {}) do
    -- A checkpoint that was made after some of the tick's commands has those done already.
    local is_done = self.pending[i] == command
    if not is_done and (with_edits or not recorded_commands.IS_EDIT[command[1]]) then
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

---Puts the play at a keyframe.
---@param keyframe nadir.internal.Keyframe|false false builds the first level again
function History:restore(keyframe)
  local play = self.play
  play.newest = play.newest or { edits = play.modules.edits, overrides = play.modules.overrides }
  if keyframe then
    checkpoint.restore(play, keyframe)
  else
    assert(self.early_ticks):start_again()
  end
  self:take_position(keyframe or START)
  -- The view lasts from tick to tick, so it goes back too. Presses that are waiting are dropped.
  input.play_back(play.input, self.last_input)
  input.play_back(play.input, nil)
  input.finish(play.input, false)
end

---@param position nadir.internal.HistoryPosition
function History:take_position(position)
  self.now, self.serial, self.last_input = position.tick, position.serial, position.input
  self.pending, self.current = table.move(position.pending, 1, #position.pending, 1, {}), nil
  self.next_keyframe =
    math.min(self.next_keyframe, self.now + math.ceil(INTERVAL * self.play.world.rate))
  self.next_hash = math.min(self.next_hash, self.next_keyframe, self.now)
end

---Repeats the ticks up to one, and stops early at a hash that differs from the first time.
---@param tick integer
---@param deadline number? the clock's time at which to give up
---@return boolean arrived
function History:run_to(tick, deadline)
  while self.now < tick do
    local record = self.ticks[self.now] or assert(self.early_ticks).ticks[self.now]
    self:resimulate(record, true)
    self.pending = self.pending[1] and {} or self.pending
    self.now, self.serial, self.last_input = self.now + 1, record.serial, record.input
    local known = self.now <= self.hashes_hold_until and record.known_hash
    if known and known ~= self.play.world:hash() or deadline and system.clock() > deadline then
      return false
    end
  end
  return true
end

---Puts the play just before a tick, or as near to it as is kept, with the code that it had then.
---This is the quick way, for scrubbing: it does nothing about a hash that differs.
---@param tick integer
function History:seek(tick)
  local step_multiplier = set_step_multiplier(SEEK_STEP_MULTIPLIER)
  local _ <close> = setmetatable({}, {
    __close = function()
      set_step_multiplier(step_multiplier)
    end,
  })
  tick = math.min(tick, self.seekable)
  self:restore(self.keyframes:last_at(tick))
  while self.now < tick do
    self:run_to(tick)
  end
end

-- Like `seek`, but it checks the result, and tries harder or tells the user if that is wrong.
History.return_to = checked_return

---Undoes a tick that an error left half done.
function History:undo_failed_tick()
  local pending = self.pending
  if self.current and self.recorder then
    self.recorder:add(self.now, self.current)
  end
  if self.current and self.seconds > 0 then
    local _ <close> = output.mute()
    self:return_to(self.now)
    for i = #self.pending + 1, #pending do
      recorded_commands.perform(self.play, pending[i])
    end
  end
end

---Follows the play to a keyframe from `save_keyframe`, which the caller has just restored. If the
---kept ticks do not lead there, they are dropped, and the history starts again from this point.
---@param keyframe nadir.internal.HistoryPosition? nil is the start
function History:jump_to(keyframe)
  keyframe = keyframe or START
  local tick, first = keyframe.tick, self.keyframes[1]
  local before = first and (tick == first.tick and first or self.ticks[tick - 1])
  self:take_position(keyframe)
  if self.recorder then
    self.recorder:add_restore(keyframe.serial)
  end
  local is_kept = before
    and before.serial == keyframe.serial
    and tick <= self.seekable
    and (
      before ~= first
      or are_same_commands(first.pending, keyframe.pending)
      or not first.pending[1]
    )
  if first and not is_kept then
    self.keyframes:drop_from(0)
    self.ticks, self.early_ticks = {}, nil
    self.seekable, self.last, self.hashes_hold_until = tick, tick, tick
    self:add_keyframe()
  end
end

---Frees the keyframes.
function History:close()
  self.keyframes:drop_from(0)
end

return History
