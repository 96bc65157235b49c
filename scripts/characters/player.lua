-- A character that the player moves with the default actions, relative to the camera.
-- In `build`: state.player = world:spawn("characters.player", { player = true })

local motion = require "characters.motion"
local nadir = require "nadir"
local steering = require "characters.steering"

local Player = nadir.character {
  settings = {
    strafe = false, -- true faces where the camera looks, as in first person, instead of the move
  },

  init = function(self)
    self.steering = {}
  end,

  step = function(self, dt, input)
    motion.animate(self)
    if not self.player or motion.is_seated(self) then
      return
    end
    local move, ahead = steering.direction(self.steering, self, input, dt)
    self.wants_to_fly = input:pressed "fly" ~= (self.wants_to_fly or false) -- A press toggles it.
    local controls = {
      move = move,
      face = self.settings.strafe and ahead or nil,
      jump = input:held "jump",
      sprint = input:held "sprint",
      crouch = input:held "crouch",
      fly = self.wants_to_fly,
    }

    -- `drive` is not called while the player is idle, so a scenario or a cut scene can call it.
    local active = move:length() > 0 or controls.jump or controls.crouch or controls.fly
    if active or self.was_active or controls.face then
      self:drive(controls)
    end
    self.was_active = active
  end,
}

return Player
