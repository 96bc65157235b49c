-- A camera that keeps a level's bodies in view. It is the default for a level with no `camera`.

local nadir = require "nadir"

-- In a world with many bodies, only this many of the oldest are measured, and an even sample of
-- about as many of the rest.
local SAMPLE = 150

---Returns a sphere that holds the axis-aligned box around the bodies that pass `test`.
---@param world nadir.World
---@param test fun(body: nadir.Body): boolean
---@return nadir.Vec3? center nil if no body passes
---@return number radius
local function bounding_sphere(world, test)
  local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  local bodies = world:bodies()
  for i, body in ipairs(bodies) do
    if (i <= SAMPLE or i % (#bodies // SAMPLE) == 0) and test(body) then
      local min, max = body.shape.min, body.shape.max
      for corner = 0, 7 do -- Each bit of `corner` chooses the low or high side on one axis.
        local x, y, z =
          (corner & 1 == 0 and min or max).x,
          (corner & 2 == 0 and min or max).y,
          (corner & 4 == 0 and min or max).z
        for axis, value in ipairs { body:to_world_xyz(x, y, z) } do
          low[axis], high[axis] = math.min(low[axis], value), math.max(high[axis], value)
        end
      end
    end
  end
  if low[1] == math.huge then
    return nil, 0
  end
  return (nadir.vec3(low) + high) / 2, nadir.vec3(low):distance(high) / 2
end

local Overview = nadir.camera {
  settings = {
    from = nadir.vec3(0.45, 0.5, 1), -- the direction from the bodies to the camera
    fov_deg = 50,
    least_radius = 6, -- m: the smallest radius to keep in view around the moving bodies
    stiffness = 3, -- 1/s: how quickly the camera follows the bodies
  },

  update = function(self, _, dt)
    local settings = self.settings

    -- Measuring the bodies is slow, so `goal` is updated only four times a second.
    self.wait = (self.wait or 0) - dt
    if self.wait <= 0 then
      self.wait = 0.25
      local center, radius = bounding_sphere(self.world, function(body)
        return body.type ~= "static"
      end)
      local level_center, level_radius = bounding_sphere(self.world, function()
        return true
      end)
      -- Show the whole level, unless that would make the moving bodies too small to see.
      radius = math.max(2 * radius, settings.least_radius)
      if not center or level_radius < 1.5 * radius then
        center, radius = level_center, level_radius
      end
      local distance = radius / math.sin(math.rad(settings.fov_deg) / 2)
      self.goal = center and center + settings.from:normalized() * math.min(distance, 3000)
    end

    if self.goal then
      self.position =
        self.position:lerp(self.goal, self.placed and 1 - math.exp(-settings.stiffness * dt) or 1)
      self.rotation = nadir.quat.look(-nadir.vec3(settings.from))
      self.fov_deg, self.placed = settings.fov_deg, true
    end
  end,
}

return Overview
