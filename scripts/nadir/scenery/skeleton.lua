-- The parts and joints of a ragdoll that stands with its feet at the origin, and faces -Z.
--
-- Lengths are for a height of 1.8 m. The shares of the mass are about those of an adult. The arms
-- are a little heavier, since a chest that lies on a very light arm wobbles for a long time.

local core = require "nadir.core"

local vec3, quat = core.vec3, core.quat

---A capsule, and its joint to an earlier part.
---@class nadir.internal.Bone
---@field name string
---@field share number its fraction of the mass
---@field center nadir.Vec3
---@field radius number
---@field length number the capsule's whole length
---@field is_level boolean? whether the capsule lies along X, and not along Y
---@field foot nadir.Vec3? the centre of a foot that is fixed to it, from its own centre
---@field joint nadir.internal.BoneJoint?

---@class nadir.internal.BoneJoint
---@field name string
---@field parent string
---@field anchor nadir.Vec3
---@field axis nadir.Vec3 a hinge's axis, or the direction of the bone from a ball joint
---@field bend_deg number? a hinge's range, from straight
---@field cone_axis nadir.Vec3? the middle of a ball joint's range, if that is not `axis`
---@field cone_deg number?
---@field twist_deg number?
---@field load number the torque, in N·m, that it carries in a hard pose at 70 kg and 1.8 m

local skeleton = { HEIGHT = 1.8, MASS = 70 }

-- The point between the hip joints, from the centre of the pelvis.
skeleton.HIPS = vec3(0, -0.07, 0)

local UP, DOWN, RIGHT = vec3(0, 1, 0), vec3(0, -1, 0), vec3(1, 0, 0)
local FOOT_SIZE = vec3(0.1, 0.07, 0.26)
local INERTIA_FACTOR = 2
local ALONG_X = quat.between(UP, RIGHT)

---@type nadir.internal.Bone[]
skeleton.bones = {
  {
    name = "pelvis",
    share = 0.16,
    center = vec3(0, 1, 0),
    radius = 0.11,
    length = 0.34,
    is_level = true,
  },
  {
    name = "chest",
    share = 0.3,
    center = vec3(0, 1.31, 0),
    radius = 0.15,
    length = 0.46,
    joint = {
      name = "waist",
      parent = "pelvis",
      anchor = vec3(0, 1.1, 0),
      axis = UP,
      cone_axis = vec3(0, 1, -0.25),
      cone_deg = 35,
      twist_deg = 30,
      load = 120,
    },
  },
  {
    name = "head",
    share = 0.08,
    center = vec3(0, 1.675, 0),
    radius = 0.1,
    length = 0.25,
    joint = {
      name = "neck",
      parent = "chest",
      anchor = vec3(0, 1.55, 0),
      axis = UP,
      cone_deg = 40,
      twist_deg = 60,
      load = 30,
    },
  },
}

for sign = -1, 1, 2 do
  local prefix = sign < 0 and "left_" or "right_"
  local arm, leg = sign * 0.23, sign * 0.095
  for _, bone in ipairs {
    {
      name = "upper_arm",
      share = 0.04,
      center = vec3(arm, 1.325, 0),
      radius = 0.05,
      length = 0.37,
      joint = {
        name = "shoulder",
        parent = "chest",
        anchor = vec3(arm, 1.46, 0),
        axis = DOWN,
        cone_axis = vec3(sign, -0.5, -0.7),
        cone_deg = 90,
        twist_deg = 70,
        load = 15,
      },
    },
    {
      name = "forearm",
      share = 0.03,
      center = vec3(arm, 0.99, 0),
      radius = 0.045,
      length = 0.42,
      joint = {
        name = "elbow",
        parent = prefix .. "upper_arm",
        anchor = vec3(arm, 1.17, 0),
        axis = RIGHT,
        bend_deg = 140,
        load = 8,
      },
    },
    {
      name = "thigh",
      share = 0.1,
      center = vec3(leg, 0.715, 0),
      radius = 0.075,
      length = 0.51,
      joint = {
        name = "hip",
        parent = "pelvis",
        anchor = vec3(leg, 0.93, 0),
        axis = DOWN,
        cone_axis = vec3(sign * 0.25, -1, -0.8),
        cone_deg = 60,
        twist_deg = 35,
        load = 120,
      },
    },
    {
      name = "shin",
      share = 0.06,
      center = vec3(leg, 0.28, 0),
      radius = 0.055,
      length = 0.5,
      foot = vec3(0, -0.245, -0.04),
      joint = {
        name = "knee",
        parent = prefix .. "thigh",
        anchor = vec3(leg, 0.5, -0.04), -- Forward of the weight, so that a limp knee buckles.
        axis = -RIGHT,
        bend_deg = 140,
        load = 120,
      },
    },
  } do
    bone.name, bone.joint.name = prefix .. bone.name, prefix .. bone.joint.name
    table.insert(skeleton.bones, bone)
  end
end

---Returns a bone's moment of inertia about every axis, for each kilogram. A real limb is far easier
---to twist than this, and a blow would wrench it past its limit before the joint could answer.
---@param bone nadir.internal.Bone
---@param scale number the ragdoll's height over `skeleton.HEIGHT`
---@return number
function skeleton.moment(bone, scale)
  return INERTIA_FACTOR
    * (bone.length * bone.length / 12 + bone.radius * bone.radius / 4)
    * scale
    * scale
end

---@param bone nadir.internal.Bone
---@param scale number the ragdoll's height over `skeleton.HEIGHT`
---@return nadir.Shape shape in the axes of the standing ragdoll
function skeleton.shape(bone, scale)
  local capsule = core.capsule(bone.radius * scale, bone.length * scale)
  if bone.foot then
    local foot = { shape = core.box(FOOT_SIZE * scale), position = bone.foot * scale }
    return core.compound { { shape = capsule }, foot }
  end
  return bone.is_level and core.compound { { shape = capsule, rotation = ALONG_X } } or capsule
end

return skeleton
