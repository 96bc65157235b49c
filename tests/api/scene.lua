-- Levels from a modelling program: looks, surfaces, custom properties, marks and spawn points.

local mesh_files = require "mesh_files"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local function cube_corners()
  local numbers = {}
  for _, corner in ipairs(mesh_files.triangles(1)) do
    table.move({ corner:unpack() }, 1, 3, #numbers + 1, numbers)
  end
  return numbers
end

local ARRAYS = {
  mesh_files.SQUARE,
  { "B", "SCALAR", { 0, 1, 2 } },
  { "B", "SCALAR", { 3, 4, 5 } },
  { "f", "VEC3", cube_corners() },
}

-- The meshes that a node can have. The floor's half with z > x has material 0, and the other has 1.
local FLOOR, CUBE, BARE_CUBE = 0, 1, 2
local MESHES = {
  {
    primitives = {
      { attributes = { POSITION = 0 }, indices = 1, material = 0 },
      { attributes = { POSITION = 0 }, indices = 2, material = 1 },
    },
  },
  { primitives = { { attributes = { POSITION = 3 }, material = 1 } } },
  { primitives = { { attributes = { POSITION = 3 } } } },
}

local function floor()
  return { name = "Floor", mesh = FLOOR, scale = { 50, 1, 50 } }
end

-- Writes a level of root nodes. `ice` is the custom properties of the floor's first material.
local function write_level(folder, nodes, ice, more)
  local document = more or {}
  document.nodes, document.meshes, document.roots = nodes, MESHES, {}
  for i in ipairs(nodes) do
    document.roots[i] = i - 1
  end
  document.materials = {
    { name = "Ice", extras = ice, pbrMetallicRoughness = { baseColorFactor = { 0, 0, 1, 1 } } },
    { name = "Stone" },
  }
  return folder.write("map.glb", mesh_files.custom(document, ARRAYS))
end

local function run(world, seconds)
  for _ = 1, seconds * 60 do
    world:step()
  end
end

-- Slides a box at 5 m/s for half a second, and returns the friction that it felt.
local function felt_friction(world, z)
  local box = world:body {
    shape = nadir.box(1, 0.2, 1),
    position = { 0, 0.1, z },
    velocity = { 5, 0, 0 },
    friction = 1,
    friction_combine = "multiply",
  }
  local start = world.time
  run(world, 0.5)
  local friction = (5 - box.velocity.x) / (world.time - start) / world.gravity:length()
  box:destroy()
  return friction
end

t.scenario("each material is a surface, which its custom properties set", function(world)
  local folder <close> = support.folder()
  local path = write_level(folder, { floor() }, { friction = 0.1, sound = "skate" })
  local scene = nadir.load_scene(world, path, { body = { friction = 0.4 } })
  local ice = world:raycast({ 0, 1, 20 }, { 0, -1, 0 }, 2).surface
  t.equal({ ice, ice.name, ice.data.sound }, { scene.surfaces.Ice, "Ice", "skate" })
  t.equal(world:raycast({ 0, 1, -20 }, { 0, -1, 0 }, 2).surface, scene.surfaces.Stone)
  t.near(felt_friction(world, 20), 0.1, 0.01)
  t.near(felt_friction(world, -20), 0.4, 0.01)
  -- Stone has no settings, so it follows its body until the script gives it some.
  scene.bodies.Floor.friction = 0.7
  t.near(felt_friction(world, -20), 0.7, 0.01)
  local before = world:snapshot()
  scene.surfaces.Stone.friction = 0.2
  t.near(felt_friction(world, -20), 0.2, 0.01)
  world:restore(before)
  t.near(felt_friction(world, -20), 0.7, 0.01)
end)

t.scenario("materials with no settings change neither the simulation nor its hash", function()
  local folder <close> = support.folder()
  local path, hashes = write_level(folder, { floor() }), {}
  for i, world in ipairs { nadir.world(), nadir.world() } do
    if i == 1 then
      nadir.load_scene(world, path)
    else
      world:body { type = "static", name = "Floor", shape = nadir.load_mesh(path) }
    end
    -- The box slides along the line where the two materials meet.
    world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.6, 0 }, velocity = { 3, 0, 3.5 } }
    run(world, 1)
    hashes[i] = world:hash()
  end
  t.equal(hashes[1], hashes[2])
end)

