-- Drives a character with random input for a long time. It must never be inside a body, pass
-- through one, get stuck, or have a position that is not finite.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3 = nadir.vec3

-- Returns a random number from -1 to 1.
local function signed_random()
  return 2 * math.random() - 1
end

local function random_controls()
  local angle, choice = math.random() * 2 * math.pi, math.random()
  local move = vec3(math.sin(angle), 0, -math.cos(angle))
  return {
    move = choice < 0.35 and vec3(0.4 * signed_random(), 0, -1)
      or choice < 0.9 and move
      or move * math.random(),
    jump = math.random() < 0.3,
    sprint = math.random() < 0.3,
    crouch = math.random() < 0.15,
    fly = math.random() < 0.02,
  }
end

-- Returns a function to call after each tick. It checks that the character is inside no body but
-- one that is crushing it, and has not passed through a static one. Its argument says whether the
-- character was teleported before that tick.
local function make_checker(world, character)
  -- The character's capsule, shrunk by 5 mm all round, keyed by whether it is crouching.
  local shrunk_capsules =
    { [false] = nadir.capsule(0.345, 1.79), [true] = nadir.capsule(0.345, 0.99) }
  local filter, last, crusher = { layers = "ground" }, nil, nil
  world:on("crushed", function(event)
    t.ok(
      event.by.type ~= "static" or character.ground and character.ground.type ~= "static",
      "crushed by scenery"
    )
    crusher = event.by
  end)
  return function(teleported)
    -- A vec3 cannot hold NaN, so reading the position checks that it is finite.
    local middle = character.body.position
    t.less(character.velocity:length(), 120)
    local inside = world:overlap(shrunk_capsules[character.crouching], middle, filter)
    crusher = inside[1] and crusher
    for _, body in ipairs(inside) do
      t.ok(body == crusher, ("inside %s at %s, tick %d"):format(body, middle, world.tick))
    end
    local travel = last and not teleported and middle - last
    local hit = travel
      and travel:length() > 0
      and world:raycast(last, travel, travel:length(), filter)
    t.ok(
      not hit or hit.body.type ~= "static",
      ("through something at %s, tick %d"):format(middle, world.tick)
    )
    last = middle
  end
end

-- Whether the character can get 0.5 m away by moving, crouched, in one of eight directions, with or
-- without a jump. The world is restored afterward.
local function can_escape(world, character)
  local start, from, free = world:snapshot(), character.position, false
  for attempt = 0, 15 do
    character:drive {
      move = { math.sin(attempt * math.pi / 4), 0, math.cos(attempt * math.pi / 4) },
      crouch = true,
    }
    world:step()
    character:drive {
      move = { math.sin(attempt * math.pi / 4), 0, math.cos(attempt * math.pi / 4) },
      crouch = true,
      jump = attempt > 7,
    }
    world:run(0.5, function()
      free = free or character.position:distance(from) > 0.5
    end)
    world:restore(start)
    if free then
      break
    end
  end
  return free
end

-- Drives a character at random, and teleports it to `next_position()` every 10 s.
local function walk(world, character, seconds, next_position)
  local check, ticks = make_checker(world, character), 0
  for _ = 1, seconds // 10 do
    character.position, character.velocity = next_position(), { 0, 0, 0 }
    for tick = 1, 10 * world.rate do
      if ticks <= 0 then
        ticks = math.random(1, world.rate // 1.5)
        character:drive(random_controls())
      end
      ticks = ticks - 1
      world:step()
      check(tick == 1)
    end
    t.ok(can_escape(world, character), ("stuck at %s"):format(character.position))
  end
end

-- Adds rough ground with a high wall around it, and 150 static shapes of random size and rotation.
local function add_random_obstacles(world)
  local hills = nadir.heightfield {
    columns = 60,
    rows = 60,
    cell = 0.7,
    heights = function(x, z)
      return math.max(math.abs(x), math.abs(z)) > 19 and 30
        or 0.5 * signed_random() * math.sin(x / 4)
    end,
  }
  world:body { type = "static", shape = hills }
  for i = 1, 150 do
    local a, b, c = 0.05 + 2 * math.random() ^ 2, 0.05 + 3 * math.random(), 0.05 + 3 * math.random()
    local shapes = {
      nadir.box(a, b, c),
      nadir.sphere(a / 2),
      nadir.cylinder(b / 2, a),
      nadir.capsule(a / 4, a + b),
      nadir.ramp { width = a, length = b, height = c },
      nadir.torus { radius = b / 2 + a / 4, tube = a / 4, segments = 8, sides = 5 },
    }
    world:body {
      type = "static",
      shape = shapes[i % #shapes + 1],
      position = { 17 * signed_random(), 2.5 * math.random() ^ 2, 17 * signed_random() },
      rotation = nadir.quat.axis_angle(
        { signed_random(), signed_random(), signed_random() },
        math.random() < 0.3 and 0 or 3 * signed_random()
      ),
    }
  end
end

for i, model in ipairs { "dynamic", "force", "kinematic" } do
  t.scenario(
    model .. " model: an hour in the gym never traps a character",
    { seed = i, threads = 1 },
    function()
      local play = t.load "gym"
      local lanes = play.state.lanes
      play.state.player.model, play.state.player.player = model, false
      walk(play.world, play.state.player, 3600, function()
        local lane = lanes[math.random(#lanes)]
        return (lane.top and lane.top.y > 1 and math.random() < 0.5 and lane.top or lane.start)
          + { 0, 0.1, 0 }
      end)
    end
  )

  t.scenario(model .. " model: five minutes among random shapes never trap a character", function()
    for _, rate in ipairs { 30, 60, 120, 240 } do
      local world = nadir.world { rate = rate, seed = math.random(1 << 30) + i, threads = 1 }
      add_random_obstacles(world)
      walk(world, world:character { model = model }, 300, function()
        return { 15 * signed_random(), 7, 15 * signed_random() }
      end)
    end
  end)
end
