-- One end of a connection between two Lua states, through which each uses the other's objects.
--
-- A request is an operation's name and its encoded operands. A reply is "done" and the results, or
-- "error" and the error. `send` is the C function of bindings/lua54/endpoint.h.
--
-- A task must be able to wait inside one of the host's functions, but a coroutine cannot yield
-- through `send`. So when a coroutine calls the host, the host runs the function in a coroutine of
-- its own, a stand-in. The stand-in's requests come back as the reply "request". The caller
-- performs each, which may yield, and then sends "resume" with the outcome.

local Wire = require "nadir.remote.wire"
local operations = require "nadir.remote.operations"

local isyieldable, running = coroutine.isyieldable, coroutine.running

---@class nadir.internal.Connection
---@field send fun(name: string, ...: any): string, ...
---@field is_host boolean true in the stock Lua state, and false in Nadir's private one
---@field wire nadir.internal.Wire
---@field stand_ins table<thread, true> weak
---@field protect fun(fn: function, ...: any): boolean, ... performs an operation, as `pcall` would
local Connection = {}
Connection.__index = Connection

-- What a stand-in yields before a request, to tell that from its function's own yield.
local REQUEST = {}

---@param ... any
---@return any ...
function Connection:encode(...)
  return self.wire:convert_all(Wire.encode, ...)
end

---@param ... any
---@return any ...
function Connection:decode(...)
  return self.wire:convert_all(Wire.decode, ...)
end

---@param ok boolean
---@param ... any
---@return string status
---@return any ...
function Connection:reply(ok, ...)
  return ok and "done" or "error", self:encode(...)
end

---Returns a reply's results, or raises its error. Only tail calls lead here from a proxy, so level
---2 is the code that used the proxy.
---@param status string
---@param ... any
---@return any ...
function Connection:finish(status, ...)
  if status == "done" then
    return self:decode(...)
  elseif status == "request" then
    local stand_in = self:decode((...))
    return self:finish(self.send("resume", self:encode(stand_in), self:perform(select(2, ...))))
  end
  local message = self:decode((...))
  if not self.is_host or type(message) ~= "string" then
    error(message, 0)
  end
  message = message:gsub("^%[nadir%.remote[%w.]*%]:%d+: ", "")
  error(message, message:find "^[^\n]-:%d+: " and 0 or 2)
end

---Tells the other side which of its objects this side no longer uses.
function Connection:send_releases()
  local releases = self.wire:take_releases()
  if releases then
    self.send("release", releases)
  end
end

---@param name string one of `operations`
---@param ... any
---@return any ...
function Connection:request(name, ...)
  self:send_releases()
  if isyieldable() and self.stand_ins[running()] then
    return self:finish(coroutine.yield(REQUEST, name, self:encode(...)))
  elseif name == "__call" and not self.is_host and isyieldable() then
    return self:finish(self.send("start", self:encode(...)))
  end
  return self:finish(self.send(name, self:encode(...)))
end

---@param name string one of `operations`
---@param ... any encoded
---@return string status
---@return any ...
function Connection:perform(name, ...)
  return self:reply(self.protect(operations[name], self:decode(...)))
end

---Makes the reply for a stand-in that has just been resumed.
---@param stand_in thread
---@param ok boolean
---@param ... any
---@return string status
---@return any ...
function Connection:report(stand_in, ok, ...)
  if not ok or coroutine.status(stand_in) == "dead" then
    coroutine.close(stand_in)
    return self:reply(ok, ...)
  elseif rawequal(..., REQUEST) then
    return "request", self:encode(stand_in), select(2, ...)
  end
  coroutine.close(stand_in)
  return self:reply(false, "a function that Nadir calls cannot use coroutine.yield")
end

---Answers the other side.
---@param name string
---@param ... any
---@return any ...
function Connection:answer(name, ...)
  if name == "release" then
    return self.wire:release(...)
  end
  self:send_releases()
  if name == "start" then
    local stand_in = coroutine.create(operations.__call)
    self.stand_ins[stand_in] = true
    return self:report(stand_in, coroutine.resume(stand_in, self:decode(...)))
  elseif name == "resume" then
    local stand_in = self:decode((...))
    return self:report(stand_in, coroutine.resume(stand_in, select(2, ...)))
  end
  return self:perform(name, ...)
end

---@param send function
---@param is_host boolean
---@param protect fun(fn: function, ...: any): boolean, ...
---@return nadir.internal.Connection
function Connection.new(send, is_host, protect)
  local self = setmetatable({ send = send, is_host = is_host, protect = protect }, Connection)
  self.stand_ins = setmetatable({}, { __mode = "k" })

  local metatable = {}
  for name in pairs(operations) do
    metatable[name] = function(...)
      return self:request(name, ...)
    end
  end
  self.wire = Wire.new(is_host, function(is_function)
    if not is_function then
      return setmetatable({}, metatable)
    end
    local function proxy(...)
      return self:request("__call", proxy, ...)
    end
    return proxy
  end)
  return self
end

return Connection
