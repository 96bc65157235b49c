-- What a proxy can ask its object's own Lua state to do, by the name of the metamethod.

---@type table<string, function>
local operations = { __tostring = tostring, __pairs = pairs }

function operations.__call(fn, ...)
  return fn(...)
end

function operations.__index(object, key)
  return object[key]
end

function operations.__newindex(object, key, value)
  object[key] = value
end

function operations.__len(object)
  return #object
end

function operations.__unm(object)
  return -object
end

function operations.__close(object)
  local _ <close> = object
end

local OPERATORS = {
  __add = "+",
  __sub = "-",
  __mul = "*",
  __div = "/",
  __idiv = "//",
  __mod = "%",
  __pow = "^",
  __concat = "..",
  __eq = "==",
  __lt = "<",
  __le = "<=",
}
for name, operator in pairs(OPERATORS) do
  operations[name] = load("local a, b = ... return a " .. operator .. " b", "=[nadir.remote]")
end

return operations
