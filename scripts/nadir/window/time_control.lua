-- Turns real time into simulated time, allowing for pausing, single steps and slow motion.

---@class nadir.internal.TimeControl
---@field paused boolean
---@field speed number the time scale: simulated seconds for each real second
---@field queued_steps integer how many single steps have been asked for since the last frame
local TimeControl = {}
TimeControl.__index = TimeControl

local SLOW_DOWN_FACTOR = 4
local MIN_SPEED = 1 / 16

---@return nadir.internal.TimeControl
function TimeControl.new()
  return setmetatable({ paused = false, speed = 1, queued_steps = 0 }, TimeControl)
end

function TimeControl:toggle_pause()
  self.paused = not self.paused
  self.queued_steps = 0
end

---Pauses, and asks for one tick.
function TimeControl:step()
  self.paused = true
  self.queued_steps = self.queued_steps + 1
end

---Goes to the next slower speed or, from the slowest, back to full speed.
function TimeControl:cycle_speed()
  self.speed = self.speed > MIN_SPEED and self.speed / SLOW_DOWN_FACTOR or 1
end

---Call this once in each frame. It uses up the queued single steps.
---@param real_seconds number time since the previous frame
---@param tick_seconds number the duration of one tick
---@return number simulated_seconds how far play should advance in this frame
function TimeControl:advance(real_seconds, tick_seconds)
  local steps = self.queued_steps
  self.queued_steps = 0
  if self.paused then
    return steps * tick_seconds
  end
  return real_seconds * self.speed
end

---@return string? text a line for the screen, or nil while play runs at full speed
function TimeControl:status_text()
  if self.paused then
    return "Paused    F6: resume    F7: one tick"
  elseif self.speed < 1 then
    return ("1/%.0f speed    F8: change"):format(1 / self.speed)
  end
  return nil
end

return TimeControl
