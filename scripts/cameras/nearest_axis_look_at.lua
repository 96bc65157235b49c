-- Stands where "nearest_axis" does, and turns to look at its target.

local nadir = require "nadir"
local NearestAxis = require "cameras.nearest_axis"

return nadir.camera {
  extends = NearestAxis,

  update = function(self, target, dt, input)
    NearestAxis.update(self, target, dt, input)
    if target then
      local ahead = self.rotation * { 0, 0, -1 }
      local sight = (target.position - self.position):normalized(ahead)
      self.rotation = nadir.quat.between(ahead, sight) * self.rotation
    end
  end,
}
