-- Shapes that levels are made of. Each stands on y = 0, starts at the origin and leads toward -Z.

local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

local vec3 = core.vec3

local geometry = {}

-- A mesh may have more triangles, but making more than this in Lua would exceed the time limit.
local MOST_TRIANGLES = 2000000

---@param where string
---@param triangles number how many the helper is about to make
local function limit_triangles(where, triangles)
  if triangles > MOST_TRIANGLES then
    check.fail(where, "can make at most %d triangles, and that takes %d", MOST_TRIANGLES, triangles)
  end
end

---Checks a helper's fields, which are numbers above 0 unless `others` says, and fills in defaults.
---@param where string
---@param fields any
---@param defaults table<string, number|false> false where there is none
---@param others table<string, string|true>? the types of any further fields
---@return table
local function read_fields(where, fields, defaults, others)
  local types = check.merge(others)
  for name in pairs(defaults) do
    types[name] = "number"
  end
  check.fields(where, fields, types)
  local values = check.merge(defaults, fields)
  for name in pairs(defaults) do
    check.type(where, name, values[name] or nil, "number")
    local counted = name == "steps" or name == "segments" or name == "sides"
    if values[name] <= 0 or counted and (values[name] % 1 ~= 0 or values[name] > 4096) then
      check.fail(
        where,
        "%s must be %s, got %s",
        name,
        counted and "a whole number from 1 to 4096" or "above 0",
        values[name]
      )
    end
  end
  return values
end

