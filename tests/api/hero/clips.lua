-- The hero's clips. Each gives a pose for a phase from 0 to 1: a rotation for each bone that is
-- turned, and `hips`, the position of the pelvis. Angles are in degrees.
--
-- The legs are placed by inverse kinematics, so a foot that is on the ground does not slide.

local bones = require "hero.bones"
local nadir = require "nadir"

local quat, vec3 = nadir.quat, nadir.vec3

local SIDES = { "left_", "right_" }
local SIGNS = { left_ = 1, right_ = -1 }
local ANKLE_HEIGHT, LEG_BONE = bones.left_foot.position.y, bones.left_shin.offset:length()
local TOE, HEEL = 0.15, -0.08 -- m ahead of the ankle: the points that a foot rolls about

-- A positive pitch leans an upright bone forward, and swings a hanging one back. A positive roll
-- lifts the left side, and a positive yaw turns to the left.
local function angles(pitch, roll, yaw)
  return quat.axis_angle({ 0, 1, 0 }, math.rad(yaw or 0))
    * quat.axis_angle({ 1, 0, 0 }, math.rad(pitch))
    * quat.axis_angle({ 0, 0, 1 }, math.rad(roll or 0))
end

local function wave(phase)
  return math.sin(2 * math.pi * phase)
end

local function ease(t)
  t = math.min(math.max(t, 0), 1)
  return t * t * (3 - 2 * t)
end

local function mix(a, b, t)
  return a + (b - a) * t
end

-- Starts a pose. The pelvis and the chest share the lean, and the head looks nearly level.
local function trunk(hips, lean, twist, roll)
  twist, roll = twist or 0, roll or 0
  return {
    hips = vec3(hips),
    pelvis = angles(lean * 0.6, roll, -twist),
    chest = angles(lean * 0.4, -roll, 2.2 * twist),
    head = angles(-lean * 0.75, 0, -1.2 * twist),
  }
end

-- Swings an arm forward and out from the side, and bends its elbow.
local function set_arm(pose, side, forward, out, bend)
  pose[side .. "upper_arm"] = angles(-forward, SIGNS[side] * out)
  pose[side .. "forearm"] = angles(-bend)
end

-- Swings a leg forward and out from the pelvis, bends its knee, and points its toe.
local function set_leg(pose, side, forward, out, bend, toe)
  pose[side .. "thigh"] = angles(-forward, SIGNS[side] * out)
  pose[side .. "shin"], pose[side .. "foot"] = angles(bend), angles(toe)
end

-- Bends a leg so that its ankle is at a point, or as near as it reaches, and pitches its foot.
local function place_foot(pose, side, ankle, pitch)
  local hip = pose.hips + pose.pelvis * bones[side .. "thigh"].offset
  local reach = ankle - hip
  local half_bend = math.deg(math.acos(math.min(reach:length() / (2 * LEG_BONE), 1)))
  local swing = math.deg(math.atan(-reach.z, -reach.y))
  local out = math.deg(math.asin(reach.x / reach:length()))
  local thigh, shin = angles(swing, out) * angles(-half_bend), angles(2 * half_bend)
  pose[side .. "thigh"], pose[side .. "shin"] = pose.pelvis:inverse() * thigh, shin
  pose[side .. "foot"] = (thigh * shin):inverse() * angles(pitch or 0)
end

-- Stands both feet flat, `apart` from the middle, with the left one `ahead` and the right behind.
local function stand(pose, apart, ahead)
  for _, side in ipairs(SIDES) do
    place_foot(pose, side, vec3(SIGNS[side] * apart, ANKLE_HEIGHT, SIGNS[side] * ahead))
  end
end

-- Returns the ankle and the pitch of a foot that is a fraction `t` through its time on the ground.
-- It lands on the heel, and leaves from the toe.
local function planted_foot(gait, x, t)
  local z = gait.front - t * gait.contact * gait.speed * gait.seconds
  local pitch = gait.push * ease((t - 0.45) / 0.7) - gait.strike * ease(1 - t / 0.3)
  local pivot = pitch > 0 and TOE or HEEL
  return vec3(x, 0, z + pivot) + angles(pitch) * vec3(0, ANKLE_HEIGHT, -pivot), pitch
end

