-- The parsers for the values of command-line flags. Each raises a usage error if its text is wrong.

local native = require "nadir.native"
local tunables = require "nadir.tuning.tunables"

---Gets a flag's text, the flag's name with its dashes, and the value that the flag had until now.
---Returns the flag's new value.
---@alias nadir.internal.FlagParser fun(text: string, flag: string, previous: any): any

local flag_values = {}

local MIN_PICTURE_SIDE, MAX_PICTURE_SIDE = 16, 8192 -- In pixels.
local MAX_SHARDS = 1e6
local LANES = { auto = 0, ["4"] = 4, ["8"] = 8, ["16"] = 16 }

---Raises an error with no file name or line, since the mistake is on the command line.
---@param format string
---@param ... any
function flag_values.usage_error(format, ...)
  error(format:format(...), 0)
end
local usage_error = flag_values.usage_error

---@param text string
---@return string
function flag_values.text(text)
  return text
end

---@param min number
---@param max number
---@return fun(text: string, flag: string): number parser for a number in this range, as a float
function flag_values.number(min, max)
  return function(text, flag)
    local value = tonumber(text)
    if not (value and value >= min and value <= max) then
      usage_error("%s must be a number from %g to %g, got '%s'", flag, min, max, text)
    end
    return value + 0.0
  end
end

---@param min integer? give both limits or neither
---@param max integer?
---@return fun(text: string, flag: string): integer parser for a decimal integer in this range
function flag_values.integer(min, max)
  return function(text, flag)
    local value = text:find "^[+-]?%d+$" and tonumber(text) -- One that overflows becomes a float.
    if math.type(value) ~= "integer" or (min and (value < min or value > max)) then
      local range = min and (" from %d to %d"):format(min, max) or ""
      usage_error("%s must be a whole number%s, got '%s'", flag, range, text)
    end
    return value --[[@as integer]]
  end
end

-- Parses a tick rate, in Hz.
flag_values.rate = flag_values.number(10, 1000)

---Parses --rates HZ,HZ...
---@param text string
---@param flag string
---@return number[]
function flag_values.rates(text, flag)
  local rates = {}
  for rate in (text .. ","):gmatch "([^,]*)," do
    table.insert(rates, flag_values.rate(rate, "each of " .. flag))
  end
  return rates
end

---Parses --simd WIDTH.
---@param text string
---@return integer lanes 0 for the widest that the processor has
function flag_values.simd(text)
  local lanes = LANES[text]
  if not lanes then
    usage_error("--simd must be auto, 4, 8 or 16, got '%s'", text)
  elseif lanes > native.widest_lanes then
    local format = "--simd %d is not supported: this processor has at most %d lanes"
    usage_error(format, lanes, native.widest_lanes)
  end
  return lanes
end

---Parses --size WxH.
---@param text string
---@return integer[] size { width, height }
function flag_values.size(text)
  local width, height = text:match "^(%d+)x(%d+)$"
  local size = { tonumber(width) or 0, tonumber(height) or 0 }
  for _, side in ipairs(size) do
    if side < MIN_PICTURE_SIDE or side > MAX_PICTURE_SIDE then
      local format = "--size must be like 1920x1080, each from %d to %d, got '%s'"
      usage_error(format, MIN_PICTURE_SIDE, MAX_PICTURE_SIDE, text)
    end
  end
  return size
end

---Parses --set NAME=VALUE.
---@param text string
---@param values table<string, nadir.internal.TuningValue> from the earlier --set flags
---@return table<string, nadir.internal.TuningValue> values the same table, with this value added
function flag_values.set(text, _, values)
  local name, value = text:match "^([^=]+)=(.*)$"
  if not name then
    usage_error("--set must be like --set jump_height=2, got '%s'", text)
  end
  values[name] = tunables.parse(value)
  return values
end

---@param text string "A,B,C", "LOW:HIGH" or "LOW:HIGH:COUNT"
---@return nadir.internal.Axis? axis nil if the text is none of those
local function parse_axis(text)
  if text:find ":" then
    local low, high, count = text:match "^([^:]+):([^:]+):?(%d*)$"
    local range = { min = tonumber(low), max = tonumber(high), count = tonumber(count) }
    if range.min and range.max and range.min < range.max and (range.count or 2) >= 2 then
      return range
    end
    return nil
  end
  local list = {}
  for value in text:gmatch "[^,]+" do
    table.insert(list, (tunables.parse(value)))
  end
  return #list > 0 and list or nil
end

---Parses --vary NAME=VALUES.
---@param text string
---@param axes table<string, nadir.internal.Axis> from the earlier --vary flags
---@return table<string, nadir.internal.Axis> axes the same table, with this axis added
function flag_values.vary(text, _, axes)
  local name, values = text:match "^([^=]+)=(.+)$"
  local axis = values and parse_axis(values)
  if not axis then
    usage_error("--vary must be like grip=2,4,8 or grip=LOW:HIGH:COUNT, got '%s'", text)
  end
  axes[name] = axis
  return axes
end

---Parses --shard I/N.
---@param text string
---@return integer[] shard { I, N }
function flag_values.shard(text)
  local index, count = text:match "^(%d+)/(%d+)$"
  index, count = tonumber(index), tonumber(count)
  if not (index and count and index >= 1 and index <= count and count <= MAX_SHARDS) then
    usage_error("--shard must be like 2/4, from 1/N to N/N, got '%s'", text)
  end
  return { index, count }
end

---Parses --best WHICH.
---@param text string
---@return string
function flag_values.best(text)
  if text ~= "highest" and text ~= "lowest" then
    usage_error("--best must be highest or lowest, got '%s'", text)
  end
  return text
end

---Parses --template KIND.
---@param text string
---@return string
function flag_values.template(text)
  if text ~= "vehicle" and text ~= "character" then
    usage_error("--template must be vehicle or character, got '%s'", text)
  end
  return text
end

return flag_values
