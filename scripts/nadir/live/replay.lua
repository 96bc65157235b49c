-- Plays a recording's ticks, and compares each with the hash that it had.

local output = require "nadir.output"

---@class nadir.internal.Replay
---@field entries nadir.internal.Entry[]
---@field difference integer? the first tick after which the world is not as it was
local Replay = {}
Replay.__index = Replay

---@param entries nadir.internal.Entry[]
---@return nadir.internal.Replay
function Replay.new(entries)
  return setmetatable({ entries = entries }, Replay)
end

---@param history nadir.internal.History
function Replay:step(history)
  local tick, world = history.play.world.tick, history.play.world
  local entry = self.entries[history.now + 1]
  history:follow(entry, true)
  if entry.hash and not self.difference and entry.hash ~= world:hash() then
    self.difference = tick
    local format = "the replay differs from the recording at tick %d (%.2f s)"
    output.say(format, tick, tick / world.rate)
  end
end

---@param history nadir.internal.History
---@return boolean
function Replay:is_over(history)
  return history.now >= #self.entries
end

return Replay
