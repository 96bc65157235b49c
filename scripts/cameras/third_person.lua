-- Looks at a character from behind its eyes, and comes closer rather than go into a wall.

local nadir = require "nadir"

local BALL = nadir.sphere(0.16) -- Holds the corners of the picture's nearest plane.

local ThirdPerson = nadir.camera {
  extends = "cameras.first_person",
  settings = {
    fov_deg = 60,
    distance = 5.5, -- m
    eye_depth = 1,
    start_pitch_deg = -18,
    pitch_limit_deg = 75,
    return_stiffness = 4, -- 1/s: how quickly it goes back out after a wall
  },

  update = function(self, target, dt, input)
    if target then
      self:look(target, dt, input)
      local pivot, back = self:eye(target, dt), self.rotation * { 0, 0, 1 }
      local room = self:room_behind(target, pivot, back)
      local follow = 1 - math.exp(-self.settings.return_stiffness * dt)
      self.reach = math.min(room, self.reach and self.reach + (room - self.reach) * follow or room)
      self.position = pivot + back * self.reach
    end
  end,
}

---How far back it can go. Small loose things do not count, or each would make it jump.
---@param self nadir.Camera
---@param target nadir.Character
---@param pivot nadir.Vec3
---@param back nadir.Vec3
---@return number
function ThirdPerson.room_behind(self, target, pivot, back)
  local distance = self.settings.distance
  local hits = self.world:shapecast_all(BALL, pivot, back, distance, { ignore = target })
  for _, hit in ipairs(hits) do
    if hit.body.type ~= "dynamic" or hit.body.shape.volume > 2 then
      return hit.distance
    end
  end
  return distance
end

return ThirdPerson
