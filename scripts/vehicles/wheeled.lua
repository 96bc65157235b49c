-- The base class of the car, the truck and the motorbike. It turns the controls into the throttle,
-- the brakes and the steering, and the wheels and the drivetrain do the rest.
-- A class that extends it lists its `wheels`, with those that steer first, and has a `drivetrain`.

local nadir = require "nadir"

-- Below this speed, in m/s, the vehicle counts as standing still.
local STANDING = 0.5

local Wheeled = nadir.vehicle {
  settings = {
    brake_torque = 2000, -- N·m on each wheel that steers
    rear_brake = 0.5, -- the fraction of that on each of the others
    steered_wheels = 2, -- how many of the wheels steer
    wheelbase = 2.7, -- metres from the steered wheels back to the axle that does not steer
    lock_deg = 35, -- the steering angle at full lock
    cornering = 14, -- m/s²: at speed, full lock is cut to the angle that asks for this much
    steer_time = 0.25, -- seconds from straight to full lock
  },

  init = function(self)
    self.speed = 0 -- m/s over the ground, positive forward
    self.steering = 0 -- from -1 to 1: follows the `steer` control
  end,

  step = function(self, dt)
    local first = self.wheels[1]
    self.speed = first.valid and first.speed or self.velocity:dot(self.forward)
    local most = dt / self.settings.steer_time
    self.steering = self.steering
      + math.max(-most, math.min(self.controls.steer - self.steering, most))
    self:pedals()
    self:turn(self.steering * self:full_lock())
  end,
}

---Works the throttle and the brakes. A throttle against the motion brakes, and then reverses. With
---no throttle, a vehicle that has stopped stays put.
---@param self nadir.Vehicle
function Wheeled.pedals(self)
  local throttle, brake, speed = self.controls.throttle, self.controls.brake, self.speed
  if math.abs(speed) < STANDING then
    brake = throttle == 0 and 1 or brake
  elseif throttle * speed < 0 then
    throttle, brake = 0, math.max(brake, math.abs(throttle))
  end
  if self.drivetrain.valid then
    self.drivetrain.throttle = throttle * (1 - brake)
  end
  -- Braking takes load off the tail, so it eases as the tail nears the end of its grip in a bend.
  local tail = brake > 0 and speed > 5 and self.wheels[#self.wheels]
  if tail and tail.valid then
    brake =
      math.min(brake, math.max(1.2 - 2 * math.abs(tail.slip_angle) / tail.peak_slip_angle, 0.2))
  end
  if brake ~= self.braking then
    self.braking = brake
    local settings = self.settings
    for i, wheel in ipairs(self.wheels) do
      if wheel.valid then
        local share = i > settings.steered_wheels and settings.rear_brake or 1
        wheel.brake = brake * share * settings.brake_torque
      end
    end
  end
end

---@param self nadir.Vehicle
---@return number curvature one over the radius of the turn at full lock and the present speed
function Wheeled.full_lock(self)
  local settings = self.settings
  local tightest = math.tan(math.rad(settings.lock_deg)) / settings.wheelbase
  return math.min(tightest, settings.cornering / (self.speed * self.speed + 1))
end

---Points each steered wheel along its own circle about one centre (Ackermann steering).
---@param self nadir.Vehicle
---@param curvature number one over the radius of the turn, positive to the right
function Wheeled.turn(self, curvature)
  if curvature == self.curvature then
    return
  end
  self.curvature = curvature
  for i = 1, self.settings.steered_wheels do
    local wheel = self.wheels[i]
    if wheel.valid then
      wheel.steer = math.atan(self.settings.wheelbase * curvature, 1 - wheel.at.x * curvature)
    end
  end
end

return Wheeled
