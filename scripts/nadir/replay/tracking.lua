-- Chooses the few things whose motion stands for a whole play. The ghost draws their paths, and a
-- recording stores their paths so that another revision of the simulation can be compared with it.

local instances = require "nadir.sim.instances"
local native = require "nadir.native"

local tracking = {}

local MOST_TRACKED = 16
local HAS_POSITION = { body = true, vehicle = true, character = true }

---@param play nadir.internal.Play
---@return any player nil unless `state.player` is a body, a vehicle or a character
function tracking.player_of(play)
  local player = rawget(play.state, "player")
  return HAS_POSITION[native.type(player)] and player or nil
end

---@param play nadir.internal.Play
---@return any[] tracked the player; or else the oldest vehicles and scripted characters; or else
---the oldest dynamic bodies
function tracking.choose(play)
  local world, player = play.world, tracking.player_of(play)
  local tracked = { player and player.valid and player or nil }
  for _, record in ipairs(tracked[1] and {} or instances.records(world)) do
    if #tracked < MOST_TRACKED and record.kind ~= "platform" and record.instance.valid then
      tracked[#tracked + 1] = record.instance
    end
  end
  for _, body in ipairs(tracked[1] and {} or world:bodies()) do
    if #tracked == MOST_TRACKED then
      break
    elseif body.type == "dynamic" then
      tracked[#tracked + 1] = body
    end
  end
  return tracked
end

---@param play nadir.internal.Play
---@return nadir.Vec3[] positions of the tracked things
function tracking.positions(play)
  local positions = {}
  for i, thing in ipairs(tracking.choose(play)) do
    positions[i] = thing.position
  end
  return positions
end

return tracking
