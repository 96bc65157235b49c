-- Where a menu and its rows lie on a screen. A tick finds the row under the pointer from this, so
-- it depends only on the menu and the screen's size, and never on the font.

---Lengths are in UI units.
---@class nadir.internal.MenuLayout
---@field scale number below 1 on a small screen
---@field x number the panel's left edge
---@field y number its top edge
---@field width number
---@field height number
---@field padding number from the panel's edge to its rows
---@field row_height number
---@field rows_top number the top edge of the first row that is in view
---@field first integer the index of that row's item
---@field count integer how many rows are in view

local MARGIN, PADDING, TITLE_HEIGHT, ROW_HEIGHT = 24, 12, 52, 38
local FULL_SIZE_HEIGHT = 400 -- On a lower screen than this, a menu shrinks before it scrolls.

---@param menu nadir.internal.Menu
---@param screen_width number
---@param screen_height number
---@return nadir.internal.MenuLayout
return function(menu, screen_width, screen_height)
  local scale =
    math.min(1, screen_width / (menu.width + 2 * MARGIN), screen_height / FULL_SIZE_HEIGHT)
  local title_height = menu.title and TITLE_HEIGHT or 0
  local room = screen_height / scale - 2 * (MARGIN + PADDING) - title_height
  local count = math.min(#menu.items, math.floor(room / ROW_HEIGHT))
  -- The list scrolls only as far as it must to keep the selected row in view.
  local first = math.max(math.min(menu.first_row, menu.selected), menu.selected - count + 1)
  local width, height =
    menu.width * scale, (title_height + count * ROW_HEIGHT + 2 * PADDING) * scale
  local anchor, margin = menu.anchor, MARGIN * scale
  local across = anchor:find "left" and 0 or anchor:find "right" and 1 or 0.5
  local down = anchor:find "top" and 0 or anchor:find "bottom" and 1 or 0.5
  local y = margin + down * (screen_height - 2 * margin - height)
  return {
    scale = scale,
    x = margin + across * (screen_width - 2 * margin - width),
    y = y,
    width = width,
    height = height,
    padding = PADDING * scale,
    row_height = ROW_HEIGHT * scale,
    rows_top = y + (PADDING + title_height) * scale,
    first = math.max(math.min(first, #menu.items - count + 1), 1),
    count = count,
  }
end
