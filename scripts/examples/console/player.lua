-- Adds the console commands teleport, respawn and (for a character) fly, which act on
-- `state.player`.
-- In `build`: require "console.player"(state.player, start_position)

local nadir = require "nadir"

---Moves a character or a vehicle, and stops it.
---@param player any
---@param position nadir.Vector
local function teleport(player, position)
  player.position, player.velocity = position, { 0, 0, 0 }
  player.body.angular_velocity = { 0, 0, 0 }
end

---@param player any
---@param start nadir.Vector the position that "respawn" returns the player to
---@param rotation nadir.Quat? the rotation that "respawn" gives the player
return function(player, start, rotation)
  nadir.command("teleport", "X Y Z: moves the player there", function(_, state, x, y, z)
    if not (tonumber(x) and tonumber(y) and tonumber(z)) then
      error("teleport takes three numbers, as in: teleport 0 10 0", 0)
    end
    teleport(state.player, nadir.vec3(x, y, z))
  end)

  nadir.command("respawn", "puts the player back at the start", function(_, state)
    state.player.rotation = rotation or nadir.quat.identity
    teleport(state.player, start)
  end)

  if nadir.type(player) == "character" then
    nadir.command("fly", "turns flying on or off", function(_, state)
      state.player.wants_to_fly = not state.player.wants_to_fly
      return state.player.wants_to_fly and "flying" or "walking"
    end)
  end
end