-- The same for any phase of a foot's cycle. In the air it follows a Bézier curve, which kicks up
-- behind and reaches out in front.
local function moving_foot(gait, x, phase)
  if phase <= gait.contact then
    return planted_foot(gait, x, phase / gait.contact)
  end
  local t = (phase - gait.contact) / (1 - gait.contact)
  local from, from_pitch = planted_foot(gait, x, 1)
  local to, to_pitch = planted_foot(gait, x, 0)
  local kick = from + vec3(0, gait.kick, -gait.overshoot)
  local reach = to + vec3(0, gait.lift, gait.overshoot)
  local s = 1 - t
  local ankle = from * s ^ 3 + kick * (3 * s * s * t) + reach * (3 * s * t * t) + to * t ^ 3
  return ankle, mix(from_pitch, to_pitch, ease(t)) + 330 * gait.kick * s * s * t
end

-- Makes a clip of two steps. In every gait the left foot is in the middle of its time on the ground
-- at phase 0, so that gaits can be blended.
--   speed      m/s over the ground
--   contact    the fraction of the cycle that a foot is on the ground for
--   front      how far ahead of the hips a foot lands
--   bounce     how far the hips rise above `height` when a foot is under them
local function gait_clip(name, gait)
  local function pose_at(phase)
    local bounce = gait.bounce * wave(2 * phase + 0.25)
    local hips = { 0.012 * wave(phase + 0.25), gait.height + bounce, gait.shift or 0 }
    local pose = trunk(hips, gait.lean, -gait.twist * wave(phase), 2 * wave(phase + 0.25))
    for i, side in ipairs(SIDES) do
      local own = phase + (i - 1) / 2
      place_foot(
        pose,
        side,
        moving_foot(gait, SIGNS[side] * (gait.apart or 0.09), (own + gait.contact / 2) % 1)
      )
      local swing = wave(own)
      set_arm(pose, side, gait.arm + gait.swing * swing, 11, gait.elbow + gait.swing * 0.3 * swing)
    end
    return pose
  end
  return { name = name, seconds = gait.seconds, keys = 32, pose_at = pose_at }
end

-- The gaits' speeds are those that characters/animator.lua assumes.
-- stylua: ignore
local clips = {
  gait_clip("walk", {
    speed = 1.6, seconds = 0.9, contact = 0.55, front = 0.33, height = 0.895, bounce = 0.022,
    strike = 18, push = 50, kick = 0.08, lift = 0.04, overshoot = 0.08,
    lean = 4, twist = 5, arm = 2, swing = 24, elbow = 20,
  }),
  gait_clip("run", {
    speed = 6, seconds = 0.6, contact = 0.22, front = 0.28, height = 0.885, bounce = -0.04,
    strike = 8, push = 55, kick = 0.62, lift = 0.3, overshoot = 0.4,
    lean = 15, twist = 9, arm = 0, swing = 50, elbow = 85,
  }),
  gait_clip("sprint", {
    speed = 9, seconds = 0.5, contact = 0.19, front = 0.28, height = 0.865, bounce = -0.035,
    strike = 0, push = 65, kick = 0.78, lift = 0.45, overshoot = 0.5,
    lean = 27, twist = 11, arm = 12, swing = 68, elbow = 88,
  }),
  gait_clip("crouch_walk", {
    speed = 2.5, seconds = 0.55, contact = 0.45, front = 0.27, height = 0.45, bounce = -0.012,
    strike = 10, push = 45, kick = 0.1, lift = 0.1, overshoot = 0.1, shift = -0.24, apart = 0.15,
    lean = 72, twist = 4, arm = 55, swing = 22, elbow = 85,
  }),
}

