-- A play's input. It is player 1's input, and also holds those of the other players. This file
-- shares the keyboard among the players, and applies each step of a tick or a frame to them all.

local actions = require "nadir.input.actions"
local native = require "nadir.native"
local player_input = require "nadir.input.player_input"

---@class nadir.internal.Input: nadir.internal.PlayerInput
---@field players nadir.internal.PlayerInput[] itself, then the others. Each is made on first use
---@field layout nadir.internal.Layout the controls of each player
---@field key_holders table<string, integer[]> for each key that is down: the players that got it
---@field set_by_level table<string, number>[] each player's `level_values`, for checkpoints
---@field in_level boolean? whether the level's own scripts are running
---@field tick_reads table<string, true> "view" and "motion", once a tick has asked for them
---@field reads_mouse boolean? whether a script has asked for the mouse's movement
---@field menu_is_open boolean? set by a menu that takes the mouse, and cleared by the host
---@field is_idle boolean? whether this is `input.idle`

local input = {
  DEAD_ZONE = player_input.DEAD_ZONE,
  press = player_input.press,
  adopt_view = player_input.adopt_view,
  set_view = player_input.set_view,
}

local Input = player_input.Input

local NO_LAYOUT = actions.new_layout()
local ONLY_FIRST = { 1 }

-- The screen's size and the pointer are held as actions of player 1, so they are recorded, rewound
-- and replayed as any action is. With no window, the screen has the default size.
local SCREEN_WIDTH, SCREEN_HEIGHT = "screen.width", "screen.height"
local POINTER_X, POINTER_Y = "pointer.x", "pointer.y"
local DEFAULT_WIDTH, DEFAULT_HEIGHT = 1280, 720

-- The sample of a player who does nothing.
input.IDLE_SAMPLE = { values = {} }

---@return nadir.internal.Input
function input.new()
  local set_by_level = {}
  for number = 1, actions.MOST_PLAYERS do
    set_by_level[number] = {}
  end
  local self = player_input.new(1, set_by_level[1]) --[[@as nadir.internal.Input]]
  self.first, self.players, self.set_by_level = self, { self }, set_by_level
  self.layout, self.key_holders, self.tick_reads = NO_LAYOUT, {}, {}
  return self
end

---@param self nadir.internal.Input
---@param number integer from 1 to 4
---@return nadir.internal.PlayerInput
function input.player(self, number)
  local players = self.players
  for added = #players + 1, number do
    players[added] = player_input.new(added, self.set_by_level[added])
    players[added].first = self
    player_input.bind(players[added], self.layout.bindings[added], self.dead_zone)
  end
  return players[number]
end

---The input that drives an instance. Any `player` but 2, 3 or 4 gives player 1's.
---@param self nadir.internal.Input
---@param player any the instance's `player` field
---@return nadir.internal.PlayerInput
function input.of_player(self, player)
  return self.set_by_level[player] and input.player(self, player) or self
end

---The highest player whom the level binds keys for, or whose actions it has read since it loaded.
---@param self nadir.internal.Input
---@return integer
function input.player_count(self)
  local count = self.layout.player_count
  for number, player in ipairs(self.players) do
    count = player.is_read and math.max(count, number) or count
  end
  return count
end

Input.player = native.api_function(function(self, number)
  player_input.check_self(self, "player")
  return input.player(self.first, actions.check_player("player", "the player", number))
end)

Input.send = native.api_function(function(self, control, value)
  value = player_input.check_send(self, control, value)
  if self.number == 1 then
    input.receive(self, control, value)
  else
    player_input.receive(self, control, value)
  end
end)

Input.screen = native.api_function(function(self)
  player_input.check_self(self, "screen")
  local width, height = self.first:value(SCREEN_WIDTH), self.first:value(SCREEN_HEIGHT)
  return width > 0 and width or DEFAULT_WIDTH, height > 0 and height or DEFAULT_HEIGHT
end)

Input.pointer = native.api_function(function(self)
  player_input.check_self(self, "pointer")
  local x, y = self.first:value(POINTER_X), self.first:value(POINTER_Y)
  if x == 0 and y == 0 then
    return nil
  end
  return x, y
end)

---@param self nadir.internal.Input
---@param width number in UI units
---@param height number
function input.set_screen(self, width, height)
  player_input.hold(self, SCREEN_WIDTH, width)
  player_input.hold(self, SCREEN_HEIGHT, height)
end

---The pointer is put in the middle of a UI unit, so it is never at 0, 0, which stands for none.
---@param self nadir.internal.Input
---@param x number?
---@param y number?
function input.set_pointer(self, x, y)
  player_input.hold(self, POINTER_X, x and math.floor(x) + 0.5)
  player_input.hold(self, POINTER_Y, y and math.floor(y) + 0.5)
