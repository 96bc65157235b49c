-- Laws that a character keeps in random scenes. random_scenes.lua says how to run more seeds.

local nadir = require "nadir"
local scenes = require "random_scenes"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local vec3, quat = nadir.vec3, nadir.quat

local UP, LEVEL = vec3(0, 1, 0), vec3(1, 0, 1)

local between, pick = scenes.between, scenes.pick

local function random_heading()
  return quat.axis_angle(UP, between(0, 2 * math.pi))
end

-- A list of { shape, position, rotation } within `reach` metres of the origin.
local function random_scenery(count, reach)
  local pieces = {}
  for i = 1, count do
    local a, b, c = between(0.1, 3), pick { 0.2, 0.6, 4 } * between(0.5, 1.5), between(0.3, 3)
    local shape = pick {
      nadir.box(a, b, c),
      support.box_mesh(a, b, c),
      nadir.cylinder(a / 3, b),
      nadir.sphere(a / 3),
      nadir.ramp { width = a, length = c, height = b / 2 },
      nadir.stairs { width = c, steps = math.random(5) },
    }
    local tilt = quat.axis_angle({ 1, 0, 0 }, pick { 0, 0, between(0, 1) })
    pieces[i] = {
      shape = shape,
      position = vec3(between(-reach, reach), 0, between(-reach, reach)),
      rotation = random_heading() * tilt,
    }
  end
  return pieces
end

local function random_traits()
  local radius = between(0.2, 0.5)
  return {
    model = pick(walking.MODELS),
    mass = between(40, 120),
    metrics = {
      radius = radius,
      height = between(1.4, 2.2),
      crouch_height = 1.1,
      step_height = between(0.15, 0.5),
      run_speed = between(2, 9),
    },
  }
end

-- Watches one character, and returns a function to call after each tick with the speed of the
-- fastest thing that could have pushed it.
--
-- On the ground, it goes no faster than its sheet and that push. A fall adds what its height gives,
-- which a steep slope can turn to any direction and which takes a moment to brake.
local function speed_watch(character)
  local world, metrics = character.world, character.metrics
  local gravity = 1.6 * 2 * metrics.jump_height / metrics.time_to_apex ^ 2
  local last, peak, extra = character.position, character.position.y, 0
  return function(push)
    local place = character.position
    peak = math.max(peak, place.y)
    local fall = character.grounded and 0 or math.sqrt(2 * gravity * (peak - place.y + 0.05))
    peak = character.grounded and place.y or peak
    -- Whatever it has gained, it brakes at over 20 m/s^2.
    local braking = character.grounded and 20 * world.dt or 0
    local before = extra
    extra = math.max(extra - braking, push + fall + character.ground_velocity:length())
    local limit = 1.1 * metrics.run_speed + math.max(extra, before)
    local label = ("%s at %s, tick %d"):format(character.model, place, world.tick)
    t.less((character.velocity * LEVEL):length(), limit, "speed of " .. label)
    -- An overlap of up to 2 mm may be undone in one tick.
    t.less(((place - last) * LEVEL):length(), limit * world.dt + 0.002, "move of " .. label)
    last = place
  end
end

-- Returns the speed of the fastest thing that could push a character in the coming tick. Two things
-- that form a wedge can push it three times as fast as they close.
local function fastest_push(character, characters, movers)
  local place, fastest = character.position, 0
  for _, body in ipairs(movers) do
    if body.position:distance(place) < 4 then
      local speed, spin = body.velocity:length(), body.angular_velocity:length()
      fastest = math.max(fastest, 3 * (speed + (body.type == "kinematic" and 2.2 or 0.6) * spin))
    end
  end
  for _, other in ipairs(characters) do
    if other ~= character and other.position:distance(place) < 2 then
      local shove = character.model == "kinematic" and other.ground_velocity or other.velocity
      fastest = math.max(fastest, shove:length())
    end
  end
  return fastest
end

