-- Tunables: values that scripts declare, and that the command line, a file or a slider overrides.

local check = require "nadir.check"
local modules = require "nadir.modules"
local native = require "nadir.native"

---@alias nadir.internal.TuningValue number|boolean|string

---@class nadir.internal.Tunable
---@field name string
---@field default nadir.internal.TuningValue
---@field min number?
---@field max number?
---@field step number?
---@field choices nadir.internal.TuningValue[]?
---@field at_load boolean whether it takes a reload for a new value to be seen
---@field is_felt boolean? whether anything but a camera or `draw` has read it
---@field inherited boolean? from the code before a reload, and not yet asked for since

---One that a slider made has the `default` that it replaced, and gives way to an edit of that.
---One that was given at the start has an `origin`, and is checked when it is first used.
---@class nadir.internal.Override
---@field value nadir.internal.TuningValue
---@field default nadir.internal.TuningValue?
---@field origin string?

---@alias nadir.internal.Overrides table<string, nadir.internal.Override> it is never changed

local tuning = {
  ---@type table<string, true> every name that a script has declared
  seen = {},
}

local OPTIONS = { min = "number", max = "number", step = "number", choices = "table" }
local VALUE = "number or boolean or string"

---@type table<nadir.internal.Override, true>
local checked = setmetatable({}, { __mode = "k" })

---@param tunable nadir.internal.Tunable
---@param value any
---@return string? fault
function tuning.fault(tunable, value)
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

---@param set nadir.internal.ModuleSet
---@param tunable nadir.internal.Tunable
---@return nadir.internal.TuningValue
function tuning.value(set, tunable)
  local override, default = set.overrides[tunable.name], tunable.default
  if not override or override.default ~= nil and override.default ~= default then
    return default
  end
  local value = type(default) == "string" and tostring(override.value) or override.value
  if override.origin and not checked[override] then
    local fault = tuning.fault(tunable, value)
    if fault then
      check.fail("tune", "%s, from %s", fault, override.origin)
    end
    checked[override] = true
  end
  -- An edit may have narrowed it since.
  if type(value) == "number" and type(default) == "number" and not tunable.choices then
    return math.min(math.max(value, tunable.min or value), tunable.max or value)
  end
  return tuning.fault(tunable, value) and default or value
end

---@param name any
---@param default any
---@param options any
---@return nadir.internal.Tunable
local function read(name, default, options)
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
  local fault = tuning.fault(tunable, default)
  if fault then
    check.fail("tune", "the default of %s", fault)
  end
  return tunable
end

tuning.tune = native.entry(function(name, default, options)
  local set = modules.current or modules.new()
  local tunable = set.tunables[name or false]
  if not tunable or tunable.inherited or tunable.default ~= default then
    local fresh = read(name, default, options == nil and {} or options)
    if tunable and not tunable.inherited then
      check.fail("tune", "'%s' already has the default %s, got %s", name, tunable.default, default)
    elseif not tunable then
      table.insert(set.tunable_names, name)
    end
    tunable, set.tunables[name], tuning.seen[name] = fresh, fresh, true
  end
  tunable.at_load = tunable.at_load or set:is_loading()
  tunable.is_felt = tunable.is_felt or not native.is_observing()
  return tuning.value(set, tunable)
end)

---Keeps the sliders of those that are read in play, which the new code has had no tick to ask for.
---@param set nadir.internal.ModuleSet
---@param old nadir.internal.ModuleSet
function tuning.inherit(set, old)
  for _, name in ipairs(old.tunable_names) do
    if not set.tunables[name] and not old.tunables[name].at_load then
      set.tunables[name] = check.merge(old.tunables[name], { inherited = true })
      table.insert(set.tunable_names, name)
    end
  end
end

---@param base nadir.internal.Overrides
---@param values table<string, nadir.internal.TuningValue>
---@param origin string
---@return nadir.internal.Overrides
function tuning.extend(base, values, origin)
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
function tuning.parse(text)
  local number = tonumber(text)
  if text == "true" or text == "false" then
    return text == "true"
  end
  return number and number - number == 0 and number or text
end

---@param name string
---@return string? complaint unless some script has declared it
function tuning.unknown(name)
  if not tuning.seen[name] then
    return next(tuning.seen) and native.unknown("tunable", name, check.names(tuning.seen))
      or ("unknown tunable '%s': no script has called nadir.tune"):format(name)
  end
end

return tuning
