-- The C callbacks through which a play calls the host's Lua.
--
-- LuaJIT has room for few callbacks, so all plays share these three. The C context of each is a
-- number that stands for a closure. An error must not unwind through C, so each catches its own.

local C = require "nadir_ffi.library"
local ffi = require "ffi"
local values = require "nadir_ffi.values"

local callbacks = {}

---What a play's callbacks use, and what they leave for it.
---@class nadir_ffi.Host
---@field log fun(line: string)
---@field load (fun(path: string): string?)?
---@field failure any an error in `log` or `load`, to raise when the call into the play returns
---@field kept any what the last callback gave to C
---@field [integer] table the contexts of its functions

---@type table<integer, any>
local contexts = setmetatable({}, { __mode = "v" })
local last_context = 0

---@param object table the caller must keep this alive
---@return any pointer
function callbacks.context_for(object)
  last_context = last_context + 1
  contexts[last_context] = object
  return ffi.cast("void *", last_context)
end

---@param context any
---@return any object nil while its play is being collected
local function object_of(context)
  return contexts[tonumber(ffi.cast("uintptr_t", context))]
end

---@param host nadir_ffi.Host
---@param ok boolean
---@param result any
---@return any result nil after an error
local function note_failure(host, ok, result)
  if ok then
    return result
  end
  host.failure = host.failure or result
end

callbacks.log = ffi.cast("nd_play_logger *", function(context, _, line)
  local host = object_of(context)
  if host then
    note_failure(host, pcall(host.log, ffi.string(line)))
  end
end --[[@as any]])

callbacks.load = ffi.cast("nd_play_loader *", function(context, path, size)
  local host = object_of(context)
  local content = note_failure(host, pcall(host.load, ffi.string(path)))
  if type(content) ~= "string" then
    return nil
  end
  host.kept, size[0] = content, #content
  return content
end --[[@as any]])

---@param own { fn: function, kept: table? }
---@param arguments any
---@param count integer
---@return any nd_value
local function call_function(own, arguments, count)
  local list = {}
  for i = 1, count do
    list[i] = values.from_value(arguments[i - 1])
  end
  local result = own.fn(unpack(list, 1, count))
  own.kept = {}
  return values.to_values({ result }, 1, own.kept)[0]
end

callbacks.call = ffi.cast("nd_play_function *", function(context, arguments, count, result)
  local own = object_of(context)
  local ok, value = pcall(call_function, own, arguments, count)
  if ok then
    result[0] = value
  else
    own.kept = type(value) == "string" and value or "the host's function failed"
    result.type, result.text = C.ND_VALUE_STRING, own.kept
  end
  return ok
end --[[@as any]])

return callbacks
