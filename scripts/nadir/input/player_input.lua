-- One player's input: the value of each named action. Values come from that player's controls
-- (keys, mouse and gamepad), from `set`, or from a recording.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

---Events wait here until they have been seen. Frames (under `true`) and ticks (under `false`) each
---have their own table, since either may come more often than the other.
---@alias nadir.internal.Unseen table<boolean, table<string, number>>

---A player's input for one tick. Never modified.
---@class nadir.internal.Sample
---@field values table<string, number> of the actions that are not 0
---@field presses table<string, number>?
---@field motion table<string, number>? by control
---@field view number[]? the camera's rotation
---@field others table<integer, nadir.internal.Sample>? in player 1's: the others that are not idle

---@class nadir.internal.PlayerInput: nadir.Input
---@field number integer which player it belongs to
---@field first nadir.internal.Input player 1's input, which holds what the players share
---@field bindings table<string, nadir.internal.Binding>
---@field controls table<string, number> the latest value of each key, button and axis
---@field dead_zone number
---@field last_view nadir.Quat? how the camera was turned in the last frame
---@field view_numbers number[]? the rounded components that `last_view` was made from
---@field set_by_host table<string, number> values that a scenario has `set`
---@field level_values table<string, number> values that the level's own scripts have `set`
---@field recorded table<string, number>? in playback, replaces the controls and `set_by_host`
---@field sampled table<string, number>? the last sample's values; nil once one may have changed
---@field cached_value table<string, number> cached results of `value`, until the action changes
---@field cached_held table<string, boolean> cached results of `held`
---@field cached_pressed table<string, false> cached results of `pressed`
---@field asked table<string, true> the actions that scripts have read
---@field asked_in_level table<string, true> those of them that the present level has read
---@field is_read boolean? whether a script has read an action since the level was last loaded
---@field presses nadir.internal.Unseen presses, by action
---@field moved nadir.internal.Unseen the mouse's movement, by control
local Input = {}
Input.__index = Input
Input.__name = "input"

local next = native.unordered_next

local player_input = {}

player_input.DEAD_ZONE = 0.2
player_input.Input = Input

local VIEW_STEPS = 1e6 -- The view's rotation is rounded to one part in this many.
local UNBOUND = {}
local IS_MOTION = { mouse_x = true, mouse_y = true, mouse_wheel = true }
local IS_TRIGGER = { pad_left_trigger = true, pad_right_trigger = true }
local OTHER_AXIS = {
  pad_left_x = "pad_left_y",
  pad_left_y = "pad_left_x",
  pad_right_x = "pad_right_y",
  pad_right_y = "pad_right_x",
}

---@param number integer
---@param level_values table<string, number>
---@return nadir.internal.PlayerInput input whose `first` is left for the caller to set
function player_input.new(number, level_values)
  return setmetatable({
    number = number,
    bindings = {},
    controls = {},
    dead_zone = player_input.DEAD_ZONE,
    set_by_host = {},
    level_values = level_values,
    cached_value = {},
    cached_held = {},
    cached_pressed = {},
    asked = {},
    asked_in_level = {},
    presses = { [true] = {}, [false] = {} },
    moved = { [true] = {}, [false] = {} },
  }, Input)
end

---@param self nadir.internal.PlayerInput
---@param action string
local function clear_cached(self, action)
  self.cached_value[action], self.cached_held[action], self.cached_pressed[action] = nil, nil, nil
end

---@param self nadir.internal.PlayerInput
local function clear_cache(self)
  self.sampled = nil
  for action in next, self.asked do
    clear_cached(self, action)
  end
end

---Forgets what the last level has set and read, and its camera. What the player holds stays held.
---@param self nadir.internal.PlayerInput
function player_input.start_level(self)
  for action in next, self.level_values do
    self.level_values[action] = nil
  end
  self.asked_in_level = {}
  player_input.adopt_view(self, nil)
  clear_cache(self)
end

---The dead zone is round, so a stick keeps its direction, and its value grows from 0 at the edge.
---@param self nadir.internal.PlayerInput
---@param control string
---@return number
local function control_value(self, control)
  local value = self.controls[control] or 0
  if value == 0 or not (OTHER_AXIS[control] or IS_TRIGGER[control]) then
    return value
  end
  local other = self.controls[OTHER_AXIS[control]] or 0
  local length = math.sqrt(value * value + other * other)
  if length <= self.dead_zone then
    return 0
  end
  return value / length * math.min((length - self.dead_zone) / (1 - self.dead_zone), 1)
end

---An action's value, leaving out what the level's own scripts have set.
---@param self nadir.internal.PlayerInput
---@param action string
---@return number
local function player_value(self, action)
  if self.recorded then
    return self.recorded[action] or 0
  end
  local raised, lowered, controls = 0, 0, self.controls
  for control, sign in next, next(controls) and self.bindings[action] or UNBOUND do
    if controls[control] then
      local value = sign * control_value(self, control)
      raised, lowered = math.max(raised, value), math.min(lowered, value)
    end
  end
  return raised + lowered ~= 0 and raised + lowered or self.set_by_host[action] or 0
