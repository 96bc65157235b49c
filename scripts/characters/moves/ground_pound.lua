-- Ground pound: press crouch in the air to stop, and then slam straight down. The landing throws
-- loose bodies aside. To break what it lands on, give the class an `impact` function that checks
-- `self.move == "ground_pound"`.

local motion = require "characters.motion"

local ground_pound = {
  name = "ground_pound",
  settings = {
    pound_pause = 0.2, -- s in the air before the drop
    pound_speed = 20, -- m/s
    pound_recovery = 0.2, -- s after landing before the character can move
    pound_radius = 3, -- m that the shock wave reaches
    pound_impulse = 150, -- N·s at the centre of the shock wave
  },
}

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ground_pound.start(self, tick, memory)
  memory.is_dropping, memory.landed_at = false, nil
  return motion.is_airborne(self) and tick.input:pressed "crouch"
end

---@param self nadir.Character
---@param tick characters.Tick
---@param memory table
---@return boolean?
function ground_pound.step(self, tick, memory)
  local settings = self.settings
  local age = tick.age + tick.dt / 2 -- Adding half a tick rounds each time to the nearest tick.
  tick.controls = {} -- The player has no control until it is over.

  -- A floor stops the drop. A slope of over 45° takes less than half its speed, so it slides on.
  local speed = -motion.own_velocity(self):dot(tick.up)
  if memory.is_dropping and speed < memory.speed / 2 then
    memory.is_dropping, memory.landed_at = false, tick.age
    self.scripted, self.velocity = false, self.ground_velocity
    self.world:explode {
      position = self.position,
      radius = settings.pound_radius,
      impulse = settings.pound_impulse,
      ignore = self,
    }
  end
  if memory.landed_at then
    return age - memory.landed_at < settings.pound_recovery
  end

  memory.is_dropping = age > settings.pound_pause
  memory.speed = memory.is_dropping and settings.pound_speed or 0
  self.scripted, self.velocity = true, self.ground_velocity - tick.up * memory.speed
  return true
end

return ground_pound
