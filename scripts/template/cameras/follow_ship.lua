-- Trails behind its target, and looks at it.

local nadir = require "nadir"

return nadir.camera {
  settings = { distance = 8, height = 3.5, stiffness = 6 },

  update = function(self, target, dt)
    if target then
      local settings = self.settings
      local wanted = target.position
        - target.forward * settings.distance
        + { 0, settings.height, 0 }
      self.position = self.position:lerp(wanted, 1 - math.exp(-settings.stiffness * dt))
      self.rotation = nadir.quat.look(target.position + { 0, 1.5, 0 } - self.position)
    end
  end,
}
