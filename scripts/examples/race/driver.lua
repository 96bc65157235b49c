-- A computer driver for any hover class. Call it in each tick. It controls the vehicle only through
-- `drive`, as a player does.

local circuit = require "race.circuit"

local SAFETY_FACTOR = 0.7 -- The fraction of the vehicle's grip, brakes and lift to rely on.
local AVOID_TIME = 1.5 -- s before a collision at which the driver changes lane
local JUMP_SPEED = 32 -- m/s: a faster jump would land in the next turn.

---Estimates the upward acceleration, in m/s^2, that the vehicle can take in a dip without its hull
---touching. The limit is its thrusters' force, or its spring compressing by a third of the height.
---The estimate is never under 10, so that a damaged vehicle still keeps moving.
---@param vehicle nadir.Vehicle
---@return number
local function spare_lift(vehicle)
  local force, hover = 0, vehicle.hover
  for _, thruster in ipairs(vehicle.thrusters) do
    force = force + (thruster.valid and thruster.max_force * thruster.health or 0)
  end
  local omega = 2 * math.pi * hover.frequency
  return math.max(math.min(force / vehicle.body.mass - 9.81, hover.height * omega * omega / 3), 10)
end

---Returns the highest speed from which the vehicle can still brake for every turn, dip and jump
---ahead. A curve of radius r allows v^2 = a r, and braking at b over a distance d adds 2 b d.
---@param vehicle nadir.Vehicle
---@param line race.Mark[]
---@param index integer
---@return number
local function safe_speed(vehicle, line, index)
  local settings, lift = vehicle.settings, spare_lift(vehicle)
  local braking, lowest_squared, distance = SAFETY_FACTOR * settings.braking, math.huge, 0
  while distance < settings.top_speed * settings.top_speed / braking do
    local mark = line[index]
    local across, dip = math.abs(mark.bend.x), math.max(mark.bend.y, 0)
    local speed_squared = SAFETY_FACTOR / math.max(across / settings.most_grip, dip / lift, 1e-9)
    speed_squared = mark.section == "jump" and JUMP_SPEED * JUMP_SPEED or speed_squared
    lowest_squared = math.min(lowest_squared, speed_squared + 2 * braking * distance)
    index, distance = index % #line + 1, distance + mark.length
  end
  return math.sqrt(lowest_squared)
end

---Finds the vehicle ahead that this one would hit soonest, and chooses a lane in which to pass it.
---@param vehicle nadir.Vehicle
---@param here race.Mark the mark that `vehicle` is at
---@param others nadir.Vehicle[]
---@return number? lane metres to the right of the road's middle; nil if nothing is in the way
---@return number limit the highest speed, in m/s, that is safe until the way is clear
local function plan_overtake(vehicle, here, others)
  local to_road, position, soonest = here.rotation:inverse(), vehicle.position, AVOID_TIME
  local passing_lane, limit = nil, math.huge
  for _, other in ipairs(others) do
    local offset = to_road * (other.position - position)
    local clearance = (vehicle.body.shape.max.x + other.body.shape.max.x) + 0.6
    if
      other ~= vehicle
      and offset.z < 0
      and math.abs(offset.x) < clearance
      and math.abs(offset.y) < 3
    then
      local their_speed = -(to_road * other.velocity).z
      -- The time until the two are 6 m apart, which is the length of the longest hull.
      local time = (-offset.z - 6) / math.max(vehicle.velocity:length() - their_speed, 1)
      if time < soonest then
        -- Pass on the side that the vehicle is already on, if the road is wide enough there.
        local side, their_lane =
          offset.x > 0 and -1 or 1, (to_road * (other.position - here.position)).x
        side = side * their_lane + 2 * clearance > circuit.WIDTH / 2 and -side or side
        soonest, passing_lane = time, their_lane + side * (clearance + 1)
        limit = math.max(
          their_speed + math.sqrt(math.max(-offset.z - 6, 0) * vehicle.settings.braking),
          4
        )
      end
    end
  end
  return passing_lane, limit
end

---Sets the vehicle's controls for one tick. It steers by pure pursuit: along the arc that passes
---through a point some way ahead on the road.
---@param vehicle nadir.Vehicle
---@param line race.Mark[]
---@param index integer the index of the mark that the vehicle is at
---@param lane number metres to the right of the road's middle
---@param others nadir.Vehicle[]
return function(vehicle, line, index, lane, others)
  local settings, speed = vehicle.settings, math.max(vehicle.velocity:length(), 1)
  local look_ahead = 6 + speed * (0.5 / settings.grip + 1.6 / settings.turn_response)
  local here, mark = line[index], line[circuit.ahead(line, index, look_ahead)]
  local passing_lane, limit = plan_overtake(vehicle, here, others)
  local offset = mark.position + mark.rotation * { passing_lane or lane, 0, 0 } - vehicle.position
  local right = vehicle.forward:cross(here.rotation * { 0, 1, 0 }):normalized(vehicle.right)

  -- A hovercraft curves only because grip acts on its sideways slide. So the nose must point into
  -- the turn by the slip angle that gives the wanted curvature.
  local slide = vehicle.velocity:dot(right) / speed
  local bearing = offset:normalized():dot(right)
  local curvature = 2 * (bearing - slide) / offset:length()
  local wanted_slide = -curvature * speed / settings.grip
  local turn = curvature * speed + (slide - wanted_slide) * settings.turn_response / 3

  local speed_error = math.min(safe_speed(vehicle, line, index), limit) - speed
  vehicle:drive {
    steer = turn / settings.turn_rate,
    throttle = math.min(math.max(speed_error, 0), 1),
    brake = math.max(-speed_error - 0.5, 0) / 2,
    boost = speed_error > 12,
  }
end
