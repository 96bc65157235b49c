-- The hero's body: an astronaut, made of tubes that bend with the bones and rounded boxes that do not.

local bones = require "hero.bones"
local vec3 = require("nadir").vec3

-- Each look is a material and, for the gear, a vertex colour in linear RGB.
local SUIT, GLOW = { material = "suit" }, { material = "glow" }
local WHITE = { material = "gear", color = { 0.85, 0.86, 0.88 } }
local GREY = { material = "gear", color = { 0.07, 0.08, 0.11 } }
local BLACK = { material = "gear", color = { 0.012, 0.016, 0.03 } }

-- The vertex arrays of each material.
local primitives = {}

local function append(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

local function to_byte(fraction)
  return math.floor(255 * fraction + 0.5)
end

-- `skin(point)` gives two bones, and the weight of the second.
local function add_vertex(arrays, look, point, normal, skin)
  local bone, other, weight = skin(point)
  local share = to_byte(weight or 0)
  append(arrays.positions, point:unpack())
  append(arrays.normals, normal:unpack())
  append(arrays.joints, share < 255 and bone.index or 0, share > 0 and other.index or 0, 0, 0)
  append(arrays.weights, 255 - share, share, 0, 0)
  for channel = 1, look.color and 4 or 0 do
    append(arrays.colors, to_byte(look.color[channel] or 1))
  end
end

-- Adds a closed surface. `rings` lists loops of points from the bottom up, each counter-clockwise
-- as seen from above. The first and the last loop have shrunk to a point.
local function add_surface(look, rings, skin)
  local arrays = primitives[look.material]
    or { positions = {}, normals = {}, colors = {}, joints = {}, weights = {}, indices = {} }
  primitives[look.material] = arrays
  local bottom, sides = #arrays.positions // 3, #rings[1]
  add_vertex(arrays, look, rings[1][1], vec3(0, -1, 0), skin)
  add_vertex(arrays, look, rings[#rings][1], vec3(0, 1, 0), skin)
  for row = 2, #rings - 1 do
    local ring, first = rings[row], #arrays.positions // 3
    for i, point in ipairs(ring) do
      local along = ring[i % sides + 1] - ring[(i - 2) % sides + 1]
      local normal = along:cross(rings[row + 1][i] - rings[row - 1][i]):normalized()
      add_vertex(arrays, look, point, normal, skin)
      local a, b, is_last = first + i - 1, first + i % sides, row == #rings - 1
      append(arrays.indices, a, row == 2 and bottom or a - sides, b)
      append(arrays.indices, a, b, is_last and bottom + 1 or b + sides)
    end
  end
end

local function signed_power(x, exponent)
  return math.abs(x) < 1e-9 and 0 or (x < 0 and -1 or 1) * math.abs(x) ^ exponent
end

-- Returns a level superellipse. A `roundness` of 1 gives an ellipse, and less gives it corners.
local function make_ring(center, half_width, half_depth, roundness, sides)
  local ring = {}
  for i = 1, sides do
    local angle = 2 * math.pi * i / sides
    local x, z = signed_power(math.sin(angle), roundness), signed_power(math.cos(angle), roundness)
    ring[i] = center + { half_width * x, 0, half_depth * z }
  end
  return ring
end

-- Adds a rounded box, or with a `roundness` of 1 an ellipsoid, that is fixed to a bone.
local function add_block(look, bone, center, size, roundness, sides)
  sides = sides or 12
  local rings, rows = {}, sides // 2
  for row = 0, rows do
    local angle = math.pi * (row / rows - 0.5)
    local y, radius =
      signed_power(math.sin(angle), roundness), signed_power(math.cos(angle), roundness)
    local middle = vec3(center) + { 0, y * size[2] / 2, 0 }
    rings[row + 1] = make_ring(middle, radius * size[1] / 2, radius * size[3] / 2, roundness, sides)
  end
  add_surface(look, rings, function()
    return bones[bone]
  end)
end

-- Adds an upright tube that bends where the bones `lower` and `upper` meet, over `reach` metres to
-- each side of the height `joint`. Each row of `profile` is a height, a half width and a half depth.
local function add_tube(look, x, profile, lower, upper, joint, reach)
  local rings = {}
  for i, row in ipairs(profile) do
    rings[i] = make_ring(
      vec3(x, row[1], 0),
      row[2],
      row[3] or row[2],
      row[3] and 0.8 or 1,
      row[3] and 16 or 10
    )
  end
  add_surface(look, rings, function(point)
    local t = math.min(math.max((point.y - joint + reach) / (2 * reach), 0), 1)
    return bones[lower], bones[upper], t * t * (3 - 2 * t)
  end)
end

local TORSO = {
  { 0.83, 0, 0 },
  { 0.85, 0.09, 0.07 },
  { 0.92, 0.17, 0.115 },
  { 1, 0.165, 0.115 },
  { 1.1, 0.145, 0.105 },
  { 1.2, 0.165, 0.12 },
  { 1.33, 0.195, 0.135 },
  { 1.42, 0.19, 0.12 },
  { 1.475, 0.12, 0.08 },
  { 1.485, 0, 0 },
}
local ARM = {
  { 0.93, 0 },
  { 0.94, 0.046 },
  { 1.06, 0.056 },
  { 1.11, 0.054 },
  { 1.14, 0.053 },
  { 1.17, 0.055 },
  { 1.22, 0.059 },
  { 1.4, 0.064 },
  { 1.44, 0 },
}
local LEG = {
  { 0.26, 0 },
  { 0.27, 0.064 },
  { 0.39, 0.074 },
  { 0.46, 0.071 },
  { 0.51, 0.071 },
  { 0.56, 0.075 },
  { 0.63, 0.082 },
  { 0.84, 0.092 },
  { 0.93, 0.082 },
  { 0.985, 0.055 },
  { 1, 0 },
}
local BOOT = {
  { 0.06, 0 },
  { 0.08, 0.06 },
  { 0.26, 0.075 },
  { 0.275, 0.085 },
  { 0.31, 0.085 },
  { 0.32, 0.066 },
  { 0.32, 0 },
}

add_tube(SUIT, 0, TORSO, "pelvis", "chest", 1.1, 0.13)
add_block(GREY, "pelvis", { 0, 1.015, 0 }, { 0.36, 0.075, 0.26 }, 0.6, 16) -- the belt
add_block(WHITE, "pelvis", { 0, 1.015, 0.125 }, { 0.09, 0.07, 0.035 }, 0.4, 8) -- its buckle
add_block(WHITE, "chest", { 0, 1.315, 0.095 }, { 0.28, 0.21, 0.12 }, 0.55) -- the breastplate
add_block(GLOW, "chest", { 0, 1.33, 0.15 }, { 0.06, 0.06, 0.025 }, 1, 8)
add_block(WHITE, "chest", { 0, 1.29, -0.18 }, { 0.29, 0.33, 0.16 }, 0.4, 16) -- the backpack
add_block(GLOW, "chest", { 0, 1.37, -0.258 }, { 0.16, 0.03, 0.02 }, 0.4, 8)
add_block(GREY, "chest", { 0, 1.475, 0 }, { 0.22, 0.07, 0.21 }, 0.8) -- the collar
add_block(WHITE, "head", { 0, 1.64, 0.005 }, { 0.35, 0.32, 0.35 }, 0.85, 20) -- the helmet
add_block(BLACK, "head", { 0, 1.635, 0.1 }, { 0.275, 0.18, 0.2 }, 0.7, 16) -- the visor

for _, side in ipairs { "left_", "right_" } do
  local sign = side == "left_" and 1 or -1
  local arm, leg = sign * 0.24, sign * 0.1
  add_block(GLOW, "head", { sign * 0.052, 1.645, 0.193 }, { 0.036, 0.062, 0.02 }, 0.8, 8) -- an eye
  add_block(SUIT, "head", { sign * 0.168, 1.63, -0.005 }, { 0.06, 0.13, 0.13 }, 0.8) -- an ear
  add_block(GREY, "chest", { sign * 0.07, 1.19, -0.24 }, { 0.09, 0.2, 0.09 }, 0.6, 8) -- a tank
  add_tube(SUIT, arm, ARM, side .. "forearm", side .. "upper_arm", 1.14, 0.06)
  add_block(WHITE, side .. "upper_arm", { arm, 1.405, 0 }, { 0.16, 0.16, 0.165 }, 0.85) -- a shoulder
  add_block(WHITE, side .. "forearm", { arm, 0.975, 0 }, { 0.125, 0.09, 0.125 }, 0.6) -- a cuff
  add_block(GREY, side .. "forearm", { arm, 0.885, 0.005 }, { 0.1, 0.135, 0.12 }, 0.8) -- a fist
  add_tube(SUIT, leg, LEG, side .. "shin", side .. "thigh", 0.51, 0.08)
  add_block(GREY, side .. "shin", { leg, 0.495, 0.055 }, { 0.11, 0.13, 0.07 }, 0.8, 8) -- a knee pad
  add_tube(WHITE, leg, BOOT, side .. "shin", side .. "thigh", 0.51, 0.08)
  add_block(WHITE, side .. "foot", { leg, 0.075, 0.045 }, { 0.145, 0.125, 0.27 }, 0.65)
  add_block(GREY, side .. "foot", { leg, 0.022, 0.045 }, { 0.155, 0.044, 0.285 }, 0.45) -- its sole
end

return primitives
