-- Turns a stick into a direction on the ground, as it looks on the screen.

local nadir = require "nadir"

local vec3 = nadir.vec3

---What `steering.direction` remembers between ticks. It starts as an empty table.
---@class characters.Steering
---@field ahead nadir.Vec3? where pushing the stick forward leads
---@field slip nadir.Vec3? the cosine and sine of how far that is turned from the screen's way

local steering = {}

-- A camera that looks down at 45 degrees sees ground with this normal, and this way along it.
local SEEN_NORMAL, SEEN_AHEAD = vec3(0, 1, 1):normalized(), vec3(0, 1, -1):normalized()
local NO_SLIP = vec3(1, 0, 0)
local HIDDEN = -0.5 -- The ground faces away from the camera once its normal is this far round.
local RECOVERY = 3 -- 1/s: how quickly the stick comes back to the screen after that

---The way along the ground that leads up the screen, and how squarely the ground faces the camera.
---@param view nadir.Quat
---@param up nadir.Vec3
---@return nadir.Vec3 ahead
---@return number facing
local function up_the_screen(view, up)
  local normal, along = view * SEEN_NORMAL, view * SEEN_AHEAD
  local facing = normal:dot(up)
  -- The shortest turn from that normal to `up` carries the way along with it.
  local carried = along * (1 + facing) - (normal + up) * along:dot(up)
  return carried:normalized(along), facing
end

---On the far side of a planet the screen has no steady meaning, so there the last one is kept.
---@param memory characters.Steering
---@param character nadir.Character
---@param input nadir.Input
---@param dt number
---@return nadir.Vec3 move for `drive`
---@return nadir.Vec3 ahead the way that the camera faces
function steering.direction(memory, character, input, dt)
  local up, forward, view = character.up, character.forward, input:view()
  local last = memory.ahead or forward
  local ahead = (last - up * last:dot(up)):normalized(forward)
  if view then
    local screen, facing = up_the_screen(view, up)
    local left, slip = up:cross(screen), memory.slip or NO_SLIP
    if facing < HIDDEN then
      slip = vec3(ahead:dot(screen), ahead:dot(left), 0)
    else
      slip = slip:lerp(NO_SLIP, math.min(RECOVERY * dt, 1)):normalized(NO_SLIP)
      ahead = screen * slip.x + left * slip.y
    end
    memory.slip = slip
  end
  memory.ahead = ahead
  return ahead * input:value "move_y" + ahead:cross(up) * input:value "move_x", ahead
end

return steering
