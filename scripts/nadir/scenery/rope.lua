-- `nadir.rope`: a chain of capsules on ball joints, between two points.

local assembly = require "nadir.sim.assembly"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

local vec3, quat = core.vec3, core.quat

local TIE = "body or vehicle or character or world"
local FIELDS = {
  name = "string",
  from = true,
  to = true,
  a = TIE,
  b = TIE,
  length = "number",
  links = "number",
  radius = "number",
  mass = "number",
  drag = "number",
  break_force = "number",
  color = "string or vec3 or table",
  layer = "string",
}

local METATABLE = assembly.metatable("rope", {})

local UP, AT_REST = vec3(0, 1, 0), { 0, 0, 0 }
local LINK_LENGTH = 0.4 -- m, by default
local MOST_LINKS, MOST_DEFAULT_LINKS = 4096, 64
local MASS_PER_METRE = 1 -- kg, by default
local ANGULAR_DRAG = 1 -- 1/s: stands in for the friction between the strands
local DRAG = 0.5 -- 1/s, by default. Without it a light rope would sway for minutes.
local SHORTFALL = 1e-4 -- A length this fraction under the span is taken for rounding.
local BISECTIONS = 40

---Returns the joints of a slack rope: points on a circular arc, `length / links` apart.
---@param from nadir.Vec3
---@param to nadir.Vec3
---@param length number
---@param links integer
---@param down nadir.Vec3 the direction in which the rope should sag
---@return nadir.Vec3[]
local function lay_out(from, to, length, links, down)
  local span, step = from:distance(to), length / links
  local along = (to - from):normalized(quat.between(UP, down) * vec3(1, 0, 0))
  local axis = down:cross(along):normalized(quat.between(UP, along) * vec3(1, 0, 0))
  -- If each link turns by t from the last, the ends are step * sin(links t/2) / sin(t/2) apart.
  local low, high = 0, 2 * math.pi / links
  for _ = 1, length > span and BISECTIONS or 0 do
    local turn = (low + high) / 2
    if step * math.sin(links * turn / 2) > span * math.sin(turn / 2) then
      low = turn
    else
      high = turn
    end
  end
  local points = { from }
  for i = 1, links - 1 do
    points[i + 1] = points[i] + quat.axis_angle(axis, low * (i - (links + 1) / 2)) * along * step
  end
  points[links + 1] = to
  return points
end

---@param world nadir.World
---@param points nadir.Vec3[]
---@return boolean whether static scenery crosses the rope, apart from its two end links
local function is_blocked(world, points)
  for i = 2, #points - 2 do
    for _, way in ipairs { { points[i], points[i + 1] }, { points[i + 1], points[i] } } do
      local hit = world:raycast(way[1], way[2] - way[1], way[1]:distance(way[2]))
      if hit and hit.body.type == "static" then
        return true
      end
    end
  end
  return false
end

---A slack rope sags with gravity. If that would put it through the ground, it lies to one side.
---@param world nadir.World
---@param from nadir.Vec3
---@param to nadir.Vec3
---@param fields table
---@return nadir.Vec3 direction
local function choose_sag(world, from, to, fields)
  local down = world:gravity_at(from:lerp(to, 0.5)):normalized(-UP)
  local side = down:cross(to - from):normalized(down)
  for _, direction in ipairs { down, side, -side, -down } do
    if not is_blocked(world, lay_out(from, to, fields.length, fields.links, direction)) then
      return direction
    end
  end
  return down
end

---@param tie any the field `a` or `b`
---@return nadir.Body? body nil for the world, or for no tie
local function body_of(tie)
  local kind = native.type(tie)
  return kind == "body" and tie or (kind == "vehicle" or kind == "character") and tie.body or nil
end

---@param body nadir.Body
---@param point nadir.Vec3
---@return boolean
local function is_inside(body, point)
  local at, shape = body:to_local(point), body.shape
  local low, high = at - shape.min, shape.max - at
  return shape.volume > 0 and math.min(low.x, low.y, low.z, high.x, high.y, high.z) >= 0
end

