-- Output for the user: a `print` that is silent while ticks are run again, and can be redirected.

local output = {
  muted = false,
  ---@type fun(line: string)? takes each line in place of standard output
  sink = nil,
  ---@type fun(line: string)? takes each of Nadir's own notices in place of standard error
  notice_sink = nil,
  print = print, -- Lua's own.
}

---Replaces the global `print`.
function output.install()
  function _G.print(...)
    if output.sink and not output.muted then
      local words = table.pack(...)
      for i = 1, words.n do
        words[i] = tostring(words[i])
      end
      output.sink(table.concat(words, "\t"))
    elseif not output.muted then
      output.print(...)
    end
  end
end

local unmute = setmetatable({}, {
  __close = function()
    output.muted = false
  end,
})

---Silences `print` until the result is closed: `local _ <close> = output.mute()`.
---@return table? closer
function output.mute()
  local was_muted = output.muted
  output.muted = true
  return not was_muted and unmute or nil
end

---Writes "nadir: ..." on standard error.
---@param format string
---@param ... any
function output.say(format, ...)
  if output.notice_sink then
    output.notice_sink(format:format(...))
  else
    io.stderr:write("nadir: " .. format:format(...) .. "\n")
  end
end

return output
