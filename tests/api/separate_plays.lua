-- Several plays in one scenario stay apart, and so do platforms and vehicles.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

-- luacheck: globals COUNT STEP

local COUNTING = [[
COUNT = COUNT or 0
return {
  build = function() end,
  step = function() COUNT = COUNT + (STEP or 1) end,
}
]]

t.scenario("two levels do not see each other's globals", function()
  local folder <close> = support.folder()
  local path = folder.write("level.lua", COUNTING)
  local first = t.load(path)
  first.world:step(10)
  local second = t.load(path)
  second.world:step(3)
  first.world:step(10)
  t.equal({ first:console "COUNT", second:console "COUNT" }, { "20", "3" })
end)

t.scenario("rewinding one play leaves another's globals alone", function()
  local folder <close> = support.folder()
  local path = folder.write("level.lua", COUNTING)
  local first, second = t.load(path, { rewind = 5 }), t.load(path)
  first:run(1)
  second:run(2)
  first:rewind(0.5)
  t.equal({ first:console "COUNT", second:console "COUNT" }, { "30", "120" })
end)

t.scenario("a scenario and the level that ran last see each other's globals", function()
  local folder <close> = support.folder()
  local path = folder.write("level.lua", COUNTING)
  local first, second = t.load(path), t.load(path)
  STEP = 5
  first.world:step(2)
  t.equal(COUNT, 10)
  COUNT = 100
  second.world:step()
  t.equal(COUNT, 5)
  first.world:step()
  t.equal(rawget(_G, "COUNT"), 105)
  STEP = nil
end)

t.scenario("a platform added above an unnamed vehicle does not take its place", function()
  local folder <close> = support.folder()
  local source = [[
    local nadir = require "nadir"
    return { build = function(world, state)
      %s
      state.car = world:spawn("vehicles.hover_car", { position = { 0, 50, 0 } })
    end }
  ]]
  local play = t.load(folder.write("level.lua", source:format ""))
  local car = play.state.car
  play:run(1)
  local fallen = car.position
  folder.write(
    "level.lua",
    source:format "state.lift = nadir.platform(world, { shape = nadir.box(1, 1, 1) })"
  )
  play:reload()
  t.ok(play.state.car == car)
  t.equal({ car.position, car.body.type }, { fallen, "dynamic" })
  t.equal({ play.state.lift.type, #play.world:bodies() }, { "kinematic", 2 })
end)

t.scenario("a recording's number for an unnamed vehicle counts the platforms before it", function()
  local play = t.load {
    build = function(world, state)
      nadir.platform(world, { shape = nadir.box(1, 1, 1) })
      state.cars = { world:spawn "vehicles.hover_car", world:spawn "vehicles.hover_car" }
    end,
  }
  play:perform { { tick = 0, place = { "vehicle  2spawned", 7, 8, 9 } } }
  t.equal(play.state.cars[1].position, { 7, 8, 9 })
  t.equal(play.state.cars[2].position, { 0, 0, 0 })
end)

t.scenario("with no player, the ghost follows a vehicle and not a platform", function()
  local play = t.load({
    build = function(world)
      nadir.platform(world, { shape = nadir.box(1, 1, 1), position = { 30, 0, 0 } })
      world:spawn("vehicles.hover_car", { position = { 0, 50, 0 } })
    end,
  }, { rewind = 5 })
  play:run(1)
  play:rewind(0.5)
  t.near(play:ghost().old[1].x, 0, 1e-3)
end)
