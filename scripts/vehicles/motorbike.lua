-- A motorbike. Its tyres steer and grip as any wheel's do, and two torques stand in for the
-- rider. wheeled.lua explains the settings that have no comment here.
-- In `build`:
--   state.player = world:spawn("vehicles.motorbike", { position = { 0, 0.7, 0 }, player = true })

local hull = require "vehicles.hull"
local nadir = require "nadir"

-- The slip angle that the tyres need for each m/s² of cornering, in radians.
local SLIP = 0.006

---@param z number
---@param grip number
---@return nadir.WheelFields
local function wheel(z, grip)
  return {
    at = { 0, -0.38, z },
    radius = 0.32,
    width = 0.16,
    travel = 0.22,
    frequency = 1.9,
    grip = grip,
    rolling_resistance = 0.015,
    abs = true,
    traction_control = true,
  }
end

local Motorbike = nadir.vehicle {
  extends = "vehicles.wheeled",
  body = {
    shape = hull {
      { 0.08, 0.4, -0.85 }, -- the top, from the handlebars to the tail
      { 0.2, 0.3, -0.3 },
      { 0.1, 0.25, 0.95 },
      { 0.12, -0.25, -0.35 }, -- the bottom of the engine
      { 0.12, -0.25, 0.35 },
    },
    mass = 260, -- with the rider
    center_of_mass = { 0, -0.1, 0 },
    inertia = { 70, 60, 50 },
    color = "#f0b429",
  },
  wheels = { wheel(-0.75, 1.15), wheel(0.75, 1.25) },
  drivetrain = {
    wheels = { 2 },
    max_torque = 60,
    idle_rpm = 1500,
    max_rpm = 11000,
    gears = { 2.4, 1.85, 1.5, 1.3 },
    reverse_gear = 8,
    final_drive = 4.5,
    shift_time = 0.08,
  },
  seats = { driver = { at = { 0, -0.25, 0.25 }, exit = { -1, -0.6, 0.2 } } },
  camera = { mode = "chase", distance = 5, height = 2 },
  settings = {
    brake_torque = 750,
    rear_brake = 0.25,
    steered_wheels = 1,
    wheelbase = 1.5,
    cornering = 8,
    steer_time = 0.5,
    balance = 12000, -- N·m for each radian that the bike is from its proper lean
    balance_damping = 1300, -- N·m for each rad/s of roll
    catching = 16000, -- N·m for each radian by which the tail slides more than the turn needs
    catching_damping = 500, -- N·m for each rad/s of yaw that the steering did not ask for
  },
}

---Leans the bike until gravity and the turn together press it straight down on its tyres.
---@param self nadir.Vehicle
---@param turning number the acceleration to the right that the steering asks for, in m/s²
function Motorbike.balance(self, turning)
  local forward, spin, gravity = self.forward, self.angular_velocity, self.gravity
  local pressed_from = gravity:cross(forward) * (turning / (gravity:length() + 0.01)) - gravity
  local lean = math.atan(pressed_from:dot(self.right), math.abs(pressed_from:dot(self.up)) + 0.1)
  -- A parked bike that is exactly upright is left alone until it tilts, so that it can sleep.
  local parked = math.abs(self.speed) < 0.01
  self.upright = parked and math.abs(lean) < (self.upright and 0.002 or 0.0001)
  if not self.upright then
    local settings = self.settings
    local torque = settings.balance * lean - settings.balance_damping * spin:dot(forward)
    self.body:add_torque(forward * torque)
  end
end

---Turns the bike back toward the way that it is going when its tail steps out.
---@param self nadir.Vehicle
---@param turning number
function Motorbike.catch_slide(self, turning)
  local tail, settings = self.wheels[2], self.settings
  if tail.valid and tail.grounded and self.speed > 5 then
    local up = tail.contact_normal
    local slide = math.max(-0.3, math.min(tail.slip_angle + SLIP * turning, 0.3))
    local yaw = self.angular_velocity:dot(up) + turning / self.speed
    self.body:add_torque(up * -(settings.catching * slide + settings.catching_damping * yaw))
  end
end

---@param self nadir.Vehicle
---@param dt number
function Motorbike.step(self, dt)
  Motorbike.parent.step(self, dt)
  local turning = self.steering * self:full_lock() * self.speed * self.speed
  self:balance(turning)
  self:catch_slide(turning)
end

---A wheel that leans turns more over the ground than it does on its strut, so it steers less.
---@param self nadir.Vehicle
---@param curvature number
function Motorbike.turn(self, curvature)
  local front = self.wheels[1]
  Motorbike.parent.turn(self, front.valid and curvature * front.contact_normal:dot(self.up) or 0)
end

return Motorbike
