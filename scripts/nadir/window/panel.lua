-- Draws the filled boxes and two-column tables that the window's tools are made of.
--
-- Positions and sizes are in UI units, from the top left corner of the screen.

local native = require "nadir.native"

local panel = {}

panel.MARGIN = 14 -- The gap between a panel and the edge of the screen.
panel.PADDING = 10 -- The gap between a panel's edge and its text.
panel.ROW_HEIGHT = 23

-- Text colours.
panel.BRIGHT = "#ffd84d"
panel.DIM = "#aab2c8"
panel.ERROR = "#ff8a7a"

local BACKGROUND_COLOR, BACKGROUND_ALPHA = "#101418", 0.85

---Draws a filled rectangle. By default it has the colour of a panel's background.
---@param draw nadir.Draw
---@param x number
---@param y number
---@param width number
---@param height number
---@param color nadir.Color?
---@param alpha number?
function panel.box(draw, x, y, width, height, color, alpha)
  if width > 0 then
    color, alpha = color or BACKGROUND_COLOR, alpha or BACKGROUND_ALPHA
    -- The overlay has no rectangles, so this is a horizontal line as thick as the box is high.
    local middle = y + height / 2
    native.draw_screen_line(draw, x, middle, x + width, middle, height, color, alpha)
  end
end

---@param column_widths [number, number]
---@return number width of a table with these columns
function panel.table_width(column_widths)
  return column_widths[1] + column_widths[2] + 2 * panel.PADDING
end

---@param rows string[][]
---@return number height of a table with these rows
function panel.table_height(rows)
  return #rows * panel.ROW_HEIGHT + 2 * panel.PADDING
end

---Places a table so that it ends one margin above `bottom`. A table that is too tall for that
---starts at the top of the screen, so that its first rows can be seen.
---@param bottom number
---@param rows string[][]
---@return number y of the table's top edge
function panel.align_bottom(bottom, rows)
  return math.max(bottom - panel.MARGIN - panel.table_height(rows), 0)
end

---Draws a table on a panel.
---@param draw nadir.Draw
---@param x number
---@param y number
---@param column_widths [number, number]
---@param rows string[][] each is { label, value }, or { heading }
function panel.table(draw, x, y, column_widths, rows)
  panel.box(draw, x, y, panel.table_width(column_widths), panel.table_height(rows))
  for i, row in ipairs(rows) do
    local label, value = row[1], row[2]
    local top = y + panel.PADDING + (i - 1) * panel.ROW_HEIGHT
    draw:text(label, x + panel.PADDING, top, value and panel.DIM or panel.BRIGHT)
    draw:text(value or "", x + panel.PADDING + column_widths[1], top)
  end
end

return panel
