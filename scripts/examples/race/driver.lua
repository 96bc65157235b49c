-- A computer driver for any hover class. It has only `drive`, as a player does.

local circuit = require "race.circuit"

local MARGIN = 0.7 -- The share of its grip, brakes and lift that it counts on.
local WARNING = 1.5 -- s before a collision at which it moves over
local JUMP_SPEED = 32 -- m/s: any faster and it lands in the next turn.

---The most that it can be pressed into a dip without its hull touching, in m/s^2.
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

---The speed from which it can still slow down for everything ahead.
---@param vehicle nadir.Vehicle
---@param line race.Mark[]
---@param index integer
---@return number
local function safe_speed(vehicle, line, index)
  local settings, lift = vehicle.settings, spare_lift(vehicle)
  local braking, least, distance = MARGIN * settings.braking, math.huge, 0
  while distance < settings.top_speed * settings.top_speed / braking do
    local mark = line[index]
    local across, dip = math.abs(mark.bend.x), math.max(mark.bend.y, 0)
    local squared = MARGIN / math.max(across / settings.most_grip, dip / lift, 1e-9)
    squared = mark.section == "jump" and JUMP_SPEED * JUMP_SPEED or squared
    least = math.min(least, squared + 2 * braking * distance)
    index, distance = index % #line + 1, distance + mark.length
  end
  return math.sqrt(least)
end

---Where to pass the first thing that it is closing on, and how fast it may go meanwhile.
---@param vehicle nadir.Vehicle
---@param here race.Mark
---@param others nadir.Vehicle[]
---@return number? lane
---@return number limit
local function give_way(vehicle, here, others)
  local to_road, position, soonest = here.rotation:inverse(), vehicle.position, WARNING
  local passing_lane, limit = nil, math.huge
  for _, other in ipairs(others) do
    local offset = to_road * (other.position - position)
    local room = (vehicle.body.shape.max.x + other.body.shape.max.x) + 0.6
    if
      other ~= vehicle
      and offset.z < 0
      and math.abs(offset.x) < room
      and math.abs(offset.y) < 3
    then
      local theirs = -(to_road * other.velocity).z
      local time = (-offset.z - 6) / math.max(vehicle.velocity:length() - theirs, 1)
      if time < soonest then
        -- It passes on the side that it is on already, if the road is wide enough there.
        local side, their_lane =
          offset.x > 0 and -1 or 1, (to_road * (other.position - here.position)).x
        side = side * their_lane + 2 * room > circuit.WIDTH / 2 and -side or side
        soonest, passing_lane = time, their_lane + side * (room + 1)
        limit =
          math.max(theirs + math.sqrt(math.max(-offset.z - 6, 0) * vehicle.settings.braking), 4)
      end
    end
  end
  return passing_lane, limit
end

---Steers for a place up the road, so that its path is an arc through that (pure pursuit).
---@param vehicle nadir.Vehicle
---@param line race.Mark[]
---@param index integer of the mark that it is at
---@param lane number metres to the right of the middle
---@param others nadir.Vehicle[]
return function(vehicle, line, index, lane, others)
  local settings, speed = vehicle.settings, math.max(vehicle.velocity:length(), 1)
  local look = 6 + speed * (0.5 / settings.grip + 1.6 / settings.turn_response)
  local here, mark = line[index], line[circuit.ahead(line, index, look)]
  local passing_lane, limit = give_way(vehicle, here, others)
  local offset = mark.position + mark.rotation * { passing_lane or lane, 0, 0 } - vehicle.position
  local right = vehicle.forward:cross(here.rotation * { 0, 1, 0 }):normalized(vehicle.right)

  -- Grip turns a slide into a curve, so it points further into a turn by the slide that is needed.
  local slide = vehicle.velocity:dot(right) / speed
  local bearing = offset:normalized():dot(right)
  local curve = 2 * (bearing - slide) / offset:length()
  local wanted_slide = -curve * speed / settings.grip
  local turn = curve * speed + (slide - wanted_slide) * settings.turn_response / 3

  local spare = math.min(safe_speed(vehicle, line, index), limit) - speed
  vehicle:drive {
    steer = turn / settings.turn_rate,
    throttle = math.min(math.max(spare, 0), 1),
    brake = math.max(-spare - 0.5, 0) / 2,
    boost = spare > 12,
  }
end
