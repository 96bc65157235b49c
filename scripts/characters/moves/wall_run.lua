-- Wall run: jump along a wall and touch it, and the character runs on it under weak gravity for as
-- long as you steer that way. Jump to kick off.

local motion = require "characters.motion"

local FIRM = 0.3 -- how far the stick must be pushed along the wall
local MAX_LEAN = 0.3 -- the sine of the angle by which a wall may lean
local REACH = 0.3 -- m beyond the capsule in which the wall is followed, as it curves away
local SAME_WALL = 0.9 -- the cosine under which two normals are those of different walls

local wall_run = {
  name = "wall_run",
  interruptible = true,
  settings = {
    wall_run_speed = 8, -- m/s
    wall_run_min_speed = 3, -- m/s along the wall, to begin
    wall_run_time = 1.5, -- s
    wall_run_lift = 1.8, -- m/s upward at the start
    wall_run_gravity = 0.25, -- the fraction of gravity that acts
    wall_run_kick = 6, -- m/s away from the wall, in a jump
    wall_run_jump_height = 1.2, -- m
  },
}

---Each wall can be run on once, until the character lands or has run on another.
---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function wall_run.start(self, tick, memory)
  memory.normal = not self.grounded and memory.normal or nil
  for _, wall in ipairs(motion.is_airborne(self) and self.walls or {}) do
    local along = tick.up:cross(wall.normal):normalized(self.forward)
    local speed = (self.velocity - wall.body:point_velocity(wall.point)):dot(along)
    local side = speed < 0 and -1 or 1
    if
      wall.body.type ~= "dynamic"
      and math.abs(wall.normal:dot(tick.up)) < MAX_LEAN
      and speed * side >= self.settings.wall_run_min_speed
      and tick.stick:dot(along) * side > FIRM
      and not (memory.normal and memory.normal:dot(wall.normal) > SAME_WALL)
    then
      memory.normal, memory.side = wall.normal, side
      return true
    end
  end
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function wall_run.step(self, tick, memory)
  local settings, radius = self.settings, self.metrics.radius
  local wall =
    self.world:raycast(self.body.position, -memory.normal, radius + REACH, { ignore = self })
  if not wall then
    return false
  end
  local along = tick.up:cross(wall.normal):normalized(self.forward) * memory.side
  local carried = wall.body:point_velocity(wall.point)
  local is_blocked = tick.age > 0 and (self.velocity - carried):dot(along) < memory.speed / 2
  memory.normal, memory.speed = wall.normal, settings.wall_run_speed
  tick.controls.face, tick.controls.crouch = along, false

  if tick.input:pressed "jump" then
    motion.throw(self, carried + along * memory.speed + wall.normal * settings.wall_run_kick)
    self:jump(settings.wall_run_jump_height)
    return false
  end

  -- The speed at the middle of the tick gives the same arc at any tick rate.
  local age = tick.age + tick.dt / 2
  local rise = settings.wall_run_lift - tick.gravity:length() * settings.wall_run_gravity * age
  local has_landed = rise < 0 and motion.is_on_floor(self, tick.up)
  if is_blocked or has_landed or age > settings.wall_run_time or tick.stick:dot(along) < FIRM then
    return false
  end
  local inward = -wall.normal * (math.max(wall.distance - radius, 0) / tick.dt)
  self.scripted, self.velocity = true, carried + along * memory.speed + tick.up * rise + inward
  return true
end

return wall_run
