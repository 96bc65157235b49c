-- The benchmark of what Nadir changes in Lua: `next`, `math` and `^`. It also times a file of many
-- scenarios. nadir-bench runs this file as a level.

local files = require "nadir.util.files"
local ratios = require "ratios"
local run_file = require "nadir.testing.tasks.run_file"

-- Nadir's arithmetic may take at most this many times as long as the C library's.
local MAX_ARITHMETIC_RATIO = 1.5

local function make_set(count)
  local set = {}
  for i = 1, count do
    set["k" .. i] = true
  end
  return set
end

local function drain(count)
  local set = make_set(count)
  for _ = 1, count do
    set[next(set)] = nil
  end
end

local function work_through(count)
  local set = make_set(count)
  for _ = 1, count do
    set[next(set)], set[{}] = nil, true
  end
end

local function run_cases(count)
  local path = os.tmpname()
  local source = [[
    local cases = {}
    for i = 1, %d do cases[i] = i end
    require("nadir.test").cases("case", cases, function(world) world:step() end)]]
  assert(not files.write(path, source:format(count)))
  local passed = 0
  run_file({ path = path, first = 1 }, { paths = {}, given = {}, timeout = 0 }, function(message)
    passed = passed + (message.result and message.result.status == "passed" and 1 or 0)
  end)
  os.remove(path)
  assert(passed == count)
end

-- Runs in both Nadir and lua5.4, and gives the time that it took.
local ARITHMETIC = [[
  local m, start = math, os.clock()
  for i = 1, 200000 do
    local x = i * 0.618034 % 1
    local _ = m.sin(9 * x) + m.cos(9 * x) + m.tan(x) + m.asin(x) + m.acos(x) + m.atan(x, 0.5)
      + m.exp(9 * x) + m.log(x) + x ^ 1.7
  end
  return os.clock() - start]]

local function arithmetic_ratio()
  local stock <close> = io.popen(("lua5.4 -e 'print((function() %s end)())'"):format(ARITHMETIC))
  local stock_seconds = stock:read "n"
  return load(ARITHMETIC)() / stock_seconds
end

return {
  build = function()
    print "language"
    local is_met =
      ratios.report("times lua5.4's time for math and ^", MAX_ARITHMETIC_RATIO, arithmetic_ratio)
    local scales = ratios.report_scaling {
      { "draining 10,000 keys with next", drain, 10000 },
      { "the same, adding a key between calls", work_through, 10000 },
      { "a file of 2,000 scenarios", run_cases, 2000 },
    }
    assert(is_met and scales, "a target was missed")
  end,
}
