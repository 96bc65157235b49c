-- Cross the gap, climb the wall and reach the flag. Change anything here and save while you play.

local move_set = require "characters.move_set"
local nadir = require "nadir"

local START = nadir.vec3(0, 0, 0)

local level = { title = "Main", camera = "cameras.third_person" }

---Creates the level. This runs at the start, and again after each save.
---@param world nadir.World
---@param state table
function level.build(world, state)
  world:body { type = "static", shape = nadir.box(12, 1, 16), position = { 0, -0.5, 0 } }
  world:body { type = "static", shape = nadir.box(12, 1, 16), position = { 0, -0.5, -21 } }
  world:body {
    name = "wall",
    type = "static",
    shape = nadir.box(12, 3, 7),
    position = { 0, 1.5, -25.5 },
    color = "#9aa5b1",
  }
  for i = 1, 3 do
    world:body {
      type = "static",
      sensor = true,
      shape = nadir.sphere(0.3),
      visual = nadir.sphere(0.3),
      position = { 0, 1, -2 * i },
      color = "#f2c230",
      data = { coins = 1 },
    }
  end
  world:body {
    name = "flag",
    type = "static",
    sensor = true,
    shape = nadir.box(4, 4, 1),
    visual = nadir.box(0.3, 4, 0.3),
    position = { 0, 5, -27 },
    color = "#3d8fe0",
    data = { is_goal = true },
  }
  state.player =
    world:spawn("characters.hero", { name = "player", position = START, player = true })
  state.coins = state.coins or 0

  -- A sensor raises "enter" when a body overlaps it, and its `data` says what it is.
  world:on("enter", function(event)
    local data = event.sensor.data
    if event.body.owner ~= state.player then
      return
    elseif data.coins then
      state.coins = state.coins + data.coins
      event.sensor:destroy()
    elseif data.is_goal then
      state.finish = state.finish or world.time
    end
  end)
end

---Runs before each tick, and puts a player that has fallen back at the start.
---@param state table
function level.step(_, state)
  local player = state.player
  if player.position.y < -15 then
    move_set.stop(player)
    player.position, player.velocity = START, { 0, 0, 0 }
  end
end

---Draws text and a trail over each frame.
---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  draw:text "W A S D: move    Click: look    Space: jump, twice    C: slide    F5: start again"
  draw:text(state.finish and ("There in %.2f s"):format(state.finish) or "Reach the flag")
  draw:text(("Coins: %d"):format(state.coins))
  draw:trail(state.player, { color = "#ffd24d" })
end

return level
