-- A camera that follows behind its target and looks at it. levels/main.lua chooses this camera.

local nadir = require "nadir"

return nadir.camera {
  settings = {
    distance = 8, -- m behind the target
    height = 3.5, -- m above the target
    stiffness = 6, -- 1/s: how quickly the camera catches up
  },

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
