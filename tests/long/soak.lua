-- Checks that memory does not grow during a long play of each shipped level.
--
-- Each level runs as it would in a window, with a history, a recording, a camera and drawing, while
-- random controls are pressed. The environment variable MINUTES sets the simulated length, and
-- turns on printing of the measurements.

package.path = debug.getinfo(1, "S").source:match "^@(.*)long/" .. "api/?.lua;" .. package.path
local Session = require "nadir.app.session"
local check = require "nadir.util.check"
local native = require "nadir.native"
local support = require "support"
local system = require "nadir.system"
local t = require "nadir.test"

local MINUTES = tonumber(os.getenv "MINUTES") or 8
local PERIODS = 4 -- The run is split into this many equal periods. The first is a warm-up.
local TICKS_PER_FRAME = 6
local TICKS_PER_INPUT = 20
local TICKS_PER_MEASUREMENT = 600
-- The most growth that is allowed from the second period to the last, in kB. The size of the
-- history rises and falls, so each period is judged by its lowest measurement.
local MAX_HEAP_GROWTH = 400
local MAX_RESIDENT_GROWTH = 2000

---@return number heap Lua's memory after a full collection, in kB
---@return number resident the process's resident memory, in kB
local function measure_memory()
  collectgarbage()
  collectgarbage() -- An object with a finalizer is not freed until the second collection.
  local status <close> = assert(io.open "/proc/self/status")
  return collectgarbage "count", tonumber(status:read("a"):match "VmRSS:%s*(%d+)")
end

---Presses or releases one of the level's controls. W is held most of the time, to keep moving.
---A level's menu stays shut, because it can end the play.
local function send_random_input(input)
  local actions = check.names(input.bindings)
  local action = actions[math.random(#actions)]
  local controls = check.names(input.bindings[action])
  input:send(controls[math.random(#controls)], math.random() < 0.25 and action ~= "menu")
  input:send("w", math.random() < 0.8)
end

---Plays for one period.
---@return { heap: number, resident: number } lowest the lowest measurements in the period, in kB
local function play_period(session, draw)
  local world = session.play.world
  local lowest = { heap = math.huge, resident = math.huge }
  for tick = 1, MINUTES * 60 * world.rate // PERIODS do
    if tick % TICKS_PER_INPUT == 0 then
      send_random_input(session.play.input)
    end
    t.ok(session:tick(), session.run_error)
    if tick % TICKS_PER_FRAME == 0 then
      session:frame(TICKS_PER_FRAME * world.dt, 1, draw)
    end
    if tick % TICKS_PER_MEASUREMENT == 0 then
      local heap, resident = measure_memory()
      lowest.heap = math.min(lowest.heap, heap)
      lowest.resident = math.min(lowest.resident, resident)
    end
  end
  if os.getenv "MINUTES" then
    local format = "%5.1f min: heap %.0f kB, resident %d kB"
    print(format:format(world.time / 60, lowest.heap, lowest.resident))
  end
  return lowest
end

local function soak(path)
  local _ <close> = support.freeze_clock()
  local session, draw = Session.new { live = true }, native.new_draw()
  t.ok(session:start(path))
  -- A history keeps the input since the start until that fills its share of the budget, which takes
  -- over an hour. Beginning without it leaves nothing that is meant to grow.
  session.play.history.early_ticks = nil
  local lowest = {}
  for period = 1, PERIODS do
    lowest[period] = play_period(session, draw)
  end
  session:close()
  local early, late = lowest[2], lowest[PERIODS]
  t.less(late.heap - early.heap, MAX_HEAP_GROWTH, "the heap's growth")
  t.less(late.resident - early.resident, MAX_RESIDENT_GROWTH, "resident memory's growth")
end

local folder = system.script_folder .. "/examples/levels/"
local names = assert(system.list_folder(folder))
-- Reverse order puts `crates` last. The memory that it frees would hide a later level's growth.
table.sort(names, function(a, b)
  return a > b
end)
for _, name in ipairs(names) do
  t.scenario(name .. " keeps its memory flat", { timeout = 0 }, function()
    soak(folder .. name)
  end)
end
