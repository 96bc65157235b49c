-- Starts to listen for contacts while a box is already resting on the floor, and kicks the box at
-- the first one. A host that asks for events must not change whether that event comes.

local nadir = require "nadir"

return {
  world = { sleep = false },
  build = function(world, state)
    world:body { type = "static", shape = nadir.box(9, 1, 9) }
    state.box = world:body { shape = nadir.box(1, 1, 1), position = { 0, 1, 0 } }
  end,
  step = function(world, state)
    if world.tick == 30 then
      world:on("contact", function()
        state.box.velocity = { 1, 2, 0 }
      end)
    end
  end,
}
