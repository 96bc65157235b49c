-- Tunables: values that scripts declare, and that the command line, a file or a slider overrides.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local native = require "nadir.native"

---@alias nadir.internal.TuningValue number|boolean|string

---@class nadir.internal.Tunable
---@field name string
---@field default nadir.internal.TuningValue
---@field min number?
---@field max number?
---@field step number?
---@field choices nadir.internal.TuningValue[]?
---@field at_load boolean whether it is read while loading, so that a new value needs a reload
---@field affects_play boolean? whether anything but a camera or `draw` has read it
---@field inherited boolean? whether it is from before a reload, and not yet declared again

---A value that replaces a tunable's default.
---@class nadir.internal.Override
---@field value nadir.internal.TuningValue
---@field default nadir.internal.TuningValue? the default that a slider replaced. If the script's
---default is edited, the new default wins
---@field origin string? where a starting value came from, such as "--set", for its error message

---@alias nadir.internal.Overrides table<string, nadir.internal.Override> by name. Never modified

local tunables = {}

local OPTIONS = { min = "number", max = "number", step = "number", choices = "table" }
local VALUE = "number or boolean or string"

---@type table<nadir.internal.Override, true> starting values that have passed their one check
local checked = setmetatable({}, { __mode = "k" })

---@param tunable nadir.internal.Tunable
---@param value any
---@return string? complaint nil if the tunable may have this value
function tunables.check_value(tunable, value)
  local listed = {}
  for i, choice in ipairs(tunable.choices or {}) do
    if choice == value then
      return nil
    end
    listed[i] = tostring(choice)
  end
  local wanted = listed[1] and "one of " .. table.concat(listed, ", ")
    or type(value) ~= type(tunable.default) and "a " .. type(tunable.default)
    or tunable.min and value < tunable.min and ("at least %g"):format(tunable.min)
    or tunable.max and value > tunable.max and ("at most %g"):format(tunable.max)
  return wanted and ("%s must be %s, got %s"):format(tunable.name, wanted, value) or nil
end

---@param modules nadir.internal.ModuleSet
---@param tunable nadir.internal.Tunable
---@return nadir.internal.TuningValue
function tunables.value(modules, tunable)
  local override, default = modules.overrides[tunable.name], tunable.default
  if not override or override.default ~= nil and override.default ~= default then
    return default
  end
  local value = type(default) == "string" and tostring(override.value) or override.value
  if override.origin and not checked[override] then
    local complaint = tunables.check_value(tunable, value)
    if complaint then
      check.fail("tune", "%s, from %s", complaint, override.origin)
    end
    checked[override] = true
  end
  -- An edit may have narrowed the range or the choices since the value was set.
  if type(value) == "number" and type(default) == "number" and not tunable.choices then
    return math.min(math.max(value, tunable.min or value), tunable.max or value)
  end
  return tunables.check_value(tunable, value) and default or value
end

---Raises unless a script has declared the tunable.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param name string
---@return nadir.internal.Tunable
function tunables.find(modules, where, name)
  local names = modules.tunable_names
  if not names[1] then
    check.fail(where, "unknown tunable '%s': the level has declared none", name)
  end
  return modules.tunables[name]
    or check.fail(where, "%s", native.unknown_name_message("tunable", name, names))
end

---@param name any
---@param default any
---@param options any
---@return nadir.internal.Tunable
local function read_declaration(name, default, options)
  check.type("tune", "the name", name, "string")
  if not name:find "^[^=%c]+$" then
    check.fail("tune", "the name must not be empty or hold '=', got '%s'", name)
  end
  check.type("tune", "the default", default, VALUE)
  check.fields("tune", options, OPTIONS)
  local tunable = check.merge(options, { name = name, default = default, at_load = false })
  if type(default) ~= "number" and (options.min or options.max or options.step) then
    check.fail("tune", "min, max and step are for numbers, and the default is a %s", type(default))
  elseif (options.step or 1) <= 0 then
    check.fail("tune", "step must be above 0, got %g", options.step)
  end
  for _, choice in ipairs(check.list("tune", "choices", options.choices or {})) do
    check.type("tune", "each choice", choice, type(default))
  end
  tunable.choices = options.choices and table.move(options.choices, 1, #options.choices, 1, {})
    or type(default) == "boolean" and { false, true }
    or nil
  local complaint = tunables.check_value(tunable, default)
  if complaint then
    check.fail("tune", "the default of %s", complaint)
  end
  return tunable
end

---Implements nadir.tune.
---@param modules nadir.internal.ModuleSet
---@param name any
---@param default any
---@param options any
---@return nadir.internal.TuningValue
function tunables.tune(modules, name, default, options)
  local tunable = modules.tunables[name or false]
  if not tunable or tunable.inherited or tunable.default ~= default then
    local fresh = read_declaration(name, default, options == nil and {} or options)
    if tunable and not tunable.inherited then
      check.fail("tune", "'%s' already has the default %s, got %s", name, tunable.default, default)
    elseif not tunable then
      table.insert(modules.tunable_names, name)
    end
    tunable, modules.tunables[name] = fresh, fresh
    if environment.on_tunable then
      environment.on_tunable(name)
    end
  end
  tunable.at_load = tunable.at_load or modules:is_loading()
  tunable.affects_play = tunable.affects_play or not native.is_read_only()
  return tunables.value(modules, tunable)
end

---After a reload, keeps the tunables that are declared in play. Their sliders would otherwise
---vanish until the new code has had a tick.
---@param modules nadir.internal.ModuleSet
---@param old nadir.internal.ModuleSet
function tunables.inherit(modules, old)
  for _, name in ipairs(old.tunable_names) do
    if not modules.tunables[name] and not old.tunables[name].at_load then
      modules.tunables[name] = check.merge(old.tunables[name], { inherited = true })
      table.insert(modules.tunable_names, name)
    end
  end
end

---A copy of `base`, with starting values added.
---@param base nadir.internal.Overrides
---@param values table<string, nadir.internal.TuningValue>
---@param origin string
---@return nadir.internal.Overrides
function tunables.extend(base, values, origin)
  local overrides = check.merge(base)
  for name, value in pairs(values) do
    check.type(origin, "a tunable's name", name, "string")
    check.type(origin, name, value, VALUE)
    overrides[name] = { value = value, origin = origin }
  end
  return overrides
end

---@param text string from a command line
---@return nadir.internal.TuningValue
function tunables.parse(text)
  local number = tonumber(text)
  if text == "true" or text == "false" then
    return text == "true"
  end
  return number and number - number == 0 and number or text
end

return tunables
