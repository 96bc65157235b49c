-- A camera that rides in a vehicle and looks ahead. It tilts with the hull, after a short lag.
-- In a level: camera = "cockpit"

local nadir = require "nadir"

return nadir.camera {
  settings = {
    seat = false, -- a point in the vehicle's local space; false is 0.25 m above the hull's top
    stiffness = 25, -- 1/s: how quickly the camera follows the hull's rotation
    fov_deg = 78,
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings, body = self.settings, nadir.type(target) == "body" and target or target.body
    self.position = body:to_world(settings.seat or { 0, body.shape.max.y + 0.25, 0 })
    -- `seated` is nil in the first frame, which snaps to the hull's rotation.
    local blend = self.seated and 1 - math.exp(-settings.stiffness * dt) or 1
    self.rotation, self.seated = self.rotation:slerp(body.rotation, blend), true
    self.fov_deg = settings.fov_deg
  end,
}
