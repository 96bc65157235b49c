-- Reads the `camera` field of a level or a planet, and remembers each planet's.

local camera = require "nadir.camera.camera"
local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local core = require "nadir.core"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

---A camera mode with its settings.
---@class nadir.internal.CameraSetup
---@field mode table
---@field blend_time number seconds that a blend to this camera takes
---@field written any the value that the script gave

local camera_setup = {}

local BLEND_TIME = 0.8 -- seconds, unless the settings give one

---A short name such as "chase" means the module "cameras.chase", if there is one.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param reference any
---@return table
local function find_mode(modules, where, reference)
  if type(reference) == "string" then
    local short = "cameras." .. reference
    reference = modules:locate(short) and short or reference
    if not modules:locate(reference) then
      check.fail(where, "camera: there is no module '%s' or '%s'", reference, short)
    end
  end
  return (class.resolve(modules, "camera", where, reference))
end

---Checks a setting against its name and its default.
---@param name string
---@param value any
---@param default any
---@return string|false expected what the value must be, or false if it is fine
local function check_setting(name, value, default)
  if native.type(default) == "vec3" then
    local is_vector, vector = pcall(core.vec3, value)
    return not is_vector and "a vec3 or {x, y, z}"
      or name == "up" and vector:length() == 0 and "a direction"
  end
  local is_bad_fov = name == "fov_deg" and type(value) == "number" and (value < 1 or value > 179)
  return name == "rotation" and value and native.type(value) ~= "quat" and "a quat"
    or is_bad_fov and "from 1 to 179"
    or type(default) == "number" and default > 0 and value < 0 and "0 or more"
end

---@param modules nadir.internal.ModuleSet
---@param written any a mode, its name, or a table of `mode`, `blend_time` and settings of that mode
---@param where string
---@return nadir.internal.CameraSetup?
function camera_setup.read(modules, written, where)
  if type(written) ~= "table" or class.is_class(written) then
    local mode = written ~= nil and find_mode(modules, where, written)
    return mode and { mode = mode, blend_time = BLEND_TIME, written = written } or nil
  elseif written.mode == nil then
    check.fail(where, 'camera: needs a mode, such as camera = { mode = "top_down" }')
  end
  local base, types =
    find_mode(modules, where, written.mode), { mode = true, blend_time = "number" }
  for name, value in pairs(base.settings) do
    local kind = native.type(value)
    types[name] = kind == "vec3" and "vec3 or table" or kind == "number" and kind or true
  end
  check.fields(where .. ": camera", written, types)
  for name, value in pairs(written) do
    local expected =
      check_setting(name, value, name == "blend_time" and BLEND_TIME or base.settings[name])
    if expected then
      check.fail(where, "camera: %s must be %s", name, expected)
    end
  end

  -- The settings are read from the script's table each time, so a script can change them in play.
  local mode = camera.define(modules, { extends = base })
  mode.settings = setmetatable({}, {
    __index = function(_, name)
      return written[name] == nil and base.settings[name] or written[name]
    end,
  })
  return { mode = mode, blend_time = written.blend_time or BLEND_TIME, written = written }
end

---Gives a world's table of each planet's camera. A checkpoint saves it, so a failed reload or a
---rewind puts the cameras back.
camera_setup.of_planets = world_storage.slot(function()
  ---@type table<nadir.Planet|false, nadir.internal.CameraSetup?>
  return setmetatable({}, { __mode = "k" })
end)

return camera_setup
