-- Closed drums, made and moved in every way, and the checks on what is inside them.
--
-- A drum is a prism about its local Z axis, described by a table:
--
--   sides, radius, length   The inside. `radius` reaches the middle of a side.
--   thickness               Of the walls and paddles.
--   paddles                 How many plates stand on the walls, a quarter of the radius high.
--   build                   One of `containers.BUILDS`.
--   drive                   One of `containers.DRIVES`.
--   position, rotation      Of the pivot, at the start.
--   offset                  The drum's centre, in the pivot's space.
--   spin                    An angular velocity about the pivot.
--   shake, period           The amplitude and period of a sine motion of the pivot.

local nadir = require "nadir"
local t = require "nadir.test"
local support = require "support"

local vec3, quat = nadir.vec3, nadir.quat

local containers = {
  BUILDS = { "mesh", "compound", "bodies", "dynamic" },
  DRIVES = { "velocity", "move_to", "platform" },
}

local ZERO, Z = vec3(0, 0, 0), vec3(0, 0, 1)
local DEFAULTS = {
  sides = 16,
  radius = 2,
  length = 2,
  thickness = 0.02,
  paddles = 0,
  build = "mesh",
  drive = "velocity",
  position = ZERO,
  rotation = quat.identity,
  offset = ZERO,
  spin = ZERO,
  shake = ZERO,
  period = 1,
  friction = 0.5,
}

local function corner_radius(drum)
  return drum.radius / math.cos(math.pi / drum.sides)
end

-- Adds a box whose middle is `distance` from the axis, `turns` of the way round.
local function add_plate(plates, drum, size, distance, turns)
  local rotation = quat.axis_angle(Z, 2 * math.pi * turns)
  plates[#plates + 1] = {
    shape = nadir.box(size),
    position = drum.offset + rotation * vec3(distance, 0, 0),
    rotation = rotation,
  }
end

