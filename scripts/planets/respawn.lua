-- Respawns a character or a vehicle that is lost in space. A character goes back to where it last
-- landed, and a vehicle to where it started. In `build`:
--   state.respawn = state.respawn or {}
--   require "planets.respawn"(world, state.player, state.respawn)

---A respawn point.
---@class planets.Haven
---@field ground nadir.Body? the pose is relative to this body, so it follows a planet that moves
---@field position nadir.Vec3
---@field rotation nadir.Quat

---Returns the traveller's present pose, relative to `ground` if that is given.
---@param traveller nadir.Character|nadir.Vehicle
---@param ground nadir.Body?
---@return planets.Haven
local function respawn_point(traveller, ground)
  return {
    ground = ground,
    position = ground and ground:to_local(traveller.position) or traveller.position,
    rotation = ground and ground.rotation:inverse() * traveller.rotation or traveller.rotation,
  }
end

---@param world nadir.World
---@param traveller nadir.Character|nadir.Vehicle
---@param memory { start: planets.Haven?, last: planets.Haven? } keep it in `state`, for reloads
return function(world, traveller, memory)
  if not memory.start then
    local down = traveller.gravity:normalized(-traveller.up)
    local below = world:raycast(traveller.position - down, down, 20, { layers = "ground" })
    memory.start, memory.last =
      respawn_point(traveller), below and respawn_point(traveller, below.body)
  end

  world:on("landed", function(event)
    if event.character == traveller and event.ground.valid and event.ground.layer == "ground" then
      memory.last = respawn_point(traveller, event.ground)
    end
  end)

  world:on("lost_in_space", function(event)
    if event.body == traveller.body then
      local point = memory.last and memory.last.ground.valid and memory.last or memory.start
      ---@cast point planets.Haven
      local ground = point.ground
      traveller.rotation = ground and ground.rotation * point.rotation or point.rotation
      traveller.position = ground and ground:to_world(point.position) or point.position
      traveller.velocity, traveller.body.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
    end
  end)
end
