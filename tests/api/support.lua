-- Shapes, checks and temporary files that the scenarios in this folder share.

local nadir = require "nadir"
local system = require "nadir.system"
local t = require "nadir.test"

local support = {}

-- The options for a world with no gravity.
support.SPACE = { gravity = { 0, 0, 0 } }

-- Adds a static floor, 200 m square, whose top is at y = 0.
function support.floor(world, friction)
  return world:body {
    type = "static",
    shape = nadir.box(200, 1, 200),
    position = { 0, -0.5, 0 },
    friction = friction,
  }
end

-- Returns a square triangle mesh, centred on the origin, with `cells` cells of `cell` metres along
-- each side. The mesh is flat unless a function `height(x, z)` is given.
function support.terrain(cells, cell, height)
  local vertices, triangles = {}, {}
  for row = 0, cells do
    for column = 0, cells do
      local x, z = (column - cells / 2) * cell, (row - cells / 2) * cell
      vertices[#vertices + 1] = { x, height and height(x, z) or 0, z }
      if row < cells and column < cells then
        local a, b = #vertices, #vertices + cells + 1
        table.move({ a, b, a + 1, a + 1, b, b + 1 }, 1, 6, #triangles + 1, triangles)
      end
    end
  end
  return nadir.mesh { vertices = vertices, triangles = triangles }
end

-- Returns the eight corners of a box of size x, y, z that is centred on the origin.
function support.box_corners(x, y, z)
  local corners = {}
  for i = 0, 7 do
    corners[i + 1] = nadir.vec3(((i & 1) - 0.5) * x, ((i >> 1 & 1) - 0.5) * y, ((i >> 2) - 0.5) * z)
  end
  return corners
end

-- The triangles of a box, facing outward, as indices into `support.box_corners`.
support.BOX_TRIANGLES = {}
for _, quad in ipairs {
  { 2, 4, 8, 6 },
  { 1, 5, 7, 3 },
  { 3, 7, 8, 4 },
  { 1, 2, 6, 5 },
  { 5, 6, 8, 7 },
  { 1, 3, 4, 2 },
} do
  for _, corner in ipairs { 1, 2, 3, 1, 3, 4 } do
    table.insert(support.BOX_TRIANGLES, quad[corner])
  end
end

-- Returns a box of size x, y, z as a closed triangle mesh.
function support.box_mesh(x, y, z)
  return nadir.mesh { vertices = support.box_corners(x, y, z), triangles = support.BOX_TRIANGLES }
end

-- Returns one solid shape of each kind, about `size` metres across: a sphere, a capsule, a box, a
-- convex hull, a cylinder and a compound, in that order.
function support.shapes(size)
  return {
    nadir.sphere(size / 2),
    nadir.capsule(size / 4, size),
    nadir.box(size, size, size),
    nadir.hull(support.box_corners(size, size * 0.7, size * 1.2)),
    nadir.cylinder(size / 2, size * 0.8),
    nadir.compound {
      { shape = nadir.box(size, size / 2, size), position = { 0, size / 4, 0 } },
      { shape = nadir.box(size, size / 2, size), position = { 0, -size / 4, 0 } },
    },
  }
end

-- Returns a rotation by a random angle about a random axis.
function support.random_rotation()
  return nadir.quat.axis_angle(
    { math.random() - 0.5, math.random() - 0.5, math.random() - 0.5 },
    math.random() * 6.28
  )
end

-- Checks that `fn` raises an error whose message contains the plain string `text`. The message must
-- start with the file and a line of `fn` itself, and not with a position inside the library.
function support.refuses(text, fn)
  local message = t.raises(fn, (text:gsub("%p", "%%%0")))
  local source = debug.getinfo(fn, "S")
  local file, line = message:match "^(.-):(%d+): "
  t.equal(file, source.source:sub(2), message)
  t.ok(tonumber(line) >= source.linedefined and tonumber(line) <= source.lastlinedefined, message)
end

-- Makes a temporary folder, which is removed when the `<close>` variable that holds it goes out of
-- scope. `folder.path` is its path. `folder.write(name, text)` writes a file and returns its path.
function support.folder()
  local pipe <close> = assert(io.popen "mktemp -d")
  local folder = { path = pipe:read "l" }
  function folder.write(name, text)
    local file <close> = assert(io.open(folder.path .. "/" .. name, "wb"))
    file:write(text)
    return folder.path .. "/" .. name
  end
  return setmetatable(folder, {
    __close = function()
      os.execute(("rm -r '%s'"):format(folder.path))
    end,
  })
end

-- Freezes the library's clock until the result is closed. A history saves fewer keyframes and
-- hashes when saving is slow, so with a real clock its contents depend on how busy the machine is.
function support.freeze_clock()
  local clock = system.clock
  function system.clock()
    return 0
  end
  return setmetatable({}, {
    __close = function()
      system.clock = clock
    end,
  })
end

return support
