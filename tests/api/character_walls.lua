-- Characters that meet several obstacles at once: steps beside walls, and tight places to start in.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold = walking.scenario, walking.hold
local vec3, quat = nadir.vec3, nadir.quat

local SHAPES = { box = nadir.box, mesh = support.box_mesh }

-- A static box of either kind, between two corners.
local function solid(world, kind, low, high)
  local size = vec3(high) - low
  return world:body {
    type = "static",
    shape = SHAPES[kind](size:unpack()),
    position = vec3(low) + size / 2,
  }
end

local function heading(degrees)
  return vec3(math.sin(math.rad(degrees)), 0, -math.cos(math.rad(degrees)))
end

-- Each of these rises from z = 0 toward -Z, and returns the height of its top.
local CLIMBS = {
  kerb = function(world, kind)
    solid(world, kind, { -20, 0, -40 }, { 20, 0.18, 0 })
    return 0.18
  end,
  highest_step = function(world, kind)
    solid(world, kind, { -20, 0, -40 }, { 20, 0.35, 0 })
    return 0.35
  end,
  stairs = function(world, kind)
    for i = 0, 5 do
      solid(world, kind, { -20, 0.18 * i, -40 }, { 20, 0.18 * (i + 1), -0.28 * i })
    end
    return 6 * 0.18
  end,
  ramp = function(world, kind)
    local top = walking.slope(world, 25, 2)
    solid(world, kind, { -20, 0, -40 }, { 20, top.y, top.z })
    return top.y
  end,
}

-- Each of these has a face at x = `x`, on the side of the origin.
local WALLS = {
  whole = function(world, kind, x)
    solid(world, kind, { math.min(x, 2 * x), -1, -40 }, { math.max(x, 2 * x), 9, 9 })
  end,
  planks = function(world, kind, x)
    for y = 0, 1.5, 0.1 do
      solid(world, kind, { math.min(x, 2 * x), y, -40 }, { math.max(x, 2 * x), y + 0.1, 9 })
    end
  end,
}

-- A frictionless wall takes only the part of the walk that leads into it, so the walk along it is
-- that of a character with no wall which is driven by the rest.
local function check_pace(world, spawn, model, climb, kind, degrees, build_walls)
  local empty = world:snapshot()
  local open = nadir.world { rate = world.rate, threads = 1 }
  support.floor(open)
  support.floor(world)
  CLIMBS[climb](open, kind)
  local top = CLIMBS[climb](world, kind)
  build_walls()
  local move = heading(degrees)
  local velocity = vec3(0, 0, 6 * move.z)
  local free = open:character { model = model, position = { 0, 0, 1 }, velocity = velocity }
  local brushing = spawn({ 0, 0, 1 }, { velocity = velocity })
  local seconds, label = 0.8 / -move.z, ("%s of %s at %d degrees"):format(climb, kind, degrees)
  hold(free, { move = { 0, 0, move.z } }, seconds)
  hold(brushing, { move = move }, seconds, function()
    t.ok(brushing.grounded, label)
  end)
  t.near(brushing.position, free.position, 0.2, label)
  t.near(brushing.position.y, top, 1e-3, label)
  open:destroy()
  world:restore(empty)
end

for _, climb in ipairs { "kerb", "highest_step", "stairs", "ramp" } do
  scenario(climb .. ": it keeps its pace while it brushes a wall", function(world, spawn, model)
    for _, kind in ipairs { "box", "mesh" } do
      for _, degrees in ipairs { 1, 10, 45, 70 } do
        check_pace(world, spawn, model, climb, kind, degrees, function()
          WALLS.whole(world, kind, 0.35)
        end)
      end
      check_pace(world, spawn, model, climb, kind, 30, function()
        WALLS.planks(world, kind, 0.35)
      end)
      check_pace(world, spawn, model, climb, kind, -20, function()
        WALLS.whole(world, kind, 0.355)
        WALLS.whole(world, kind, -0.355)
      end)
    end
  end)
end

scenario("it follows a wall over a step that meets the wall at a slant", function(world, spawn)
  local empty = world:snapshot()
  for _, slant in ipairs { -65, -30, 30, 65 } do
    for _, height in ipairs { 0.15, 0.33 } do
      support.floor(world)
      WALLS.whole(world, "box", 0.35)
      local turn = quat.axis_angle({ 0, 1, 0 }, math.rad(slant))
      world:body {
        type = "static",
        shape = nadir.box(40, height, 40),
        rotation = turn,
        position = turn * { 0, height / 2, -20 },
      }
      local character = spawn { 0, 0, 2 }
      hold(character, { move = heading(25) }, 1)
      -- It loses half of its `accel_time` of 0.12 s.
      local expected = vec3(0, height, 2 + 6 * heading(25).z * (1 - 0.06))
      t.near(character.position, expected, 0.2, ("%g m at %d degrees"):format(height, slant))
      world:restore(empty)
    end
  end
end)

