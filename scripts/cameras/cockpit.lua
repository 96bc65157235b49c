-- Rides in a vehicle and looks ahead. It tilts with the hull, a moment late.

local nadir = require "nadir"

return nadir.camera {
  settings = {
    seat = false, -- a place in the vehicle's frame; without one, just over the middle of its top
    stiffness = 25, -- 1/s
    fov_deg = 78,
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings, body = self.settings, nadir.type(target) == "body" and target or target.body
    self.position = body:to_world(settings.seat or { 0, body.shape.max.y + 0.25, 0 })
    local follow = self.seated and 1 - math.exp(-settings.stiffness * dt) or 1
    self.rotation, self.seated = self.rotation:slerp(body.rotation, follow), true
    self.fov_deg = settings.fov_deg
  end,
}
