-- A planet made of a chain of balls, joined by rods. Each ball and rod has a field. Where the
-- fields overlap, the one with the nearest ground acts.
-- In `build`: require "planets.cluster"(world, { bridge = 1.2 })

local Builder = require "planets.builder"
local nadir = require "nadir"

local vec3 = nadir.vec3

local BALLS = {
  { position = { 0, 0, 0 }, radius = 6 },
  { position = { 18, 4, 0 }, radius = 5 },
  { position = { 22, 12, -14 }, radius = 5 },
}

---Besides the common options, takes `balls`, a list of `{ position =, radius = }`, and `bridge`,
---the radius of the rods.
---@param world nadir.World
---@param options planets.Options?
---@return nadir.Planet
---@return nadir.Body ground
return function(world, options)
  local builder, size = Builder.new(world, options, { balls = BALLS, bridge = 1.2 })
  local parts, fields = {}, {}
  for i, ball in ipairs(size.balls) do
    local from, to = vec3(ball.position), size.balls[i + 1] and size.balls[i + 1].position
    table.insert(parts, { shape = nadir.sphere(ball.radius), position = from })
    table.insert(fields, { "spherical", nadir.sphere(ball.radius + size.reach), from })
    if to then
      local length, middle = from:distance(to), from:lerp(to, 0.5)
      local turn = nadir.quat.between({ 0, 1, 0 }, to - from)
      local rod = nadir.cylinder(size.bridge, length)
      table.insert(parts, { shape = rod, position = middle, rotation = turn })
      table.insert(
        fields,
        { "capsule", nadir.cylinder(size.bridge + size.reach, length), middle, turn }
      )
    end
  end
  builder:ground(nadir.compound(parts))
  for _, field in ipairs(fields) do
    builder:field(table.unpack(field))
  end
  return builder.planet, builder.body
end
