-- The shipped acrobat, with a higher jump and a count of the seconds that it has spent in the air.

local Acrobat = require "characters.acrobat"
local nadir = require "nadir"

return nadir.character {
  extends = Acrobat,
  metrics = { jump_height = 2, run_speed = 4 },
  settings = { air_jumps = 0 },
  step = function(self, dt, input)
    Acrobat.step(self, dt, input)
    self.air_time = (self.air_time or 0) + (self.grounded and 0 or dt)
  end,
}
