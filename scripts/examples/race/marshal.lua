-- The rules of a race: checkpoints in order, lap times, and putting back whoever comes off.

local circuit = require "race.circuit"
local nadir = require "nadir"

---@class race.Entry
---@field vehicle nadir.Vehicle
---@field lane number metres to the right of the middle
---@field mark integer of the line, that it is nearest
---@field checkpoint integer the next that it must pass
---@field lap_start number? the time when it last crossed the line
---@field laps number[] their times
---@field astray number seconds that it has been off the road, or stuck
---@field rescues integer
---@field magnetic number|boolean as its class has it

local marshal = {}

-- Shares of the way through the line's marks. The first is the finish.
local CHECKPOINTS = { 0.42, 0.62, 0.8, 0.06, 0.2 }
local PATIENCE = 1.5 -- s

---@param line race.Mark[]
---@param number integer
---@return integer
function marshal.mark_of(line, number)
  return math.floor(CHECKPOINTS[number] * #line)
end

---@param entry race.Entry
---@param time number
local function pass_checkpoint(entry, time)
  if entry.checkpoint == 1 then
    entry.laps[#entry.laps + 1] = entry.lap_start and time - entry.lap_start
    entry.lap_start = time
  end
  entry.checkpoint = entry.checkpoint % #CHECKPOINTS + 1
end

---Puts up the gates, and watches them.
---@param world nadir.World
---@param line race.Mark[]
---@param entries race.Entry[]
function marshal.build(world, line, entries)
  local half, numbers = circuit.WIDTH / 2 + 0.5, {}
  local post = nadir.box(0.6, 9, 0.6)
  local arch = nadir.compound {
    { shape = post, position = { -half, 3.5, 0 } },
    { shape = post, position = { half, 3.5, 0 } },
    { shape = nadir.box(2 * half + 0.6, 1, 0.6), position = { 0, 8.5, 0 } },
  }
  for number = 1, #CHECKPOINTS do
    local mark = line[marshal.mark_of(line, number)]
    local fields = { type = "static", position = mark.position, rotation = mark.rotation }
    fields.shape, fields.layer, fields.color =
      arch, "scenery", number == 1 and "#ffffff" or "#f2c230"
    world:body(fields)
    fields.shape, fields.sensor, fields.name =
      nadir.box(2 * half, 30, 1), true, "checkpoint " .. number
    numbers[world:body(fields)] = number
  end
  world:on("enter", function(event)
    for _, entry in ipairs(entries) do
      if entry.vehicle.body == event.body and numbers[event.sensor] == entry.checkpoint then
        pass_checkpoint(entry, world.time)
      end
    end
  end)
end

---Puts it back at the last checkpoint that it passed, as good as new.
---@param line race.Mark[]
---@param entry race.Entry
function marshal.rescue(line, entry)
  local passed = entry.lap_start and (entry.checkpoint - 2) % #CHECKPOINTS + 1
  entry.mark = passed and marshal.mark_of(line, passed) or marshal.mark_of(line, 1) - 4
  local vehicle, mark = entry.vehicle, line[entry.mark]
  vehicle.position, vehicle.rotation =
    mark.position + mark.rotation * { entry.lane, 2, 0 }, mark.rotation
  vehicle.velocity, vehicle.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
  vehicle:repair()
  entry.astray, entry.rescues = 0, entry.rescues + 1
end

---The loop is magnetic for every class, and the jump for none.
---@param line race.Mark[]
---@param entry race.Entry
---@param dt number
function marshal.watch(line, entry, dt)
  local vehicle = entry.vehicle
  entry.mark = circuit.follow(line, math.min(entry.mark, #line), vehicle.position)
  local mark = line[entry.mark]
  vehicle.hover.magnetic = mark.section == "loop" or mark.section == "road" and entry.magnetic
  local offset = mark.rotation:inverse() * (vehicle.position - mark.position)
  local is_off = offset.y < -2 or offset:length() > circuit.WIDTH
  local is_stuck = not vehicle.player and vehicle.velocity:length() < 1
  entry.astray = (is_off or is_stuck) and entry.astray + dt or 0
  if entry.astray > PATIENCE then
    marshal.rescue(line, entry)
  end
end

return marshal
