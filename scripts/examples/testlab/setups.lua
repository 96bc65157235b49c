-- The test lab's five ways to hold the same hull 1 m above the ground. Four are common methods that
-- use raycasts and forces, and the fifth is Nadir's hover rig.

local nadir = require "nadir"

local vec3 = nadir.vec3

local HEIGHT = 1 -- m above the ground
local RANGE = 3 -- m: the length of each ray
-- These gains are per kilogram. They make a 1 Hz spring, which a PID damps with a ratio of 0.7.
local STIFFNESS, DAMPING = 40, 9
local GROUND = { layers = "ground" }
local CENTER = { vec3(0, -0.25, 0) }
local CORNERS =
  { vec3(-0.8, -0.25, -1.6), vec3(0.8, -0.25, -1.6), vec3(-0.8, -0.25, 1.6), vec3(0.8, -0.25, 1.6) }

-- The hull is locked over one spot and to one heading. It is free to rise, pitch and roll.
local Hull = nadir.vehicle {
  body = { shape = nadir.box(2, 0.5, 4), mass = 400, lock_position = "xz", lock_rotation = "y" },
}

-- Each mount casts a ray straight down, and pushes straight up. Its force is an equal part of the
-- weight, plus a correction for its height from either an undamped spring or a PID.
local Recipe = nadir.vehicle {
  extends = Hull,
  settings = { mounts = CENTER, pid = false },
  step = function(self, dt)
    local body, mounts = self.body, self.settings.mounts
    self.pids = self.pids or {}
    for i, mount in ipairs(mounts) do
      self.pids[i] = self.pids[i] or nadir.pid { p = STIFFNESS, i = 10, d = DAMPING, min = -9.81 }
      local at = body:to_world(mount)
      local hit = self.world:raycast(at, { 0, -1, 0 }, RANGE, GROUND)
      if hit then
        local extra = self.settings.pid and self.pids[i]:update(HEIGHT, hit.distance, dt)
          or STIFFNESS * (HEIGHT - hit.distance)
        body:add_force_at({ 0, body.mass * math.max(9.81 + extra, 0) / #mounts, 0 }, at)
      else
        self.pids[i]:reset()
      end
    end
  end,
}

local thrusters = {}
for i, corner in ipairs(CORNERS) do
  thrusters[i] = { at = corner }
end

---@type { name: string, color: string, class: nadir.VehicleClass, settings: table? }[]
return {
  { name = "single", color = "#ff7a6b", class = Recipe, settings = {} },
  { name = "single, PID", color = "#ffd24d", class = Recipe, settings = { pid = true } },
  { name = "modular", color = "#d79bff", class = Recipe, settings = { mounts = CORNERS } },
  {
    name = "modular, PID",
    color = "#5ec8ff",
    class = Recipe,
    settings = { mounts = CORNERS, pid = true },
  },
  {
    name = "rig",
    color = "#7be08a",
    class = nadir.vehicle { extends = Hull, thrusters = thrusters, hover = {} },
  },
}
