-- A camera behind a character, which the actions "look_x" and "look_y" turn. It moves closer to
-- the character to stay out of walls.
-- In a level: camera = "third_person"

local nadir = require "nadir"

-- The shape that is kept out of walls. It is large enough to hold the corners of the near plane.
local CAMERA_SPHERE = nadir.sphere(0.16)

local ThirdPerson = nadir.camera {
  extends = "cameras.first_person",
  settings = {
    fov_deg = 60,
    distance = 5.5, -- m from the character's eyes
    eye_depth = 1, -- how far the eyes are below the top of the capsule, in capsule radii
    start_pitch_deg = -18, -- negative looks down
    pitch_limit_deg = 75, -- how far the camera can look up or down
    return_stiffness = 4, -- 1/s: how quickly the camera moves back out once a wall has passed
  },

  update = function(self, target, dt, input)
    if target then
      self:look(target, dt, input)
      local pivot, back = self:eye(target, dt), self.rotation * { 0, 0, 1 }
      local room = self:room_behind(target, pivot, back)
      local blend = 1 - math.exp(-self.settings.return_stiffness * dt)
      -- `reach` is the present distance from the eyes. It shrinks at once, and grows smoothly.
      self.reach = math.min(room, self.reach and self.reach + (room - self.reach) * blend or room)
      self.position = pivot + back * self.reach
    end
  end,
}

---Returns how many metres the camera can move from `pivot` along `back`, up to `distance`. Dynamic
---bodies of 2 m^3 or less are ignored, since each one that passed would make the camera jump.
---@param self nadir.Camera
---@param target nadir.Character
---@param pivot nadir.Vec3
---@param back nadir.Vec3
---@return number
function ThirdPerson.room_behind(self, target, pivot, back)
  local distance = self.settings.distance
  local seat = nadir.type(target) == "character" and target.seat
  -- A query that ignores a body also ignores the characters that sit on it.
  local filter = { ignore = nadir.type(seat) == "body" and seat or target }
  local hits = self.world:shapecast_all(CAMERA_SPHERE, pivot, back, distance, filter)
  for _, hit in ipairs(hits) do
    if hit.body.type ~= "dynamic" or hit.body.shape.volume > 2 then
      return hit.distance
    end
  end
  return distance
end

return ThirdPerson
