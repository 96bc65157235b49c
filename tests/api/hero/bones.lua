-- The hero's skeleton. It stands 1.8 m tall with its arms down, and has the joints of a ragdoll of
-- that height. The axes are glTF's: it faces +Z, and +X is to its left. No bone is turned at rest.

local vec3 = require("nadir").vec3

-- A list, parents first, which also has each bone by name.
local bones = {}

local function add(name, parent, x, y, z)
  local bone = { name = name, index = #bones, parent = bones[parent], position = vec3(x, y, z) }
  bone.offset = bone.position - (bone.parent and bone.parent.position or { 0, 0, 0 })
  bones[#bones + 1], bones[name] = bone, bone
end

add("pelvis", "", 0, 0.93, 0)
add("chest", "pelvis", 0, 1.1, 0)
add("head", "chest", 0, 1.5, 0)
for _, side in ipairs { "left_", "right_" } do
  local sign = side == "left_" and 1 or -1
  add(side .. "upper_arm", "chest", sign * 0.24, 1.41, 0)
  add(side .. "forearm", side .. "upper_arm", sign * 0.24, 1.14, 0)
  add(side .. "thigh", "pelvis", sign * 0.1, 0.93, 0)
  add(side .. "shin", side .. "thigh", sign * 0.1, 0.51, 0)
  add(side .. "foot", side .. "shin", sign * 0.1, 0.09, 0)
end

return bones
