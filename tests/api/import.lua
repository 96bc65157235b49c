-- Importing meshes, convex hulls and scenes from OBJ, STL and glTF files, both valid and damaged.

local mesh_files = require "mesh_files"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local OBJ, STL, BINARY_STL = mesh_files.obj(2), mesh_files.stl(2), mesh_files.stl(2, true)
local GLTF, BUFFER = mesh_files.gltf(2, nil, "caf%C3%A9%20cube.bin")
local GLB = mesh_files.glb(mesh_files.gltf(2))
local BYTE_ORDER_MARK = "\239\187\191"

-- Writes a mesh file, and beside it the binary buffer that a .gltf file refers to.
local function write(folder, name, text, buffer)
  folder.write("café cube.bin", buffer or BUFFER)
  return folder.write(name, text)
end

-- Checks that a shape is a box from `low` to `high`, and that rays find each face pointing outward.
local function check_box(shape, low, high)
  local world, middle = nadir.world(), (nadir.vec3(low) + high) / 2
  world:body { type = "static", shape = shape }
  t.near(shape.min, low, 1e-5)
  t.near(shape.max, high, 1e-5)
  for _, normal in ipairs {
    { 1, 0, 0 },
    { -1, 0, 0 },
    { 0, 1, 0 },
    { 0, -1, 0 },
    { 0, 0, 1 },
    { 0, 0, -1 },
  } do
    for _, offset in ipairs { { 0.1, 0.2, 0.3 }, { -0.1, -0.2, -0.3 } } do
      local hit = world:raycast(middle + offset + nadir.vec3(normal) * 50, -nadir.vec3(normal), 100)
      t.near(hit and hit.normal, normal, 1e-5)
      t.less(0.4, (hit.point - middle):dot(normal))
    end
  end
end

t.cases("a cube loads as a mesh and as a hull", {
  obj = { "cube.obj", OBJ },
  stl = { "cube.stl", STL },
  ["binary stl"] = { "cube.stl", BINARY_STL },
  gltf = { "cube.gltf", GLTF },
  glb = { "cube.glb", GLB },
  ["obj from Windows"] = {
    "mon café.OBJ",
    BYTE_ORDER_MARK .. OBJ:gsub("^.-o Cube\n", ""):gsub("\n", "\r\n"),
  },
  ["stl from Windows"] = { "mon café.STL", BYTE_ORDER_MARK .. STL:upper():gsub("\n", "\r\n") },
  ["gltf from Windows"] = { "mon café.GLTF", BYTE_ORDER_MARK .. GLTF:gsub("\n", "\r\n") },
  ["gltf with a plain name for its buffer"] = {
    "cube.gltf",
    (mesh_files.gltf(2, nil, "café cube.bin")),
  },
  ["glb in upper case"] = { "CUBE.GLB", GLB },
  ["obj indented, with comments and colours"] = {
    "a.obj",
    (OBJ:gsub("\nv ([^\n]*)", "\n \tv\t%1 0.5 0.5 0.5 # red")),
  },
  ["obj with a weight after each vertex"] = { "a.obj", (OBJ:gsub("\nv [^\n]*", "%0 2")) },
  ["obj with relative indices"] = {
    "a.obj",
    (OBJ:gsub("(%d)/1/1", function(index)
      return index - 9
    end)),
  },
  ["obj with continued lines and no last newline"] = {
    "a.obj",
    (OBJ:gsub("/1 ", "/1 \\\n"):sub(1, -2)),
  },
}, function(_, case)
  local folder <close> = support.folder()
  local path = write(folder, case[1], case[2])
  check_box(nadir.load_mesh(path), { -1, -1, -1 }, { 1, 1, 1 })
  t.near(nadir.load_hull(path).volume, 8, 1e-4)
end)

