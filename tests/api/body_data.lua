-- `body.data` and `body.owner`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local ball = nadir.sphere(0.5)

t.scenario("data is the table that was given, or else starts empty", function(world)
  local given = { coins = 3 }
  local chest, rock = world:body { shape = ball, data = given }, world:body { shape = ball }
  t.ok(rawequal(chest.data, given))
  rock.data.hits = 1
  t.equal(rock.data, { hits = 1 })
  rock.data = given
  t.ok(rawequal(rock.data, given))
  support.refuses("data must be a table, got number", function()
    world:body { shape = ball, data = 5 }
  end)
  support.refuses("data must be a table, got string", function()
    rock.data = "heavy"
  end)
end)

t.scenario("owner is a body's vehicle or character", function(world)
  local car, hero = world:spawn "vehicles.hover_car", world:character {}
  t.ok(car.body.owner == car and hero.body.owner == hero)
  t.equal(world:body({ shape = ball }).owner, nil)
  support.refuses("'owner' is read-only", function()
    hero.body.owner = car
  end)
end)

t.scenario("each instance has its own copy of its class's data", function(world)
  local Crate = nadir.vehicle { body = { shape = ball, data = { health = 3, kind = "crate" } } }
  local Guard = nadir.character { data = { health = 3, kind = "crate" } }
  for _, class in ipairs { nadir.vehicle { extends = Crate }, nadir.character { extends = Guard } } do
    local first, second = world:spawn(class), world:spawn(class, { data = { kind = "boss" } })
    first.body.data.health = 1
    t.equal(second.body.data, { health = 3, kind = "boss" })
    t.equal(world:spawn(class).body.data, { health = 3, kind = "crate" })
  end
end)

t.scenario("a planet and each body of a scene take data", function(world)
  local folder <close> = support.folder()
  local path = folder.write("two.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\no a\nf 1 3 2\no b\nf 1 2 3\n")
  local bodies = nadir.load_scene(world, path, { body = { data = { ice = true } } }).bodies
  bodies[1].data.ice = false
  t.equal(bodies[2].data, { ice = true })
  require "planets.sphere"(world, { name = "moon", data = { ice = true } })
  t.equal(world:find("moon ground").data, { ice = true })
end)

t.scenario("a handler can read the data of a body that was destroyed", function(world)
  support.floor(world)
  local coin, seen = world:body { shape = ball, position = { 0, 0.5, 0 }, data = { worth = 5 } }, 0
  world:on("separate", function(event)
    seen = seen + (event.a.data.worth or 0) + (event.b.data.worth or 0)
  end)
  world:run(0.2)
  coin:destroy()
  world:step()
  t.equal(seen, 5)
end)

t.scenario("data rewinds, even where no script holds the body", function()
  local play = t.load {
    build = function(world)
      for _, name in ipairs { "changed", "replaced", "destroyed" } do
        world:body { name = name, shape = ball, data = { list = { 1 } } }
      end
      world:body { name = "new", shape = ball }
    end,
  }
  local world, saved = play.world, play:checkpoint()
  world:find("changed").data.list[2] = 2
  world:find("replaced").data = {}
  world:find("destroyed").data.list = nil
  world:find("destroyed"):destroy()
  world:find("new").data.seen = true
  play:restore(saved)
  for _, name in ipairs { "changed", "replaced", "destroyed" } do
    t.equal(world:find(name).data, { list = { 1 } }, name)
  end
  t.equal(world:find("new").data, {})
end)

t.cases("a reload changes only the data that was edited", {
  body = "world:body { shape = ball, data = data }",
  character = "world:character({ data = data }).body",
  platform = "nadir.platform(world, { shape = ball, data = data })",
  vehicle = "world:spawn(nadir.vehicle { body = { shape = ball, data = data } }).body",
  instance = "world:spawn(nadir.character {}, { data = data }).body",
}, function(_, make)
  local folder <close> = support.folder()
  local function write(data)
    return folder.write(
      "level.lua",
      ([[local nadir = require "nadir"
      local ball, data = nadir.sphere(1), { at = nadir.vec3(1, 2, 3), hits = {}, %s }
      return { build = function(world, state) state.body = %s end }]]):format(data, make)
    )
  end
  local play = t.load(write "health = 3, worth = 1, old = true, path = { 1, 2 }")
  local data = play.state.body.data
  data.health, data.worth, data.own, data.at, data.hits[1] = 2, 0, "kept", "moved", "arrow"
  write "health = 3, worth = 9, new = true, path = { 1, 3 }"
  play:reload()
  t.ok(rawequal(play.state.body.data, data))
  t.equal(data, {
    health = 2,
    worth = 9,
    new = true,
    own = "kept",
    at = "moved",
    hits = { "arrow" },
    path = { 1, 3 },
  })
end)
