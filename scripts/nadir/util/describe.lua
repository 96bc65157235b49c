-- Describes any value in short text, for a failed check or the console.

---@param value any
---@param depth integer? how many tables the value is nested in
---@return string
local function describe(value, depth)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  elseif math.type(value) == "float" then
    return tonumber(("%.14g"):format(value)) == value and ("%.14g"):format(value)
      or ("%.17g"):format(value)
  elseif type(value) == "table" and not getmetatable(value) and (depth or 0) < 2 then
    local items = {}
    for key, item in pairs(value) do
      local prefix = key == #items + 1 and "" or tostring(key) .. " = "
      items[#items + 1] = #items < 8 and prefix .. describe(item, (depth or 0) + 1) or "..."
      if #items > 8 then
        break
      end
    end
    return "{ " .. table.concat(items, ", ") .. " }"
  end
  return tostring(value)
end

return describe