---Ties one end of a rope to a body or to the world. The links that start inside the body, as they
---do when the rope runs to its centre, do not collide with it.
---@param self nadir.internal.Assembly
---@param side "a"|"b"
---@param points nadir.Vec3[]
---@param fields table
local function tie(self, side, points, fields)
  local body, links = body_of(fields[side]), #self.bodies
  local first, last, direction = 1, links, 1
  if side == "b" then
    first, last, direction = links, 1, -1
  end
  local outer = side == "b" and 1 or 0 -- From a link's index to that of its point nearer this end.
  if body and body.type == "dynamic" and self.is_rearranged and not body.owner then
    -- A reload's `build` reads the pose that the body was declared with, which the rope now fits.
    body.position, body.rotation = body.position, body.rotation
    body.velocity, body.angular_velocity = AT_REST, AT_REST
  end
  self.joints[side] = assembly.add_joint(self, side, {
    type = "ball",
    a = self.bodies[first],
    b = body,
    anchor = points[first + outer],
    break_force = fields.break_force,
  })
  for i = first + direction, last, direction do
    if not (body and is_inside(body, points[i + outer])) then
      break
    end
    self.world:ignore_collision(body, self.bodies[i])
  end
end

---@param self nadir.internal.Assembly
---@param points nadir.Vec3[]
---@param fields table with every default filled in
local function add_links(self, points, fields)
  local step, mass = fields.length / fields.links, fields.mass / fields.links
  -- Neighbours overlap by a radius, so that nothing slips between them.
  local shape = core.capsule(fields.radius, math.max(step + fields.radius, 2 * fields.radius))
  -- A thin link would spin at the least touch, so it is made as hard to twist as to tip.
  local moment = mass * (step * step / 12 + fields.radius * fields.radius / 2)
  for i = 1, fields.links do
    assembly.add_body(self, tostring(i), {
      shape = shape,
      mass = mass,
      inertia = { moment, moment, moment },
      position = points[i]:lerp(points[i + 1], 0.5),
      rotation = quat.between(UP, points[i + 1] - points[i]),
      drag = fields.drag or DRAG,
      angular_drag = ANGULAR_DRAG,
      color = fields.color or "#b9975b",
      layer = fields.layer,
    })
  end
  tie(self, "a", points, fields)
  for i = 2, fields.links do
    assembly.add_joint(self, "joint " .. i, {
      type = "ball",
      a = self.bodies[i - 1],
      b = self.bodies[i],
      anchor = points[i],
      break_force = fields.break_force,
    })
  end
  if fields.b then
    tie(self, "b", points, fields)
  end
end

---@param world nadir.World
---@param fields table
---@param name "from"|"to"
---@param side "a"|"b"
---@return nadir.Vec3
local function read_end(world, fields, name, side)
  local body = body_of(fields[side])
  if fields[side] and (body and body.world or fields[side]) ~= world then
    check.fail("rope", "%s must be this world, or belong to it", side)
  elseif fields[name] == nil and not body then
    check.fail("rope", "needs %s, the position of an end, or a body as %s", name, side)
  end
  return fields[name] == nil and body and body.position
    or assembly.check_vector("rope", name, fields[name])
end

---Fills in the defaults of the length, the links, the radius and the mass, and checks them.
---@param fields table
---@param span number the distance between the ends
local function read_sizes(fields, span)
  local length = check.range("rope", "length", fields.length or span, 0.01, 1e5)
  if length < span * (1 - SHORTFALL) then
    check.fail("rope", "length must be at least the %g m between the ends, got %g", span, length)
  end
  local links = fields.links or math.min(math.ceil(length / LINK_LENGTH) + 1, MOST_DEFAULT_LINKS)
  fields.length, fields.links = math.max(length, span), math.tointeger(links)
  if not fields.links then
    check.fail("rope", "links must be a whole number, got %g", links)
  end
  check.range("rope", "links", links, 2, MOST_LINKS)
  -- Any thicker, and each link would collide with the next but one.
  local thickest = length / links * 0.9
  fields.radius = fields.radius or math.min(0.03, thickest)
  check.range("rope", "radius, for links of this length,", fields.radius, 0.001, thickest)
  fields.mass = fields.mass or MASS_PER_METRE * length
  check.range("rope", "mass", fields.mass, 1e-4, 1e12)
end

return native.api_function(function(world, given)
  check.type("rope", "the first argument", world, "world")
  check.fields("rope", given, FIELDS)
  local fields = check.merge(given)
  local from, to = read_end(world, fields, "from", "a"), read_end(world, fields, "to", "b")
  read_sizes(fields, from:distance(to))
  local layout = { from, to, fields.length, fields.links }
  return assembly.declare(world, METATABLE, fields.name, layout, function(self, is_new)
    if is_new or self.is_rearranged then
      self.sag = choose_sag(world, from, to, fields)
    end
    add_links(self, lay_out(from, to, fields.length, fields.links, self.sag), fields)
  end)
end)
