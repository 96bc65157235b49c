-- Stands where it can see a level's bodies. A level that names no camera gets this one.

local nadir = require "nadir"

local SAMPLE = 150 -- Of a crowd, it measures this many of the oldest, and as many of the rest.

---The middle and radius of the box around the bodies that pass a test.
---@param world nadir.World
---@param test fun(body: nadir.Body): boolean
---@return nadir.Vec3? middle
---@return number radius
local function measure(world, test)
  local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  local bodies = world:bodies()
  for i, body in ipairs(bodies) do
    local counts = (i <= SAMPLE or i % (#bodies // SAMPLE) == 0) and test(body)
    for corner = 0, counts and 7 or -1 do
      local min, max = body.shape.min, body.shape.max
      local x, y, z =
        (corner & 1 == 0 and min or max).x,
        (corner & 2 == 0 and min or max).y,
        (corner & 4 == 0 and min or max).z
      for axis, value in ipairs { body:to_world_xyz(x, y, z) } do
        low[axis], high[axis] = math.min(low[axis], value), math.max(high[axis], value)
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
    least_radius = 6, -- m kept in view around the moving bodies, however close together they are
    stiffness = 3, -- 1/s: how quickly the view follows them
  },

  update = function(self, _, dt)
    local settings = self.settings

    -- Measuring is slow, so it is done a few times a second.
    self.wait = (self.wait or 0) - dt
    if self.wait <= 0 then
      self.wait = 0.25
      local middle, radius = measure(self.world, function(body)
        return body.type ~= "static"
      end)
      local whole_middle, whole_radius = measure(self.world, function()
        return true
      end)
      -- All of the level, unless that would make the moving bodies too small to see.
      radius = math.max(2 * radius, settings.least_radius)
      if not middle or whole_radius < 1.5 * radius then
        middle, radius = whole_middle, whole_radius
      end
      local distance = radius / math.sin(math.rad(settings.fov_deg) / 2)
      self.goal = middle and middle + settings.from:normalized() * math.min(distance, 3000)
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