local function paddle_plates(drum)
  local plates, size = {}, vec3(drum.radius / 4, drum.thickness, drum.length)
  for i = 1, drum.paddles do
    add_plate(plates, drum, size, 7 / 8 * drum.radius, drum.sides * i // drum.paddles / drum.sides)
  end
  return plates
end

local function all_plates(drum)
  local plates, thickness = paddle_plates(drum), drum.thickness
  local width = 2 * (drum.radius + thickness) * math.tan(math.pi / drum.sides)
  for i = 1, drum.sides do
    local size = vec3(thickness, width, drum.length + 2 * thickness)
    add_plate(plates, drum, size, drum.radius + thickness / 2, i / drum.sides)
  end
  for side = -1, 1, 2 do
    plates[#plates + 1] = {
      shape = nadir.box(2 * corner_radius(drum), 2 * corner_radius(drum), thickness),
      position = drum.offset + Z * (side * (drum.length + thickness) / 2),
      rotation = quat.identity,
    }
  end
  return plates
end

local function inward_mesh(drum)
  local vertices, triangles, n = {}, {}, 2 * drum.sides
  local function add(...)
    table.move({ ... }, 1, select("#", ...), #triangles + 1, triangles)
  end
  local half = Z * (drum.length / 2)
  for i = 1, n, 2 do
    local corner = quat.axis_angle(Z, 2 * math.pi * i / n) * vec3(corner_radius(drum), 0, 0)
    vertices[i], vertices[i + 1] = drum.offset + corner - half, drum.offset + corner + half
    local j = (i + 1) % n + 1
    add(i, i + 1, j, j, i + 1, j + 1, n + 1, i, j, n + 2, j + 1, i + 1)
  end
  vertices[n + 1], vertices[n + 2] = drum.offset - half, drum.offset + half
  for _, plate in ipairs(paddle_plates(drum)) do
    local first = #vertices
    for i, corner in ipairs(support.box_corners((plate.shape.max * 2):unpack())) do
      vertices[first + i] = plate.position + plate.rotation * corner
    end
    for _, index in ipairs(support.BOX_TRIANGLES) do
      add(first + index)
    end
  end
  return nadir.mesh { vertices = vertices, triangles = triangles }
end

-- Returns where the pivot should be at a time.
local function pivot_at(drum, time)
  local angle = drum.spin:length() * time
  return drum.position + drum.shake * math.sin(2 * math.pi * time / drum.period),
    quat.axis_angle(drum.spin:normalized(Z), angle) * drum.rotation
end

-- Adds one piece of a drum, at `piece.position` and `piece.rotation` in the pivot's space. Returns
-- the body, and a function that drives it through the next tick.
local function add_piece(world, drum, piece)
  local function pose_at(time)
    local position, rotation = pivot_at(drum, time)
    return position + rotation * piece.position, rotation * piece.rotation
  end
  local fields = { shape = piece.shape, friction = drum.friction }
  fields.position, fields.rotation = pose_at(0)
  if drum.build == "dynamic" then
    fields.mass, fields.gravity_scale, fields.center_of_mass = 1e6, 0, ZERO
  elseif drum.drive == "platform" then
    fields.spin, fields.sine = drum.spin, { amplitude = drum.shake, period = drum.period }
    return nadir.platform(world, fields), function() end
  else
    fields.type = "kinematic"
  end
  local body = world:body(fields)
  return body,
    function()
      local position, rotation = pose_at(world.time + world.dt)
      if drum.drive == "move_to" and drum.build ~= "dynamic" then
        body:move_to(position, rotation)
      else
        body.velocity, body.angular_velocity = (position - body.position) / world.dt, drum.spin
      end
    end
end

local function pieces_of(drum)
  local function at_pivot(shape)
    return { shape = shape, position = ZERO, rotation = quat.identity }
  end
  if drum.build ~= "bodies" then
    return {
      at_pivot(drum.build == "mesh" and inward_mesh(drum) or nadir.compound(all_plates(drum))),
    }
  end
  local pieces = all_plates(drum)
  -- A platform turns about its own origin, so that has to be at the pivot.
  for i = 1, drum.drive == "platform" and #pieces or 0 do
    pieces[i] = at_pivot(nadir.compound { pieces[i] })
  end
  return pieces
end

local Drum = {}

-- Adds a drum, and returns its description with the methods below.
function containers.drum(world, description)
  local drum = setmetatable({ drivers = {} }, {
    __index = function(_, key)
      return Drum[key] or description[key] or DEFAULTS[key]
    end,
  })
  for i, piece in ipairs(pieces_of(drum)) do
    drum.piece = piece
    drum.body, drum.drivers[i] = add_piece(world, drum, piece)
  end
  return drum
end

-- Call this before each tick.
function Drum:step()
  for _, drive in ipairs(self.drivers) do
    drive()
  end
end

-- Returns the position of the drum's centre, and its rotation.
function Drum:pose()
  local rotation = self.body.rotation * self.piece.rotation:inverse()
  return self.body.position + rotation * (self.offset - self.piece.position), rotation
end

-- Returns how far a point is inside the nearest wall. Paddles do not count.
function Drum:clearance(point)
  local center, rotation = self:pose()
  local at, step = rotation:inverse() * (point - center), 2 * math.pi / self.sides
  local side = math.floor(math.atan(at.y, at.x) / step + 0.5) * step
  local outward = at.x * math.cos(side) + at.y * math.sin(side)
  return math.min(self.radius - outward, self.length / 2 - math.abs(at.z))
end

-- Returns an upper bound on the speed of any point of the inside.
function Drum:wall_speed()
  local reach = self.offset:length() + vec3(corner_radius(self), 0, self.length / 2):length()
  return self.spin:length() * reach + self.shake:length() * 2 * math.pi / self.period
end

-- Returns up to 27 points, in random order, that are clear of the paddles, and how far apart they
-- are.
function Drum:places()
  local center, rotation = self:pose()
  local spacing, places = math.min(0.35 * self.radius, self.length / 3.2), {}
  for i = 0, 26 do
    local cell = vec3(i % 3 - 1, i // 3 % 3 - 1, i // 9 - 1)
    table.insert(places, math.random(i + 1), center + rotation * cell * spacing)
  end
  return places, spacing
end

-- Runs the world. After each tick, checks that the centre of each body is inside, and then calls
-- `check(body, clearance)`, if given.
function Drum:hold(world, bodies, seconds, check)
  for _ = 1, math.ceil(seconds / world.dt) do
    self:step()
    world:step()
    for i, body in ipairs(bodies) do
      local clearance = self:clearance(body.position)
      if clearance <= 0 then
        t.less(0, clearance, ("how far body %d, a %s, is inside"):format(i, body.shape.kind))
      end
      if check then
        check(body, clearance)
      end
    end
  end
end

return containers
