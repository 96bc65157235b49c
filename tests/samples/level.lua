-- The level of recording-1.txt. It prints all that reaches it from outside.

local nadir = require "nadir"

local GAIN = 2

return {
  world = { gravity = { 0, 0, 0 } },
  build = function(world, state)
    state.mark = world:body { type = "kinematic", shape = nadir.sphere(1) }
  end,
  step = function(world, state, _, input)
    local view = input:view()
    local throttle = input:value "throttle" * GAIN * nadir.tune("power", 1)
    local line = ("%d %g %s %g %g %g %s"):format(
      world.tick,
      throttle,
      input:pressed "jump",
      input:motion "look_x",
      view and view.w or 0,
      state.mark.position.x,
      state.note
    )
    print(line)
  end,
}
