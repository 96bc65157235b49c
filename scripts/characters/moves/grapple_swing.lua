-- Grapple swing: hold the action "grapple" in the air to swing from the nearest anchor that is in
-- sight above you, and let go to fly on. An anchor is any body with `data = { grapple = true }`.
-- While it swings, `hero.move_memory.grapple_swing.anchor` is the body to draw the rope to.

local motion = require "characters.motion"
local nadir = require "nadir"

local MAX_STRETCH = 1 -- m: the rope is let go if the character is held back by more than this

local grapple_swing = {
  name = "grapple_swing",
  settings = {
    grapple_range = 10, -- m
    grapple_gravity = 2, -- multiplies gravity, since a character falls faster than a stone
    grapple_steering = 4, -- m/s² that the stick adds
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function grapple_swing.start(self, tick, memory)
  if not (motion.is_airborne(self) and tick.input:held "grapple") then
    return false
  end
  local world, from, range = self.world, self.body.position, self.settings.grapple_range
  memory.anchor, memory.length = nil, range
  for _, body in ipairs(world:overlap(nadir.sphere(range), from, { sensors = true })) do
    local rope = body.position - from
    if
      body.data.grapple
      and rope:dot(tick.up) > 0
      and rope:length() <= memory.length
      and not world:raycast(from, rope, rope:length(), { ignore = { self, body } })
    then
      memory.anchor, memory.length = body, rope:length()
    end
  end
  return memory.anchor ~= nil and not motion.is_on_floor(self, tick.up)
end

---The rope only ever pulls along itself, as it lies at the start of the tick. This is the SHAKE
---method, with which a swing neither gains nor loses energy.
---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function grapple_swing.step(self, tick, memory)
  local anchor, settings, dt = memory.anchor, self.settings, tick.dt
  local rope = anchor.valid and tick.input:held "grapple" and self.body.position - anchor.position
  if not rope or motion.is_on_floor(self, tick.up) then
    motion.throw(self, self.velocity)
    return false
  end
  local carried, outward = anchor:point_velocity(anchor.position), rope:normalized(-tick.up)
  local pull = tick.gravity * settings.grapple_gravity + tick.stick * settings.grapple_steering
  local travel = (self.velocity - carried + pull * dt) * dt
  local across = motion.flatten(travel, outward)
  -- By Pythagoras, this is how far out the character can be once it has moved across.
  local farthest = math.sqrt(math.max(memory.length * memory.length - across:dot(across), 0))
  local out = math.min(travel:dot(outward), farthest - rope:length())
  if rope:length() > memory.length + MAX_STRETCH then
    return false
  end
  self.scripted, self.velocity = true, carried + (across + outward * out) / dt
  tick.controls.crouch = false
  return true
end

return grapple_swing
