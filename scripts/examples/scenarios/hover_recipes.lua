-- Measures the test lab's five set-ups, and prints the table that the manual shows.

local SETUPS = require "testlab.setups"
local measure = require "testlab.measure"
local t = require "nadir.test"

local SETTLING, SECONDS = 5, 30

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

  local rig = #SETUPS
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
