-- Rail grind: land on a rail, and the character slides along it as a bead does on a wire. Jump to
-- get off. A rail is any body with `data = { rail = { point, point, ... } }`. The points are vec3s
-- or lists, in the body's local space, along its top. It may be a sensor.

local motion = require "characters.motion"
local nadir = require "nadir"
local polyline = require "characters.polyline"

local FEET = nadir.sphere(0.3) -- A rail that comes within this of the feet is caught.
local GAP = 0.05 -- m between the feet and the rail
local MAX_LAG = 1 -- m: the character falls off if something holds it back by more than this
local REGRAB_TIME = 0.3 -- s after leaving a rail in which none is caught

local rail_grind = {
  name = "rail_grind",
  settings = {
    grind_min_speed = 4, -- m/s, at the start
    grind_drag = 0.05, -- 1/s
    grind_jump_height = 1.5, -- m
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function rail_grind.start(self, tick, memory)
  local is_ready = motion.is_airborne(self)
    and motion.own_velocity(self):dot(tick.up) < 0
    and self.world.time - (memory.rode_at or -math.huge) > REGRAB_TIME
  if not is_ready then
    return false
  end
  -- The feet are swept through the coming tick, so that a fast fall does not miss the rail.
  local fall, filter = motion.own_velocity(self) * tick.dt, { sensors = true, ignore = self }
  local hits = self.world:shapecast_all(FEET, self.position, fall, fall:length(), filter)
  for _, hit in ipairs(hits) do
    local body, points = hit.body, hit.body.data.rail
    if points then
      memory.body, memory.distance = body, polyline.nearest(points, body:to_local(self.position))
      local _, tangent = polyline.at(points, memory.distance)
      local along = body.rotation * tangent
      local speed = (self.velocity - body:point_velocity(self.position)):dot(along)
      local least = self.settings.grind_min_speed
      local side = (math.abs(speed) < least and self.forward:dot(along) or speed) < 0 and -1 or 1
      memory.speed = side * math.max(math.abs(speed), least)
      return true
    end
  end
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function rail_grind.step(self, tick, memory)
  local body, settings, dt = memory.body, self.settings, tick.dt
  local points = body.valid and body.data.rail
  if not points then
    return false
  end
  local here, tangent, is_on_rail = polyline.at(points, memory.distance)
  local along, carried = body.rotation * tangent, body:point_velocity(self.position)
  memory.rode_at, tick.controls.crouch = self.world.time, false
  if tick.age > 0 and self.position:distance(body:to_world(here)) > MAX_LAG then
    return false
  elseif tick.input:pressed "jump" or not is_on_rail then
    motion.throw(self, carried + along * memory.speed)
    self:jump(tick.input:pressed "jump" and settings.grind_jump_height or 0)
    return false
  end

  -- Gravity's part along the rail is the work that it does over the distance to be covered.
  local guess = memory.speed * dt
  local drop = body.rotation * (polyline.at(points, memory.distance + guess) - here)
  local slope = guess ~= 0 and drop / guess or along
  local change = (tick.gravity:dot(slope) - settings.grind_drag * memory.speed) * dt
  memory.distance = memory.distance + (memory.speed + change / 2) * dt
  memory.speed = memory.speed + change

  local target = body:to_world((polyline.at(points, memory.distance))) + tick.up * GAP
  self.scripted, self.velocity = true, carried + (target - self.position) / dt
  tick.controls.face = along * memory.speed
  return true
end

return rail_grind
