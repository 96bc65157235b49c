-- A camera that keeps a fixed offset from its target, and does not turn.
-- In a level: camera = { mode = "follow", offset = { 0, 8, 16 } }

local nadir = require "nadir"

return nadir.camera {
  settings = {
    offset = nadir.vec3(0, 8, 16), -- m from the target to the camera, in world axes
    rotation = false, -- a quat, or false to look at the target
    fov_deg = 50,
  },

  update = function(self, target)
    local settings = self.settings
    local offset = nadir.vec3(settings.offset)
    self.position = target and target.position + offset or self.position
    self.rotation = settings.rotation or nadir.quat.look((-offset):normalized { 0, 0, -1 })
    self.fov_deg = settings.fov_deg
  end,
}
