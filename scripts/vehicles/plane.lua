-- A light aeroplane with a nose wheel. At full `throttle` it takes off by itself. `steer` banks it
-- into a turn, `pitch` and `roll` move the elevator and the ailerons, and `brake` also lowers the
-- flaps. With the controls released, it levels its wings and glides.
-- In `build`: state.player = world:spawn("vehicles.plane", { player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

local fuselage = hull {
  { 0.35, -0.3, -2.4 },
  { 0.35, 0.2, -2.4 },
  { 0.55, -0.55, -1 },
  { 0.55, -0.55, 0.8 },
  { 0.5, 0.6, -0.6 },
  { 0.5, 0.6, 0.8 },
  { 0.1, 0.2, 5 },
  { 0.1, 0.45, 5 },
}

local Plane = nadir.vehicle {
  body = {
    shape = nadir.compound {
      { shape = fuselage },
      { shape = nadir.box(10.6, 0.14, 1.5), position = { 0, 0.65, 0.4 } },
      { shape = nadir.box(3.6, 0.08, 0.9), position = { 0, 0.4, 4.7 } },
      { shape = nadir.box(0.08, 1.4, 1), position = { 0, 1.1, 4.7 } },
    },
    mass = 800,
    center_of_mass = { 0, 0, 0 },
    color = "#e9edf2",
  },
  wings = {
    main = {
      at = { 0, 0.3, 0 },
      area = 16,
      aspect_ratio = 7,
      incidence = 0.07,
      dihedral = 0.04,
      zero_lift_drag = 0.035, -- with the fuselage and the wheels
    },
    tail = { at = { 0, 0.4, 4.5 }, area = 3.2, aspect_ratio = 4, flap = 0.4 },
    fin = { at = { 0, 0.8, 4.5 }, area = 1.8, aspect_ratio = 2, flap = 0.4, normal = { 1, 0, 0 } },
  },
  thrusters = { engine = { at = { 0, 0, -2.4 }, direction = { 0, 0, -1 }, max_force = 5400 } },
  wheels = {
    nose = { at = { 0, -1.1, -1.8 }, radius = 0.25, rolling_resistance = 0.02 },
    left = { at = { -1.4, -1.1, 0.45 }, radius = 0.25, rolling_resistance = 0.02 },
    right = { at = { 1.4, -1.1, 0.45 }, radius = 0.25, rolling_resistance = 0.02 },
  },
  controls = { "pitch", "roll" },
  seats = { driver = { at = { 0, -0.5, -0.3 }, exit = { -1.5, -1.2, -1.5 } } },
  camera = { mode = "flight", distance = 16, height = 4 },

  settings = {
    boost = 1.5, -- multiplies the thrust. The engine's `max_force` is that with boost
    propeller_speed = 110, -- m/s: the thrust falls to nothing at this airspeed
    elevator = 0.38, -- rad at full `pitch`, which just reaches the stall
    ailerons = 0.18, -- rad at full `roll`
    rudder = 0.04, -- rad at full `steer`
    flaps = 0.2, -- rad at full `brake`
    bank_deg = 45, -- the bank at full `steer`
    levelling = 2, -- how much stick it applies for each radian away from that bank
    pitch_damping = 0.8, -- how much stick it applies against each radian of climb or dive
    cruise_speed = 55, -- m/s: below this, the throttle also pulls the stick back
    wheel_steering = 0.5, -- rad at full `steer`, at a standstill
    tracking = 2, -- rad of steering against each rad/s of swerve, as in a crosswind
    wheel_brake = 450, -- N m on each main wheel
  },

  step = function(self)
    local controls, settings, engine = self.controls, self.settings, self.thrusters.engine
    local airspeed = math.max((self.velocity - self.world.wind):dot(self.forward), 0)
    if engine.valid then
      local power = (1 + (settings.boost - 1) * controls.boost) / math.max(settings.boost, 1)
      local bite = math.max(1 - airspeed / settings.propeller_speed, 0)
      engine.throttle = math.max(controls.throttle, 0) * power * bite
    end
    self:fly(airspeed, self:taxi())
  end,
}

---Sets a property of a wing or a wheel, unless that has been destroyed.
---@param part table|userdata
---@param property string
---@param value number
local function set(part, property, value)
  if part.valid then
    part[property] = value
  end
end

---@param value number
---@param most number
---@return number value clamped to within `most` of 0
local function limit(value, most)
  return math.max(math.min(value, most), -most)
end

---Adds an assist to a control, as far as the pilot is not using that control.
---@param pilot number
---@param assist number
---@return number
local function assisted(pilot, assist)
  return pilot + (1 - math.abs(pilot)) * limit(assist, 1)
end

---Steers and brakes the wheels. With the throttle closed at a crawl, it sets the parking brake.
---@param self nadir.Vehicle
---@return boolean grounded
function Plane.taxi(self)
  local controls, settings, wheels = self.controls, self.settings, self.wheels
  local grounded, speed = false, 0.0
  for _, wheel in ipairs { wheels.left, wheels.right } do
    if wheel.valid and wheel.grounded then
      grounded, speed = true, math.abs(wheel.spin) * wheel.radius
    end
  end
  local parked = grounded and controls.throttle <= 0 and speed < 1
  set(wheels.left, "brake", (parked and 1 or controls.brake) * settings.wheel_brake)
  set(wheels.right, "brake", (parked and 1 or controls.brake) * settings.wheel_brake)
  local swerve = speed > 1 and self.angular_velocity:dot(self.up) * (1 - math.abs(controls.steer))
    or 0
  local steer = controls.steer * settings.wheel_steering / (1 + (speed / 6) ^ 2)
  set(wheels.nose, "steer", steer + limit(swerve * settings.tracking, 0.1))
  return grounded
end

---Moves the control surfaces.
---@param self nadir.Vehicle
---@param airspeed number
---@param grounded boolean
function Plane.fly(self, airspeed, grounded)
  local controls, settings, wings = self.controls, self.settings, self.wings
  local roll, pitch = 0.0, 0.0
  if not grounded then
    local up = (-self.gravity):normalized(self.up)
    local bank = math.atan(-self.right:dot(up), self.up:dot(up))
    -- The wings are not levelled while the pilot pulls or pushes, so that the plane can loop.
    roll = (controls.steer * math.rad(settings.bank_deg) - bank)
      * settings.levelling
      * math.max(1 - math.abs(controls.pitch), math.abs(controls.steer))
    -- A bank tilts the lift, so it takes more of that to hold the height. The flaps add lift.
    pitch = 0.3 * math.sin(bank) ^ 2
      - 0.1 * controls.brake
      - self.forward:dot(up) * settings.pitch_damping
  end
  pitch = pitch
    + 0.9 * math.max(controls.throttle, 0) * math.max(1 - airspeed / settings.cruise_speed, 0)
  set(wings.main, "aileron", assisted(controls.roll, roll) * settings.ailerons)
  set(wings.main, "deflection", controls.brake * settings.flaps)
  set(wings.tail, "deflection", -assisted(controls.pitch, pitch) * settings.elevator)
  -- On the runway, the rudder keeps a crosswind from swinging the nose into it.
  local rudder = controls.steer * settings.rudder
  if grounded and airspeed > 15 and wings.fin.valid then
    rudder = rudder + limit(1.5 * wings.fin.angle_of_attack, 0.5)
  end
  set(wings.fin, "deflection", -limit(rudder, 1))
end

return Plane
