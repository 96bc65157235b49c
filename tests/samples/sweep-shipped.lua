-- The scenario of sweep-1-shipped.csv, which holds a digest of this file's text and of the shipped
-- scripts that it loads. The score is the height of a jump, in decimetres.

local t = require "nadir.test"

require "vehicles.racer"

t.scenario("jump", { sweep = { jump_height = { 1, 1.5, 2 } } }, function()
  local play = t.load "gym"
  local player = play.state.player
  play:run(0.5)
  local ground, top = player.position.y, player.position.y
  play.input:set("jump", 1)
  play:run(1.5, function()
    top = math.max(top, player.position.y)
  end)
  return math.floor(10 * (top - ground) + 0.5)
end)
