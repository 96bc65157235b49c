-- Long play of each shipped level keeps memory flat. It is played as in a window, with a history, a
-- recording, a camera and drawing, by a player who presses every control that the level has.
-- MINUTES sets the length, and has the figures printed.

local Session = require "nadir.app.session"
local check = require "nadir.util.check"
local system = require "nadir.system"
local native = require "nadir.native"
local t = require "nadir.test"

local MINUTES = tonumber(os.getenv "MINUTES") or 8
local PARTS = 4 -- The first is for warming up.
local TICKS_PER_FRAME, TICKS_PER_CHANGE, TICKS_PER_WEIGHING = 6, 20, 600
-- In kB, from the least in the second part to the least in the last. What a history holds varies.
local HEAP_GROWTH, RESIDENT_GROWTH = 400, 2000

---@return number heap
---@return number resident
local function weigh()
  collectgarbage()
  collectgarbage()
  local status <close> = assert(io.open "/proc/self/status")
  return collectgarbage "count", tonumber(status:read("a"):match "VmRSS:%s*(%d+)")
end

---Presses or lets go of one control. The player drives or runs forward most of the time.
local function fidget(input)
  local actions = check.names(input.bindings)
  local controls = check.names(input.bindings[actions[math.random(#actions)]])
  input:send(controls[math.random(#controls)], math.random() < 0.25)
  input:send("w", math.random() < 0.8)
end

---A history keeps fewer moments when the machine is busy, unless the clock stands still.
local function stop_clock()
  local clock = system.clock
  function system.clock()
    return 0
  end
  return setmetatable({}, {
    __close = function()
      system.clock = clock
    end,
  })
end

local function soak(path)
  local _ <close> = stop_clock()
  local session, draw = Session.new { live = true }, native.new_draw()
  t.ok(session:start(path))
  local world, least = session.play.world, {}
  for part = 1, PARTS do
    local heap, resident = math.huge, math.huge
    for tick = 1, MINUTES * 60 * world.rate // PARTS do
      if tick % TICKS_PER_CHANGE == 0 then
        fidget(session.play.input)
      end
      t.ok(session:tick(), session.run_error)
      if tick % TICKS_PER_FRAME == 0 then
        session:frame(TICKS_PER_FRAME * world.dt, 1, draw)
      end
      if tick % TICKS_PER_WEIGHING == 0 then
        local heap_now, resident_now = weigh()
        heap, resident = math.min(heap, heap_now), math.min(resident, resident_now)
      end
    end
    least[part] = { heap = heap, resident = resident }
    if os.getenv "MINUTES" then
      print(("%5.1f min: heap %.0f kB, resident %d kB"):format(world.time / 60, heap, resident))
    end
  end
  session:close()
  t.less(least[PARTS].heap - least[2].heap, HEAP_GROWTH, "the heap's growth")
  t.less(least[PARTS].resident - least[2].resident, RESIDENT_GROWTH, "resident memory's growth")
end

local folder = system.script_folder .. "/examples/levels/"
local names = assert(system.list_folder(folder))
-- `crates` goes last, since the memory that it frees would hide the growth of any level after it.
table.sort(names, function(a, b)
  return a > b
end)
for _, name in ipairs(names) do
  t.scenario(name .. " keeps its memory flat", { timeout = 0 }, function()
    soak(folder .. name)
  end)
end
