-- The console: a line editor with history, and the log of what came of each line.

local check = require "nadir.util.check"
local output = require "nadir.util.output"
local panel = require "nadir.window.panel"
local recorded_commands = require "nadir.replay.recorded_commands"
local tuning = require "nadir.tuning.tunables"

---@class nadir.internal.Console
---@field desk nadir.internal.Desk
---@field before string the line up to the cursor
---@field after string
---@field lines string[] that have been entered
---@field recalled integer? which of those is being edited
---@field log [string, nadir.Color][]
local Console = {}
Console.__index = Console

local MOST_LOG, ROWS, BACKSPACE = 200, 11, 8
local LETTER_WIDTH = 10 -- A little over the mean, for breaking long lines.
local LAST_CHARACTER, FIRST_CHARACTER = "[^\128-\191][\128-\191]*$", "^[^\128-\191][\128-\191]*"

-- Those that scripts register come first.
local OWN = {
  help = { help = "lists the commands" },
  tune = { help = "NAME [VALUE]: sets a tunable, or gives it its default back" },
  save_tuning = { help = "[FILE]: saves the tunables that have been changed" },
}

---@param desk nadir.internal.Desk
---@return nadir.internal.Console
function Console.new(desk)
  local self = setmetatable({ desk = desk, before = "", after = "", lines = {}, log = {} }, Console)
  self:write("Lua, with world, state, player and nadir. 'help' lists the commands.", panel.DIM)
  return self
end

---@param text string
---@param color nadir.Color?
function Console:write(text, color)
  local columns = math.max(math.floor(self.desk.screen.width / LETTER_WIDTH), 20)
  for line in text:sub(1, MOST_LOG * columns):gmatch "[^\n]+" do
    repeat
      local cut = utf8.len(line) and utf8.offset(line, columns + 1) or math.min(columns, #line) + 1
      cut = utf8.len(line) and utf8.len(line) <= columns and #line + 1 or cut
      table.insert(self.log, { line:sub(1, cut - 1), color or "#ffffff" })
      line = line:sub(cut)
    until line == ""
  end
  while #self.log > MOST_LOG do
    table.remove(self.log, 1)
  end
end

---@return table<string, nadir.internal.Command>
function Console:commands()
  return check.merge(OWN, self.desk.session.play.modules.commands)
end

---@param line string
---@return boolean ok
---@return any result
function Console:evaluate(line)
  local session, word, rest = self.desk.session, line:match "^%s*([%w_]*)%s*(.-)%s*$"
  local own = OWN[word] and self:commands()[word] == OWN[word] and not rest:find "^[=(.:]" and word
  if own == "help" then
    for name, command in pairs(self:commands()) do
      self:write(name .. "   " .. command.help)
    end
    return true, ""
  elseif own == "save_tuning" then
    return true, self.desk.sliders:save(rest ~= "" and rest or nil)
  elseif not self.desk:may_act() then
    return false, "a replay or a scenario cannot be changed"
  end
  session.changes = session.changes + 1
  if own == "tune" then
    local name, value = rest:match "^(%S*)%s*(.*)$"
    local values = value ~= "" and { tuning.parse(value) } or {}
    return pcall(recorded_commands.tune, session.play, name, values[1])
  end
  return recorded_commands.perform(session.play, { "console", line })
end

function Console:submit()
  local line = self.before .. self.after
  self.before, self.after, self.recalled = "", "", nil
  if not line:find "%S" then
    return
  end
  self.lines[#self.lines + 1] = line ~= self.lines[#self.lines] and line or nil
  self:write("> " .. line, panel.BRIGHT)
  function output.sink(text)
    output.print(text)
    self:write(text)
  end
  local ok, result = self:evaluate(line)
  output.sink = nil
  self:write(
    type(result) == "string" and result or ok and "" or "an error that is not a string",
    not ok and panel.BAD or nil
  )
end

function Console:complete()
  local found = {}
  for name in pairs(self:commands()) do
    found[#found + 1] = name:sub(1, #self.before) == self.before and name or nil
  end
  if found[2] then
    self:write(table.concat(found, "   "), panel.DIM)
  elseif found[1] then
    self.before = found[1] .. " "
  end
end

---@param code integer
function Console:type(code)
  self.before = code == BACKSPACE and self.before:gsub(LAST_CHARACTER, "")
    or self.before .. utf8.char(code)
end

---@param key string
function Console:press(key)
  local before, after = self.before, self.after
  if key == "enter" then
    self:submit()
  elseif key == "tab" then
    self:complete()
  elseif key == "up" or key == "down" then
    local place = (self.recalled or #self.lines + 1) + (key == "up" and -1 or 1)
    self.recalled = math.min(math.max(place, 1), #self.lines + 1)
    self.before, self.after = self.lines[self.recalled] or "", ""
  elseif key == "left" or key == "home" then
    local moved = key == "home" and before or before:match(LAST_CHARACTER) or ""
    self.before, self.after = before:sub(1, #before - #moved), moved .. after
  elseif key == "right" or key == "end" or key == "delete" then
    local moved = key == "end" and after or after:match(FIRST_CHARACTER) or ""
    self.before, self.after = key == "delete" and before or before .. moved, after:sub(#moved + 1)
  end
end

---@param draw nadir.Draw
function Console:draw(draw)
  local width = self.desk.screen.width
  local rows = math.min(ROWS, math.max(math.floor(self.desk.screen.height / panel.ROW) - 2, 0))
  panel.box(draw, 0, 0, width, (rows + 1) * panel.ROW + 2 * panel.PADDING, nil, 0.94)
  for row = 1, rows do
    local line = self.log[#self.log - rows + row]
    if line then
      draw:text(line[1], panel.MARGIN, panel.PADDING + (row - 1) * panel.ROW, line[2])
    end
  end
  local start = utf8.offset(self.before, -math.floor(0.9 * width / LETTER_WIDTH) - 1) or 1
  draw:text(
    "> " .. self.before:sub(start) .. "¦" .. self.after,
    panel.MARGIN,
    panel.PADDING + rows * panel.ROW
  )
end

return Console
