-- Fly the ship through the gate. Change anything here and save while you play.

local nadir = require "nadir"

local level = { title = "Main", camera = "cameras.follow_ship" }

---Creates the level. This runs at the start, and again after each save.
---@param world nadir.World
---@param state table
function level.build(world, state)
  world:body {
    name = "ground",
    type = "static",
    shape = nadir.box(400, 1, 400),
    position = { 0, -0.5, 0 },
  }
  world:body {
    name = "ramp",
    type = "static",
    shape = nadir.ramp { width = 8, length = 12, height = 2.5 },
    position = { -14, 0, -20 },
    color = "#f2c230",
  }
  state.gate = world:body {
    name = "gate",
    type = "static",
    sensor = true,
    shape = nadir.box(10, 6, 1),
    visual = nadir.compound {
      { shape = nadir.box(0.5, 6, 0.5), position = { -5, 0, 0 } },
      { shape = nadir.box(0.5, 6, 0.5), position = { 5, 0, 0 } },
      { shape = nadir.box(10.5, 0.5, 0.5), position = { 0, 3, 0 } },
    },
    position = { 25, 3, -50 },
    color = "#3d8fe0",
  }
  state.player =
    world:spawn("vehicles.ship", { name = "player", position = { 0, 1.05, 0 }, player = true })

  -- The gate is a sensor, so it raises "enter" when the ship flies into it.
  world:on("enter", function(event)
    if event.body == state.player.body then
      state.finish = state.finish or world.time
    end
  end)
end

---Draws text and a trail over each frame.
---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  draw:text "W A S D: drive    Space: brake    F5: start again"
  draw:text(state.finish and ("Through in %.2f s"):format(state.finish) or "Fly through the gate")
  draw:trail(state.player, { color = "#ffd24d" })
end

return level
