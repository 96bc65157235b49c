-- A ball that falls on a floor, and a script that does whatever `state.fault` names.

local nadir = require "nadir"
local scoring = require "parts.scoring"

local level = {}

function level.build(world, state)
  world:body {
    type = "static",
    name = "floor",
    shape = nadir.box(40, 1, 40),
    position = { 0, -0.5, 0 },
  }
  local height = nadir.tune("height", 10.5, { min = 1, max = 100 })
  state.ball = world:body { name = "ball", shape = nadir.sphere(0.5), position = { 0, height, 0 } }
  state.score, state.ticks, state.jumps =
    state.score or 0, state.ticks or 0, state.jumps or { 0, 0 }
  state.gift = nadir.host.roll and nadir.host.roll(100)
end

function level.step(_, state, _, input)
  state.ticks = state.ticks + 1
  if state.fault == "error" then
    error "broken" -- FAULT error
  end
  while state.fault == "loop" do -- FAULT loop
    state.turns = 1
  end
  state.score = state.score + scoring.points() * nadir.tune("bonus", 1)
  for player = 1, 2 do
    if input:player(player):pressed "jump" then
      state.jumps[player] = state.jumps[player] + 1
      print("jump", player)
    end
  end
  if nadir.host.roll and state.ticks % 7 == 0 then
    state.ball:add_force({ nadir.host.roll(50), 0, state.gift }, "force")
  end
end

return level
