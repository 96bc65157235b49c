-- Gives each connected gamepad to a player.
--
-- A gamepad takes the first free *seat* when it is connected, and keeps it, so unplugging one never
-- moves another. The level's players get the seats in order, and the first of them gets any that
-- are left over. So with one player, all gamepads act as one.

local input = require "nadir.input.input"
local player_input = require "nadir.input.player_input"

---@class nadir.internal.GamepadSeat
---@field guid string the model of the gamepad that is in it, or that was last
---@field slot integer the host's number for that gamepad
---@field values table<string, number>? its controls; nil while the seat is free

---@class nadir.internal.Gamepads
---@field seats nadir.internal.GamepadSeat[]
---@field by_slot table<integer, nadir.internal.GamepadSeat> the seats that are taken
---@field players integer[] the player of each of the first seats
---@field last_count integer how many players the level had after the tick before the last
---@field sent table<string, number>[] for each player: the controls as that player last got them
local Gamepads = {}
Gamepads.__index = Gamepads

---@return nadir.internal.Gamepads
function Gamepads.new()
  local fields = { seats = {}, by_slot = {}, players = { 1 }, last_count = 1, sent = {} }
  return setmetatable(fields, Gamepads)
end

---Seats a gamepad. It gets its old seat back if that is still free. Gamepads of one model have the
---same GUID, so the slot decides between those.
---@param slot integer
---@param guid string
function Gamepads:connect(slot, guid)
  local chosen, best_match = #self.seats + 1, -1
  for number, seat in ipairs(self.seats) do
    local match = seat.guid ~= guid and 0 or seat.slot ~= slot and 1 or 2
    if not seat.values and match > best_match then
      chosen, best_match = number, match
    end
  end
  self.seats[chosen] = { guid = guid, slot = slot, values = {} }
  self.by_slot[slot] = self.seats[chosen]
end

---@param slot integer
function Gamepads:disconnect(slot)
  if self.by_slot[slot] then
    self.by_slot[slot].values, self.by_slot[slot] = nil, nil
  end
end

---@param slot integer
---@param control string
---@param value number
function Gamepads:move(slot, control, value)
  self.by_slot[slot].values[control] = value
end

---Finds out which players the level has. Call this after each tick, since the level shows that by
---reading their input. The count falls only once two ticks agree, since loading a level resets it.
---@param play_input nadir.internal.Input
function Gamepads:count_players(play_input)
  local count = input.player_count(play_input)
  local most = math.max(count, self.last_count)
  self.players, self.last_count = {}, count
  for number = 1, most do
    if most == 1 or not play_input.layout.without_gamepad[number] then
      table.insert(self.players, number)
    end
  end
end

---@param player integer
---@return table<string, number> values each control's furthest from rest, on that player's pads
function Gamepads:controls_of(player)
  local merged = {}
  for number, seat in ipairs(self.seats) do
    if seat.values and (self.players[number] or self.players[1]) == player then
      for control, value in pairs(seat.values) do
        merged[control] = math.abs(value) > math.abs(merged[control] or 0) and value
          or merged[control]
      end
    end
  end
  return merged
end

---Passes on to each player whatever has changed on that player's gamepads.
---@param play_input nadir.internal.Input
function Gamepads:deliver(play_input)
  for player = 1, self.seats[1] and math.max(#self.sent, self.players[#self.players] or 0) or 0 do
    local own = input.player(play_input, player)
    local before, now = self.sent[player] or {}, self:controls_of(player)
    for control in pairs(before) do
      if not now[control] then
        player_input.receive(own, control, 0)
      end
    end
    for control, value in pairs(now) do
      if value ~= before[control] then
        player_input.receive(own, control, value)
      end
    end
    self.sent[player] = now
  end
end

return Gamepads
