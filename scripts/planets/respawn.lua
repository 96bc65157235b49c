-- Brings a character that is lost in space back to where it last landed. Call it from `build`.

---@class planets.Haven
---@field ground nadir.Body? in whose frame the place is, so that it goes with a planet that moves
---@field position nadir.Vec3
---@field rotation nadir.Quat

---@param world nadir.World
---@param character nadir.Character
---@param memory { start: planets.Haven?, last: planets.Haven? } a table that a reload keeps
return function(world, character, memory)
  memory.start = memory.start or { position = character.position, rotation = character.rotation }

  world:on("landed", function(event)
    local ground = event.ground
    if event.character == character and ground.valid and ground.type ~= "dynamic" then
      memory.last = {
        ground = ground,
        position = ground:to_local(character.position),
        rotation = ground.rotation:inverse() * character.rotation,
      }
    end
  end)

  world:on("lost_in_space", function(event)
    if event.character == character then
      local haven = memory.last and memory.last.ground.valid and memory.last or memory.start
      local ground = haven.ground
      character.rotation = ground and ground.rotation * haven.rotation or haven.rotation
      character.position = ground and ground:to_world(haven.position) or haven.position
      character.velocity = { 0, 0, 0 }
    end
  end)
end
