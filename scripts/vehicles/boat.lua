-- A motor boat with an outboard engine. The water does the rest: it holds the hull up, and resists
-- a slide far more than it resists the pointed bow. Out of the water, the boat has no drive.
-- In `build`: world:water { volume = nadir.box(400, 10, 400), position = { 0, -5, 0 } }
--             state.player = world:spawn("vehicles.boat", { player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

return nadir.vehicle {
  body = {
    shape = nadir.compound {
      {
        shape = hull {
          { 0, 0.5, -3 }, -- the deck, from bow to stern
          { 0.8, 0.5, -1.6 },
          { 1.1, 0.5, 0 },
          { 1.05, 0.5, 2.4 },
          { 0.55, -0.1, -1.4 }, -- the edge of the bottom
          { 1, -0.2, 0.2 },
          { 1, -0.2, 2.4 },
          { 0, -0.3, -1.9 }, -- the keel
          { 0, -0.45, -0.5 },
          { 0, -0.45, 2.4 },
        },
      },
      -- A long fin, mostly behind the centre of mass, keeps the boat on its course.
      { shape = nadir.box(0.03, 0.5, 3.4), position = { 0, -0.7, 0.7 } },
      { shape = nadir.box(1.2, 0.45, 0.4), position = { 0, 0.725, -0.5 } }, -- the console
    },
    mass = 1100,
    center_of_mass = { 0, -0.35, 0.55 }, -- A low weight rights the boat.
    color = "#f2efe6",
  },
  thrusters = { engine = { at = { 0, -0.4, 2.4 }, direction = { 0, 0, -1 }, max_force = 12000 } },
  seats = { driver = { at = { 0, 0.5, 0.4 }, exit = { 0, 0.55, 1.6 } } },
  camera = { mode = "chase", distance = 10, height = 3.5 },

  settings = {
    thrust = 6000, -- N at full throttle, without boost
    boost = 1.5, -- multiplies the thrust
    reverse = 0.5, -- the share of the thrust that there is astern
    steer_deg = 25, -- how far the engine turns
    rudder = 40, -- N for each m/s of speed, squared: steers even with the throttle closed
  },

  step = function(self)
    local body, settings, controls = self.body, self.settings, self.controls
    local engine = self.thrusters.engine
    if not engine.valid then
      return
    end
    local water = self.world:water_at(body:to_world(engine.at))
    self.speed = (water and body.velocity - water.velocity or body.velocity):dot(body.forward)

    local throttle = controls.throttle * (1 + (settings.boost - 1) * controls.boost)
    local thrust = settings.thrust * (throttle > 0 and throttle or throttle * settings.reverse)
    -- The brake runs the engine against the boat's motion, and eases off as the boat stops.
    local stopping = math.max(-1, math.min(-self.speed, 1)) * settings.thrust * settings.reverse
    thrust = thrust + (stopping - thrust) * controls.brake

    -- Pushing the stern to the left turns the boat to the right.
    local angle = math.rad(settings.steer_deg) * controls.steer
    local rudder = settings.rudder * self.speed * math.abs(self.speed)
    local force = nadir.vec3(-(thrust + rudder) * math.sin(angle), 0, -thrust * math.cos(angle))
    -- Under a newton, the engine stops, so that the boat can sleep.
    if water and force:length() > 1 then
      engine.direction, engine.throttle = force, math.min(force:length() / engine.max_force, 1)
    else
      engine.throttle = 0
    end
  end,
}
