-- A camera that moves as "nearest_axis" does, but looks at its target instead of at the pivot.
-- In a level: camera = { mode = "nearest_axis_look_at", pivot = { 0, 0, 0 } }

local nadir = require "nadir"
local NearestAxis = require "cameras.nearest_axis"

return nadir.camera {
  extends = NearestAxis,

  update = function(self, target, dt, input)
    NearestAxis.update(self, target, dt, input)
    if target then
      local ahead = self.rotation * { 0, 0, -1 }
      local to_target = (target.position - self.position):normalized(ahead)
      self.rotation = nadir.quat.between(ahead, to_target) * self.rotation
    end
  end,
}
