-- Looks straight down at its target.

local nadir = require "nadir"

return nadir.camera {
  settings = { height = 15 },
  update = function(self, target)
    self.position = target.position + { 0, self.settings.height, 0 }
    self.rotation = nadir.quat.look({ 0, -1, 0 }, { 0, 0, -1 })
  end,
}
