-- A camera that neither moves nor turns.
-- In a level: camera = { mode = "static", position = { 0, 12, 30 }, pivot = { 0, 0, 0 } }

local nadir = require "nadir"

return nadir.camera {
  settings = {
    position = nadir.vec3(0, 12, 30),
    rotation = false, -- a quat, or false to look at `pivot`
    pivot = nadir.vec3(0, 0, 0),
    fov_deg = 50,
  },

  update = function(self)
    local settings = self.settings
    self.position, self.fov_deg = nadir.vec3(settings.position), settings.fov_deg
    self.rotation = settings.rotation
      or nadir.quat.look((settings.pivot - self.position):normalized { 0, 0, -1 })
  end,
}
