-- The input of the ticks that are too old to rewind to, from the start of a play. With it, the play
-- can be run again from the start, when no checkpoint gives the right result.

local change_level = require "nadir.reload.change_level"

---@class nadir.internal.EarlyTicks
---@field play nadir.internal.Play
---@field request nadir.internal.FlowRequest starts the play's first level
---@field edits table<string, string|false> those that the play began with
---@field overrides nadir.internal.Overrides those that the play began with
---@field ticks table<integer, nadir.internal.TickRecord> from tick 0. Equal ticks share one record
---@field count integer
---@field bytes integer
local EarlyTicks = {}
EarlyTicks.__index = EarlyTicks

-- About what a place in the list takes, and what a record with its input takes.
local SLOT_BYTES, RECORD_BYTES = 24, 600

---@param play nadir.internal.Play it must not have taken a tick yet
---@return nadir.internal.EarlyTicks
function EarlyTicks.new(play)
  return setmetatable({
    play = play,
    request = { source = play.source, state = play.start_state },
    edits = play.modules.edits,
    overrides = play.modules.overrides,
    ticks = {},
    count = 0,
    bytes = 0,
  }, EarlyTicks)
end

---@param a nadir.internal.Sample?
---@param b nadir.internal.Sample?
---@return boolean whether both only hold the same actions and view, for every player
local function is_same_input(a, b)
  if not (a and b) or a.presses or b.presses or a.motion or b.motion then
    return false
  elseif a.others or b.others then
    for number in pairs(a.others or b.others or {}) do
      if not (a.others and b.others and is_same_input(a.others[number], b.others[number])) then
        return false
      end
    end
    for number in pairs(b.others) do
      if not a.others[number] then
        return false
      end
    end
  end
  return a.values == b.values and a.view == b.view
end

---@param record nadir.internal.TickRecord the tick after the last one that was added
function EarlyTicks:add(record)
  local last = self.ticks[self.count - 1]
  if
    record.commands
    or not last
    or last.commands
    or not is_same_input(last.input, record.input)
  then
    last = { input = record.input, commands = record.commands }
    self.bytes = self.bytes + RECORD_BYTES
  end
  self.ticks[self.count], self.count, self.bytes = last, self.count + 1, self.bytes + SLOT_BYTES
end

---Loads and builds the first level again, in a new world, as it was before tick 0.
function EarlyTicks:start_again()
  local play = self.play
  change_level(play, self.request, self.edits, self.overrides)
  play.tick, play.time, play.level_changes, play.has_quit = 0, 0, 0, false
end

return EarlyTicks
