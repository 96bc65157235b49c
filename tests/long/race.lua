-- Plays the example level `race`: its computer drivers, its lap counting, and its rescue of
-- vehicles that leave the track.

local t = require "nadir.test"

for _, rate in ipairs { 30, 60, 120, 240 } do
  t.scenario(
    ("every computer driver finishes three laps unaided, at %d Hz"):format(rate),
    { rate = rate, threads = 1 },
    function()
      local play, upside_down, airborne = t.load "race", {}, {}
      local entries = play.state.entries
      play:run(120, function()
        for i, entry in ipairs(play.world.tick % 4 == 0 and entries or {}) do
          upside_down[i] = upside_down[i] or entry.vehicle.up.y < -0.9
          airborne[i] = airborne[i] or not entry.vehicle.hover.grounded and play.world.time > 1
        end
      end)
      t.equal(#entries, 6)
      -- Entries 1 to 5 are the computer's, and entry 6 is the player's. Each driver must also have
      -- been upside down and in the air on the way.
      for i = 1, 5 do
        local entry = entries[i]
        t.equal(
          { #entry.laps >= 3, entry.rescues, upside_down[i], airborne[i] },
          { true, 0, true, true },
          entry.vehicle.name
        )
        t.near(entry.laps[2], entry.laps[3], 3, entry.vehicle.name)
      end
      t.equal(entries[6].laps, {}, "the player has not moved")
    end
  )
end

t.scenario(
  "a lap that skips a checkpoint does not count, and a vehicle off the track is put back",
  function()
    local play = t.load "race"
    local entry = play.state.entries[6]
    local start, finish = entry.vehicle.position, play.world:find "checkpoint 1"
    for _ = 1, 2 do
      entry.vehicle.position = start
      play.input:set("throttle", 1)
      play:run(1.5)
    end
    t.equal({ entry.checkpoint, entry.laps }, { 2, {} })
    play.input:set("throttle", 0)
    entry.vehicle.position = start + { 60, 0, 0 }
    play:run(2)
    t.near(entry.vehicle.position, finish.position, 12)
    t.equal(entry.rescues, 1)
  end
)
