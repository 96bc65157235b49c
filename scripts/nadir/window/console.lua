-- The console panel. It runs the lines that the user enters, and shows a log of their results.

local LineEditor = require "nadir.window.line_editor"
local check = require "nadir.util.check"
local output = require "nadir.util.output"
local panel = require "nadir.window.panel"
local recorded_commands = require "nadir.replay.recorded_commands"
local tunables = require "nadir.tuning.tunables"

---@class nadir.internal.Console
---@field tools nadir.internal.ToolPanels
---@field editor nadir.internal.LineEditor
---@field log { text: string, color: nadir.Color }[] one entry for each row, oldest first
local Console = {}
Console.__index = Console

local MAX_LOG_ROWS = 200
local MAX_VISIBLE_ROWS = 11
local MAX_SCREEN_SHARE = 0.6 -- The most of the screen's height that the log takes.
local MIN_COLUMNS = 20
local BACKGROUND = "#101418f5"
-- For wrapping long lines, in UI units. It is a little more than the font's mean character width.
local CHARACTER_WIDTH = 10

-- A command that a script registers replaces the built-in command of the same name.
local BUILT_IN = {
  help = { help = "lists the commands" },
  tune = { help = "NAME [VALUE]: sets a tunable, or gives it its default back" },
  save_tuning = { help = "[FILE]: saves the tunables that have been changed" },
}

---@param tools nadir.internal.ToolPanels
---@return nadir.internal.Console
function Console.new(tools)
  local self = setmetatable({ tools = tools, editor = LineEditor.new(), log = {} }, Console)
  self:write("Lua, with world, state, player and nadir. 'help' lists the commands.", panel.DIM)
  return self
end

---@param line string
---@param columns integer
---@return integer bytes the length of the start of the line that fits in one row
local function bytes_that_fit(line, columns)
  local characters = utf8.len(line)
  if not characters then -- The line is not valid UTF-8, so each byte counts as a character.
    return math.min(columns, #line)
  elseif characters <= columns then
    return #line
  end
  return utf8.offset(line, columns + 1) - 1
end

---@return integer columns about how many characters fit across the screen
function Console:columns()
  local screen = self.tools.screen
  return math.max(math.floor(screen.width / panel.scale(screen) / CHARACTER_WIDTH), MIN_COLUMNS)
end

---Adds text to the log, wrapped to the width of the screen.
---@param text string
---@param color nadir.Color?
function Console:write(text, color)
  local columns = self:columns()
  for line in text:sub(1, MAX_LOG_ROWS * columns):gmatch "[^\n]+" do
    repeat
      local length = bytes_that_fit(line, columns)
      length = length < #line and line:sub(1, length):match "^.*%S() " or length -- At a space.
      table.insert(self.log, { text = line:sub(1, length), color = color or "#ffffff" })
      line = line:sub(length + 1)
    until line == ""
  end
  while #self.log > MAX_LOG_ROWS do
    table.remove(self.log, 1)
  end
end

---@return table<string, { help: string }> commands the built-in ones and the scripts', by name
function Console:commands()
  return check.merge(BUILT_IN, self.tools.session.play.modules.commands)
end

---@param line string
---@return string? name of the built-in command that the line calls, or nil if it calls none
---@return string arguments the rest of the line
function Console:parse_built_in(line)
  local word, rest = line:match "^%s*([%w_]*)%s*(.-)%s*$"
  local is_lua = rest:find "^[=(.:]" -- As in "tune = 1" or "help()".
  if BUILT_IN[word] and self:commands()[word] == BUILT_IN[word] and not is_lua then
    return word, rest
  end
  return nil, rest
end

---Runs a built-in command, a script's command or a line of Lua.
---@param line string
---@return boolean ok
---@return any result the text to show, or the error
function Console:evaluate(line)
  local session = self.tools.session
  local built_in, arguments = self:parse_built_in(line)
  if built_in == "help" then
    for name, command in pairs(self:commands()) do
      self:write(name .. "   " .. command.help)
    end
    return true, ""
  elseif built_in == "save_tuning" then
    return true, self.tools.sliders:save(arguments ~= "" and arguments or nil)
  elseif not self.tools:can_change_play() then
    return false, "a replay or a scenario cannot be changed"
  end
  session.edit_count = session.edit_count + 1
  if built_in == "tune" then
    local name, text = arguments:match "^(%S*)%s*(.*)$"
    local value = nil
    if text ~= "" then
      value = tunables.parse(text)
    end
    return pcall(recorded_commands.tune, session.play, name, value)
  end
  return recorded_commands.perform(session.play, { "console", line })
end

---Runs the line in the editor, and logs the line, whatever it prints, and its result.
function Console:submit()
  local line = self.editor:take_line()
  if not line then
    return
  end
  self:write("> " .. line, panel.BRIGHT)
  function output.sink(text)
    output.print(text)
    self:write(text)
  end
  local ok, result = self:evaluate(line)
  output.sink = nil
  if type(result) ~= "string" then
    result = ok and "" or "an error that is not a string"
  end
  self:write(result, not ok and panel.ERROR or nil)
end

---Completes the name of a command or, if several names match, lists them.
function Console:complete()
  local prefix, matches = self.editor.before_cursor, {}
  for name in pairs(self:commands()) do
    if name:sub(1, #prefix) == prefix then
      table.insert(matches, name)
    end
  end
  if #matches > 1 then
    self:write(table.concat(matches, "   "), panel.DIM)
  elseif #matches == 1 then
    self.editor.before_cursor = matches[1] .. " "
  end
end

---@param key string a key that has gone down while the console is open
function Console:press(key)
  if key == "enter" then
    self:submit()
  elseif key == "tab" then
    self:complete()
  else
    self.editor:press(key)
  end
end

---@param draw nadir.Draw
function Console:draw(draw)
  local screen, editor = self.tools.screen, self.editor
  local scale = panel.scale(screen)
  local row_height, padding = panel.ROW_HEIGHT * scale, panel.PADDING * scale
  local rows = math.min(math.floor(MAX_SCREEN_SHARE * screen.height / row_height), MAX_VISIBLE_ROWS)
  local function add_row(row, text, color)
    local fields = { x = panel.MARGIN * scale, y = padding + (row - 1) * row_height, color = color }
    fields.size = panel.TEXT_SIZE * scale
    panel.text(draw, text, screen.width - 2 * fields.x, fields)
  end
  panel.box(draw, 0, 0, screen.width, (rows + 1) * row_height + 2 * padding, BACKGROUND)
  for row = 1, rows do
    local entry = self.log[#self.log - rows + row]
    if entry then
      add_row(row, entry.text, entry.color)
    end
  end
  -- A long line scrolls sideways, to keep the cursor on the screen.
  local columns = math.floor(0.9 * self:columns())
  local before = editor.before_cursor:sub(utf8.offset(editor.before_cursor, -columns) or 1)
  local line = "> " .. before .. "¦" .. editor.after_cursor
  add_row(rows + 1, line:sub(1, bytes_that_fit(line, self:columns())))
end

return Console
