-- How to reach each goal of the parkour level, as a function that gives the actions to hold. Every
-- route also holds "move_y". `z` is how far the player has come from the station's start.

---@type table<string, fun(player: nadir.Character, z: number): table<string, number|boolean>>
return {
  triple_jump = function(player, z)
    -- Letting go of jump on the way down lets it be pressed again on landing.
    return { jump = z > 1.5 and z < 12 and (player.grounded or player.velocity.y > 0) }
  end,
  long_jump = function(_, z)
    return { crouch = z > 7 and z < 9, jump = z > 7.7 }
  end,
  ground_pound = function(_, z)
    return { jump = z > 7, crouch = z > 9.5 }
  end,
  ledge_grab = function(_, z)
    return { jump = z > 4 and z < 6 or z > 10 }
  end,
  ladder = function()
    return {}
  end,
  wall_run = function(_, z)
    return { move_x = z > 5.5 and z < 20 and 0.5 or z > 20 and -0.3 or 0, jump = z > 7.5 }
  end,
  slide = function(_, z)
    return { crouch = z > 3 }
  end,
  grapple_swing = function(_, z)
    return { jump = z > 7.5, grapple = z > 9.5 and z < 20 }
  end,
  rail_grind = function(_, z)
    return { jump = z > 2.5 }
  end,
}