-- Returns `text` with `bytes` written over it, from the zero-based offset `at`.
local function overwrite(text, at, bytes)
  return text:sub(1, at) .. bytes .. text:sub(at + #bytes + 1)
end
local NAN = ("<f"):pack(0 / 0)

-- Each case is a file's name, its contents, and the text that the error must contain.
t.cases("the error for a bad file gives its path and the cause", {
  ["obj, NaN"] = { "a.obj", OBJ:gsub("v 1.000000", "v nan", 1), "line 6: a vertex has 'nan'" },
  ["obj, NaN from Windows"] = {
    "a.obj",
    OBJ:gsub("%-1.000000\n", "1.#QNAN\n", 1),
    "not a finite number",
  },
  ["obj, commas"] = {
    "a.obj",
    OBJ:gsub("(%d)%.(%d)", "%1,%2"),
    "line 5: '-1,000000' has a decimal comma",
  },
  ["obj, index"] = {
    "a.obj",
    OBJ:gsub("f 2/", "f 9/"),
    "line 17: a face has the bad vertex index 9",
  },
  ["obj, index 0"] = { "a.obj", OBJ:gsub("f 2/", "f 0/"), "bad vertex index '0/1/1'" },
  ["obj, cut in a vertex"] = { "a.obj", OBJ:sub(1, 100), "cut off" },
  ["obj, cut in a face"] = { "a.obj", OBJ:sub(1, -6), "cut off" },
  ["obj, UTF-16"] = { "a.obj", "\255\254" .. OBJ:gsub(".", "%0\0"), "UTF-16" },
  ["stl, NaN"] = { "a.stl", STL:gsub("vertex 1.0+e%+00", "vertex NaN", 1), "not a finite number" },
  ["stl, commas"] = { "a.stl", STL:gsub("%.", ","), "decimal comma" },
  ["stl, quad"] = { "a.stl", STL:gsub("endloop", "vertex 0 0 0 endloop", 1), "has 4 vertices" },
  ["stl, cut"] = { "a.stl", STL:match "^.*endfacet\n", "cut off" },
  ["binary stl, NaN"] = { "a.stl", overwrite(BINARY_STL, 100, NAN), "NaN" },
  ["binary stl, cut"] = { "a.stl", BINARY_STL:sub(1, -51), "cut off" },
  ["gltf, NaN"] = { "a.gltf", GLTF, "NaN", buffer = overwrite(BUFFER, 8, NAN) },
  ["gltf, index"] = { "a.gltf", GLTF, "bad vertex index", buffer = overwrite(BUFFER, 440, "\99\0") },
  ["gltf, cut"] = { "a.gltf", GLTF:sub(1, 600), "cut off" },
  ["gltf, cut buffer"] = { "a.gltf", GLTF, "cut off", buffer = BUFFER:sub(1, 300) },
  ["gltf, commas"] = {
    "a.gltf",
    mesh_files.gltf(2, { { mesh = 0, translation = { 1, 5, 2, 5, 0 } } }),
    "decimal commas",
  },
  ["gltf, 35 indices"] = {
    "a.gltf",
    GLTF:gsub('36(,%s*"type": "SCALAR")', "35%1"),
    "multiple of 3",
  },
  ["glb, instancing"] = {
    "a.glb",
    mesh_files.glb(
      mesh_files.gltf(2, { { mesh = 0, extensions = { EXT_mesh_gpu_instancing = { a = 1 } } } })
    ),
    "uses the extension",
  },
  ["gltf, no buffer"] = { "a.gltf", mesh_files.gltf(2, nil, "gone.bin"), "cannot read 'gone.bin'" },
  ["glb, cut"] = { "a.glb", GLB:sub(1, -20), "cut off" },
  empty = { "a.obj", "", "the file is empty" },
  ["another format"] = { "a.fbx", OBJ, "must end with .gltf" },
}, function(_, case)
  local folder <close> = support.folder()
  local path = write(folder, case[1], case[2], case.buffer)
  local message = t.raises(function()
    nadir.load_mesh(path)
  end, "^[^:]*import.lua:%d+: load_mesh: ")
  t.ok(message:find(path, 1, true) and message:find(case[3], 1, true), message)
end)

t.scenario("node transforms and the scale option are applied, and may mirror", function()
  local folder <close> = support.folder()
  local nodes = {
    { children = { 1 }, scale = { 0.01, 0.01, 0.01 } },
    { mesh = 0, name = "Box", translation = { 300, 0, 0 }, scale = { 1, 1, -1 } },
  }
  local path = folder.write("a.glb", mesh_files.glb(mesh_files.gltf(100, nodes)))
  check_box(nadir.load_mesh(path), { 2.5, -0.5, -0.5 }, { 3.5, 0.5, 0.5 })
  check_box(nadir.load_mesh(path, { scale = { -2, 1, 3 } }), { -7, -0.5, -1.5 }, { -5, 0.5, 1.5 })
  check_box(nadir.load_hull(path, { node = "Box", scale = 2 }), { -1, -1, -1 }, { 1, 1, 1 })
  for message, options in pairs {
    ["with no 0"] = { scale = 0 },
    ["did you mean 'Box'"] = { node = "box" },
  } do
    support.refuses(message, function()
      nadir.load_mesh(path, options)
    end)
  end
  support.refuses("absent.obj: there is no such file", function()
    nadir.load_mesh "absent.obj"
  end)
end)

t.scenario("a concave polygon is triangulated within its outline", function(world)
  local folder <close> = support.folder()
  local l_shape = "v 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nf 1 2 3 4 5 6\n"
  world:body { type = "static", shape = nadir.load_mesh(folder.write("l.obj", l_shape)) }
  for _, case in ipairs {
    { 0.5, 1.7, true },
    { 1.7, 0.5, true },
    { 0.3, 0.4, true },
    { 1.3, 1.3, false },
  } do
    t.equal(world:raycast({ case[1], 1, case[2] }, { 0, -1, 0 }, 2) ~= nil, case[3])
  end
end)

-- Each case lists the x and z of a polygon's corners. `cells` is its area, in square metres.
t.cases("a polygon keeps its area whichever corner is listed first", {
  L = { 0, 0, 0, 2, 1, 2, 1, 1, 2, 1, 2, 0, cells = 3 },
  T = { 1, 0, 1, 2, 0, 2, 0, 3, 3, 3, 3, 2, 2, 2, 2, 0, cells = 5 },
  stairs = { 0, 0, 0, 4, 1, 4, 1, 3, 2, 3, 2, 2, 3, 2, 3, 1, 4, 1, 4, 0, 2, 0, cells = 10 },
}, function(_, outline)
  local folder <close>, count = support.folder(), #outline // 2
  for first = 0, count - 1 do
    local lines, face = {}, "f"
    for i = 1, count do
      lines[i] = ("v %d 0 %d\n"):format(outline[2 * i - 1], outline[2 * i])
      face = face .. " " .. (first + i) % count + 1
    end
    local world, hits = nadir.world(), 0
    local path = folder.write(first .. ".obj", table.concat(lines) .. face .. "\n")
    world:body { type = "static", shape = nadir.load_mesh(path) }
    -- The area is measured by a grid of 16 rays to the square metre.
    for i = 0, 16 * 16 - 1 do
      hits = hits
        + (world:raycast({ i % 16 / 4 + 0.11, 1, i // 16 / 4 + 0.07 }, { 0, -1, 0 }, 2) and 1 or 0)
    end
    t.equal(hits, 16 * outline.cells, path)
  end
end)

t.scenario("object names are kept whole, and a node loads with its children", function()
  local folder <close> = support.folder()
  local vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 9 0 0\n"
  for _, keyword in ipairs { "o", "g" } do
    local faces = ("@ Big Rock#1\nf 1 2 3\n@ Big Tree\nf 1 4 3\n@ Big Rock#1\nf 1 5 3\n"):gsub(
      "@",
      keyword
    )
    local path = folder.write(keyword .. ".obj", vertices .. faces)
    t.equal(nadir.load_mesh(path, { node = "Big Tree" }).max.x, 5)
    t.equal(nadir.load_mesh(path, { node = "Big Rock#1" }).max.x, 9)
  end
  local nodes = {
    { name = "Ship", translation = { 50, 0, 0 }, children = { 1 } },
    { mesh = 0, translation = { 0, 3, 0 } },
    { mesh = 0 },
  }
  local path = folder.write("a.glb", mesh_files.glb(mesh_files.gltf(2, nodes, nil, { 0, 2 })))
  check_box(nadir.load_mesh(path, { node = "Ship" }), { -1, 2, -1 }, { 1, 4, 1 })
end)

t.scenario("a scene gives named bodies and spawn points, and a reload follows its file", function()
  local folder <close> = support.folder()
  local function write_scene(height)
    local quarter_turn = { 0, math.sqrt(0.5), 0, math.sqrt(0.5) }
    folder.write(
      "map.glb",
      mesh_files.glb(mesh_files.gltf(2, {
        { name = "Floor", mesh = 0, scale = { 10, 1, 10 }, translation = { 0, height, 0 } },
        { mesh = 0, rotation = quarter_turn, translation = { 30, 0, 0 }, children = { 2 } },
        { name = "Start", translation = { 0, 5, 30 } },
        { name = "Camera", camera = 0 },
        { translation = { 1, 1, 1 } },
      }, nil, { 0, 1, 3, 4 }))
    )
  end
  write_scene(-1)
  local play = t.load(folder.write(
    "level.lua",
    [[local nadir = require "nadir"
    return { build = function(world, state)
      state.scene = nadir.load_scene(world, "map.glb", { body = { friction = 0.9 } })
      state.ball = world:body { shape = nadir.sphere(0.5), visual = nadir.load_mesh("map.glb", { node = "Floor" }), position = { 0, 2, 0 } }
    end }]]
  ))
  local scene = play.state.scene
  t.equal({ #scene.bodies, #scene.spawns, scene.bodies.Floor.friction }, { 2, 1, 0.9 })
  -- The file's linear green of 0.21404 is 0.5 in sRGB.
  t.near(scene.bodies.Floor.color, { 1, 0.5, 0 }, 1e-3)
  -- The parent node turns (0, 5, 30) into (30, 5, 0), and moves it 30 m along x.
  t.near(scene.spawns.Start.position, { 60, 5, 0 }, 1e-4)
  t.near(scene.spawns.Start.rotation * { 0, 0, -1 }, { -1, 0, 0 }, 1e-5)
  play:run(2)
  t.near(play.state.ball.position.y, 0.5, 0.01)
  write_scene(-3)
  play:reload()
  play:run(2)
  t.near(play.state.ball.position.y, -1.5, 0.01)
  t.equal(play.world:find "Floor", scene.bodies.Floor)
end)
