-- How a recorded command refers to a body. A handle would not do, since a body that is made again
-- after a rewind has another.

local native = require "nadir.native"

local body_identity = {}

---@param entry nadir.internal.Declared
---@return string
local function label_of(entry)
  return ((entry.recorded_key or entry.key):gsub("\0", " "))
end

---How a command refers to a body: by its name, or else its declaration, or else its index in
---`world:bodies()`. The first two still find the same body after most edits.
---@param play nadir.internal.Play
---@param body nadir.Body
---@return string|integer|nil
function body_identity.identify(play, body)
  local found = body.name and play.world:find(body.name)
  if found and (found == body or native.type(found) ~= "body" and found.body == body) then
    return body.name
  end
  for _, entry in ipairs(play.declared) do
    if entry.object == body then
      return label_of(entry)
    end
  end
  for number, other in ipairs(play.world:bodies()) do
    if other == body then
      return number
    end
  end
end

---The inverse of `identify`.
---@param play nadir.internal.Play
---@param identity any
---@return nadir.Body?
function body_identity.find(play, identity)
  if type(identity) ~= "string" then
    return play.world:bodies()[identity]
  end
  local found = play.world:find(identity)
  for _, entry in ipairs(not found and play.declared or {}) do
    found = found or label_of(entry) == identity and entry.object.valid and entry.object
  end
  local kind = native.type(found)
  return kind == "body" and found
    or (kind == "vehicle" or kind == "character") and found.body
    or nil
end

return body_identity
