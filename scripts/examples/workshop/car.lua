-- A car that is only bodies and joints: a chassis on four wheel joints.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local car = {}

local WHEEL_RADIUS = 0.42 -- m
local TOP_SPEED = nadir.tune("car_top_speed", 18, { min = 5, max = 40 }) -- m/s
local TORQUE = nadir.tune("car_torque", 450, { min = 100, max = 1500 }) -- N·m at each wheel
local BRAKE = 1500 -- N·m at each wheel
local FULL_LOCK = 0.55 -- rad
local CORNERING = 7 -- m/s^2: at speed the steering is limited to this, which the tyres can hold
local STEER_SPEED = 2.5 -- rad/s
local WHEELBASE, TRACK = 2.6, 2 -- m

local SEAT = vec3(0, 0.2, 0.3) -- The driver's feet, in the frame of the chassis.

---@class workshop.Car
---@field chassis nadir.Body
---@field wheels nadir.Joint[] the front two come first

---@param world nadir.World
---@param position nadir.Vec3 a point on the ground
---@return workshop.Car
function car.build(world, position)
  local center = position + vec3(0, WHEEL_RADIUS + 0.2, 0)
  local chassis = world:body {
    name = "car",
    shape = nadir.compound {
      { shape = nadir.box(1.5, 0.3, 3.6), density = 400 }, -- A heavy floor keeps it on its wheels.
      { shape = nadir.box(1.4, 0.35, 1.1), position = { 0, 0.32, -1.1 }, density = 100 },
      { shape = nadir.box(1.4, 0.7, 0.2), position = { 0, 0.5, 0.9 }, density = 100 },
    },
    position = center,
    color = "#d9483b",
  }
  local tyre, wheels = nadir.cylinder(WHEEL_RADIUS, 0.3), {}
  for i = 0, 3 do
    local wheel = world:body {
      shape = tyre,
      mass = 30,
      position = position + vec3((i % 2 - 0.5) * TRACK, WHEEL_RADIUS, (i // 2 - 0.5) * WHEELBASE),
      rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
      friction = 1.6,
      rolling_resistance = 0.015,
      color = "#2b2d31",
    }
    wheels[i + 1] = world:joint {
      type = "wheel",
      a = chassis,
      b = wheel,
      axis = { -1, 0, 0 },
      min = -0.1,
      max = 0.2,
      spring_stiffness = 25000,
      spring_damper = 2500,
      friction = BRAKE,
    }
  end
  return { chassis = chassis, wheels = wheels }
end

---Puts a character in the car.
---@param self workshop.Car
---@param driver nadir.Character
function car.seat(self, driver)
  driver:sit(self.chassis, { position = SEAT })
end

---@param self workshop.Car
---@param throttle number from -1 to 1
---@param steer number from -1 to 1
---@param brake number from 0 to 1
---@param dt number
function car.drive(self, throttle, steer, brake, dt)
  local speed = math.max(self.chassis.velocity:length(), 1)
  local wanted = steer * math.min(FULL_LOCK, CORNERING * WHEELBASE / (speed * speed))
  for i, wheel in ipairs(self.wheels) do
    wheel.motor_speed = (throttle < 0 and -0.4 or 1) * TOP_SPEED / WHEEL_RADIUS
    wheel.motor_force = math.abs(throttle) * TORQUE
    wheel.friction = brake * BRAKE
    if i <= 2 then
      local most = STEER_SPEED * dt
      wheel.steer = wheel.steer + math.min(math.max(wanted - wheel.steer, -most), most)
    end
  end
end

return car
