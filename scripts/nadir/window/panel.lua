-- Boxes and tables of text, from which the window's own tools are drawn.

local native = require "nadir.native"

local panel = {}

panel.MARGIN, panel.PADDING, panel.ROW = 14, 10, 23
panel.BRIGHT, panel.DIM, panel.GOOD, panel.BAD = "#ffd84d", "#aab2c8", "#7be08a", "#ff8a7a"

---@param draw nadir.Draw
---@param x number
---@param y number
---@param width number
---@param height number
---@param color nadir.Color?
---@param alpha number?
function panel.box(draw, x, y, width, height, color, alpha)
  if width > 0 then
    local middle = y + height / 2
    native.stroke(draw, x, middle, x + width, middle, height, color or "#101418", alpha or 0.85)
  end
end

---@param rows table[]
---@return number
function panel.height(rows)
  return #rows * panel.ROW + 2 * panel.PADDING
end

---Where a table starts that stands on `floor`. If it is too tall, its first rows are the ones seen.
---@param floor number
---@param rows table[]
---@return number
function panel.top_over(floor, rows)
  return math.max(floor - panel.MARGIN - panel.height(rows), 0)
end

---Each row is a label and a value, or a heading alone.
---@param draw nadir.Draw
---@param x number
---@param y number
---@param widths [number, number] of the two columns
---@param rows string[][]
function panel.table(draw, x, y, widths, rows)
  panel.box(draw, x, y, widths[1] + widths[2] + 2 * panel.PADDING, panel.height(rows))
  for i, row in ipairs(rows) do
    local top = y + panel.PADDING + (i - 1) * panel.ROW
    draw:text(row[1], x + panel.PADDING, top, row[2] and panel.DIM or panel.BRIGHT)
    draw:text(row[2] or "", x + panel.PADDING + widths[1], top)
  end
end

return panel
