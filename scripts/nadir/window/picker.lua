-- The menu of levels, which is itself written as a level.
--
-- It puts the path of the chosen level in `state.chosen`, and tool_panels.lua starts that level.

local list_levels = require "nadir.window.level_list"
local nadir = require "nadir"
local panel = require "nadir.window.panel"

local LEFT, TOP, ROW_HEIGHT = 60, 60, 32 -- In UI units.
local VISIBLE_ROWS = 10 -- A longer list scrolls.
local MIN_NAME_WIDTH, CHARACTER_WIDTH = 100, 11 -- In UI units. The second is a generous average.
local OWN_COLOR = "#ffffff" -- The project's own levels are brighter than the shipped ones.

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
  state.levels, state.row = list_levels(), state.row or 1
end

---@param state table
---@param input nadir.Input
function picker.step(_, state, _, input)
  local levels = state.levels
  if #levels == 0 then
    return
  end
  if input:pressed "move" then
    local direction = input:value "move" > 0 and 1 or -1
    state.row = (state.row - 1 + direction) % #levels + 1 -- The selection wraps at both ends.
  end
  if input:pressed "play" then
    state.chosen = levels[state.row].path
  end
end

---@param state table
---@param draw nadir.Draw
function picker.draw(_, state, draw)
  draw:text("Nadir", LEFT, TOP)
  local levels, name_width = state.levels, MIN_NAME_WIDTH
  for _, entry in ipairs(levels) do
    name_width = math.max(name_width, ((utf8.len(entry.name) or #entry.name) + 2) * CHARACTER_WIDTH)
  end
  local count = math.min(#levels, VISIBLE_ROWS)
  local skipped = math.min(math.max(state.row - VISIBLE_ROWS // 2, 0), #levels - count)
  for line = 1, count do
    local entry, is_selected = levels[skipped + line], skipped + line == state.row
    local color = is_selected and panel.BRIGHT or entry.is_own and OWN_COLOR or panel.DIM
    local has_more = line == 1 and skipped > 0 or line == count and skipped + count < #levels
    local y = TOP + (line + 1) * ROW_HEIGHT
    draw:text(is_selected and "»" or has_more and "…" or "", LEFT - 20, y, color)
    draw:text(entry.name, LEFT, y, color)
    draw:text(entry.description, LEFT + name_width, y, color)
  end
  local y = TOP + (count + 3) * ROW_HEIGHT
  draw:text("Up, Down: choose    Enter: play    Esc: quit", LEFT, y)
  draw:text("In play    F1: all the keys    F4: back here", LEFT, y + ROW_HEIGHT)
end

return picker
