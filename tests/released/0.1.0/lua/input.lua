-- Each control name and default action of 0.1.0 works, and so does each kind of cue.

local nadir = require "nadir"
local t = require "nadir.test"

local CONTROLS = [[
  a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 f1 f2 f3 f4 f5 f6 f7 f8
  f9 f10 f11 f12 space enter tab backspace up down left right left_shift right_shift left_control
  right_control left_alt right_alt insert delete home end page_up page_down minus equal comma
  period slash backslash semicolon apostrophe left_bracket right_bracket grave mouse_left
  mouse_right mouse_middle pad_a pad_b pad_x pad_y pad_left_bumper pad_right_bumper pad_back
  pad_start pad_left_thumb pad_right_thumb pad_up pad_right pad_down pad_left pad_left_x
  pad_left_y pad_right_x pad_right_y pad_left_trigger pad_right_trigger
]]

-- The value that each control gives each default action.
local DEFAULT_ACTIONS = {
  throttle = { w = 1, up = 1, pad_right_trigger = 1, s = -1, down = -1, pad_left_trigger = -1 },
  steer = { d = 1, right = 1, pad_left_x = 1, a = -1, left = -1 },
  brake = { space = 1, pad_x = 1 },
  boost = { left_shift = 1, right_shift = 1, pad_a = 1 },
  move_x = { d = 1, pad_left_x = 1, a = -1 },
  move_y = { w = 1, pad_left_y = 1, s = -1 },
  look_x = { right = 1, pad_right_x = 1, left = -1 },
  look_y = { up = 1, pad_right_y = 1, down = -1 },
  jump = { space = 1, pad_a = 1 },
  sprint = { left_shift = 1, right_shift = 1, pad_right_trigger = 1 },
  crouch = { c = 1, left_control = 1, pad_b = 1 },
  fly = { f = 1, pad_y = 1 },
}

local function build() end

t.scenario("each key and button can be bound", function()
  local actions = {}
  for control in CONTROLS:gmatch "%S+" do
    actions[control] = control
  end
  local input = t.load({ build = build, actions = actions }).input
  for control in pairs(actions) do
    t.equal(input:held(control), false, control)
    input:send(control, 1)
    t.equal(
      { input:value(control), input:held(control), input:pressed(control) },
      { 1, true, true },
      control
    )
    input:send(control, 0)
  end
end)

t.scenario("the default actions", function()
  for action, controls in pairs(DEFAULT_ACTIONS) do
    for control, value in pairs(controls) do
      -- Each control gets a new play, since an earlier tap would hold its action for a tick.
      local input = t.load({ build = build }).input
      input:send(control, true)
      t.equal(input:value(action), value, action .. " by " .. control)
    end
  end
end)

t.scenario("the mouse's axes, and a stick's dead zone", function()
  local actions = { zoom = "mouse_wheel", lean = { positive = { "pad_left_x" }, negative = "q" } }
  local input = t.load({ build = build, actions = actions }).input
  input:send("mouse_x", 3)
  input:send("mouse_y", -4)
  input:send("mouse_wheel", 2)
  t.equal({ input:motion "look_x", input:motion "look_y", input:motion "zoom" }, { 3, -4, 2 })
  input:send("pad_left_x", 0.6)
  t.near(input:value "lean", (0.6 - 0.2) / (1 - 0.2), 1e-6)
end)

t.scenario("each kind of cue", function()
  local seen = {}
  local play = t.load {
    build = function(world, state)
      state.placed = world:body { name = "placed", type = "kinematic", shape = nadir.sphere(1) }
      state.dragged = world:body { shape = nadir.sphere(1), position = { 9, 0, 0 } }
    end,
    step = function(world, _, _, input)
      seen[world.tick] = {
        throttle = input:value "throttle",
        jump = input:pressed "jump",
        look = input:motion "look_x",
        view = input:view(),
        gain = nadir.tune("gain", 1),
      }
    end,
  }
  play:perform {
    { tick = 1, set = { throttle = 0.5 }, press = { jump = 1 }, motion = { mouse_x = 7 } },
    { tick = 3, view = { 0, 0, 0, 1 }, tune = { gain = 2 }, console = "state.note = 'hello'" },
    {
      time = 0.1,
      console = "error()",
      may_fail = true,
      place = { "placed", 1, 2, 3 },
      drag = { 2, 20, 0, 0 },
    },
  }
  play:run(0.2)
  t.equal(seen[0], { throttle = 0, jump = false, look = 0, gain = 1 })
  t.equal(seen[1], { throttle = 0.5, jump = true, look = 7, gain = 1 })
  t.equal(seen[3], { throttle = 0.5, jump = false, look = 0, gain = 2, view = nadir.quat.identity })
  t.equal(play.state.note, "hello")
  t.near(play.state.placed.position, { 1, 2, 3 }, 1e-6)
  t.less(9, play.state.dragged.position.x)
end)
