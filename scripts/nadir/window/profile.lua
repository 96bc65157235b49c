-- The profiler panel. It shows the time of each phase of a tick, averaged over half a second, with
-- the scripts' slowest functions, the frame rate and Lua's memory.

local native = require "nadir.native"
local panel = require "nadir.window.panel"
local script_profile = require "nadir.app.script_profile"
local system = require "nadir.system"

---The counts and times are totals for the current sampling period.
---@class nadir.internal.Profiler
---@field period_start number the clock's time when the period began
---@field ticks integer
---@field frames integer
---@field tick_seconds number the time spent in ticks, scripts included
---@field phase_seconds number[] the time spent in each phase of the physics
---@field is_measuring_scripts boolean whether the next tick is timed by function, and not by phase
---@field functions nadir.internal.FunctionTimes[] those of the last such tick, the slowest first
---@field rows string[][] the table on the screen, which describes the previous period
local Profiler = {}
Profiler.__index = Profiler

-- In the order of the C enum nd_phase.
local PHASE_NAMES = {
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
local SAMPLING_PERIOD = 0.5 -- In seconds.
local SHOWN_FUNCTIONS = 4
local COLUMN_WIDTHS = { 130, 160 }

---@return nadir.internal.Profiler
function Profiler.new()
  local self = setmetatable({ rows = { { "Measuring" } }, functions = {} }, Profiler)
  self:start_period()
  return self
end

function Profiler:start_period()
  self.period_start = system.clock()
  self.ticks = 0
  self.frames = 0
  self.tick_seconds = 0
  self.phase_seconds = {}
  self.is_measuring_scripts = not script_profile.is_running()
end

---Takes one tick of the session, and adds its times to the totals. Timing functions slows them, so
---only one tick of each period does that, and it is left out of the totals.
---@param session nadir.internal.Session
function Profiler:time_tick(session)
  if self.is_measuring_scripts and self.ticks > 0 then
    self.is_measuring_scripts = false
    script_profile.start()
    session:tick()
    self.functions = script_profile.stop()
    return
  end
  local world = session.play.world
  native.profile(world, true)
  local start = system.clock()
  local stepped = session:tick()
  local elapsed = system.clock() - start
  -- The tick may have changed level, and destroyed that world.
  local phase_seconds = world.valid and native.profile(world, false) or {}
  if stepped then
    self.ticks = self.ticks + 1
    self.tick_seconds = self.tick_seconds + elapsed
    for i, seconds in ipairs(phase_seconds) do
      self.phase_seconds[i] = (self.phase_seconds[i] or 0) + seconds
    end
  end
end

---@param seconds number
---@return string
local function milliseconds(seconds)
  return ("%.3f ms"):format(1000 * seconds)
end

---@param tools nadir.internal.ToolPanels
---@return string[][] rows a table that describes the current period
function Profiler:summarise(tools)
  local ticks = math.max(self.ticks, 1)
  local rows = { { "A tick" }, { "in all", milliseconds(self.tick_seconds / ticks) } }
  local lua_seconds = self.tick_seconds -- Whatever no phase accounts for is counted as Lua's.
  for i, name in ipairs(PHASE_NAMES) do
    local seconds = self.phase_seconds[i] or 0
    table.insert(rows, { name, milliseconds(seconds / ticks) })
    lua_seconds = lua_seconds - seconds
  end
  local _, bodies, awake, manifolds = native.profile(tools.session.play.world, false)
  local frame_rate = self.frames / (system.clock() - self.period_start)
  table.insert(rows, { "Lua", milliseconds(lua_seconds / ticks) })
  local total = script_profile.total(self.functions)
  for i = 1, math.min(#self.functions, SHOWN_FUNCTIONS) do
    local entry = self.functions[i]
    local label = ("  %.0f%%  %s"):format(100 * entry.seconds / total, script_profile.label(entry))
    table.insert(rows, { label })
  end
  table.insert(rows, { "Lua's memory", ("%.1f MB"):format(collectgarbage "count" / 1024) })
  table.insert(rows, { "bodies", ("%d, %d awake"):format(bodies, awake) })
  table.insert(rows, { "manifolds", tostring(manifolds) })
  table.insert(rows, { ("%.0f frames a second"):format(frame_rate) })
  table.insert(rows, { "draw setup", milliseconds(tools.screen.own_seconds) })
  table.insert(rows, { "draw calls", ("%.0f"):format(tools.screen.draw_calls) })
  return rows
end

---Counts a frame, and draws the panel at the bottom right of the screen.
---@param draw nadir.Draw
---@param tools nadir.internal.ToolPanels
function Profiler:draw(draw, tools)
  self.frames = self.frames + 1
  if system.clock() - self.period_start >= SAMPLING_PERIOD then
    self.rows = self:summarise(tools)
    self:start_period()
  end
  panel.corner_table(draw, "right", tools:usable_bottom(), COLUMN_WIDTHS, self.rows)
end

return Profiler
