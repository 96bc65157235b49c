-- What a HUD can do with no picture: measuring text, images' limits, and the screen's size.

local nadir = require "nadir"
local native = require "nadir.native"
local play_module = require "nadir.play"
local support = require "support"
local t = require "nadir.test"

local function nothing() end

-- Runs one frame of a level that has this `draw`, on a screen of 800 by 600.
local function run_frame(fn, play)
  local draw = native.new_draw()
  native.set_draw_screen(draw, 800, 600, 30, 40)
  play = play or t.load { build = nothing, draw = fn }
  play_module.frame(play, 1 / 60, 1, draw)
  return draw
end

local function fails_with(text, fn, ...)
  local ok, message = pcall(fn, ...)
  t.ok(not ok and message:find(text, 1, true), ("wanted '%s', got '%s'"):format(text, message))
end

-- The start of a PNG file, up to its first pixels. Loading an image reads no more than this.
local function png_header(width, height)
  local size = (">I4I4BBBBB"):pack(width, height, 8, 2, 0, 0, 0)
  return "\137PNG\r\n\26\n\0\0\0\rIHDR" .. size .. "....\0\0\0\1IDAT....."
end

t.scenario("text's size is in proportion to its length and its size", function()
  run_frame(function(_, _, draw)
    local width, height = draw:measure("MMMM", { size = 40 })
    t.equal(height, 40)
    t.ok(width > 0)
    t.near(draw:measure("MMMMMMMM", { size = 40 }), 2 * width, 1e-3)
    t.near(draw:measure("MMMM", { size = 1000 }), 25 * width, 0.1)
    t.equal({ draw:measure "" }, { 0, 19 })
    t.ok(draw:measure("MMMM", { size = 40, background = "#000000" }) > width)
  end)
end)

t.scenario("text wraps at spaces, and within a word only if it must", function()
  run_frame(function(_, _, draw)
    local word = draw:measure "MMMM"
    local two_lines = { draw:measure "MMMM\nMMMM" }
    t.equal(two_lines[1], word)
    t.equal({ draw:measure("MMMM   MMMM", { wrap = 1.6 * word }) }, two_lines)
    t.equal({ draw:measure("MMMMMMMM", { wrap = 1.1 * word }) }, two_lines)
    t.equal({ draw:measure("MM", { wrap = 0.001 }) }, { draw:measure "M\nM" })
  end)
end)

t.scenario("a wrong field is refused by name, and a colour still means a row of text", function()
  run_frame(function(_, _, draw)
    draw:text("a", { 1, 0, 0 })
    draw:text("a", { r = 1, g = 0, b = 0 })
    draw:text("a", 10, 10, "#ff000080")
    fails_with("did you mean 'center'", draw.text, draw, "a", { anchor = "centre" })
    fails_with("did you mean 'size'", draw.text, draw, "a", { sise = 3 })
    fails_with("size must be from 0 to 2000", draw.text, draw, "a", { size = 1e9 })
    fails_with("width must be 0 or more", draw.rect, draw, { width = -1 })
    fails_with("must be an image", draw.image, draw, "logo.png")
  end)
end)

t.scenario("an image has its file's size, and a reload reads a new file", function()
  local folder <close> = support.folder()
  folder.write("logo.png", png_header(30, 20))
  folder.write(
    "level.lua",
    'return { build = function(_, state) state.logo = require("nadir").load_image "logo.png" end }'
  )
  local play = t.load(folder.path .. "/level.lua")
  t.equal({ play.state.logo.width, play.state.logo.height }, { 30, 20 })
  folder.write("logo.png", png_header(4096, 1))
  play:reload()
  t.equal(play.state.logo.width, 4096)
  folder.write("logo.png", png_header(4097, 1))
  fails_with("logo.png: each side must be from 1 to 4096 pixels", play.reload, play)
  folder.write("logo.png", "no picture")
  fails_with("logo.png: it is not a PNG or JPEG file", play.reload, play)
  fails_with("absent.png: there is no such file", nadir.load_image, "absent.png")
end)

