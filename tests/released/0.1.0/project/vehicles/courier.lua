-- A delivery craft on the shipped hovercraft, with a tunable top speed and a log of its knocks.

local hull = require "vehicles.hull"
local nadir = require "nadir"

local Courier
Courier = nadir.vehicle {
  extends = "vehicles.hovercraft",
  body = {
    shape = hull { { 1, -0.25, -2 }, { 1, 0.25, -2 }, { 1, -0.25, 2 }, { 1, 0.25, 2 } },
    mass = 300,
  },
  thrusters = {
    { at = { -0.8, -0.25, -1.6 } },
    { at = { 0.8, -0.25, -1.6 } },
    { at = { -0.8, -0.25, 1.6 } },
    { at = { 0.8, -0.25, 1.6 } },
    engine = { max_force = 4500 },
  },
  hover = { height = 0.8 },
  settings = { top_speed = nadir.tune("top_speed", 12, { min = 4, max = 30 }) },

  init = function(self)
    self.knocks = {}
  end,

  impact = function(self, impact)
    table.insert(self.knocks, impact)
    Courier.parent.impact(self, impact)
  end,
}

-- The health of its weakest lift thruster.
function Courier:condition()
  local least = 1
  for _, thruster in ipairs(self.thrusters) do
    least = math.min(least, thruster.health)
  end
  return least
end

return Courier
