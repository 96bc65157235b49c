-- A menu that keys, the mouse and gamepads all work. It is plain data that a level keeps in its
-- state, and it changes only in ticks, from recorded input. So it rewinds and replays.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local fit_text = require "nadir.draw.fit_text"
local input = require "nadir.input.input"
local layout_of = require "nadir.draw.menu_layout"
local native = require "nadir.native"
local player_input = require "nadir.input.player_input"

---@class nadir.internal.Menu: nadir.Menu
---@field width number
---@field anchor nadir.Anchor
---@field color nadir.Color
---@field back string?
---@field player integer?
---@field first_row integer the item that was at the top of the view in the last tick
---@field held table<string, integer> by action: the direction, -1, 0 or 1, in the last tick
---@field repeat_in table<string, number> by action: the seconds until a held direction repeats
---@field pointer_x number? where the pointer was in the last tick
---@field pointer_y number?
local Menu = {}
Menu.__index = Menu
Menu.__name = "menu"

local FIELDS = {
  title = "string",
  items = "table",
  selected = "number",
  back = "string",
  player = true,
  anchor = "string",
  width = "number",
  color = "string or table or vec3",
}
local ITEM_FIELDS = { text = "string", note = "string", choices = "table", value = true }
-- stylua: ignore
local ANCHORS = {
  "top_left", "top", "top_right",
  "left", "center", "right",
  "bottom_left", "bottom", "bottom_right",
}

local STICK_THRESHOLD = 0.5 -- How far a stick must lean to move the selection.
local REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.12 -- In seconds, for a direction that is held.

local PANEL_COLOR, TEXT_COLOR, NOTE_COLOR = "#101418eb", "#ffffff", "#aab2c8"
local SELECTED_TEXT_COLOR = "#101418"
local TITLE_SIZE, TEXT_SIZE, NOTE_SIZE, CORNER_RADIUS = 30, 21, 17, 10 -- In UI units.
-- As fractions of a row's width: where its note starts, and where its choice does.
local NOTE_START, CHOICE_START = 0.26, 0.55

---@param list any[]
---@param value any
---@return integer?
local function index_of(list, value)
  for index, each in ipairs(list) do
    if each == value then
      return index
    end
  end
end

---@param where string
---@param written any
---@return nadir.MenuItem item a copy, since play changes its value
local function read_item(where, written)
  check.type(where, "it", written, "string or table")
  local item = type(written) == "string" and { text = written } or check.merge(written)
  check.fields(where, item, ITEM_FIELDS)
  check.type(where, "text", item.text, "string")
  if item.choices then
    check.list(where, "choices", item.choices)
    if item.value == nil then
      item.value = item.choices[1]
    end
    if not index_of(item.choices, item.value) then
      check.fail(where, "value must be one of its choices, got %s", tostring(item.value))
    end
  end
  return item
end

