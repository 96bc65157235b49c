-- The courier and the yard's machinery.

local measure = require "testlab.measure"
local t = require "nadir.test"

t.scenario("the courier hovers level at its height", { rates = { 30, 120 } }, function()
  local play = t.load "yard"
  play:run(2)
  local gap, tilt_deg = measure(play.state.player.body)
  t.near(gap, 0.8, 0.02)
  t.less(tilt_deg, 1)
  t.near(play.state.player.hover.gap, 0.8, 0.02)
  t.equal(play.state.player.hover.ground, play.world:find "ground")
end)

t.scenario("the courier reaches its top speed, is paid, and opens the gate", function()
  local play = t.load("yard", { tuning = { top_speed = 15 } })
  local courier = play.world:find "courier"
  t.trace("speed", function()
    return courier.velocity:length()
  end)
  t.always(function()
    return courier.up.y > 0.9
  end, "upright")
  t.eventually(function()
    return play.state.money == 10
  end, 2.5, "paid")
  play.input:set("throttle", 1)
  play:run(7)
  t.near(courier.velocity, { 0, 0, -15 }, 0.3)
  t.near(play.world:find("gate hinge").position, 1.5, 0.02)
end)

t.scenario("steering right turns the courier clockwise at its turn rate", function()
  local play = t.load "yard"
  play.input:send("d", true)
  play:run(1.5)
  t.near(play.state.player.angular_velocity.y, -play.state.player.settings.turn_rate, 0.05)
end)

t.scenario("a crash is reported, damages a thruster, and can be repaired", function()
  local play = t.load "yard"
  local courier = play.state.player
  play:console "teleport 0 1.05 17.9"
  courier.velocity = { 0, 0, 10 }
  play:run(0.5)
  local knock = courier.knocks[1]
  t.equal(knock.other.name, "wall")
  t.near(knock.point.z, 20, 0.2)
  t.near(knock.normal, { 0, 0, -1 }, 0.01)
  t.near(knock.impulse, 300 * 10, 300, "the momentum that it had")
  t.near(courier:condition(), 1 - (10 - 5) / 25, 0.05)
  courier:repair()
  t.equal(courier:condition(), 1)
end)

t.scenario("the load swings with a pendulum's period, and the rope bears its weight", function()
  local play = t.load "yard"
  play:run(math.pi * math.sqrt(4 / 9.81))
  t.near(play.world:find("load").position.x, -20 - 4 * math.sin(0.1), 0.03)
  t.near(play.world:find("rope").force, 50 * 9.81, 25)
end)

t.scenario("the lift carries its crate up", function()
  local play = t.load "levels/yard.lua"
  play:run(4.5)
  t.near(play.world:find("crate").position, { 30, 0.5 + 3 + 0.6, 0 }, 0.03)
end)

t.scenario("the drone follows from behind, and zooms", function()
  local play = t.load "levels.yard"
  play:run(2, function()
    play:update_camera(1 / 60)
  end)
  t.near(play.camera.position, play.state.player.position + { 0, 5, 12 }, 0.05)
  play.input:send("z", true)
  play:update_camera(1 / 60)
  t.equal(play.camera.fov_deg, 20)
end)
