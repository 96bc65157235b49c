-- Which controls move which actions: the defaults, and the checks on a level's own.

local check = require "nadir.util.check"
local native = require "nadir.native"

---The controls of one action: 1 for each that raises it, and -1 for each that lowers it.
---@alias nadir.internal.Binding table<string, integer>

local actions = {}

local DEFAULTS = {
  throttle = {
    positive = { "w", "up", "pad_right_trigger" },
    negative = { "s", "down", "pad_left_trigger" },
  },
  steer = { positive = { "d", "right", "pad_left_x" }, negative = { "a", "left" } },
  brake = { "space", "pad_x" },
  boost = { "left_shift", "right_shift", "pad_a" },

  move_x = { positive = { "d", "pad_left_x" }, negative = "a" },
  move_y = { positive = { "w", "pad_left_y" }, negative = "s" },
  look_x = { positive = { "right", "pad_right_x", "mouse_x" }, negative = "left" },
  look_y = { positive = { "up", "pad_right_y", "mouse_y" }, negative = "down" },
  jump = { "space", "pad_a" },
  sprint = { "left_shift", "right_shift", "pad_right_trigger" },
  crouch = { "c", "left_control", "pad_b" },
  fly = { "f", "pad_y" },
}

local NAMES = native.control_names()
local IS_CONTROL = {}
for _, name in ipairs(NAMES) do
  IS_CONTROL[name] = true
end

---@param where string
---@param control any
function actions.check_control(where, control)
  if not IS_CONTROL[control] then
    check.fail(where, "%s", native.unknown_name_message("control", control, NAMES))
  end
end

---@param where string
---@param binding nadir.internal.Binding
---@param controls any one control's name, or a list
---@param sign integer
local function add(where, binding, controls, sign)
  for _, control in pairs(type(controls) == "table" and controls or { controls }) do
    actions.check_control(where, control)
    binding[control] = sign
  end
end

---Checks a level's `actions`, and merges them over the default ones.
---@param where string
---@param own table?
---@return table<string, nadir.internal.Binding>
function actions.bind(where, own)
  local bindings, all = {}, check.merge(DEFAULTS, own)
  for name, controls in pairs(all) do
    check.type(where, "an action's name", name, "string")
    local place = ("%s: action '%s'"):format(where, name)
    bindings[name] = {}
    if type(controls) == "table" and not controls[1] then
      check.fields(place, controls, { positive = true, negative = true })
      add(place, bindings[name], controls.positive, 1)
      add(place, bindings[name], controls.negative, -1)
    else
      add(place, bindings[name], controls, 1)
    end
  end
  return bindings
end

return actions
