-- Hangs over its target's head, under whatever is there, and looks down on it.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local TopDown = nadir.camera {
  settings = {
    height = 18,
    stiffness = 8, -- 1/s: how quickly it takes up a change in how the target's up turns
    clearance = 0.4, -- m kept from another planet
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
    local roof = self.world:raycast(target.position + up, up, settings.height, filter)
    local room =
      math.min(roof and roof.distance + 1 - settings.clearance or math.huge, settings.height)
    local ease = math.exp(-settings.stiffness / 2 * dt)
    self.reach = math.min(room, room + ((self.reach or room) - room) * ease)
    self.position, self.fov_deg = target.position + up * self.reach, settings.fov_deg
  end,
}

---@param turn nadir.Vec3 an axis times an angle
---@return nadir.Quat
local function rotation_of(turn)
  return quat.axis_angle(turn:normalized { 0, 1, 0 }, turn:length())
end

---It turns by the shortest way, so a pole is like any other place. It keeps a spin of its own, to
---smooth out the edges of facets without lagging behind a steady run.
---@param self nadir.Camera
---@param target nadir.Member
---@param dt number
function TopDown.turn_to(self, target, dt)
  local up = target.up
  local rotation = self.spin and rotation_of(self.spin * dt) * self.rotation
    or quat.look(-up, target.forward)
  local own_up = rotation * vec3(0, 0, 1)
  if not self.spin or own_up:dot(up) < 0.7 or dt <= 0 then -- It has been teleported.
    self.rotation, self.spin = quat.between(own_up, up) * rotation, vec3(0, 0, 0)
    return
  end
  local miss, keep = own_up:cross(up), math.exp(-self.settings.stiffness * dt)
  self.rotation = rotation_of(miss * (1 - keep * keep)) * rotation
  self.spin = self.spin - own_up * self.spin:dot(own_up) + miss * ((1 - keep) ^ 2 / dt)
end

return TopDown
