-- `nadir.ragdoll`: a human figure of eleven bodies, which hangs limp or holds a pose.

local assembly = require "nadir.sim.assembly"
local check = require "nadir.util.check"
local core = require "nadir.core"
local limp = require "nadir.scenery.limp"
local native = require "nadir.native"
local ragdoll_rig = require "nadir.scenery.ragdoll_rig"
local skeleton = require "nadir.scenery.skeleton"

local vec3, quat = core.vec3, core.quat

local FIELDS = {
  name = "string",
  position = true,
  rotation = "quat",
  velocity = true,
  height = "number",
  mass = "number",
  color = "string or vec3 or table",
  layer = "string",
  pose = "table",
  strength = "number",
  character = "character",
  visual = "model",
  bones = "table",
}

local UP, EARTH_GRAVITY = vec3(0, 1, 0), 9.81
-- A joint's friction, as a fraction of its `load`. Without it the limbs would swing on and on.
local JOINT_FRICTION = 0.05
-- The friction follows the weight, but never falls below what it is at this gravity, in m/s^2.
local LEAST_GRAVITY = 0.5
local ROLLING_RESISTANCE = 0.25 -- Flesh gives way, so a limb does not roll like a pipe.
local GIVE = 0.03 -- rad: how far a joint of strength 1 yields under its `load`
local POSE_TIME = 0.1 -- s: the time constant with which a joint closes on its target
local MOST_STRENGTH = 100
-- The seconds that a character's model takes to go from its clip to the ragdoll's pose, and back.
local FALL_FADE, GET_UP_FADE = 0.15, 0.4

---@type table<string, nadir.internal.BoneJoint>
local JOINTS = {}
---@type table<string, string> the type of each joint's entry in a pose
local POSE_FIELDS = {}
for i = 2, #skeleton.bones do
  local joint = skeleton.bones[i].joint --[[@as nadir.internal.BoneJoint]]
  JOINTS[joint.name], POSE_FIELDS[joint.name] = joint, joint.bend_deg and "number" or "quat"
end

---Returns the settings that drive a joint to its part of a pose.
---@param self nadir.internal.Ragdoll
---@param joint nadir.internal.BoneJoint
---@param pose nadir.RagdollPose
---@param strength number
---@return table
local function drive_settings(self, joint, pose, strength)
  local stiffness = strength * joint.load * self.load_scale / GIVE
  local settings = { spring_stiffness = stiffness, spring_damper = stiffness * POSE_TIME }
  if joint.bend_deg then
    local angle = pose[joint.name] or 0
    settings.spring_target = math.min(math.max(angle, 0), math.rad(joint.bend_deg))
  else
    settings.target_rotation = pose[joint.name] or quat.identity
  end
  return settings
end

---@param where string
---@param pose any
---@param strength any
local function check_drive(where, pose, strength)
  check.fields(where .. ": pose", pose, POSE_FIELDS)
  check.type(where, "strength", strength, "number")
  check.range(where, "strength", strength, 0, MOST_STRENGTH)
end

---@param where string
---@param self any
local function check_self(where, self)
  if native.type(self) ~= "ragdoll" then
    check.fail(where, "call it on a ragdoll with a colon, as in ragdoll:%s()", where)
  elseif not self.valid then
    check.fail(where, "the ragdoll has been destroyed")
  end
end

---@class nadir.internal.Ragdoll: nadir.Ragdoll
---@field before_limp { visible: boolean, scripted: boolean } how its character was
---@field package rig nadir.internal.RigBone[]? the bones of the model that it drives, if any
---@field package load_scale number its joints' loads, over those of the standard skeleton
---@field package placement nadir.internal.RagdollPlacement
local Ragdoll = {}

---@return nadir.RagdollPose
function Ragdoll:pose()
  check_self("pose", self)
  local pose = {}
  for name, bone_joint in pairs(JOINTS) do
    local joint = self.joints[name]
    if joint.valid then
      pose[name] = bone_joint.bend_deg and joint.position or joint.rotation
    end
  end
  return pose
end

---@param pose nadir.RagdollPose?
---@param strength number?
function Ragdoll:hold(pose, strength)
  check_self("hold", self)
  pose, strength = pose or self:pose(), strength or 1
  check_drive("hold", pose, strength)
  for name, bone_joint in pairs(JOINTS) do
    local joint = self.joints[name]
    local settings = joint.valid and drive_settings(self, bone_joint, pose, strength) or {}
    for key, value in pairs(settings) do
      joint[key] = value
    end
  end
end

function Ragdoll:relax()
  check_self("relax", self)
  self:hold({}, 0)
end

function Ragdoll:get_up()
  check_self("get_up", self)
  if not self.character then
    check.fail("get_up", "the ragdoll was not made from a character")
  end
  self:destroy()
end

function Ragdoll:destroy()
  limp.finish(self)
  if self.rig and self.valid and self.character and self.character.valid then
    ragdoll_rig.release(self.rig, self.character.body, GET_UP_FADE)
  end
  assembly.destroy(self --[[@as nadir.internal.Assembly]])
end

local METATABLE = assembly.metatable("ragdoll", Ragdoll)

---Where a ragdoll is made. This is read from the world once, so that a reload does not move it.
---@class nadir.internal.RagdollPlacement
---@field position nadir.Vec3
---@field rotation nadir.Quat
---@field velocity nadir.Vec3
---@field gravity number

