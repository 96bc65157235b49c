-- A free third-person camera for planets. It follows the local up gently, from further off.

local nadir = require "nadir"

return nadir.camera {
  extends = "cameras.third_person",
  settings = {
    distance = 11,
    start_pitch_deg = -30,
    pitch_limit_deg = 85,
    up_stiffness = 6,
  },
}
