-- The tuning panel: a slider for each tunable, and a button that saves their values to a file.
--
-- Row 0 of the panel is a hint, the sliders follow from row 1, and the last row is the button.

local files = require "nadir.util.files"
local panel = require "nadir.window.panel"
local tunables = require "nadir.tuning.tunables"
local tuning_file = require "nadir.tuning.tuning_file"

---@class nadir.internal.Sliders
---@field tools nadir.internal.ToolPanels
---@field save_path string? the file that the button saves to. With none, it picks a new name
---@field scroll integer how many sliders are scrolled off the top of the panel
---@field dragged_name string? the tunable whose slider is being dragged
---@field dragged_value any the last value that this drag set, so that no value is set twice running
local Sliders = {}
Sliders.__index = Sliders

local WIDTH, ROW_HEIGHT = 340, 28 -- In UI units, at full size.
local INSET, VALUE_WIDTH = 6, 84 -- From a slider's ends to its text, and the room for its value.
local TRACK_COLOR = "#2a3140"
local DEFAULT_VALUE_COLOR = "#35608f"
local CHANGED_VALUE_COLOR = "#9a6a1c"

---@param tools nadir.internal.ToolPanels
---@param save_path string?
---@return nadir.internal.Sliders
function Sliders.new(tools, save_path)
  return setmetatable({ tools = tools, save_path = save_path, scroll = 0 }, Sliders)
end

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return math.min(math.max(value, low), high)
end

---The ends of a slider for a tunable that has no `choices`. Without a `min` and a `max`, the slider
---runs from 0 to twice the default, or from -1 to 1 if the default is 0.
---@param tunable nadir.internal.Tunable
---@return number low
---@return number high
local function range_of(tunable)
  local default = tonumber(tunable.default) or 0
  local half_range = default ~= 0 and math.abs(default) or 1
  return tunable.min or default - half_range, tunable.max or default + half_range
end

