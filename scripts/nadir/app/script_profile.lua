-- Measures which script functions take the most time, for --profile and the profiler panel.

local host = require "nadir.host"

local script_profile = {}

local REPORTED_FUNCTIONS = 15

local is_running = false

---@return boolean
function script_profile.is_running()
  return is_running
end

---Starts measuring, and forgets what was measured before.
function script_profile.start()
  host.start_profile()
  is_running = true
end

---Stops measuring.
---@return nadir.internal.FunctionTimes[] functions the slowest first
function script_profile.stop()
  is_running = false
  -- After a reload, one place has several versions of its function.
  local functions, at_place = {}, {}
  for _, entry in ipairs(host.stop_profile()) do
    local total = at_place[entry.place]
    if total then
      total.seconds, total.calls = total.seconds + entry.seconds, total.calls + entry.calls
    else
      functions[#functions + 1], at_place[entry.place] = entry, entry
    end
  end
  table.sort(functions, function(a, b)
    return a.seconds > b.seconds
  end)
  return functions
end

---@param functions nadir.internal.FunctionTimes[]
---@return number seconds never quite 0, so that it can be divided by
function script_profile.total(functions)
  local total = 1e-12
  for _, entry in ipairs(functions) do
    total = total + entry.seconds
  end
  return total
end

---@param entry nadir.internal.FunctionTimes
---@return string label such as "step car.lua:24"
function script_profile.label(entry)
  return (entry.name .. " " .. entry.place:match "[^/\\]*$"):match "^ ?(.*)"
end

---Stops measuring, and prints a table of the slowest functions.
---@param ticks integer how many ticks were measured
function script_profile.report(ticks)
  local functions = script_profile.stop()
  local total = script_profile.total(functions)
  ticks = math.max(ticks, 1)
  print(("Scripts took %.3f ms a tick, over %d ticks"):format(1000 * total / ticks, ticks))
  print "Share  ms a tick  Calls a tick  Function"
  for i = 1, math.min(#functions, REPORTED_FUNCTIONS) do
    local entry = functions[i]
    print(
      ("%4.0f%%  %9.4f  %12.2f  %s %s"):format(
        100 * entry.seconds / total,
        1000 * entry.seconds / ticks,
        entry.calls / ticks,
        entry.place,
        entry.name
      )
    )
  end
end

return script_profile
