-- Which controls move which actions: the defaults, and the checks on a level's own.

local check = require "nadir.util.check"
local native = require "nadir.native"

---The controls of one action: 1 for each that raises it, and -1 for each that lowers it.
---@alias nadir.internal.Binding table<string, integer>

---The controls of all the players.
---@class nadir.internal.Layout
---@field bindings table<string, nadir.internal.Binding>[] for each player, by action
---@field key_owners table<string, integer[]> the players whose own bindings name a key or the mouse
---@field without_gamepad table<integer, boolean> the players that are given no gamepad
---@field player_count integer the highest player that has bindings of its own, or 1

local actions = {}

actions.MOST_PLAYERS = 4

local DEFAULTS = {
  throttle = {
    positive = { "w", "up", "pad_right_trigger" },
    negative = { "s", "down", "pad_left_trigger" },
  },
  steer = { positive = { "d", "right", "pad_left_x" }, negative = { "a", "left" } },
  brake = { "space", "pad_x" },
  boost = { "left_shift", "right_shift", "pad_a" },
  pitch = { positive = "k", negative = { "i", "pad_left_y" } },
  roll = { positive = { "l", "pad_right_x" }, negative = "j" },
  lift = { positive = { "r", "pad_right_y" }, negative = "v" },
  strafe = { positive = { "o", "pad_right_bumper" }, negative = { "u", "pad_left_bumper" } },

  move_x = { positive = { "d", "pad_left_x" }, negative = "a" },
  move_y = { positive = { "w", "pad_left_y" }, negative = "s" },
  look_x = { positive = { "right", "pad_right_x", "mouse_x" }, negative = "left" },
  look_y = { positive = { "up", "pad_right_y", "mouse_y" }, negative = "down" },
  jump = { "space", "pad_a" },
  sprint = { "left_shift", "right_shift", "pad_right_trigger" },
  crouch = { "c", "left_control", "pad_b" },
  fly = { "f", "pad_y" },

  menu_x = {
    positive = { "right", "d", "pad_right", "pad_left_x" },
    negative = { "left", "a", "pad_left" },
  },
  menu_y = {
    positive = { "up", "w", "pad_up", "pad_left_y", "mouse_wheel" },
    negative = { "down", "s", "pad_down" },
  },
  menu_accept = { "enter", "space", "pad_a" },
  menu_back = "pad_b",
  menu_click = "mouse_left",
}

-- The actions that only a menu reads. They keep their keys whichever player has those.
actions.IS_FOR_MENUS =
  { menu_x = true, menu_y = true, menu_accept = true, menu_back = true, menu_click = true }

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

---@param control string
---@return boolean
function actions.is_gamepad(control)
  return control:find "^pad_" ~= nil
end

---Raises unless a value names a player.
---@param where string
---@param name string what the error calls the value
---@param player any a number, or `true` for 1
---@return integer number
function actions.check_player(where, name, player)
  local number = player == true and 1 or type(player) == "number" and math.tointeger(player)
  if not number or number < 1 or number > actions.MOST_PLAYERS then
    local got = (type(player) == "number" or player == false) and player or native.type(player)
    check.fail(where, "%s must be 1, 2, 3 or 4, got %s", name, got)
  end
  return number --[[@as integer]]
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

---@param where string
---@param controls_by_action table
---@return table<string, nadir.internal.Binding>
local function read_bindings(where, controls_by_action)
  local bindings = {}
  for name, controls in pairs(controls_by_action) do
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

---@param binding nadir.internal.Binding?
---@return boolean
local function has_gamepad_control(binding)
  for control in pairs(binding or {}) do
    if actions.is_gamepad(control) then
      return true
    end
  end
  return false
end

---Merges a player's own bindings over the shared ones. A control that the player's own bindings
---name does nothing else for that player. An action that is given only keys keeps its gamepad
---controls.
---@param shared table<string, nadir.internal.Binding>
---@param own table<string, nadir.internal.Binding>
---@return table<string, nadir.internal.Binding> bindings
---@return table<string, true> named the controls that `own` names
local function merge_bindings(shared, own)
  local bindings, named = {}, {}
  for name, binding in pairs(own) do
    bindings[name] = check.merge(binding)
    for control in pairs(binding) do
      named[control] = true
    end
  end
  for name, binding in pairs(shared) do
    local keeps_gamepad = not has_gamepad_control(own[name])
    bindings[name] = bindings[name] or {}
    for control, sign in pairs(binding) do
      local is_kept = not own[name] or keeps_gamepad and actions.is_gamepad(control)
      if is_kept and (actions.IS_FOR_MENUS[name] or not named[control]) then
        bindings[name][control] = sign
      end
    end
  end
  return bindings, named
end

---Gives a player the bindings of its own table in a level's `actions`.
---@param where string
---@param layout nadir.internal.Layout
---@param number integer
---@param fields any
local function bind_player(where, layout, number, fields)
  check.type(
    where,
    ("actions[%d], which is for player %d,"):format(number, number),
    fields,
    "table"
  )
  fields = check.merge(fields)
  if type(fields.gamepad) == "boolean" then
    layout.without_gamepad[number], fields.gamepad = not fields.gamepad, nil
  end
  local own = read_bindings(("%s: player %d"):format(where, number), fields)
  local bindings, named = merge_bindings(layout.bindings[number], own)
  layout.bindings[number], layout.player_count = bindings, math.max(layout.player_count, number)
  for control in pairs(named) do
    if not actions.is_gamepad(control) then
      layout.key_owners[control] = layout.key_owners[control] or {}
      table.insert(layout.key_owners[control], number)
    end
  end
end

---@param bindings table<string, nadir.internal.Binding>? for every player; none by default
---@return nadir.internal.Layout
function actions.new_layout(bindings)
  local layout = { bindings = {}, key_owners = {}, without_gamepad = {}, player_count = 1 }
  for number = 1, actions.MOST_PLAYERS do
    layout.bindings[number] = bindings or {}
  end
  return layout
end

---Checks a level's `actions`, and merges them over the default ones. An entry whose key is a number
---holds that player's own.
---@param where string
---@param own table?
---@return nadir.internal.Layout
function actions.bind(where, own)
  local shared, by_player = check.merge(DEFAULTS), {}
  for name, controls in pairs(own or {}) do
    if type(name) == "number" then
      by_player[actions.check_player(where, "a player's number in actions", name)] = controls
    else
      shared[name] = controls
    end
  end
  local layout = actions.new_layout(read_bindings(where, shared))
  for number, fields in pairs(by_player) do
    bind_player(where, layout, number, fields)
  end
  return layout
end

return actions
