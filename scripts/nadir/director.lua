-- Chooses a play's camera: the level's, or that of the planet that its target last landed on, with
-- a blend from one to the next.

local camera = require "nadir.camera"
local check = require "nadir.check"
local class = require "nadir.class"
local core = require "nadir.core"
local modules = require "nadir.modules"
local native = require "nadir.native"

---A camera mode with its settings.
---@class nadir.internal.Shot
---@field mode table
---@field blend_time number
---@field written any what the script gave

---A shot that is running.
---@class nadir.internal.Take
---@field planet nadir.Planet? whose it is; with none, the level's
---@field camera nadir.Camera
---@field shot nadir.internal.Shot?
---@field turn nadir.Quat? from the takes before it, in the last frame
---@field blend number from 0 to 1, over the takes before it

---@class nadir.internal.Director
---@field output nadir.Camera
---@field main nadir.internal.Take the level's
---@field takes nadir.internal.Take[] oldest first
---@field own_pose table? the level's camera's, while `output` shows another
---@field started boolean?
local Director = {}
Director.__index = Director

local director = {}

local BLEND_TIME = 0.8

---A name alone is that of a module in "cameras".
---@param where string
---@param reference any
---@return table
local function find_mode(where, reference)
  if type(reference) == "string" then
    local set, short = modules.current or modules.new(), "cameras." .. reference
    reference = set:locate(short) and short or reference
    if not set:locate(reference) then
      check.fail(where, "camera: there is no module '%s' or '%s'", reference, short)
    end
  end
  return (class.resolve("camera", where, reference))
end

---What a setting should have been, going by its name and its default, if it is not.
---@param name string
---@param value any
---@param usual any
---@return string|false
local function fault_of(name, value, usual)
  if native.type(usual) == "vec3" then
    local is_vector, vector = pcall(core.vec3, value)
    return not is_vector and "a vec3 or {x, y, z}"
      or name == "up" and vector:length() == 0 and "a direction"
  end
  local is_bad_fov = name == "fov_deg" and type(value) == "number" and (value < 1 or value > 179)
  return name == "rotation" and value and native.type(value) ~= "quat" and "a quat"
    or is_bad_fov and "from 1 to 179"
    or type(usual) == "number" and usual > 0 and value < 0 and "0 or more"
end

---@param written any a mode, its name, or a table of `mode`, `blend_time` and settings of that mode
---@param where string?
---@return nadir.internal.Shot?
function director.read_settings(written, where)
  where = where or "planet"
  if type(written) ~= "table" or class.is_class(written) then
    return written ~= nil
        and { mode = find_mode(where, written), blend_time = BLEND_TIME, written = written }
      or nil
  elseif written.mode == nil then
    check.fail(where, 'camera: needs a mode, such as camera = { mode = "top_down" }')
  end
  local base, types = find_mode(where, written.mode), { mode = true, blend_time = "number" }
  for name, value in pairs(base.settings) do
    local kind = native.type(value)
    types[name] = kind == "vec3" and "vec3 or table" or kind == "number" and kind or true
  end
  check.fields(where .. ": camera", written, types)
  for name, value in pairs(written) do
    local fault = fault_of(name, value, name == "blend_time" and BLEND_TIME or base.settings[name])
    if fault then
      check.fail(where, "camera: %s must be %s", name, fault)
    end
  end

  -- The settings are read from the script's table each time, so that it can be changed in play.
  local mode = camera.define { extends = base }
  mode.settings = setmetatable({}, {
    __index = function(_, name)
      return written[name] == nil and base.settings[name] or written[name]
    end,
  })
  return { mode = mode, blend_time = written.blend_time or BLEND_TIME, written = written }
end

---@param output nadir.Camera which the level's own mode runs on too
---@return nadir.internal.Director
function director.new(output)
  local main = { camera = output, blend = 1 }
  return setmetatable({ output = output, main = main, takes = { main } }, Director)
end

