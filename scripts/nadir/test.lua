-- The public module nadir.test: declaring scenarios, checks such as `t.equal`, and `t.load`.
-- testing/runner.lua runs the scenarios.

local check = require "nadir.util.check"
local core = require "nadir.core"
local describe = require "nadir.util.describe"
local host = require "nadir.host"
local monitors = require "nadir.testing.monitors"
local native = require "nadir.native"
local runner = require "nadir.testing.runner"
local scope = require "nadir.loader.scope"

local t = {}

---Counts a check. If it did not pass, raises an error at the calling script's line.
---@param passed any
---@param label any
---@param format string
---@param ... any the values for the format's `%s`, which are described for a reader
local function expect(passed, label, format, ...)
  runner.check_count = runner.check_count + 1
  if not passed then
    local shown = table.pack(...)
    for i = 1, shown.n do
      shown[i] = describe(shown[i])
    end
    error(
      native.location()
        .. (label ~= nil and tostring(label) .. ": " or "")
        .. format:format(table.unpack(shown)),
      0
    )
  end
end

-- These options of a world are spelt nearly like those of a scenario, and are not typos for them.
local SIMILAR_WORLD_OPTIONS = { rate = true, seed = true, sleep = true }

-- The longest timeout, in seconds: about a year.
local MAX_TIMEOUT = 3e7

---Checks a scenario's declaration, and adds it to the file's list.
---@param where string the name of the calling function, for errors
---@param name any
---@param options any
---@param fn any
local function add_scenario(where, name, options, fn)
  check.type(where, "the name", name, "string")
  check.type(where, "the options", options, "table")
  check.type(where, "the last argument", fn, "function")
  for option, value in pairs(options) do
    local nearest = type(option) == "string"
      and not SIMILAR_WORLD_OPTIONS[option]
      and native.nearest_name(option, check.names(runner.OPTIONS))
    if nearest == option then
      check.type(where, option, value, runner.OPTIONS[option])
    elseif nearest and not pcall(core.world, { [option] = value }) then
      check.fail(where, "unknown field '%s' (did you mean '%s'?)", option, nearest)
    end
  end
  for i = 1, options.rates and math.max(#options.rates, 1) or 0 do
    check.type(where, "each of the rates", options.rates[i], "number")
  end
  if options.best and options.best ~= "highest" and options.best ~= "lowest" then
    check.fail(where, 'best must be "highest" or "lowest", got "%s"', options.best)
  elseif (options.timeout or 0) < 0 or (options.timeout or 0) > MAX_TIMEOUT then
    check.fail(where, "timeout must be from 0, which is none, to a year, got %g", options.timeout)
  end
  runner.add { name = name, options = options, run = fn, location = native.location() }
end

t.scenario = native.api_function(function(name, options, fn)
  if fn == nil then
    options, fn = {}, options
  end
  add_scenario("scenario", name, options, fn)
end)

t.cases = native.api_function(function(name, cases, options, fn)
  if fn == nil then
    options, fn = {}, options
  end
  check.type("cases", "the name", name, "string")
  check.type("cases", "the cases", cases, "table")
  check.type("cases", "the last argument", fn, "function")
  if next(cases) == nil then
    check.fail("cases", "there are none")
  end
  for key, case in pairs(cases) do
    local label = type(key) == "string" and key or type(case) == "table" and case.name or case
    -- Addresses are left out of the name, since they differ from run to run.
    label = type(label) == "string" and label or describe(label):gsub("%a+: 0x%x+", "...")
    add_scenario("cases", name .. ": " .. label, options, function(world)
      return fn(world, case)
    end)
  end
end)

for name, monitor in pairs(monitors) do
  t[name] = native.api_function(monitor)
end

t.ok = native.api_function(function(value, label)
  expect(value, label, "expected a true value, got %s", value)
end)

---@param value any
---@return nadir.Vec3?
local function as_vector(value)
  local is_vector, vector = pcall(core.vec3, value)
  return is_vector and vector or nil
end

---Plain tables are equal if their contents are, and a vec3 equals the list of its components.
---@param a any
---@param b any
---@param compared table<table, table> the pairs of tables seen so far, so that a cycle ends
---@return boolean
---@return table? difference for nested values: the first `actual` and `expected` that differ, and
---a list of the keys that lead to them, innermost first
local function deep_equal(a, b, compared)
  if a == b or (type(a) == "table" and b ~= nil and compared[a] == b) then
    return true
  elseif native.type(a) == "vec3" or native.type(b) == "vec3" then
    return as_vector(a) == as_vector(b)
  elseif type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) or getmetatable(b) then
    return false
  end
  compared[a] = b
  for key in pairs(check.merge(a, b)) do
    local equal, difference = deep_equal(a[key], b[key], compared)
    if not equal then
      difference = difference or { actual = a[key], expected = b[key] }
      difference[#difference + 1] = key
      return false, difference
    end
  end
  return true
end

t.equal = native.api_function(function(actual, expected, label)
  local equal, difference = deep_equal(actual, expected, {})
  local format = "expected %s, got %s"
  if not difference then
    expect(equal, label, format, expected, actual)
    return
  end
  local path = ""
  for _, key in ipairs(difference) do
    path = (
      type(key) == "string" and key:find "^[%a_][%w_]*$" and "." .. key
      or "[" .. describe(key) .. "]"
    ) .. path
  end
  format = format .. "\n  at " .. path:gsub("%%", "%%%%") .. ": " .. format
  expect(equal, label, format, expected, actual, difference.expected, difference.actual)
end)

t.near = native.api_function(function(actual, expected, tolerance, label)
  check.type("near", "the tolerance", tolerance, "number")
  local distance
  if type(actual) == "number" and type(expected) == "number" then
    distance = math.abs(actual - expected)
  elseif native.type(actual) == "quat" and native.type(expected) == "quat" then
    -- The distance between rotations is the angle of the rotation from one to the other.
    local x, y, z, w = (actual:inverse() * expected):unpack()
    distance = 2 * math.atan(math.sqrt(x * x + y * y + z * z), math.abs(w))
  else
    local a, b = as_vector(actual), as_vector(expected)
    distance = a and b and a:distance(b)
  end
  expect(distance, label, "expected two numbers or two vectors, got %s and %s", actual, expected)
  expect(
    distance <= tolerance,
    label,
    "expected %s within %s, got %s (off by %s)",
    expected,
    tolerance,
    actual,
    distance
  )
end)

t.less = native.api_function(function(a, b, label)
  expect(
    type(a) == "number" and type(b) == "number",
    label,
    "expected two numbers, got %s and %s",
    a,
    b
  )
  expect(a < b, label, "expected %s to be less than %s", a, b)
end)

t.raises = native.api_function(function(fn, pattern, label)
  check.type("raises", "the first argument", fn, "function")
  check.type("raises", "the pattern", pattern, "string or nil")
  local ok, message = native.try(fn)
  message = host.explain_memory_error(message)
  if message == runner.SKIP then
    error(message)
  end
  expect(not ok, label, "expected an error, but there was none")
  expect(
    tostring(message):find(pattern or ""),
    label,
    "expected an error matching %s, got %s",
    pattern,
    message
  )
  return message
end)

-- Plays are loaded on first use, so that a worker for a scenario with no level starts sooner.
t.load = scope.bind(function(modules, source, options)
  return require "nadir.testing.load_level"(modules, source, options)
end)

return t
