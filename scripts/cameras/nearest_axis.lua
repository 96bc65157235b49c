-- Stands on the world axis through `pivot` that is nearest to its target, and looks at the pivot.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---@param v nadir.Vec3
---@return nadir.Vec3
local function nearest_axis(v)
  local x, y, z = math.abs(v.x), math.abs(v.y), math.abs(v.z)
  local only = y >= math.max(x, z) and vec3(0, 1, 0) or x >= z and vec3(1, 0, 0) or vec3(0, 0, 1)
  return (v * only):normalized(only)
end

return nadir.camera {
  settings = {
    pivot = vec3(0, 0, 0),
    distance = 30,
    swing_time = 0.4, -- s from one axis to the next
    fov_deg = 50,
  },

  update = function(self, target, dt)
    local settings = self.settings
    local axis = nearest_axis(target and target.position - settings.pivot or vec3(0, 0, 1))
    self.goal = self.goal or quat.look(-axis)
    local old_axis = nearest_axis(self.goal * { 0, 0, 1 })
    if axis ~= old_axis then
      -- A quarter turn by the shortest way keeps the picture square, and the stick's meaning.
      self.from, self.swung = self.swing, 0
      self.goal = quat.between(old_axis, axis) * self.goal
    end
    self.swung = math.min((self.swung or 1) + dt / math.max(settings.swing_time, 1e-9), 1)
    self.swing = (self.from or self.goal):slerp(self.goal, self.swung ^ 2 * (3 - 2 * self.swung))
    self.position = self.swing * { 0, 0, settings.distance } + settings.pivot
    self.rotation, self.fov_deg = self.swing, settings.fov_deg
  end,
}
