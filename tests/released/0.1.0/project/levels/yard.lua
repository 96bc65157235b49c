-- Drive the courier through the depot's sensor, which opens the gate.

local add_commands = require "console.player"
local nadir = require "nadir"
local props = require "lib.props"

local vec3 = nadir.vec3

local REWARD = 10
local START = vec3(0, 1.05, 0)

local level =
  { title = "Yard", camera = "cameras.drone", actions = { zoom = { "z", "pad_y" }, horn = "h" } }

function level.build(world, state)
  world:body {
    name = "ground",
    type = "static",
    shape = nadir.box(600, 1, 600),
    position = { 0, -0.5, 0 },
  }
  world:body {
    name = "wall",
    type = "static",
    shape = nadir.box(20, 6, 1),
    position = { 0, 3, 20.5 },
  }
  world:body {
    name = "depot",
    type = "static",
    sensor = true,
    shape = nadir.box(10, 6, 1),
    position = { 0, 3, -10 },
  }
  props.gate(world, vec3(20, 0, 0))
  props.crane(world, vec3(-20, 10, 0), 4)
  props.lift(world, vec3(30, 0.5, 0))
  state.player =
    world:spawn("vehicles.courier", { name = "courier", position = START, player = true })
  state.money, state.honks, state.reward = state.money or 0, state.honks or 0, REWARD

  world:on("enter", function(event)
    if event.sensor.name == "depot" and event.body == state.player.body then
      state.money = state.money + REWARD
      world:find("gate hinge").motor_speed = 1
    end
  end)
  add_commands(state.player, START)
  nadir.command("pay", "AMOUNT: adds to the money", function(_, _, amount)
    state.money = state.money + amount
    return state.money
  end)
end

function level.step(_, state, _, input)
  state.honks = state.honks + (input:pressed "horn" and 1 or 0)
end

function level.draw(world, state, draw)
  local courier, rope = state.player, world:find "rope"
  draw:text("Money: " .. state.money)
  draw:text(state.honks, "#ffcc00")
  draw:text("H: horn", 20, 200, { 1, 1, 1 })
  draw:bar("Condition", courier:condition(), "#7be08a")
  draw:label("Depot", world:find("depot").position, "#ffffff")
  draw:line(rope.point_a, rope.point_b, "#000000")
  draw:arrow(courier.position, courier.position + courier.velocity, "#ffcc00")
  draw:shape(world:find("depot").shape, {
    position = world:find("depot").position,
    rotation = nadir.quat.identity,
    scale = 1,
    color = "#3d8fe0",
  })
  draw:plot(
    "speed",
    courier.velocity:length(),
    { chart = "courier", color = "#ffcc00", min = 0, max = 30 }
  )
  draw:trail("load", rope.point_a, { seconds = 2 })
  draw:trail(courier, { seconds = nadir.tune("trail_seconds", 3), color = "#ffd24d" })
end

return level
