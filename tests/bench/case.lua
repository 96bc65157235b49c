-- Times and reports a case that is written as a level. An earlier commit's program runs the same
-- levels, so they use only what release 0.1.0 has.

local case = {}

-- Release 0.1.0 has the wall clock in `nadir.host`.
local has_system, system = pcall(require, "nadir.system")
local wall_clock = (has_system and system or require "nadir.host").clock

-- Times a call by two clocks, and returns the lower time: wall time also counts other processes,
-- and processor time also counts the worker threads.
function case.milliseconds_of(fn, ...)
  local wall, processor = wall_clock(), os.clock()
  fn(...)
  return 1000 * math.min(wall_clock() - wall, os.clock() - processor)
end

-- Calls `take_tick` that many times, and returns the mean milliseconds.
function case.time_ticks(count, take_tick)
  collectgarbage()
  return case.milliseconds_of(function()
    for _ = 1, count do
      take_tick()
    end
  end) / count
end

-- Formats one figure of quality, and marks it if it is not good enough.
function case.figure(is_good, format, ...)
  return format:format(...) .. (is_good and "" or " (MISSED)")
end

-- Prints the line that nadir-bench reads, as scene_main.c does.
function case.report(name, milliseconds, figures)
  print(("%s: %.6f ms; %s"):format(name, milliseconds, table.concat(figures, ", ")))
end

return case
