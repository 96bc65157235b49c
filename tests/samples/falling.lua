-- The level of recording-2-path.txt: the player is a ball in free fall.

local nadir = require "nadir"

return {
  build = function(world, state)
    state.player = world:body { shape = nadir.sphere(1), velocity = { 3, 0, 0 } }
  end,
}
