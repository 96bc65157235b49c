-- Hangs over its target's head, and looks down on it.

local nadir = require "nadir"

local quat = nadir.quat

return nadir.camera {
  settings = {
    height = 18,
    stiffness = 0, -- 1/s: how quickly it follows the target's up. With 0, at once
    fov_deg = 50,
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    -- It turns by the shortest way from where it was, so a pole is like any other place.
    local rotation = self.placed and self.rotation or quat.look(-target.up, target.forward)
    local turn = quat.between(rotation * { 0, 0, 1 }, target.up)
    local share = settings.stiffness > 0 and 1 - math.exp(-settings.stiffness * dt) or 1
    self.rotation, self.placed = quat.identity:slerp(turn, share) * rotation, true
    self.position = target.position + self.rotation * { 0, 0, settings.height }
    self.fov_deg = settings.fov_deg
  end,
}