---Lofts a mesh over rings of points, each joined to the next. Seen from one ring looking at the
---next, a ring runs clockwise round the inside.
---@param rings nadir.Vec3[][] closed outlines, all of one length
---@param closed boolean? whether the last ring joins the first; otherwise both ends get a cap
---@return nadir.Shape
local function loft(rings, closed)
  local vertices, triangles, size = {}, {}, #rings[1]
  local count = 0
  local function add(a, b, c)
    triangles[count + 1], triangles[count + 2], triangles[count + 3], count = a, b, c, count + 3
  end
  for i, ring in ipairs(rings) do
    table.move(ring, 1, size, #vertices + 1, vertices)
    local here, there = (i - 1) * size, i % #rings * size
    for k = 1, (closed or i < #rings) and size or 0 do
      local after = k % size + 1
      add(here + k, here + after, there + k)
      add(here + after, there + after, there + k)
    end
  end
  for k = 2, closed and 0 or size - 1 do
    add(1, k + 1, k)
    add(#vertices - size + 1, #vertices - size + k, #vertices - size + k + 1)
  end
  return core.mesh { vertices = vertices, triangles = triangles }
end

---The outline of a slab whose top passes through `middle`.
---@param middle nadir.Vec3
---@param right nadir.Vec3 from the middle to the right edge
---@param down nadir.Vec3 from its top to its underside
---@return nadir.Vec3[]
local function slab(middle, right, down)
  return { middle - right, middle + right, middle + right + down, middle - right + down }
end

---Rotates a vector with the simulation's own trigonometry, which is the same on every machine.
---@param axis nadir.Vector
---@param angle number
---@param vector nadir.Vec3
---@return nadir.Vec3
local function rotate(axis, angle, vector)
  return core.quat.axis_angle(axis, angle) * vector
end

geometry.ramp = native.api_function(function(fields)
  local size = read_fields("ramp", fields, { width = false, length = false, height = false })
  local points = {}
  for _, x in ipairs { -size.width / 2, size.width / 2 } do
    table.move(
      { { x, 0, 0 }, { x, 0, -size.length }, { x, size.height, -size.length } },
      1,
      3,
      #points + 1,
      points
    )
  end
  return core.hull(points)
end)

geometry.stairs = native.api_function(function(fields)
  local size =
    read_fields("stairs", fields, { width = false, steps = false, rise = 0.18, run = 0.28 })
  local parts = {}
  for step = 1, size.steps do
    -- Each step's box reaches to the back of the stairs, so a tread has no seam and a riser no
    -- ledge.
    local depth = (size.steps - step + 1) * size.run
    parts[step] = {
      shape = core.box(size.width, size.rise, depth),
      position = { 0, (step - 0.5) * size.rise, depth / 2 - size.steps * size.run },
    }
  end
  return core.compound(parts)
end)

---A slab that curls upward through `sweep` radians while it drifts `shift` to the right.
---@param size table
---@param sweep number
---@param shift number
---@return nadir.Shape
local function curved_slab(size, sweep, shift)
  local rings = {}
  for i = 0, size.segments do
    local fraction = i / size.segments
    local down = rotate({ 1, 0, 0 }, sweep * fraction, vec3(0, -1, 0))
    local middle = down * size.radius
      + { shift * fraction * fraction * (3 - 2 * fraction), size.radius, 0 }
    rings[i + 1] = slab(middle, vec3(size.width / 2, 0, 0), down * size.thickness)
  end
  return loft(rings)
end

geometry.quarter_pipe = native.api_function(function(fields)
  local size = read_fields(
    "quarter_pipe",
    fields,
    { radius = false, width = false, thickness = 0.3, segments = 96 }
  )
  return curved_slab(size, math.pi / 2, 0)
end)

geometry.loop = native.api_function(function(fields)
  local size = read_fields(
    "loop",
    fields,
    { radius = false, width = false, thickness = 0.3, segments = 384 },
    { shift = "number" }
  )
  return curved_slab(size, 2 * math.pi, size.shift or size.width * 1.1)
end)

geometry.torus = native.api_function(function(fields)
  local size =
    read_fields("torus", fields, { radius = false, tube = false, segments = 64, sides = 32 })
  if size.tube >= size.radius or math.min(size.segments, size.sides) < 3 then
    check.fail("torus", "tube must be less than radius, and segments and sides at least 3")
  end
  limit_triangles("torus", 2 * size.segments * size.sides)
  local rings, section = {}, {}
  for k = 1, size.sides do
    section[k] = rotate({ 0, 0, -1 }, 2 * math.pi * k / size.sides, vec3(size.tube, 0, 0))
      + { size.radius, 0, 0 }
  end
  for i = 1, size.segments do
    local turn = core.quat.axis_angle({ 0, 1, 0 }, 2 * math.pi * i / size.segments)
    rings[i] = {}
    for k, point in ipairs(section) do
      rings[i][k] = turn * point
    end
  end
  return loft(rings, true)
end)

---@class nadir.internal.TrackPoint
---@field position nadir.Vec3
---@field extra nadir.Vec3 its bank in degrees and its width, which are blended as the position is

---@param size table
---@return nadir.internal.TrackPoint[]
local function read_track_points(size)
  local points = {}
  for i, point in ipairs(check.list("track", "points", size.points or {})) do
    point = type(point) == "table" and point.position and point or { position = point }
    check.fields("track", point, { position = true, bank_deg = "number", width = "number" })
    points[i] = {
      position = vec3(point.position),
      extra = vec3(point.bank_deg or 0, point.width or size.width, 0),
    }
    if points[i].extra.y <= 0 or i > 1 and points[i].position == points[i - 1].position then
      check.fail(
        "track",
        "point %d must have a width above 0, and not be where the one before is",
        i
      )
    end
  end
  if #points < (size.closed and 3 or 2) then
    check.fail("track", "needs at least %d points, got %d", size.closed and 3 or 2, #points)
  end
  return points
end

---A point of the Catmull-Rom spline between `points[i]` and the next, and its direction there.
---@param points nadir.internal.TrackPoint[]
---@param closed boolean?
---@param i integer
---@param u number from 0 to 1
---@param field string
---@return nadir.Vec3 value
---@return nadir.Vec3 slope
local function spline(points, closed, i, u, field)
  local function at(k)
    return points[closed and (k - 1) % #points + 1 or math.min(math.max(k, 1), #points)][field]
  end
  local from, step = at(i), at(i + 1) - at(i)
  local leaving, arriving = (at(i + 1) - at(i - 1)) / 2, (at(i + 2) - at(i)) / 2
  local square, cube = step * 3 - leaving * 2 - arriving, leaving + arriving - step * 2
  return from + (leaving + (square + cube * u) * u) * u, leaving + (square * 2 + cube * (3 * u)) * u
end

geometry.track = native.api_function(function(fields)
  local size = read_fields(
    "track",
    fields,
    { width = false, thickness = 0.3, segments = 16 },
    { points = "table", closed = "boolean" }
  )
  local points = read_track_points(size)
  local spans = size.closed and #points or #points - 1
  limit_triangles("track", 8 * spans * size.segments)
  local rings, frames, right = {}, {}, vec3(1, 0, 0)
  for step = 0, spans * size.segments - (size.closed and 1 or 0) do
    local i = math.min(step // size.segments, spans - 1) + 1
    local u = step / size.segments - (i - 1)
    local position, slope = spline(points, size.closed, i, u, "position")
    local bank, width = spline(points, size.closed, i, u, "extra"):unpack()
    local forward = slope:normalized(right:cross { 0, -1, 0 })
    -- `right` is horizontal before the bank is applied. Where the track is steep or upside down, as
    -- in a loop, it keeps pointing to the same side.
    local level = forward:cross { 0, 1, 0 }
    level = level:length() > 0.2 and level:normalized() or right
    right = step > 0 and level:dot(right) < -0.5 and -level or level
    local rotation = core.quat.axis_angle(forward, math.rad(bank))
      * core.quat.look(forward, right:cross(forward))
    frames[#frames + 1] = { position = position, rotation = rotation, width = width }
    rings[#rings + 1] =
      slab(position, rotation * vec3(width / 2, 0, 0), rotation * vec3(0, -size.thickness, 0))
  end
  return loft(rings, size.closed), frames
end)

return geometry
