-- Checks the figures that the manual quotes about the program and its tools. Each scenario's name
-- starts with the page that quotes it. Figures about real time are checked against a fake clock.

local Ghost = require "nadir.replay.ghost"
local TimeControl = require "nadir.window.time_control"
local Watcher = require "nadir.reload.watcher"
local debug_views = require "nadir.window.debug_views"
local nadir = require "nadir"
local native = require "nadir.native"
local parse_options = require "nadir.cli.options"
local plays = require "nadir.play"
local recorder = require "nadir.replay.recorder"
local support = require "support"
local system = require "nadir.system"
local t = require "nadir.test"

local BALL = nadir.sphere(0.5)
local EMPTY_LEVEL = { build = function() end }

-- Replaces a module's function, until the variable that holds the result goes out of scope.
local function replace(module, name, substitute)
  local original = module[name]
  module[name] = substitute
  return setmetatable({}, {
    __close = function()
      module[name] = original
    end,
  })
end

-- Replaces the library's clock with one that reads `clock.now`, and adds `clock.step` each time.
local function fake_clock(step)
  local clock = { now = 1000, step = step or 0 }
  local function read()
    clock.now = clock.now + clock.step
    return clock.now
  end
  return clock, replace(system, "clock", read)
end

t.scenario("live-editing.md: a save waits up to 3 s for a file that is empty", function()
  local folder <close> = support.folder()
  local clock, _ <close> = fake_clock()
  local watcher = Watcher.new()
  local saved = folder.write("saved.lua", "return 2")
  watcher:add { [saved] = "return 1", [folder.write("empty.lua", "")] = "return 1" }
  t.equal(watcher:poll(), nil)
  clock.now = clock.now + 2.99
  t.equal(watcher:poll(), nil)
  clock.now = clock.now + 0.02
  t.equal(watcher:poll(), { saved })
end)

