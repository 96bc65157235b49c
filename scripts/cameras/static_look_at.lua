-- A camera that stays in one place, and turns to look at its target.
-- In a level: camera = { mode = "static_look_at", position = { 0, 12, 30 } }

local nadir = require "nadir"

return nadir.camera {
  settings = {
    position = nadir.vec3(0, 12, 30),
    up = nadir.vec3(0, 1, 0), -- the direction in the world that is up in the picture
    fov_deg = 50,
  },

  update = function(self, target)
    local settings = self.settings
    self.position, self.fov_deg = nadir.vec3(settings.position), settings.fov_deg
    if target then
      local to_target = (target.position - self.position):normalized { 0, 0, -1 }
      self.rotation = nadir.quat.look(to_target, settings.up)
    end
  end,
}