scenario("it climbs a step that fills a corner, and stops there", function(world, spawn)
  support.floor(world)
  solid(world, "box", { -1, 0, -1 }, { 0, 0.3, 0 })
  solid(world, "box", { 0, 0, -9 }, { 1, 3, 9 })
  solid(world, "mesh", { -9, 0, -2 }, { 9, 3, -1 })
  local character = spawn { -0.35, 0, 1 }
  hold(character, { move = heading(40) }, 0.6)
  t.near(character.position, { -0.35, 0.3, -0.65 }, 2e-3)
  t.near(character.velocity, { 0, 0, 0 }, 1e-3)
end)

scenario("it jumps onto a ledge beside a wall as it does with no wall", function(world, spawn)
  support.floor(world)
  solid(world, "box", { -20, 0, -40 }, { 20, 1.2, 0 })
  WALLS.whole(world, "box", 0.35)
  local free, brushing = spawn { -5, 0, 0.35 }, spawn { 0, 0, 0.35 }
  free:drive { move = { 0, 0, heading(15).z }, jump = true }
  hold(brushing, { move = heading(15), jump = true }, 1.2)
  t.near(brushing.position, free.position + { 5, 0, 0 }, 0.25)
end)

-- A wall whose face is at x = 0, and a plank that leans on it from the open side, which is +X.
local function lean_to(world, kind, thickness, degrees, width)
  support.floor(world)
  local function wall()
    solid(world, kind, { -thickness, 0, -9 }, { 0, 4, 9 })
  end
  local function plank()
    local turn = quat.axis_angle({ 0, 0, 1 }, math.rad(degrees))
    world:body {
      type = "static",
      shape = SHAPES[kind](0.05, 2.4, width),
      rotation = turn,
      position = turn * { 0, 1.2, 0 } + { 2.4 * math.sin(math.rad(degrees)), 0, 0 },
    }
  end
  -- The order in which bodies are made must not matter.
  local first, second = table.unpack(math.random() < 0.5 and { wall, plank } or { plank, wall })
  first()
  second()
end

scenario(
  "placed in a wall and a leaning plank, it comes out on the open side",
  function(world, spawn)
    local empty, core = world:snapshot(), nadir.capsule(0.345, 1.79)
    for case = 1, 40 do
      local kind, thickness = case % 2 == 0 and "box" or "mesh", case % 3 == 0 and 1 or 0.02
      local degrees, width = math.random(8, 65), ({ 0.3, 1.5, 16 })[math.random(3)]
      lean_to(world, kind, thickness, degrees, width)
      local place =
        vec3(0.02 + 0.3 * math.random(), case % 5 == 0 and 0.2 or 0, 0.1 * math.random())
      local character = spawn(case % 4 < 2 and place or { 9, 0, 0 })
      if case % 4 >= 2 then
        world:step()
        character.position = place
      end
      local label = ("%s %g m thick, plank %g m wide at %d degrees, from %s"):format(
        kind,
        thickness,
        width,
        degrees,
        place
      )
      hold(character, {}, 0.2, function()
        t.less(0.345, character.position.x, label)
        t.equal(world:overlap(core, character.body.position, { layers = "ground" }), {}, label)
      end)
      t.less(character.position:distance(place), 2.5, label)
      world:restore(empty)
    end
  end
)

scenario(
  "placed between thin walls that are too close, it passes through neither",
  function(world, spawn)
    support.floor(world)
    solid(world, "box", { -0.22, 0, -1 }, { -0.2, 9, 9 })
    solid(world, "box", { 0.2, 0, -1 }, { 0.22, 9, 9 })
    local character = spawn { 0.05, 0, 0 }
    world:run(0.2)
    t.less(character.position.z, -1.25)
    t.less(math.abs(character.position.x), 0.25)
  end
)

scenario("the seams of a faceted pillar give it no foothold", function(world, spawn)
  support.floor(world)
  local vertices, triangles = {}, {}
  for ring = 0, 12 do
    for side = 0, 7 do
      vertices[#vertices + 1] = heading(45 * side) * 0.6 + { 0, 0.2 * ring, 0 }
      local a, b = 8 * ring + side + 1, 8 * ring + (side + 1) % 8 + 1
      if ring < 12 then
        table.move({ a, a + 8, b, b, a + 8, b + 8 }, 1, 6, #triangles + 1, triangles)
      end
    end
  end
  world:body { type = "static", shape = nadir.mesh { vertices = vertices, triangles = triangles } }
  local character = spawn { 0, 0, 2 }
  world:run(2, function()
    local inward = -character.position:normalized()
    character:drive { move = inward + inward:cross { 0, 0.3, 0 } }
    t.near(character.position.y, 0, 1e-3)
    t.less(0.85, character.position:length())
  end)
end)
