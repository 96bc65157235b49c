-- Colour and a progress bar, where there is a terminal to show them.

local host = require "nadir.host"
local system = require "nadir.system"

local terminal = {}

local CODES = { red = 31, green = 32, yellow = 33 }
local BAR_WIDTH, INTERVAL = 30, 0.1

local is_capable = os.getenv "TERM" ~= "dumb"
local has_color = is_capable and host.is_terminal(1) and (os.getenv "NO_COLOR" or "") == ""
local has_bar = is_capable and host.is_terminal(2)
local shown_at = nil ---@type number?

---@param color "red"|"green"|"yellow"
---@param text string
---@return string
function terminal.paint(color, text)
  return has_color and ("\27[%dm%s\27[0m"):format(CODES[color], text) or text
end

function terminal.clear()
  if shown_at then
    io.stderr:write "\r\27[K"
    shown_at = nil
  end
end

---@param share number
---@param text string
function terminal.progress(share, text)
  if has_bar and system.clock() - (shown_at or 0) >= INTERVAL then
    local filled = math.floor(BAR_WIDTH * share)
    io.stderr:write(
      ("\r[%s%s] %s\27[K"):format(("#"):rep(filled), (" "):rep(BAR_WIDTH - filled), text)
    )
    shown_at = system.clock()
  end
end

---@param line string
function terminal.print(line)
  terminal.clear()
  io.stdout:write(line, "\n")
end

---@param word string
---@return string word as a shell would need it
function terminal.quote(word)
  return word:find "^[%w_./=:,+-]+$" and word or "'" .. word:gsub("'", "'\\''") .. "'"
end

return terminal
