-- Reloading, tuning, the console and rewinding, in the yard.

local t = require "nadir.test"

t.scenario("a reload keeps the state, the bodies and their motion, and doubles nothing", function()
  local play = t.load "yard"
  local courier, count = play.state.player, #play.world:bodies()
  play:perform { { time = 0, set = { throttle = 1 } }, { time = 0.5, press = { horn = 1 } } }
  play:run(1)
  local position, velocity, lift = courier.position, courier.velocity, play.world:find "lift"
  play:reload()
  t.equal(
    { play.state.player, courier.position, courier.velocity, courier.knocks },
    { courier, position, velocity, {} }
  )
  t.equal({ #play.world:bodies(), play.world:find "lift", play.state.honks }, { count, lift, 1 })
  play:run(1.5)
  t.equal(play.state.money, 10)
  t.near(lift.position.y, 0.5 + 1.5, 0.01, "halfway up")
end)

t.scenario("the console runs commands and Lua, and undoes a line that fails", function()
  local play = t.load "yard"
  t.equal(play:console "pay 7", "7")
  t.equal(play:console "player.name, state.money + world.tick", "courier  7")
  t.raises(function()
    play:console "state.money = 0; error 'no'"
  end, "no")
  t.equal(play.state.money, 7)
end)

t.scenario("a rewind takes back the money, and the same input earns it again", function()
  local play = t.load("yard", { rewind = 10 })
  play.input:set("throttle", 1)
  play:run(3)
  local hash = play.world:hash()
  t.equal(play:rewind(2.5), 2.5)
  t.equal({ play.world.tick, play.state.money }, { 30, 0 })
  play:replay(1)
  t.equal(play.world.tick, 90)
  play:replay()
  t.equal({ play.world:hash(), play.state.money }, { hash, 10 })
end)

t.scenario("the ghost shows the same input at a lower top speed", function()
  local play = t.load("yard", { rewind = 10 })
  play.input:set("throttle", 1)
  play:run(4)
  play:rewind(4)
  play:tune("top_speed", 6)
  t.equal(play.state.player.settings.top_speed, 6)
  local ghost = play:ghost()
  -- Under thrust a against quadratic drag, distance is (v^2 / a) ln cosh(a t / v) for top speed v.
  for path, top in pairs { old = 12, new = 6 } do
    local acceleration = 4500 / 1.5 / 300
    local x = acceleration * 4 / top
    local distance = top ^ 2 / acceleration * math.log((math.exp(x) + math.exp(-x)) / 2)
    t.near(-ghost[path][#ghost[path]].z, distance, 0.03 * distance, path)
  end
end)
