-- The values that pass between the host's LuaJIT and Nadir's Lua, and their forms in C.

local C = require "nadir_ffi.library"
local ffi = require "ffi"

local values = {}

---@class nadir_ffi.Vec3
---@field x number
---@field y number
---@field z number
local Vec3 = {}

---@class nadir_ffi.Quat
---@field x number
---@field y number
---@field z number
---@field w number
local Quat = {}

---A handle to a body. The same body always has the same handle, so it can be a table's key.
---@class nadir_ffi.Body
---@field index integer
---@field generation integer
local Body = {}

---@type table<string, nadir_ffi.Body>
local handles = setmetatable({}, { __mode = "v" })

---@param x number
---@param y number
---@param z number
---@return nadir_ffi.Vec3
function values.vec3(x, y, z)
  return setmetatable({ x = x, y = y, z = z }, Vec3)
end

---@param x number
---@param y number
---@param z number
---@param w number
---@return nadir_ffi.Quat
function values.quat(x, y, z, w)
  return setmetatable({ x = x, y = y, z = z, w = w }, Quat)
end

---@param v any an nd_vec3 or an nd_point
---@return nadir_ffi.Vec3
function values.from_vector(v)
  return values.vec3(v.x, v.y, v.z)
end

---@param q any an nd_quat
---@return nadir_ffi.Quat
function values.from_quat(q)
  return values.quat(q.x, q.y, q.z, q.w)
end

---@param handle any an nd_body
---@return nadir_ffi.Body
function values.from_handle(handle)
  local key = handle.index .. " " .. handle.generation
  local body = handles[key]
    or setmetatable({ index = handle.index, generation = handle.generation }, Body)
  handles[key] = body
  return body
end

---@param body nadir_ffi.Body
---@return any nd_body
function values.to_handle(body)
  if getmetatable(body) ~= Body then
    error("expected a body, got " .. type(body), 0)
  end
  return ffi.new("nd_body", body.index, body.generation)
end

---Each argument is a table with the fields x, y, z and w, or a list in that order.
---@param position table?
---@param rotation table?
---@return any nd_pose
function values.to_pose(position, rotation)
  return ffi.new("nd_pose", { position or {}, rotation or { 0, 0, 0, 1 } })
end

---@param target any the nd_value to fill in
---@param value any
---@param kept table gets all that `target` points to, to keep it from being collected
---@param depth integer
local function write(target, value, kept, depth)
  local kind, class = type(value), getmetatable(value)
  if kind == "boolean" then
    target.type, target.number = C.ND_VALUE_BOOLEAN, value and 1 or 0
  elseif kind == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53 then
    target.type, target.integer = C.ND_VALUE_INTEGER, value
  elseif kind == "number" then
    target.type, target.number = C.ND_VALUE_NUMBER, value
  elseif kind == "string" then
    kept[#kept + 1] = value
    target.type, target.count, target.text = C.ND_VALUE_STRING, #value, value
  elseif class == Vec3 then
    target.type, target.vector = C.ND_VALUE_VECTOR, value
  elseif class == Quat then
    target.type, target.rotation = C.ND_VALUE_ROTATION, value
  elseif class == Body then
    target.type, target.body = C.ND_VALUE_BODY, value
  elseif kind == "table" then
    if depth >= C.ND_PLAY_MAX_VALUE_DEPTH then
      error(("a value may nest %d deep at most"):format(C.ND_PLAY_MAX_VALUE_DEPTH), 0)
    end
    local flat, count = {}, 0
    for key, item in pairs(value) do
      flat[count + 1], flat[count + 2], count = key, item, count + 2
    end
    target.type, target.count = C.ND_VALUE_TABLE, count / 2
    target.items = values.to_values(flat, count, kept, depth + 1)
  elseif kind ~= "nil" then
    error(("a %s cannot be passed to Nadir"):format(kind), 0)
  end
end

---A whole number becomes an integer, since LuaJIT has only one kind of number.
---@param list any[]
---@param count integer
---@param kept table gets the result and all that it points to: keep this for as long as C uses it
---@param depth integer?
---@return any nd_values
function values.to_values(list, count, kept, depth)
  local array = ffi.new("nd_value[?]", count)
  kept[#kept + 1] = array
  for i = 1, count do
    write(array[i - 1], list[i], kept, depth or 0)
  end
  return array
end

---An instance arrives as its body. What has no form here, such as a function, arrives as a table
---with only `type_name`.
---@param value any an nd_value
---@return any
function values.from_value(value)
  local kind = tonumber(value.type)
  if kind == C.ND_VALUE_NIL then
    return nil
  elseif kind == C.ND_VALUE_BOOLEAN then
    return value.number ~= 0
  elseif kind == C.ND_VALUE_NUMBER or kind == C.ND_VALUE_INTEGER then
    return value.number
  elseif kind == C.ND_VALUE_STRING then
    return ffi.string(value.text, value.count)
  elseif kind == C.ND_VALUE_VECTOR then
    return values.from_vector(value.vector)
  elseif kind == C.ND_VALUE_ROTATION then
    return values.from_quat(value.rotation)
  elseif kind == C.ND_VALUE_BODY or kind == C.ND_VALUE_INSTANCE then
    return values.from_handle(value.body)
  end
  local result, items = {}, value.items
  if kind == C.ND_VALUE_LIST then
    for i = 1, value.count do
      result[i] = values.from_value(items[i - 1])
    end
  elseif kind == C.ND_VALUE_TABLE then
    for i = 0, 2 * value.count - 1, 2 do
      result[values.from_value(items[i])] = values.from_value(items[i + 1])
    end
  else
    result.type_name = ffi.string(value.text)
  end
  return result
end

return values
