-- The `impact` function of a character class.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local MODELS = { "dynamic", "force", "kinematic" }
local RATES = { rates = { 30, 60, 240 } }
local MASS = 70

local function spawn(world, model, position)
  local Logger = nadir.character {
    model = model,
    metrics = { drag = 0, extra_gravity = 0, jump_height = 9.81 / 2, time_to_apex = 1 },
    init = function(self)
      self.log = {}
      self.metrics.fall_gravity_multiplier = 1
    end,
    impact = function(self, impact)
      table.insert(self.log, impact)
    end,
  }
  return world:spawn(nadir.character { extends = Logger }, { position = position })
end

t.cases("a landing has the impulse m sqrt(2 g h)", MODELS, RATES, function(world, model)
  local floor, hero = support.floor(world), spawn(world, model, { 0, 2, 0 })
  world:run(2)
  t.equal(#hero.log, 1)
  t.equal(hero.log[1].other, floor)
  t.near(hero.log[1].normal, { 0, 1, 0 }, 1e-4)
  t.near(hero.log[1].point, { 0, 0, 0 }, 1e-3)
  t.near(hero.log[1].impulse, MASS * math.sqrt(2 * 9.81 * 2), 2)
end)

t.cases(
  "a wall of the floor's own body is hit once, with m v",
  MODELS,
  RATES,
  function(world, model)
    world:body {
      type = "static",
      shape = nadir.compound {
        { shape = nadir.box(40, 1, 40), position = { 0, -0.5, 0 } },
        { shape = nadir.box(1, 9, 40), position = { 5.5, 0, 0 } },
      },
    }
    local hero = spawn(world, model)
    hero:drive { move = { 1, 0, 0 } }
    world:run(3)
    t.equal(#hero.log, 1)
    t.near(hero.log[1].normal, { -1, 0, 0 }, 1e-4)
    t.near(hero.log[1].point.x, 5, 1e-3)
    t.near(hero.log[1].impulse, MASS * 6, MASS * 0.5)
  end
)

t.cases("a jump hits the block above", MODELS, RATES, function(world, model)
  support.floor(world)
  local block = world:body { type = "static", shape = nadir.box(2, 1, 2), position = { 0, 3.3, 0 } }
  local hero = spawn(world, model)
  hero:jump(3)
  world:run(2)
  t.equal(#hero.log, 2, "the block, and then the floor")
  t.equal(hero.log[1].other, block)
  t.near(hero.log[1].normal, { 0, -1, 0 }, 1e-4)
  t.near(hero.log[1].impulse, MASS * math.sqrt(2 * 9.81 * (3 - 1)), MASS * 9.81 * world.dt)
end)

t.cases("a thrown ball hits once, and gives up its momentum", MODELS, RATES, function(world, model)
  support.floor(world)
  local hero = spawn(world, model)
  local ball = world:body {
    shape = nadir.sphere(0.2),
    mass = 2,
    gravity_scale = 0,
    position = { -3, 0.9, 0 },
    velocity = { 10, 0, 0 },
  }
  world:run(0.4)
  t.equal(#hero.log, 1)
  t.equal(hero.log[1].other, ball)
  t.near(hero.log[1].normal, { 1, 0, 0 }, 1e-2)
  t.near(hero.log[1].impulse, 2 * 10, 1)
end)

t.cases("running into a crate is one impact", MODELS, RATES, function(world, model)
  support.floor(world)
  local hero = spawn(world, model)
  local crate = world:body { shape = nadir.box(1, 1, 1), mass = MASS, position = { 4, 0.5, 0 } }
  hero:drive { move = { 1, 0, 0 } }
  world:run(0.75)
  t.equal(#hero.log, 1)
  t.equal(hero.log[1].other, crate)
  -- Equal masses that stick together exchange m v / 2. The legs push too, for up to two ticks.
  t.near(hero.log[1].impulse, MASS * 3, MASS * (0.3 + 2 * 50 * world.dt))
end)

t.cases("stairs, and a floor that it is pressed on, are not impacts", MODELS, function(world, model)
  support.floor(world)
  for i = 1, 4 do
    world:body { type = "static", shape = nadir.box(40, 0.4 * i, 9), position = { 21 + i, 0, 0 } }
  end
  local hero = spawn(world, model)
  hero:drive { move = { 1, 0, 0 } }
  world:run(1.5)
  t.near(hero.position.y, 0.8, 1e-3)
  hero.scripted = true
  world:run(0.5, function()
    hero.velocity = { 3, -2, 0 }
  end)
  t.equal(hero.log, {})
end)

t.scenario("a reload gives impact and data to a character that was spawned in play", function()
  local folder <close> = support.folder()
  local function write(fields)
    folder.write("hero.lua", ('return require("nadir").character { %s }'):format(fields))
  end
  write "data = { health = 3 }"
  local play = t.load(folder.write(
    "level.lua",
    [[local nadir = require "nadir"
    return {
      build = function(world) world:body { type = "static", shape = nadir.box(9, 1, 9) } end,
      step = function(world, state)
        state.hero = state.hero or world:spawn("hero", { position = { 0, 3, 0 } })
      end,
    }]]
  ))
  play:run(0.1)
  play.state.hero.body.data.health = 2
  write "data = { health = 3, armour = 1 }, impact = function(self) self.body.data.hit = true end"
  play:reload()
  play:run(1)
  t.equal(play.state.hero.body.data, { health = 2, armour = 1, hit = true })
end)
