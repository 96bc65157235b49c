-- What the drone and the spaceship share: finding the ground, and steering by a flight controller.

local flying = {}

local RESTING_GAP = 0.1 -- m: a hull that is nearer than this to the ground has landed
local LOOK_DOWN = 30 -- m: how far below the hull it looks for the ground

---Returns a vector, shortened if it is longer than `limit`.
---@param vector nadir.Vec3
---@param limit number
---@return nadir.Vec3
function flying.limit(vector, limit)
  local length = vector:length()
  return length > limit and vector * (limit / length) or vector
end

---Returns the gap between the bottom of a vehicle's hull and the ground, or `range` if that is
---less.
---@param vehicle nadir.Vehicle
---@param range number in metres
---@return number gap
local function ground_gap(vehicle, range)
  local depth = -vehicle.body.shape.min.y
  local hit =
    vehicle.world:raycast(vehicle.position, -vehicle.up, depth + range, { ignore = vehicle })
  return hit and hit.distance - depth or range
end

---@param vehicle nadir.Vehicle
---@return boolean whether the controls ask it to move along
local function is_moving(vehicle)
  return vehicle.controls.throttle ~= 0 or vehicle.controls.strafe ~= 0
end

---Returns whether gravity holds a vehicle on the ground, and the controls leave it there.
---@param vehicle nadir.Vehicle
---@return boolean
function flying.is_parked(vehicle)
  return vehicle.controls.lift <= 0
    and not is_moving(vehicle)
    and vehicle.gravity:dot(vehicle.up) < 0
    and ground_gap(vehicle, RESTING_GAP) < RESTING_GAP
end

---Returns the upward speed that `lift` asks for. Near the ground, a descent slows to the setting
---`landing_speed`, and a vehicle that moves along rises to the setting `clearance`.
---@param vehicle nadir.Vehicle
---@return number speed in m/s
function flying.wanted_climb(vehicle)
  local settings = vehicle.settings
  local climb = vehicle.controls.lift * settings.climb_speed
  if climb < 0 then
    return math.max(climb, -settings.landing_speed - ground_gap(vehicle, LOOK_DOWN) / 3)
  elseif is_moving(vehicle) then
    return math.max(climb, 2 * (settings.clearance - ground_gap(vehicle, settings.clearance)))
  end
  return climb
end

---Asks a vehicle's flight controller for accelerations, which are in the hull's own frame.
---@param vehicle nadir.Vehicle
---@param linear nadir.Vec3 in m/s^2
---@param angular nadir.Vec3 in rad/s^2
function flying.accelerate(vehicle, linear, angular)
  local body = vehicle.body
  local axes, inertia = body.inertia_rotation, body.inertia
  -- Euler's equations, about the principal axes. The cross product cancels the gyroscopic torque.
  local spin = (body.rotation * axes):inverse() * body.angular_velocity --[[@as nadir.Vec3]]
  local torque = inertia * (axes:inverse() * angular) + spin:cross(inertia * spin)
  vehicle.flight:demand(linear * body.mass, axes * torque)
end

return flying
