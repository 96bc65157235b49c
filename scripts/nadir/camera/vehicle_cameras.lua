-- Remembers the camera that each vehicle class names.

local camera_setup = require "nadir.camera.camera_setup"
local check = require "nadir.util.check"
local native = require "nadir.native"
local vehicle = require "nadir.sim.vehicle"

local vehicle_cameras = {}

---@type table<table, nadir.internal.CameraSetup?> by class
local setups = setmetatable({}, { __mode = "k" })

---Gives a new class the camera that it names, or else its parent's.
---@param modules nadir.internal.ModuleSet
---@param new_class table
---@return table new_class
function vehicle_cameras.inherit(modules, new_class)
  local written = rawget(new_class, "camera")
  if written == nil then
    setups[new_class] = setups[new_class.parent]
  elseif written then
    check.type("vehicle", "camera", written, "string or table")
    setups[new_class] = camera_setup.read(modules, written, "vehicle")
  end
  return new_class
end

---@param target any
---@return nadir.internal.CameraSetup? setup nil unless it is a vehicle whose class names a camera
function vehicle_cameras.of(target)
  return setups[vehicle.class_of(target)]
end

---@param target any
---@return nadir.Vehicle? vehicle the one that a character sits on, if that names a camera
function vehicle_cameras.ridden_by(target)
  ---@type any A script's own field may hide the character's `seat`.
  local body = native.type(target) == "character" and target.seat
  local owner = native.type(body) == "body" and body.owner --[[@as any]]
  return vehicle_cameras.of(owner) and owner.valid and owner or nil
end

return vehicle_cameras
