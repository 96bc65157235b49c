-- Looks out of a character's eyes. The actions "look_x" and "look_y" turn it.

local nadir = require "nadir"

local quat = nadir.quat

local FirstPerson = nadir.camera {
  settings = {
    fov_deg = 75,
    eye_depth = 0.5, -- radii under the top of the capsule, so never inside a roof
    look_speed_deg = 150, -- each second
    mouse_speed_deg = 0.12, -- each pixel
    start_pitch_deg = 0,
    pitch_limit_deg = 85,
    up_stiffness = 12, -- 1/s: how quickly its up follows the target's
    eye_stiffness = 14, -- 1/s: how quickly it sinks into a crouch
  },

  update = function(self, target, dt, input)
    if target then
      self:look(target, dt, input)
      self.position = self:eye(target, dt)
    end
  end,
}

---Sets `rotation` and `fov_deg`. The heading is carried along as up changes, so that no place on a
---planet is special, and it turns with the ground.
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
  local right = input:value "look_x" * turn + input:motion "look_x" * mouse
  local raise = input:value "look_y" * turn + input:motion "look_y" * mouse
  local ground = nadir.type(target) == "character" and target.ground
  local spin = ground and ground.type == "kinematic" and ground.angular_velocity:dot(old_up) or 0
  self.frame = self.frame * quat.axis_angle({ 0, 1, 0 }, spin * dt - right)

  local limit = math.rad(settings.pitch_limit_deg)
  local pitch = (self.pitch or math.rad(settings.start_pitch_deg)) + raise
  self.pitch = math.min(math.max(pitch, -limit), limit)
  self.rotation = self.frame * quat.axis_angle({ 1, 0, 0 }, self.pitch)
  self.fov_deg = settings.fov_deg
end

---Where the eyes are, with the jolts of steps and crouching smoothed out. They stay in the capsule.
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

  -- While they lag above the capsule, they must keep under whatever is there.
  local above = math.max(lag + target.step_offset, inset - wanted)
  local from = target.position + target.up * wanted
  local roof = above > 0 and self.world:raycast(from, target.up, above + inset, { ignore = target })
  return from + target.up * (roof and math.max(roof.distance - inset, 0) or above)
end

return FirstPerson
