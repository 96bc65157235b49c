-- How raw input from the keyboard, mouse and gamepad becomes the values of actions.

local nadir = require "nadir"
local t = require "nadir.test"

local function nothing() end

-- Starts a level with a floor and the standard player character.
local function load_player_level(camera)
  return t.load {
    camera = camera,
    build = function(world, state)
      world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
      state.player = world:spawn("characters.player", { player = true })
    end,
  }
end

t.scenario("a stick has a round dead zone, and keeps its direction beyond it", function()
  local play = t.load { build = nothing }
  local function tilt(x, y)
    play.input:send("pad_left_x", x)
    play.input:send("pad_left_y", y)
    play.world:step()
    return { play.input:value "move_x", play.input:value "move_y", 0 }
  end
  t.near(tilt(0.14, -0.14), { 0, 0, 0 }, 1e-9)
  -- A tilt of 0.6 is halfway from the dead zone's edge, at 0.2, to full tilt.
  t.near(tilt(0.36, -0.48), { 0.3, -0.4, 0 }, 1e-6)
  t.near(tilt(0.1, 0.995), { 0.1, 0.995, 0 }, 1e-3)
  t.near(tilt(1, 1), { math.sqrt(0.5), math.sqrt(0.5), 0 }, 1e-6)
  t.near(tilt(0, 0), { 0, 0, 0 }, 1e-9)
end)

t.scenario("opposite triggers subtract, and a key overrides a partly pressed trigger", function()
  local input = t.load({ build = nothing, dead_zone = 0 }).input
  input:send("pad_right_trigger", 0.75)
  input:send("pad_left_trigger", 0.25)
  t.near(input:value "throttle", 0.5, 1e-9)
  input:send("w", true)
  t.near(input:value "throttle", 0.75, 1e-9)
end)

t.scenario("an axis that is bound as `negative` is inverted", function()
  local actions = { dive = { negative = { "pad_right_y", "mouse_y" } } }
  local input = t.load({ build = nothing, actions = actions }).input
  input:send("pad_right_y", -1)
  input:send("mouse_y", 7)
  t.equal(input:value "dive", 1)
  t.equal(input:motion "dive", -7)
end)

t.scenario("each tap and each movement is seen by one tick and one frame", function()
  local seen = { tick = {}, frame = {} }
  local function record(list, input)
    list[#list + 1] = ("%s %g"):format(input:pressed "fire", input:motion "zoom")
  end
  local play = t.load {
    actions = { fire = "mouse_left", zoom = "mouse_wheel" },
    camera = nadir.camera {
      update = function(_, _, _, input)
        record(seen.frame, input)
      end,
    },
    build = nothing,
    step = function(_, _, _, input)
      record(seen.tick, input)
    end,
  }
  play.input:send("mouse_left", true)
  play.input:send("mouse_left", false)
  play.input:send("mouse_wheel", 2)
  play:update_camera(0.004)
  play.input:send("mouse_wheel", 1)
  play:update_camera(0.004)
  play.world:step()
  play.world:step()
  play:update_camera(0.004)
  t.equal(table.concat(seen.tick, ", "), "true 3, false 0")
  t.equal(table.concat(seen.frame, ", "), "true 2, false 1, false 0")
end)

t.scenario("the mouse turns a camera by the pixel, at any frame rate, with no tick", function()
  -- At 0.12 degrees a pixel, 750 pixels turn the camera by 90 degrees, and 250 pitch it by 30.
  for _, frames in ipairs { 1, 25 } do
    local play = load_player_level "cameras.first_person"
    for _ = 1, frames do
      play.input:send("mouse_x", 750 / frames)
      play.input:send("mouse_y", 250 / frames)
      play:update_camera(0.1 / frames)
    end
    t.near(play.camera.rotation * { 0, 0, -1 }, { math.sqrt(0.75), 0.5, 0 }, 1e-4)
  end
end)

t.scenario("half a stick walks at half speed, and A jumps", function()
  local play = load_player_level()
  play.input:send("pad_left_y", 0.6)
  play:run(1)
  local player = play.state.player
  t.near(player.velocity, { 0, 0, -player.metrics.run_speed / 2 }, 0.01)
  play.input:send("pad_a", true)
  play:run(0.2)
  t.less(0.5, player.position.y)
end)

t.scenario("a wrong control, value or dead zone raises an error that names it", function()
  local input = t.load({ build = nothing }).input
  for _, case in ipairs {
    { "did you mean 'pad_left_x'", "pad_lef_x", 1 },
    { "pad_left_x runs from %-1 to 1, got 2", "pad_left_x", 2 },
    { "pad_left_trigger runs from 0 to 1", "pad_left_trigger", -1 },
    { "must be finite", "mouse_x", 0 / 0 },
    { "the value", "w" },
  } do
    t.raises(function()
      input:send(case[2], case[3])
    end, case[1])
  end
  for _, zone in ipairs { -0.1, 1 } do
    t.raises(function()
      t.load { build = nothing, dead_zone = zone }
    end, "dead_zone must be from 0 to under 1")
  end
end)

-- Random key events, `set` calls, ticks and frames are checked against a simple model. `down` is
-- the key, `held` is the value that was set, and `tapped` is a press that no tick has seen yet.
t.scenario("value, held and pressed stay correct, however often they are read", function()
  local play = t.load { build = nothing }
  local input, down, held, tapped = play.input, 0, 0, nil
  local function value()
    return down ~= 0 and down or held
  end
  for _ = 1, 500 do
    local before, choice = value(), math.random(4)
    if choice == 1 then
      down = math.random(0, 1)
      input:send("space", down)
    elseif choice == 2 then
      held = math.random(0, 2) / 2
      input:set("jump", held)
    elseif choice == 3 then
      play.world:step()
      tapped = nil
    else
      play:update_camera(0.01)
    end
    tapped = before == 0 and value() ~= 0 and value() or tapped
    local expected = value() ~= 0 and value() or tapped or 0
    for _ = 1, 2 do
      t.equal(input:value "jump", expected, "value")
      t.equal(input:held "jump", expected ~= 0, "held")
      t.equal(input:pressed "jump", tapped ~= nil, "pressed")
    end
  end
end)
