-- Which player each gamepad goes to. tests/window/gamepads.sh tests the same through GLFW.

local Gamepads = require "nadir.input.gamepads"
local t = require "nadir.test"

-- Starts a level that reads the first `state.count` players, with two pads of one model in slots 5
-- and 9. Their sticks are at 0.25 and -0.5. `frame()` runs a frame as the window does, and returns
-- each player's "steer" in it.
local function start(count, actions)
  local play = t.load {
    actions = actions,
    dead_zone = 0,
    build = function(_, state)
      state.count = state.count or count
    end,
    step = function(_, state, _, input)
      state.seen = {}
      for number = 1, state.count do
        state.seen[number] = ("%g"):format(input:player(number):value "steer")
      end
    end,
  }
  local pads = Gamepads.new()
  local function frame()
    pads:deliver(play.input)
    play.world:step()
    pads:count_players(play.input)
    return table.concat(play.state.seen, " ")
  end
  frame()
  for slot, value in pairs { [5] = 0.25, [9] = -0.5 } do
    pads:connect(slot, "model")
    pads:move(slot, "pad_left_x", value)
  end
  return frame, pads, play
end

t.scenario("pads that are left over act for the first player", function()
  local frame, pads = start(2)
  t.equal(frame(), "0.25 -0.5")
  pads:connect(0, "model")
  pads:move(0, "pad_left_x", 1)
  t.equal(frame(), "1 -0.5")
  pads:disconnect(9)
  t.equal(frame(), "1 0")
end)

t.scenario("of two pads of one model, each gets its player back by its slot", function()
  local frame, pads = start(2)
  pads:disconnect(5)
  pads:disconnect(9)
  t.equal(frame(), "0 0")
  pads:connect(9, "model")
  pads:move(9, "pad_left_x", 1)
  t.equal(frame(), "0 1")
end)

t.scenario("a pad of another model takes a free place", function()
  local frame, pads = start(2)
  pads:disconnect(5)
  pads:connect(1, "other")
  pads:move(1, "pad_left_x", 1)
  t.equal(frame(), "1 -0.5")
end)

t.scenario("a player with no gamepad leaves the first to the next player", function()
  local actions = { [1] = { gamepad = false } }
  t.equal(start(3, actions)(), "0 0.25 -0.5")
  t.equal(start(1, actions)(), "-0.5", "a player who is alone has them all")
end)

t.scenario("pads part when a second player joins, and merge after a reload with one", function()
  local frame, _, play = start(1)
  t.equal(frame(), "-0.5")
  play.state.count = 2
  frame()
  t.equal(frame(), "0.25 -0.5")
  play:reload()
  t.equal(frame(), "0.25 -0.5", "a reload alone moves nothing")
  play.state.count = 1
  play:reload()
  frame()
  frame()
  t.equal(frame(), "-0.5")
  t.equal(play.input:player(2):value "steer", 0)
end)
