-- Puts the hero's skeleton, mesh and clips together, and returns the contents of its GLB file.

local bones = require "hero.bones"
local clips = require "hero.clips"
local nadir = require "nadir"
local primitives = require "hero.mesh"

local glb = require "glb"()

-- The suit is white, so that a body's colour can tint it.
local MATERIALS = {
  { name = "suit", color = { 1, 1, 1, 1 } },
  { name = "gear", color = { 1, 1, 1, 1 } },
  { name = "glow", color = { 0, 0.1, 0.1, 1 }, emission = { 0.25, 0.9, 1 } },
}

local function add_skin()
  local joints, inverse_binds = {}, {}
  for i, bone in ipairs(bones) do
    local children = {}
    for _, other in ipairs(bones) do
      children[#children + 1] = other.parent == bone and other.index or nil
    end
    joints[i] = glb:add("nodes", {
      name = bone.name,
      translation = { bone.offset:unpack() },
      children = children[1] and children,
    })
    local x, y, z = (-bone.position):unpack()
    local matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1 }
    table.move(matrix, 1, 16, #inverse_binds + 1, inverse_binds)
  end
  return glb:add(
    "skins",
    { joints = joints, inverseBindMatrices = glb:accessor("MAT4", inverse_binds) }
  )
end

local function add_mesh()
  local mesh = { primitives = {} }
  for i, material in ipairs(MATERIALS) do
    local arrays = primitives[material.name]
    mesh.primitives[i] = {
      attributes = {
        POSITION = glb:accessor("VEC3", arrays.positions),
        NORMAL = glb:accessor("VEC3", arrays.normals),
        COLOR_0 = arrays.colors[1] and glb:accessor("VEC4", arrays.colors, "B", true),
        JOINTS_0 = glb:accessor("VEC4", arrays.joints, "B"),
        WEIGHTS_0 = glb:accessor("VEC4", arrays.weights, "B", true),
      },
      indices = glb:accessor("SCALAR", arrays.indices, "H"),
      material = glb:add("materials", {
        name = material.name,
        pbrMetallicRoughness = { baseColorFactor = material.color, metallicFactor = 0 },
        emissiveFactor = material.emission,
      }),
    }
  end
  return glb:add("meshes", mesh)
end

-- Returns the numbers of one bone's rotations, or of the hips' positions, in a list of poses.
local function gather(poses, key)
  local numbers = {}
  for _, pose in ipairs(poses) do
    local value = { (pose[key] or nadir.quat.identity):unpack() }
    table.move(value, 1, #value, #numbers + 1, numbers)
  end
  return numbers
end

-- A clip with 0 `keys` holds one pose.
local function add_clip(clip)
  local times, poses = {}, {}
  for i = 0, clip.keys do
    local phase = clip.keys > 0 and i / clip.keys or 1
    times[i + 1], poses[i + 1] = phase * clip.seconds, clip.pose_at(phase)
  end
  local input = glb:accessor("SCALAR", times)
  local channels = { { bones.pelvis.index, "translation", input, gather(poses, "hips") } }
  for i, bone in ipairs(bones) do
    channels[i + 1] = { bone.index, "rotation", input, gather(poses, bone.name) }
  end
  glb:clip(clip.name, channels)
end

local skin = add_skin()
local body = glb:add("nodes", { name = "hero", mesh = add_mesh(), skin = skin })
for _, clip in ipairs(clips) do
  add_clip(clip)
end
return glb:finish { bones.pelvis.index, body }
