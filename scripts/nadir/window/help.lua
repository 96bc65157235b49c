-- Draws the F1 panel, which lists the window's keys and the keys of the level's actions.

local actions = require "nadir.input.actions"
local debug_views = require "nadir.window.debug_views"
local input = require "nadir.input.input"
local panel = require "nadir.window.panel"

local help = {}

local WINDOW_KEYS = {
  { "The window" },
  { "F2, F3", "Tuning, profile" },
  { "F4, F5", "Level picker, restart" },
  { "F6, F7, F8", "Pause, one tick, slow motion" },
  { "F9", "Free camera" },
  { "F10", "Save this play as a scenario" },
  { "F11, F12", "Full screen, screenshot" },
  { "Backspace", "Hold to rewind; Shift goes forward" },
  { "`", "Console" },
  { "Alt+click", "Inspect or drag a body" },
}
for number, name in ipairs(debug_views.NAMES) do
  table.insert(WINDOW_KEYS, { "Alt+" .. number, "Show " .. name })
end

local COLUMN_WIDTHS = { 120, 300 }
local TABLE_GAP = 4
local MOST_ROWS = #WINDOW_KEYS -- More of a level's actions than this go on in another table.

---@param binding nadir.internal.Binding
---@param player nadir.internal.PlayerInput whose binding it is
---@return string text such as "up, w / down, s": the positive controls, then any negative ones.
---Gamepad controls are left out, and so are keys that go to another player
local function describe_binding(binding, player)
  local positive, negative = {}, {}
  for control, sign in pairs(binding) do
    if not actions.is_gamepad(control) and input.gets_key(player, control) then
      table.insert(sign > 0 and positive or negative, control)
    end
  end
  local text = table.concat(positive, ", ")
  if #negative > 0 then
    text = text .. " / " .. table.concat(negative, ", ")
  end
  return text
end

---@param play_input nadir.internal.Input
---@return string[][] rows { action, controls } for each action that a script has read
local function action_rows(play_input)
  local rows = {}
  for number, player in ipairs(play_input.players) do
    for action, binding in pairs(player.bindings) do
      local is_listed = player.asked_in_level[action] and not actions.IS_FOR_MENUS[action]
      local keys = is_listed and describe_binding(binding, player)
      if keys and number == 1 then
        table.insert(rows, { action, keys })
      elseif keys and keys ~= "" then
        table.insert(rows, { ("P%d %s"):format(number, action), keys })
      end
    end
  end
  return rows
end

---Draws the panel, as tables side by side in the middle of the screen.
---@param draw nadir.Draw
---@param tools nadir.internal.ToolPanels
function help.draw(draw, tools)
  local tables = { WINDOW_KEYS, { { "The level" } } }
  for _, row in ipairs(action_rows(tools.session.play.input)) do
    tables[#tables + 1] = #tables[#tables] == MOST_ROWS and {} or nil
    table.insert(tables[#tables], row)
  end
  local width, height = panel.table_size(COLUMN_WIDTHS, WINDOW_KEYS)
  local whole_width, bottom = #tables * (width + TABLE_GAP) - TABLE_GAP, tools:usable_bottom()
  local scale =
    math.min(1, draw.width / (whole_width + 2 * panel.MARGIN), bottom / (height + 2 * panel.MARGIN))
  for i, rows in ipairs(tables) do
    local left = (draw.width - whole_width * scale) / 2 + (i - 1) * (width + TABLE_GAP) * scale
    panel.table(draw, left, (bottom - height * scale) / 2, scale, COLUMN_WIDTHS, rows)
  end
end

---While the panel is closed, lists the keys of a level that has no `draw` to explain them.
---@param draw nadir.Draw
---@param tools nadir.internal.ToolPanels
function help.draw_hints(draw, tools)
  local play = tools.session.play
  if not (tools.visible.help or play.level.script.draw) then
    for _, row in ipairs(action_rows(play.input)) do
      draw:text(row[1] .. ": " .. row[2])
    end
  end
end

return help
