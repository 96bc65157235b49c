-- A third-person camera for planets. Compared with "third_person", it stays further away and
-- follows changes in the target's up more gently.
-- In a level: camera = "orbit"

local nadir = require "nadir"

return nadir.camera {
  extends = "cameras.third_person",
  settings = {
    distance = 11, -- m from the target's eyes
    start_pitch_deg = -30, -- negative looks down
    pitch_limit_deg = 85, -- how far the camera can look up or down
    up_stiffness = 6, -- 1/s: how quickly the camera's up follows the target's
  },
}
