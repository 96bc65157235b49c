-- nadir gym: runs each character model through the gym's trials, and prints what it measured beside
-- what the sheet implies. A sheet is a table of a character's metrics, such as its jump height.
-- Given a vehicle class, it prints the figures that the proving ground measures instead.

local STATUS = require "nadir.app.status"
local class = require "nadir.sim.class"
local core = require "nadir.core"
local format_error = require "nadir.util.format_error"
local host = require "nadir.host"
local json = require "nadir.util.json"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local read_catalog = require "nadir.app.catalog"
local scope = require "nadir.loader.scope"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

local JSON_VERSION = 1
local VEHICLE_JSON_VERSION = 1

---@param modules nadir.internal.ModuleSet
---@param name string? a path from the examples' catalog
---@return table
local function load_trials(modules, name)
  if not name then
    error("nadir: the gym is one of the shipped examples, which are not installed", 0)
  end
  return modules:load(shipped.path_of(name))
end

---@param rows table[] the results of the trials that ran
local function check_any_ran(rows)
  if #rows == 0 then
    error("nadir: no trial's name contains the filter", 0)
  end
end

---@param path string
---@param sheet any what that file returned: a table of metrics, or a character class
---@return nadir.Metrics
local function read_sheet(path, sheet)
  if type(sheet) ~= "table" then
    error(path .. ": a sheet must return a table of metrics, as in: return { run_speed = 8 }", 0)
  end
  local ok, result = pcall(core.metrics, sheet.metrics or sheet)
  if not ok then
    error(path .. ": " .. tostring(result), 0)
  end
  return result
end

---@param value number|boolean|nil
---@param unit string
---@return string
local function format_value(value, unit)
  if value == nil then
    return "-"
  elseif type(value) == "number" then
    local format = math.abs(value) < 100 and "%.2f %s" or "%.0f %s"
    return format:format(value + 0.0, unit)
  end
  return value and "yes" or "no"
end

---@param row gym.Row one trial's results
---@param model string
---@return string text the value, or the upper bound, that the sheet implies for this model
local function format_expected(row, model)
  local result = row.models[model]
  if result.at_most then
    return "< " .. format_value(result.at_most, row.unit)
  end
  return format_value(result.sheet, row.unit)
end

---@param row gym.Row one trial's results
---@param models string[]
---@return string cell the first model's expected value, then in brackets any model's that differs
local function sheet_cell(row, models)
  local first = format_expected(row, models[1])
  local cell = first
  for i = 2, #models do
    local expected = format_expected(row, models[i])
    if expected ~= first then
      cell = ("%s (%s: %s)"):format(cell, models[i], expected)
    end
  end
  return cell
end

---Prints lines of cells, padded so that the columns line up.
---@param lines string[][]
local function print_columns(lines)
  local widths = {}
  for _, cells in ipairs(lines) do
    for i, cell in ipairs(cells) do
      widths[i] = math.max(widths[i] or 0, utf8.len(cell) or 0)
    end
  end
  for _, cells in ipairs(lines) do
    for i = 1, #cells - 1 do
      cells[i] = cells[i] .. (" "):rep(widths[i] - utf8.len(cells[i]))
    end
    print(table.concat(cells, "  "))
  end
end

---Prints a table with a line for each trial and a column for each model.
---@param rows gym.Row[]
---@param models string[]
local function print_results(rows, models)
  local lines = { { "Trial", "Sheet", table.unpack(models) } }
  for _, row in ipairs(rows) do
    local cells = { row.name, sheet_cell(row, models) }
    for _, model in ipairs(models) do
      local result = row.models[model]
      table.insert(
        cells,
        format_value(result.measured, row.unit) .. (result.ok and "" or " MISSED")
      )
    end
    table.insert(lines, cells)
  end
  print_columns(lines)
end

---@param rows gym.Row[]
---@return { passed: integer, failed: integer } totals over every trial and model
local function count_results(rows)
  local totals = { passed = 0, failed = 0 }
  for _, row in ipairs(rows) do
    for _, result in pairs(row.models) do
      if result.ok then
        totals.passed = totals.passed + 1
      else
        totals.failed = totals.failed + 1
      end
    end
  end
  return totals
