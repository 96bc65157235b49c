-- The list of keys: the window's own, and the actions that the level has asked for.

local debug_views = require "nadir.window.debug_views"
local panel = require "nadir.window.panel"

local help = {}

local KEYS = {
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
  KEYS[#KEYS + 1] = { "Alt+" .. number, "Show " .. name }
end

local WIDTHS = { 120, 300 }

---@param input nadir.internal.Input
---@return string[][] rows
local function actions_of(input)
  local rows = {}
  for action, binding in pairs(input.bindings) do
    local sides = { [1] = {}, [-1] = {} }
    for control, sign in pairs(binding) do
      local side = sides[sign]
      side[#side + 1] = not control:find "^pad_" and control or nil
    end
    local against = sides[-1][1] and " / " .. table.concat(sides[-1], ", ") or ""
    rows[#rows + 1] = input.asked[action] and { action, table.concat(sides[1], ", ") .. against }
      or nil
  end
  return rows
end

---@param draw nadir.Draw
---@param desk nadir.internal.Desk
function help.draw(draw, desk)
  local play, screen, width =
    desk.session.play, desk.screen, WIDTHS[1] + WIDTHS[2] + 2 * panel.PADDING
  local actions = actions_of(play.input)
  if desk.shows.help then
    local left, top =
      math.max(screen.width / 2 - width, 0), math.max((screen.height - panel.height(KEYS)) / 2, 0)
    panel.table(draw, left, top, WIDTHS, KEYS)
    panel.table(draw, left + width + 4, top, WIDTHS, { { "The level" }, table.unpack(actions) })
  elseif not play.level.script.draw then -- One that draws says them itself.
    for _, row in ipairs(actions) do
      draw:text(row[1] .. ": " .. row[2])
    end
  end
  if not desk.shows.sliders then
    draw:text("F1: keys", screen.width - 86, panel.MARGIN)
  end
end

return help
