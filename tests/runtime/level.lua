-- A level that keeps state in every place that a script can: a global, a file's local variable, a
-- required module, an instance, a handler and the random number generator.

local nadir = require "nadir"

local Racer = require "vehicles.racer"

local level, ticks = {}, 0

-- luacheck: globals TICKS
TICKS = TICKS or 0

function level.build(world, state)
  world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -0.5, 0 } }
  state.ball = world:body { shape = nadir.sphere(0.5), position = { 9, 2, 0 }, restitution = 0.8 }
  state.player = world:spawn(Racer, { position = { 0, 1, 0 }, player = true })
  state.bounces = state.bounces or 0
  world:on("contact", function()
    state.bounces = state.bounces + 1
  end)
  nadir.command("counts", function()
    return TICKS, ticks, Racer.ticks, state.bounces
  end)
end

function level.step(_, state)
  TICKS, ticks, Racer.ticks = TICKS + 1, ticks + 1, (Racer.ticks or 0) + 1
  state.ball:add_force({ nadir.tune("wind", 1) * math.random(), 0, 0 }, "acceleration")
  assert(not state.should_fail, "asked to fail")
end

return level
