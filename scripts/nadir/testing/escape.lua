-- Escapes names and messages for XML, HTML and CSV, so that they are shown as plain text.

local escape = {}

local REPLACEMENT = "\u{fffd}"
local ENTITIES =
  { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;", ['"'] = "&quot;", ["'"] = "&#39;" }

---Replaces bytes that are not UTF-8, and the characters that XML forbids (most control characters,
---U+FFFE and U+FFFF), with the replacement character.
---@param text string
---@return string
local function printable(text)
  local pieces, start = {}, 1
  repeat
    local _, bad = utf8.len(text, start)
    pieces[#pieces + 1] = text:sub(start, bad and bad - 1)
    start = (bad or 0) + 1
  until not bad
  return (
    table
      .concat(pieces, REPLACEMENT)
      :gsub("[\0-\8\11\12\14-\31]", REPLACEMENT)
      :gsub("\239\191[\190\191]", REPLACEMENT)
  )
end

---Escapes text for the contents of an element, or for a quoted attribute.
---@param text string
---@return string
function escape.markup(text)
  return (
    printable(text):gsub("[<>&\"']", ENTITIES):gsub("[\t\r\n]", function(space)
      return ("&#%d;"):format(space:byte())
    end)
  )
end

---Formats a row on one line. A string that a spreadsheet would take for a formula gets a leading
---apostrophe. A float gets enough digits to be read back exactly.
---@param values any[] false leaves a cell empty
---@return string row
function escape.csv(values)
  local cells = {}
  for i, value in ipairs(values) do
    if type(value) == "string" then
      value = printable(value):gsub("%s*[\r\n]%s*", " "):gsub("^%s*[=+@-]", "'%0")
      value = value:find '[",;]' and '"' .. value:gsub('"', '""') .. '"' or value
    elseif math.type(value) == "float" then
      value = tonumber(("%.15g"):format(value)) == value and ("%.15g"):format(value)
        or value ~= value and "nan"
        or ("%.17g"):format(value)
    end
    cells[i] = value and tostring(value) or ""
  end
  return table.concat(cells, ",") .. "\n"
end

return escape
