-- Draws what a character's ground probe has found. Call it from a level's `draw`.

local nadir = require "nadir"

local GROUNDED, AIRBORNE, WALL, MOTION = "#3ddc6a", "#ffb020", "#ff4d4d", "#ffffff"
local SEGMENTS = 24

---@param draw nadir.Draw
---@param center nadir.Vec3
---@param axis nadir.Vec3
---@param spoke nadir.Vec3 from the centre to the rim
---@param color nadir.Color
local function ring(draw, center, axis, spoke, color)
  local turn = nadir.quat.axis_angle(axis, 2 * math.pi / SEGMENTS)
  for _ = 1, SEGMENTS do
    local following = turn * spoke
    draw:line(center + spoke, center + following, color)
    spoke = following
  end
end

---@param draw nadir.Draw
---@param character nadir.Character
return function(draw, character)
  local metrics, up, right = character.metrics, character.up, character.right
  local color = character.grounded and GROUNDED or AIRBORNE
  local radius = metrics.radius * 1.03 -- Just outside the capsule, where it can be seen.
  local foot = character.position + up * metrics.radius

  -- The ball, and the heights between which it finds a step.
  ring(draw, foot, right, up * radius, color)
  ring(draw, foot, character.forward, up * radius, color)
  ring(draw, character.position + up * metrics.step_height, up, right * radius * 1.5, color)
  ring(draw, character.position, up, right * radius * 1.5, color)

  local point, normal = character.ground_point, character.ground_normal
  if point then
    draw:arrow(point, point + normal * (character.height + 0.5), color)
  end
  for _, wall in ipairs(character.walls) do
    draw:arrow(wall.point, wall.point + wall.normal * (2 * radius + 0.5), WALL)
  end
  local middle, velocity = character.body.position, character.velocity - character.ground_velocity
  draw:arrow(middle, middle + velocity * 0.25, MOTION)

  local slope = math.deg(math.acos(math.min(normal:dot(up), 1)))
  local place = point and ("on %s, %.0f°"):format(character.ground, slope) or "in the air"
  draw:text(("%s: %s, %.2f m/s"):format(character.model, place, velocity:length()), color)
end
