-- Brings a character that is lost in space back to where it last landed. Call it from `build`.

---@class planets.Haven
---@field ground nadir.Body? in whose frame the place is, so that it goes with a planet that moves
---@field position nadir.Vec3
---@field rotation nadir.Quat

---@param character nadir.Character
---@param ground nadir.Body?
---@return planets.Haven
local function haven_of(character, ground)
  return {
    ground = ground,
    position = ground and ground:to_local(character.position) or character.position,
    rotation = ground and ground.rotation:inverse() * character.rotation or character.rotation,
  }
end

---@param world nadir.World
---@param character nadir.Character
---@param memory { start: planets.Haven?, last: planets.Haven? } a table that a reload keeps
return function(world, character, memory)
  if not memory.start then
    local down = character.gravity:normalized(-character.up)
    local below = world:raycast(character.position - down, down, 20, { layers = "ground" })
    memory.start, memory.last = haven_of(character), below and haven_of(character, below.body)
  end

  world:on("landed", function(event)
    if event.character == character and event.ground.valid and event.ground.layer == "ground" then
      memory.last = haven_of(character, event.ground)
    end
  end)

  world:on("lost_in_space", function(event)
    if event.character == character then
      local haven = memory.last and memory.last.ground.valid and memory.last or memory.start
      ---@cast haven planets.Haven
      local ground = haven.ground
      character.rotation = ground and ground.rotation * haven.rotation or haven.rotation
      character.position = ground and ground:to_world(haven.position) or haven.position
      character.velocity = { 0, 0, 0 }
    end
  end)
end
