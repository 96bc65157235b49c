-- A camera that looks down on its target from along the target's up. It moves lower to stay under
-- any ground that is in the way, such as another planet.
-- In a level: camera = { mode = "top_down", height = 18 }

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

-- The camera keeps up with a target that turns at up to TURN_SPEED rad/s. Behind a faster one, it
-- turns at that speed, or at CATCH_UP rad/s for each radian that it lags if that is more.
local TURN_SPEED, CATCH_UP = 2, 2.5
local FAR_BEHIND = 0.5 -- the cosine of a lag of 60 degrees
local TELEPORT_DISTANCE = 3 -- m that the target moves in a frame, beyond what its speed explains

---Returns the first ground on the line from `from` along `move`, or up to `clearance` beyond it.
---@param self nadir.Camera
---@param target nadir.Member
---@param from nadir.Vec3
---@param move nadir.Vec3
---@return nadir.Hit?
local function hit_ground(self, target, from, move)
  local length, filter =
    move:length() + self.settings.clearance, { layers = "ground", ignore = target }
  return self.world:raycast(from, move:normalized(target.up), length, filter)
end

---Returns how far the camera can be from the target along `up`, in metres.
---@param self nadir.Camera
---@param target nadir.Member
---@param up nadir.Vec3
---@return number
local function room_above(self, target, up)
  local settings = self.settings
  local ceiling = hit_ground(self, target, target.position + up, up * settings.height)
  return math.min(
    ceiling and ceiling.distance + 1 - settings.clearance or math.huge,
    settings.height
  )
end

local TopDown = nadir.camera {
  settings = {
    height = 18, -- m above the target
    stiffness = 8, -- 1/s: how quickly the camera matches the turning of the target's up
    clearance = 0.4, -- m that the camera keeps from ground that is in the way
    fov_deg = 50,
  },

  update = function(self, target, dt)
    if not target then
      return
    end
    local settings = self.settings
    self:turn_to(target, dt)
    local up = self.rotation * vec3(0, 0, 1)
    -- `reach` is the present height above the target. It eases toward the room that there will be
    -- once the camera has finished turning, and shrinks at once if there is less on the way.
    local goal = room_above(self, target, target.up)
    local decay = math.exp(-settings.stiffness / 2 * dt)
    self.reach = goal + ((self.reach or goal) - goal) * decay
    -- A camera that is far behind may look through the edge that its target has gone round, since
    -- it is about to come round that edge too.
    local move = target.position + up * self.reach - self.position
    if up:dot(target.up) > FAR_BEHIND or hit_ground(self, target, self.position, move) then
      self.reach = math.min(self.reach, room_above(self, target, up))
    end
    self.position, self.fov_deg = target.position + up * self.reach, settings.fov_deg
  end,
}

---@param turn nadir.Vec3 a rotation vector: the axis, times the angle in radians
---@return nadir.Quat
local function rotation_of(turn)
  return quat.axis_angle(turn:normalized { 0, 1, 0 }, turn:length())
end

---Turns the camera to look down along the target's up. It takes the shortest rotation, so a
---planet's poles need no special case.
---
---This is a critically damped alpha-beta filter: `self.spin`, the camera's angular velocity,
---predicts the next rotation, and the error corrects both. That smooths the edges between a
---planet's faces, and leaves no lag in a steady run. To catch up as a run starts, the camera
---briefly turns up to 13.5% (e^-2) faster than the target. Round a tight bend, such as a disc's
---rim, it falls behind and swings after the target.
---@param self nadir.Camera
---@param target nadir.Member
---@param dt number
function TopDown.turn_to(self, target, dt)
  local rotation = self.spin and rotation_of(self.spin * dt) * self.rotation
    or quat.look(-target.up, target.forward)
  local camera_up = rotation * vec3(0, 0, 1)
  local travel = self.last_position and self.last_position:distance(target.position) or math.huge
  local teleported = travel > TELEPORT_DISTANCE + 2 * target.velocity:length() * dt
  self.last_position = target.position
  -- Snap in the first frame, or after a teleport that leaves the camera over 45 degrees off.
  if not self.aim or teleported and camera_up:dot(target.up) < 0.7 then
    self.rotation, self.spin = quat.between(camera_up, target.up) * rotation, vec3(0, 0, 0)
    self.aim, self.reach = target.up, nil
    return
  elseif dt <= 0 then
    return
  end
  -- The filter follows `aim`, which is the target's up with a limit on how fast it turns.
  local lag = math.atan(self.aim:cross(target.up):length(), self.aim:dot(target.up))
  local step = math.max(TURN_SPEED, CATCH_UP * lag) * dt
  local up = lag <= step and target.up
    or quat.identity:slerp(quat.between(self.aim, target.up), step / lag) * self.aim
  self.aim = up
  local error_turn, decay = camera_up:cross(up), math.exp(-self.settings.stiffness * dt)
  self.rotation = rotation_of(error_turn * (1 - decay * decay)) * rotation
  self.spin = self.spin - camera_up * self.spin:dot(camera_up) + error_turn * ((1 - decay) ^ 2 / dt)
end

return TopDown
