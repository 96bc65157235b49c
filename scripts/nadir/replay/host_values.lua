-- Writes the values that a host passes to a play as Lua text, and reads them back exactly. A
-- recording holds that text.

local body_identity = require "nadir.replay.body_identity"
local core = require "nadir.core"
local literal = require "nadir.util.literal"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

local host_values = {}

-- The bodies that the host has added are numbered, so that an edit of the level does not change
-- which one a command means.
local added_bodies = world_storage.slot(function()
  return { count = 0, by_number = {} }
end)

---@type table<nadir.Body, integer>
local number_of = setmetatable({}, { __mode = "k" })

---Notes a body that the host has added or spawned.
---@param body nadir.Body
function host_values.add_body(body)
  local added = added_bodies(body.world)
  added.count = added.count + 1
  added.by_number[added.count], number_of[body] = body, added.count
end

---@param body nadir.Body one that the host is about to destroy
function host_values.forget_body(body)
  if number_of[body] then
    added_bodies(body.world).by_number[number_of[body]] = nil
  end
end

---@param play nadir.internal.Play
---@param body nadir.Body
---@return string
local function encode_body(play, body)
  return number_of[body] and ("added(%d)"):format(number_of[body])
    or ("body(%s)"):format(literal(body_identity.identify(play, body)))
end

---@param play nadir.internal.Play
---@param value any
---@return string
local function encode(play, value)
  local kind = native.type(value)
  if kind == "vec3" or kind == "quat" then
    return ("%s(%s)"):format(kind, host_values.encode(play, value:unpack()))
  elseif kind == "body" then
    return encode_body(play, value)
  elseif kind == "vehicle" or kind == "character" then
    return ("owner(%s)"):format(encode_body(play, value.body))
  elseif kind ~= "table" then
    return literal(value)
  end
  local items = {}
  for key, item in pairs(value) do
    local label = key == #items + 1 and items.is_keyed == nil and ""
      or "[" .. encode(play, key) .. "] = "
    items[#items + 1], items.is_keyed = label .. encode(play, item), label ~= "" or nil
  end
  return "{" .. table.concat(items, ", ") .. "}"
end

---@param play nadir.internal.Play
---@param ... any
---@return string text
function host_values.encode(play, ...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = encode(play, values[i])
  end
  return table.concat(values, ", ")
end

---A recording can hold any text, so call this only under the limits on scripts.
---@param play nadir.internal.Play
---@param text string
---@return any ...
function host_values.decode(play, text)
  local names = {
    inf = math.huge,
    nan = 0 / 0,
    vec3 = core.vec3,
    quat = native.float_quat,
    owner = native.owner_of,
    added = function(number)
      return added_bodies(play.world).by_number[number]
    end,
    body = function(identity)
      return body_identity.find(play, identity)
    end,
  }
  local chunk, message = load("return " .. text, "=recording", "t", names)
  return (chunk or error(message, 0))()
end

return host_values
