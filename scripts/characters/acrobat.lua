-- A player with a double jump, a wall jump and a dash, made only of what scripts can read and set.

local nadir = require "nadir"
local Player = require "characters.player"

local Acrobat = nadir.character {
  extends = Player,
  settings = {
    air_jumps = 1,
    wall_kick = 7, -- m/s away from the wall
    dash_speed = 20, -- m/s
    dash_time = 0.15, -- s
    dash_rest = 0.5, -- s from the start of one dash to the next
  },

  step = function(self, dt, input)
    Player.step(self, dt, input)
    if self.player and not self.flying then
      self:jump_again(input)
      self:dash(dt, input)
    end
  end,
}

---Replaces its speed along up with that of a jump, as measured from the ground that it left.
---@param self nadir.Character
function Acrobat.spring(self)
  local up = self.up
  local rising = (self.velocity - self.ground_velocity):dot(up)
  self.velocity = self.velocity + up * (self.jump_speed - rising)
end

---@param self nadir.Character
---@param input nadir.Input
function Acrobat.jump_again(self, input)
  local wall = self.walls[1]
  if self.can_jump then -- The controller makes this jump itself.
    self.air_jumps = self.settings.air_jumps
  elseif input:pressed "jump" and wall then
    local away = (wall.normal - self.up * wall.normal:dot(self.up)):normalized(-self.forward)
    self:spring()
    self:knockback(away * self.settings.wall_kick) -- Steering cannot cancel this at once.
    self.forward = away
  elseif input:pressed "jump" and (self.air_jumps or 0) > 0 then
    self.air_jumps = self.air_jumps - 1
    self:spring()
  end
end

---@param self nadir.Character
---@param dt number
---@param input nadir.Input
function Acrobat.dash(self, dt, input)
  local settings = self.settings
  self.dash_age = (self.dash_age or math.huge) + dt
  if input:pressed "dash" and self.dash_age >= settings.dash_rest then
    self.dash_age, self.dash_way = 0, self.forward
  end
  if self.dash_age + dt / 2 < settings.dash_time then
    self.velocity = self.ground_velocity + self.dash_way * settings.dash_speed
  end
end

return Acrobat
