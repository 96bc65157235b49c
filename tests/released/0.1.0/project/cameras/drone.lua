-- The shipped chase camera, further back, and with a narrow view while the zoom action is held.

local Chase = require "cameras.chase"
local nadir = require "nadir"

return nadir.camera {
  extends = "cameras.chase",
  settings = { distance = 12, height = 5 },
  update = function(self, target, dt, input)
    Chase.update(self, target, dt, input)
    self.fov_deg = input:held "zoom" and 20 or self.fov_deg
  end,
}
