-- A camera at a character's eyes, which the actions "look_x" and "look_y" turn.
-- In a level: camera = "first_person"

local nadir = require "nadir"

local quat = nadir.quat

local FirstPerson = nadir.camera {
  settings = {
    fov_deg = 75,
    eye_depth = 0.5, -- capsule radii from the head's top down to the eyes, to stay out of ceilings
    look_speed_deg = 150, -- degrees per second, for keys and sticks
    mouse_speed_deg = 0.12, -- degrees per pixel
    start_pitch_deg = 0, -- positive looks up
    pitch_limit_deg = 85, -- how far the camera can look up or down
    up_stiffness = 12, -- 1/s: how quickly the camera's up follows the target's
    eye_stiffness = 14, -- 1/s: how quickly the eyes follow crouching and standing
  },

  update = function(self, target, dt, input)
    if target then
      self:look(target, dt, input)
      self.position = self:eye(target, dt)
    end
  end,
}

---Sets `rotation` and `fov_deg` from the input. `self.frame` is the camera's rotation without its
---pitch. As the target's up changes, the frame tilts by the shortest rotation, so a planet's poles
---need no special case. The frame also turns with kinematic ground, such as a turntable.
---@param self nadir.Camera
---@param target nadir.Character
---@param dt number
---@param input nadir.Input
function FirstPerson.look(self, target, dt, input)
  local settings = self.settings
  self.frame = self.frame or target.rotation
  local old_up = self.frame * { 0, 1, 0 }
  local tilt = quat.between(old_up, target.up)
  self.frame = quat.identity:slerp(tilt, 1 - math.exp(-settings.up_stiffness * dt)) * self.frame

  local turn, mouse = math.rad(settings.look_speed_deg) * dt, math.rad(settings.mouse_speed_deg)
  local yaw_change = input:value "look_x" * turn + input:motion "look_x" * mouse
  local pitch_change = input:value "look_y" * turn + input:motion "look_y" * mouse
  local ground = nadir.type(target) == "character" and target.ground
  local ground_spin = ground and ground.type == "kinematic" and ground.angular_velocity:dot(old_up)
    or 0
  self.frame = self.frame * quat.axis_angle({ 0, 1, 0 }, ground_spin * dt - yaw_change)

  local limit = math.rad(settings.pitch_limit_deg)
  local pitch = (self.pitch or math.rad(settings.start_pitch_deg)) + pitch_change
  self.pitch = math.min(math.max(pitch, -limit), limit)
  self.rotation = self.frame * quat.axis_angle({ 1, 0, 0 }, self.pitch)
  self.fov_deg = settings.fov_deg
end

---Returns the position of the eyes, smoothed so that steps and crouching do not jolt the view.
---@param self nadir.Camera
---@param target nadir.Character
---@param dt number
---@return nadir.Vec3
function FirstPerson.eye(self, target, dt)
  if nadir.type(target) ~= "character" then
    return target.position + target.up
  end
  local inset = self.settings.eye_depth * target.metrics.radius
  local wanted = target.height - inset
  local lag = ((self.eye_height or wanted) - wanted) * math.exp(-self.settings.eye_stiffness * dt)
  self.eye_height = wanted + lag

  -- The smoothing can leave the eyes above the capsule, so a ray keeps them below any ceiling.
  local offset = math.max(lag + target.step_offset, inset - wanted)
  local from = target.position + target.up * wanted
  local ceiling = offset > 0
    and self.world:raycast(from, target.up, offset + inset, { ignore = target })
  return from + target.up * (ceiling and math.max(ceiling.distance - inset, 0) or offset)
end

return FirstPerson
