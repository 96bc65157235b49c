-- Reads the upvalues of scripts' functions: the outer local variables that they use.

local upvalues = {}

---@param value any
---@return boolean whether it is a function from a script's file, and not one of Lua's or Nadir's
function upvalues.is_script_function(value)
  return type(value) == "function" and debug.getinfo(value, "S").source:sub(1, 1) == "@"
end

---@param value any
---@return boolean whether it is nil, a boolean, a number or a string
function upvalues.is_plain(value)
  local kind = type(value)
  return kind == "nil" or kind == "boolean" or kind == "number" or kind == "string"
end

---@param fn function
---@param index integer
---@return integer? index
---@return string name
---@return any value
local function next_upvalue(fn, index)
  local name, value = debug.getupvalue(fn, index + 1)
  return name and index + 1, name, value
end

---Iterates as in `for index, name, value in upvalues.each(fn)`.
---@param fn function
---@return function, function, integer
function upvalues.each(fn)
  return next_upvalue, fn, 0
end

---@param fn function
---@return function[] functions `fn`, the script functions in its upvalues, and so on in turn
function upvalues.functions(fn)
  local functions, seen = { upvalues.is_script_function(fn) and fn or nil }, { [fn] = true }
  for _, holder in ipairs(functions) do
    for _, _, value in upvalues.each(holder) do
      if upvalues.is_script_function(value) and not seen[value] then
        functions[#functions + 1], seen[value] = value, true
      end
    end
  end
  return functions
end

---@param fn function
---@return table<string, any> values by name: the plain upvalues of each of `upvalues.functions(fn)`
function upvalues.plain_values(fn)
  local values = {}
  for _, holder in ipairs(upvalues.functions(fn)) do
    for _, name, value in upvalues.each(holder) do
      if values[name] == nil and upvalues.is_plain(value) then
        values[name] = value
      end
    end
  end
  return values
end

return upvalues
