-- Makes a model's bones follow the bodies of a ragdoll.
--
-- The root bone goes where the pelvis is. Every other bone takes only its body's rotation, so a
-- model keeps its own proportions. A limb is first turned to hang down, as a ragdoll's do, so the
-- model's rest pose may have its arms out.

local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"
local skeleton = require "nadir.scenery.skeleton"

local vec3, quat = core.vec3, core.quat

---@class nadir.internal.RigBone
---@field part string the ragdoll's body that it follows
---@field node string
---@field rotation nadir.Quat the node's rotation while the ragdoll stands
---@field offset nadir.Vec3? for the root: where it is from the point between the hips

local ragdoll_rig = {}

local DOWN = vec3(0, -1, 0)

-- What rigs call each bone, best first, in lower case and without separators or a side.
local ALIASES = {
  chest = "spine spine1 spine01 spine001 spine0 abdomen torso chest upperbody",
  head = "neck neck1 neck01 head",
  upper_arm = "upperarm uparm armupper arm",
  forearm = "forearm lowerarm armlower elbow",
  thigh = "thigh upperleg upleg legupper leg hip",
  shin = "shin calf lowerleg leglower knee leg",
}
local SIDES = { l = "left_", left = "left_", r = "right_", right = "right_" }
local NOISE = { def = true, bip = true, bip01 = true, bip001 = true, mixamorig = true, b = true }
local NEXT_PART = { upper_arm = "forearm", thigh = "shin" }

---@type table<string, string> the types of the fields of a ragdoll's `bones`
local BONE_FIELDS = {}
for _, bone in ipairs(skeleton.bones) do
  BONE_FIELDS[bone.name] = "string"
end

---Turns a name such as "mixamorig:LeftUpLeg" or "thigh.L" into "left_upleg" or "left_thigh".
---@param name string
---@return string
local function simplify(name)
  local side, rest = "", ""
  for word in name:gsub("^.*[:|]", ""):gsub("(%l)(%u)", "%1 %2"):lower():gmatch "%w+" do
    side, rest = SIDES[word] or side, rest .. ((SIDES[word] or NOISE[word]) and "" or word)
  end
  return side .. rest
end

---@param node nadir.internal.RestNode?
---@param ancestor nadir.internal.RestNode
---@return boolean whether `node` is `ancestor`, or is under it
local function is_within(node, ancestor)
  while node and node ~= ancestor do
    node = node.parent
  end
  return node ~= nil
end

---@param nodes nadir.internal.RestNode[]
---@param names table<string, string> the nodes that the script has chosen, by part
---@return table<string, nadir.internal.RestNode> by part
local function match_nodes(nodes, names)
  local by_name, by_simple_name, all_names, found, taken = {}, {}, {}, {}, {}
  for i = #nodes, 1, -1 do
    local node = nodes[i]
    by_name[node.name], by_simple_name[simplify(node.name)], all_names[i] = node, node, node.name
  end
  for part, name in pairs(names) do
    found[part] = by_name[name]
      or check.fail("ragdoll", "bones: %s", native.unknown_name_message("node", name, all_names))
    taken[found[part]] = true
  end
  for _, bone in ipairs(skeleton.bones) do
    local side = bone.name:match "^left_" or bone.name:match "^right_" or ""
    for alias in (ALIASES[bone.name:sub(#side + 1)] or ""):gmatch "%w+" do
      local node = by_simple_name[side .. alias]
      if node and not found[bone.name] and not taken[node] then
        found[bone.name], taken[node] = node, true
      end
    end
  end
  return found
end

---Returns the lowest named node that all the others are under.
---@param found table<string, nadir.internal.RestNode>
---@return nadir.internal.RestNode?
local function find_root(found)
  local root = found.left_thigh ---@type nadir.internal.RestNode?
  for _, node in pairs(found) do
    while root and (root.name == "" or not is_within(node, root)) do
      root = root.parent
    end
  end
  return root
end

---Returns the rotation that makes a limb hang down, or the identity for any other part.
---@param found table<string, nadir.internal.RestNode>
---@param part string
---@return nadir.Quat
local function straighten(found, part)
  local side, limb = part:match "^(%a+_)(.*)$"
  if not side then
    return quat.identity
  end
  local node, child = found[part], found[side .. (NEXT_PART[limb] or "")]
  local upper = limb == "forearm" and "upper_arm" or limb == "shin" and "thigh"
  if upper and found[side .. upper] then -- A limb is taken to be straight at rest.
    return straighten(found, side .. upper)
  end
  local direction = (child and child.position or node.center) - node.position
  return quat.between(direction:normalized(DOWN), DOWN)
end

---Finds the bones of a model. Raises if `names` is wrong.
---@param model nadir.Model
---@param names table<string, string>? nodes by part, where the usual names do not find them
---@return nadir.internal.RigBone[]? rig nil if the model has no two thighs under one named node
function ragdoll_rig.find(model, names)
  check.fields("ragdoll: bones", names or {}, BONE_FIELDS)
  local found = match_nodes(native.rest_pose(model), names or {})
  local root = found.left_thigh and found.right_thigh and (found.pelvis or find_root(found))
  if not root then
    return nil
  end
  local hips = (found.left_thigh.position + found.right_thigh.position) / 2
  local rig = {
    { part = "pelvis", node = root.name, rotation = quat.identity, offset = root.position - hips },
  }
  for _, bone in ipairs(skeleton.bones) do
    local node = found[bone.name]
    rig[#rig + 1] = node
        and node ~= root
        and { part = bone.name, node = node.name, rotation = straighten(found, bone.name) }
      or nil
  end
  return rig
end

---@param rig nadir.internal.RigBone[]
---@param body nadir.Body the body that shows the model
---@param ragdoll nadir.Ragdoll
---@param scale number the ragdoll's height over `skeleton.HEIGHT`
---@param fade number seconds
function ragdoll_rig.attach(rig, body, ragdoll, scale, fade)
  for _, bone in ipairs(rig) do
    body:pose_node(bone.node, {
      follow = ragdoll.bodies[bone.part],
      position = bone.offset and bone.offset + skeleton.HIPS * scale or false,
      rotation = bone.rotation,
      fade = fade,
    })
  end
end

---Blends the bones back to their clips. A script may have given the body another model since.
---@param rig nadir.internal.RigBone[]
---@param body nadir.Body
---@param fade number seconds
function ragdoll_rig.release(rig, body, fade)
  local model, has_node = body.visual, {}
  for _, name in
    ipairs(native.type(model) == "model" and model--[[@as nadir.Model]].nodes or {})
  do
    has_node[name] = true
  end
  for _, bone in ipairs(rig) do
    if has_node[bone.node] then
      body:release_node(bone.node, { fade = fade })
    end
  end
end

return ragdoll_rig
