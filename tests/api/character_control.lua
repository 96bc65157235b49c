-- What a script can do to a character directly: `jump(height)` and `scripted`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3 = nadir.vec3

local MODELS = { "dynamic", "force", "kinematic" }
local RATES = { rates = { 30, 240 } }

-- Runs for `seconds`, and returns the greatest height along `up` that the character gains.
local function highest(world, hero, up, seconds)
  local start, best = hero.position, 0
  world:run(seconds, function()
    best = math.max(best, (hero.position - start):dot(up))
  end)
  return best
end

-- The apex can fall half a tick from a sample. At 48 m/s² and 30 Hz that is 7 mm.
local APEX_TOLERANCE = 0.008

t.cases("jump(height) reaches that height under any gravity", MODELS, RATES, function(base, model)
  for _, gravity in ipairs { vec3(0, -9.81, 0), vec3(1.62, 0, 0), vec3(0, 6, 6) } do
    local world, up = nadir.world { gravity = gravity, rate = base.rate }, -gravity:normalized()
    local rotation = nadir.quat.between({ 0, 1, 0 }, up)
    world:body {
      type = "static",
      shape = nadir.box(20, 1, 20),
      position = -up / 2,
      rotation = rotation,
    }
    local hero = world:character { model = model, rotation = rotation }
    for _, height in ipairs { 0.05, 4 } do
      world:run(0.1)
      t.ok(hero.grounded)
      hero:jump(height)
      t.near(highest(world, hero, up, 4), height, APEX_TOLERANCE)
    end
  end
end)

t.cases("jump(height) works in a fall, and keeps the level speed", MODELS, function(world, model)
  local hero = world:character {
    model = model,
    velocity = { 3, -20, 0 },
    metrics = { air_control = 0, drag = 0 },
  }
  hero:jump(2)
  t.near(highest(world, hero, vec3(0, 1, 0), 1), 2, APEX_TOLERANCE)
  t.near(hero.position.x, 3, 1e-3)
end)

t.scenario("jump(height) replaces a press, and raises one event", function(world)
  support.floor(world)
  local hero, jumps = world:character {}, 0
  world:on("jumped", function()
    jumps = jumps + 1
  end)
  world:step()
  hero:drive { jump = true }
  hero:jump(0.02) -- It lands again within the jump buffer's time.
  t.near(highest(world, hero, vec3(0, 1, 0), 1), 0.02, APEX_TOLERANCE)
  t.equal(jumps, 1)
  hero:drive {}
  hero:jump()
  t.near(highest(world, hero, vec3(0, 1, 0), 1), hero.metrics.jump_height, APEX_TOLERANCE)
end)

t.cases("jump(height) is exact on a slope that it sticks to", MODELS, function(world, model)
  local tilt = nadir.quat.axis_angle({ 0, 0, 1 }, math.rad(30))
  world:body { type = "static", shape = nadir.box(20, 1, 20), rotation = tilt }
  local hero = world:character { model = model, position = { 0, 0.7, 0 }, stick_to_surface = true }
  world:run(1)
  local start = hero.body.position - hero.up * 0.55 -- The centre of the capsule's lower end.
  hero:jump(2)
  local best = 0
  world:run(1, function()
    best = math.max(best, (hero.body.position - hero.up * 0.55 - start).y)
  end)
  -- The capsule turns upright about its centre, which lowers that end by up to 0.55 (1 - cos 30°).
  t.near(best, 2 - 0.037, 0.037 + APEX_TOLERANCE)
end)

t.scenario("jump refuses a bad height", function(world)
  local hero = world:character {}
  for text, height in pairs { ["height must be a number"] = "high", ["height must be"] = -1 } do
    support.refuses(text, function()
      hero:jump(height)
    end)
  end
end)

t.cases("a scripted character keeps its velocity", MODELS, RATES, function(world, model)
  support.floor(world)
  local hero = world:character { model = model }
  world:run(0.1)
  hero.scripted, hero.velocity = true, { 2, 0.1, 0 }
  hero:drive { move = { 0, 0, 1 }, jump = true, fly = true }
  hero:jump(3)
  world:run(2)
  t.near(hero.position, { 4, 0.2, 0 }, 1e-3)
  t.ok(not hero.grounded)
  hero:drive {}
  hero.scripted = false
  world:run(0.5)
  t.ok(hero.grounded)
end)

t.cases("a scripted character slides along floors and walls", MODELS, RATES, function(world, model)
  support.floor(world)
  world:body { type = "static", shape = nadir.box(0.1, 9, 99), position = { 2.05, 0, 0 } }
  local hero, landings =
    world:character { model = model, scripted = true, position = { 0, 1, 0 } }, 0
  world:on("landed", function()
    landings = landings + 1
  end)
  world:run(1, function()
    hero.velocity = { 40, -5, 3 }
  end)
  t.near(hero.position, { 2 - hero.metrics.radius, 0, 3 }, 2e-3)
  t.near(hero.velocity, { 0, 0, 3 }, 1e-3)
  t.near(hero.walls[1].normal, { -1, 0, 0 }, 1e-4)
  hero.scripted = false
  world:run(0.2)
  t.ok(hero.grounded)
  t.equal(landings, 0, "it was on the floor already")
end)

t.scenario("scripted, and a jump that is waiting, are in the hash and a snapshot", function(world)
  local hero = world:character {}
  local plain = world:hash()
  hero:jump(1)
  local waiting = world:hash()
  hero.scripted = true
  local both, saved = world:hash(), world:snapshot()
  t.ok(plain ~= waiting and waiting ~= both and plain ~= both)
  hero.scripted = false
  world:step()
  world:restore(saved)
  t.ok(hero.scripted)
  t.equal(world:hash(), both)
end)

t.scenario("a class keeps its own jump, scripted, data and impact", function(world)
  support.floor(world)
  local Old = nadir.character {}
  Old.scripted, Old.data = false, { own = true }
  function Old.jump()
    return "own"
  end
  function Old.impact()
    error "only the script calls this"
  end
  local old, plain = world:spawn(Old, { position = { 0, 1, 0 } }), world:spawn(nadir.character {})
  old.scripted = true
  plain.position, plain.jump, plain.scripted = { 3, 1, 0 }, 5, "intro"
  world:run(1)
  t.equal({ old:jump(), old.scripted, old.data.own, old.grounded }, { "own", true, true, true })
  t.equal({ plain.jump, plain.scripted, plain.grounded }, { 5, "intro", true })
  t.equal(old.body.data, {})
end)

t.scenario("a class can start scripted", function(world)
  local ghost = world:spawn(nadir.character { extends = nadir.character { scripted = true } })
  world:run(0.5)
  t.equal(ghost.position, { 0, 0, 0 })
  ghost.scripted = false
  world:run(0.5)
  t.less(ghost.position.y, -1)
end)
