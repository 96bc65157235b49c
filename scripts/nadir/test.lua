-- Scenarios, and the checks that they make. `nadir test` runs them through testing/runner.lua.

local check = require "nadir.util.check"
local core = require "nadir.core"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local level = require "nadir.level.level"
local level_globals = require "nadir.testing.level_globals"
local monitors = require "nadir.testing.monitors"
local native = require "nadir.native"
local play = require "nadir.play"
local runner = require "nadir.testing.runner"
local scope = require "nadir.loader.scope"
local show = require "nadir.util.describe"
local tunable_names = require "nadir.app.tunable_names"
local tuning = require "nadir.tuning.tunables"

local t = {}

---@param passed any
---@param label any
---@param format string
---@param ... any values to show
local function expect(passed, label, format, ...)
  runner.checks = runner.checks + 1
  if not passed then
    local shown = table.pack(...)
    for i = 1, shown.n do
      shown[i] = show(shown[i])
    end
    error(
      native.location()
        .. (label ~= nil and tostring(label) .. ": " or "")
        .. format:format(table.unpack(shown)),
      0
    )
  end
end

---@param where string
---@param name any
---@param options any
---@param fn any
local function add_scenario(where, name, options, fn)
  check.type(where, "the name", name, "string")
  check.type(where, "the options", options, "table")
  check.type(where, "the last argument", fn, "function")
  for option, value in pairs(options) do
    local meant = type(option) == "string"
      and option ~= "rate"
      and option ~= "sleep"
      and option ~= "seed"
      and native.nearest(option, check.names(runner.OPTIONS))
    if meant == option then
      check.type(where, option, value, runner.OPTIONS[option])
    elseif meant and not pcall(core.world, { [option] = value }) then
      check.fail(where, "unknown field '%s' (did you mean '%s'?)", option, meant)
    end
  end
  for i = 1, options.rates and math.max(#options.rates, 1) or 0 do
    check.type(where, "each of the rates", options.rates[i], "number")
  end
  if options.best and options.best ~= "highest" and options.best ~= "lowest" then
    check.fail(where, 'best must be "highest" or "lowest", got "%s"', options.best)
  elseif (options.timeout or 0) < 0 or (options.timeout or 0) > 3e7 then
    check.fail(where, "timeout must be from 0, which is none, to a year, got %g", options.timeout)
  end
  runner.add { name = name, options = options, run = fn, location = native.location() }
end

t.scenario = native.entry(function(name, options, fn)
  if fn == nil then
    options, fn = {}, options
  end
  add_scenario("scenario", name, options, fn)
end)

t.cases = native.entry(function(name, cases, options, fn)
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
    label = type(label) == "string" and label or show(label):gsub("%a+: 0x%x+", "...")
    add_scenario("cases", name .. ": " .. label, options, function(world)
      return fn(world, case)
    end)
  end
end)

for name, monitor in pairs(monitors) do
  t[name] = native.entry(monitor)
end

t.ok = native.entry(function(value, label)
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
---@param compared table<table, table> pairs already under comparison, which ends a cycle
---@return boolean
---@return table? difference the keys that lead to the first, last first, under its two values
local function same(a, b, compared)
  if a == b or (type(a) == "table" and b ~= nil and compared[a] == b) then
    return true
  elseif native.type(a) == "vec3" or native.type(b) == "vec3" then
    return as_vector(a) == as_vector(b)
  elseif type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) or getmetatable(b) then
    return false
  end
  compared[a] = b
  for key in pairs(check.merge(a, b)) do
    local equal, difference = same(a[key], b[key], compared)
    if not equal then
      difference = difference or { actual = a[key], expected = b[key] }
      difference[#difference + 1] = key
      return false, difference
    end
  end
  return true
end

t.equal = native.entry(function(actual, expected, label)
  local equal, difference = same(actual, expected, {})
  local format = "expected %s, got %s"
  if not difference then
    expect(equal, label, format, expected, actual)
    return
  end
  local path = ""
  for _, key in ipairs(difference) do
    path = (
      type(key) == "string" and key:find "^[%a_][%w_]*$" and "." .. key or "[" .. show(key) .. "]"
    ) .. path
  end
  format = format .. "\n  at " .. path:gsub("%%", "%%%%") .. ": " .. format
  expect(equal, label, format, expected, actual, difference.expected, difference.actual)
end)

t.near = native.entry(function(actual, expected, tolerance, label)
  check.type("near", "the tolerance", tolerance, "number")
  local distance
  if type(actual) == "number" and type(expected) == "number" then
    distance = math.abs(actual - expected)
  elseif native.type(actual) == "quat" and native.type(expected) == "quat" then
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

t.less = native.entry(function(a, b, label)
  expect(
    type(a) == "number" and type(b) == "number",
    label,
    "expected two numbers, got %s and %s",
    a,
    b
  )
  expect(a < b, label, "expected %s to be less than %s", a, b)
end)

t.raises = native.entry(function(fn, pattern, label)
  check.type("raises", "the first argument", fn, "function")
  check.type("raises", "the pattern", pattern, "string or nil")
  local ok, message = native.try(fn)
  message = host.explain(message)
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

t.load = scope.bind(function(modules, source, options)
  check.type("load", "the level", source, "string or table")
  check.type("load", "the world's options", options, "table or nil")
  if type(source) == "string" then
    local path, complaint = level.find(modules, source)
    source = path or check.fail("load", "%s", complaint)
  end
  local scenario = runner.trial and runner.trial.scenario.options or {}
  local inherited = { rate = scenario.rate, seed = scenario.seed, threads = scenario.threads }
  local world = check.merge(inherited, options)
  local values, rewind = world.tuning, world.rewind
  world.tuning, world.rewind = nil, nil
  check.type("load", "tuning", values, "table or nil")
  check.type("load", "rewind", rewind, "number or nil")
  local overrides = tuning.extend(environment.overrides, values or {}, "load")
  -- A level that is a table is part of the scenario's own code, and has its folders and globals.
  local is_file = type(source) == "string"
  local started = play.start(source, {
    world = world,
    tuning = overrides,
    globals = environment.globals,
    folders = not is_file and modules.folders or nil,
    on_activate = is_file and level_globals.activate or nil,
  })
  if rewind and rewind > 0 then
    play.keep_history(started, rewind)
  end
  if runner.trial then
    local location = native.location()
    runner.trial.plays[started.world] = started
    table.insert(runner.trial.endings, function() -- By then every script has had its chance to ask.
      for name in pairs(values or {}) do
        if tunable_names.unknown(name) then
          error(location .. "load: " .. tunable_names.unknown(name), 0)
        end
      end
    end)
  end
  return started
end)

return t
