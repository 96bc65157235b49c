-- Named actions, moved by keys in a window and by `set` in a scenario.

local check = require "nadir.check"
local native = require "nadir.native"

---The keys of one action: 1 for each that raises it, and -1 for each that lowers it.
---@alias nadir.internal.Binding table<string, integer>

---@class nadir.internal.Input: nadir.Input
---@field bindings table<string, nadir.internal.Binding>
---@field keys table<string, boolean> those that are down
---@field last_view nadir.Quat? how the camera was turned in the last frame
---@field given table<string, number> values from `set`
---@field taps table<boolean, table<string, number>> presses unseen by a frame (true) or tick
local Input = {}
Input.__index = Input
Input.__name = "input"

local input = {}

local DEFAULT_ACTIONS = {
  throttle = { positive = { "w", "up" }, negative = { "s", "down" } },
  steer = { positive = { "d", "right" }, negative = { "a", "left" } },
  brake = "space",
  boost = { "left_shift", "right_shift" },

  move_x = { positive = "d", negative = "a" },
  move_y = { positive = "w", negative = "s" },
  look_x = { positive = "right", negative = "left" },
  look_y = { positive = "up", negative = "down" },
  jump = "space",
  sprint = { "left_shift", "right_shift" },
  crouch = { "c", "left_control" },
  fly = "f",
}

local UNBOUND = {}

local KEY_NAMES = native.key_names()
local IS_KEY = {}
for _, name in ipairs(KEY_NAMES) do
  IS_KEY[name] = true
end

---@param where string
---@param binding nadir.internal.Binding
---@param keys any one key's name, or a list
---@param sign integer
local function add_keys(where, binding, keys, sign)
  for _, key in pairs(type(keys) == "table" and keys or { keys }) do
    if not IS_KEY[key] then
      check.fail(where, "%s", native.unknown("key", key, KEY_NAMES))
    end
    binding[key] = sign
  end
end

---Checks a level's `actions`, and lays them over the default ones.
---@param where string
---@param actions table?
---@return table<string, nadir.internal.Binding>
function input.bind(where, actions)
  local bindings = {}
  for name, keys in pairs(check.merge(DEFAULT_ACTIONS, actions)) do
    check.type(where, "an action's name", name, "string")
    local place = ("%s: action '%s'"):format(where, name)
    bindings[name] = {}
    if type(keys) == "table" and not keys[1] then
      check.fields(place, keys, { positive = true, negative = true })
      add_keys(place, bindings[name], keys.positive, 1)
      add_keys(place, bindings[name], keys.negative, -1)
    else
      add_keys(place, bindings[name], keys, 1)
    end
  end
  return bindings
end

---@return nadir.internal.Input
function input.new()
  return setmetatable(
    { bindings = {}, keys = {}, given = {}, taps = { [true] = {}, [false] = {} } },
    Input
  )
end

---@param self nadir.internal.Input
---@param action string
---@return number
local function live_value(self, action)
  local raised, lowered = 0, 0
  for key, sign in native.next, self.bindings[action] or UNBOUND do
    if self.keys[key] then
      raised, lowered = math.max(raised, sign), math.min(lowered, sign)
    end
  end
  return raised + lowered ~= 0 and raised + lowered or self.given[action] or 0
end

---A press is kept until a tick and a frame have each seen it, however soon it is let go.
---@param self nadir.internal.Input
---@param action string
---@param before number
local function note_press(self, action, before)
  local now = live_value(self, action)
  if before == 0 and now ~= 0 then
    self.taps[true][action], self.taps[false][action] = now, now
  end
end

---@param self any
---@param where string
---@param action any
local function check_call(self, where, action)
  if getmetatable(self) ~= Input then
    check.fail(where, "must be called on the input, with a colon (input:%s(...))", where)
  end
  check.type(where, "the action", action, "string")
end

---@param self nadir.internal.Input
---@param where string
---@param action string
---@return number
local function value_of(self, where, action)
  check_call(self, where, action)
  local value = live_value(self, action)
  return value ~= 0 and value or self.taps[native.is_observing()][action] or 0
end

Input.value = native.entry(function(self, action)
  return value_of(self, "value", action)
end)

Input.held = native.entry(function(self, action)
  return value_of(self, "held", action) ~= 0
end)

Input.pressed = native.entry(function(self, action)
  check_call(self, "pressed", action)
  return self.taps[native.is_observing()][action] ~= nil
end)

Input.view = native.entry(function(self)
  check_call(self, "view", "")
  return self.last_view
end)

Input.set = native.entry(function(self, action, value)
  check_call(self, "set", action)
  check.type("set", "the value", value, "number or boolean")
  if native.is_observing() then
    check.fail("set", "a camera or draw function cannot change the input")
  elseif self == input.idle then
    check.fail("set", "this world has no level, so it has no input: use t.load, or vehicle:drive")
  end
  local before = live_value(self, action)
  self.given[action] = value == true and 1 or value or 0
  note_press(self, action, before)
end)

---@param self nadir.internal.Input
---@param key string
---@param down boolean
function input.key(self, key, down)
  local before = {}
  for action in pairs(self.bindings) do
    before[action] = live_value(self, action)
  end
  self.keys[key] = down
  for action, value in pairs(before) do
    note_press(self, action, value)
  end
end

---Ends a frame or a tick, which has now seen the presses.
---@param self nadir.internal.Input
---@param frame boolean
function input.finish(self, frame)
  local taps = self.taps[frame]
  for action in native.next, taps do
    taps[action] = nil
  end
end

-- For a world with no level: nothing is ever pressed.
input.idle = input.new()

return input
