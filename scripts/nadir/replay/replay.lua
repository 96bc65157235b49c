-- Plays a recording's ticks, and compares each with what was recorded.
--
-- One revision of the simulation always gives the same bits, so its recordings are compared by
-- their hashes. Another revision's hashes differ, so its recordings are compared by their paths,
-- within a tolerance. A recording of format version 1 has no path, and is compared by its hashes.

local core = require "nadir.core"
local output = require "nadir.util.output"
local tracking = require "nadir.replay.tracking"

---@class nadir.internal.Replay
---@field ticks nadir.internal.TickRecord[]
---@field revision integer the simulation's revision when the recording was made
---@field by_path boolean whether the path decides, and not the hashes
---@field tolerance number metres by which the path may differ
---@field advice string? added to the message if a recording of another revision differs
---@field is_exact boolean whether every hash so far has been the recorded one
---@field deviation number the greatest distance from the recorded path so far, in metres
---@field difference integer? the first tick that differs
local Replay = {}
Replay.__index = Replay

-- In metres. It is less than the radius of a character, so a path that keeps within it has taken
-- the same way past every obstacle.
Replay.TOLERANCE = 0.1

---@param read nadir.internal.Recording
---@param tolerance number?
---@param advice string?
---@return nadir.internal.Replay
function Replay.new(read, tolerance, advice)
  return setmetatable({
    ticks = read.ticks,
    revision = read.revision,
    by_path = read.revision ~= core.simulation_revision and read.version > 1,
    tolerance = tolerance or Replay.TOLERANCE,
    advice = advice,
    is_exact = true,
    deviation = 0,
  }, Replay)
end

---@param recorded nadir.Vec3[]
---@param actual nadir.Vec3[]
---@return number metres the greatest distance; infinite if a thing is there in only one of the two
local function deviation_of(recorded, actual)
  local greatest = #recorded == #actual and 0 or math.huge
  for i = 1, math.min(#recorded, #actual) do
    greatest = math.max(greatest, recorded[i]:distance(actual[i]))
  end
  return greatest
end

---@return string? note nil if the recording is of this revision
function Replay:describe_revision()
  if self.revision == core.simulation_revision then
    return nil
  end
  local format = self.revision < core.simulation_revision
      and "the engine has changed since it was recorded (simulation revision %d, now %d)"
    or "it was recorded by a later engine (simulation revision %d, and this is %d)"
  return format:format(self.revision, core.simulation_revision)
end

---@param tick integer
---@param time number in seconds
function Replay:report_difference(tick, time)
  local message = ("the replay differs from the recording at tick %d (%.2f s)"):format(tick, time)
  if self.by_path then
    message = ("%s, by more than %g m"):format(message, self.tolerance)
  end
  local note = self:describe_revision()
  if note then
    message = ("%s: %s%s"):format(message, note, self.advice and ". " .. self.advice or "")
  end
  output.say("%s", message)
end

---@param history nadir.internal.History
function Replay:step(history)
  local play = history.play
  -- The two counts differ after a pause or a change of level, and if `build` took ticks.
  local tick, time = math.max(play.world.tick, play.tick), math.max(play.world.time, play.time)
  local record = self.ticks[history.now + 1]
  history:play_tick(record, true)
  if self.difference then
    return
  end
  self.is_exact = self.is_exact and (not record.hash or record.hash == play.world:hash())
  if self.by_path and record.path then
    local deviation = deviation_of(record.path, tracking.positions(play))
    self.deviation = math.max(self.deviation, deviation)
  end
  local has_strayed = not self.is_exact and (not self.by_path or self.deviation > self.tolerance)
  if has_strayed or play.has_quit and not self:is_over(history) then
    self.difference = tick
    self:report_difference(tick, time)
  end
end

---@param ticks integer how many have been played
---@return string message for a replay that has not differed
function Replay:describe_match(ticks)
  local message = ("the replay matches the recording for %d ticks"):format(ticks)
  if self.is_exact then
    return message
  end
  return ("%s, to within %.3f m: %s"):format(message, self.deviation, self:describe_revision())
end

---@param history nadir.internal.History
---@return boolean
function Replay:is_over(history)
  return history.now >= #self.ticks
end

return Replay
