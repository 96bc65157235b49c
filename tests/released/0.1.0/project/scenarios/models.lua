-- The project's models load with the sizes that they were made with.

local nadir = require "nadir"
local t = require "nadir.test"

local function height_at(world, x, z)
  return world:raycast({ x, 50, z }, { 0, -1, 0 }, 100).point.y
end

t.scenario("the wedge loads as a mesh and as a hull", function(world)
  world:body {
    type = "static",
    shape = nadir.load_mesh("models/wedge.obj", { scale = 2, node = "Wedge" }),
  }
  t.near(height_at(world, 0, -4), 1, 0.001)
  t.near(nadir.load_hull("models/wedge.obj", { scale = { 1, 3, 1 } }).volume, 2 * 4 * 3 / 2, 0.001)
end)

t.cases("the pad loads", { "pad.gltf", "pad.glb", "pad.stl" }, function(_, name)
  local shape = nadir.load_mesh("models/" .. name)
  t.near(shape.max - shape.min, { 4, 0, 4 }, 0.001)
end)

t.scenario("a scene gives its bodies and spawn points", function(world)
  local turn = nadir.quat.axis_angle({ 0, 1, 0 }, math.pi / 2)
  local scene = nadir.load_scene(
    world,
    "models/pad.gltf",
    { scale = 2, position = { 10, 0, 0 }, rotation = turn, body = { friction = 1 } }
  )
  t.equal(
    { scene.bodies[1], scene.bodies.Pad.friction, scene.spawns[1].name },
    { world:find "Pad", 1, "Start" }
  )
  t.near(height_at(world, 10, 0), 2, 0.001)
  t.near(scene.spawns.Start.position, { 11, 4, 0 }, 0.001)
  t.near(scene.spawns.Start.rotation, turn, 0.001)
end)

t.scenario("the white top of a height image is high ground toward -Z", function(world)
  world:body {
    type = "static",
    shape = nadir.load_heightfield("models/slope.png", { cell = 4, low = 1, high = 5 }),
  }
  t.near(height_at(world, 0, -1), 4, 0.001)
end)
