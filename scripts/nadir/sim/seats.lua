-- A vehicle's seats. The player of the character in the seat named "driver" drives the vehicle.
--
-- The simulation knows which body a character sits on. A seat only remembers who last took it, so
-- it stays right through a snapshot's restore, or a direct call of `character:stand`.

local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"
local vehicle_fields = require "nadir.sim.vehicle_fields"
local vehicle_parts = require "nadir.sim.vehicle_parts"

---@class nadir.internal.Seat: nadir.Seat
---@field record nadir.internal.ClassRecord the vehicle's
---@field rider nadir.Character? the character that last took it
---@field rider_has_class boolean?
---@field is_dropped boolean? whether it has been destroyed, or a reload has removed it
local Seat = { __name = "seat" }

local seats = {}

local methods = {}

---@param seat nadir.internal.Seat
---@return nadir.Character?
local function occupant_of(seat)
  local rider = seat.rider
  return rider and rider.valid and rider.seat == seat.body and rider or nil
end

function Seat.__index(seat, key)
  if key == "occupant" then
    return occupant_of(seat)
  elseif key == "valid" then
    return not seat.is_dropped and seat.body.valid
  end
  return methods[key]
end

function Seat.__tostring(seat)
  return ("seat '%s'"):format(seat.name)
end

---@param character nadir.Character
---@return boolean whether it was spawned from a class. Reading `player` from any other is an error
local function has_class(character)
  return (pcall(function()
    return character.player
  end))
end

---Gives a vehicle the player of its driver, or its own back once the driver has gone.
---@param record nadir.internal.ClassRecord
function seats.lend_player(record)
  local instance, driver = record.instance, record.driver_seat and occupant_of(record.driver_seat)
  local player = driver and record.driver_seat.rider_has_class and driver.player
  if player then
    record.own_player = record.own_player or { instance.player }
    instance.player = player
  elseif record.own_player then
    instance.player, record.own_player = record.own_player[1], nil
    if record.was_steered and instance.valid then
      instance:drive {}
    end
    record.was_steered = false
  end
end

---@param seat any
---@param where string
local function check_usable(seat, where)
  if getmetatable(seat) ~= Seat then
    check.fail(where, "must be called on a seat, with a colon (seat:%s(...))", where)
  elseif not seat.valid then
    check.fail(where, "the seat has been destroyed (check .valid first)")
  end
  check.writable(where)
end

---@param seat nadir.internal.Seat
---@param character nadir.Character
local function sit(seat, character)
  character:sit(seat.body, { position = seat.at, rotation = seat.rotation })
end

---@param seat nadir.internal.Seat
---@return nadir.Character?
local function leave(seat)
  local character = occupant_of(seat)
  if not (character and character:stand { position = seat.exit }) then
    return nil
  end
  seats.lend_player(seat.record)
  return character
end

methods.enter = native.api_function(function(seat, character)
  check_usable(seat, "enter")
  check.type("enter", "the argument", character, "character")
  local occupant = occupant_of(seat)
  if occupant and occupant ~= character then
    check.fail("enter", "the seat is taken (check .occupant first)")
  end
  sit(seat, character)
  for _, other in pairs(seat.record.seats) do
    other.rider = other.rider ~= character and other.rider or nil
  end
  seat.rider, seat.rider_has_class = character, has_class(character)
  seats.lend_player(seat.record)
end)

methods.leave = native.api_function(function(seat)
  check_usable(seat, "leave")
  return leave(seat)
end)

methods.destroy = native.api_function(function(seat)
  check_usable(seat, "destroy")
  leave(seat)
  seat.is_dropped = true
end)

---Makes a vehicle's seats match its class. An occupant moves with its seat, or leaves if that goes.
---@param record nadir.internal.ClassRecord
---@param vehicle_class table
function seats.apply_class(record, vehicle_class)
  local written, before, now = vehicle_fields.get(vehicle_class, "seats"), record.seats or {}, {}
  for key, fields in pairs(written or {}) do
    local seat = before[key] or setmetatable({ name = key, record = record }, Seat)
    local body, at = vehicle_parts.body_of(record, fields.part), core.vec3(fields.at or { 0, 0, 0 })
    local occupant, rotation = occupant_of(seat), fields.rotation or core.quat.identity
    local has_moved = seat.body ~= body or seat.at ~= at or seat.rotation ~= rotation
    seat.vehicle, seat.body, seat.at, seat.rotation = record.instance, body, at, rotation
    seat.exit, now[key] = fields.exit and core.vec3(fields.exit), seat
    if occupant and has_moved and body.valid then
      sit(seat, occupant)
    end
  end
  for key, old in pairs(before) do
    if not now[key] and old.valid then
      old:destroy()
    end
  end
  record.seats, record.driver_seat = written and now, now.driver
  vehicle_fields.publish(record, "seats", written and check.merge(now))
end

return seats
