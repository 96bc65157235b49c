-- The workshop's rope bridge, and its wrecking ball with a wall to knock down.

local nadir = require "nadir"

local vec3, quat = nadir.vec3, nadir.quat

local structures = {}

local STEEL, WOOD = "#6d7480", "#a9793f"
local PLANKS, SAG, WIDTH = 20, 0.7, 1.8 -- The sag and the width are in metres.

---@param world nadir.World
---@param size nadir.Vector
---@param position nadir.Vector
---@return nadir.Body
local function beam(world, size, position)
  return world:body { type = "static", shape = nadir.box(size), position = position, color = STEEL }
end

---Hangs planks on hinges from `from` to `to`, which must be level and in line along X, with a rope
---at hand height on each side.
---@param world nadir.World
---@param from nadir.Vec3
---@param to nadir.Vec3
---@return nadir.Body[] planks
function structures.bridge(world, from, to)
  local function point(i)
    local fraction = i / PLANKS
    return from:lerp(to, fraction) - vec3(0, 0.05 + 4 * SAG * fraction * (1 - fraction), 0)
  end
  local planks = {}
  for i = 1, PLANKS do
    local near, far = point(i - 1), point(i)
    planks[i] = world:body {
      shape = nadir.box(WIDTH, 0.08, near:distance(far) * 0.85),
      position = near:lerp(far, 0.5),
      rotation = quat.look(far - near),
      mass = 12,
      drag = 0.5,
      color = WOOD,
    }
    world:joint {
      type = "hinge",
      a = planks[i],
      b = planks[i - 1],
      anchor = near,
      axis = { 0, 0, 1 },
      friction = 5,
    }
  end
  world:joint { type = "hinge", a = planks[PLANKS], anchor = point(PLANKS), axis = { 0, 0, 1 } }
  for side = -1, 1, 2 do
    local offset = vec3(0, 1.1, side * (WIDTH / 2 + 0.1))
    local length = from:distance(to) + 8 / 3 * SAG * SAG / from:distance(to) -- For the same sag.
    local posts = {}
    for i, foot in ipairs { from, to } do
      posts[i] = beam(world, { 0.15, 1.3, 0.15 }, foot + offset - vec3(0, 0.5, 0))
    end
    nadir.rope(world, {
      from = from + offset,
      to = to + offset,
      a = posts[1],
      b = posts[2],
      length = length,
      links = 14,
    })
  end
  return planks
end

---Builds a gantry whose ball is latched out toward +X, and a wall in the ball's way.
---@param world nadir.World
---@param foot nadir.Vec3 the point on the ground under the pivot
---@return nadir.Body ball
---@return nadir.Joint latch
---@return nadir.Body[] bricks
function structures.wrecking_ball(world, foot)
  local pivot = foot + vec3(0, 8, 0)
  for side = -1, 1, 2 do
    beam(world, { 0.4, 8.4, 0.4 }, foot + vec3(0, 4.2, side * 4))
  end
  local bar = beam(world, { 0.4, 0.4, 8 }, pivot + vec3(0, 0.2, 0))
  local outward = vec3(math.sin(1.1), -math.cos(1.1), 0)
  local ball = world:body {
    name = "wrecking ball",
    shape = nadir.sphere(0.7),
    position = pivot + outward * 6.7,
    mass = 1500,
    color = "#33363c",
  }
  nadir.rope(world, {
    name = "chain",
    from = pivot,
    to = pivot + outward * 6,
    a = bar,
    b = ball,
    links = 12,
    radius = 0.06,
    mass = 60,
    color = STEEL,
  })
  local latch = world:joint { name = "latch", type = "fixed", a = ball }

  local brick, bricks = nadir.box(0.5, 0.5, 1), {}
  for row = 0, 6 do
    for i = 0, 5 - row % 2 do
      bricks[#bricks + 1] = world:body {
        shape = brick,
        mass = 25,
        position = foot + vec3(-1.5, 0.25 + row * 0.5, (i - 2.5 + row % 2 / 2) * 1.02),
        color = vec3(0.72, 0.36, 0.26) * (0.85 + 0.25 * math.random()),
      }
    end
  end
  return ball, latch, bricks
end

return structures
