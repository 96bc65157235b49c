-- Small models whose poses are easy to work out by hand.

local new_glb = require "glb"

local model_files = {}

-- Returns the numbers of rotations about Z, by each of these angles in degrees.
local function turns(...)
  local numbers = {}
  for i, degrees in ipairs { ... } do
    local half = math.rad(degrees) / 2
    table.move({ 0, 0, math.sin(half), math.cos(half) }, 1, 4, 4 * i - 3, numbers)
  end
  return numbers
end

local function add_triangle(glb, corners)
  local attributes = { POSITION = glb:accessor("VEC3", corners) }
  return glb:add("meshes", { primitives = { { attributes = attributes } } })
end

-- An arm along +X, with its shoulder at (0, 1, 0), its elbow 1 m on, and its hand `reach` further.
-- The shoulder has a triangle that spans x 0 to 1, y 1 to 1.5 and z 0 to 2. The clips are:
--   raise    1 s: the shoulder turns from 0 to 90 degrees about Z
--   bend     2 s: the elbow does
--   lower    1 s: the shoulder stays at -30 degrees
--   slide    2 s: the shoulder moves along X from 0 to 2, at 1 m/s
--   stride   1 s: it moves along Z from 0 to 1
--   steps    2 s: it is at x = 0, then from 1 s at x = 5, and at the end at x = 9
--   spline   2 s: it moves along X from 0 to 1, leaving at 3 m/s and arriving at rest
--   grow     1 s: the shoulder's scale goes from 1 to 3
-- `extra` is the name of a further node and a further clip, which come before all the others.
function model_files.arm(reach, extra)
  local glb = new_glb()
  local roots = { extra and glb:add("nodes", { name = extra }) }
  local hand = glb:add("nodes", { name = "hand", translation = { reach or 1, 0, 0 } })
  local elbow = glb:add("nodes", { name = "elbow", translation = { 1, 0, 0 }, children = { hand } })
  local shoulder = glb:add("nodes", {
    name = "shoulder",
    translation = { 0, 1, 0 },
    children = { elbow },
    mesh = add_triangle(glb, { 0, 0, 0, 1, 0, 0, 0, 0.5, 2 }),
  })
  local function clip(name, ...)
    glb:clip(name, { { ... } })
  end
  if extra then
    clip(extra, hand, "rotation", { 0, 1 }, turns(0, 10))
  end
  clip("raise", shoulder, "rotation", { 0, 1 }, turns(0, 90))
  clip("bend", elbow, "rotation", { 0, 0.5, 2 }, turns(0, 22.5, 90))
  clip("lower", shoulder, "rotation", { 0, 1 }, turns(-30, -30))
  clip("slide", shoulder, "translation", { 0, 2 }, { 0, 1, 0, 2, 1, 0 })
  clip("stride", shoulder, "translation", { 0, 1 }, { 0, 1, 0, 0, 1, 1 })
  clip("steps", shoulder, "translation", { 0, 1, 2 }, { 0, 1, 0, 5, 1, 0, 9, 1, 0 }, "STEP")
  local spline = { 0, 0, 0, 0, 1, 0, 3, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0 }
  clip("spline", shoulder, "translation", { 0, 2 }, spline, "CUBICSPLINE")
  clip("grow", shoulder, "scale", { 0, 1 }, { 1, 1, 1, 3, 3, 3 })
  table.insert(roots, shoulder)
  return glb:finish(roots)
end

-- A model with one node, "root", and a clip of 1 s under each of these names.
function model_files.with_clips(names)
  local glb = new_glb()
  local mesh = add_triangle(glb, { 0, 0, 0, 1, 0, 0, 0, 1, 0 })
  local root = glb:add("nodes", { name = "root", mesh = mesh })
  for _, name in ipairs(names) do
    glb:clip(name, { { root, "rotation", { 0, 1 }, turns(0, 0) } })
  end
  return glb:finish { root }
end

-- A skeleton with Mixamo's names and its arms straight out. Its hips are 1 m up, each leg bone is
-- 0.5 m long and each arm bone 0.3 m. Every bone's own axes are turned, as exporters leave them.
function model_files.t_pose()
  local glb = new_glb()
  -- The hips are turned by a quarter about Z, so each offset (x, y) under them is written (y, -x).
  local function bone(name, x, y, ...)
    local children = ... and { ... }
    return glb:add(
      "nodes",
      { name = "mixamorig:" .. name, translation = { y, -x, 0 }, children = children }
    )
  end
  local function arm(side, sign)
    local forearm = bone(side .. "ForeArm", sign * 0.3, 0, bone(side .. "Hand", sign * 0.3, 0))
    return bone(side .. "Arm", sign * 0.2, 0.4, forearm)
  end
  local function leg(side, sign)
    return bone(
      side .. "UpLeg",
      sign * 0.1,
      0,
      bone(side .. "Leg", 0, -0.5, bone(side .. "Foot", 0, -0.5))
    )
  end
  local spine = bone("Spine", 0, 0.1, arm("Left", 1), arm("Right", -1), bone("Neck", 0, 0.5))
  local hips = glb:add("nodes", {
    name = "mixamorig:Hips",
    translation = { 0, 1, 0 },
    rotation = turns(90),
    mesh = add_triangle(glb, { 0, 0, 0, 0.1, 0, 0, 0, 0.1, 0 }),
    children = { spine, leg("Left", 1), leg("Right", -1) },
  })
  return glb:finish { hips }
end

return model_files
