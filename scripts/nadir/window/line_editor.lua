-- Edits one line of UTF-8 text, with a cursor and a history of earlier lines.

---@class nadir.internal.LineEditor
---@field before_cursor string the text to the left of the cursor
---@field after_cursor string the text to the right of the cursor
---@field history string[] the lines that have been entered, oldest first
---@field history_index integer? which line of the history the arrow keys have recalled
local LineEditor = {}
LineEditor.__index = LineEditor

local BACKSPACE = 8 -- The code that a view reports as typed for the Backspace key.
-- A UTF-8 character is one leading byte, followed by any continuation bytes (128 to 191).
local FIRST_CHARACTER = "^[^\128-\191][\128-\191]*"
local LAST_CHARACTER = "[^\128-\191][\128-\191]*$"

---@return nadir.internal.LineEditor
function LineEditor.new()
  return setmetatable({ before_cursor = "", after_cursor = "", history = {} }, LineEditor)
end

---Inserts a character at the cursor or, for a backspace, deletes the one before the cursor.
---@param code integer a Unicode code point
function LineEditor:type(code)
  if code == BACKSPACE then
    self.before_cursor = self.before_cursor:gsub(LAST_CHARACTER, "")
  else
    self.before_cursor = self.before_cursor .. utf8.char(code)
  end
end

---Replaces the line with one from the history. Going past the newest gives an empty line.
---@param direction integer -1 for an older line, or 1 for a newer one
function LineEditor:recall(direction)
  local past_newest = #self.history + 1
  local index = (self.history_index or past_newest) + direction
  self.history_index = math.min(math.max(index, 1), past_newest)
  self.before_cursor = self.history[self.history_index] or ""
  self.after_cursor = ""
end

---Handles the arrow keys, Home, End and Delete, and ignores any other key.
---@param key string
function LineEditor:press(key)
  local before, after = self.before_cursor, self.after_cursor
  if key == "up" then
    self:recall(-1)
  elseif key == "down" then
    self:recall(1)
  elseif key == "left" then
    self.before_cursor = before:gsub(LAST_CHARACTER, "")
    self.after_cursor = (before:match(LAST_CHARACTER) or "") .. after
  elseif key == "right" then
    self.before_cursor = before .. (after:match(FIRST_CHARACTER) or "")
    self.after_cursor = after:gsub(FIRST_CHARACTER, "")
  elseif key == "home" then
    self.before_cursor, self.after_cursor = "", before .. after
  elseif key == "end" then
    self.before_cursor, self.after_cursor = before .. after, ""
  elseif key == "delete" then
    self.after_cursor = after:gsub(FIRST_CHARACTER, "")
  end
end

---Clears the editor, and adds its line to the history unless that repeats the previous one.
---@return string? line nil if the line was blank
function LineEditor:take_line()
  local line = self.before_cursor .. self.after_cursor
  self.before_cursor, self.after_cursor = "", ""
  self.history_index = nil
  if not line:find "%S" then
    return nil
  end
  if line ~= self.history[#self.history] then
    table.insert(self.history, line)
  end
  return line
end

return LineEditor
