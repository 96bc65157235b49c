-- Camera-relative movement: turns the actions "move_x" and "move_y" into a direction along the
-- ground, so that pushing the stick forward moves a character up the screen. See player.lua.

local nadir = require "nadir"

local vec3 = nadir.vec3

---What `steering.direction` remembers between ticks. It starts as an empty table.
---@class characters.Steering
---@field ahead nadir.Vec3? the direction in which pushing the stick forward moves the character
---@field slip nadir.Vec3? the cosine (x) and sine (y) of the angle from up the screen to `ahead`

local steering = {}

-- The ground's normal and the forward direction along it, in the space of a camera that looks down
-- at 45 degrees. Every other view of the ground is treated as a rotation of this one.
local REFERENCE_NORMAL, REFERENCE_AHEAD = vec3(0, 1, 1):normalized(), vec3(0, 1, -1):normalized()
local NO_SLIP = vec3(1, 0, 0)
-- The ground counts as hidden when its normal is over 120 degrees from the reference normal.
local HIDDEN_COSINE = -0.5
local RECOVERY_RATE = 3 -- 1/s: how quickly the stick realigns once the ground is visible again

---Returns the direction along the ground that leads up the screen.
---@param view nadir.Quat the camera's rotation
---@param up nadir.Vec3 the ground's normal
---@return nadir.Vec3 ahead
---@return number facing the cosine of the angle between `up` and the reference normal
local function screen_forward(view, up)
  local normal, along = view * REFERENCE_NORMAL, view * REFERENCE_AHEAD
  local facing = normal:dot(up)
  -- Rotates `along` by the shortest rotation from `normal` to `up`. The formula is multiplied
  -- through by 1 + facing, to avoid dividing by zero when the two are opposite.
  local rotated = along * (1 + facing) - (normal + up) * along:dot(up)
  return rotated:normalized(along), facing
end

---Returns the direction in which the player wants to move. On the far side of a planet, "up the
---screen" flips about as the character moves, so there the previous direction is kept.
---@param memory characters.Steering
---@param character nadir.Character
---@param input nadir.Input
---@param dt number
---@return nadir.Vec3 move the value to give as `move` to `character:drive`
---@return nadir.Vec3 ahead the direction along the ground in which the camera faces
function steering.direction(memory, character, input, dt)
  local up, forward, view = character.up, character.forward, input:view()
  local last = memory.ahead or forward
  local ahead = (last - up * last:dot(up)):normalized(forward)
  if view then
    local screen, facing = screen_forward(view, up)
    local left, slip = up:cross(screen), memory.slip or NO_SLIP
    if facing < HIDDEN_COSINE then
      slip = vec3(ahead:dot(screen), ahead:dot(left), 0)
    else
      slip = slip:lerp(NO_SLIP, math.min(RECOVERY_RATE * dt, 1)):normalized(NO_SLIP)
      ahead = screen * slip.x + left * slip.y
    end
    memory.slip = slip
  end
  memory.ahead = ahead
  return ahead * input:value "move_y" + ahead:cross(up) * input:value "move_x", ahead
end

return steering
