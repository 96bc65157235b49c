-- nadir gym: loads a sheet, has the gym measure it, and prints the result.

local STATUS = require "nadir.app.status"
local core = require "nadir.core"
local host = require "nadir.host"
local json = require "nadir.util.json"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local read_catalog = require "nadir.app.catalog"
local report = require "nadir.util.format_error"
local scope = require "nadir.loader.scope"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

local FORMAT_VERSION = 1

---@param set nadir.internal.ModuleSet
---@param path string of a file that returns metrics, or a character class
---@return nadir.Metrics
local function load_sheet(set, path)
  local sheet = set:load(path)
  if type(sheet) ~= "table" then
    error(path .. ": a sheet must return a table of metrics, as in: return { run_speed = 8 }", 0)
  end
  local ok, metrics = pcall(core.metrics, sheet.metrics or sheet)
  return ok and metrics or error(path .. ": " .. tostring(metrics), 0)
end

---@param value number|boolean|nil
---@param unit string
---@return string
local function show(value, unit)
  if type(value) == "number" then
    return (math.abs(value) < 100 and "%.2f %s" or "%.0f %s"):format(value + 0.0, unit)
  end
  return value == nil and "-" or value and "yes" or "no"
end

---What the sheet says, with what it says of any model that differs from the first.
---@param row gym.Row
---@param models string[]
---@return string
local function show_sheet(row, models)
  local texts = {}
  for i, model in ipairs(models) do
    local result = row.models[model]
    texts[i] = result.at_most and "< " .. show(result.at_most, row.unit)
      or show(result.sheet, row.unit)
  end
  local text = texts[1]
  for i = 2, #models do
    text = texts[i] == texts[1] and text or ("%s (%s: %s)"):format(text, models[i], texts[i])
  end
  return text
end

---@param rows gym.Row[]
---@param models string[]
local function print_table(rows, models)
  local lines, widths = { { "Trial", "Sheet", table.unpack(models) } }, {}
  for _, row in ipairs(rows) do
    local line = { row.name, show_sheet(row, models) }
    for _, model in ipairs(models) do
      local result = row.models[model]
      line[#line + 1] = show(result.measured, row.unit) .. (result.ok and "" or " MISSED")
    end
    lines[#lines + 1] = line
  end
  for _, line in ipairs(lines) do
    for i, cell in ipairs(line) do
      widths[i] = math.max(widths[i] or 0, utf8.len(cell) or 0)
    end
  end
  for _, line in ipairs(lines) do
    for i = 1, #line - 1 do
      line[i] = line[i] .. (" "):rep(widths[i] - utf8.len(line[i]))
    end
    print(table.concat(line, "  "))
  end
end

---@param modules nadir.internal.ModuleSet
---@param path string?
---@param filter string?
---@param as_json boolean
---@return integer status
local function run(modules, path, filter, as_json)
  local metrics = path and host.guard(load_sheet, modules, path) or core.metrics()
  local trials = read_catalog().sheet_trials
    or error("nadir: the gym is one of the shipped examples, which are not installed", 0)
  local measure = modules:load(shipped.path_of(trials))
  local rows, passed, failed = host.limit(0, measure.run, metrics, { filter = filter }), 0, 0
  if not rows[1] then
    error("nadir: no trial's name contains the filter", 0)
  end
  for _, row in ipairs(rows) do
    for _, result in pairs(row.models) do
      passed, failed = passed + (result.ok and 1 or 0), failed + (result.ok and 0 or 1)
    end
  end
  local rate = core.world().rate
  if as_json then
    local totals = { passed = passed, failed = failed }
    print(json {
      version = FORMAT_VERSION,
      rate = rate,
      metrics = metrics,
      trials = rows,
      totals = totals,
    })
  else
    print_table(rows, measure.MODELS)
    print(("%d passed, %d failed, at %g Hz"):format(passed, failed, rate))
  end
  return failed == 0 and STATUS.OK or STATUS.FAILED
end

---@param options nadir.internal.Options
---@return integer status
return function(options)
  local path = options.paths[1]
  if path and not system.is_file(path) then
    io.stderr:write(("nadir: no sheet '%s': there is no such file\n"):format(path))
    return STATUS.USAGE
  end
  trust.add_project(path)
  local modules = module_set.new(path)
  local ok, result, traceback =
    scope.run(modules, native.try, run, modules, path, options.filter, options.json)
  if not ok then
    io.stderr:write(report(result, traceback), "\n")
  end
  return ok and result or STATUS.FAILED
end
