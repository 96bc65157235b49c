-- The tuning panel: a slider for each tunable, and a button that saves them.

local files = require "nadir.util.files"
local panel = require "nadir.window.panel"
local tuning = require "nadir.tuning.tunables"
local tuning_file = require "nadir.tuning.tuning_file"

---@class nadir.internal.Sliders
---@field desk nadir.internal.Desk
---@field path string? that they are saved to
---@field scroll integer rows that are out of sight above
---@field held string? the name of the one that is being dragged
---@field sent any the last value that the drag asked for
local Sliders = {}
Sliders.__index = Sliders

local WIDTH, ROW = 340, 28
local TRACK, FILL, CHANGED = "#2a3140", "#35608f", "#9a6a1c"

---@param desk nadir.internal.Desk
---@param path string?
---@return nadir.internal.Sliders
function Sliders.new(desk, path)
  return setmetatable({ desk = desk, path = path, scroll = 0 }, Sliders)
end

---Without limits, it runs to twice its default.
---@param tunable nadir.internal.Tunable
---@return number low
---@return number high
local function range_of(tunable)
  if tunable.choices then
    return 1, #tunable.choices
  end
  local default = tonumber(tunable.default) or 0
  local reach = default ~= 0 and math.abs(default) or 1
  return tunable.min or default - reach, tunable.max or default + reach
end

---@param tunable nadir.internal.Tunable
---@param share number
---@return nadir.internal.TuningValue
local function value_at(tunable, share)
  local low, high = range_of(tunable)
  if tunable.choices then
    return tunable.choices[math.min(math.floor(share * #tunable.choices) + 1, #tunable.choices)]
  elseif type(tunable.default) ~= "number" or high == low then
    return tunable.default
  end
  -- By default the step is a power of ten, so that values are fit to be typed into a script.
  local step = tunable.step or (10.0 ^ math.floor(math.log((high - low) / 100, 10)))
  local origin = tunable.step and tunable.min or 0
  local value = origin + math.floor((low + share * (high - low) - origin) / step + 0.5) * step
  value = math.type(value) == "float" and tonumber(("%.12g"):format(value)) + 0.0 or value
  return math.min(math.max(value, low), high)
end

---@return number left
---@return integer rows of sliders that fit
function Sliders:layout()
  local screen, count = self.desk.screen, #self.desk.session.play.modules.tunable_names
  local rows =
    math.min(count, math.max(math.floor((self.desk:floor() - 2 * panel.MARGIN) / ROW) - 2, 1))
  self.scroll = math.min(math.max(self.scroll, 0), count - rows)
  return screen.width - panel.MARGIN - WIDTH, rows
end

---@param path string?
---@return string outcome
function Sliders:save(path)
  path = path or self.path or files.numbered("tuning", ".lua")
  local failure = tuning_file.write(path, self.desk.session.play.modules)
  self.path = not failure and path or self.path
  return failure or ("saved %s; --tuning %s loads it"):format(path, path)
end

---@param control string which has been pressed or scrolled
---@param value number
---@return boolean taken
function Sliders:press(control, value)
  local desk, left, rows = self.desk, self:layout()
  local row = math.floor((desk.pointer_y - panel.MARGIN) / ROW)
  if desk.pointer_x < left or desk.pointer_x > left + WIDTH or row < 0 or row > rows + 1 then
    return false
  end
  local name = row >= 1
    and row <= rows
    and desk.session.play.modules.tunable_names[self.scroll + row]
  if control == "mouse_wheel" then
    self.scroll = self.scroll - math.floor(value)
  elseif name and control == "mouse_right" and desk:may_act() then
    desk.session:edit("tune", name, nil)
  elseif name and control == "mouse_left" then
    self.held, self.sent = name, nil
  elseif row > rows and rows > 0 and control == "mouse_left" then
    desk:tell(self:save())
  end
  return true
end

function Sliders:update()
  local desk = self.desk
  local tunable = desk.session.play.modules.tunables[self.held or false]
  if tunable and desk:may_act() then
    local value =
      value_at(tunable, math.min(math.max((desk.pointer_x - self:layout()) / WIDTH, 0), 1))
    if value ~= self.sent then
      self.sent = value
      desk.session:edit("tune", tunable.name, value)
    end
  end
end

---@param tunable nadir.internal.Tunable
---@param value any
---@return number
local function share_of(tunable, value)
  local low, high = range_of(tunable)
  for place, choice in ipairs(tunable.choices or {}) do
    if choice == value then
      return high > 1 and (place - 1) / (high - 1) or 1
    end
  end
  return type(value) == "number"
      and high > low
      and math.min(math.max((value - low) / (high - low), 0), 1)
    or 0
end

---@param draw nadir.Draw
function Sliders:draw(draw)
  local set, left, rows = self.desk.session.play.modules, self:layout()
  local top, x = panel.MARGIN, left + 6
  panel.box(draw, left - 6, top - 4, WIDTH + 12, (rows + 2) * ROW + 6)
  draw:text("Drag: tune    Right click: default", x, top + 2, panel.DIM)
  for row = 1, rows do
    local tunable, y = set.tunables[set.tunable_names[self.scroll + row]], top + row * ROW
    local value = tuning.value(set, tunable)
    panel.box(draw, left, y, WIDTH, ROW - 3, TRACK, 1)
    panel.box(
      draw,
      left,
      y,
      WIDTH * share_of(tunable, value),
      ROW - 3,
      value == tunable.default and FILL or CHANGED,
      1
    )
    draw:text(tunable.name, x, y + 2)
    draw:text(
      type(value) == "number" and ("%g"):format(value) or tostring(value),
      left + WIDTH - 84,
      y + 2
    )
  end
  local last = rows > 0 and "Click here to save" or "No script has called nadir.tune"
  draw:text(last, x, top + (rows + 1) * ROW + 2, panel.BRIGHT)
end

return Sliders
