-- Large stacks and piles come to rest: a mean speed under 0.5 mm/s, with sleep off.

package.path = debug.getinfo(1, "S").source:match "^@(.*)long/" .. "api/?.lua;" .. package.path
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3 = nadir.vec3
local RATES = { 30, 60, 120, 240 }
local REST_SPEED = 0.0005

local function mean_speed(bodies)
  local sum = 0
  for _, body in ipairs(bodies) do
    sum = sum + body.velocity:length()
  end
  return sum / #bodies
end

-- Builds a triangular wall of touching cubes, one cube thick. The last cube is the top one.
local function wall(world, base)
  support.floor(world)
  local cube, cubes = nadir.box(1, 1, 1), {}
  for row = 0, base - 1 do
    for i = 0, base - row - 1 do
      cubes[#cubes + 1] =
        world:body { shape = cube, position = { i + (row - base) / 2, row + 0.5, 0 } }
    end
  end
  return cubes
end

for _, base in ipairs { 10, 18, 30, 60 } do
  t.scenario(
    ("a wall with a base of %d is at rest after 10 s"):format(base),
    { rates = RATES, sleep = false },
    function(world)
      local cubes = wall(world, base)
      local top = cubes[#cubes].position
      world:run(10)
      t.less(mean_speed(cubes), REST_SPEED)
      t.near(cubes[#cubes].position, top, 0.001 * base)
    end
  )
end

t.scenario("a wall with a base of 60 sleeps within 6 s", { rates = RATES }, function(world)
  local cubes = wall(world, 60)
  world:run(6)
  t.equal(cubes[#cubes].awake, false)
end)

t.scenario(
  "432 drums in a bin are at rest after 12 s",
  { rates = RATES, sleep = false },
  function(world)
    support.floor(world)
    for _, side in ipairs { vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1) } do
      world:body { type = "static", shape = nadir.box(50, 50, 50), position = side * 31 }
    end
    local drum, drums = nadir.cylinder(0.5, 1), {}
    for i = 0, 431 do
      drums[i + 1] = world:body {
        shape = drum,
        position = { (i % 6 - 2.5) * 1.85, 1.5 + i // 36 * 1.5, (i // 6 % 6 - 2.5) * 1.85 },
        rotation = support.random_rotation(),
      }
    end
    world:run(12)
    t.less(mean_speed(drums), REST_SPEED)
  end
)
