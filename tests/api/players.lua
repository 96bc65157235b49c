-- Several players in one level: their actions and keys, and how a rewind treats them.

local nadir = require "nadir"
local recorder = require "nadir.replay.recorder"
local recording = require "nadir.replay.recording"
local support = require "support"
local t = require "nadir.test"

local function nothing() end

local ARROWS = {
  move_x = { positive = "right", negative = "left" },
  move_y = { positive = "up", negative = "down" },
  jump = "right_shift",
}

-- Starts a level in which each of four players has a character, in `state[1]` to `state[4]`.
local function load_walkers(fields)
  local level = fields or {}
  function level.build(world, state)
    support.floor(world)
    for number = 1, 4 do
      local position = { 10 * number, 0, 0 }
      state[number] = world:spawn("characters.player", { player = number, position = position })
    end
    state.player = state[1]
  end
  return t.load(level, { rewind = 30 })
end

t.scenario("each of four characters moves by its own player's actions", function()
  local play = load_walkers()
  play.input:set("move_y", 1)
  play.input:player(2):set("move_y", -1)
  play.input:player(4):set("move_x", 1)
  play:run(1)
  local speed = play.state[1].velocity:length()
  t.ok(speed > 1)
  t.near(play.state[1].velocity, { 0, 0, -speed }, 1e-3)
  t.near(play.state[2].velocity, { 0, 0, speed }, 1e-3)
  t.near(play.state[3].velocity, { 0, 0, 0 }, 1e-3)
  t.near(play.state[4].velocity, { speed, 0, 0 }, 1e-3)
end)

t.scenario("a vehicle is driven by its player, who can be changed", function()
  local play = t.load {
    build = function(world, state)
      state.first = world:spawn("vehicles.hover_car", { player = true })
      state.second = world:spawn("vehicles.hover_car", { player = 2, position = { 9, 0, 0 } })
    end,
  }
  local first, second = play.state.first, play.state.second
  play.input:player(2):set("throttle", 0.5)
  play.input:player(3):set("throttle", -1)
  play.world:step()
  t.equal(first.controls.throttle, 0)
  t.equal(second.controls.throttle, 0.5)
  second.player = 3
  play.world:step()
  t.equal(second.controls.throttle, -1)
  second.player = "anything true, as a script may have set"
  play.input:set("throttle", 0.25)
  play.world:step()
  t.equal(second.controls.throttle, 0.25)
end)

t.scenario("every player's input leads to the others', and true is player 1", function()
  local input = t.load({ build = nothing }).input
  t.ok(input:player(1) == input and input:player(true) == input)
  t.ok(input:player(3):player(1) == input and input:player(3):player(2.0) == input:player(2))
end)

t.scenario("a player that is not from 1 to 4 is refused at the script's line", function()
  local play = t.load { build = nothing }
  for _, wrong in ipairs { 0, 5, 1.5, -1, math.huge, "2", false } do
    support.refuses("the player must be 1, 2, 3 or 4, got", function()
      play.input:player(wrong)
    end)
  end
  support.refuses("player must be 1, 2, 3 or 4, got 5", function()
    play.world:spawn("characters.player", { player = 5 })
  end)
  support.refuses("with a colon", function()
    play.input.player(2)
  end)
  for message, actions in pairs {
    ["must be 1, 2, 3 or 4, got 5"] = { [5] = {} },
    ["for player 1, must be a table, got string"] = { "space" },
    ["player 2: action 'jump': unknown control 'spaec'"] = { [2] = { jump = "spaec" } },
  } do
    t.raises(function()
      t.load { build = nothing, actions = actions }
    end, message)
  end
end)

t.scenario("two players share a keyboard, and a player's own key does nothing else", function()
  local input = t.load({ build = nothing, actions = { [2] = ARROWS } }).input
  local second = input:player(2)
  input:send("up", 1)
  input:send("right_shift", 1)
  input:send("d", 1)
  t.equal(second:value "move_y", 1)
  t.ok(second:pressed "jump" and not input:pressed "jump")
  t.equal(input:value "move_x", 1)
  t.equal(second:value "move_x", 0)
  for _, action in ipairs { "throttle", "look_y", "sprint" } do
    t.ok(not input:held(action) and not second:held(action), action)
  end
  input:send("up", 0)
  t.ok(second:pressed "move_y" and second:held "move_y", "the tap lasts until a tick has seen it")
end)

t.scenario("keys of a player's own leave that player's gamepad as it was", function()
  local actions = { horn = { "h", "pad_x" }, [2] = { jump = "enter", horn = "pad_y" } }
  local input = t.load({ build = nothing, actions = actions }).input
  local second = input:player(2)
  second:send("pad_a", 1)
  second:send("pad_x", 1)
  t.ok(second:held "jump" and not input:held "jump" and not second:held "horn")
  second:send("pad_y", 1)
  t.ok(second:held "horn" and not second:held "fly")
  input:send("pad_y", 1)
  t.ok(input:held "fly" and not input:held "horn")
end)

t.scenario("a key that a reload gives to another player is let go", function()
  local level = { build = nothing }
  local play = t.load(level)
  play.input:send("up", 1)
  level.actions = { [2] = ARROWS }
  play:reload()
  play.input:send("up", 0)
  play.world:step()
  t.ok(not play.input:held "throttle" and not play.input:player(2):held "move_y")
end)

