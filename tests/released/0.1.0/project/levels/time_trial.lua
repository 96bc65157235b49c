-- A detuned racer on the shipped circuit, driven by the shipped computer driver.

local circuit = require "race.circuit"
local drive = require "race.driver"
local marshal = require "race.marshal"
local nadir = require "nadir"

local Rookie = nadir.vehicle { extends = "vehicles.racer", settings = { top_speed = 25 } }

local level = { camera = "cockpit" }

function level.build(world, state)
  state.line = circuit.build(world)
  local start = marshal.mark_of(state.line, 1) - 4
  local mark = state.line[start]
  state.player =
    world:spawn(Rookie, { position = mark.position + { 0, 1.3, 0 }, rotation = mark.rotation })
  state.entry = {
    vehicle = state.player,
    lane = 0,
    mark = start,
    checkpoint = 1,
    laps = {},
    astray = 0,
    rescues = 0,
    magnetic = true,
  }
  marshal.build(world, state.line, { state.entry })
end

function level.step(_, state, dt)
  marshal.watch(state.line, state.entry, dt)
  drive(state.player, state.line, state.entry.mark, state.entry.lane, {})
end

return level