---@param target any
---@return boolean landed
---@return nadir.Planet? planet
local function planet_under(target)
  local walker = native.type(target) == "vehicle" and target.hover
    or native.type(target) == "character" and target
  local ground = walker and walker.valid and walker.ground
  if not ground then
    return false
  end
  local field = target.field
  return true, ground.planet or field and field.planet
end

---@param planet nadir.Planet? which has a camera; with none, the level's is taken
function Director:cut_to(planet)
  local takes, output = self.takes, self.output
  local take = planet and { planet = planet, camera = camera.new(output.world) } or self.main
  for i, old in ipairs(takes) do
    -- The level's camera can be in only one place, so what it was blending from is held as it is.
    takes[i] = old == take and { blend = old.blend, camera = check.merge(self.own_pose or output) }
      or old
  end
  if planet then
    take.camera.position, take.camera.rotation = output.position, output.rotation
  end
  take.blend, take.turn = self.started and 0 or 1, nil
  takes[#takes + 1] = take
end

---@param level_shot nadir.internal.Shot
---@param target any
---@param dt number
---@param input nadir.Input
function Director:update(level_shot, target, dt, input)
  local takes, output = self.takes, self.output
  local shots, current = native.hooks(output.world).shots, takes[#takes].planet
  local landed, planet = planet_under(target)
  planet = not landed and current or planet
  planet = planet and planet.valid and shots[planet] and planet or nil
  if planet ~= current then
    self:cut_to(planet)
  end
  self.started = true

  local own = self.own_pose or output
  output.position, output.rotation, output.fov_deg = own.position, own.rotation, own.fov_deg
  for i = #takes, 1, -1 do
    local take = takes[i]
    take.shot = take == self.main and level_shot or shots[take.planet or false] or take.shot
    if take.shot then
      local time = take.shot.blend_time
      take.blend = time > 0 and math.min(take.blend + dt / time, 1) or 1
      camera.update(take.camera, take.shot.mode, target, dt, input)
    end
    if take.blend == 1 then
      table.move(takes, i, #takes + i - 1, 1)
      break
    end
  end
  self:mix(target and target.position or nil)
  output.planet = planet
end

---Part of the way from one rotation to a take's. As the two move, it keeps to the way round that
---it began on, even once that has become the longer.
---@param from nadir.Quat
---@param take nadir.internal.Take
---@param share number
---@return nadir.Quat
local function turn_toward(from, take, share)
  local x, y, z, w = (from:inverse() * take.camera.rotation):unpack()
  local last = take.turn or core.quat.identity
  local sign = x * last.x + y * last.y + z * last.z + w * last.w < 0 and -1 or 1
  take.turn = core.quat.new(sign * x, sign * y, sign * z, sign * w)
  local axis = core.vec3(x, y, z) * sign
  local angle = 2 * math.atan(axis:length(), sign * w)
  return from * core.quat.axis_angle(axis:normalized { 0, 1, 0 }, angle * share)
end

---The camera swings round its target, and so keeps that in view all the way.
---@param center nadir.Vec3?
function Director:mix(center)
  local takes, output = self.takes, self.output
  if #takes == 1 and takes[1] == self.main then
    self.own_pose = nil
    return
  end
  self.own_pose =
    { position = output.position, rotation = output.rotation, fov_deg = output.fov_deg }
  local first = takes[1].camera
  local position, rotation, fov = first.position, first.rotation, first.fov_deg
  center = center or position
  for i = 2, #takes do
    local to, blend = takes[i].camera, takes[i].blend
    local share = blend * blend * (3 - 2 * blend)
    local offset = (rotation:inverse() * (position - center)):lerp(
      to.rotation:inverse() * (to.position - center),
      share
    )
    rotation = turn_toward(rotation, takes[i], share)
    position, fov = center + rotation * offset, fov + (to.fov_deg - fov) * share
  end
  output.position, output.rotation, output.fov_deg = position, rotation, fov
end

return director
