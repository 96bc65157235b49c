-- The path that the view takes in a blend: a swing round the target, with detours that keep it out
-- of the ground.
--
-- In each frame, the rest of the path is checked. If ground is in the way, the smallest detour that
-- clears it is added. A detour grows from nothing and fades by the end of the blend, so the view
-- never jumps. It too is a swing round the target, which therefore stays in view.

local core = require "nadir.core"

local vec3, quat = core.vec3, core.quat

---@class nadir.internal.CameraPath
---@field center nadir.Vec3 the point that the view swings round
---@field rotation nadir.Quat the view's rotation at the start
---@field axis nadir.Vec3 the axis of the swing, in the frame of that rotation
---@field angle number the whole swing, in radians
---@field from nadir.Vec3 the offset from the centre at the start, in the view's own frame
---@field to nadir.Vec3 the same at the end
---@field detours nadir.internal.CameraDetour[]

---@class nadir.internal.CameraDetour
---@field start number the eased fraction of the blend at which it begins
---@field peak nadir.Vec3 its pitch and yaw in radians, and the logarithm of its scale of distance

---Where the view was a frame ago, which is where a detour can begin.
---@class nadir.internal.CameraProgress
---@field blend number
---@field position nadir.Vec3

local camera_path = {}

-- The shape that is kept out of the ground. It holds the corners of the near plane, and is a little
-- smaller than the room that any shipped mode keeps.
local PROBE = core.sphere(0.15)
-- A whole path is checked as this many straight pieces.
local PIECES = 24
-- A detour is made this many times larger if that works too, to leave room for the target to move.
local MARGIN = 1.3

-- The detours to try, smallest first.
local CANDIDATES = {}
for _, size in ipairs { 0.06, 0.12, 0.2, 0.32, 0.5, 0.75, 1.1, 1.6 } do
  -- stylua: ignore
  for _, direction in ipairs {
    { 0, 0, 1 }, { 0, 0, -1 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 1, 0, 0 },
    { -1, 1, 1 }, { -1, -1, 1 }, { 1, 1, 1 }, { 1, -1, 1 },
    { -1, 1, -1 }, { -1, -1, -1 }, { 1, 1, -1 }, { 1, -1, -1 },
  } do
    CANDIDATES[#CANDIDATES + 1] = vec3(direction):normalized() * size
  end
end

---Smoothstep, by which a blend starts and ends gently.
---@param blend number from 0 to 1
---@return number
function camera_path.ease(blend)
  return blend * blend * (3 - 2 * blend)
end

---@param path nadir.internal.CameraPath
---@param blend number from 0 to 1
---@return nadir.Vec3 position
---@return nadir.Quat rotation
function camera_path.pose(path, blend)
  local fraction = camera_path.ease(blend)
  local rotation = path.rotation * quat.axis_angle(path.axis, path.angle * fraction)
  local offset = path.from:lerp(path.to, fraction)
  for _, detour in ipairs(path.detours) do
    local along = math.max(fraction - detour.start, 0) / (1 - detour.start)
    local pitch, yaw, zoom = (detour.peak * (4 * along * (1 - along))):unpack()
    local turn = vec3(pitch, yaw, 0)
    rotation = rotation * quat.axis_angle(turn:normalized { 0, 1, 0 }, turn:length())
    offset = offset * math.exp(zoom)
  end
  return path.center + rotation * offset, rotation
end

---@param world nadir.World
---@param ground table the query's filter
---@param from nadir.Vec3
---@param to nadir.Vec3
---@return nadir.Hit?
local function cast(world, ground, from, to)
  return world:shapecast(PROBE, from, (to - from):normalized { 0, 1, 0 }, from:distance(to), ground)
end

---Adds a detour to the path if it needs one, and if one works.
---@param path nadir.internal.CameraPath
---@param world nadir.World
---@param ground table the query's filter
---@param last nadir.internal.CameraProgress
---@param blend number
local function add_detour(path, world, ground, last, blend)
  local pieces = math.ceil((1 - blend) * PIECES)
  -- Piece 0 is this frame's move, and the others are what is left of the path.
  local function end_of(piece)
    return piece < 0 and last.position
      or (camera_path.pose(path, blend + (1 - blend) * piece / pieces))
  end
  local function first_blocked_piece(first, final)
    local from = end_of(first - 1)
    for piece = first, final do
      local to = end_of(piece)
      if cast(world, ground, from, to) then
        return piece
      end
      from = to
    end
  end
  local blocked = first_blocked_piece(0, pieces)
  if not blocked then
    return
  end
  local detour = { start = camera_path.ease(last.blend) }
  local function clears(peak)
    detour.peak = peak
    -- Most candidates fail where the path did, so that piece is tried first.
    return not first_blocked_piece(blocked, blocked) and not first_blocked_piece(0, pieces)
  end
  table.insert(path.detours, detour)
  for _, peak in ipairs(CANDIDATES) do
    if clears(peak) then
      detour.peak = clears(peak * MARGIN) and peak * MARGIN or peak
      return
    end
  end
  table.remove(path.detours)
end

---Returns the pose at `blend`, as `pose` does, but first steers the path round any ground.
---@param path nadir.internal.CameraPath
---@param world nadir.World
---@param last nadir.internal.CameraProgress
---@param blend number less than 1
---@return nadir.Vec3 position
---@return nadir.Quat rotation
function camera_path.steer(path, world, last, blend)
  -- No detour avoids a body that one of the two cameras is itself inside.
  local ground = { layers = "ground", ignore = {} }
  for side = 0, 1 do
    for _, body in ipairs(world:overlap(PROBE, (camera_path.pose(path, side)), ground)) do
      table.insert(ground.ignore, body)
    end
  end
  if camera_path.ease(last.blend) < 1 then -- Rounding can make it 1, which leaves no time.
    add_detour(path, world, ground, last, blend)
  end
  return camera_path.pose(path, blend)
end

return camera_path
