-- A camera that looks at `pivot` from one of the six world axes through it: the axis that is
-- nearest to the target. It suits a cube-shaped planet.
-- In a level: camera = { mode = "nearest_axis", pivot = { 0, 0, 0 } }

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---Returns the unit vector along +X, -X, +Y, -Y, +Z or -Z that is nearest to `v` in direction.
---@param v nadir.Vec3
---@return nadir.Vec3
local function nearest_axis(v)
  local x, y, z = math.abs(v.x), math.abs(v.y), math.abs(v.z)
  local mask = y >= math.max(x, z) and vec3(0, 1, 0) or x >= z and vec3(1, 0, 0) or vec3(0, 0, 1)
  return (v * mask):normalized(mask)
end

return nadir.camera {
  settings = {
    pivot = vec3(0, 0, 0),
    distance = 30, -- m from the pivot
    swing_time = 0.4, -- s that the camera takes to move from one axis to the next
    fov_deg = 50,
  },

  update = function(self, target, dt)
    local settings = self.settings
    local axis = nearest_axis(target and target.position - settings.pivot or vec3(0, 0, 1))
    self.goal = self.goal or quat.look(-axis)
    local old_axis = nearest_axis(self.goal * { 0, 0, 1 })
    if axis ~= old_axis then
      -- Turning by the shortest rotation keeps the picture aligned with the world's axes, and
      -- keeps the direction in which the stick moves the player.
      self.from, self.swung = self.swing, 0
      self.goal = quat.between(old_axis, axis) * self.goal
    end
    -- `swing` eases from the rotation `from` to `goal` (smoothstep) as `swung` goes from 0 to 1.
    self.swung = math.min((self.swung or 1) + dt / math.max(settings.swing_time, 1e-9), 1)
    self.swing = (self.from or self.goal):slerp(self.goal, self.swung ^ 2 * (3 - 2 * self.swung))
    self.position = self.swing * { 0, 0, settings.distance } + settings.pivot
    self.rotation, self.fov_deg = self.swing, settings.fov_deg
  end,
}
