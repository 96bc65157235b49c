-- How fast play goes in real time: paused, a tick at a time, slowly, or at full speed.

---@class nadir.internal.Pacer
---@field paused boolean
---@field speed number
---@field steps integer ticks asked for while paused
local Pacer = {}
Pacer.__index = Pacer

local SLOWER, SLOWEST = 4, 1 / 16

---@return nadir.internal.Pacer
function Pacer.new()
  return setmetatable({ paused = false, speed = 1, steps = 0 }, Pacer)
end

function Pacer:toggle_pause()
  self.paused, self.steps = not self.paused, 0
end

function Pacer:step()
  self.paused, self.steps = true, self.steps + 1
end

---From the slowest it goes round to real time.
function Pacer:slow_down()
  self.speed = self.speed > SLOWEST and self.speed / SLOWER or 1
end

---@param seconds number of real time
---@param tick number the length of one
---@return number seconds of simulated time
function Pacer:advance(seconds, tick)
  local steps = self.steps
  self.steps = 0
  return self.paused and steps * tick or seconds * self.speed
end

---@return string? notice for the screen, unless play is in real time
function Pacer:describe()
  if self.paused then
    return "Paused    F6: resume    F7: one tick"
  end
  return self.speed < 1 and ("1/%.0f speed    F8: change"):format(1 / self.speed) or nil
end

return Pacer
