-- The player's character. Press F2 in play to tune it.

local move_set = require "characters.move_set"
local nadir = require "nadir"

-- Nadir also ships ladder, wall_run, long_jump, triple_jump, ground_pound, grapple_swing and
-- rail_grind. Add any of them to this list.
local MOVES = {
  "characters.moves.ledge_grab",
  "characters.moves.slide",
  "characters.double_jump",
}

local Hero = nadir.character(move_set.combine(MOVES, {
  visual = nadir.load_model("characters/hero.glb", { tint = "suit" }), -- or a file of your own
  color = "#e5432e",
  metrics = {
    run_speed = nadir.tune("run_speed", 6, { min = 2, max = 12 }), -- m/s
    jump_height = nadir.tune("jump_height", 1.5, { min = 0.5, max = 4 }), -- m
    time_to_apex = nadir.tune("time_to_apex", 0.4, { min = 0.2, max = 0.8 }), -- s
  },
}))

return Hero
