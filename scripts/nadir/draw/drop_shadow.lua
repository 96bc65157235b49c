-- Finds where the player's drop shadow falls: on the first thing below it, along its gravity.

local native = require "nadir.native"

---@class nadir.internal.DropShadow
---@field spot nadir.Vec3
---@field up nadir.Vec3 from the spot to the player
---@field radius number

local RANGE = 200 -- m
local SPREAD = 0.7 -- The shadow's radius, as a fraction of the player's width.

---@param world nadir.World
---@param player any
---@return nadir.internal.DropShadow?
return function(world, player)
  local kind = native.type(player)
  local body = (kind == "vehicle" or kind == "character") and player.body or player
  body = kind == "character" and player.valid and native.type(player.seat) == "body" and player.seat
    or body
  if native.type(body) ~= "body" or not body.valid or body.world ~= world then
    return nil
  end
  local gravity = player.gravity or body.gravity
  local hit = gravity:length() > 0
    and world:raycast(body.position, gravity, RANGE, { ignore = body })
  if not hit or hit.distance <= 1e-3 then
    return nil
  end
  local size = body.shape.max - body.shape.min
  local radius = SPREAD * math.min(size.x, size.z)
  return { spot = hit.point, up = body.position - hit.point, radius = radius }
end
