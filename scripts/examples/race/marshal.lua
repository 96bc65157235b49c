-- The rules of the race: checkpoints that must be passed in order, lap times, and respawning any
-- vehicle that leaves the road or gets stuck.

local circuit = require "race.circuit"
local nadir = require "nadir"

---One racer's progress.
---@class race.Entry
---@field vehicle nadir.Vehicle
---@field lane number metres to the right of the road's middle
---@field mark integer the index of the line's mark that is nearest to the vehicle
---@field checkpoint integer the number of the next checkpoint to pass
---@field lap_start number? the world's time when the vehicle last crossed the finish line
---@field laps number[] the time of each finished lap, in seconds
---@field astray number how many seconds the vehicle has been off the road or stuck
---@field rescues integer how many times the vehicle has been respawned
---@field magnetic number|boolean the class's own `hover.magnetic`, which applies on plain road

local marshal = {}

-- Each checkpoint's place, as a fraction of the line's marks. The first is the finish line.
local CHECKPOINTS = { 0.42, 0.62, 0.8, 0.06, 0.2 }
local RESCUE_DELAY = 1.5 -- s that a vehicle may be off the road or stuck before it is respawned

---Returns the index of the mark at a checkpoint.
---@param line race.Mark[]
---@param number integer
---@return integer
function marshal.mark_of(line, number)
  return math.floor(CHECKPOINTS[number] * #line)
end

---Moves a racer on to its next checkpoint. At the finish line, ends one lap and starts another.
---@param entry race.Entry
---@param time number
local function pass_checkpoint(entry, time)
  if entry.checkpoint == 1 then
    entry.laps[#entry.laps + 1] = entry.lap_start and time - entry.lap_start
    entry.lap_start = time
  end
  entry.checkpoint = entry.checkpoint % #CHECKPOINTS + 1
end

---Creates an arch and a sensor at each checkpoint, and the handler that records who passes them.
---@param world nadir.World
---@param line race.Mark[]
---@param entries race.Entry[]
function marshal.build(world, line, entries)
  local half_width, number_of_sensor = circuit.WIDTH / 2 + 0.5, {}
  local post = nadir.box(0.6, 9, 0.6)
  local arch = nadir.compound {
    { shape = post, position = { -half_width, 3.5, 0 } },
    { shape = post, position = { half_width, 3.5, 0 } },
    { shape = nadir.box(2 * half_width + 0.6, 1, 0.6), position = { 0, 8.5, 0 } },
  }
  for number = 1, #CHECKPOINTS do
    local mark = line[marshal.mark_of(line, number)]
    local fields = { type = "static", position = mark.position, rotation = mark.rotation }
    fields.shape, fields.layer, fields.color =
      arch, "scenery", number == 1 and "#ffffff" or "#f2c230"
    world:body(fields)
    fields.shape, fields.sensor, fields.name =
      nadir.box(2 * half_width, 30, 1), true, "checkpoint " .. number
    number_of_sensor[world:body(fields)] = number
  end
  world:on("enter", function(event)
    for _, entry in ipairs(entries) do
      if
        entry.vehicle.body == event.body and number_of_sensor[event.sensor] == entry.checkpoint
      then
        pass_checkpoint(entry, world.time)
      end
    end
  end)
end

---Respawns a racer at the last checkpoint that it passed, or else at the start, and repairs it.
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

---Tracks one racer along the line, and respawns it if need be. Call this in each tick. It also
---makes every class magnetic in the loop, and none at the jump.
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
  if entry.astray > RESCUE_DELAY then
    marshal.rescue(line, entry)
  end
end

return marshal
