-- Brings back what is lost in space: a character to where it last landed, and a vehicle to where it
-- started. Call it from `build`.

---@class planets.Haven
---@field ground nadir.Body? in whose frame the place is, so that it goes with a planet that moves
---@field position nadir.Vec3
---@field rotation nadir.Quat

---@param traveller nadir.Character|nadir.Vehicle
---@param ground nadir.Body?
---@return planets.Haven
local function haven_of(traveller, ground)
  return {
    ground = ground,
    position = ground and ground:to_local(traveller.position) or traveller.position,
    rotation = ground and ground.rotation:inverse() * traveller.rotation or traveller.rotation,
  }
end

---@param world nadir.World
---@param traveller nadir.Character|nadir.Vehicle
---@param memory { start: planets.Haven?, last: planets.Haven? } a table that a reload keeps
return function(world, traveller, memory)
  if not memory.start then
    local down = traveller.gravity:normalized(-traveller.up)
    local below = world:raycast(traveller.position - down, down, 20, { layers = "ground" })
    memory.start, memory.last = haven_of(traveller), below and haven_of(traveller, below.body)
  end

  world:on("landed", function(event)
    if event.character == traveller and event.ground.valid and event.ground.layer == "ground" then
      memory.last = haven_of(traveller, event.ground)
    end
  end)

  world:on("lost_in_space", function(event)
    if event.body == traveller.body then
      local haven = memory.last and memory.last.ground.valid and memory.last or memory.start
      ---@cast haven planets.Haven
      local ground = haven.ground
      traveller.rotation = ground and ground.rotation * haven.rotation or haven.rotation
      traveller.position = ground and ground:to_world(haven.position) or haven.position
      traveller.velocity, traveller.body.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
    end
  end)
end
