-- One level floor, whole or cut into pieces in several ways, and shapes to put on it.

local nadir = require "nadir"
local scenes = require "random_scenes"
local support = require "support"

local vec3, quat = nadir.vec3, nadir.quat

local floors = {}

---Rectangles that tile a square of side `size`, as a grid with a corner at the origin.
function floors.grid(size, count)
  local tiles, cell = {}, size / count
  for i = 0, count * count - 1 do
    local x, z = (i % count + 0.5) * cell - size / 2, (i // count + 0.5) * cell - size / 2
    tiles[i + 1] = { x = x, z = z, width = cell, length = cell }
  end
  return tiles
end

---Rectangles that tile a square of side `size`, from random cuts that meet in T-junctions.
function floors.cuts(size, count)
  local tiles = { { x = 0, z = 0, width = size, length = size } }
  for i = 1, count - 1 do
    local old = table.remove(tiles, 1)
    local axis, side = "x", "width"
    if old.length > old.width then
      axis, side = "z", "length"
    end
    local new = { x = old.x, z = old.z, width = old.width, length = old.length }
    new[side] = old[side] * scenes.between(0.2, 0.8)
    old[side] = old[side] - new[side]
    old[axis], new[axis] = old[axis] - new[side] / 2, new[axis] + old[side] / 2
    tiles[i], tiles[i + 1] = old, new
  end
  return tiles
end

local function corners(tile, y, scale)
  local x, z = scale * tile.width / 2, scale * tile.length / 2
  return { vec3(-x, y, -z), vec3(-x, y, z), vec3(x, y, z), vec3(x, y, -z) }
end

local function flat_heightfield(cells, cell)
  return nadir.heightfield {
    columns = cells + 1,
    rows = cells + 1,
    cell = cell,
    heights = function()
      return 0
    end,
  }
end

-- Each of these returns the parts that make up one tile, about the middle of its top.
local PIECES = {
  boxes = function(tile, depth)
    return {
      { shape = nadir.box(tile.width, depth, tile.length), position = vec3(0, -depth / 2, 0) },
    }
  end,
  -- Two wedges, which narrow downward, so that only their top edges meet.
  hulls = function(tile, depth)
    local a, b, c, d = table.unpack(corners(tile, 0, 1))
    local down = vec3(0, -depth, 0)
    return {
      { shape = nadir.hull { a, b, c, a * 0.9 + down, b * 0.9 + down, c * 0.9 + down } },
      { shape = nadir.hull { a, c, d, a + down, c + down, d + down } },
    }
  end,
  ["flat meshes"] = function(tile)
    return {
      { shape = nadir.mesh { vertices = corners(tile, 0, 1), triangles = { 1, 2, 3, 1, 3, 4 } } },
    }
  end,
  ["closed meshes"] = function(tile, depth)
    return {
      {
        shape = support.box_mesh(tile.width, depth, tile.length),
        position = vec3(0, -depth / 2, 0),
      },
    }
  end,
  heightfields = function(tile)
    local parts, cell = {}, math.min(tile.width, tile.length) / 3
    local shape = flat_heightfield(3, cell)
    -- A heightfield is square, so a row of them covers the tile, with the last two overlapping.
    local spare = vec3(tile.width - 3 * cell, 0, tile.length - 3 * cell)
    for offset = 0, spare:length() + 2.999 * cell, 3 * cell do
      local along = math.min(offset / math.max(spare:length(), 1e-9), 1)
      parts[#parts + 1] = { shape = shape, position = spare * (along - 0.5) }
    end
    return parts
  end,
  -- Discs that overlap, so that their rims are buried in each other.
  cylinders = function(tile, depth)
    local radius = 0.51 * vec3(tile.width, 0, tile.length):length()
    return { { shape = nadir.cylinder(radius, depth), position = vec3(0, -depth / 2, 0) } }
  end,
}
local MIXTURE = { "boxes", "hulls", "flat meshes", "closed meshes", "heightfields" }

local function parts_of(kind, tiles, size)
  local parts = {}
  for _, tile in ipairs(tiles) do
    local piece = PIECES[kind] or PIECES[scenes.pick(MIXTURE)]
    for _, part in ipairs(piece(tile, size * scenes.log_between(0.01, 0.2))) do
      part.position = vec3(tile.x, 0, tile.z) + (part.position or vec3(0, 0, 0))
      parts[#parts + 1] = part
    end
  end
  return parts
end

-- Each of these returns a floor that is one shape, and its position if that is not the origin.
local SHAPES = {
  whole = function(_, size)
    return nadir.box(size, size, size), vec3(0, -size / 2, 0)
  end,
  compound = function(tiles, size)
    return nadir.compound(parts_of("boxes", tiles, size))
  end,
  mesh = function(tiles, size)
    local cells = math.ceil(math.sqrt(#tiles))
    return support.terrain(cells, size / cells)
  end,
  ["unwelded mesh"] = function(tiles)
    local vertices, triangles = {}, {}
    for _, tile in ipairs(tiles) do
      for _, k in ipairs { 1, 2, 3, 1, 3, 4 } do
        vertices[#vertices + 1] = corners(tile, 0, 1)[k] + vec3(tile.x, 0, tile.z)
        triangles[#vertices] = #vertices
      end
    end
    return nadir.mesh { vertices = vertices, triangles = triangles }
  end,
  heightfield = function(tiles, size)
    local cells = math.ceil(math.sqrt(#tiles))
    return flat_heightfield(cells, size / cells)
  end,
}

---The ways in which `floors.build` can cut a floor.
floors.KINDS = {
  "boxes",
  "hulls",
  "cylinders",
  "flat meshes",
  "closed meshes",
  "heightfields",
  "mixture",
  "compound",
  "mesh",
  "unwelded mesh",
  "heightfield",
}

---Builds a square floor whose top is centred on `floor.position`, and faces along the Y axis of
---`floor.rotation`. `floor` also gives its `size` and `tiles`, and may give its bodies' `friction`,
---`type` and `velocity`. `kind` is "whole", or one of `floors.KINDS`.
function floors.build(world, kind, floor)
  local rotation, position = floor.rotation or quat.identity, floor.position or vec3(0, 0, 0)
  local parts
  if SHAPES[kind] then
    local shape, offset = SHAPES[kind](floor.tiles, floor.size)
    parts = { { shape = shape, position = offset or vec3(0, 0, 0) } }
  else
    parts = parts_of(kind, floor.tiles, floor.size)
  end
  for _, part in ipairs(parts) do
    world:body {
      type = floor.type or "static",
      shape = part.shape,
      position = position + rotation * part.position,
      rotation = rotation,
      velocity = floor.velocity,
      friction = floor.friction,
    }
  end
end

---Shapes about `size` across, each with a `rotation` in which it rests at `height` on level ground.
function floors.resting_shapes(size)
  local upright, lying = quat.identity, quat.axis_angle({ 1, 0, 0 }, math.pi / 2)
  local half, foot = size / 2, nadir.sphere(size / 8)
  local pyramid = corners({ width = size, length = size }, -size / 8, 1)
  pyramid[5] = vec3(0, 3 * size / 8, 0)
  local stool = { { shape = nadir.box(size, size / 4, size) } }
  for i, position in ipairs(corners({ width = size, length = size }, -size / 8, 0.8)) do
    stool[i + 1] = { shape = foot, position = position }
  end
  local shapes = {}
  for i, entry in ipairs {
    { "ball", nadir.sphere(half), half, upright },
    { "puck", nadir.box(size, size / 3, 0.8 * size), size / 6, upright },
    { "pyramid", nadir.hull(pyramid), size / 8, upright },
    { "disc", nadir.cylinder(half, size / 3), size / 6, upright },
    { "roller", nadir.cylinder(size / 3, size), size / 3, lying },
    { "capsule", nadir.capsule(size / 4, size), size / 4, lying },
    { "stool", nadir.compound(stool), size / 4, upright },
  } do
    shapes[i] = { name = entry[1], shape = entry[2], height = entry[3], rotation = entry[4] }
  end
  return shapes
end

return floors
