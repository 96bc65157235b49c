-- A camera that the user flies with the keyboard and mouse. It moves in real time, even in a pause.

local core = require "nadir.core"

local quat, vec3 = core.quat, core.vec3

---@class nadir.internal.FreeCamera
---@field position nadir.Vec3
---@field rotation nadir.Quat
---@field fov_deg number
---@field up nadir.Vec3 the axis of yaw: opposite to gravity at the point where the camera started
---@field speed number in m/s
local FreeCamera = {}
FreeCamera.__index = FreeCamera

FreeCamera.HELP =
  "Free camera    W A S D Q E: move    Right drag, arrows: look    Wheel: speed    F9: back"

local DEFAULT_SPEED, MIN_SPEED, MAX_SPEED = 10, 0.1, 1000 -- In m/s.
local SPRINT_FACTOR = 4 -- Multiplies the speed while left Shift is held.
local WHEEL_FACTOR = 1.3 -- Multiplies the speed for each notch of the wheel.
local DRAG_TURN_RATE = math.rad(0.2) -- In radians for each UI unit that the cursor moves.
local KEY_TURN_RATE = math.rad(100) -- In radians per second.
-- The sine of the steepest pitch, about 87 degrees. It stops the camera from turning upside down.
local MAX_PITCH_SINE = 0.999

---@param start nadir.internal.RenderState the camera to start from
---@param world nadir.World
---@return nadir.internal.FreeCamera
function FreeCamera.new(start, world)
  -- Where there is no gravity, the starting camera's own up is used.
  local up = (-world:gravity_at(start.position)):normalized(start.rotation * { 0, 1, 0 })
  return setmetatable({
    position = start.position,
    rotation = start.rotation,
    fov_deg = start.fov_deg,
    up = up,
    speed = DEFAULT_SPEED,
  }, FreeCamera)
end

---@param right number the change of yaw, in radians
---@param down number the change of pitch, in radians
function FreeCamera:turn(right, down)
  local function pitch_sine(rotation)
    return math.abs((rotation * { 0, 0, 1 }):dot(self.up))
  end
  local yawed = quat.axis_angle(self.up, -right) * self.rotation
  local pitched = yawed * quat.axis_angle({ 1, 0, 0 }, -down)
  -- A camera that started beyond the limit may still pitch back towards the horizon.
  if pitch_sine(pitched) < math.max(MAX_PITCH_SINE, pitch_sine(yawed)) then
    self.rotation = pitched
  else
    self.rotation = yawed
  end
end

---Turns the camera as the mouse is dragged.
---@param right number how far the cursor has moved, in UI units
---@param down number
function FreeCamera:drag(right, down)
  self:turn(right * DRAG_TURN_RATE, down * DRAG_TURN_RATE)
end

---Changes the camera's speed as the wheel is turned.
---@param notches number
function FreeCamera:scroll(notches)
  self.speed = math.min(math.max(self.speed * WHEEL_FACTOR ^ notches, MIN_SPEED), MAX_SPEED)
end

---Turns and moves the camera for one frame.
---@param held table<string, boolean> whether each key is held down
---@param seconds number real time since the previous frame
function FreeCamera:fly(held, seconds)
  local function axis(positive_key, negative_key)
    return (held[positive_key] and 1 or 0) - (held[negative_key] and 1 or 0)
  end
  local angle = KEY_TURN_RATE * seconds
  self:turn(axis("right", "left") * angle, axis("down", "up") * angle)
  local direction = self.rotation * vec3(axis("d", "a"), 0, axis("s", "w"))
    + self.up * axis("e", "q")
  local speed = self.speed * (held.left_shift and SPRINT_FACTOR or 1)
  self.position = self.position + direction * (speed * seconds)
end

return FreeCamera
