-- Nothing leaves a closed container, moving or not, over random containers, motions and contents.

local nadir = require "nadir"
local containers = require "containers"
local scenes = require "random_scenes"
local t = require "nadir.test"

local between, log_between, pick = scenes.between, scenes.log_between, scenes.pick

local function sometimes(chance, value)
  return math.random() < chance and value or nil
end

local function random_drum(world)
  local radius, rotation = log_between(0.6, 3), scenes.rotation()
  local axis = sometimes(0.5, rotation * nadir.vec3(0, 0, 1)) or scenes.direction()
  return containers.drum(world, {
    sides = pick { 3, 4, 4, 6, 12, 24 },
    radius = radius,
    length = radius * between(1, 2),
    thickness = log_between(0.005, 0.1),
    paddles = pick { 0, 0, 1, 3 },
    build = pick(containers.BUILDS),
    drive = pick(containers.DRIVES),
    position = scenes.direction() * pick { 0, 10, 1e4 },
    rotation = rotation,
    offset = sometimes(0.3, scenes.direction() * radius),
    spin = sometimes(0.8, axis * log_between(2, 24)),
    shake = sometimes(0.4, scenes.direction() * log_between(0.1, 1)),
    period = log_between(0.2, 1),
    friction = pick { 0, 0.5, 1 },
  })
end

-- Returns a shape whose origin is its centre, or that of its first part.
local function shape_around_origin(size)
  local kind = pick(scenes.KINDS)
  if kind == "hull" then
    local points = {}
    for i = 1, 6 do
      local point = scenes.direction() * size / 2
      points[2 * i - 1], points[2 * i] = point, -point
    end
    return nadir.hull(points)
  elseif kind ~= "compound" then
    return scenes.shape(size, kind)
  end
  return nadir.compound {
    { shape = scenes.shape(0.6 * size, "box") },
    { shape = nadir.capsule(0.15 * size, 0.6 * size), position = scenes.direction() * 0.2 * size },
  }
end

local function random_contents(world, drum)
  local places, spacing = drum:places()
  local bodies, speed = {}, pick { 0, 5, 100 }
  for i = 1, pick { 1, 3, 8, 24 } do
    local size = log_between(0.01, math.min(0.5, spacing))
    bodies[i] = scenes.body(world, math.max(size, 0.02), {
      shape = shape_around_origin(size),
      position = places[i],
      velocity = scenes.direction() * speed * math.random(),
      angular_velocity = scenes.direction() * between(0, 30),
      bullet = math.random() < 0.2,
    })
  end
  return bodies
end

scenes.property("nothing leaves a closed container", { seeds = 8 }, function(world)
  world.gravity = scenes.direction() * pick { 0, 9.81, 9.81, 30 }
  local drum = random_drum(world)
  local bodies = random_contents(world, drum)
  drum:hold(world, bodies, 2)
  t.equal(#world:bodies(), #bodies + #drum.drivers)
end)
