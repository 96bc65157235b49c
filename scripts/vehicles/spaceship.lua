-- A spaceship with sixteen thrusters. `throttle`, `strafe` and `lift` push it, and `pitch`, `steer`
-- and `roll` turn it. It coasts forward until you brake, but cancels gravity and any sideways
-- drift. In `build`: state.player = world:spawn("vehicles.spaceship", { player = true })

local flying = require "vehicles.flying"
local hull = require "vehicles.hull"
local nadir = require "nadir"

local vec3 = nadir.vec3

local thrusters = {}
local function add(at, direction, max_force)
  table.insert(thrusters, { at = at, direction = direction, max_force = max_force })
end
for _, x in ipairs { -1, 1 } do
  add({ x * 1.2, 0, 3 }, { 0, 0, -1 }, 50000)
  add({ x * 1.2, 0, -1 }, { 0, 0, 1 }, 30000)
  for _, z in ipairs { -1, 1 } do
    add({ x * 1.5, -0.6, z * 2 }, { 0, 1, 0 }, 25000)
    add({ x * 1.5, 0.4, z * 2 }, { 0, -1, 0 }, 15000)
    add({ x, 0, z * 2.5 }, { -x, 0, 0 }, 30000)
  end
end

return nadir.vehicle {
  body = {
    shape = hull {
      { 0.4, -0.6, -4 },
      { 0.3, -0.2, -4.3 },
      { 0.6, 0.9, 0 },
      { 0.8, 0.8, 3 },
      { 3, -0.1, 3 },
      { 2, -0.6, 3 },
    },
    mass = 2000,
    center_of_mass = { 0, 0, 0 },
    color = "#b8c4d6",
  },
  thrusters = thrusters,
  flight = true,
  controls = { "pitch", "roll", "lift", "strafe" },
  seats = { driver = { at = { 0, -0.4, -0.5 }, exit = { -3, -0.6, -1.5 } } },
  camera = { mode = "flight", distance = 14, height = 4 },

  settings = {
    acceleration = 20, -- m/s^2 at full throttle
    top_speed = 80, -- m/s: the throttle fades out at this speed
    boost = 2, -- multiplies both of those
    side_speed = 12, -- m/s at full `strafe`
    climb_speed = 12, -- m/s at full `lift`
    clearance = 1, -- m: it rises to this height when it is asked to move along
    landing_speed = 1, -- m/s: a descent slows to this at the ground
    response = 3, -- 1/s: how quickly a drift dies away
    turn_rate = 1, -- rad/s at full `pitch` or `steer`
    roll_rate = 2, -- rad/s
    turn_response = 6, -- 1/s: how quickly it reaches those rates
  },

  step = function(self, dt)
    local controls, settings = self.controls, self.settings
    if not self.flight.valid then
      return
    elseif flying.is_parked(self) then
      return self.flight:demand()
    end
    local to_hull = self.rotation:inverse()
    local velocity, spin = to_hull * self.velocity, to_hull * self.angular_velocity

    -- The hull's forward is -Z. The throttle never slows a ship that is already past its top speed.
    local boost = 1 + (settings.boost - 1) * controls.boost
    local spare = settings.top_speed * boost + (controls.throttle < 0 and -1 or 1) * velocity.z
    local push = math.max(math.min(settings.acceleration * boost, spare * settings.response), 0)
    local surge = -controls.throttle * push * (1 - controls.brake)
      - velocity.z * settings.response * controls.brake

    local rise = flying.wanted_climb(self)
    local drift = vec3(velocity.x - controls.strafe * settings.side_speed, velocity.y - rise, 0)

    local wanted_spin = vec3(
      controls.pitch * settings.turn_rate,
      -controls.steer * settings.turn_rate,
      -controls.roll * settings.roll_rate
    )
    flying.accelerate(
      self,
      vec3(0, 0, surge) - drift * settings.response - to_hull * self.gravity,
      (wanted_spin - spin) * math.min(settings.turn_response, 1 / dt)
    )
  end,
}
