-- An obstacle course for a character. For each limit in its metrics, such as the step height, one
-- obstacle is just within the limit and one just beyond. Play it with `nadir run gym`.
-- Change a value here and save, or press F2 and drag its slider, and the course is rebuilt to suit.

local tune = require("nadir").tune

return require "gym.level" {
  jump_height = tune("jump_height", 1.5, { min = 0.5, max = 4 }),
  time_to_apex = tune("time_to_apex", 0.4, { min = 0.2, max = 0.8 }),
  run_speed = tune("run_speed", 6, { min = 3, max = 9 }),
  step_height = tune("step_height", 0.35, { min = 0.1, max = 0.6 }),
  max_slope_deg = tune("max_slope_deg", 45, { min = 20, max = 70 }),
}
