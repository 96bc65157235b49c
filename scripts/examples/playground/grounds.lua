-- The playground's scenery: a field with a lake, a runway, ramps, an icy patch and a conveyor.

local nadir = require "nadir"

local vec3 = nadir.vec3

local grounds = {}

grounds.SHORE = 28 -- The lake's west edge is at this x.
grounds.WATER_LEVEL = -0.4
grounds.RUNWAY = vec3(-48, 0, 0) -- Its middle passes through this point, along Z.
grounds.ICE, grounds.CONVEYOR = vec3(-4, 0, -150), vec3(-4, 0, 30)

local EDGE, DEPTH = 1500, 6 -- m: half the field's width, and how far down the lake's bed is
local LAKE_EAST, LAKE_NORTH, LAKE_SOUTH = 428, -350, 50
local RUNWAY_LENGTH, RUNWAY_WIDTH = 800, 22
local GRASS, SAND, ASPHALT, YELLOW = "#7fa05f", "#cdbb8a", "#4a4d54", "#f2c230"

---Adds a static box between two corners.
---@param world nadir.World
---@param low nadir.Vector
---@param high nadir.Vector
---@param fields table its other fields
local function block(world, low, high, fields)
  local size = vec3(high) - low
  fields.type, fields.shape, fields.position = "static", nadir.box(size:unpack()), size / 2 + low
  world:body(fields)
end

---@param world nadir.World
local function build_field_and_lake(world)
  local shore = grounds.SHORE
  for _, corners in ipairs {
    { { -EDGE, -DEPTH, -EDGE }, { shore, 0, EDGE } },
    { { LAKE_EAST, -DEPTH, -EDGE }, { EDGE, 0, EDGE } },
    { { shore, -DEPTH, -EDGE }, { LAKE_EAST, 0, LAKE_NORTH } },
    { { shore, -DEPTH, LAKE_SOUTH }, { LAKE_EAST, 0, EDGE } },
  } do
    block(world, corners[1], corners[2], { color = GRASS })
  end
  local low, high =
    vec3(shore, -DEPTH, LAKE_NORTH), vec3(LAKE_EAST, grounds.WATER_LEVEL, LAKE_SOUTH)
  block(world, low - { 0, 1, 0 }, { LAKE_EAST, -DEPTH, LAKE_SOUTH }, { color = SAND })
  world:water {
    name = "lake",
    volume = nadir.box((high - low):unpack()),
    position = (low + high) / 2,
    wave_height = 0.25,
    wave_length = 12,
  }
  -- A beach along the south shore lets swimmers and vehicles out.
  world:body {
    type = "static",
    shape = nadir.ramp { width = LAKE_EAST - shore, length = 35, height = DEPTH },
    position = { (shore + LAKE_EAST) / 2, -DEPTH, LAKE_SOUTH - 35 },
    rotation = nadir.quat.axis_angle({ 0, 1, 0 }, math.pi),
    color = SAND,
  }
end

---The runway is only paint on the field, so its edges are no bump.
---@param world nadir.World
local function build_runway(world)
  local start, half = grounds.RUNWAY + { 0, 0, 15 }, RUNWAY_WIDTH / 2
  local paint = { collidable = false, color = ASPHALT }
  block(world, start - { half, 0.1, RUNWAY_LENGTH }, start + { half, 0.015, 0 }, paint)
  for along = 30, RUNWAY_LENGTH - 30, 40 do
    paint = { collidable = false, color = "#f4f4f0" }
    block(world, start - { 0.4, 0, along + 15 }, start + { 0.4, 0.03, -along }, paint)
  end
end

---@param world nadir.World
local function build_course(world)
  for i, height in ipairs { 0.6, 1.2, 2.4 } do
    world:body {
      type = "static",
      shape = nadir.ramp { width = 7, length = 12, height = height },
      position = { 10 * i - 24, 0, -70 },
      color = YELLOW,
    }
  end
  block(world, grounds.ICE - { 22, 0.1, 25 }, grounds.ICE + { 22, 0.02, 25 }, {
    name = "ice",
    surface = nadir.surface { name = "ice", friction = 0.05, friction_combine = "minimum" },
    color = "#cfeaf7",
  })
  block(world, grounds.CONVEYOR - { 15, 0.1, 4 }, grounds.CONVEYOR + { 15, 0.04, 4 }, {
    name = "conveyor",
    surface = nadir.surface { name = "belt", friction = 0.9, velocity = { 3, 0, 0 } },
    color = "#33363c",
  })
  for row = 0, 3 do
    for i = 0, 3 - row do
      local position = { 16 + 1.1 * i + 0.55 * row, 0.5 + row, -45 }
      world:body { shape = nadir.box(1, 1, 1), position = position, mass = 25, color = "#b9874f" }
    end
  end
end

---@param world nadir.World
function grounds.build(world)
  build_field_and_lake(world)
  build_runway(world)
  build_course(world)
end

---Names the two special surfaces, and shows the belt's motion with arrows that ride on it.
---@param world nadir.World
---@param draw nadir.Draw
function grounds.draw(world, draw)
  draw:label("Ice", grounds.ICE + { 0, 2, 0 })
  draw:label("Conveyor", grounds.CONVEYOR + { 0, 2, 0 })
  for i = 0, 6 do
    local tail = grounds.CONVEYOR + { (4 * i + 3 * world.time) % 28 - 15, 0.08, 0 }
    draw:arrow(tail, tail + { 2, 0, 0 }, YELLOW)
  end
end

return grounds
