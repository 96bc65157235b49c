-- A character that the player drives, relative to the camera.

local nadir = require "nadir"
local steering = require "characters.steering"

local Player = nadir.character {
  settings = {
    strafe = false, -- faces where the camera does, as in first person, and not where it goes
  },

  init = function(self)
    self.steering = {}
  end,

  step = function(self, dt, input)
    if not self.player then
      return
    end
    local move, ahead = steering.direction(self.steering, self, input, dt)
    self.wants_to_fly = input:pressed "fly" ~= (self.wants_to_fly or false)
    local controls = {
      move = move,
      face = self.settings.strafe and ahead or nil,
      jump = input:held "jump",
      sprint = input:held "sprint",
      crouch = input:held "crouch",
      fly = self.wants_to_fly,
    }

    -- While the player does nothing, a scenario or a cut scene can drive it instead.
    local active = move:length() > 0 or controls.jump or controls.crouch or controls.fly
    if active or self.was_active or controls.face then
      self:drive(controls)
    end
    self.was_active = active
  end,
}

return Player
