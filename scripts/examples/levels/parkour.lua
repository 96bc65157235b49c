-- A station for each of the nine moves in characters/moves/. Each has a green goal to reach.

local move_set = require "characters.move_set"
local nadir = require "nadir"
local props = require "parkour.props"
local sound_effects = require "sound_effects"
local stations = require "parkour.stations"

local vec3 = nadir.vec3

local SPACING = 12 -- m between stations
local GOAL_COLOR, REACHED_COLOR = "#35c46a", "#ffffff"

-- The athlete, with a ground pound that breaks things.
local Hero = nadir.character {
  extends = "characters.athlete",
  visual = nadir.load_model("characters/hero.glb", { tint = "suit" }),
  color = "#e5432e",
  impact = function(self, impact)
    if self.move == "ground_pound" and impact.other.data.breakable then
      impact.other:destroy()
    end
  end,
}

local level = {
  title = "Parkour",
  camera = "cameras.third_person",
  actions = {
    grapple = { "g", "mouse_right", "pad_x" },
    reset = { "r", "pad_y" },
    station = { positive = { "e", "pad_right_bumper" }, negative = { "q", "pad_left_bumper" } },
  },
}

---@param number integer
---@return nadir.Vec3
local function origin_of(number)
  return vec3((number - 1) * SPACING, 0, 0)
end

---@param player nadir.Character
---@return integer number that of the station that the player is nearest to
local function nearest_station(player)
  return math.min(math.max(math.floor(player.position.x / SPACING + 1.5), 1), #stations)
end

---@param player nadir.Character
---@param number integer a station's number, which wraps round at either end
local function go_to_station(player, number)
  number = (number - 1) % #stations + 1
  move_set.stop(player)
  player.position = origin_of(number) + { 0, stations[number].start_height or 0, 0 }
  player.velocity, player.forward = { 0, 0, 0 }, vec3(0, 0, -1)
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  props.block(world, origin_of(5) + { 0, -1, -10 }, { 160, 1, 100 })
  for number, station in ipairs(stations) do
    local at = origin_of(number)
    world:body {
      name = station.move .. " goal",
      type = "static",
      sensor = true,
      shape = nadir.box(4, 1, 4),
      visual = nadir.box(1, 1, 1),
      position = at + station.build(world, at) + { 0, 0.5, 0 },
      color = GOAL_COLOR,
      data = { goal_of = station.move },
    }
  end
  state.player = world:spawn(Hero, { name = "player", player = true })
  state.reached = state.reached or {}
  sound_effects.add(world)

  world:on("enter", function(event)
    local move = event.sensor.data.goal_of
    if move and event.body.owner == state.player then
      state.reached[move], event.sensor.color = true, REACHED_COLOR
    end
  end)
end

---@param state table
---@param input nadir.Input
function level.step(_, state, _, input)
  local player = state.player
  if input:pressed "station" then
    go_to_station(player, nearest_station(player) + (input:value "station" < 0 and -1 or 1))
  elseif input:pressed "reset" or player.position.y < -30 then
    go_to_station(player, nearest_station(player))
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  local player, reached = state.player, 0
  local nearest = nearest_station(player)
  for number, station in ipairs(stations) do
    local is_reached = state.reached[station.move]
    reached = reached + (is_reached and 1 or 0)
    if math.abs(number - nearest) <= 2 then
      local place = origin_of(number) + { 0, (station.start_height or 0) + 2.2, -7 }
      draw:label(("%d. %s"):format(number, station.title), place, is_reached and GOAL_COLOR or nil)
    end
  end
  draw:text(("%s: %s"):format(stations[nearest].title, stations[nearest].hint), "#ffd24d")
  draw:text "W A S D: move    Click: look    Space: jump    Shift: sprint    C: crouch"
  draw:text "G: grapple    Q E: previous, next station    R: back to its start"
  draw:text(("Goals: %d of %d    Move: %s"):format(reached, #stations, player.move or "none"))

  local anchor = player.move == "grapple_swing" and player.move_memory.grapple_swing.anchor
  if anchor then
    draw:line(player.body.position, anchor.position, "#202020")
  end
end

return level
