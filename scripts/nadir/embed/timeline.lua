-- Records a play that its host may return to any checkpoint.
--
-- A recording is one line of ticks, in which a repeated tick number takes back the ticks from there
-- on. A host's checkpoints form a tree instead: it may restore one whose ticks it has already taken
-- back. So the ticks that checkpoints depend on are kept, to be written again.

local check = require "nadir.util.check"
local play = require "nadir.play"
local recorder = require "nadir.replay.recorder"

---A tick that has been taken, or with no `record`, the start of the play.
---@class nadir.internal.TimelineTick
---@field count integer how many ticks there are up to and including this one
---@field record nadir.internal.TickRecord?
---@field hash string?
---@field previous nadir.internal.TimelineTick? nil if no checkpoint needs it

---Where a checkpoint was made.
---@class nadir.internal.TimelineMark
---@field last nadir.internal.TimelineTick
---@field pending nadir.internal.RecordedCommand[] the commands since that tick

---It stands in for the recorder in the play's history.
---@class nadir.internal.Timeline
---@field play nadir.internal.Play
---@field history nadir.internal.History
---@field recorder nadir.internal.Recorder
---@field last nadir.internal.TimelineTick the play's last tick
---@field written nadir.internal.TimelineTick the file's last tick that did not fail
---@field marks table<nadir.internal.TimelineMark, true> a weak set
local Timeline = {}
Timeline.__index = Timeline

-- Ticks between two searches for ticks that nothing needs any more.
local PRUNING_INTERVAL = 256

---Starts recording a play that has not changed since it started. Raises if the file cannot be made.
---@param recorded nadir.internal.Play
---@param path string
---@return nadir.internal.Timeline
function Timeline.open(recorded, path)
  local opened, failure = recorder.open(recorded, path)
  local start = { count = 0 }
  local self = setmetatable({
    play = recorded,
    recorder = opened or check.fail("record", "%s", failure),
    history = play.keep_history(recorded, 0),
    last = start,
    written = start,
    marks = setmetatable({}, { __mode = "k" }),
  }, Timeline)
  self.history.recorder = self --[[@as any]]
  return self
end

---@param a nadir.internal.TimelineTick
---@param b nadir.internal.TimelineTick
---@return nadir.internal.TimelineTick tick the latest that both come after, or are
local function common_ancestor(a, b)
  while a ~= b do
    if a.count >= b.count then
      a = a.previous --[[@as nadir.internal.TimelineTick]]
    else
      b = b.previous --[[@as nadir.internal.TimelineTick]]
    end
  end
  return a
end

---Writes the ticks after `shared` again, up to the play's last.
---@param shared nadir.internal.TimelineTick?
function Timeline:rewrite_after(shared)
  local ticks, tick = {}, self.last
  while tick and tick ~= shared and tick.record do
    ticks[#ticks + 1], tick = tick, tick.previous
  end
  for i = #ticks, 1, -1 do
    self.recorder:add_again(ticks[i].count - 1, ticks[i].record, ticks[i].hash)
  end
end

function Timeline:prune()
  local oldest = self.last
  for mark in next, self.marks do
    oldest = common_ancestor(oldest, mark.last)
  end
  oldest.previous = nil
end

---@param number integer
---@param record nadir.internal.TickRecord
---@param world nadir.World? after the tick, or nil if the tick ended in an error
function Timeline:add(number, record, world)
  self:rewrite_after(common_ancestor(self.last, self.written))
  local hash = self.recorder:add(number, record, world)
  if world then
    self.last = { count = number + 1, record = record, hash = hash, previous = self.last }
  end
  self.written = self.last
  if number % PRUNING_INTERVAL == 0 then
    self:prune()
  end
end

---The ticks are written again instead: see `restore`.
function Timeline.add_restore() end

---Writes the tick that an error has just stopped, if it had begun.
function Timeline:add_failed_tick()
  local history = self.history
  if history.current then
    self:add(history.now, history.current, nil)
    history.current = nil
  end
end

---@return nadir.internal.TimelineMark
function Timeline:mark()
  local mark = { last = self.last, pending = check.merge(self.history.pending) }
  self.marks[mark] = true
  return mark
end

---Call this when the play has been restored to the checkpoint that has this mark.
---@param mark nadir.internal.TimelineMark
function Timeline:restore(mark)
  self.last = mark.last
  self.history.now, self.history.pending = mark.last.count, check.merge(mark.pending)
end

---Finishes the file, so that it ends with the play's last tick.
---@return string? failure
function Timeline:close()
  if self.written ~= self.last then
    local shared = common_ancestor(self.last, self.written)
    -- Only a tick that is written again can take back those after it.
    self:rewrite_after(shared ~= self.last and shared or shared.previous)
  end
  self.play.history = nil
  self.recorder:close()
  return self.recorder.failure
end

return Timeline
