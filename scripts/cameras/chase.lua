-- A camera for vehicles. It follows from behind and above, and widens its view with speed.
-- In a level: camera = "chase"

local nadir = require "nadir"

local quat = nadir.quat

local GROUND = { layers = "ground" }
local FAR_BEHIND = 0.17 -- the sine of a lag of 10 degrees

---The camera takes this as up, so that it follows a vehicle round a loop.
---@param target any
---@return nadir.Vec3? normal of the ground under a vehicle's hover rig or wheels, of any length
local function ground_normal(target)
  if nadir.type(target) ~= "vehicle" then
    return nil
  elseif target.hover and target.hover.valid then
    return target.hover.ground_normal
  end
  local sum = nil
  for _, wheel in pairs(nadir.type(target.wheels) == "table" and target.wheels or {}) do
    if nadir.type(wheel) == "wheel" and wheel.valid and wheel.grounded then
      sum = wheel.contact_normal + (sum or { 0, 0, 0 })
    end
  end
  return sum
end

local Chase = nadir.camera {
  settings = {
    distance = 8, -- m behind the target
    height = 3.2, -- m above the target
    look_ahead = 5, -- m from the target to the point ahead that the camera looks at
    stiffness = 5, -- 1/s: how quickly the camera swings round to follow a turn
    fov_deg = 62, -- the field of view at rest
    fov_deg_per_speed = 0.35, -- degrees added for each m/s, up to 30 degrees
    clearance = 0.4, -- m that the camera keeps from ground that is in the way
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    -- Exponential smoothing, which behaves the same at any frame rate.
    local blend = 1 - math.exp(-settings.stiffness * dt)

    local wanted_up = (ground_normal(target) or -target.gravity):normalized(target.up)
    local old_up = nadir.vec3(self.up or wanted_up)
    -- A lag of over a radian turns the camera no faster, so a flip of gravity is a steady swing.
    local lag = math.atan(old_up:cross(wanted_up):length(), old_up:dot(wanted_up))
    local tilt = quat.identity:slerp(quat.between(old_up, wanted_up), blend / math.max(lag, 1))
    local up = (tilt * old_up):normalized()
    self.up = up

    -- The heading is the target's forward direction along its ground, tilted to lie across `up`.
    -- While the target points straight up or down, the old heading is kept.
    local old_heading = self.heading or target.forward
    local flat_forward = quat.between(wanted_up, up)
      * (target.forward - wanted_up * target.forward:dot(wanted_up))
    self.heading =
      old_heading:lerp(flat_forward, self.heading and blend or 1):normalized(old_heading)

    -- If ground is between the target and the camera, move the camera in front of that ground.
    local pivot = target.position + up
    local offset = up * (settings.height - 1) - self.heading * settings.distance
    local wall = self.world:raycast(pivot, offset, offset:length(), GROUND)
    -- A camera that lags round a tight bend is about to come round it too. It lets the bend hide
    -- the target for that moment, as long as its own way is clear.
    if wall and math.abs(self.heading:dot(wanted_up)) > FAR_BEHIND then
      local move = pivot + offset - self.position
      local length = move:length() + settings.clearance
      wall = self.world:raycast(self.position, move:normalized(up), length, GROUND) and wall
    end
    self.position = wall and wall.point + wall.normal * settings.clearance or pivot + offset

    local sight = pivot + self.heading * settings.look_ahead - self.position
    self.rotation = quat.look(sight:normalized(self.heading), up)

    local fov = settings.fov_deg
      + math.min(target.velocity:length() * settings.fov_deg_per_speed, 30)
    self.fov_deg = self.fov_deg + (fov - self.fov_deg) * blend
  end,
}

return Chase
