-- A parcel falls under a parachute. This level uses none of the shipped scripts.

local nadir = require "nadir"

return {
  camera = "cameras.overhead",
  build = function(world, state)
    state.player = world:body {
      shape = nadir.box(1, 1, 1),
      drag = nadir.tune("drag", 2, { min = 1, max = 8 }),
      gravity_scale = nadir.tune("planet", "earth", { choices = { "earth", "mars" } }) == "mars"
          and 0.38
        or 1,
    }
  end,
}
