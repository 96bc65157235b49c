-- Writes plain values as Lua source that gives them back exactly.

local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or "
  .. "repeat return then true until while "

---@param value any a number, string, boolean, or a table of those
---@return string
local function literal(value)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  elseif math.type(value) == "float" then
    local text = tostring(value)
    text = tonumber(text) == value and text or ("%.17g"):format(value)
    return text:find "^%-?%d+$" and text .. ".0" or text
  elseif type(value) ~= "table" then
    return value == math.mininteger and "0x8000000000000000" or tostring(value)
  end
  local items = {}
  for key, item in pairs(value) do
    local is_name = type(key) == "string"
      and key:find "^[%a_][%w_]*$"
      and not KEYWORDS:find(" " .. key .. " ", 1, true)
    local label = key == #items + 1 and ""
      or (is_name and key or "[" .. literal(key) .. "]") .. " = "
    items[#items + 1] = label .. literal(item)
  end
  return items[1] and "{ " .. table.concat(items, ", ") .. " }" or "{}"
end

return literal
