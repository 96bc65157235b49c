-- Joins a caught error and its traceback into one message.

---@param message any
---@param traceback string
---@return string
return function(message, traceback)
  local printable, text = pcall(tostring, message)
  text = printable and text or "an error that cannot be printed"
  -- A traceback of one line adds nothing to a message that starts with that line.
  local only = traceback:match "^\n  at ([^\n]-:%d+)[^\n]*$"
  if only and text:find(only:match "[^/]*$", 1, true) then
    return text
  end
  return text .. traceback
end