t.scenario("a frame refuses more images, or more pixels, than its limits", function()
  for side, most in pairs { [1] = 256, [4096] = 4 } do
    run_frame(function(_, _, draw)
      for _ = 1, most do
        local image = assert(native.new_image("a.png", png_header(side, side)))
        draw:image(image)
        draw:image(image)
      end
      local extra = native.new_image("a.png", png_header(side, side))
      fails_with("at most 256 different images", draw.image, draw, extra)
    end)
  end
end)

t.scenario("the screen's size and the pointer cannot reach a tick through draw", function()
  local draw = run_frame(function(_, _, draw)
    t.equal({ draw.width, draw.height, draw:pointer() }, { 800, 600, 30, 40 })
  end)
  fails_with("use input:screen()", function()
    return draw.width
  end)
  local play = t.load {
    build = function(_, state)
      state.hud = { wall = 1, nan = 0 / 0 }
    end,
    draw = function(_, state, own)
      state.hud.wall = own.width
    end,
  }
  fails_with("changed 'wall' in the state", run_frame, nil, play)
  t.equal(play.state.hud.wall, 1)
  run_frame(function(_, state) -- A draw that ignores the screen may still keep a count there.
    state.frames = 1
  end)
end)

-- Starts a level that splits the screen among some characters, and notes what `draw` is given.
local function load_split(count, layout, seen)
  return t.load({
    split_screen = layout,
    camera = "third_person",
    build = function(world, state)
      support.floor(world)
      state.players = {}
      for number = 1, count do
        local rotation = nadir.quat.axis_angle({ 0, 1, 0 }, (number - 1) * math.pi / 2)
        local fields = { player = number, position = { 10 * number, 0, 0 }, rotation = rotation }
        state.players[number] = world:spawn("characters.player", fields)
      end
    end,
    draw = function(_, _, draw)
      table.insert(seen, { draw.player or 0, draw.width, draw.height, draw:pointer() ~= nil })
    end,
    draw_screen = function(_, _, draw)
      table.insert(seen, { "screen", draw.width })
    end,
  }, { rewind = 10 })
end

t.scenario("draw runs for each player's part of the screen, and then draw_screen", function()
  local screen = { "screen", 800 }
  for _, case in ipairs {
    { 1, true, { { 0, 800, 600, true }, screen } },
    { 2, true, { { 1, 800, 300, true }, { 2, 800, 300, false }, screen } },
    { 2, "columns", { { 1, 400, 600, true }, { 2, 400, 600, false }, screen } },
    { 2, false, { { 0, 800, 600, true } } },
  } do
    local seen = {}
    run_frame(nil, load_split(case[1], case[2], seen))
    t.equal(seen, case[3])
  end
  local play = load_split(4, true, {})
  play.state.players[5] = play.state.players[1]
  fails_with("at most 4 players, got 5", run_frame, nil, play)
  fails_with("did you mean 'rows'", run_frame, nil, load_split(2, "row", {}))
end)

t.scenario("each player's stick moves them away from their own camera", function()
  local play = load_split(4, true, {})
  for number = 1, 4 do
    play.input:player(number):set("move_y", 1)
  end
  play:run(1, function()
    run_frame(nil, play)
  end)
  for number, player in ipairs(play.state.players) do
    local ahead = nadir.quat.axis_angle({ 0, 1, 0 }, (number - 1) * math.pi / 2) * { 0, 0, -1 }
    t.near(player.velocity:normalized(), ahead, 1e-3)
    t.ok((player.position - play.cameras[number].position):dot(ahead) > 1)
  end
  local hash = play.world:hash()
  play:rewind(0.7)
  play:replay()
  t.equal(play.world:hash(), hash, "with no frames")
  play.state.players[2]:destroy()
  play.state.players[4] = nil
  run_frame(nil, play)
  t.equal(play.input:player(4):view(), play.input:view(), "one who has left sees by player 1")
end)