t.scenario("custom properties mark a node, and become its data", function(world)
  local folder <close> = support.folder()
  local function cube(name, x, y, extras)
    return { name = name, mesh = CUBE, translation = { x, y, 0 }, extras = extras }
  end
  local path = write_level(folder, {
    floor(),
    cube("Crate", 0, 5, { dynamic = 1, mass = 12.5, loot = { coins = 3, keys = { "red" } } }),
    cube("Goal", 0, 0.5, { sensor = true }),
    cube("Bush", 0, 2.5, { visual_only = "true" }),
    cube("Rock", 9, 0.5, { hull = 1, dynamic = 0 }),
  })
  local bodies =
    nadir.load_scene(world, path, { body = { data = { zone = "a", mass = 1 } } }).bodies
  local crate, entered = bodies.Crate, {}
  world:on("enter", function(event)
    entered[#entered + 1] = event.body.name
  end)
  run(world, 3)
  t.near(crate.position, { 0, 0.5, 0 }, 0.02)
  t.equal(entered, { "Crate" })
  t.equal({ crate.mass, crate.data.mass, crate.data.zone }, { 12.5, 12.5, "a" })
  t.equal(crate.data.loot, { coins = 3, keys = { "red" } })
  t.equal(math.type(crate.data.loot.coins), "integer")
  t.equal({ bodies.Rock.type, bodies.Rock.shape.kind }, { "static", "hull" })
  t.equal({ bodies.Goal.visual == nil, bodies.Bush.visual ~= nil }, { true, true })
  crate.data.loot.coins = 0
  t.equal(nadir.load_scene(nadir.world(), path).bodies.Crate.data.loot.coins, 3)
end)

t.scenario("a body shows its own node where its shape is, unless it has no look", function(world)
  local folder <close> = support.folder()
  local path = write_level(folder, {
    { name = "Wall", mesh = CUBE, translation = { 3, 4, 5 }, scale = { 2, 4, 6 } },
    { name = "Grey", mesh = BARE_CUBE },
  })
  local bodies = nadir.load_scene(world, path, { scale = { 1, 2, -1 } }).bodies
  t.near(bodies.Wall.visual.min, { -1, -4, -3 }, 1e-5)
  t.near(bodies.Wall.visual.max, { 1, 4, 3 }, 1e-5)
  t.near(bodies.Wall.color, { 1, 1, 1 }, 1e-6)
  t.equal(bodies.Grey.visual, nil)
  t.equal(nadir.load_scene(world, path, { body = { color = "#ff0000" } }).bodies.Wall.visual, nil)
end)

t.scenario("an OBJ file's materials give colours and surfaces", function(world)
  local folder <close> = support.folder()
  folder.write("a b.mtl", "newmtl Dark Red\nKd 0.21404 0 0\n")
  local obj =
    "mtllib a b.mtl\nv 0 0 0\nv 0 0 1\nv 1 0 0\no A\nf 1 2 3\no B\nusemtl Dark Red\nf 1 2 3\n"
  local bodies = nadir.load_scene(world, folder.write("a.obj", obj)).bodies
  t.near(bodies.B.color, { 0.5, 0, 0 }, 1e-4)
  t.equal({ bodies.A.surface == nil, bodies.B.surface.name }, { true, "Dark Red" })
end)

t.scenario("every named empty is a spawn point, and no bone, camera or light is", function(world)
  local folder <close> = support.folder()
  local names = { "ROOT", "nodes[1]", "<root>", "defaultobject", "Lamp" }
  local nodes = {
    { name = "Hips" },
    { name = "Lamp", extensions = { KHR_lights_punctual = { light = 0 } } },
    { name = "Eye", camera = 0 },
  }
  for i, name in ipairs(names) do
    nodes[#nodes + 1] = { name = name, translation = { i, 0, 0 }, extras = { team = i } }
  end
  local more = { skins = { { joints = { 0 } } }, extensionsRequired = { "KHR_lights_punctual" } }
  local spawns = nadir.load_scene(world, write_level(folder, nodes, nil, more)).spawns
  t.equal(#spawns, #names)
  for i, name in ipairs(names) do
    t.equal({ spawns[name].position.x, spawns[name].data.team }, { i, i })
  end
end)

t.scenario("a bad setting names its material, and no body is made", function(world)
  local folder <close> = support.folder()
  local path = write_level(folder, { { name = "A", mesh = CUBE }, floor() }, { restitution = 7 })
  support.refuses("the material 'Ice': restitution", function()
    nadir.load_scene(world, path)
  end)
  t.equal(world:find "A", nil)
end)

t.scenario("saving the file changes surfaces and data, and leaves play as it is", function()
  local folder <close> = support.folder()
  local function save(ice, coins)
    local extras = { dynamic = true, coins = coins, hits = 0 }
    local crate = { name = "Crate", mesh = CUBE, translation = { 20, 3, 0 }, extras = extras }
    write_level(folder, { floor(), crate }, ice)
  end
  save(nil, 1)
  local play = t.load(
    folder.write(
      "level.lua",
      [[return { build = function(world) require("nadir").load_scene(world, "map.glb") end }]]
    )
  )
  local crate = play.world:find "Crate"
  play:run(2)
  crate.data.hits = 5
  for _, friction in ipairs { 0.1, 0.3 } do
    save({ friction = friction }, 2)
    play:reload()
    t.near(crate.position.y, 0.5, 0.02)
    t.equal({ crate.data.coins, crate.data.hits }, { 2, 5 })
    t.near(felt_friction(play.world, 20), friction, 0.01)
  end
end)
