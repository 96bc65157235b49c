-- Where the time of a tick and a frame goes, and Lua's memory, as means over half a second.

local native = require "nadir.native"
local panel = require "nadir.window.panel"
local system = require "nadir.system"

---@class nadir.internal.Profile
---@field since number
---@field ticks integer
---@field frames integer
---@field tick_time number
---@field phases number[]
---@field rows string[][]
local Profile = {}
Profile.__index = Profile

-- In the order of nd_phase.
local PHASES = {
  "gravity",
  "thrusters",
  "characters",
  "pairs",
  "contacts",
  "solver",
  "sweeps",
  "events",
  "sleep",
}
local PERIOD, WIDTHS = 0.5, { 130, 160 }

---@return nadir.internal.Profile
function Profile.new()
  local self = setmetatable({ rows = { { "Measuring" } } }, Profile)
  self:restart()
  return self
end

function Profile:restart()
  self.since, self.ticks, self.frames, self.tick_time, self.phases = system.clock(), 0, 0, 0, {}
end

---@param session nadir.internal.Session
function Profile:time_tick(session)
  local world = session.play.world
  native.profile(world, true)
  local start = system.clock()
  local stepped = session:tick()
  local time, phases = system.clock() - start, native.profile(world, false)
  if stepped then
    self.ticks, self.tick_time = self.ticks + 1, self.tick_time + time
    for i, seconds in ipairs(phases) do
      self.phases[i] = (self.phases[i] or 0) + seconds
    end
  end
end

---@param seconds number
---@return string
local function milliseconds(seconds)
  return ("%.3f ms"):format(1000 * seconds)
end

---@param desk nadir.internal.Desk
function Profile:sum_up(desk)
  local ticks, rest = math.max(self.ticks, 1), self.tick_time
  local rows = { { "A tick" }, { "in all", milliseconds(rest / ticks) } }
  for i, name in ipairs(PHASES) do
    rows[#rows + 1], rest =
      { name, milliseconds((self.phases[i] or 0) / ticks) }, rest - (self.phases[i] or 0)
  end
  local _, bodies, awake, patches = native.profile(desk.session.play.world, false)
  for _, row in ipairs {
    { "Lua", milliseconds(rest / ticks) },
    { "Lua's memory", ("%.1f MB"):format(collectgarbage "count" / 1024) },
    { "bodies", ("%d, %d awake"):format(bodies, awake) },
    { "patches", tostring(patches) },
    { ("%.0f frames a second"):format(self.frames / (system.clock() - self.since)) },
    { "staging", milliseconds(desk.screen.own_seconds) },
    { "draw calls", ("%.0f"):format(desk.screen.draw_calls) },
  } do
    rows[#rows + 1] = row
  end
  self.rows = rows
  self:restart()
end

---@param draw nadir.Draw
---@param desk nadir.internal.Desk
function Profile:draw(draw, desk)
  self.frames = self.frames + 1
  if system.clock() - self.since >= PERIOD then
    self:sum_up(desk)
  end
  local x = desk.screen.width - panel.MARGIN - WIDTHS[1] - WIDTHS[2] - 2 * panel.PADDING
  panel.table(draw, x, panel.top_over(desk:floor(), self.rows), WIDTHS, self.rows)
end

return Profile