end

---@param self nadir.internal.PlayerInput
---@param action string
---@return number
local function live_value(self, action)
  local value = player_value(self, action)
  return value ~= 0 and value or self.level_values[action] or 0
end

---A press is kept until a tick and a frame have each seen it, however soon it is let go.
---@param self nadir.internal.PlayerInput
---@param action string
---@param value number
function player_input.press(self, action, value)
  self.presses[true][action], self.presses[false][action] = value, value
  clear_cached(self, action)
end

---@param self nadir.internal.PlayerInput
---@param action string
---@param before number
local function detect_press(self, action, before)
  local now = live_value(self, action)
  if before == 0 and now ~= 0 then
    player_input.press(self, action, now)
  end
end

---@param self any
---@param where string
function player_input.check_self(self, where)
  if getmetatable(self) ~= Input then
    check.fail(where, "must be called on the input, with a colon (input:%s(...))", where)
  end
end

---@param self any
---@param where string
---@param action any
local function check_call(self, where, action)
  player_input.check_self(self, where)
  self.is_read = self.is_read or self.first.in_level
  if not self.asked_in_level[action] then
    check.type(where, "the action", action, "string")
    self.asked[action], self.asked_in_level[action] = true, true
  end
end

---@param self nadir.internal.PlayerInput
---@param action string
---@return boolean whether a tick or a frame has yet to see a press
local function has_unseen_press(self, action)
  return (self.presses[true][action] or self.presses[false][action]) ~= nil
end

---@param self nadir.internal.PlayerInput
---@param where string
---@param action string
---@return number
local function value_of(self, where, action)
  check_call(self, where, action)
  local value = live_value(self, action)
  if value == 0 and has_unseen_press(self, action) then
    return self.presses[native.is_read_only()][action] or 0
  end
  self.cached_value[action], self.cached_held[action] = value, value ~= 0
  return value
end

Input.value = native.api_function(function(self, action)
  return value_of(self, "value", action)
end, "cached_value")

Input.held = native.api_function(function(self, action)
  return value_of(self, "held", action) ~= 0
end, "cached_held")

Input.pressed = native.api_function(function(self, action)
  check_call(self, "pressed", action)
  if has_unseen_press(self, action) then
    return self.presses[native.is_read_only()][action] ~= nil
  end
  self.cached_pressed[action] = false
  return false
end, "cached_pressed")

---Reads an action in a tick, without showing that the level has this player.
---@param self nadir.internal.PlayerInput
---@param action string
---@return number value
---@return boolean pressed
function player_input.peek(self, action)
  local press, value = self.presses[false][action], live_value(self, action)
  self.asked[action] = true
  return value == 0 and press or value, press ~= nil
end

---Holds an action at a value on the host's behalf. Unlike `set`, this never counts as a press.
---@param self nadir.internal.PlayerInput
---@param action string
---@param value number?
function player_input.hold(self, action, value)
  if self.set_by_host[action] ~= value then
    self.set_by_host[action], self.sampled = value, nil
    clear_cached(self, action)
  end
end

Input.view = native.api_function(function(self)
  player_input.check_self(self, "view")
  local first = self.first
  first.tick_reads.view = first.tick_reads.view or not native.is_read_only() or nil
  return self.last_view or first.last_view -- Only a split screen has several views.
end)

Input.motion = native.api_function(function(self, action)
  check_call(self, "motion", action)
  local binding, moved = self.bindings[action] or UNBOUND, self.moved[native.is_read_only()]
  local first = self.first
  first.tick_reads.motion = first.tick_reads.motion or not native.is_read_only() or nil
  first.reads_mouse = first.reads_mouse or (binding.mouse_x or binding.mouse_y) ~= nil
  return (binding.mouse_x or 0) * (moved.mouse_x or 0)
    + (binding.mouse_y or 0) * (moved.mouse_y or 0)
    + (binding.mouse_wheel or 0) * (moved.mouse_wheel or 0)
end)

---@param self nadir.internal.PlayerInput
---@param where string
---@param value any
---@return number
local function check_change(self, where, value)
  check.type(where, "the value", value, "number or boolean")
  if native.is_read_only() then
    check.fail(where, "a camera or draw function cannot change the input")
  elseif self.first.is_idle then
    check.fail(where, "this world has no level, so it has no input: use t.load, or vehicle:drive")
  end
  return value == true and 1 or value or 0
end

Input.set = native.api_function(function(self, action, value)
  player_input.check_self(self, "set")
  check.type("set", "the action", action, "string")
  local before = live_value(self, action)
  local values = self.first.in_level and self.level_values or self.set_by_host
  values[action], self.sampled = check_change(self, "set", value), nil
  clear_cached(self, action)
  detect_press(self, action, before)
end)

