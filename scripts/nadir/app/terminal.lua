-- Output for a terminal: coloured text, a progress bar, and words quoted for a shell.
--
-- Colour and the bar are left out when the output goes to a file or a pipe.

local host = require "nadir.host"
local system = require "nadir.system"

local terminal = {}

local STDOUT, STDERR = 1, 2 -- File descriptors.
local ANSI_COLORS = { red = 31, green = 32, yellow = 33 }
local ERASE_TO_END_OF_LINE = "\27[K"
local BAR_WIDTH = 30 -- In characters.
local REDRAW_INTERVAL = 0.1 -- The bar is redrawn no more often than this, in seconds.

local has_escape_codes = os.getenv "TERM" ~= "dumb"
local has_color = has_escape_codes
  and host.is_terminal(STDOUT)
  and (os.getenv "NO_COLOR" or "") == ""
local has_bar = has_escape_codes and host.is_terminal(STDERR)

---@type number? the clock's time when the bar was last drawn; nil while no bar is on the screen
local bar_drawn_at = nil

---@param color "red"|"green"|"yellow"
---@param text string
---@return string text in that colour, if standard output can show colour
function terminal.colorize(color, text)
  if has_color then
    return ("\27[%dm%s\27[0m"):format(ANSI_COLORS[color], text)
  end
  return text
end

---Erases the progress bar, if there is one.
function terminal.clear()
  if bar_drawn_at then
    io.stderr:write("\r" .. ERASE_TO_END_OF_LINE)
    bar_drawn_at = nil
  end
end

---Draws or updates the progress bar, on standard error.
---@param fraction number how much of the work is done, from 0 to 1
---@param text string shown after the bar
function terminal.progress(fraction, text)
  if has_bar and system.clock() - (bar_drawn_at or 0) >= REDRAW_INTERVAL then
    local filled = math.floor(BAR_WIDTH * fraction)
    local bar = ("#"):rep(filled) .. (" "):rep(BAR_WIDTH - filled)
    io.stderr:write(("\r[%s] %s"):format(bar, text) .. ERASE_TO_END_OF_LINE)
    bar_drawn_at = system.clock()
  end
end

---Erases the progress bar, and prints a line on standard output.
---@param line string
function terminal.print(line)
  terminal.clear()
  io.stdout:write(line, "\n")
end

---@param word string
---@return string quoted the word, in quotes if a POSIX shell would otherwise split or expand it
function terminal.quote(word)
  if word:find "^[%w_./=:,+-]+$" then
    return word
  end
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

return terminal