end

---Runs the character trials and prints their results.
---@param modules nadir.internal.ModuleSet
---@param metrics nadir.Metrics
---@param options nadir.internal.Options
---@return integer status the program's exit status
local function measure_characters(modules, metrics, options)
  local trials = load_trials(modules, read_catalog().sheet_trials)
  local rows = host.limit(0, trials.run, metrics, { filter = options.filter }) -- 0 is no limit.
  check_any_ran(rows)
  local totals = count_results(rows)
  local rate = core.world().rate
  if options.json then
    print(json {
      version = JSON_VERSION,
      rate = rate,
      metrics = metrics,
      trials = rows,
      totals = totals,
    })
  else
    print_results(rows, trials.MODELS)
    print(("%d passed, %d failed, at %g Hz"):format(totals.passed, totals.failed, rate))
  end
  return totals.failed == 0 and STATUS.OK or STATUS.FAILED
end

---Runs the proving ground's trials and prints their figures.
---@param modules nadir.internal.ModuleSet
---@param vehicle_class table
---@param options nadir.internal.Options
---@return integer status the program's exit status
local function measure_vehicle(modules, vehicle_class, options)
  local trials = load_trials(modules, read_catalog().vehicle_trials)
  -- The trials have no time limit, so the class's `init` is first tried under one.
  host.guard(function()
    core.world():spawn(vehicle_class)
  end)
  local figures, surface = nil, nil
  host.limit(0, function()
    figures, surface = trials.run(vehicle_class, { filter = options.filter })
  end)
  ---@cast figures proving_ground.Figure[]
  check_any_ran(figures)
  local name, rate = options.paths[1], core.world().rate
  local lines, by_key = { { "Trial", "Result", "Note" } }, {}
  for _, figure in ipairs(figures) do
    local result = figure.value and format_value(figure.value, figure.unit) or "does not apply"
    table.insert(lines, { figure.name, result, figure.note })
    by_key[figure.name:gsub("%W", "_")] =
      { value = figure.value or (0 / 0), unit = figure.unit, note = figure.note } -- NaN is null.
  end
  if options.json then
    print(json {
      version = VEHICLE_JSON_VERSION,
      vehicle = name,
      rate = rate,
      surface = surface,
      figures = by_key,
    })
  else
    print_columns(lines)
    print(("%s on %s, at %g Hz"):format(name, surface, rate))
  end
  return STATUS.OK
end

---Raises if the file or the filter is wrong.
---@param modules nadir.internal.ModuleSet
---@param path string? with none, the default metrics are measured
---@param options nadir.internal.Options
---@return integer status the program's exit status
local function run_trials(modules, path, options)
  local subject = path and host.guard(modules.load, modules, path)
  if class.kind_of(subject) == "vehicle" then
    return measure_vehicle(modules, subject, options)
  end
  local metrics = path and host.guard(read_sheet, path, subject) or core.metrics()
  return measure_characters(modules, metrics, options)
end

---@param name string a path, a module's name, or a name in a "vehicles" folder
---@return string? path
local function find_file(name)
  if system.is_file(name) then
    return name
  end
  local modules = module_set.new()
  return not name:find "%.lua$" and (modules:locate("vehicles." .. name) or modules:locate(name))
    or nil
end

---@param options nadir.internal.Options
---@return integer status the program's exit status
return function(options)
  local name = options.paths[1]
  local path = name and find_file(name)
  if name and not path then
    io.stderr:write(("nadir: no sheet '%s': there is no such file or vehicle class\n"):format(name))
    return STATUS.USAGE
  end
  trust.add_project(path)
  local modules = module_set.new(path)
  local ok, result, traceback = scope.run(modules, native.try, run_trials, modules, path, options)
  if not ok then
    io.stderr:write(format_error(result, traceback), "\n")
    return STATUS.FAILED
  end
  return result
end
