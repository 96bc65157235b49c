-- Chooses a play's camera, and blends from one camera to the next.
--
-- The camera is that of the vehicle that the player sits in, or else that of the planet that the
-- player last landed on, or else the level's.

local camera = require "nadir.camera.camera"
local camera_path = require "nadir.camera.camera_path"
local camera_setup = require "nadir.camera.camera_setup"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"
local vehicle = require "nadir.sim.vehicle"
local vehicle_cameras = require "nadir.camera.vehicle_cameras"

---A running camera. Each layer fades in over the layers before it.
---@class nadir.internal.CameraLayer
---@field planet nadir.Planet? the planet that it belongs to; nil for the level's camera
---@field vehicle nadir.Vehicle? the vehicle that it belongs to, which wins over `planet`
---@field camera nadir.Camera
---@field setup nadir.internal.CameraSetup? nil for a pose that is frozen
---@field turn nadir.Quat? the last frame's rotation from the layers before it to this one
---@field blend number how far it has faded in, from 0 to 1
---@field last nadir.internal.CameraProgress? nil in the first frame of its blend
---@field detours nadir.internal.CameraDetour[] what keeps its blend out of the ground

---@class nadir.internal.CameraBlend
---@field output nadir.Camera the blended result, which scripts see as `play.camera`
---@field main nadir.internal.CameraLayer the level's camera
---@field layers nadir.internal.CameraLayer[] oldest first
---@field main_pose table? the pose of the level's camera, while `output` holds a blended one
---@field started boolean? false until the first frame, which cuts instead of blending
local CameraBlend = {}
CameraBlend.__index = CameraBlend

---@param output nadir.Camera the level's own camera mode also runs on this
---@return nadir.internal.CameraBlend
function CameraBlend.new(output)
  local main = { camera = output, blend = 1, detours = {} }
  return setmetatable({ output = output, main = main, layers = { main } }, CameraBlend)
end

---@param target any
---@return boolean landed
---@return nadir.Planet? planet
local function planet_under(target)
  local ground = native.type(target) == "vehicle" and vehicle.ground_under(target)
    or native.type(target) == "character" and target.ground
  if not ground then
    return false
  end
  local field = target.field
  return true, ground.planet or field and field.planet
end

---Starts a blend to another camera.
---@param planet nadir.Planet? a planet that has a camera, or nil for the level's
---@param ridden nadir.Vehicle? a vehicle that has a camera
function CameraBlend:blend_to(planet, ridden)
  local layers, output = self.layers, self.output
  local layer = (planet or ridden)
      and { planet = planet, vehicle = ridden, camera = camera.new(output.world) }
    or self.main
  for i, old in ipairs(layers) do
    -- The level's camera can be only one layer. If it is still fading out, that layer is frozen.
    layers[i] = old == layer
        and {
          blend = old.blend,
          turn = old.turn,
          detours = old.detours,
          camera = check.merge(self.main_pose or output),
        }
      or old
  end
  if layer ~= self.main then
    layer.camera.position, layer.camera.rotation = output.position, output.rotation
  end
  layer.blend, layer.turn, layer.last, layer.detours = self.started and 0 or 1, nil, nil, {}
  layers[#layers + 1] = layer
end

---@param level_setup nadir.internal.CameraSetup
---@param target any
---@param dt number
---@param input nadir.Input
function CameraBlend:update(level_setup, target, dt, input)
  local layers, output = self.layers, self.output
  local setups, current = camera_setup.of_planets(output.world), layers[#layers].planet
  local landed, planet = planet_under(target)
  planet = not landed and current or planet
  planet = planet and planet.valid and setups[planet] and planet or nil
  local ridden = vehicle_cameras.ridden_by(target)
  if ridden ~= layers[#layers].vehicle or not ridden and planet ~= current then
    self:blend_to(planet, ridden)
  end
  self.started = true

  local own = self.main_pose or output
  output.position, output.rotation, output.fov_deg = own.position, own.rotation, own.fov_deg
  for i = #layers, 1, -1 do
    local layer = layers[i]
    local subject = layer.vehicle and layer.vehicle.valid and layer.vehicle or target
    layer.setup = layer == self.main and level_setup
      or vehicle_cameras.of(layer.vehicle)
      or setups[layer.planet or false]
      or layer.setup
    if layer.setup then
      local time = layer.setup.blend_time
      layer.blend = time > 0 and math.min(layer.blend + dt / time, 1) or 1
      camera.update(layer.camera, layer.setup.mode, subject, dt, input)
    end
    if layer.blend == 1 then
      table.move(layers, i, #layers + i - 1, 1)
      break
    end
  end
  self:mix(target and target.position or nil)
  output.planet = not ridden and planet or nil
end

---Returns the rotation from `from` to a layer's, as an axis and an angle. As the two move, it keeps
---the direction that it began with, even once that is the long way round, so that the view does not
---jump.
---@param from nadir.Quat
---@param layer nadir.internal.CameraLayer
---@return nadir.Vec3 axis
---@return number angle
local function turn_toward(from, layer)
  local x, y, z, w = (from:inverse() * layer.camera.rotation):unpack()
  local last = layer.turn or core.quat.identity
  local sign = x * last.x + y * last.y + z * last.z + w * last.w < 0 and -1 or 1
  layer.turn = core.quat.new(sign * x, sign * y, sign * z, sign * w)
  local axis = core.vec3(x, y, z) * sign
  return axis:normalized { 0, 1, 0 }, 2 * math.atan(axis:length(), sign * w)
end

---Blends the layers into `output`. The camera swings round the target, which keeps that in view.
---@param center nadir.Vec3? the target's position
function CameraBlend:mix(center)
  local layers, output = self.layers, self.output
  if #layers == 1 and layers[1] == self.main then
    self.main_pose = nil
    return
  end
  self.main_pose =
    { position = output.position, rotation = output.rotation, fov_deg = output.fov_deg }
  local first = layers[1].camera
  local position, rotation, fov = first.position, first.rotation, first.fov_deg
  center = center or position
  for i = 2, #layers do
    local layer, to = layers[i], layers[i].camera
    local axis, angle = turn_toward(rotation, layer)
    ---@type nadir.internal.CameraPath
    local path = {
      center = center,
      rotation = rotation,
      axis = axis,
      angle = angle,
      from = rotation:inverse() * (position - center),
      to = to.rotation:inverse() * (to.position - center),
      detours = layer.detours,
    }
    if i == #layers then
      local last = layer.last or { blend = 0, position = position }
      position, rotation = camera_path.steer(path, output.world, last, layer.blend)
      layer.last = { blend = layer.blend, position = position }
    else
      position, rotation = camera_path.pose(path, layer.blend)
    end
    fov = fov + (to.fov_deg - fov) * camera_path.ease(layer.blend)
  end
  output.position, output.rotation, output.fov_deg = position, rotation, fov
end

return CameraBlend
