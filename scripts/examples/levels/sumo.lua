-- Up to four hover cars push each other off a disc, in split screen. Play it with `nadir run sumo`.
-- Escape or a gamepad's Start opens the menu, which sets the number of players.

local nadir = require "nadir"

local quat = nadir.quat

local RADIUS = 22 -- m
local COLORS = { "#ff6b57", "#57b8ff", "#6be07a", "#ffd84d" }
local KEYS = { "W A S D", "Arrows", "I J K L", "T F G H" }
local PLAYERS = nadir.tune("players", 2, { choices = { 1, 2, 3, 4 } })

---Returns one player's own bindings, for four keys.
local function driving_keys(forward, left, back, right)
  return {
    throttle = { positive = forward, negative = back },
    steer = { positive = right, negative = left },
  }
end

local level = {
  title = "Sumo",
  camera = "chase",
  split_screen = true, -- Each of `state.players` gets a part of the screen.
  actions = {
    menu = { "escape", "pad_start" },
    [2] = driving_keys("up", "left", "down", "right"),
    [3] = driving_keys("i", "j", "k", "l"),
    [4] = driving_keys("t", "f", "g", "h"),
  },
}

---Returns where a player starts: on a circle, facing the middle.
---@param number integer
---@param count integer
---@return nadir.Vec3 position
---@return nadir.Quat rotation
local function start_of(number, count)
  local rotation = quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * (number - 1) / count)
  return rotation * nadir.vec3(0, 1.5, 0.6 * RADIUS), rotation
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  world:body {
    type = "static",
    shape = nadir.cylinder(RADIUS, 2),
    position = { 0, -1, 0 },
    color = "#c9b48a",
  }
  world:body { shape = nadir.sphere(1.5), position = { 0, 1.5, 0 }, mass = 200, color = "#f2f2f2" }
  local count = state.count or PLAYERS
  state.players, state.falls = {}, state.falls or { 0, 0, 0, 0 }
  for number = 1, count do
    local position, rotation = start_of(number, count)
    state.players[number] = world:spawn("vehicles.hover_car", {
      name = "player " .. number,
      player = number,
      position = position,
      rotation = rotation,
      color = COLORS[number],
    })
  end
end

---Runs the menu for one tick. The world is paused while it is open.
---@param state table
---@param dt number
---@param input nadir.Input
local function run_menu(state, dt, input)
  local choice, value = state.menu:update(input, dt)
  if choice == "Resume" then
    state.menu = nil
  elseif choice == "Players" then
    state.next_count = value
  elseif choice == "New game" then
    nadir.restart { count = state.next_count or #state.players }
  elseif choice == "Quit" then
    nadir.quit()
  end
end

---@param world nadir.World
---@param state table
---@param dt number
---@param input nadir.Input
function level.step(world, state, dt, input)
  local toggled = false
  for number, car in ipairs(state.players) do
    toggled = toggled or input:player(number):pressed "menu"
    if car.position.y < -12 then
      state.falls[number] = state.falls[number] + 1
      car.position, car.rotation = start_of(number, #state.players)
      car.velocity, car.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
    end
  end
  if toggled then
    local count =
      { text = "Players", choices = { 1, 2, 3, 4 }, value = state.next_count or #state.players }
    local items = { "Resume", count, "New game", "Quit" }
    state.menu = not state.menu and nadir.menu { title = "Paused", items = items, back = "Resume" }
      or nil
  elseif state.menu then
    run_menu(state, dt, input)
  end
  world.paused = state.menu ~= nil
end

---Draws one player's HUD. In a split screen, it runs once for each player.
---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  local number, size = draw.player or 1, math.min(draw.height / 12, 26)
  draw:text(("Player %d    Falls: %d"):format(number, state.falls[number]), {
    margin = size / 2,
    size = size,
    color = COLORS[number],
    background = "#101418c0",
  })
  draw:text(KEYS[number] .. ": drive    Esc: menu", {
    anchor = "bottom_left",
    margin = size / 2,
    size = math.max(0.6 * size, 11),
    background = "#101418a0",
  })
  for other, car in ipairs(state.players) do
    if other ~= number then
      draw:label("P" .. other, car.position + { 0, 1.5, 0 }, COLORS[other])
    end
  end
end

---Draws over the whole screen, after each player's HUD.
---@param state table
---@param draw nadir.Draw
function level.draw_screen(_, state, draw)
  if state.menu then
    draw:rect { color = "#00000070" }
    state.menu:draw(draw)
  end
end

return level
