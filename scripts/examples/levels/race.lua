-- A race against a computer driver of each hover class, on a banked circuit with a loop and a jump.
-- Play it with `nadir run race`, and add `--set players=2` for a second player, who takes over the
-- rival racer. The circuit, the rules, the driver and the HUD are in race/.

local add_commands = require "console.player"
local circuit = require "race.circuit"
local drive = require "race.driver"
local hud = require "race.hud"
local marshal = require "race.marshal"
local nadir = require "nadir"
local sound_effects = require "sound_effects"

local Chase, Cockpit = require "cameras.chase", require "cameras.cockpit"

local PLAYER_CLASS = "racer"
local RIVALS = { "bike", "trike", "hauler", "racer", "pod" }
local HAS_SECOND_PLAYER = nadir.tune("players", 1, { choices = { 1, 2 } }) == 2
local KEYS = {
  "W A S D: drive    Space: brake    Shift: boost    V: cockpit    R: last checkpoint",
  "Arrows: drive    Right Ctrl: brake    Right Shift: boost    .: cockpit    /: last checkpoint",
}

local level = { title = "Race", split_screen = true, actions = { view = "v", reset = "r" } }

if HAS_SECOND_PLAYER then
  level.actions[2] = {
    throttle = { positive = "up", negative = "down" },
    steer = { positive = "right", negative = "left" },
    brake = "right_control",
    boost = "right_shift",
    reset = "slash",
    view = "period",
  }
end

-- Uses the chase camera or the cockpit camera, as the "view" action chooses.
level.camera = nadir.camera {
  extends = Chase,
  update = function(self, target, dt, input)
    local mode = target and target.in_cockpit and Cockpit or Chase
    self.settings = mode.settings
    mode.update(self, target, dt, input)
  end,
}

---@param world nadir.World
---@param state table
function level.build(world, state)
  state.line, state.entries = circuit.build(world), state.entries or {}
  state.vehicles, state.players = {}, {}
  marshal.build(world, state.line, state.entries)
  -- The rivals and then the player line up side by side, four waypoints before the finish line.
  for i = 1, #RIVALS + 1 do
    local class, is_player = RIVALS[i] or PLAYER_CLASS, not RIVALS[i]
    local lane, index = (i - 3.5) * 4, marshal.mark_of(state.line, 1) - 4
    local mark = state.line[index]
    local start = mark.position + mark.rotation * { lane, 1.5, 0 }
    local vehicle = world:spawn("vehicles." .. class, {
      name = is_player and "you" or class,
      position = start,
      rotation = mark.rotation,
      color = is_player and "#ffffff" or nil,
      player = is_player or HAS_SECOND_PLAYER and class == PLAYER_CLASS and 2,
    })
    -- After a reload, each racer keeps its progress. See race.Entry in race/marshal.lua.
    local entry = state.entries[i]
      or { mark = index, checkpoint = 1, laps = {}, astray = 0, rescues = 0 }
    entry.vehicle, entry.lane = vehicle, lane
    entry.magnetic = require("vehicles." .. class).hover.magnetic or false
    state.entries[i], state.vehicles[i], state.player = entry, vehicle, vehicle
    if vehicle.player then
      state.players[is_player and 1 or 2] = vehicle
    end
    if is_player then
      add_commands(vehicle, start, mark.rotation)
    end
  end
  sound_effects.add(world, state.vehicles)
  -- If an edit has shortened RIVALS, remove the entries that are left over.
  for i = #state.entries, #RIVALS + 2, -1 do
    state.entries[i] = nil
  end
end

---@param state table
---@param dt number
---@param input nadir.Input
function level.step(_, state, dt, input)
  for _, entry in ipairs(state.entries) do
    marshal.watch(state.line, entry, dt)
    if not entry.vehicle.player then
      drive(entry.vehicle, state.line, entry.mark, entry.lane, state.vehicles)
    elseif input:player(entry.vehicle.player):pressed "reset" then
      marshal.rescue(state.line, entry)
    end
  end
  for number, vehicle in ipairs(state.players) do
    vehicle.in_cockpit = input:player(number):pressed "view" ~= (vehicle.in_cockpit or false)
  end
end

---@param world nadir.World
---@param state table
---@param draw nadir.Draw
function level.draw(world, state, draw)
  local number = draw.player or 1
  hud.draw(draw, world, state.line, state.entries, state.players[number], KEYS[number])
end

return level
