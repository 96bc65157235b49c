-- The menu of shipped levels, which is itself written as a level.
--
-- It puts the name of the chosen level in `state.chosen`, and tool_panels.lua starts that level.

local nadir = require "nadir"
local panel = require "nadir.window.panel"
local read_catalog = require "nadir.app.catalog"

local LEVELS = read_catalog().levels

local LEFT, TOP, ROW_HEIGHT = 60, 60, 32 -- In UI units.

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
  -- A slowly turning planet decorates the menu.
  world:body {
    type = "kinematic",
    shape = nadir.sphere(6),
    angular_velocity = { 0.02, 0.1, 0.03 },
    color = "#6fbf63",
  }
  state.row = state.row or 1
end

---@param state table
---@param input nadir.Input
function picker.step(_, state, _, input)
  if #LEVELS == 0 then
    return
  end
  if input:pressed "move" then
    local direction = input:value "move" > 0 and 1 or -1
    state.row = (state.row - 1 + direction) % #LEVELS + 1 -- The selection wraps at both ends.
  end
  if input:pressed "play" then
    state.chosen = LEVELS[state.row].name
  end
end

---@param state table
---@param draw nadir.Draw
function picker.draw(_, state, draw)
  draw:text("Nadir", LEFT, TOP)
  for row, entry in ipairs(LEVELS) do
    local is_selected = row == state.row
    local color = is_selected and panel.BRIGHT or panel.DIM
    local y = TOP + (row + 1) * ROW_HEIGHT
    draw:text(is_selected and "»" or "", LEFT - 20, y, color)
    draw:text(entry.name, LEFT, y, color)
    draw:text(entry.description, LEFT + 100, y, color)
  end
  local y = TOP + (#LEVELS + 3) * ROW_HEIGHT
  draw:text("Up, Down: choose    Enter: play    Esc: quit", LEFT, y)
  draw:text("In play    F1: all the keys    F4: back here", LEFT, y + ROW_HEIGHT)
end

return picker
