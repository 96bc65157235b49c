-- Camera modes, and the camera that a play has.

local check = require "nadir.util.check"
local class = require "nadir.sim.class"
local core = require "nadir.core"
local native = require "nadir.native"

local camera = {}

---Implements nadir.camera.
---@param modules nadir.internal.ModuleSet
---@param definition any
---@return table mode
function camera.define(modules, definition)
  local mode = class.define(modules, "camera", definition, { update = "function" }, {})
  check.type("camera", "update", mode.update, "function")
  return mode
end

---@type table<table, table> the mode that each camera was last started in
local started = setmetatable({}, { __mode = "k" })

---A camera with no mode yet. It looks at the origin from above and behind.
---@param world nadir.World
---@return nadir.Camera
function camera.new(world)
  local position = core.vec3(0, 6, 14)
  return {
    world = world,
    position = position,
    rotation = core.quat.look(-position),
    fov_deg = 60,
    settings = {},
  }
end

---@param mode table
---@return string
local function file_of(mode)
  return debug.getinfo(mode.init or mode.update, "S").source
end

---Runs one frame of a mode, and checks what it set.
---@param instance nadir.Camera
---@param mode table
---@param target any
---@param dt number
---@param input nadir.Input
function camera.update(instance, mode, target, dt, input)
  if started[instance] ~= mode then
    setmetatable(instance, { __index = mode })
    instance.settings = mode.settings
    -- After a reload, `init` only adds the fields that are new.
    local old = started[instance]
    local kept = old and file_of(old) == file_of(mode) and check.merge(instance) or {}
    if mode.init then
      mode.init(instance)
    end
    for name, value in native.unordered_next, kept do
      instance[name] = value
    end
    started[instance] = mode
  end
  mode.update(instance, target, dt, input)

  local has_position, position = pcall(core.vec3, instance.position)
  local fov = instance.fov_deg
  local problem = not has_position and "position must be a vec3 or {x, y, z} of finite numbers"
    or native.type(instance.rotation) ~= "quat" and "rotation must be a quat, got " .. native.type(
      instance.rotation
    )
    or not (type(fov) == "number" and fov >= 1 and fov <= 179)
      and "fov_deg must be from 1 to 179, got " .. tostring(fov)
  if problem then
    local source = debug.getinfo(mode.update, "S")
    local format = "%s:%d: camera: after update, self.%s"
    error(format:format(source.short_src, source.linedefined, problem), 0)
  end
  instance.position = position
end

return camera
