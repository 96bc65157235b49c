-- Measures the test lab's five ways to hover, and prints the table that docs/hover.md shows: the
-- RMS error in height over each kind of ground, and the greatest tilt over the terrain.

local SETUPS = require "testlab.setups"
local measure = require "testlab.measure"
local t = require "nadir.test"

local SETTLING = 5 -- s before measuring starts
local SECONDS = 30 -- s of measuring

t.scenario("the rig is steadier than each of the usual recipes, on every ground", function()
  local play = t.load "testlab"
  local errors, tilts, ticks = { {}, {}, {} }, {}, 0
  play:run(SETTLING)
  play:run(SECONDS, function()
    ticks = ticks + 1
    for row, crafts in ipairs(play.state.crafts) do
      for column, craft in ipairs(crafts) do
        local gap, tilt = measure(craft.body)
        errors[row][column] = (errors[row][column] or 0) + (gap - 1) ^ 2
        tilts[column] = math.max(tilts[column] or 0, row == 3 and tilt or 0)
      end
    end
  end)

  local rig = #SETUPS -- The hover rig is the last set-up.
  for column, setup in ipairs(SETUPS) do
    local line = "| " .. setup.name
    for row = 1, 3 do
      line = line .. (" | %.1f cm"):format(100 * math.sqrt(errors[row][column] / ticks))
      t.ok(errors[row][rig] <= errors[row][column] + 1e-6, setup.name)
    end
    print(line .. (" | %.0f° |"):format(tilts[column]))
    t.ok(tilts[rig] <= tilts[column], setup.name)
  end
end)
