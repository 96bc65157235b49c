-- Turns Lua values into numbers and strings that can pass to another Lua state, and back.
--
-- Nil, booleans, numbers and strings pass as they are. Any other value stays where it is, and the
-- other state gets a proxy for it. The exception is that one side sends its plain tables as copies.
-- Both states load this file, so it uses nothing but Lua's standard library.

local byte, pack, sub, unpack = string.byte, string.pack, string.sub, string.unpack
local getmetatable, next, setmetatable, type = getmetatable, next, setmetatable, type

-- A string that starts with a zero byte is a code. Its second byte is one of these.
local CODES = {
  ESCAPED = "s", -- The rest is a string that itself starts with a zero byte.
  COPY = "c", -- The rest is a packed table.
  RETURNED = "r", -- The rest is the code with which the receiver sent one of its own objects.
  FUNCTION = "f", -- The rest is the number of one of the sender's functions.
  OBJECT = "o", -- The rest is the number of any other of the sender's objects.
}

---What a state knows of a proxy. It is collected along with the proxy.
---@class nadir.internal.Import
---@field code string as the owner sent it
---@field count integer how many times it has been received

---@class nadir.internal.Wire
---@field copies_tables boolean whether tables that have no metatable are sent as copies
---@field make_proxy fun(is_function: boolean): any
---@field objects table<string, any> by code: the objects for which the other side has a proxy
---@field codes table<any, string> the reverse of `objects`
---@field counts table<string, integer> by code: how many sendings have not been released
---@field last_number integer
---@field proxies table<string, any> by code. Weak
---@field imports table<any, nadir.internal.Import> by proxy. Weak
---@field import_metatable table
---@field dropped nadir.internal.Import[] those whose proxies have been collected
local Wire = {}
Wire.__index = Wire

---@param copies_tables boolean
---@param make_proxy fun(is_function: boolean): any
---@return nadir.internal.Wire
function Wire.new(copies_tables, make_proxy)
  local self = setmetatable({
    copies_tables = copies_tables,
    make_proxy = make_proxy,
    objects = {},
    codes = {},
    counts = {},
    last_number = 0,
    proxies = setmetatable({}, { __mode = "v" }),
    imports = setmetatable({}, { __mode = "k" }),
    dropped = {},
  }, Wire)
  self.import_metatable = {
    __gc = function(import)
      self.dropped[#self.dropped + 1] = import
    end,
  }
  return self
end

---@param value any
---@return boolean
function Wire:is_copied(value)
  return self.copies_tables and type(value) == "table" and getmetatable(value) == nil
end

---Appends a value to `parts`, as a letter and its data. A table's keys and values follow it, up to
---a nil key. A table that was met before is written as its number in `seen`.
---@param value any
---@param parts string[]
---@param seen table<table|"count", integer>
function Wire:pack(value, parts, seen)
  local kind = type(value)
  if kind == "number" then
    local format = math.type(value) == "integer" and "j" or "n"
    parts[#parts + 1] = format .. pack(format, value)
  elseif kind == "boolean" then
    parts[#parts + 1] = value and "T" or "F"
  elseif seen[value] and kind == "table" then
    parts[#parts + 1] = "@" .. pack("j", seen[value])
  elseif self:is_copied(value) then
    seen.count = seen.count + 1
    seen[value], parts[#parts + 1] = seen.count, "{"
    for key, item in next, value do
      self:pack(key, parts, seen)
      self:pack(item, parts, seen)
    end
    parts[#parts + 1] = "}"
  else
    parts[#parts + 1] = "s" .. pack("s", self:encode(value) --[[@as string]])
  end
end

---@param text string
---@param at integer
---@param tables table[] those that have been read so far
---@return any value
---@return integer after
function Wire:unpack(text, at, tables)
  local letter = sub(text, at, at)
  if letter == "{" then
    local copy = {}
    tables[#tables + 1] = copy
    local key, after = self:unpack(text, at + 1, tables)
    while key ~= nil do
      copy[key], after = self:unpack(text, after, tables)
      key, after = self:unpack(text, after, tables)
    end
    return copy, after
  elseif letter == "}" then
    return nil, at + 1
  elseif letter == "T" or letter == "F" then
    return letter == "T", at + 1
  end
  local value, after = unpack(letter == "@" and "j" or letter, text, at + 1)
  if letter == "@" then
    return tables[value], after
  end
  return self:decode(value), after
end

---@param value any
---@return nil|boolean|number|string
function Wire:encode(value)
  local kind = type(value)
  if kind == "string" then
    return byte(value) == 0 and "\0" .. CODES.ESCAPED .. value or value
  elseif kind == "number" or kind == "boolean" or kind == "nil" then
    return value
  elseif self.imports[value] then
    return "\0" .. CODES.RETURNED .. self.imports[value].code
  elseif self:is_copied(value) then
    local parts = { "\0", CODES.COPY }
    self:pack(value, parts, { count = 0 })
    return table.concat(parts)
  end
  local code = self.codes[value]
  if not code then
    self.last_number = self.last_number + 1
    code = pack("xc1j", kind == "function" and CODES.FUNCTION or CODES.OBJECT, self.last_number)
    self.objects[code], self.codes[value] = value, code
  end
  self.counts[code] = (self.counts[code] or 0) + 1
  return code
end

---@param code nil|boolean|number|string
---@return any
function Wire:decode(code)
  if type(code) ~= "string" or byte(code) ~= 0 then
    return code
  end
  local kind = sub(code, 2, 2)
  if kind == CODES.RETURNED then
    return self.objects[sub(code, 3)]
  elseif kind == CODES.ESCAPED then
    return sub(code, 3)
  elseif kind == CODES.COPY then
    return (self:unpack(code, 3, {}))
  end
  local proxy = self.proxies[code]
  if not proxy then
    proxy = self.make_proxy(kind == CODES.FUNCTION)
    self.proxies[code] = proxy
    self.imports[proxy] = setmetatable({ code = code, count = 0 }, self.import_metatable)
  end
  local import = self.imports[proxy]
  import.count = import.count + 1
  return proxy
end

---Applies `encode` or `decode` to each of several values.
---@param convert fun(self: nadir.internal.Wire, value: any): any
---@param ... any
---@return any ...
function Wire:convert_all(convert, ...)
  local count = select("#", ...)
  if count == 1 then
    return convert(self, (...))
  end
  local values = { ... }
  for i = 1, count do
    values[i] = convert(self, values[i])
  end
  return table.unpack(values, 1, count)
end

---@return string? releases for the other side's `release`: the proxies that have been collected
function Wire:take_releases()
  local dropped = self.dropped
  if not dropped[1] then
    return nil
  end
  self.dropped = {}
  local parts = {}
  for i, import in ipairs(dropped) do
    parts[i] = pack("s1j", import.code, import.count)
  end
  return table.concat(parts)
end

---Lets go of the objects whose proxies are gone. An object that has been sent again since its proxy
---was collected has a count left over, and stays.
---@param releases string
function Wire:release(releases)
  local at = 1
  while at <= #releases do
    local code, count, after = unpack("s1j", releases, at)
    at = after
    self.counts[code] = self.counts[code] - count
    if self.counts[code] == 0 then
      self.codes[self.objects[code]] = nil
      self.objects[code], self.counts[code] = nil, nil
    end
  end
end

return Wire
