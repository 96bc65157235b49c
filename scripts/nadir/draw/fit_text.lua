-- Draws text at its size, or smaller if it would otherwise be too wide.

local DEFAULT_SIZE = 19

---@param draw nadir.Draw
---@param text string
---@param room number the greatest width, in UI units
---@param fields nadir.TextFields its `size` is lowered if need be
return function(draw, text, room, fields)
  local width = draw:measure(text, fields)
  if width > room and width > 0 then
    fields.size = (fields.size or DEFAULT_SIZE) * math.max(room, 0) / width
  end
  draw:text(text, fields)
end
