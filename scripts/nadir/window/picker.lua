-- The menu of levels, which is itself written as a level.
--
-- It puts the path of the chosen level in `state.chosen`, and tool_panels.lua starts that level.

local list_levels = require "nadir.window.level_list"
local nadir = require "nadir"
local panel = require "nadir.window.panel"

local MENU_WIDTH = 680 -- In UI units.
local HINT = "Enter or click: play    Esc: quit    In play, F1: all the keys    F4: back here"

local picker = {
  title = "Levels",
  sky = "stars",
  camera = { mode = "static", position = { -8, 2, 22 }, pivot = { -8, 2, 0 }, fov_deg = 50 },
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
  local items = {}
  for i, entry in ipairs(list_levels()) do
    items[i] = { text = entry.name, note = entry.description, value = entry.path }
  end
  state.menu = items[1]
    and nadir.menu { title = "Nadir", items = items, anchor = "left", width = MENU_WIDTH }
end

---@param state table
---@param dt number
---@param input nadir.Input
function picker.step(_, state, dt, input)
  if state.menu then
    state.chosen = select(2, state.menu:update(input, dt)) or state.chosen
  end
end

---@param state table
---@param draw nadir.Draw
function picker.draw(_, state, draw)
  if state.menu then
    state.menu:draw(draw)
  end
  local fields = { anchor = "bottom", margin = 3, color = panel.DIM }
  fields.size = math.min(16, draw.height / 28)
  panel.text(draw, HINT, draw.width - 2 * panel.MARGIN, fields)
end

return picker
