-- Values part of the way between two others: numbers, vectors, rotations and colours.

local core = require "nadir.core"
local native = require "nadir.native"

local vec3 = core.vec3

local interpolation = {}

-- The ways in which a plain table can hold a vector or a colour. A fourth key is alpha's.
local TUPLE_KEYS = { { 1, 2, 3, 4 }, { "x", "y", "z" }, { "r", "g", "b", "a" } }

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and value - value == 0
end

---@param value table
---@return any[]? keys nil unless the table holds three numbers, perhaps an alpha, and nothing else
local function keys_of(value)
  local count = 0
  for _, part in native.unordered_next, value do
    count = count + (is_finite(part) and 1 or math.huge)
  end
  for _, keys in ipairs(TUPLE_KEYS) do
    local size = keys[4] and rawget(value, keys[4]) and 4 or 3
    if
      count == size
      and rawget(value, keys[1])
      and rawget(value, keys[2])
      and rawget(value, keys[3])
    then
      return keys
    end
  end
end

---Reads a value in any form that scripts write it in.
---@param value any
---@return number|nadir.Vec3|nadir.Quat|nil plain nil if it cannot be interpolated
---@return number? alpha that of a colour that has one
function interpolation.read(value)
  local kind = native.type(value)
  if is_finite(value) or kind == "vec3" or kind == "quat" then
    return value
  elseif kind == "string" and (#value == 7 or #value == 9) and value:find "^#%x+$" then
    local packed, alpha = tonumber(value:sub(2, 7), 16), tonumber(value:sub(8), 16)
    local color = vec3((packed >> 16) / 255, (packed >> 8 & 255) / 255, (packed & 255) / 255)
    return color, alpha and alpha / 255
  end
  local keys = kind == "table" and keys_of(value)
  if keys then
    return vec3(value[keys[1]], value[keys[2]], value[keys[3]]), keys[4] and rawget(value, keys[4])
  end
end

---@param from any a result of `read`
---@param to any a result of `read`, of the same type
---@param fraction number may be outside 0 to 1. At 1, the result is exactly `to`
---@return any
function interpolation.between(from, to, fraction)
  if fraction == 1 then
    return to
  elseif type(from) == "number" then
    return from + (to - (from + 0.0)) * fraction
  end
  return native.type(from) == "quat" and from:slerp(to, fraction) or from:lerp(to, fraction)
end

---@param channel number
---@return number
local function clamp(channel)
  return math.min(math.max(channel, 0), 1)
end

---An ease that overshoots can take a colour out of range.
---@param color nadir.Vec3
---@return nadir.Vec3
function interpolation.clamp_color(color)
  return vec3(clamp(color.x), clamp(color.y), clamp(color.z))
end

---The inverse of `read`: gives a value the form that another has.
---@param plain any
---@param example any
---@param alpha number? for a colour. A vec3 cannot hold one, so it becomes a list
---@return any
function interpolation.write(plain, example, alpha)
  if type(example) == "string" then
    local red, green, blue = (interpolation.clamp_color(plain) * 255):unpack()
    local text = ("#%02x%02x%02x"):format((red + 0.5) // 1, (green + 0.5) // 1, (blue + 0.5) // 1)
    return alpha and ("%s%02x"):format(text, (clamp(alpha) * 255 + 0.5) // 1) or text
  end
  local keys = type(example) == "table" and keys_of(example)
  if alpha then
    keys = keys and keys[4] and keys or TUPLE_KEYS[1]
    return {
      [keys[1]] = plain.x,
      [keys[2]] = plain.y,
      [keys[3]] = plain.z,
      [keys[4]] = clamp(alpha),
    }
  end
  return keys and { [keys[1]] = plain.x, [keys[2]] = plain.y, [keys[3]] = plain.z } or plain
end

return interpolation
