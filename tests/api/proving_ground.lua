-- The proving ground, on a vehicle whose figures are known in closed form.

local measure = require "proving_ground.measure"
local nadir = require "nadir"
local t = require "nadir.test"

local G = 9.81

-- A frictionless puck. Its speed follows v' = thrust * throttle - drag * v - braking * brake, and
-- it steers a circle of `radius` at full lock, as far as its `grip` allows.
local Puck = nadir.vehicle {
  body = { shape = nadir.box(2, 0.2, 2), mass = 100, friction = 0, friction_combine = "minimum" },
  settings = { thrust = 6, drag = 0.15, braking = 7, radius = 8, grip = 0.8 },
  step = function(self, dt)
    local body, settings, controls = self.body, self.settings, self.controls
    local speed = body.velocity:dot(body.forward)
    local braking = math.min(controls.brake * settings.braking, speed / dt)
    local along = settings.thrust * controls.throttle - settings.drag * speed - braking
    local most_turn = settings.grip * G / math.max(speed, 1)
    local turn = math.min(speed * controls.steer / settings.radius, most_turn)
    body.angular_velocity = body.up * -turn
    body:add_force(body.forward * along + body.right * (speed * turn), "acceleration")
  end,
}

local function figures_of(class, options)
  local figures, surface = measure.run(class, options or {})
  for _, figure in ipairs(figures) do
    figures[figure.name] = figure
  end
  return figures, surface
end

t.cases(
  "measures what the equations of motion give",
  { { rate = 30 }, { rate = 120 } },
  function(_, case)
    local figures, surface = figures_of(Puck, { rate = case.rate })
    local a, k, b, top, hundred = 6, 0.15, 7, 40, 100 / 3.6
    local function check(name, expected)
      t.near(figures[name].value, expected, 0.01 * expected, name)
    end
    t.equal(surface, "ground")
    -- From rest, v = (a / k) (1 - e^(-k t)).
    check("top speed", top)
    check("acceleration", top / 2 / (math.log(2) / k))
    check("time to 100 km/h", -math.log(1 - hundred / top) / k)
    -- The distance is the integral of v dv / (b + k v).
    check("braking distance", hundred / k - b / k ^ 2 * math.log(1 + k * hundred / b))
    check("turning circle", 16)
    check("cornering grip", 0.8)
    check("steepest slope", math.deg(math.asin(a / G)))
  end
)

t.scenario("measures a wheeled vehicle as its tyres and its geometry predict", function()
  local wheels, wheelbase, lock, push = {}, 3, 0.3, 4
  for i = 0, 3 do
    wheels[i + 1] =
      { at = { i % 2 * 2 - 1, 0, (i // 2 - 0.5) * wheelbase }, abs = true, inertia = 0.1 }
  end
  local figures = figures_of(nadir.vehicle {
    body = {
      shape = nadir.box(2, 0.1, 4),
      mass = 1000,
      drag = 0.1,
      center_of_mass = { 0, -0.1, 0 },
    },
    wheels = wheels,
    step = function(self)
      for i, wheel in ipairs(self.wheels) do
        wheel.torque = self.controls.throttle * push * 1000 / 4 * wheel.radius
        wheel.brake = self.controls.brake * 3000
        -- Ackermann's geometry points both front axles at one centre.
        local tangent = math.tan(i <= 2 and self.controls.steer * lock or 0)
        wheel.steer = math.atan(tangent / (1 - tangent * wheel.at.x / wheelbase))
      end
    end,
  })
  local hundred = 100 / 3.6
  local stop = hundred / 0.1 - G / 0.1 ^ 2 * math.log(1 + 0.1 * hundred / G)
  -- The middle of the hull is half a wheelbase ahead of the axle that it turns about.
  local radius = math.sqrt((wheelbase / math.tan(lock)) ^ 2 + (wheelbase / 2) ^ 2)
  t.near(figures["top speed"].value, push / 0.1, 0.4)
  t.near(figures["braking distance"].value, 1.05 * stop, 0.05 * stop)
  t.near(figures["turning circle"].value, 2 * radius, 0.06 * radius)
  t.near(figures["cornering grip"].value, 0.925, 0.075)
  t.near(figures["steepest slope"].value, math.deg(math.asin(push / G)), 0.3)
end)

t.scenario("a figure that does not apply says why", function()
  local function note_of(settings, name)
    local figure = figures_of(
      nadir.vehicle { extends = Puck, settings = settings },
      { filter = name, rate = 30 }
    )[1]
    t.equal(figure.value, nil, name)
    return figure.note
  end
  t.equal(note_of({ thrust = 0 }, "top speed"), "the throttle does not move it")
  t.equal(note_of({ thrust = 0.2, drag = 0 }, "top speed"), "it is still gaining speed after 300 s")
  t.equal(note_of({ thrust = 2 }, "100 km/h"), "it does not reach that speed")
  t.equal(
    note_of({ braking = 0, drag = 0.03, thrust = 1 }, "braking"),
    "the brake does not stop it"
  )
  t.equal(note_of({ grip = 0 }, "turning"), "it does not drive in a circle at full lock")
  t.equal(note_of({ grip = 0 }, "cornering"), "the steering does not turn it")
end)

t.scenario("a boat is tested on water", function()
  local Raft = nadir.vehicle {
    body = { shape = nadir.box(2, 1, 4), density = 300 },
    step = function(self)
      self.body:add_force(self.forward * self.controls.throttle, "acceleration")
    end,
  }
  local figures, surface = figures_of(Raft, { filter = "slope" })
  t.equal({ surface, figures[1].note }, { "water", "water has no slope" })
end)

t.scenario("a hovercraft's top speed is that of its settings", function()
  t.near(figures_of(require "vehicles.hauler", { filter = "top speed" })[1].value, 26, 0.26)
end)