end

---@param self nadir.internal.Input
---@return boolean whether a script has ever asked for the pointer
function input.reads_pointer(self)
  return self.asked[POINTER_X] ~= nil
end

---@param self nadir.internal.Input
---@return table views what `view` gives each player, for `input.restore_views`
function input.save_views(self)
  local views = {}
  for number, player in ipairs(self.players) do
    views[number] = player.view_numbers
  end
  return views
end

---@param self nadir.internal.Input
---@param views table
function input.restore_views(self, views)
  for number, player in ipairs(self.players) do
    player_input.adopt_view(player, views[number])
  end
end

---Takes a control's new value from the host. A key goes to the players whom the level has given it
---to, and anything else to player 1. For the mouse, the value is a movement.
---@param self nadir.internal.Input
---@param control string
---@param value number
function input.receive(self, control, value)
  local owners = self.layout.key_owners[control] or ONLY_FIRST
  -- A reload may have given the key to another player since it went down.
  local holders = self.key_holders[control] or owners
  for _, number in ipairs(holders ~= owners and holders or {}) do
    player_input.receive(input.player(self, number), control, 0)
  end
  for _, number in ipairs(owners) do
    player_input.receive(input.player(self, number), control, value)
  end
  self.key_holders[control] = value ~= 0 and owners or nil
end

---Whether a key, or one of the mouse's controls, goes to a player.
---@param player nadir.internal.PlayerInput
---@param control string
---@return boolean
function input.gets_key(player, control)
  for _, number in ipairs(player.first.layout.key_owners[control] or ONLY_FIRST) do
    if number == player.number then
      return true
    end
  end
  return false
end

---Lets go of every key and mouse button.
---@param self nadir.internal.Input
function input.release_keys(self)
  for _, player in ipairs(self.players) do
    for control in pairs(player.controls) do
      if not actions.is_gamepad(control) then
        player_input.receive(player, control, 0)
      end
    end
  end
  self.key_holders = {}
end

---Whether any player's action has this control. A menu's actions count only while one is open.
---@param self nadir.internal.Input
---@param control string
---@return boolean
function input.binds(self, control)
  for action, binding in native.unordered_next, self.bindings do
    if binding[control] and (self.menu_is_open or not actions.IS_FOR_MENUS[action]) then
      return true
    end
  end
  return self.layout.key_owners[control] ~= nil
end

---Ends a frame or a tick, which has now seen the presses and the mouse's movement.
---@param self nadir.internal.Input
---@param frame boolean
function input.finish(self, frame)
  local players = self.players
  for number = 1, #players do
    player_input.finish(players[number], frame)
  end
end

---@param self nadir.internal.Input
---@param layout nadir.internal.Layout
---@param dead_zone number
function input.bind(self, layout, dead_zone)
  self.layout = layout
  for number, player in ipairs(self.players) do
    player_input.bind(player, layout.bindings[number], dead_zone)
  end
end

---Call this when the play has changed level.
---@param self nadir.internal.Input
function input.start_level(self)
  self.reads_mouse = nil
  for _, player in ipairs(self.players) do
    player_input.start_level(player)
  end
end

---Takes over the controls that are held in another input, without counting them as new presses.
---@param self nadir.internal.Input
---@param other nadir.internal.Input
function input.take_controls(self, other)
  self.key_holders = other.key_holders
  for number, player in ipairs(other.players) do
    player_input.take_controls(input.player(self, number), player)
  end
end

---What the coming tick will see.
---@param self nadir.internal.Input
---@return nadir.internal.Sample
function input.sample(self)
  local sample, players = player_input.sample(self), self.players
  for number = 2, #players do
    local own = player_input.sample(players[number])
    if native.unordered_next(own.values) or own.presses or own.motion or own.view then
      sample.others = sample.others or {}
      sample.others[number] = own
    end
  end
  return sample
end

---@param sample nadir.internal.Sample of all the players
---@param number integer
---@return nadir.internal.Sample part that player's
function input.sample_of(sample, number)
  return number == 1 and sample or sample.others and sample.others[number] or input.IDLE_SAMPLE
end

---Makes the coming tick see a recorded sample instead of the players. With nil, ends that.
---@param self nadir.internal.Input
---@param sample nadir.internal.Sample?
---@param shown boolean? whether the next frame sees the sample too
function input.play_back(self, sample, shown)
  for number = 1, sample and sample.others and actions.MOST_PLAYERS or #self.players do
    local own = sample and input.sample_of(sample, number)
    player_input.play_back(input.player(self, number), own, shown)
  end
end

-- For a world with no level: nothing is ever pressed.
input.idle = input.new()
input.idle.is_idle = true

return input
