-- Stands still, and turns to look at its target.

local nadir = require "nadir"

return nadir.camera {
  settings = {
    position = nadir.vec3(0, 12, 30),
    up = nadir.vec3(0, 1, 0),
    fov_deg = 50,
  },

  update = function(self, target)
    local settings = self.settings
    self.position, self.fov_deg = nadir.vec3(settings.position), settings.fov_deg
    if target then
      local sight = (target.position - self.position):normalized { 0, 0, -1 }
      self.rotation = nadir.quat.look(sight, settings.up)
    end
  end,
}