t.scenario("every player's stick moves a character up the one screen", function()
  local camera = nadir.camera {
    update = function(self)
      self.rotation = nadir.quat.axis_angle({ 0, 1, 0 }, -math.pi / 2) -- It looks along +X.
    end,
  }
  local play = load_walkers { camera = camera }
  play:update_camera(1 / 60)
  play.input:player(2):set("move_y", 1)
  play:run(1)
  t.near(play.state[2].velocity:normalized(), { 1, 0, 0 }, 1e-3)
end)

t.scenario("a rewind repeats every player's input, and what the level has set", function()
  local play = load_walkers {
    step = function(world, _, _, input)
      if world.tick == 70 then
        input:player(3):set("move_x", -1)
      end
    end,
  }
  play:run(0.7)
  play.input:player(2):set("move_y", 1)
  play:run(0.5)
  play.input:player(4):send("pad_a", 1)
  play.input:player(4):send("pad_a", 0)
  play.input:player(2):set("move_y", 0)
  play:run(0.2)
  t.ok(play.state[4].position.y > 0.1, "the tap was a jump")
  local hash = play.world:hash()
  play.input:player(2):set("move_x", 1) -- Held during the rewind, and so not part of it.
  play:rewind(10)
  t.equal(play.input:player(3):value "move_x", 0)
  play:replay()
  t.equal(play.world:hash(), hash)
  t.equal(play.input:player(2):value "move_x", 1)
end)

t.scenario("the race's second player takes over a rival, and leaves the first alone", function()
  local play = t.load("race", { tuning = { players = 2 } })
  local first, second = play.state.player, play.state.vehicles[4]
  t.equal(second.player, 2)
  play.input:send("up", 1)
  play:run(1)
  t.ok(second.velocity:dot(second.forward) > 5 and first.velocity:length() < 1)
  play.input:send("slash", 1)
  play.world:step()
  t.equal(play.state.entries[4].rescues, 1)
  t.equal(play.state.entries[6].rescues, 0)
end)

t.scenario("a cue drives the player that it names", function()
  local seen = {}
  local play = t.load {
    build = nothing,
    step = function(_, _, _, input)
      for number = 1, 3 do
        local own = input:player(number)
        seen[number] = ("%g %s %g"):format(
          own:value "steer",
          own:pressed "fly",
          own:motion "look_x"
        )
      end
    end,
  }
  play:perform {
    { tick = 0, set = { steer = 1 } },
    { tick = 0, player = 2, set = { steer = -0.5 }, motion = { mouse_x = 7 } },
    { tick = 0, player = 3, press = { fly = 1 } },
  }
  play.world:step()
  t.equal(table.concat(seen, ", "), "1 false 0, -0.5 false 7, 0 true 0")
  support.refuses("cue 1: player must be 1, 2, 3 or 4, got 7", function()
    play:perform { { tick = 0, player = 7 } }
  end)
end)

t.scenario("a player's input that a script keeps is not rewound with the script", function()
  local play = load_walkers {
    step = function(_, state, _, input)
      state.kept = input:player(2)
    end,
  }
  play:run(1)
  play.input:player(2):send("pad_left_x", 1)
  play:rewind(0.2)
  t.equal(play.state.kept:value "move_x", 1)
end)

t.scenario("a recording of four players' random input, with rewinds, replays exactly", function()
  local controls = { "pad_left_x", "pad_left_y", "pad_a", "pad_b", "pad_y", "up", "left", "w" }
  local play = load_walkers { actions = { [2] = ARROWS } }
  play.history.recorder = assert(recorder.open(play))
  for _ = 1, 600 do
    for _ = 1, math.random(0, 2) do
      local value = ({ 0, 0, 0.6, 1 })[math.random(4)]
      play.input:player(math.random(4)):send(controls[math.random(#controls)], value)
    end
    if math.random(100) == 1 then
      play:rewind(math.random())
    end
    play.world:step()
  end
  local ticks = assert(recording.read(play.history.recorder:text())).ticks
  t.ok(#ticks > 100 and #ticks < 600, "some ticks were rewound")
  local again = load_walkers()
  for _, record in ipairs(ticks) do
    again.history:play_tick(record, true)
  end
  t.equal(again.world:hash(), play.world:hash())
  for number = 1, 4 do
    t.ok(again.state[number].position:distance { 10 * number, 0, 0 } > 1, "each has moved")
  end
end)

t.scenario("what a second player holds stays held in the next level", function()
  local play = load_walkers {
    step = function(world, _, _, input)
      if input:player(2):pressed "fly" and world.tick > 0 then
        input:player(2):set("jump", 1)
        nadir.restart()
      end
    end,
  }
  play.input:player(2):send("pad_left_x", 1)
  play:run(1)
  play.input:player(2):send("pad_y", 1)
  play:run(0.5)
  t.ok(play.world.tick < 30, "it has restarted")
  t.ok(play.state[2].velocity.x > 1)
  t.equal(play.input:player(2):value "jump", 0, "what the last level set")
end)
