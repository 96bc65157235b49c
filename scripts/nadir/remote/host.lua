-- The part of `require "nadir"` that runs in a stock Lua's own state. It makes the module's table.

local Connection = require "nadir.remote.connection"

---@param send function
---@return function answer
---@return fun(): table open call this once `answer` has been registered
return function(send)
  local connection = Connection.new(send, true, pcall)

  local function answer(...)
    return connection:answer(...)
  end

  local function open()
    local nadir = {}
    for name, value in pairs((connection:finish(send "open"))) do
      nadir[name] = value
    end

    ---For `package.searchers`, so that the host's own `require` finds Nadir's scripts.
    ---@param name string
    ---@return function|string loader or why there is none
    function nadir.searcher(name)
      return nadir.locate(name) and nadir.require or ("no Nadir script '%s'"):format(name)
    end
    return nadir
  end
  return answer, open
end
