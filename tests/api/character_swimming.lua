-- Characters in water: wading, floating, swimming, diving and getting out.

local nadir = require "nadir"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block = walking.scenario, walking.hold, walking.block
local AHEAD, quat, vec3 = walking.AHEAD, nadir.quat, nadir.vec3

local TWO_RATES = { rates = { 30, 240 } }
local DRAFT = 0.75 * 1.8 -- m: how deep a default character's feet are when it floats
local AFLOAT = vec3(0, -DRAFT, 0)

-- Adds 30 m of water whose surface is at y = 0.
local function sea(world, fields)
  fields = fields or {}
  fields.volume, fields.position = nadir.box(400, 30, 400), { 0, -15, 0 }
  return world:water(fields)
end

local function bed(world, depth)
  return block(world, { -100, -depth - 1, -100 }, { 100, -depth, 100 })
end

scenario("floats still, with its head out", function(world, spawn)
  sea(world)
  local hero = spawn { 0, -5, 0 }
  hold(hero, {}, 8, function()
    t.less(hero.position.y, -DRAFT + 0.01, "no overshoot")
  end)
  t.ok(hero.swimming and not hero.grounded and hero.can_jump)
  t.near(hero.position, AFLOAT, 0.002)
  t.near(hero.velocity, { 0, 0, 0 }, 0.002)
end)

t.cases("floats as its size and the density say", {
  { name = "a mouse", height = 0.1, mass = 0.02, density = 1000 },
  { name = "a giant", height = 12, mass = 40000, density = 1000 },
  { name = "in brine", height = 1.8, mass = 70, density = 1250 },
}, function(world, case)
  sea(world, { density = case.density })
  local metrics = { height = case.height, radius = case.height / 5 }
  local hero = world:character { metrics = metrics, mass = case.mass, position = { 0, 1, 0 } }
  world:run(8)
  t.near(hero.position.y, -case.height * 750 / case.density, case.height / 500)
end)

scenario("walks on the bottom of a liquid too thin to float it", TWO_RATES, function(world, spawn)
  sea(world, { density = 1.2 })
  bed(world, 10)
  local hero = spawn { 0, -5, 0 }
  hold(hero, { move = AHEAD }, 1.5)
  t.ok(hero.grounded and not hero.swimming)
  t.near(hero.velocity, AHEAD * 6, 0.01)
end)

scenario("swims at its swim speed, and coasts to a stop", function(world, spawn)
  sea(world)
  local hero = spawn(AFLOAT)
  hold(hero, { move = { 1, 0, 0 } }, 3)
  t.near(hero.velocity, { 3, 0, 0 }, 0.01)
  t.near(hero.forward, { 1, 0, 0 }, 0.01)
  hero.metrics.swim_speed = 1
  hold(hero, { move = AHEAD, sprint = true }, 3)
  t.near(hero.velocity, AHEAD * (9 / 6), 0.01)
  hold(hero, {}, 3)
  t.near(hero.velocity, { 0, 0, 0 }, 0.01)
  t.near(hero.position.y, -DRAFT, 0.01)
end)

scenario("wades more slowly, and is not swept away", function(world, spawn)
  sea(world, { flow = { 2, 0, 0 } })
  bed(world, DRAFT / 2)
  local hero = spawn { 0, -DRAFT / 2, 0 }
  hold(hero, { move = AHEAD }, 1)
  t.ok(hero.grounded and not hero.swimming)
  t.near(hero.velocity, AHEAD * (6 + 3) / 2, 0.01)
  t.near(walking.jump(hero), 1.5, 0.02)
end)

scenario("is carried by the flow, and swims across it", function(world, spawn)
  sea(world, { flow = { 4, 0, 0 } })
  local hero = spawn(AFLOAT)
  world:run(3)
  t.near(hero.velocity, { 4, 0, 0 }, 0.01)
  hold(hero, { move = AHEAD }, 3)
  t.near(hero.velocity, { 4, 0, -3 }, 0.01)
  t.near(hero.ground_velocity, { 4, 0, 0 }, 1e-4)
end)

scenario("rides waves with its head out", function(world, spawn)
  sea(world, { wave_height = 2, wave_length = 25 })
  local hero, lowest, highest = spawn(AFLOAT), math.huge, -math.huge
  world:run(2)
  hold(hero, {}, 8, function()
    lowest, highest = math.min(lowest, hero.position.y), math.max(highest, hero.position.y)
    t.ok(hero.swimming)
    t.ok(not world:water_at(hero.position + { 0, 1.55, 0 }), "its head is dry")
    t.ok(world:water_at(hero.position + { 0, 1.15, 0 }), "its chest is wet")
  end)
  t.less(1, highest - lowest)
end)

