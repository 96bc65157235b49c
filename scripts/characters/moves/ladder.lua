-- Ladder: steer at a ladder to climb it, and away from it to go down. Jump to kick off.
-- A ladder is any body with `data = { ladder = true }`. It runs along the body's local Y axis, and
-- is climbed on its +Z side. It may be a sensor.

local motion = require "characters.motion"
local nadir = require "nadir"

local FIRM = 0.5 -- how far the stick must be pushed toward the ladder to get on
local GAP = 0.03 -- m between the capsule and the ladder
local REGRAB_TIME = 0.3 -- s after letting go in which no ladder is grabbed
local SETTLE_SPEED = 4 -- m/s to the middle of the rungs
local HOP_HEIGHT, HOP_SPEED = 0.3, 3 -- m and m/s, over the top

local ladder = {
  name = "ladder",
  in_water = true,
  settings = {
    ladder_speed = 3, -- m/s
    ladder_reach = 0.25, -- m ahead of the capsule
    ladder_kick = 5, -- m/s away from the ladder, in a jump
    ladder_jump_height = 0.8, -- m
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ladder.start(self, tick, memory)
  local has_rested = self.world.time - (memory.held_at or -math.huge) > REGRAB_TIME
  if not has_rested or tick.stick:length() < FIRM then
    return false
  end
  local reach = self.metrics.radius + self.settings.ladder_reach
  local filter = { sensors = true, ignore = self }
  for _, hit in ipairs(self.world:raycast_all(self.body.position, tick.stick, reach, filter)) do
    if hit.body.data.ladder and tick.stick:dot(hit.body.forward) > FIRM then
      memory.body = hit.body
      return true
    elseif not hit.body.sensor then
      return false
    end
  end
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ladder.step(self, tick, memory)
  local body, settings = memory.body, self.settings
  if not body.valid then
    return false
  end
  local shape, feet, inward = body.shape, body:to_local(self.position), body.forward
  local carried = body:point_velocity(self.position)
  local climb = tick.stick:dot(motion.flatten(inward, tick.up):normalized(inward))
  memory.held_at, tick.controls.face, tick.controls.crouch = self.world.time, inward, false

  if tick.input:pressed "jump" and tick.age > 0 then
    motion.throw(self, carried - inward * settings.ladder_kick)
    self:jump(settings.ladder_jump_height)
    return false
  elseif feet.y >= shape.max.y then
    motion.throw(self, carried + inward * HOP_SPEED)
    self:jump(HOP_HEIGHT)
    return false
  end

  local middle = (shape.min.x + shape.max.x) / 2
  local rung = body:to_world(nadir.vec3(middle, feet.y, shape.max.z + self.metrics.radius + GAP))
  local settle = motion.toward(self.position, rung, SETTLE_SPEED, tick.dt)
  self.scripted, self.velocity = true, carried + settle + body.up * (climb * settings.ladder_speed)

  local is_past_the_end = feet.y + self.height / 2 < shape.min.y
  local steps_off = climb < 0 and (is_past_the_end or motion.is_on_floor(self, tick.up))
  local is_knocked_off = self.position:distance(rung) > shape.max.x - middle + self.height
  return not (steps_off or is_knocked_off)
end

return ladder
