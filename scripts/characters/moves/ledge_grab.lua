-- Ledge grab and mantle: steer at a ledge while falling past it or
-- swimming, and the character hangs from it. Jump, or keep steering at it, to climb up.
-- Crouch, or steer away, to drop.

local motion = require "characters.motion"
local nadir = require "nadir"

local GAP = 0.05 -- m that the capsule keeps from the wall and the top, so that it does not catch
local FIRM = 0.5 -- how far the stick must be pushed toward the ledge, or away
local REGRAB_TIME = 0.4 -- s after letting go in which no ledge is grabbed
local SETTLE_SPEED = 6 -- m/s into the hanging position

local ledge_grab = {
  name = "ledge_grab",
  in_water = true,
  settings = {
    ledge_reach = 0.25, -- m that the hands reach, both ahead of the capsule and above it
    ledge_pause = 0.3, -- s of hanging before steering at the ledge climbs it
    mantle_speed = 4, -- m/s
  },
}

---Looks for the edge of something to stand on, between the character's waist and its hands.
---@param self nadir.Character
---@param ahead nadir.Vec3
---@param up nadir.Vec3
---@return nadir.Hit? edge its normal is that of the wall
local function find_edge(self, ahead, up)
  local world, metrics, filter = self.world, self.metrics, { ignore = self }
  local forward, upward = metrics.radius + self.settings.ledge_reach, self.settings.ledge_reach
  local hands = self.position + ahead * forward + up * (metrics.height + upward)
  local top = world:raycast(hands, -up, metrics.height / 2 + upward, filter)
  if not top or top.normal:dot(up) < math.cos(math.rad(metrics.max_slope_deg)) then
    return nil
  end
  local along_top = motion.flatten(ahead, top.normal):normalized(ahead)
  local edge = world:raycast(top.point - along_top * forward - up * GAP, along_top, forward, filter)
  if not edge or edge.body.type == "dynamic" or nadir.type(edge.body.owner) == "character" then
    return nil
  end
  -- There must be room to stand on top. The capsule is lifted clear of a top that slopes.
  local lift = metrics.height / 2 + metrics.radius / top.normal:dot(up) - metrics.radius + GAP
  local capsule = nadir.capsule(metrics.radius, metrics.height)
  local blocked =
    world:overlap(capsule, top.point + up * lift, { ignore = self, rotation = self.rotation })
  edge.point = edge.point + up * GAP
  return not blocked[1] and edge or nil
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ledge_grab.start(self, tick, memory)
  local is_falling = motion.is_airborne(self) and motion.own_velocity(self):dot(tick.up) <= 0
  local is_ready = (is_falling or self.swimming and self.can_jump)
    and tick.stick:length() > FIRM
    and self.world.time - (memory.held_at or -math.huge) > REGRAB_TIME
  local edge = is_ready and find_edge(self, tick.stick:normalized(), tick.up)
  if edge then -- The edge is kept in its body's frame, so the character moves with that body.
    memory.body, memory.edge = edge.body, edge.body:to_local(edge.point)
    memory.normal, memory.climb_until = edge.body.rotation:inverse() * edge.normal, nil
    return true
  end
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ledge_grab.step(self, tick, memory)
  local body, settings, metrics, up = memory.body, self.settings, self.metrics, tick.up
  if not body.valid then
    return false
  end
  local edge = body:to_world(memory.edge)
  local out = motion.flatten(body.rotation * memory.normal, up):normalized(-self.forward)
  local pull, offset = -tick.stick:dot(out), self.position - edge
  local beside, over = edge + out * (metrics.radius + GAP), edge - out * metrics.radius + up * GAP
  memory.held_at, tick.controls = self.world.time, { face = -out }

  local climbs = tick.input:pressed "jump" or pull > FIRM and tick.age >= settings.ledge_pause
  if climbs and not memory.climb_until then -- The climb is given up if something blocks it.
    local distance = metrics.height + settings.ledge_reach + 2 * metrics.radius
    memory.climb_until = tick.age + 2 * distance / settings.mantle_speed
  end

  local target, speed, goes_on
  if memory.climb_until then
    target, speed = offset:dot(up) < 0 and beside + up * GAP or over, settings.mantle_speed
    goes_on = offset:dot(out) > GAP - metrics.radius and tick.age < memory.climb_until
  else
    target, speed = beside - up * metrics.height, SETTLE_SPEED
    goes_on = pull > -FIRM and not tick.input:pressed "crouch"
  end
  goes_on = goes_on and offset:length() < 2 * metrics.height -- Farther, it has been knocked off.
  self.scripted, self.velocity = true, body:point_velocity(self.position)
  if goes_on then
    self.velocity = self.velocity + motion.toward(self.position, target, speed, tick.dt)
  end
  return goes_on
end

return ledge_grab
