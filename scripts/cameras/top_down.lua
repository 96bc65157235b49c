-- A camera that looks down on its target from along the target's up. It moves lower to stay under
-- any ground that is in the way, such as another planet.
-- In a level: camera = { mode = "top_down", height = 18 }

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local TopDown = nadir.camera {
  settings = {
    height = 18, -- m above the target
    stiffness = 8, -- 1/s: how quickly the camera matches the turning of the target's up
    clearance = 0.4, -- m that the camera keeps from ground that is in the way
    fov_deg = 50,
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    self:turn_to(target, dt)
    local up = self.rotation * { 0, 0, 1 }
    local filter = { layers = "ground", ignore = target }
    local ceiling = self.world:raycast(target.position + up, up, settings.height, filter)
    local room =
      math.min(ceiling and ceiling.distance + 1 - settings.clearance or math.huge, settings.height)
    -- `reach` is the present height above the target. It shrinks at once, and grows smoothly.
    local decay = math.exp(-settings.stiffness / 2 * dt)
    self.reach = math.min(room, room + ((self.reach or room) - room) * decay)
    self.position, self.fov_deg = target.position + up * self.reach, settings.fov_deg
  end,
}

---@param turn nadir.Vec3 a rotation vector: the axis, times the angle in radians
---@return nadir.Quat
local function rotation_of(turn)
  return quat.axis_angle(turn:normalized { 0, 1, 0 }, turn:length())
end

---Turns the camera to look down along the target's up. It takes the shortest rotation, so a
---planet's poles need no special case.
---
---This is a critically damped alpha-beta filter: `self.spin`, the camera's angular velocity,
---predicts the next rotation, and the error corrects both. That smooths the edges between a
---planet's faces, and leaves no lag in a steady run. To catch up as a run starts, the camera
---briefly turns up to 13.5% (e^-2) faster than the target.
---@param self nadir.Camera
---@param target nadir.Member
---@param dt number
function TopDown.turn_to(self, target, dt)
  local up = target.up
  local rotation = self.spin and rotation_of(self.spin * dt) * self.rotation
    or quat.look(-up, target.forward)
  local camera_up = rotation * vec3(0, 0, 1)
  -- Snap in the first frame, when no time has passed, or after a teleport (over 45 degrees off).
  if not self.spin or camera_up:dot(up) < 0.7 or dt <= 0 then
    self.rotation, self.spin = quat.between(camera_up, up) * rotation, vec3(0, 0, 0)
    return
  end
  local error_turn, decay = camera_up:cross(up), math.exp(-self.settings.stiffness * dt)
  self.rotation = rotation_of(error_turn * (1 - decay * decay)) * rotation
  self.spin = self.spin - camera_up * self.spin:dot(camera_up) + error_turn * ((1 - decay) ^ 2 / dt)
end

return TopDown
