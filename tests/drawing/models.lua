-- A level that writes the small models that the pixel tests draw, into the current folder.
--
-- Their faces are rectangles in planes of constant z, which face +Z. Most are unlit, so that a
-- pixel has exactly the material's colour.

local new_file = dofile(os.getenv "ROOT" .. "/tests/api/glb.lua")

local RED, GREEN, BLUE, WHITE = { 1, 0, 0, 1 }, { 0, 1, 0, 1 }, { 0, 0, 1, 1 }, { 1, 1, 1, 1 }
local GREY = { 0.5, 0.5, 0.5, 1 }
local NEAREST, TRILINEAR, CLAMP, MIRROR = 9728, 9987, 33071, 33648

local file, roots -- The model that is being written, and the nodes at the top of its scene.

local function texture(path, sampler)
  local image = file:add("images", { uri = path })
  return {
    index = file:add("textures", { source = image, sampler = file:add("samplers", sampler) }),
  }
end

local function lit(color, fields, base_texture)
  fields = fields or {}
  fields.pbrMetallicRoughness = { baseColorFactor = color, baseColorTexture = base_texture }
  return file:add("materials", fields)
end

local function unlit(color, fields, base_texture)
  fields = fields or {}
  fields.extensions = { KHR_materials_unlit = { extras = 0 } }
  return lit(color, fields, base_texture)
end

-- Stores one value for all four vertices of a rectangle.
local function everywhere(kind, value, format)
  local numbers = {}
  for i = 0, 4 * #value - 1 do
    numbers[i + 1] = value[i % #value + 1]
  end
  return file:accessor(kind, numbers, format)
end

-- Returns a primitive. Its vertices go anticlockwise from the bottom left corner.
local function rectangle(material, left, bottom, right, top, repeats)
  local n = repeats or 1
  local corners = { left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0 }
  return {
    material = material,
    indices = file:accessor("SCALAR", { 0, 1, 2, 0, 2, 3 }, "H"),
    attributes = {
      POSITION = file:accessor("VEC3", corners),
      NORMAL = everywhere("VEC3", { 0, 0, 1 }),
      TEXCOORD_0 = file:accessor("VEC2", { 0, n, n, n, n, 0, 0, 0 }),
    },
  }
end

-- Returns a primitive with sides of 4 m, centred on x, y.
local function square(material, x, y, repeats)
  return rectangle(material, x - 2, y - 2, x + 2, y + 2, repeats)
end

local function root(primitives, fields, weights)
  fields = fields or {}
  fields.mesh = file:add("meshes", { primitives = primitives, weights = weights })
  table.insert(roots, file:add("nodes", fields))
end

local models = {}

function models.textured()
  local function showing(path, sampler)
    return unlit(WHITE, nil, texture(path, sampler))
  end
  root {
    square(showing("quarters.png", { magFilter = NEAREST }), -5, 5),
    square(showing("quarters.png", { magFilter = NEAREST }), 0, 5, 2),
    square(showing("quarters.png", { magFilter = NEAREST, wrapS = CLAMP }), 5, 5, 2),
    square(showing("quarters.png", { magFilter = NEAREST, wrapS = MIRROR }), -5, 0, 2),
    square(showing("quarters.png", { wrapS = CLAMP, wrapT = CLAMP }), 0, 0),
    square(showing("checks.png", { magFilter = NEAREST, minFilter = TRILINEAR }), 5, 0, 333),
  }
end

function models.materials()
  local painted = square(unlit(GREY), 0, 5)
  painted.attributes.COLOR_0 = everywhere("VEC4", { 1, 0.4, 0, 1 })
  local quarters = texture("quarters.png", { magFilter = NEAREST })
  local glow = { emissiveFactor = { 0.5, 0.5, 0.5 }, emissiveTexture = quarters }
  local holes = texture("holes.png", { magFilter = NEAREST })
  root {
    square(lit(GREY), -5, 5),
    painted,
    square(lit({ 0, 0, 0, 1 }, glow), 5, 5),
    square(unlit(RED, { alphaMode = "MASK" }, holes), -5, 0),
    square(unlit { 1, 0, 0, 0.1 }, 0, 0),
  }
end

-- The nearer pane comes first, so that drawing in the file's order is wrong.
function models.blended()
  for i, color in ipairs { { 1, 0, 0, 0.5 }, { 0, 1, 0, 0.5 } } do
    root({ square(unlit(color, { alphaMode = "BLEND" }), 0, 0) }, { translation = { 0, 0, 1 - i } })
  end
end

-- Three opaque panes, of which the nearest is red.
function models.layered()
  for _, pane in ipairs { { GREEN, -1 }, { RED, 1 }, { BLUE, 0 } } do
    root({ square(unlit(pane[1]), 0, 0) }, { translation = { 0, 0, pane[2] } })
  end
end

function models.sides()
  local half_turn = { 0, 1, 0, 0 }
  root({ square(unlit(RED), 5, -5) }, { rotation = half_turn })
  root({ square(lit(GREY, { doubleSided = true }), 0, 5) }, { rotation = half_turn })
  root({ square(lit(GREY), -5, 5) }, { scale = { -1, 1, 1 } })
end

-- An arm along +X, with its elbow at x = 2. The clip "bend" turns that by a quarter in 1 s.
function models.skinned()
  local elbow = file:add("nodes", { translation = { 2, 0, 0 } })
  roots[1] = file:add("nodes", { children = { elbow } })
  -- stylua: ignore
  local inverse_binds = file:accessor("MAT4", {
    1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1,
    1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  -2, 0, 0, 1,
  })
  local skin =
    file:add("skins", { joints = { roots[1], elbow }, inverseBindMatrices = inverse_binds })
  local function piece(color, x, on_elbow)
    local primitive = rectangle(unlit(color), x - 1, -1, x + 1, 1)
    primitive.attributes.JOINTS_0 = everywhere("VEC4", { 0, 1, 0, 0 }, "H")
    primitive.attributes.WEIGHTS_0 = everywhere("VEC4", { 1 - on_elbow, on_elbow, 0, 0 })
    return primitive
  end
  local pieces = { piece(RED, -1, 0), piece(GREEN, 5, 1), piece(BLUE, 8, 0.5) }
  root(pieces, { skin = skin, scale = { 0.01, 0.01, 0.01 } }) -- A skin ignores this scale.
  local sine = math.sqrt(0.5)
  file:clip("bend", { { elbow, "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 0, sine, sine } } })
end

-- A square far outside the picture, which only its morph targets bring into it.
function models.morphed()
  local primitive = square(unlit(RED), -1000, 0)
  primitive.targets = {
    { POSITION = everywhere("VEC3", { 2000, 0, 0 }) },
    { POSITION = everywhere("VEC3", { 0, 0, 50 }) },
    { POSITION = file:accessor("VEC3", { 0, 0, 0, 0, 0, 0, 0, 16, 0, 0, 16, 0 }) },
  }
  root({ primitive }, nil, { 0.5, 0, 0.25 })
end

return {
  build = function()
    for name, add_contents in pairs(models) do
      file, roots = new_file(), {}
      file.document.extensionsUsed = { "KHR_materials_unlit" }
      add_contents()
      local output <close> = assert(io.open(name .. ".glb", "wb"))
      output:write(file:finish(roots))
    end
  end,
}
