-- Measures and prints ratios of processor time, for the benchmarks that are written in Lua.

local ratios = {}

local ROUNDS = 7
-- Ten times the size may take at most this many times as long. A sort or a heap is n log n,
-- which is 13 times at these sizes before any cache miss.
local MAX_SCALING = 15

function ratios.median(values)
  table.sort(values)
  return values[#values // 2 + 1]
end

function ratios.seconds_of(fn, ...)
  collectgarbage()
  local start = os.clock()
  return fn(...) or os.clock() - start
end

-- Prints the median of several measurements, and returns whether it meets the target.
function ratios.report(description, target, measure)
  local values = {}
  for round = 1, ROUNDS do
    values[round] = measure()
  end
  local value = ratios.median(values)
  local format = "  %7.2f %s; target %g: %s"
  print(format:format(value, description, target, value <= target and "met" or "MISSED"))
  return value <= target
end

-- Reports, for each row { description, fn, count }, the time of `fn(count)` against that of a tenth
-- of the count. `fn` may return the seconds of the part that matters. Returns whether all scale.
function ratios.report_scaling(rows)
  local is_met = true
  for _, row in ipairs(rows) do
    local name, fn, count = table.unpack(row)
    is_met = ratios.report("times a tenth of the size, for " .. name, MAX_SCALING, function()
      return ratios.seconds_of(fn, count) / ratios.seconds_of(fn, count // 10)
    end) and is_met
  end
  return is_met
end

return ratios
