-- Geometry is read as the glTF specification says: skins, morph weights, accessors, extensions and
-- limits. Each expected value is worked out by hand from the file.

local mesh_files = require "mesh_files"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local SQUARE = mesh_files.SQUARE
local AS_IT_IS = { rotation = nadir.quat.identity }

local function repeated(count, values)
  local list = {}
  for _ = 1, count do
    table.move(values, 1, #values, #list + 1, list)
  end
  return list
end

local function mesh_of(primitive, weights)
  primitive.attributes = primitive.attributes or { POSITION = 0 }
  return { { primitives = { primitive }, weights = weights } }
end

local RISE = { "f", "VEC3", repeated(6, { 0, 1, 0 }) }
local SKINNED = mesh_of { attributes = { POSITION = 0, JOINTS_0 = 1, WEIGHTS_0 = 2 } }
local function influences(joints, weights)
  return { "B", "VEC4", repeated(6, joints) }, { "f", "VEC4", repeated(6, weights) }
end

-- Each case is a document, its arrays, and the corners of the box that its square ends up in.
t.cases("a mesh, a scene and a model all have the bounds that the file describes", {
  ["a skinned mesh ignores its node's transform"] = {
    {
      nodes = {
        { scale = { 0.01, 0.01, 0.01 }, children = { 1, 2 } },
        { mesh = 0, skin = 0, translation = { 500, 0, 0 } },
        { name = "Hips" },
      },
      meshes = SKINNED,
      skins = { { joints = { 2 }, inverseBindMatrices = 3 } },
    },
    {
      SQUARE,
      { "B", "VEC4", repeated(6, { 0, 0, 0, 0 }) },
      { "f", "VEC4", repeated(6, { 1, 0, 0, 0 }) },
      { "f", "MAT4", { 100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1 } },
    },
    { -1, 0, -1 },
    { 1, 0, 1 },
  },
  ["joints move a mesh by their share of the weight"] = {
    {
      nodes = {
        { mesh = 0, skin = 0 },
        { translation = { 0, 4, 0 } },
        { translation = { 8, 0, 0 } },
      },
      roots = { 0, 1, 2 },
      meshes = SKINNED,
      skins = { { joints = { 1, 2 } } },
    },
    { SQUARE, influences({ 0, 1, 9, 0 }, { 1.5, 0.5, 0, 0 }) },
    { 1, 3, -1 },
    { 3, 3, 1 },
  },
  ["a mesh's morph weights apply"] = {
    { meshes = mesh_of({ targets = { { POSITION = 1 }, { POSITION = 0 } } }, { 0.5, 1 }) },
    { SQUARE, RISE },
    { -2, 0.5, -2 },
    { 2, 0.5, 2 },
  },
  ["a node's morph weights replace its mesh's"] = {
    {
      nodes = { { mesh = 0, weights = { -2 }, scale = { 1, 3, 1 } } },
      meshes = mesh_of({ targets = { { POSITION = 1 } } }, { 1 }),
    },
    { SQUARE, RISE },
    { -1, -6, -1 },
    { 1, -6, 1 },
  },
  ["a sparse accessor replaces elements"] = {
    { meshes = mesh_of {} },
    {
      {
        "f",
        "VEC3",
        SQUARE[3],
        sparse = {
          count = 1,
          indices = { bufferView = 1, componentType = 5121 },
          values = { bufferView = 2 },
        },
      },
      { "B", "SCALAR", { 5 } },
      { "f", "VEC3", { 1, 0, -3 } },
    },
    { -1, 0, -3 },
    { 1, 0, 1 },
  },
  ["a strip of quantized positions"] = {
    { meshes = mesh_of { mode = 5 }, extensionsRequired = { "KHR_mesh_quantization" } },
    {
      {
        "b",
        "VEC3",
        { -128, 0, -127, -127, 0, 127, 127, 0, -127, 127, 0, 127 },
        normalized = true,
      },
    },
    { -1, 0, -1 },
    { 1, 0, 1 },
  },
  ["a fan under a matrix"] = {
    {
      nodes = { { mesh = 0, matrix = { 0, 0, -2, 0, 0, 1, 0, 0, 3, 0, 0, 0, 10, 1, 0, 1 } } },
      meshes = mesh_of { mode = 6, indices = 1 },
    },
    { SQUARE, { "H", "SCALAR", { 0, 1, 2, 5 } } },
    { 7, 1, -2 },
    { 13, 1, 2 },
  },
  ["custom properties and optional extensions are not taken for glTF's own"] = {
    {
      nodes = {
        { mesh = 0, name = "EXT_meshopt_compression", extras = { scale = { 1, 2, 4, 8 } } },
      },
      meshes = mesh_of {},
      extensionsUsed = { "ACME_sparkle" },
    },
    { SQUARE },
    { -1, 0, -1 },
    { 1, 0, 1 },
  },
}, function(world, case)
  local folder <close> = support.folder()
  local document, arrays, low, high = table.unpack(case)
  document.nodes = document.nodes or { { mesh = 0 } }
  local path = folder.write("a.glb", mesh_files.custom(document, arrays))
  local body = nadir.load_scene(world, path).bodies[1]
  local mesh, model = nadir.load_mesh(path), nadir.load_model(path, AS_IT_IS)
  for _, min in ipairs { mesh.min, model.min, body.position + body.shape.min } do
    t.near(min, low, 1e-5)
  end
  for _, max in ipairs { mesh.max, model.max, body.position + body.shape.max } do
    t.near(max, high, 1e-5)
  end
  -- Both triangles face up.
  for _, z in ipairs { -0.9, 0.9 } do
    local above = (nadir.vec3(low) + high) / 2 + { -0.05, 1, z * 0.5 }
    t.near(world:raycast(above, { 0, -1, 0 }, 2).normal, { 0, 1, 0 }, 1e-5)
  end
end)

local function png(width, height)
  local header = (">c8I4c4I4I4BBBBBI4"):pack(
    "\137PNG\r\n\26\n",
    13,
    "IHDR",
    width,
    height,
    8,
    6,
    0,
    0,
    0,
    0
  )
  return header .. "\0\0\0\0IDAT\0\0\0\0\0\0\0\0IEND\0\0\0\0"
end

local function textured(uri)
  return {
    meshes = mesh_of { material = 0 },
    materials = { { pbrMetallicRoughness = { baseColorTexture = { index = 0 } } } },
    textures = { { source = 0 } },
    images = { { uri = uri } },
  }
end

local function with_bones(count)
  local nodes, roots, joints = { { mesh = 0, skin = 0 } }, { 0 }, {}
  for i = 1, count do
    nodes[i + 1], roots[i + 1], joints[i] = { name = "bone" }, i, i
  end
  return { nodes = nodes, roots = roots, meshes = SKINNED, skins = { { joints = joints } } }
end

local ONE_JOINT = { SQUARE, influences({ 0, 0, 0, 0 }, { 1, 0, 0, 0 }) }

-- Each case is a document, its arrays, and the error. With `collides`, only a model is refused.
t.cases("a file that cannot be read as it says is refused, with the cause", {
  ["a required extension"] = {
    { extensionsRequired = { "ACME_sparkle" } },
    { SQUARE },
    "ACME_sparkle",
  },
  ["a loop of nodes"] = {
    { nodes = { { mesh = 0, children = { 0 } } } },
    { SQUARE },
    "form a loop",
  },
  ["a missing mesh"] = {
    { nodes = { { mesh = 3 } } },
    { SQUARE },
    "meshes[3], which does not exist",
  },
  ["text for a number"] = {
    { nodes = { { mesh = 0, scale = { 1, "2", 1 } } } },
    { SQUARE },
    '"scale" has a value that is not a finite number',
  },
  ["an accessor past its data"] = { {}, { { "f", "VEC3", SQUARE[3], count = 9 } }, "past the end" },
  ["a joint that the skin lacks"] = {
    with_bones(2),
    { SQUARE, influences({ 2, 0, 0, 0 }, { 1, 0, 0, 0 }) },
    "uses joint 2",
  },
  ["a billion triangles"] = {
    {},
    { { "f", "VEC3", SQUARE[3], count = 3e9 } },
    "which is the limit",
  },
  ["257 bones"] = { with_bones(257), ONE_JOINT, "more than 256 bones", collides = true },
  ["65 morph targets"] = {
    { meshes = mesh_of { targets = repeated(65, { { POSITION = 0 } }) } },
    { SQUARE },
    "more than 64 morph targets",
    collides = true,
  },
  ["a huge texture"] = { textured "huge.png", { SQUARE }, "8193 by 4 pixels", collides = true },
  ["a cut texture"] = { textured "cut.png", { SQUARE }, "'cut.png' is cut off", collides = true },
  ["a missing texture"] = { textured "gone.png", { SQUARE }, "'gone.png'", collides = true },
}, function(_, case)
  local folder <close>, document = support.folder(), case[1]
  document.nodes, document.meshes =
    document.nodes or { { mesh = 0 } }, document.meshes or mesh_of {}
  folder.write("huge.png", png(8193, 4))
  folder.write("cut.png", png(4, 4):sub(1, -13))
  local path = folder.write("a.glb", mesh_files.custom(document, case[2]))
  for _, load in ipairs { nadir.load_model, not case.collides and nadir.load_mesh or nil } do
    support.refuses(case[3], function()
      load(path)
    end)
  end
  if case.collides then
    t.near(nadir.load_mesh(path).max, { 1, 0, 1 }, 1e-6)
  end
end)

t.scenario("a skin of 256 bones loads", function()
  local folder <close> = support.folder()
  local path = folder.write("a.glb", mesh_files.custom(with_bones(256), ONE_JOINT))
  t.equal(#nadir.load_model(path).nodes, 256)
end)

t.scenario("a back side collides only if that is asked for", function()
  local folder <close> = support.folder()
  local path = folder.write(
    "a.glb",
    mesh_files.custom({
      nodes = { { mesh = 0 }, { mesh = 1, translation = { 5, 0, 0 } } },
      roots = { 0, 1 },
      meshes = { mesh_of({ material = 0 })[1], mesh_of({})[1] },
      materials = { { doubleSided = true } },
    }, { SQUARE })
  )
  for _, case in ipairs { { false, false, false }, { "material", true, false }, { true, true, true } } do
    local options, worlds = { double_sided = case[1] }, { nadir.world(), nadir.world() }
    worlds[1]:body { type = "static", shape = nadir.load_mesh(path, options) }
    nadir.load_scene(worlds[2], path, options)
    for _, world in ipairs(worlds) do
      world.gravity = { 0, 9.81, 0 }
      local balls = {}
      for i, x in ipairs { 0, 5 } do
        balls[i] = world:body { shape = nadir.sphere(0.25), position = { x, -1, 0 } }
        t.near(world:raycast({ x + 0.5, 1, 0 }, { 0, -1, 0 }, 2).normal, { 0, 1, 0 }, 1e-6)
      end
      for _ = 1, 120 do
        world:step()
      end
      for i, ball in ipairs(balls) do
        t.equal(math.abs(ball.position.y + 0.25) < 0.01, case[i + 1])
      end
    end
  end
  support.refuses('true, false or "material"', function()
    nadir.load_mesh(path, { double_sided = "yes" })
  end)
end)