local function add(name, seconds, keys, pose_at)
  clips[#clips + 1] = { name = name, seconds = seconds, keys = keys, pose_at = pose_at }
end

add("idle", 3, 12, function(phase)
  local breath = wave(phase)
  local pose = trunk({ 0, 0.915 + 0.006 * breath, 0 }, 2 - 1.5 * breath)
  stand(pose, 0.14, 0.03)
  for _, side in ipairs(SIDES) do
    set_arm(pose, side, -3, 10 + 1.5 * wave(phase - 0.1), 16 + 3 * breath)
  end
  return pose
end)

add("crouch", 3, 8, function(phase)
  local pose = trunk({ 0, 0.4 + 0.006 * wave(phase), -0.24 }, 64 - 2 * wave(phase))
  stand(pose, 0.19, 0.06)
  for _, side in ipairs(SIDES) do
    set_arm(pose, side, 60, 20, 75)
  end
  return pose
end)

add("jump", 0.35, 8, function(phase)
  local t = ease(phase * 1.4)
  local pose = trunk({ 0, 0.93, 0 }, mix(10, 2, t), 8 * t)
  set_leg(pose, "left_", mix(25, 80, t), 3, mix(45, 105, t), 20)
  set_leg(pose, "right_", mix(0, -16, t), 3, mix(15, 38, t), 40)
  set_arm(pose, "left_", mix(0, -45, t), 22, 50)
  set_arm(pose, "right_", mix(50, 140, t), 14, mix(70, 35, t))
  return pose
end)

add("fall", 0.8, 8, function(phase)
  local pose = trunk({ 0, 0.93, 0 }, 6)
  pose.head = angles(10)
  for i, side in ipairs(SIDES) do
    local flail = wave(phase + i / 2)
    set_leg(pose, side, 24 + 12 * SIGNS[side] + 8 * flail, 8, 42 + 10 * flail, 20)
    set_arm(pose, side, 10 - 14 * flail, 80 + 8 * wave(2 * phase), 35)
  end
  return pose
end)

add("sit", 1, 0, function()
  local pose = trunk({ 0, 0.32, -0.1 }, -4)
  for _, side in ipairs(SIDES) do
    place_foot(pose, side, vec3(SIGNS[side] * 0.2, ANKLE_HEIGHT + 0.02, 0.52), -15)
    set_arm(pose, side, 42, 2, 42)
  end
  return pose
end)

add("swim_idle", 1.6, 12, function(phase)
  local pose = trunk({ 0, 0.95 + 0.02 * wave(2 * phase), -0.05 }, 12)
  for i, side in ipairs(SIDES) do
    set_leg(pose, side, 32 + 20 * wave(phase + i / 2), 10, 55 + 30 * wave(phase + i / 2 + 0.2), 30)
    set_arm(pose, side, 35 + 25 * wave(phase), 55 - 12 * wave(phase), 35)
  end
  return pose
end)

add("swim", 1, 24, function(phase)
  local pose = { hips = vec3(0, 1.22, -0.35), chest = angles(-8), head = angles(-45) }
  pose.pelvis = angles(74) * angles(0, 0, 16 * wave(phase))
  for i, side in ipairs(SIDES) do
    local own = phase + i / 2
    set_leg(
      pose,
      side,
      4 + 16 * wave(2 * phase + i / 2),
      3,
      22 + 16 * wave(2 * phase + i / 2 + 0.25),
      55
    )
    set_arm(pose, side, 180 - 360 * own, 16, 30 + 22 * wave(own))
  end
  return pose
end)

-- The rest are for the shipped moves, and have their names.

add("slide", 1, 0, function()
  local pose = trunk({ 0, 0.24, 0.05 }, -48, -6)
  place_foot(pose, "left_", vec3(0.12, ANKLE_HEIGHT + 0.03, 0.86), -55)
  place_foot(pose, "right_", vec3(-0.14, ANKLE_HEIGHT, 0.55), -10)
  set_arm(pose, "left_", -55, 30, 15)
  set_arm(pose, "right_", 35, 40, 60)
  return pose
end)

local function hang(phase)
  local pose = trunk({ 0, 0.93, 0.08 }, 3)
  pose.head = angles(-18)
  for i, side in ipairs(SIDES) do
    set_leg(
      pose,
      side,
      16 + 12 * SIGNS[side] + 3 * wave(phase + i / 2),
      3,
      40 + 18 * SIGNS[side],
      25
    )
    set_arm(pose, side, 150, 8, 18)
  end
  return pose
end
add("ledge_grab", 2, 8, hang)
add("grapple_swing", 2, 8, hang)

add("ladder", 0.5, 12, function(phase)
  local pose = trunk({ 0, 0.93, -0.06 }, 6)
  pose.head = angles(-20)
  for i, side in ipairs(SIDES) do
    local step = wave(phase + i / 2)
    place_foot(pose, side, vec3(SIGNS[side] * 0.13, 0.34 + 0.2 * step, 0.17))
    set_arm(pose, side, 100 - 38 * step, 8, 58 + 30 * step)
  end
  return pose
end)

add("ground_pound", 1, 0, function()
  local pose = trunk({ 0, 0.42, -0.15 }, 18)
  for _, side in ipairs(SIDES) do
    set_leg(pose, side, 115, 14, 115, 15)
    set_arm(pose, side, 20, 115, 50)
  end
  return pose
end)

add("rail_grind", 1.2, 8, function(phase)
  local pose = trunk({ 0, 0.74, -0.03 }, 22, 16, 3 * wave(phase))
  stand(pose, 0.02, 0.28)
  for _, side in ipairs(SIDES) do
    set_arm(pose, side, 5, 72 + 10 * SIGNS[side] * wave(phase), 20)
  end
  return pose
end)

return clips