t.scenario("live-editing.md: checkpoints are from 0.5 s to 5 s apart, within 256 MB", function()
  for seconds_to_save, interval in pairs { [0] = 0.5, [60] = 5 } do
    local _, _ <close> = fake_clock(seconds_to_save)
    local play = t.load(EMPTY_LEVEL, { rewind = 30 })
    play:run(10)
    t.equal(#play.history.keyframes, 1 + 10 / interval)
    t.equal(play.history.budget, 256 * 1024 * 1024)
  end
end)

t.scenario("live-editing.md: with no player, the ghost follows 16 bodies", function()
  local play = t.load({
    build = function(world)
      for i = 1, 17 do
        world:body { shape = BALL, position = { 2 * i, 0, 0 } }
      end
    end,
  }, { rewind = 30 })
  play:run(0.2)
  play:rewind(0.1)
  local ghost = Ghost.create(play.history)
  ghost:advance(math.huge)
  t.equal({ #ghost.old, #ghost.new }, { 16, 16 })
end)

t.scenario("live-editing.md: a recording reaches its file within a quarter of a second", function()
  local folder <close> = support.folder()
  local clock, _ <close> = fake_clock()
  local play = t.load(folder.write("level.lua", "return { build = function() end }"))
  local path = folder.path .. "/run.txt"
  local writer = assert(recorder.open(play, path))
  plays.keep_history(play, 0).recorder = writer
  local function has_a_tick()
    writer:flush_if_due()
    local file <close> = assert(io.open(path))
    return file:read("a"):find "\ntick\t" ~= nil
  end
  play.world:step()
  t.equal(has_a_tick(), false)
  clock.now = clock.now + 0.25
  t.equal(has_a_tick(), true)
  writer:close()
end)

t.scenario("window.md: slow motion cycles through 1/4, 1/16 and full speed", function()
  local time_control = TimeControl.new()
  for _, speed in ipairs { 1 / 4, 1 / 16, 1 } do
    time_control:cycle_speed()
    t.equal(time_control:advance(1, 1 / 60), speed)
  end
end)

-- Draws one debug view from a camera at the origin. Returns the arguments of each call that it
-- makes of the drawing method `method`.
local function draw_calls(world, view, method)
  local calls = {}
  local function ignore() end
  local draw = setmetatable({}, {
    __index = function()
      return ignore
    end,
  })
  draw[method] = function(_, ...)
    calls[#calls + 1] = { ... }
  end
  local _ <close> = replace(native, "set_see_through", ignore)
  debug_views.draw(draw, world, nadir.vec3(0, 0, 0), { [view] = true })
  return calls
end

t.scenario("window.md: debug views show what is within 80 m, up to 400 bodies", function(world)
  world:body { shape = BALL, position = { 0, 0, 80.4 } } -- Its surface is 79.9 m away.
  world:body { shape = BALL, position = { 0, 0, -80.6 } }
  t.equal(#draw_calls(world, "colliders", "shape"), 1)
  for i = 1, 400 do
    world:body { shape = BALL, position = { i % 20, i // 20, 0 } }
  end
  t.equal(#draw_calls(world, "colliders", "shape"), 400)
end)

t.scenario("window.md: debug views show up to 4 probes and 24 fields", function(world)
  -- Makes `count` identical things with `add(i)`, and returns how many of them the view draws.
  local function count_drawn(view, method, count, add)
    add(1)
    local calls_for_one = #draw_calls(world, view, method)
    for i = 2, count do
      add(i)
    end
    return #draw_calls(world, view, method) / calls_for_one
  end
  local function add_character(i)
    world:character { position = { 2 * i, 0, 0 } }
  end
  local function add_field(i)
    world:field { kind = "uniform", volume = BALL, position = { 100 * i, 0, 0 } }
  end
  t.equal(count_drawn("probes", "line", 5, add_character), 4)
  t.equal(count_drawn("fields", "shape", 25, add_field), 24)
end)

t.scenario("window.md: a body's weight is a 1 m contact line or a 2 m arrow", function(world)
  support.floor(world)
  world:body { shape = BALL, position = { 0, 0.5, 0 } }
  local rocket = world:body { shape = BALL, mass = 10, position = { 0, 5, 0 } }
  rocket:thruster { at = { 0, 0, 0 }, max_force = 10 * 9.81, throttle = 1 }
  world:run(0.4)
  local lines, arrows =
    draw_calls(world, "contacts", "line"), draw_calls(world, "thrusters", "arrow")
  t.near(lines[#lines][2] - lines[#lines][1], { 0, 1, 0 }, 0.01)
  t.near(arrows[1][2] - arrows[1][1], { 0, 2, 0 }, 0.01)
end)

t.scenario("command-line.md: the time limits default to 5 s and 60 s", function()
  local options = parse_options { "test", "." }
  t.equal({ options.time_limit, options.timeout }, { 5, 60 })
end)

t.scenario("command-line.md: --size is from 16 to 8192, and --ui-scale from 0.5 to 8", function()
  for flag, values in pairs {
    ["--size"] = { ["16x8192"] = true, ["15x16"] = false, ["16x8193"] = false },
    ["--ui-scale"] = { ["0.5"] = true, ["8"] = true, ["0.49"] = false, ["8.01"] = false },
  } do
    for value, is_accepted in pairs(values) do
      t.equal(pcall(parse_options, { "run", "crates", flag, value }), is_accepted, value)
    end
  end
end)

t.scenario("sweeps.md: a range has 5 values, and the best 10 trials are listed", function()
  local folder <close> = support.folder()
  folder.write(
    "sum.lua",
    [[local tune = require("nadir").tune
    require("nadir.test").scenario("sum", function() return tune("x", 0) + tune("y", 0) end)]]
  )
  -- The shell's parent is this program, so the command runs the build that is under test.
  local command = "cd '%s' && /proc/$PPID/exe sweep sum.lua --vary x=1:5 --vary y=0,10,20 --jobs 1"
  local pipe <close> = assert(io.popen(command:format(folder.path)))
  local output = pipe:read "a"
  t.ok(output:find "of 15 trials", output)
  t.ok(output:find "\n +10 " and not output:find "\n +11 ", output)
end)

t.scenario("importing.md: a height image runs from 0 to 1 by default", function()
  -- A 2 x 2 grey PNG with a black row and a white row, in one uncompressed block. The reader does
  -- not check the checksums, so they are left as zero.
  local function chunk(name, data)
    return (">I4"):pack(#data) .. name .. data .. "\0\0\0\0"
  end
  local rows = "\0\0\0" .. "\0\255\255"
  local block = "\120\1\1" .. ("<I2I2"):pack(#rows, 0xffff - #rows) .. rows .. "\0\0\0\0"
  local png = "\137PNG\r\n\26\n"
    .. chunk("IHDR", (">I4I4BBBBB"):pack(2, 2, 8, 0, 0, 0, 0))
    .. chunk("IDAT", block)
    .. chunk("IEND", "")
  local folder <close> = support.folder()
  local shape = nadir.load_heightfield(folder.write("heights.png", png))
  t.equal({ shape.min.y, shape.max.y }, { 0, 1 })
end)
