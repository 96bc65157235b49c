-- Checks what scripts pass to the Lua library. Errors read like those of the C bindings.

local native = require "nadir.native"

local check = {}

---Raises an error at the user's line.
---@param where string the name of the function that the script called
---@param format string
---@param ... any
---@return any never
function check.fail(where, format, ...)
  error(native.location() .. where .. ": " .. format:format(...), 0)
end

---Raises unless a value has one of the wanted types.
---@param where string
---@param name string
---@param value any
---@param wanted string names as `native.type` gives them, joined by " or "; a number must be finite
function check.type(where, name, value, wanted)
  local actual = native.type(value)
  if
    actual ~= wanted and not (" or " .. wanted .. " or "):find(" or " .. actual .. " or ", 1, true)
  then
    check.fail(where, "%s must be a %s, got %s", name, wanted, actual)
  end
  if actual == "number" and value - value ~= 0 then
    check.fail(where, "%s must be finite, got %s", name, value ~= value and "NaN" or "infinity")
  end
end

---Raises if a camera or a `draw` function is running.
---@param where string
function check.writable(where)
  if native.is_read_only() then
    check.fail(
      where,
      "a camera or draw function cannot change the simulation: do this in a step function"
    )
  end
end

---Raises unless a table has the keys 1 to n and no others. `ipairs` would silently stop at a gap.
---@param where string
---@param name string
---@param list table
---@return table list
function check.list(where, name, list)
  local count = 0
  for _ in native.unordered_next, list do
    count = count + 1
    if list[count] == nil then
      check.fail(where, "%s must be a list, with the keys 1, 2, 3 and so on and no gaps", name)
    end
  end
  return list
end

---The string keys of a table, in order.
---@param fields table
---@return string[]
function check.names(fields)
  local names = {}
  for name in pairs(fields) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  table.sort(names)
  return names
end

---Raises unless each field of `fields` is named in `types` and has the type given there.
---@param where string
---@param fields any
---@param types table<string, string|true> `true` admits any type
---@param advice string? added to the error for a name that is nothing like a known one
function check.fields(where, fields, types, advice)
  if type(fields) ~= "table" then
    check.fail(where, "expected a table of named fields, got %s", native.type(fields))
  end
  for name, value in native.unordered_next, fields do
    local wanted = types[name]
    if not wanted then
      local names = check.names(types)
      local advise = advice and not native.nearest_name(tostring(name), names)
      check.fail(
        where,
        "%s%s",
        native.unknown_name_message("field", name, names),
        advise and "; " .. advice or ""
      )
    elseif wanted ~= true then
      check.type(where, name, value, wanted --[[@as string]])
    end
  end
end

---A new table with the fields of `base`, then those of `changes`.
---@param base table?
---@param changes table?
---@return table
function check.merge(base, changes)
  local merged = {}
  for _, fields in ipairs { base or {}, changes or {} } do
    for name, value in pairs(fields) do
      merged[name] = value
    end
  end
  return merged
end

---Raises unless a number is within a range.
---@param where string
---@param name string
---@param value number
---@param low number
---@param high number
---@return number value
function check.range(where, name, value, low, high)
  local is_in_range = value >= low and value <= high -- False for NaN too.
  if not is_in_range then
    check.fail(where, "%s must be from %g to %g, got %g", name, low, high, value)
  end
  return value
end

return check