local function check_speeds(world, loose_count, platform_count)
  local rate = world.rate
  support.floor(world)
  for _, piece in ipairs(random_scenery(14, 5)) do
    piece.type = "static"
    world:body(piece)
  end
  local movers, characters, watches = {}, {}, {}
  for i = 1, loose_count do
    movers[i] = world:body {
      shape = pick(support.shapes(between(0.2, 1.2))),
      position = { between(-4, 4), 3.5 + i * 0.3, between(-4, 4) },
      mass = 10 ^ between(0, 2.5),
    }
  end
  for _ = 1, platform_count do
    local turn = random_heading()
    movers[#movers + 1] = world:body {
      type = "kinematic",
      shape = nadir.box(3, between(0.1, 0.28), 3),
      position = turn * { between(-3, 3), 0, 8 },
      velocity = turn * { 0, 0, -between(0.5, 2) },
      angular_velocity = UP * between(-0.5, 0.5),
    }
  end
  for i = 1, 6 do
    local traits = random_traits()
    traits.position = { 1.5 * i - 5, 5, between(-4, 4) }
    characters[i] = world:character(traits)
  end
  world:run(2)
  for i, character in ipairs(characters) do
    watches[i] = speed_watch(character)
  end
  for tick = 0, 4 * rate - 1 do
    local pushes = {}
    for i, character in ipairs(characters) do
      local place = character.position
      if tick % (rate // 2) == 0 then
        local goal = vec3(between(-2, 2), place.y, between(-2, 2))
        character:drive { move = (goal - place):normalized(), jump = math.random() < 0.2 }
      end
      pushes[i] = fastest_push(character, characters, movers)
    end
    world:step()
    for i, watch in ipairs(watches) do
      watch(pushes[i])
    end
  end
end

for _, mix in ipairs {
  { name = "scenery and other characters", loose = 0, platforms = 0 },
  { name = "loose bodies", loose = 12, platforms = 0 },
  { name = "moving platforms", loose = 0, platforms = 3 },
} do
  local name = "no character outruns its sheet and its ground among " .. mix.name
  scenes.property(name, { seeds = 3, threads = 1 }, function(world)
    check_speeds(world, mix.loose, mix.platforms)
  end)
end

local function random_walk()
  local walk = { traits = random_traits(), scenery = random_scenery(8, 4), controls = {} }
  walk.start = random_heading() * vec3(0, 0, 7)
  for i = 1, 4 do
    local goal = vec3(between(-3, 3), 0, between(-3, 3))
    walk.controls[i] = { move = (goal - walk.start):normalized(), jump = math.random() < 0.25 }
  end
  return walk
end

-- Returns where a walk is after each of its controls, in the scene's own frame. `variant` may give
-- the scene an `origin`, a `rotation` and a `velocity`, cut its floor into `tiles`, or `nudge` the
-- start.
local function play(walk, rate, variant)
  local origin, rotation =
    vec3(variant.origin or { 0, 0, 0 }), variant.rotation or quat.axis_angle(UP, 0)
  local world = nadir.world { rate = rate, gravity = rotation * UP * -9.81, threads = 1 }
  local function add(piece)
    return world:body {
      type = variant.velocity and "kinematic" or "static",
      velocity = variant.velocity,
      shape = piece.shape,
      position = origin + rotation * piece.position,
      rotation = piece.rotation and rotation * piece.rotation or rotation,
    }
  end
  local tiles = variant.tiles or 1
  local size = 32 / tiles
  local tile = (variant.mesh and support.box_mesh or nadir.box)(size, 1, size)
  for i = 0, tiles * tiles - 1 do
    add {
      shape = tile,
      position = vec3(i % tiles + 0.5, 0, i // tiles + 0.5) * size - { 16, 0.5, 16 },
    }
  end
  for _, piece in ipairs(walk.scenery) do
    add(piece)
  end
  local character = world:character {
    model = walk.traits.model,
    metrics = walk.traits.metrics,
    position = origin + rotation * (walk.start + (variant.nudge or { 0, 0, 0 })),
    rotation = rotation,
  }
  local path = {}
  for i, controls in ipairs(walk.controls) do
    walking.hold(character, { move = rotation * controls.move, jump = controls.jump }, 0.5)
    local carried = vec3(variant.velocity or { 0, 0, 0 }) * world.time
    path[i] = rotation:inverse() * (character.position - origin - carried)
  end
  world:destroy()
  return path
end

local function widest_gap(path, other)
  local widest = 0
  for i, place in ipairs(path) do
    widest = math.max(widest, place:distance(other[i]))
  end
  return widest
end

-- A walk that hits a pillar dead centre, or only just catches a ledge, depends on the last digit.
-- And a tick may be cut into other steps, which moves the end of braking a little. So a variant may
-- differ by 5 cm, plus three times what moving the start by a millimetre does.
local function same_walk(name, make_variant)
  scenes.property(name, { seeds = 10 }, function(world)
    local walk, rate = random_walk(), world.rate
    local path = play(walk, rate, {})
    local gap, sensitivity = widest_gap(path, play(walk, rate, make_variant())), 0
    for _ = 1, 24 do
      if gap > 0.05 + 3 * sensitivity then
        local nudged = play(walk, rate, { nudge = random_heading() * vec3(0.001, 0, 0) })
        sensitivity = math.max(sensitivity, widest_gap(path, nudged))
      end
    end
    t.less(gap, 0.05 + 3 * sensitivity, walk.traits.model)
  end)
end

same_walk("a walk is the same in a scene that is moved", function()
  return { origin = scenes.direction() * 10 ^ between(1, 6) }
end)

same_walk("a walk is the same in a scene that is turned, with its gravity", function()
  return { rotation = scenes.rotation() }
end)

same_walk("a walk is the same on a platform that moves steadily", function()
  return { velocity = scenes.direction() * between(1, 40) }
end)

same_walk("a walk is the same on a floor that is cut into pieces", function()
  return { tiles = pick { 8, 16, 21 }, mesh = math.random() < 0.5 }
end)
