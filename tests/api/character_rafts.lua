-- Characters on rafts: nothing that they do aboard propels a raft, and momentum is kept.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, vec3 = walking.scenario, walking.hold, nadir.vec3

local EAST = vec3(1, 0, 0)
local DECK, WALL, WALL_PLACE = nadir.box(8, 0.3, 4), nadir.box(0.3, 4, 4), vec3(3, 2.15, 0)

-- Builds a raft on a floor, with a wall at its east end that is part of it or jointed to it.
-- Returns its bodies, deck first.
local function build_raft(world, mass, wall, friction)
  support.floor(world, friction or 0)
  local fields = { mass = mass, friction = friction or 0, position = { 0, 0.15, 0 }, shape = DECK }
  if wall == "part" then
    fields.shape = nadir.compound { { shape = DECK }, { shape = WALL, position = WALL_PLACE } }
    return { world:body(fields) }
  end
  local deck = world:body(fields)
  local board = world:body { mass = mass / 5, shape = WALL, position = WALL_PLACE + { 0, 0.15, 0 } }
  if wall == "welded" then
    world:joint { type = "fixed", a = deck, b = board }
  else
    local anchor, axis = { 3, 0.3, 0 }, { 0, 0, 1 }
    world:joint {
      type = "hinge",
      a = deck,
      b = board,
      anchor = anchor,
      axis = axis,
      min = -0.05,
      max = 0.05,
    }
  end
  return { deck, board }
end

local function add_crates(world, things, count, mass)
  for i = 1, count do
    table.insert(
      things,
      world:body { mass = mass, shape = nadir.box(1, 1, 1), position = { 3.3 - 1.05 * i, 0.8, 0 } }
    )
  end
end

-- Returns the level velocity and place of the centre of mass of bodies and characters. A kinematic
-- character has no momentum.
local function center_of(things)
  local mass, momentum, moment = 0, vec3(0, 0, 0), vec3(0, 0, 0)
  for _, thing in ipairs(things) do
    local body = nadir.type(thing) == "character" and thing.body or thing
    if body.type == "dynamic" then
      mass = mass + body.mass
      momentum = momentum + body.velocity * body.mass
      moment = moment + body.world_center_of_mass * body.mass
    end
  end
  return momentum * { 1, 0, 1 } / mass, moment * { 1, 0, 1 } / mass
end

-- Drives a character, and checks that the centre of mass of everything stays where it is.
local function check_at_rest(things, character, label, controls)
  local world = character.world
  table.insert(things, character)
  local _, start = center_of(things)
  local fastest = 0
  world:run(4, function()
    character:drive(controls and controls() or { move = EAST })
    fastest = math.max(fastest, center_of(things):length())
  end)
  local _, finish = center_of(things)
  t.less(fastest, 0.01, label)
  -- The raft takes part of each reaction only at the end of the tick.
  t.near(finish, start, 0.1 + 2 * 6 * world.dt, label)
end

for _, wall in ipairs { "part", "welded", "hinged" } do
  scenario(
    ("pushing a wall that is %s does not propel the raft"):format(wall),
    function(world, spawn)
      local empty = world:snapshot()
      for _, case in ipairs { { 120, 0 }, { 120, 3, 20 }, { 30, 1, 5 }, { 900, 2, 100 } } do
        local mass, crates, crate_mass = table.unpack(case)
        local things = build_raft(world, mass, wall)
        add_crates(world, things, crates, crate_mass)
        check_at_rest(
          things,
          spawn { -2, 0.3, 0 },
          ("%s %g kg, %d crates"):format(wall, mass, crates)
        )
        world:restore(empty)
      end
    end
  )
end

scenario(
  "pushing another character against the wall does not propel the raft",
  function(world, spawn)
    local empty = world:snapshot()
    for _, model in ipairs(walking.MODELS) do
      local things = build_raft(world, 120, "welded")
      table.insert(things, world:character { model = model, position = { 2.4, 0.3, 0 } })
      check_at_rest(things, spawn { 0, 0.3, 0 }, "behind " .. model)
      world:restore(empty)
    end
  end
)

