-- Plays a recording's ticks, and compares the world's hash after each with the recorded one.

local output = require "nadir.util.output"

---@class nadir.internal.Replay
---@field ticks nadir.internal.TickRecord[]
---@field difference integer? the first tick whose hash differs from the recorded one
local Replay = {}
Replay.__index = Replay

---@param ticks nadir.internal.TickRecord[]
---@return nadir.internal.Replay
function Replay.new(ticks)
  return setmetatable({ ticks = ticks }, Replay)
end

---@param history nadir.internal.History
function Replay:step(history)
  local tick, world = history.play.world.tick, history.play.world
  local record = self.ticks[history.now + 1]
  history:play_tick(record, true)
  if record.hash and not self.difference and record.hash ~= world:hash() then
    self.difference = tick
    local format = "the replay differs from the recording at tick %d (%.2f s)"
    output.say(format, tick, tick / world.rate)
  end
end

---@param history nadir.internal.History
---@return boolean
function Replay:is_over(history)
  return history.now >= #self.ticks
end

return Replay
