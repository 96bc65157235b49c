-- The astronaut and the satellite.

local t = require "nadir.test"

t.scenario(
  "in half the gravity a jump is twice as high, and the moon's camera takes over",
  function()
    local play, highest = t.load "moon", 0
    local astronaut = play.state.player
    play:run(0.2)
    play.input:set("jump", true)
    play:run(3, function()
      highest = math.max(highest, astronaut.position:length() - 10)
      play:update_camera(1 / 60)
    end)
    t.near(highest, 2 * 2, 0.1)
    t.less(1, astronaut.air_time)
    t.equal(
      { astronaut.grounded, astronaut.planet, play.camera.planet },
      { true, play.state.moon, play.state.moon }
    )
    t.near(play.camera.position:length(), 10 + 9, 1.5)
  end
)

t.scenario("the astronaut runs round to the far side", function()
  local play = t.load "moon"
  play.input:set("move_y", 1)
  play:run(math.pi * 10 / 4)
  t.equal(play.state.player.grounded, true)
  t.less(play.state.player.up.y, -0.9)
  t.near(play.state.player.velocity:length(), 4, 0.4)
end)

t.scenario("the satellite is opposite after half a period", function()
  local play = t.load "moon"
  play:run(math.pi * math.sqrt(20 / (9.81 / 2)))
  t.near(play.world:find("satellite").position, { -20, 0, 0 }, 0.5)
end)

t.scenario("an astronaut who is lost in space is brought back", function()
  local play = t.load "moon"
  play.state.player.position = { 0, 100, 0 }
  play:run(1.5)
  t.near(play.state.player.position, { 0, 10, 0 }, 0.1)
end)
