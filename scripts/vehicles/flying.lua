-- What the drone and the spaceship share: finding the ground, and steering by a flight controller.

local flying = {}

local RESTING_GAP = 0.1 -- m: a hull that is nearer than this to the ground has landed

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
function flying.ground_gap(vehicle, range)
  local depth = -vehicle.body.shape.min.y
  local hit =
    vehicle.world:raycast(vehicle.position, -vehicle.up, depth + range, { ignore = vehicle })
  return hit and hit.distance - depth or range
end

---Returns whether gravity is holding a vehicle on the ground, so that its thrusters can rest.
---@param vehicle nadir.Vehicle
---@return boolean
function flying.has_landed(vehicle)
  return vehicle.gravity:dot(vehicle.up) < 0
    and flying.ground_gap(vehicle, RESTING_GAP) < RESTING_GAP
end

---Asks a vehicle's flight controller for accelerations, which are in the hull's own frame.
---@param vehicle nadir.Vehicle
---@param linear nadir.Vec3 in m/s^2
---@param angular nadir.Vec3 in rad/s^2
function flying.accelerate(vehicle, linear, angular)
  local body = vehicle.body
  local axes = body.inertia_rotation
  vehicle.flight:demand(linear * body.mass, axes * (body.inertia * (axes:inverse() * angular)))
end

return flying
