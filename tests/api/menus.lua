-- Menus, worked through the controls of a keyboard, a mouse and gamepads.

local nadir = require "nadir"
local t = require "nadir.test"

-- Starts a paused level with a menu. `state.log` lists what the menu has returned.
local function load_menu(fields, actions, rate)
  fields = fields or {}
  fields.items = fields.items or { "Play", { text = "Laps", choices = { 1, 3, 5 } }, "Quit" }
  local level = { actions = actions }
  function level.build(world, state)
    world.paused, state.menu, state.log = true, nadir.menu(fields), {}
  end
  function level.step(_, state, dt, input)
    local text, value = state.menu:update(input, dt)
    state.log[#state.log + 1] = text and text .. (value or "")
  end
  return t.load(level, { rewind = 10, rate = rate })
end

local function tap(play, ...)
  for _, control in ipairs { ... } do
    play.input:send(control, 1)
    play.input:send(control, 0)
    play.world:step()
  end
end

local function point(play, x, y)
  play.input:set("pointer.x", x)
  play.input:set("pointer.y", y)
  play.world:step()
end

t.scenario("keys and a pad move, wrap, change a choice and go back, in a paused world", function()
  for _, keys in ipairs {
    { "up", "down", "left", "right", "enter" },
    { "w", "s", "a", "d", "space" },
    { "pad_up", "pad_down", "pad_left", "pad_right", "pad_a" },
  } do
    local play, up, down, left, right, accept = load_menu { back = "Back" }, table.unpack(keys)
    tap(play, right, accept, up, accept, down, down, right, left, left, accept, "pad_b")
    t.equal(play.state.log, { "Play", "Quit", "Laps3", "Laps1", "Laps5", "Laps1", "Back" })
    t.equal(play.world.tick, 0)
  end
end)

t.scenario("a held stick repeats alike at any rate, unless it was held before", function()
  local items = {}
  for i = 1, 30 do
    items[i] = "Item " .. i
  end
  for _, rate in ipairs { 30, 60, 240 } do
    local play = load_menu({ items = items }, nil, rate)
    play.input:send("pad_left_y", -0.4)
    play:run(1)
    t.equal(play.state.menu.selected, 1, "a slight lean")
    play.input:send("pad_left_y", -1)
    play:run(0.97)
    t.equal(play.state.menu.selected, 7, "a step at 0 s, at 0.4 s, and then every 0.12 s")
    play.state.menu = nadir.menu { items = items }
    play:run(1)
    t.equal(play.state.menu.selected, 1)
  end
end)

-- A menu of three rows with no title has its second row in the middle of the screen.
t.scenario("the pointer selects and clicks a row at any screen size, and rewinds", function()
  for _, size in ipairs { { 1280, 720 }, { 500, 1000 }, { 320, 180 } } do
    local play, x, y = load_menu(), size[1] / 2, size[2] / 2
    local scale = math.min(size[2] / 400, 1)
    play.input:set("screen.width", size[1])
    play.input:set("screen.height", size[2])
    point(play, 1, 1)
    tap(play, "mouse_left")
    point(play, x, y + 38 * scale)
    t.equal({ play.state.menu.selected, play.state.log }, { 3, {} })
    tap(play, "up", "up", "enter") -- A pointer that is still leaves the keys alone.
    point(play, x + 130 * scale, y)
    tap(play, "mouse_left")
    point(play, x + 30 * scale, y)
    tap(play, "mouse_left")
    t.equal(play.state.log, { "Play", "Laps3", "Laps1" })
    play.input:set("screen.width", 9999)
    play:rewind(10)
    t.equal(play.state.log, {})
    play:replay()
    t.equal(play.state.log, { "Play", "Laps3", "Laps1" })
  end
end)

t.scenario("any player works a shared menu, and only its own player another", function()
  local actions = { [2] = { throttle = { positive = "up", negative = "down" } } }
  local shared, own = load_menu(nil, actions), load_menu({ player = 2 }, actions)
  tap(shared, "s", "down")
  tap(own, "s", "down")
  t.equal({ shared.state.menu.selected, own.state.menu.selected }, { 3, 2 })
end)

t.scenario("a wrong menu is refused with the cause", function()
  for text, fields in pairs {
    ["at least one item"] = { items = {} },
    ["item 2: value must be one of"] = {
      items = { "a", { text = "b", choices = { 1 }, value = 2 } },
    },
    ["selected must be"] = { items = { "a" }, selected = 2 },
    ["did you mean 'center'"] = { items = { "a" }, anchor = "centre" },
  } do
    local ok, message = pcall(nadir.menu, fields)
    t.ok(not ok and message:find(text, 1, true), message)
  end
end)

t.scenario("sumo: the menu pauses play, and starts a game for four", function()
  local play = t.load "sumo"
  tap(play, "escape")
  t.ok(play.world.paused)
  tap(play, "down", "right", "right", "down", "enter")
  t.equal({ #play.state.players, play.world.paused }, { 4, false })
  play.input:send("i", 1)
  play:run(8)
  t.ok(play.state.falls[3] > 0, "player 3 has driven off the far side")
  t.equal(play.state.falls[2] + play.state.falls[4], 0)
end)
