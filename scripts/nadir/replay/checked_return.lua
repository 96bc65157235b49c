-- Takes a play back to a tick, and checks the result against the hashes from the first time.
--
-- What a checkpoint cannot hold, such as an open file, may show only some ticks later. So the check
-- also runs ahead with the recorded input. If a hash differs, the input is run again from further
-- back. If that does not help either, the user is told.

local checkpoint = require "nadir.reload.checkpoint"
local output = require "nadir.util.output"
local system = require "nadir.system"

-- The check runs ahead for at least this much simulated time, and then for up to this much real
-- time. Both are in seconds.
local LEAST_LOOK_AHEAD, LOOK_AHEAD_TIME = 0.5, 0.1

-- The real time, in seconds, after which running the input again from further back is given up.
local RETRY_TIME = 10

---Runs on to see whether the ticks to come give their known hashes. It leaves the play there.
---@param history nadir.internal.History
---@param deadline number
---@return boolean matches
local function look_ahead(history, deadline)
  local least = history:tick_after(LEAST_LOOK_AHEAD)
  local last = math.min(history.seekable, history.hashes_hold_until)
  while history.now < last and (history.now < least or system.clock() < deadline) do
    if not history:run_to(history.now + 1) then
      return false
    end
  end
  return true
end

---Tries to reach a tick from one starting point.
---@param history nadir.internal.History
---@param start nadir.internal.Keyframe|false false is the start of the play
---@param tick integer
---@param deadline number?
---@return boolean matches if so, the play is at the tick. If not, it is where a hash differed
local function try_from(history, start, tick, deadline)
  local function run()
    history:restore(start)
    return history:run_to(tick, deadline)
  end
  if not run() then
    return false
  elseif tick >= math.min(history.seekable, history.hashes_hold_until) then
    return true
  end
  -- If the start lacked something, a difference is likely, so the check goes on for longer.
  local real_time = start and start.capture.uncopied and RETRY_TIME or LOOK_AHEAD_TIME
  local here = history:save_keyframe(start or nil)
  local ok, matches = pcall(look_ahead, history, system.clock() + real_time)
  local can_restore = ok and matches and not here.capture.uncopied
  if can_restore then
    history:restore(here)
  end
  checkpoint.free(here)
  return can_restore or ok and matches and run()
end

---@param history nadir.internal.History
---@param nearest nadir.internal.Keyframe the last keyframe before the tick
---@return (nadir.internal.Keyframe|false)[] starts where to run from, the most promising first
local function starting_points(history, nearest)
  local whole, oldest = nil, history.keyframes[1]
  for _, keyframe in ipairs(history.keyframes) do
    if keyframe.tick <= nearest.tick and not keyframe.capture.uncopied then
      whole = keyframe
    end
  end
  ---@type (nadir.internal.Keyframe|false)[]
  local starts = { whole or nearest }
  if whole and oldest ~= whole and not oldest.capture.uncopied then
    starts[#starts + 1] = oldest
  end
  if history.early_ticks then
    starts[#starts + 1] = false
  end
  if starts[1] ~= nearest then
    starts[#starts + 1] = nearest
  end
  return starts
end

---Puts the play just before a tick, or as near to it as is kept, with the code that it had then.
---@param history nadir.internal.History
---@param tick integer
return function(history, tick)
  tick = math.max(math.min(tick, history.seekable), history:first())
  local nearest, deadline = history.keyframes:last_at(tick), system.clock() + RETRY_TIME
  local first_difference = nil
  history.difference = nil
  for _, start in ipairs(starting_points(history, nearest)) do
    local _ <close> = output.mute()
    local ok, matches = pcall(try_from, history, start, tick, start ~= nearest and deadline or nil)
    if ok and matches then
      return
    end
    first_difference = first_difference or history.now
  end
  history:seek(tick)
  history:report_difference(first_difference)
end