t.scenario("has a fall broken within 4 m, alike at every rate", function()
  for _, model in ipairs(walking.MODELS) do
    local depths = {}
    for i, rate in ipairs(walking.RATES) do
      local world = nadir.world { rate = rate }
      sea(world)
      local hero = world:character { model = model, position = { 0, 100, 0 } }
      hero.velocity = { 0, -85, 0 } -- The force model's terminal speed, which is the highest.
      depths[i] = 0
      hold(hero, {}, 8, function()
        depths[i] = math.max(depths[i], -hero.position.y)
      end)
      t.ok(depths[i] > 2 and depths[i] < 4, depths[i])
      t.near(depths[i], depths[1], 0.2)
      t.near(hero.position, AFLOAT, 0.01)
    end
  end
end)

scenario("lands more softly in shallow water", TWO_RATES, function(world, spawn)
  bed(world, 1.2)
  local landed = walking.record(world, "landed")
  local hero = spawn { 0, 10, 0 }
  world:run(2)
  sea(world)
  hero.position = { 0, 10, 0 }
  world:run(2)
  t.ok(hero.grounded and #landed == 2)
  t.less(landed[2].speed, 0.7 * landed[1].speed)
end)

scenario("dives to the bottom, swims along it and rises", function(world, spawn)
  sea(world)
  bed(world, 8)
  local hero = spawn(AFLOAT)
  hold(hero, { crouch = true }, 1.5)
  t.near(hero.velocity, { 0, -3, 0 }, 0.01)
  hold(hero, { crouch = true, move = AHEAD }, 3)
  t.ok(hero.swimming and not hero.crouching and not hero.can_jump)
  t.near(hero.position.y, -8, 0.01)
  t.near(hero.velocity.z, -3, 0.01)
  hold(hero, { jump = true }, 1)
  t.near(hero.velocity.y, 3, 0.01)
  hold(hero, { jump = true }, 4)
  t.near(hero.position.y, -DRAFT, 0.01, "it stays at the surface")
  hold(hero, { move = { 0, -1, 0 } }, 1)
  t.near(hero.velocity.y, -3, 0.01)
end)

t.cases("walks into the sea and out again, on a beach of", { 5, 20, 40 }, function(_, degrees)
  for _, model in ipairs(walking.MODELS) do
    for _, rate in ipairs(TWO_RATES.rates) do
      local world = nadir.world { rate = rate }
      sea(world)
      local rotation = quat.axis_angle({ 1, 0, 0 }, math.rad(degrees))
      local shape, position = nadir.box(20, 1, 200), rotation * { 0, -0.5, 0 }
      world:body { type = "static", shape = shape, rotation = rotation, position = position }
      local hero = world:character { model = model }
      world:run(0.5)
      local landed, changes, was = walking.record(world, "landed"), 0, false
      local function count_changes()
        changes, was = changes + (hero.swimming ~= was and 1 or 0), hero.swimming
        return hero.position.y > 0.5
      end
      hold(hero, { move = -AHEAD }, 6, count_changes)
      t.ok(hero.swimming)
      t.ok(hold(hero, { move = AHEAD }, 9, count_changes) and hero.grounded)
      t.equal({ changes, #landed }, { 2, 0 }, ("%s at %d Hz"):format(model, rate))
    end
  end
end)

scenario("walks out up a pool's stairs", function(world, spawn)
  sea(world)
  for i = 1, 12 do
    block(world, { -5, -4, -30 }, { 5, -3.02 + 0.3 * i, -2 - 0.4 * i })
  end
  local hero = spawn(AFLOAT)
  hold(hero, { move = AHEAD }, 4)
  t.ok(hero.grounded)
  t.near(hero.position.y, 0.58, 0.002)
end)

scenario("jumps out at a low bank, and not at a high one", function(world, spawn)
  sea(world)
  block(world, { -9, -9, -40 }, { 0, 1, -2 })
  block(world, { 0, -9, -40 }, { 9, 1.2, -2 })
  local low, high = spawn(AFLOAT - { 4, 0, 0 }), spawn(AFLOAT + { 4, 0, 0 })
  hold(low, { move = AHEAD }, 2)
  t.ok(low.swimming and low.walls[1], "it does not get out by swimming")
  high:drive { move = AHEAD, jump = true }
  hold(low, { move = AHEAD, jump = true }, 0)
  hold(low, { move = AHEAD }, 4)
  t.ok(low.grounded)
  t.near(low.position.y, 1, 0.002)
  t.less(-1.7, high.position.z)
end)

scenario("jumps from open water, and falls back", TWO_RATES, function(world, spawn)
  sea(world)
  local hero, jumped, top = spawn(AFLOAT), walking.record(world, "jumped"), -math.huge
  world:run(2)
  hold(hero, { jump = true }, 4, function()
    top = math.max(top, hero.position.y)
  end)
  t.near(top, 1.5 - DRAFT, 0.02)
  t.ok(hero.swimming and #jumped == 1)
end)

scenario("climbs onto a floating raft", TWO_RATES, function(world, spawn)
  sea(world)
  local raft = world:body { shape = nadir.box(6, 0.6, 6), density = 400, position = { 0, 0, -5 } }
  local hero = spawn(AFLOAT)
  world:run(1)
  t.ok(hold(hero, { move = AHEAD, jump = true }, 5, function()
    return hero.ground == raft
  end))
end)

local SPACE = { gravity = { 0, 0, 0 }, rates = { 30, 120 } }
scenario("swims round a planet's ocean, to an island", SPACE, function(world, spawn)
  world:field { kind = "spherical", volume = nadir.sphere(60) }
  world:body { type = "static", shape = nadir.sphere(14) }
  local island = world:body { type = "static", shape = nadir.sphere(14), position = { 0, -7, 0 } }
  world:water { volume = nadir.sphere(20) }
  local hero = spawn { 0, 24, 0 }
  world:run(5)
  t.ok(hold(hero, {}, 25, function()
    hero:drive { move = hero.forward }
    if hero.swimming then
      t.near(hero.position:length(), 20 - DRAFT, 0.05)
      t.near(hero.up, hero.position:normalized(), 0.01)
    end
    return hero.ground == island and hero.position:length() > 20
  end))
end)

scenario("floats in a tank on a fast train", TWO_RATES, function(world, spawn)
  local train = block(
    world,
    { -9, -6, -9 },
    { 9, -5, 9 },
    { type = "kinematic", velocity = { 80, 30, 0 } }
  )
  world:water { body = train, volume = nadir.box(18, 5, 18), position = { 0, 3, 0 } }
  local hero = spawn { 0, -5, 0 }
  hold(hero, {}, 0)
  hold(hero, {}, 6)
  t.near(train:to_local(hero.position), { 0, 5.5 - DRAFT, 0 }, 0.01)
end)

scenario("stops swimming to fly, to sit, and when the water goes", TWO_RATES, function(world, spawn)
  local water, hero = sea(world), spawn { 0, -9, 0 }
  hold(hero, { fly = true }, 0.5)
  t.ok(not hero.swimming)
  t.near(hero.position.y, -9, 1e-4)
  hold(hero, {}, 0.1)
  t.ok(hero.swimming)
  hero:sit(block(world, { 0, -21, 0 }, { 1, -20, 1 }))
  world:run(0.5)
  t.ok(not hero.swimming)
  hero:stand()
  world:run(0.5)
  local snapshot = world:snapshot()
  world:run(0.5)
  local hash = world:hash()
  hero.position = { 9, -9, 0 }
  water:destroy()
  world:run(0.5)
  t.ok(not hero.swimming and hero.velocity.y < -10)
  world:restore(snapshot)
  t.ok(hero.swimming)
  world:run(0.5)
  t.equal(world:hash(), hash)
end)

scenario(
  "moves exactly as before beside water that it never enters",
  TWO_RATES,
  function(world, spawn)
    local dry = nadir.world { rate = world.rate }
    sea(world)
    local heroes = { spawn { 0, 9, 0 } }
    heroes[2] = dry:character { model = heroes[1].model, position = { 0, 9, 0 } }
    for _, hero in ipairs(heroes) do
      bed(hero.world, -1)
      hold(hero, { move = AHEAD }, 1)
      hold(hero, { move = AHEAD, jump = true }, 1)
    end
    t.equal(heroes[1].position, heroes[2].position)
  end
)

-- Starts a level with a sea, a quay 0.5 m above it, and a player of a shipped class.
local function harbour(class, position)
  local play = t.load {
    build = function(world, state)
      sea(world)
      block(world, { -9, -9, -40 }, { 9, 0.5, -4 })
      state.player = world:spawn(class, { player = true, position = position })
    end,
  }
  return play, play.state.player
end

t.scenario("an athlete's ground pound ends in the water, and it climbs the quay", function()
  local play, hero = harbour("characters.athlete", { 0, 6, 0 })
  play:run(0.1)
  play:perform { { tick = 0, press = { crouch = 1 } } }
  play:run(0.3)
  t.equal(hero.move, "ground_pound")
  play:run(4)
  t.ok(hero.swimming and not hero.move)
  t.near(hero.position.y, -DRAFT, 0.05)
  play.input:set("crouch", true)
  play:run(0.5)
  t.ok(hero.swimming and not hero.move and hero.position.y < -2, "crouch dives")
  play.input:set("crouch", false)
  play.input:set("move_y", 1)
  play:run(4)
  t.ok(hero.grounded and hero.position.y > 0.49)
end)

t.scenario("an acrobat makes no air jump under water", function()
  local play, hero = harbour("characters.acrobat", AFLOAT)
  play:run(0.5)
  hero.position = { 0, -20, 0 }
  play:run(0.5)
  play.input:set("jump", true)
  play:run(0.5, function()
    t.less(hero.velocity.y, 3.01)
  end)
  t.near(hero.velocity.y, 3, 0.05)
end)
