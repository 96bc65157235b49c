-- A camera that is flown by hand, in real time, whatever play is doing.

local core = require "nadir.core"

local quat, vec3 = core.quat, core.vec3

---@class nadir.internal.FreeCamera
---@field position nadir.Vec3
---@field rotation nadir.Quat
---@field fov_deg number
---@field up nadir.Vec3
---@field speed number
local FreeCamera = {}
FreeCamera.__index = FreeCamera

FreeCamera.KEYS =
  "Free camera    W A S D Q E: move    Right drag, arrows: look    Wheel: speed    F9: back"

local SPEED, SPRINT, WHEEL = 10, 4, 1.3 -- m/s, and factors
local DRAG_TURN, KEY_TURN = math.rad(0.2), math.rad(100) -- for each pixel, and each second
local STEEPEST = 0.999 -- The cosine between its sight and its up.

---@param shown nadir.internal.Shown where it starts
---@param world nadir.World
---@return nadir.internal.FreeCamera
function FreeCamera.new(shown, world)
  local up = (-world:gravity_at(shown.position)):normalized(shown.rotation * { 0, 1, 0 })
  local fields = {
    position = shown.position,
    rotation = shown.rotation,
    fov_deg = shown.fov_deg,
    up = up,
    speed = SPEED,
  }
  return setmetatable(fields, FreeCamera)
end

---@param right number radians
---@param down number
function FreeCamera:turn(right, down)
  local turned = quat.axis_angle(self.up, -right) * self.rotation
  local pitched = turned * quat.axis_angle({ 1, 0, 0 }, -down)
  local function steepness(rotation)
    return math.abs((rotation * { 0, 0, 1 }):dot(self.up))
  end
  self.rotation = steepness(pitched) < math.max(STEEPEST, steepness(turned)) and pitched or turned
end

---@param right number pixels
---@param down number
function FreeCamera:drag(right, down)
  self:turn(right * DRAG_TURN, down * DRAG_TURN)
end

---@param notches number
function FreeCamera:scroll(notches)
  self.speed = math.min(math.max(self.speed * WHEEL ^ notches, 0.1), 1000)
end

---@param down table<string, boolean> keys
---@param seconds number
function FreeCamera:fly(down, seconds)
  local function axis(positive, negative)
    return (down[positive] and 1 or 0) - (down[negative] and 1 or 0)
  end
  self:turn(axis("right", "left") * KEY_TURN * seconds, axis("down", "up") * KEY_TURN * seconds)
  local way = self.rotation * vec3(axis("d", "a"), 0, axis("s", "w")) + self.up * axis("e", "q")
  self.position = self.position + way * (self.speed * (down.left_shift and SPRINT or 1) * seconds)
end

return FreeCamera
