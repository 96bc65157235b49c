-- The gym: every limit of a character's sheet, built just within it and just beyond it.
-- Change a figure here and save. The gym is rebuilt to suit it while you play.

return require "gym.level" {
  jump_height = 1.5,
  run_speed = 6,
  step_height = 0.35,
  max_slope_deg = 45,
}
