-- Follows the target from behind and above, and widens its view with speed.

local nadir = require "nadir"

local Chase = nadir.camera {
  settings = {
    distance = 8, -- m behind the target
    height = 3.2, -- m above it
    look_ahead = 5, -- m in front of it
    stiffness = 5, -- 1/s: how quickly the camera swings round to follow a turn
    fov_deg = 62,
    fov_deg_per_speed = 0.35, -- for each m/s
    clearance = 0.4, -- m kept from the ground
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    local follow = 1 - math.exp(-settings.stiffness * dt) -- The same at any frame rate.

    -- Behind a hovering vehicle, up is the ground's, so that it goes round a loop with it.
    local hover = nadir.type(target) == "vehicle" and target.hover
    local sky = hover and hover.valid and hover.ground_normal or -target.gravity
    sky = sky:normalized(target.up)
    local up = (self.up or sky):lerp(sky, follow):normalized(sky)
    self.up = up

    -- The target's heading on the level. While it points straight up or down, the old one holds.
    local old_heading = self.heading or target.forward
    local level = target.forward - up * target.forward:dot(up)
    self.heading = old_heading:lerp(level, self.heading and follow or 1):normalized(old_heading)

    local pivot = target.position + up
    local offset = up * (settings.height - 1) - self.heading * settings.distance
    local wall = self.world:raycast(pivot, offset, offset:length(), { layers = "ground" })
    self.position = wall and wall.point + wall.normal * settings.clearance or pivot + offset

    local sight = pivot + self.heading * settings.look_ahead - self.position
    self.rotation = nadir.quat.look(sight:normalized(self.heading), up)

    local fov = settings.fov_deg
      + math.min(target.velocity:length() * settings.fov_deg_per_speed, 30)
    self.fov_deg = self.fov_deg + (fov - self.fov_deg) * follow
  end,
}

return Chase
