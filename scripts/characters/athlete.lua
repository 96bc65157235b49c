-- The player's character with all nine of the shipped moves. The grapple needs the level to bind
-- the action "grapple".
-- In `build`: state.player = world:spawn("characters.athlete", { player = true })

local move_set = require "characters.move_set"
local nadir = require "nadir"

local Athlete = nadir.character(move_set.combine {
  "characters.moves.grapple_swing",
  "characters.moves.ladder",
  "characters.moves.rail_grind",
  "characters.moves.ledge_grab",
  "characters.moves.ground_pound",
  "characters.moves.wall_run",
  "characters.moves.long_jump",
  "characters.moves.slide",
  "characters.moves.triple_jump",
})

return Athlete
