-- How fast the courier cruises. Its sweep in results/ also has a digest of shipped scripts.

local t = require "nadir.test"

t.scenario("cruising speed", { sweep = { top_speed = { 6, 9 } } }, function()
  local play = t.load "yard"
  local courier = play.state.player
  play.input:set("throttle", 1)
  play:run(4)
  t.near(courier.velocity:length(), courier.settings.top_speed, 0.2)
  return math.floor(courier.velocity:length() + 0.5)
end)
