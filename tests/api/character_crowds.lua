-- Characters against each other: in crowds, against walls and through doors.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local block, vec3 = walking.block, nadir.vec3

local RUN_SPEED, DIAMETER = 6, 0.7
local MIXES = { "dynamic", "force", "kinematic", "mixed" }

-- Runs `fn(world, mix)` for each model, and for a mix of them, at each rate.
local function crowd_scenario(name, fn)
  for _, mix in ipairs(MIXES) do
    t.scenario(("%s: %s"):format(mix, name), { rates = walking.RATES, threads = 1 }, function(world)
      support.floor(world)
      fn(world, mix)
    end)
  end
end

-- A square of `side` by `side` characters.
local function muster(world, mix, side, center)
  local crowd = {}
  for i = 0, side * side - 1 do
    crowd[i + 1] = world:character {
      model = mix == "mixed" and walking.MODELS[math.random(3)] or mix,
      position = vec3(i % side - (side - 1) / 2, 0, i // side - (side - 1) / 2) * 1.1 + center,
    }
  end
  return crowd
end

local function deepest_overlap(places)
  local nearest = DIAMETER
  for i, place in ipairs(places) do
    for k = 1, i - 1 do
      nearest = math.min(nearest, place:distance(places[k]))
    end
  end
  return DIAMETER - nearest
end

-- Drives each character toward `goal(position)` for some seconds, or until `goal` returns nothing
-- for any of them, and checks how they move. Simulated characters touch through soft contacts, so
-- they get more slack.
local function march(world, crowd, mix, seconds, goal)
  local places, fastest, longest, highest, deepest = {}, 0, 0, 0, 0
  local arrived = 0
  while world.time < seconds and arrived < #crowd do
    arrived = 0
    for i, character in ipairs(crowd) do
      local place = character.position
      local target = goal(place)
      arrived = arrived + (target and 0 or 1)
      character:drive { move = target and (target - place):normalized { 0, 0, 1 } or walking.AHEAD }
      fastest = math.max(fastest, character.velocity:length())
      longest = math.max(longest, place:distance(places[i] or place))
      highest, places[i] = math.max(highest, math.abs(place.y)), place
    end
    if world.tick % (world.rate // 10) == 0 then
      deepest = math.max(deepest, deepest_overlap(places))
    end
    world:step()
  end
  local limit = RUN_SPEED * (mix == "kinematic" and 1.01 or 1.1)
  t.less(fastest, limit, "speed")
  t.less(longest * world.rate, limit, "move in a tick")
  t.less(highest, 1e-3, "height")
  -- One that is stopped within a tick can be run into from behind before the two have a contact.
  t.less(deepest, mix == "kinematic" and 0.005 or 0.02 + RUN_SPEED * world.dt / 2, "overlap")
  return arrived
end

local function toward(point)
  return function()
    return vec3(point)
  end
end

crowd_scenario("25 that walk to one point keep to their speed", function(world, mix)
  march(world, muster(world, mix, 5, { 0, 0, 0 }), mix, 2, toward { 0, 0, 0 })
end)

crowd_scenario("100 that walk to one point keep to their speed", function(world, mix)
  march(world, muster(world, mix, 10, { 0, 0, 0 }), mix, 1.2, toward { 0, 0, 0 })
end)

crowd_scenario("25 that walk into a corner stay out of its walls", function(world, mix)
  block(world, { -0.05, 0, -1 }, { 0, 3, 20 })
  block(world, { -1, 0, -0.05 }, { 20, 3, 0 })
  local crowd = muster(world, mix, 5, { 4, 0, 3 })
  march(world, crowd, mix, 2, toward { -1, 0, -1 })
  for _, character in ipairs(crowd) do
    t.less(0.345, math.min(character.position.x, character.position.z))
  end
end)

for _, width in ipairs { 0.8, 1.2, 1.5 } do
  crowd_scenario(("16 file through a door of %g m"):format(width), function(world, mix)
    block(world, { -20, 0, -0.2 }, { -width / 2, 3, 0 })
    block(world, { width / 2, 0, -0.2 }, { 20, 3, 0 })
    local through = march(world, muster(world, mix, 4, { 0, 0, 3 }), mix, 20, function(place)
      return place.z > 0 and vec3(0, 0, -0.3) or nil
    end)
    t.equal(through, 16)
  end)
end

t.scenario(
  "no character moves a kinematic one that stands still",
  { rates = walking.RATES },
  function(world)
    support.floor(world)
    local guard = world:character { model = "kinematic", position = { 0, 0, 0 } }
    march(world, muster(world, "mixed", 4, { 0, 0, 4 }), "mixed", 2, toward { 0, 0, 0 })
    t.near(guard.position, { 0, 0, 0 }, 1e-4)
  end
)

walking.scenario(
  "one that a belt carries into another does not pass through it",
  function(world, spawn)
    block(world, { -5, -1, -5 }, { -0.01, 0, 5 })
    block(
      world,
      { 0.01, -1, -5 },
      { 5, 0, 60 },
      { type = "kinematic", velocity = walking.AHEAD * 5 }
    )
    local standing, carried = spawn { -0.26, 0, 0 }, spawn { 0.26, 0, 2 }
    walking.hold(carried, {}, 1, function()
      t.less(DIAMETER - 0.05, standing.position:distance(carried.position))
    end)
  end
)