---Checks the arguments of `send`.
---@param self any
---@param control any
---@param value any
---@return number value
function player_input.check_send(self, control, value)
  player_input.check_self(self, "send")
  actions.check_control("send", control)
  value = check_change(self, "send", value)
  if self.first.in_level then
    check.fail("send", "is for scenarios: a level can use input:set")
  end
  local least = OTHER_AXIS[control] and -1 or 0
  if not IS_MOTION[control] and (value < least or value > 1) then
    check.fail("send", "%s runs from %d to 1, got %s", control, least, value)
  end
  return value
end

---Takes a control's new value from the host. For the mouse, the value is a movement.
---@param self nadir.internal.PlayerInput
---@param control string
---@param value number
function player_input.receive(self, control, value)
  if IS_MOTION[control] then
    for _, moved in next, self.moved do
      moved[control] = (moved[control] or 0) + value
    end
    return
  end
  local before = {}
  for action in pairs(self.bindings) do
    before[action] = live_value(self, action)
  end
  self.controls[control] = math.tointeger(value) or value
  clear_cache(self)
  for action, old in pairs(before) do
    detect_press(self, action, old)
  end
end

---Ends a frame or a tick, which has now seen the presses and the mouse's movement.
---@param self nadir.internal.PlayerInput
---@param frame boolean
function player_input.finish(self, frame)
  local presses, moved = self.presses[frame], self.moved[frame]
  for action in next, presses do
    presses[action] = nil
  end
  moved.mouse_x, moved.mouse_y, moved.mouse_wheel = 0, 0, 0
end

---@param self nadir.internal.PlayerInput
---@param bindings table<string, nadir.internal.Binding>
---@param dead_zone number
function player_input.bind(self, bindings, dead_zone)
  self.is_read = self.is_read and bindings == self.bindings
  self.bindings, self.dead_zone = bindings, dead_zone
  clear_cache(self)
end

---Takes over the controls that are held in another input, without counting them as new presses.
---@param self nadir.internal.PlayerInput
---@param other nadir.internal.PlayerInput
function player_input.take_controls(self, other)
  self.controls = other.controls
  clear_cache(self)
end

---@param self nadir.internal.PlayerInput
---@param numbers number[]?
function player_input.adopt_view(self, numbers)
  if numbers ~= self.view_numbers then
    self.view_numbers, self.last_view = numbers, numbers and core.quat.new(table.unpack(numbers))
  end
end

---Sets what `view` gives. It is rounded to keep recordings short: a camera at rest then adds
---nothing.
---@param self nadir.internal.PlayerInput
---@param ... number a rotation's x, y, z and w
function player_input.set_view(self, ...)
  local numbers, old, same = { ... }, self.view_numbers or UNBOUND, true
  for i = 1, 4 do
    numbers[i] = math.floor(numbers[i] * VIEW_STEPS + 0.5) / VIEW_STEPS
    same = same and numbers[i] == old[i]
  end
  player_input.adopt_view(self, same and old or numbers)
end

---@param values table<string, number>
---@return table<string, number>? copy of those that are not 0, if there are any
local function without_zeros(values)
  local copy = nil
  for name, value in next, values do
    if value ~= 0 then
      copy = copy or {}
      copy[name] = value
    end
  end
  return copy
end

---What the coming tick will see.
---@param self nadir.internal.PlayerInput
---@return nadir.internal.Sample
function player_input.sample(self)
  if not self.sampled then
    local values = check.merge(self.bindings, self.set_by_host)
    for action in next, values do
      values[action] = player_value(self, action)
    end
    self.sampled = without_zeros(values) or {}
  end
  local presses, motion = without_zeros(self.presses[false]), without_zeros(self.moved[false])
  return { values = self.sampled, presses = presses, motion = motion, view = self.view_numbers }
end

---Makes the coming tick see a recorded sample instead of the player. With nil, ends that.
---@param self nadir.internal.PlayerInput
---@param sample nadir.internal.Sample?
---@param shown boolean? whether the next frame sees the sample too
function player_input.play_back(self, sample, shown)
  local values = sample and sample.values
  if values ~= self.recorded or sample and sample.presses then
    self.recorded = values
    clear_cache(self)
  end
  if not sample then
    return
  end
  player_input.finish(self, false)
  for frame = 0, shown and 1 or 0 do
    local presses, moved = self.presses[frame == 1], self.moved[frame == 1]
    for action, value in next, sample.presses or UNBOUND do
      presses[action] = value
    end
    for control, amount in next, sample.motion or UNBOUND do
      moved[control] = (moved[control] or 0) + amount
    end
  end
  player_input.adopt_view(self, sample.view)
end

return player_input
