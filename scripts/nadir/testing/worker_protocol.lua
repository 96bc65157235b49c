-- The format of what a worker process and its parent send each other.
--
-- Both send tables of plain values, written as Lua source on one line. The parent sends one
-- request. The worker's messages share its standard output with whatever scripts print, which keeps
-- the two in order. A message follows a marker that scripts cannot guess, so they cannot forge one.

local literal = require "nadir.util.literal"

---@class nadir.internal.WorkerRequest
---@field kind nadir.internal.TaskKind
---@field input table the task's own arguments
---@field options nadir.internal.Options the parent's command line
---@field overrides nadir.internal.Overrides from --tuning and --set. Only the parent reads the
---tuning file, which may be a pipe
---@field marker string

local protocol = {}

protocol.encode = literal

---@param source string
---@return table? value nil if the source is cut short
function protocol.decode(source)
  local chunk = load("return " .. source, "=message", "t", {})
  return chunk and chunk()
end

---@param marker string
---@param message table
---@return string
function protocol.message_line(marker, message)
  return marker .. literal(message) .. "\n"
end

---A line of a worker's output is printed text, a message, or both if the text had no newline.
---@param marker string with no characters that are special in a Lua pattern
---@param line string
---@return string? printed
---@return table? message
function protocol.split_line(marker, line)
  local printed, source = line:match("^(.*)" .. marker .. "({.*})$")
  local message = source and protocol.decode(source)
  if not message then
    return line, nil
  end
  return printed ~= "" and printed or nil, message
end

return protocol
