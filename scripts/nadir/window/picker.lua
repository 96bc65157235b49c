-- The level picker: itself a level, which leaves the name of the one to play in `state.chosen`.

local nadir = require "nadir"

local LEVELS = require "nadir.app.catalog"().levels

local LEFT, TOP, ROW = 60, 60, 32 -- pixels

local picker = {
  title = "Levels",
  sky = "stars",
  camera = { mode = "static", position = { -7, 3, 20 }, pivot = { -7, 3, 0 }, fov_deg = 50 },
  actions = {
    move = { positive = { "down", "s", "pad_down" }, negative = { "up", "w", "pad_up" } },
    play = { "enter", "space", "pad_a" },
  },
}

---@param world nadir.World
---@param state table
function picker.build(world, state)
  local spin = { 0.02, 0.1, 0.03 }
  world:body {
    type = "kinematic",
    shape = nadir.sphere(6),
    angular_velocity = spin,
    color = "#6fbf63",
  }
  state.row = state.row or 1
end

---@param state table
---@param input nadir.Input
function picker.step(_, state, _, input)
  if not LEVELS[1] then
    return
  elseif input:pressed "move" then
    state.row = (state.row - 1 + (input:value "move" > 0 and 1 or -1)) % #LEVELS + 1
  end
  state.chosen = input:pressed "play" and LEVELS[state.row].name or state.chosen
end

---@param state table
---@param draw nadir.Draw
function picker.draw(_, state, draw)
  draw:text("Nadir", LEFT, TOP)
  for row, entry in ipairs(LEVELS) do
    local color, y = row == state.row and "#ffd84d" or "#aab2c8", TOP + (row + 1) * ROW
    draw:text(row == state.row and "»" or "", LEFT - 20, y, color)
    draw:text(entry.name, LEFT, y, color)
    draw:text(entry.description, LEFT + 100, y, color)
  end
  local y = TOP + (#LEVELS + 3) * ROW
  draw:text("Up, Down: choose    Enter: play    Esc: quit", LEFT, y)
  draw:text("In play    F1: all the keys    F4: back here", LEFT, y + ROW)
end

return picker