---@param tunable nadir.internal.Tunable
---@param fraction number a position along the slider, from 0 to 1
---@return nadir.internal.TuningValue value the tunable's value at that position
local function value_at(tunable, fraction)
  local choices = tunable.choices
  if choices then
    return choices[math.min(math.floor(fraction * #choices) + 1, #choices)]
  end
  local low, high = range_of(tunable)
  if type(tunable.default) ~= "number" or high == low then
    return tunable.default
  end
  -- The default step is a power of ten, which gives round values that are easy to copy to a script.
  local step = tunable.step or (10.0 ^ math.floor(math.log((high - low) / 100, 10)))
  local origin = tunable.step and tunable.min or 0 -- A tunable's own steps count from its `min`.
  local value = origin + math.floor((low + fraction * (high - low) - origin) / step + 0.5) * step
  if math.type(value) == "float" then -- Rounding turns 0.30000000000000004 into 0.3.
    value = tonumber(("%.12g"):format(value)) + 0.0
  end
  return clamp(value, low, high)
end

---@param tunable nadir.internal.Tunable
---@param value any
---@return number fraction the position of this value along the slider, from 0 to 1
local function fraction_at(tunable, value)
  local choices = tunable.choices
  if choices then
    for index, choice in ipairs(choices) do
      if choice == value then
        return #choices > 1 and (index - 1) / (#choices - 1) or 1
      end
    end
    return 0
  end
  local low, high = range_of(tunable)
  if type(value) == "number" and high > low then
    return clamp((value - low) / (high - low), 0, 1)
  end
  return 0
end

---Fits the panel to the screen, and keeps the scroll position in range.
---@return number left the x of the sliders' left edge
---@return integer rows how many sliders are in view
---@return number scale
function Sliders:layout()
  local tools = self.tools
  local count = #tools.session.play.modules.tunable_names
  local scale = panel.scale(tools.screen)
  local rows_that_fit = math.floor((tools:usable_bottom() / scale - 2 * panel.MARGIN) / ROW_HEIGHT)
    - 2
  local rows = math.min(count, math.max(rows_that_fit, 1))
  self.scroll = math.min(math.max(self.scroll, 0), count - rows)
  return tools.screen.width - (panel.MARGIN + WIDTH) * scale, rows, scale
end

---Saves the tunables that have been changed.
---@param path string? by default the file that was last used, or else a new numbered one
---@return string message for the user, on success or failure
function Sliders:save(path)
  path = path or self.save_path or files.numbered("tuning", ".lua")
  local failure = tuning_file.write(path, self.tools.session.play.modules)
  if failure then
    return failure
  end
  self.save_path = path
  return ("saved %s; --tuning %s loads it"):format(path, path)
end

---Handles a click, or a turn of the mouse wheel.
---@param control string
---@param value number
---@return boolean handled false if the cursor is not over the panel
function Sliders:press(control, value)
  local tools = self.tools
  local left, rows, scale = self:layout()
  local x = (tools.pointer.x - left) / scale
  local row = math.floor((tools.pointer.y / scale - panel.MARGIN) / ROW_HEIGHT)
  if x < 0 or x > WIDTH or row < 0 or row > rows + 1 then
    return false
  end
  if control == "mouse_wheel" then
    self.scroll = self.scroll - math.floor(value)
  elseif row >= 1 and row <= rows then
    local name = tools.session.play.modules.tunable_names[self.scroll + row]
    if control == "mouse_left" then
      self.dragged_name, self.dragged_value = name, nil
    elseif control == "mouse_right" and tools:can_change_play() then
      tools.session:edit("tune", name, nil)
    end
  elseif row > rows and rows > 0 and control == "mouse_left" then
    tools:notify(self:save())
  end
  return true
end

---While a slider is being dragged, sets its tunable from the cursor's position.
function Sliders:update()
  local tools = self.tools
  local tunable = self.dragged_name and tools.session.play.modules.tunables[self.dragged_name]
  if tunable and tools:can_change_play() then
    local left, _, scale = self:layout()
    local value = value_at(tunable, clamp((tools.pointer.x - left) / (WIDTH * scale), 0, 1))
    if value ~= self.dragged_value then
      self.dragged_value = value
      tools.session:edit("tune", tunable.name, value)
    end
  end
end

---Ends a drag. The value is set first, so that a click within a single frame still counts.
function Sliders:release()
  self:update()
  self.dragged_name = nil
end

---@param draw nadir.Draw
---@param tunable nadir.internal.Tunable
---@param value nadir.internal.TuningValue
---@param left number
---@param top number
---@param scale number
local function draw_slider(draw, tunable, value, left, top, scale)
  local width, height, inset = WIDTH * scale, (ROW_HEIGHT - 3) * scale, INSET * scale
  local y, size, value_width = top + height / 2, panel.TEXT_SIZE * scale, VALUE_WIDTH * scale
  local color = value == tunable.default and DEFAULT_VALUE_COLOR or CHANGED_VALUE_COLOR
  local value_text = type(value) == "number" and ("%g"):format(value) or tostring(value)
  panel.box(draw, left, top, width, height, TRACK_COLOR)
  panel.box(draw, left, top, width * fraction_at(tunable, value), height, color)
  local name_fields = { x = left + inset, y = y, anchor = "left", size = size }
  local value_fields = { x = left + width - inset, y = y, anchor = "right", size = size }
  panel.text(draw, tunable.name, width - value_width - 3 * inset, name_fields)
  panel.text(draw, value_text, value_width, value_fields)
end

---@param draw nadir.Draw
function Sliders:draw(draw)
  local modules = self.tools.session.play.modules
  local left, rows, scale = self:layout()
  local top, inset, row_height = panel.MARGIN * scale, INSET * scale, ROW_HEIGHT * scale
  local function add_line(row, text, color)
    local fields = { x = left + inset, y = top + row * row_height + 2 * scale, color = color }
    fields.size = panel.TEXT_SIZE * scale
    panel.text(draw, text, WIDTH * scale - 2 * inset, fields)
  end
  panel.box(
    draw,
    left - inset,
    top - inset,
    WIDTH * scale + 2 * inset,
    (rows + 2) * row_height + inset
  )
  add_line(0, "Drag: tune    Right click: default", panel.DIM)
  for row = 1, rows do
    local tunable = modules.tunables[modules.tunable_names[self.scroll + row]]
    draw_slider(
      draw,
      tunable,
      tunables.value(modules, tunable),
      left,
      top + row * row_height,
      scale
    )
  end
  local hidden = #modules.tunable_names - rows
  local footer = rows > 0 and "Click here to save" or "No script has called nadir.tune"
  add_line(
    rows + 1,
    hidden > 0 and ("%s    Wheel: %d more"):format(footer, hidden) or footer,
    panel.BRIGHT
  )
end

return Sliders
