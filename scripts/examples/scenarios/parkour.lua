-- Plays each station of the parkour level, and then rewinds it and plays it again.

local routes = require "parkour.routes"
local stations = require "parkour.stations"
local t = require "nadir.test"

for number, station in ipairs(stations) do
  t.scenario("parkour: " .. station.title .. " reaches its goal", function()
    local play = t.load("parkour", { rewind = 10 })
    local world, player, used = play.world, play.state.player, {}
    for _ = 1, 2 * (number - 1) do
      play.input:set("station", not play.input:held "station")
      world:step()
    end
    play.input:set("move_y", 1)
    local highest = 0
    while not play.state.reached[station.move] do
      t.less(world.time, 8, "seconds to the goal")
      for action, value in pairs(routes[station.move](player, -player.position.z)) do
        play.input:set(action, value)
      end
      world:step()
      used[player.move or "none"], highest = true, math.max(highest, player.position.y)
    end
    -- The triple jump is over within its tick, so it shows only in the height.
    t.ok(used[station.move] or station.move == "triple_jump" and highest > 3, "the move was used")

    local hash = world:hash()
    play:rewind(1)
    play:reload()
    play:replay()
    t.equal(world:hash(), hash)
  end)
end
