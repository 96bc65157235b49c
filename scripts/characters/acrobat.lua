-- The player's character with a double jump, a wall jump and a dash added, as an example of new
-- moves written in Lua. The dash needs the level to bind the action "dash".
-- In `build`: state.player = world:spawn("characters.acrobat", { player = true })

local motion = require "characters.motion"
local nadir = require "nadir"
local Player = require "characters.player"

local Acrobat = nadir.character {
  extends = Player,
  settings = {
    air_jumps = 1, -- extra jumps that are allowed before landing
    wall_kick = 7, -- m/s away from the wall, in a wall jump
    dash_speed = 20, -- m/s
    dash_time = 0.15, -- s that a dash lasts
    dash_rest = 0.5, -- s from the start of one dash until the next is allowed
  },

  step = function(self, dt, input)
    Player.step(self, dt, input)
    if self.player and not self.flying and not motion.is_seated(self) then
      self:jump_again(input)
      self:dash(dt, input)
    end
  end,
}

---Launches a jump: sets the upward speed to `jump_speed`, relative to the ground last stood on.
---@param self nadir.Character
function Acrobat.spring(self)
  local up = self.up
  local rising = (self.velocity - self.ground_velocity):dot(up)
  self.velocity = self.velocity + up * (self.jump_speed - rising)
end

---Makes a wall jump or an air jump if "jump" is pressed when an ordinary jump is not possible.
---@param self nadir.Character
---@param input nadir.Input
function Acrobat.jump_again(self, input)
  local wall = self.walls[1]
  if self.can_jump or self.swimming then -- `drive` makes these jumps, so only refill the others.
    self.air_jumps = self.settings.air_jumps
  elseif input:pressed "jump" and wall then
    local away = (wall.normal - self.up * wall.normal:dot(self.up)):normalized(-self.forward)
    self:spring()
    -- A knockback weakens control for a moment, so holding the stick cannot cancel the kick.
    self:knockback(away * self.settings.wall_kick)
    self.forward = away
  elseif input:pressed "jump" and (self.air_jumps or 0) > 0 then
    self.air_jumps = self.air_jumps - 1
    self:spring()
  end
end

---Starts a dash when "dash" is pressed, and holds the velocity while the dash lasts. `dash_age` is
---the time since the last dash began, and `dash_way` is its direction.
---@param self nadir.Character
---@param dt number
---@param input nadir.Input
function Acrobat.dash(self, dt, input)
  local settings = self.settings
  self.dash_age = (self.dash_age or math.huge) + dt
  if input:pressed "dash" and self.dash_age >= settings.dash_rest then
    self.dash_age, self.dash_way = 0, self.forward
  end
  if self.dash_age + dt / 2 < settings.dash_time then -- dt / 2 rounds to the nearest tick.
    self.velocity = self.ground_velocity + self.dash_way * settings.dash_speed
  end
end

return Acrobat
