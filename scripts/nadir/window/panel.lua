-- Draws the filled boxes, notices and two-column tables that the window's tools are made of.
--
-- Positions and sizes are in UI units, from the top left corner of the screen. Whatever would not
-- fit on the screen is drawn smaller.

local fit_text = require "nadir.draw.fit_text"

local panel = {}

panel.MARGIN = 14 -- The gap between a panel and the edge of the screen.
panel.PADDING = 10 -- The gap between a panel's edge and its text.
panel.ROW_HEIGHT = 23
panel.TEXT_SIZE = 19

-- Text colours.
panel.BRIGHT = "#ffd84d"
panel.DIM = "#aab2c8"
panel.ERROR = "#ff8a7a"

local BACKGROUND_COLOR, CORNER_RADIUS = "#101418f0", 6
local NOTICE_SIZE = 16
local FULL_SIZE_WIDTH, FULL_SIZE_HEIGHT = 480, 300 -- A smaller screen gets smaller tools.

---@param screen { width: number, height: number }
---@return number scale at most 1
function panel.scale(screen)
  return math.max(
    math.min(1, screen.width / FULL_SIZE_WIDTH, screen.height / FULL_SIZE_HEIGHT),
    0.01
  )
end

---Draws a filled rectangle. With no colour, it is a panel's background.
---@param draw nadir.Draw
---@param x number
---@param y number
---@param width number
---@param height number
---@param color nadir.Color?
function panel.box(draw, x, y, width, height, color)
  if width > 0 then
    local radius = color and 0 or CORNER_RADIUS
    color = color or BACKGROUND_COLOR
    draw:rect { x = x, y = y, width = width, height = height, color = color, radius = radius }
  end
end

---Draws text with no shadow, for on a panel. Text that is wider than `room` is drawn smaller.
---@param draw nadir.Draw
---@param text string
---@param room number
---@param fields nadir.TextFields
function panel.text(draw, text, room, fields)
  fields.shadow = false
  fit_text(draw, text, room, fields)
end

---Draws lines of text on a backing of their own, at an edge of the screen.
---@param draw nadir.Draw
---@param text string
---@param anchor nadir.Anchor
---@param color nadir.Color?
function panel.notice(draw, text, anchor, color)
  local scale = panel.scale(draw)
  local size, margin = NOTICE_SIZE * scale, panel.MARGIN * scale
  local fields = { anchor = anchor, margin = margin, size = size, color = color }
  fields.background, fields.wrap = BACKGROUND_COLOR, math.max(draw.width - 4 * margin, 1)
  draw:text(text, fields)
end

---@param column_widths [number, number]
---@param rows string[][]
---@return number width of a table at its full size
---@return number height
function panel.table_size(column_widths, rows)
  local padding = 2 * panel.PADDING
  return column_widths[1] + column_widths[2] + padding, #rows * panel.ROW_HEIGHT + padding
end

---Draws a table on a panel.
---@param draw nadir.Draw
---@param x number
---@param y number
---@param scale number
---@param column_widths [number, number]
---@param rows string[][] each is { label, value }, or { heading }
function panel.table(draw, x, y, scale, column_widths, rows)
  local width, height = panel.table_size(column_widths, rows)
  local padding, size = panel.PADDING * scale, panel.TEXT_SIZE * scale
  local label_width, value_width = column_widths[1] * scale, column_widths[2] * scale
  panel.box(draw, x, y, width * scale, height * scale)
  for i, row in ipairs(rows) do
    local label, value = row[1], row[2]
    local middle = y + padding + (i - 0.5) * panel.ROW_HEIGHT * scale
    local fields = { x = x + padding, y = middle, anchor = "left", size = size }
    fields.color = value and panel.DIM or panel.BRIGHT
    panel.text(draw, label, label_width + (value and -padding / 2 or value_width), fields)
    fields.x, fields.size, fields.color = x + padding + label_width, size, nil
    panel.text(draw, value or "", value_width, fields)
  end
end

---Draws a table in a lower corner of the screen. It takes at most half of the width, so two fit.
---@param draw nadir.Draw
---@param side "left"|"right"
---@param bottom number the lowest that it can reach
---@param column_widths [number, number]
---@param rows string[][]
function panel.corner_table(draw, side, bottom, column_widths, rows)
  local width, height = panel.table_size(column_widths, rows)
  local margin = panel.MARGIN * panel.scale(draw)
  local fit = math.min((draw.width / 2 - 1.25 * margin) / width, (bottom - 2 * margin) / height)
  local scale = math.max(math.min(fit, 1), 0)
  local x = side == "left" and margin or draw.width - margin - width * scale
  panel.table(draw, x, bottom - margin - height * scale, scale, column_widths, rows)
end

return panel