scenario("jumping against the wall does not propel the raft", function(world, spawn)
  check_at_rest(build_raft(world, 120, "welded"), spawn { 0, 0.3, 0 }, "jumping", function()
    return { move = EAST, jump = world.time % 1 < 0.5 }
  end)
end)

scenario("pushing off centre does not spin the raft", function(world, spawn)
  local things = build_raft(world, 120, "part")
  table.insert(
    things,
    world:body { mass = 20, shape = nadir.box(1, 1, 1), position = { 2.35, 0.8, 1.2 } }
  )
  local character = spawn { 1.45, 0.3, 1.2 }
  check_at_rest(things, character, "off centre", function()
    return { move = things[1].rotation * EAST }
  end)
  t.near(things[1].angular_velocity, { 0, 0, 0 }, 0.02)
end)

scenario(
  "a push that is stronger than friction does not drive a raft over a floor",
  function(world, spawn)
    local things = build_raft(world, 120, "welded", 0.3)
    add_crates(world, things, 1, 20)
    local character = spawn { 1, 0.3, 0 }
    hold(character, { move = EAST }, 1)
    local place = things[1].position
    world:run(3)
    t.near(things[1].position, place, 0.05)
  end
)

scenario("a raft on ice recoils as it walks, unless it is kinematic", function(world, spawn, model)
  local raft = build_raft(world, 140, "part")[1]
  local character = spawn { -3, 0.3, 0 }
  world:step()
  hold(character, { move = EAST }, 0.5)
  -- 70 kg that walk at 6 m/s over 140 kg move at 4 m/s, and the raft at 2 m/s the other way.
  local recoil = model == "kinematic" and 0 or 2
  t.near(raft.velocity, EAST * -recoil, 0.02)
  t.near(character.velocity, EAST * (6 - recoil), 0.02)
  hold(character, {}, 0.5)
  t.near(raft.velocity, { 0, 0, 0 }, 0.02)
end)

scenario(
  "six that ride a raft lighter than any of them share its momentum",
  { models = { "dynamic", "force" } },
  function(world, spawn)
    local things = build_raft(world, 60, "part")
    for i = 1, 6 do
      table.insert(things, spawn { i % 3 - 1, 0.3, i % 2 - 0.5 })
    end
    world:run(0.2)
    things[1]:add_force(EAST * 480, "impulse")
    world:run(2)
    for _, thing in ipairs(things) do
      t.near(thing.velocity, EAST * 480 / (60 + 6 * 70), 0.03)
    end
  end
)

scenario("a crate on a floor does not slide out from under its feet", function(world, spawn)
  support.floor(world)
  local crate = world:body { shape = nadir.box(3, 0.5, 3), position = { 0, 0.25, 0 }, mass = 10 }
  local character = spawn { -1, 0.5, 0 }
  hold(character, { move = EAST }, 0.3)
  t.near(character.velocity, EAST * 6, 0.05)
  t.near(crate.position * { 1, 0, 1 }, { 0, 0, 0 }, 0.01)
end)

scenario("pushing from the top of a small crate does not propel the raft", function(world, spawn)
  local things = build_raft(world, 120, "welded")
  local shape = nadir.box(0.8, 0.4, 0.8)
  table.insert(things, world:body { mass = 8, shape = shape, position = { 2.3, 0.5, 0 } })
  check_at_rest(things, spawn { 2.4, 0.7, 0 }, "from a crate")
end)

t.scenario("a crowd on a raft replays exactly, with any number of threads", function()
  local hashes = {}
  for _, threads in ipairs { 1, 3 } do
    local world = nadir.world { threads = threads }
    add_crates(world, build_raft(world, 400, "welded"), 1, 20)
    for i = 0, 19 do
      local place = vec3(i // 4 * 0.9 - 3.5, 0.3, i % 4 * 0.9 - 1.35)
      world:character({ model = walking.MODELS[i % 3 + 1], position = place }):drive { move = EAST }
    end
    world:run(0.7)
    local middle = world:snapshot()
    for _ = 1, 2 do
      world:restore(middle)
      world:run(0.7)
      table.insert(hashes, world:hash())
      -- Listening for events makes the solver keep its impulses, which must change nothing.
      walking.record(world, "contact")
    end
  end
  t.equal(hashes, { hashes[1], hashes[1], hashes[1], hashes[1] })
end)
