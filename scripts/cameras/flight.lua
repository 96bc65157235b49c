-- A camera for aircraft and spaceships. It follows from behind, and rolls and pitches with the hull
-- after a short lag, so it works through a loop and where there is no gravity.
-- In a level or a vehicle class: camera = "flight"

local nadir = require "nadir"

local GROUND = { layers = "ground" }

return nadir.camera {
  settings = {
    distance = 14, -- m behind the target
    height = 4, -- m above the target, along its own up
    look_ahead = 15, -- m from the target to the point ahead that the camera looks at
    stiffness = 4, -- 1/s: how quickly the camera follows the hull's rotation
    fov_deg = 62, -- the field of view at rest
    fov_deg_per_speed = 0.15, -- degrees added for each m/s, up to 20 degrees
    clearance = 0.4, -- m that the camera keeps from ground that is in the way
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    -- Exponential smoothing, which behaves the same at any frame rate.
    local blend = 1 - math.exp(-settings.stiffness * dt)
    self.frame = self.frame and self.frame:slerp(target.rotation, blend) or target.rotation

    local offset = self.frame * { 0, settings.height, settings.distance }
    local wall = offset:length() > 0
      and self.world:raycast(target.position, offset, offset:length(), GROUND)
    self.position = wall and wall.point + wall.normal * settings.clearance
      or target.position + offset

    local ahead = self.frame * { 0, 0, -1 }
    local sight = target.position + ahead * settings.look_ahead - self.position
    self.rotation = nadir.quat.look(sight:normalized(ahead), self.frame * { 0, 1, 0 })

    local fov = settings.fov_deg
      + math.min(target.velocity:length() * settings.fov_deg_per_speed, 20)
    self.fov_deg = self.fov_deg + (fov - self.fov_deg) * blend
  end,
}
