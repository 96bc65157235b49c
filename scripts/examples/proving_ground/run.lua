-- One run on the proving ground: a vehicle in a world of its own, on endless ground or water, with
-- helpers that drive and measure it. It moves the vehicle only through `drive`.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

---Where a vehicle is tested.
---@class proving_ground.Site
---@field class nadir.VehicleClass
---@field surface "ground"|"water"
---@field height number m: how far above the surface the vehicle's origin starts
---@field rate number?

---@class proving_ground.Run
---@field site proving_ground.Site
---@field world nadir.World
---@field vehicle nadir.Vehicle
---@field floor any the ground's body, or the water
---@field up nadir.Vec3 the surface's normal
---@field ahead nadir.Vec3 the direction that the vehicle starts in
---@field velocity nadir.Vec3 the vehicle's, along the surface
---@field speed number the length of `velocity`
---@field distance number m: the length of the vehicle's path so far
---@field turn number rad: how far its path has turned to the right so far
---@field cruise_throttle number what `throttle_for` has learnt that a steady speed takes
local Run = {}
Run.__index = Run

local FLOOR_WIDTH, FLOOR_DEPTH = 2000, 40 -- m. The floor follows the vehicle, so it never ends.
local TIPPED = math.cos(math.rad(70)) -- A motorbike leans less far than this.
local AIRBORNE = 5 -- m above its starting height
local SPEED_RESPONSE = 2 -- 1/s: how quickly `throttle_for` closes on a speed

---@param site proving_ground.Site
---@param slope number? in radians, rising ahead of the vehicle
---@return proving_ground.Run run to keep in a `<close>` variable
function Run.new(site, slope)
  local world, tilt =
    nadir.world { rate = site.rate, threads = 1 }, quat.axis_angle({ 1, 0, 0 }, slope or 0)
  local up, slab = tilt * vec3(0, 1, 0), nadir.box(FLOOR_WIDTH, FLOOR_DEPTH, FLOOR_WIDTH)
  local center = up * (-FLOOR_DEPTH / 2)
  return setmetatable({
    site = site,
    world = world,
    floor = site.surface == "water" and world:water { volume = slab, position = center }
      or world:body { type = "static", shape = slab, position = center, rotation = tilt },
    vehicle = world:spawn(site.class, { position = up * site.height, rotation = tilt }),
    up = up,
    ahead = tilt * vec3(0, 0, -1),
    velocity = vec3(0, 0, 0),
    speed = 0,
    distance = 0,
    turn = 0,
    cruise_throttle = 0,
  }, Run)
end

function Run:__close()
  self.world:destroy()
end

---@param vector nadir.Vec3
---@return nadir.Vec3 part the part that lies along the surface
function Run:flatten(vector)
  return vector - self.up * vector:dot(self.up)
end

---Takes one tick with these controls.
---@param controls nadir.DriveFields
function Run:tick(controls)
  self.vehicle:drive(controls)
  self.world:step()
  if not self.vehicle.valid then
    error("the vehicle destroyed itself on the proving ground", 0)
  end
  local before, velocity = self.velocity, self:flatten(self.vehicle.velocity)
  self.distance = self.distance + (self.speed + velocity:length()) / 2 * self.world.dt
  self.turn = self.turn + math.atan(velocity:cross(before):dot(self.up), velocity:dot(before))
  self.velocity, self.speed = velocity, velocity:length()
  local offset = self:flatten(self.vehicle.position - self.floor.position)
  if offset:length() > FLOOR_WIDTH / 4 then
    self.floor.position = self.floor.position + offset
  end
end

---Takes ticks for some seconds, or until `controls` returns nothing.
---@param seconds number
---@param controls fun(): nadir.DriveFields?
---@return boolean lasted whether the time ran out
function Run:hold(seconds, controls)
  for _ = 1, math.floor(seconds * self.world.rate + 0.5) do
    local now = controls()
    if not now then
      return false
    end
    self:tick(now)
  end
  return true
end

---Lets the vehicle come to rest with its brakes on.
---@param seconds number
function Run:settle(seconds)
  self:hold(seconds, function()
    return { brake = 1 }
  end)
  self.distance, self.turn = 0, 0
end

---@return string? mishap why the vehicle is no longer driving on the surface, if it is not
function Run:mishap()
  local vehicle = self.vehicle
  return vehicle.position:dot(self.up) > self.site.height + AIRBORNE and "it takes off"
    or vehicle.up:dot(self.up) < TIPPED and "it tips over"
    or nil
end

---A cruise control, with proportional and integral terms. Call it once in each tick.
---@param speed number
---@param acceleration number what full throttle gives, in m/s^2
---@return number throttle
function Run:throttle_for(speed, acceleration)
  local correction = (speed - self.speed) * SPEED_RESPONSE / acceleration
  local throttle = self.cruise_throttle + correction
  if throttle > 0 and throttle < 1 then
    self.cruise_throttle = self.cruise_throttle + correction * SPEED_RESPONSE / 4 * self.world.dt
  end
  return math.min(math.max(throttle, 0), 1)
end

return Run