---@param world nadir.World
---@param fields table
---@return nadir.internal.RagdollPlacement
local function find_placement(world, fields)
  local position = vec3(fields.position or { 0, 0, 0 })
  local gravity = world:gravity_at(position)
  return {
    position = position,
    rotation = fields.rotation or quat.between(UP, (-gravity):normalized(UP)),
    velocity = vec3(fields.velocity or { 0, 0, 0 }),
    gravity = math.max(gravity:length(), LEAST_GRAVITY),
  }
end

---@param self nadir.internal.Ragdoll
---@param joint nadir.internal.BoneJoint
---@param scale number
---@return table fields for `world:joint`, apart from the bodies and the drive
local function joint_fields(self, joint, scale)
  local place = self.placement
  local fields = {
    anchor = place.position + place.rotation * (joint.anchor * scale),
    axis = place.rotation * joint.axis,
    friction = JOINT_FRICTION * joint.load * self.load_scale,
  }
  if joint.bend_deg then
    fields.type, fields.min, fields.max = "hinge", 0, math.rad(joint.bend_deg)
  else
    fields.type, fields.max = "ball", math.rad(joint.cone_deg)
    fields.twist_min, fields.twist_max = -math.rad(joint.twist_deg), math.rad(joint.twist_deg)
    fields.cone_axis = joint.cone_axis and place.rotation * joint.cone_axis
  end
  return fields
end

---@param self nadir.internal.Ragdoll
---@param fields table with every default filled in
local function add_parts(self, fields)
  local place, scale = self.placement, fields.height / skeleton.HEIGHT
  local parts = self --[[@as nadir.internal.Assembly]]
  self.load_scale = fields.mass / skeleton.MASS * scale * place.gravity / EARTH_GRAVITY
  for _, bone in ipairs(skeleton.bones) do
    local mass = bone.share * fields.mass
    local moment = mass * skeleton.moment(bone, scale)
    local body = assembly.add_body(parts, bone.name, {
      shape = skeleton.shape(bone, scale),
      mass = mass,
      inertia = { moment, moment, moment },
      position = place.position + place.rotation * (bone.center * scale),
      rotation = place.rotation,
      velocity = place.velocity,
      rolling_resistance = ROLLING_RESISTANCE,
      color = fields.color,
      layer = fields.layer,
      visible = not self.rig or fields.visual ~= nil and not bone.joint,
      visual = not bone.joint and fields.visual or nil,
    })
    self.bodies[bone.name] = body
    local joint = bone.joint
    if joint then
      local settings = check.merge(
        joint_fields(self, joint, scale),
        drive_settings(self, joint, fields.pose, fields.strength)
      )
      settings.a, settings.b = self.bodies[joint.parent], body
      self.joints[joint.name] = assembly.add_joint(parts, joint.name, settings)
    end
  end
end

---@param world nadir.World
---@param character nadir.Character
---@return table fields the defaults of a ragdoll that stands in for the character
local function fields_of(world, character)
  if character.world ~= world then
    check.fail("ragdoll", "character must not belong to another world")
  end
  return {
    position = character.position,
    rotation = character.rotation,
    velocity = character.velocity,
    height = character.metrics.height,
    mass = character.mass,
    color = character.color,
    layer = character.layer,
  }
end

---@param fields table
---@return nadir.internal.RigBone[]? rig nil if there is no model that the ragdoll can drive
local function find_rig(fields)
  local model = fields.visual or fields.character and fields.character.body.visual
  local rig = native.type(model) == "model" and ragdoll_rig.find(model, fields.bones) or nil
  if not rig and (fields.visual or fields.bones) then
    check.fail(
      "ragdoll",
      native.type(model) == "model"
          and "the model's bones were not found: name its pelvis and thighs in 'bones'"
        or "bones needs a model, as its visual or its character's"
    )
  end
  return rig
end

return native.api_function(function(world, given)
  check.type("ragdoll", "the first argument", world, "world")
  given = given == nil and {} or given
  check.fields("ragdoll", given, FIELDS)
  local character = given.character
  local fields = check.merge(character and fields_of(world, character), given)
  fields.height = check.range("ragdoll", "height", fields.height or 1.8, 0.1, 100)
  fields.mass = check.range("ragdoll", "mass", fields.mass or 70, 0.001, 1e9)
  fields.pose, fields.strength = fields.pose or {}, fields.strength or fields.pose and 1 or 0
  check_drive("ragdoll", fields.pose, fields.strength)
  local rig = find_rig(fields)

  local position = given.position ~= nil
    and assembly.check_vector("ragdoll", "position", given.position)
  local velocity = given.velocity ~= nil
    and assembly.check_vector("ragdoll", "velocity", given.velocity)
  local layout = { position, velocity, given.rotation or false, fields.height }
  return assembly.declare(world, METATABLE, fields.name, layout, function(self, is_new)
    if is_new and character and not character.body.collidable then
      check.fail("ragdoll", "the character is limp already, or its body is not collidable")
    end
    if is_new or self.is_rearranged then
      self.placement = find_placement(world, fields)
    end
    self.rig = rig
    add_parts(self, fields)
    if is_new and character then
      limp.begin(self, character, rig ~= nil and not fields.visual)
    end
    if rig and fields.visual then
      ragdoll_rig.attach(rig, self.bodies.pelvis, self, fields.height / skeleton.HEIGHT, 0)
    elseif rig and not character.body.collidable then -- It may have got up before a reload.
      ragdoll_rig.attach(rig, character.body, self, fields.height / skeleton.HEIGHT, FALL_FADE)
    end
  end)
end)