---Implements nadir.menu.
---@param fields any
---@return nadir.Menu
function Menu.new(fields)
  check.fields("menu", fields, FIELDS)
  check.type("menu", "items", fields.items, "table")
  local self =
    check.merge({ selected = 1, anchor = "center", width = 320, color = "#ffd84d" }, fields)
  self.items, self.first_row, self.held, self.repeat_in = {}, 1, {}, {}
  for i, written in ipairs(check.list("menu", "items", fields.items)) do
    self.items[i] = read_item(("menu: item %d"):format(i), written)
  end
  if not self.items[1] then
    check.fail("menu", "items must have at least one item")
  elseif not self.items[self.selected] then
    check.fail("menu", "selected must be a whole number from 1 to %d", #self.items)
  elseif not index_of(ANCHORS, self.anchor) then
    check.fail("menu", "%s", native.unknown_name_message("anchor", self.anchor, ANCHORS))
  end
  check.range("menu", "width", self.width, 40, 4000)
  self.player = fields.player ~= nil and actions.check_player("menu", "player", fields.player)
    or nil
  return setmetatable(self, Menu)
end

---@param self any
---@param where string
local function check_self(self, where)
  if getmetatable(self) ~= Menu then
    check.fail(where, "must be called on a menu, with a colon (menu:%s(...))", where)
  end
  -- A script may have changed the items.
  self.selected = math.max(math.min(self.selected, #self.items), 1)
end

---@param self nadir.internal.Menu
---@param first nadir.internal.Input
---@param action string
---@return number value the furthest from 0, among the players who work this menu
---@return boolean pressed whether one of them has just pressed it
local function read_action(self, first, action)
  local value, pressed = 0, false
  for _, player in ipairs(self.player and { input.player(first, self.player) } or first.players) do
    local own_value, own_press = player_input.peek(player, action)
    value = math.abs(own_value) > math.abs(value) and own_value or value
    pressed = pressed or own_press and math.abs(own_value) >= STICK_THRESHOLD
  end
  return value, pressed
end

---Turns an axis into steps: one when it is pressed, and more while it is held. A direction that was
---already held when the menu opened gives none.
---@param self nadir.internal.Menu
---@param first nadir.internal.Input
---@param action string
---@param dt number
---@return integer step -1, 0 or 1
local function read_step(self, first, action, dt)
  local value, pressed = read_action(self, first, action)
  local direction = value >= STICK_THRESHOLD and 1 or value <= -STICK_THRESHOLD and -1 or 0
  local before, wait = self.held[action] or direction, (self.repeat_in[action] or math.huge) - dt
  local is_new = pressed or direction ~= before
  self.held[action] = direction
  self.repeat_in[action] = is_new and REPEAT_DELAY or wait <= 0 and wait + REPEAT_INTERVAL or wait
  return (is_new or wait <= 0) and direction or 0
end

---Moves the selection by the wheel, or to the row that the pointer has moved to or clicked.
---@param self nadir.internal.Menu
---@param first nadir.internal.Input
---@return integer step 0 with no click on a row, -1 for one on a choice's back arrow, or else 1
local function follow_mouse(self, first)
  first.menu_is_open = true
  local notches = math.floor(first:motion "menu_y" + 0.5)
  self.selected = math.max(math.min(self.selected - notches, #self.items), 1)
  local layout, x, y = layout_of(self, first:screen()), first:pointer()
  local has_moved = self.pointer_x and (x ~= self.pointer_x or y ~= self.pointer_y)
  local _, clicked = read_action(self, first, "menu_click")
  self.first_row, self.pointer_x, self.pointer_y = layout.first, x, y
  if not (x and y and (has_moved or clicked)) then
    return 0
  end
  local row = math.floor((y - layout.rows_top) / layout.row_height)
  local across = (x - layout.x - layout.padding) / (layout.width - 2 * layout.padding)
  if row < 0 or row >= layout.count or across < 0 or across > 1 then
    return 0
  end
  self.selected = layout.first + row
  local is_back = across > CHOICE_START and across < (1 + CHOICE_START) / 2
  return not clicked and 0 or is_back and -1 or 1
end

Menu.update = native.api_function(function(self, play_input, dt)
  check_self(self, "update")
  check.type("update", "the input", play_input, "input")
  check.type("update", "dt", dt, "number")
  if native.is_read_only() then
    check.fail("update", "a camera or draw function cannot do this: do it in a step function")
  end
  local first = play_input.first
  local step_up = read_step(self, first, "menu_y", dt)
  local step_right = read_step(self, first, "menu_x", dt)
  local _, accepted = read_action(self, first, "menu_accept")
  if not self.items[1] then
    return nil
  end
  self.selected = (self.selected - 1 - step_up) % #self.items + 1 -- It wraps at both ends.
  local click = self.player and 0 or follow_mouse(self, first)
  local item = self.items[self.selected]
  local step = click ~= 0 and click or accepted and 1 or item.choices and step_right or 0
  if step ~= 0 and item.choices then
    local index = index_of(item.choices, item.value) or 1
    item.value = item.choices[(index - 1 + step) % #item.choices + 1]
  end
  if step ~= 0 then
    return item.text, item.value
  end
  return self.back and select(2, read_action(self, first, "menu_back")) and self.back or nil
end)

---@param self nadir.internal.Menu
---@param draw nadir.Draw
---@param layout nadir.internal.MenuLayout
---@param index integer the item's
local function draw_row(self, draw, layout, index)
  local item, is_selected, scale = self.items[index], index == self.selected, layout.scale
  local left, width = layout.x + layout.padding, layout.width - 2 * layout.padding
  local height, inset = layout.row_height, layout.padding
  local y = layout.rows_top + (index - layout.first + 0.5) * height
  if is_selected then
    local radius, color = CORNER_RADIUS * scale / 2, self.color
    draw:rect {
      x = left,
      y = y,
      anchor = "left",
      width = width,
      height = height,
      radius = radius,
      color = color,
    }
  end
  -- Draws text in the part of the row that lies between two fractions of its width.
  local function add_text(text, from, to, anchor, size, color)
    local room = (to - from) * width - 2 * inset
    local along = anchor == "left" and 0 or anchor == "right" and room or room / 2
    local fields = { x = left + from * width + inset + along, y = y, anchor = anchor }
    fields.size, fields.shadow = size * scale, false
    fields.color = is_selected and SELECTED_TEXT_COLOR or color
    fit_text(draw, text, room, fields)
  end
  if item.choices then
    local value = item.value == true and "On" or item.value == false and "Off" or item.value
    add_text(item.text, 0, CHOICE_START, "left", TEXT_SIZE, TEXT_COLOR)
    add_text("‹", CHOICE_START, 1, "left", TEXT_SIZE, NOTE_COLOR)
    add_text(tostring(value), CHOICE_START + 0.04, 0.96, "center", TEXT_SIZE, TEXT_COLOR)
    add_text("›", CHOICE_START, 1, "right", TEXT_SIZE, NOTE_COLOR)
  else
    add_text(item.text, 0, item.note and NOTE_START or 1, "left", TEXT_SIZE, TEXT_COLOR)
    add_text(item.note or "", NOTE_START, 1, "left", NOTE_SIZE, NOTE_COLOR)
  end
end

Menu.draw = native.api_function(function(self, draw)
  check_self(self, "draw")
  check.type("draw", "the argument", draw, "draw")
  local layout = layout_of(self, math.max(draw.width, 1), math.max(draw.height, 1))
  local x, y, width, scale = layout.x, layout.y, layout.width, layout.scale
  local radius = CORNER_RADIUS * scale
  draw:rect {
    x = x,
    y = y,
    width = width,
    height = layout.height,
    radius = radius,
    color = PANEL_COLOR,
  }
  if self.title then
    local fields = { x = x + width / 2, y = (y + layout.rows_top) / 2, anchor = "center" }
    fields.size = TITLE_SIZE * scale
    fit_text(draw, self.title, width - 2 * layout.padding, fields)
  end
  for index = layout.first, layout.first + layout.count - 1 do
    draw_row(self, draw, layout, index)
  end
  if layout.count < #self.items then
    local per_item = layout.count * layout.row_height / #self.items
    draw:rect { -- The scroll bar.
      x = x + width - layout.padding / 2,
      y = layout.rows_top + (layout.first - 1) * per_item,
      anchor = "top",
      width = layout.padding / 3,
      height = layout.count * per_item,
      radius = radius,
      color = NOTE_COLOR,
    }
  end
end)

return Menu
