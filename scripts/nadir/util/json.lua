-- Writes plain Lua values as JSON.

---@param text string
---@return string
local function quote(text)
  local escaped = text:gsub('[%c"\\]', function(character)
    return ("\\u%04x"):format(character:byte())
  end)
  return '"' .. escaped .. '"'
end

---A table with a first item, or with none at all, is a list. A number that is not finite is null.
---@param value any
---@param indent string?
---@return string
local function encode(value, indent)
  if type(value) == "string" then
    return quote(value)
  elseif type(value) == "number" then
    return value - value == 0 and ("%.9g"):format(value) or "null"
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  indent = indent or "\n"
  local inner, items, is_list = indent .. "  ", {}, value[1] ~= nil or next(value) == nil
  for key, item in pairs(value) do
    items[#items + 1] = inner .. (is_list and "" or quote(key) .. ": ") .. encode(item, inner)
  end
  return (is_list and "[%s%s]" or "{%s%s}"):format(table.concat(items, ","), indent)
end

return encode
