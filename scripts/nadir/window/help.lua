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
      local keys = player.asked_in_level[action] and describe_binding(binding, player)
      if keys and number == 1 then
        table.insert(rows, { action, keys })
      elseif keys and keys ~= "" then
        table.insert(rows, { ("P%d %s"):format(number, action), keys })
      end
    end
  end
  return rows
end

---Draws the panel if it is open, and otherwise only a few lines of hints.
---@param draw nadir.Draw
---@param tools nadir.internal.ToolPanels
function help.draw(draw, tools)
  local play, screen = tools.session.play, tools.screen
  local rows = action_rows(play.input)
  if tools.visible.help then
    local width = panel.table_width(COLUMN_WIDTHS)
    local left = math.max(screen.width / 2 - width, 0)
    local top = math.max((screen.height - panel.table_height(WINDOW_KEYS)) / 2, 0)
    local level_keys = { { "The level" }, table.unpack(rows) }
    panel.table(draw, left, top, COLUMN_WIDTHS, WINDOW_KEYS)
    panel.table(draw, left + width + TABLE_GAP, top, COLUMN_WIDTHS, level_keys)
  elseif not play.level.script.draw then -- A level with a `draw` is left to explain its own keys.
    for _, row in ipairs(rows) do
      draw:text(row[1] .. ": " .. row[2])
    end
  end
  if not tools.visible.sliders then -- The sliders use the same corner.
    draw:text("F1: keys", screen.width - 86, panel.MARGIN)
  end
end

return help
