-- The mouse's cursor, as the window's tools and the level see it.

local input = require "nadir.input.input"

---Positions are in UI units, from the top left corner of the screen.
---@class nadir.internal.Pointer
---@field x number
---@field y number
---@field is_shown boolean? false until the cursor first moves, and while the mouse is captured
---@field click [number, number]? where the level was clicked, until a tick has seen that
local Pointer = {}
Pointer.__index = Pointer

---@return nadir.internal.Pointer
function Pointer.new()
  return setmetatable({ x = 0, y = 0 }, Pointer)
end

---@return number? x nil if there is no cursor
---@return number? y
function Pointer:position()
  if self.is_shown then
    return self.x, self.y
  end
end

---Notes a click for the level. The cursor may move on before the next tick.
function Pointer:note_click()
  self.click = self.click or self.is_shown and { self.x, self.y } or nil
end

---Gives the coming tick the screen's size and the pointer. To keep recordings short, a level that
---has never asked for the pointer is told only where clicks are.
---@param play_input nadir.internal.Input
---@param screen nadir.internal.ViewInfo
function Pointer:deliver(play_input, screen)
  if screen.width > 0 then
    input.set_screen(play_input, screen.width, screen.height)
  end
  if self.click then
    input.set_pointer(play_input, table.unpack(self.click))
  elseif input.reads_pointer(play_input) then
    input.set_pointer(play_input, self:position())
  end
  self.click = nil
end

return Pointer
