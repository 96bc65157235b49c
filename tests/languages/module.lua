-- Tests of nadir_ffi. It leaves a recording in host.rec, and prints its hash last.

local nadir = require "nadir_ffi"

local PROJECT, G = os.getenv "PROJECT", 9.81
local tests = {}

local function equal(a, b)
  assert(a == b, tostring(a) .. " ~= " .. tostring(b))
end

local function near(a, b, tolerance)
  assert(math.abs(a - b) <= tolerance, a .. " is not near " .. b)
end

local function raises(pattern, fn, ...)
  local ok, message = pcall(fn, ...)
  assert(not ok and message:find(pattern), "expected " .. pattern .. ", got " .. tostring(message))
end

function tests.a_ball_falls_lands_and_is_blended_between_ticks()
  local play =
    nadir.open("main", { project = PROJECT, report_events = true, tunables = { height = 20 } })
  local ball = play:find "ball"
  play:step(60)
  local now, before = play:get_body(ball), play:read_frame(0, 0).bodies[1]
  equal(before.body, ball)
  equal(now.type, "dynamic")
  near(now.position.y, 20 - G / 2, 0.1)
  near(before.position.y - now.position.y, G / 60, 0.01)
  play:step(90)
  local event = play:read_frame().events[1]
  equal(event.kind, "contact")
  near(event.tick / 60, math.sqrt(2 * 19.5 / G), 0.05)
  near(play:advance(1.5 / 60), 0.5, 1e-6)
  equal(play:describe().tick, 151)
  equal(#play:bodies(), 2)
  equal(#play:triangles(play:find "floor"), 36)
end

function tests.values_keep_their_kind_both_ways()
  local play = nadir.open("main", { project = PROJECT })
  local ball = play:find "ball"
  local sent = {
    1,
    2.5,
    "a\0é",
    false,
    at = nadir.vec3(1, 2, 3),
    turn = nadir.quat(0, 1, 0, 0),
    [ball] = { {} },
  }
  play:set_state("sent", sent)
  equal(
    play:query "math.type(state.sent[1]) .. #state.sent .. state.sent.at:length() ^ 2 // 0.999",
    "integer414.0"
  )
  local back = play:get_state "sent"
  for i = 1, 4 do
    equal(back[i], sent[i])
  end
  equal(back.at.z + back.turn.y + #back[ball], 5)
  equal(play:call("select('#', ...)", nil, nil), 2)
  equal(play:query("print").type_name, "function")
  sent.loop = sent
  raises("32 deep", play.set_state, play, "sent", sent)
  raises("function cannot be passed", play.call, play, "...", print)
  raises("expected a body", play.get_body, play, "ball")
end

function tests.each_shape_can_be_stood_on()
  local corners = { { -2, 1, -2 }, { -2, 1, 2 }, { 2, 1, 2 }, { 2, 1, -2 }, nadir.vec3(0, -1, 0) }
  for _, shape in ipairs {
    nadir.box(2, 2, 2),
    nadir.sphere(1),
    nadir.capsule(0.5, 2),
    nadir.cylinder(1, 2),
    nadir.hull(corners),
    nadir.mesh { vertices = corners, triangles = { 1, 2, 3, 1, 3, 4 } },
    nadir.heightfield { columns = 2, rows = 2, cell = 4, heights = { 1, 1, 1, 1 } },
  } do
    local play = nadir.open()
    local ground =
      play:add_body { shape = shape, position = { 5, 0, 0 }, name = "ground", friction = 0.25 }
    local ball =
      play:add_body { shape = nadir.sphere(0.5), position = { 5, 2, 0 }, type = "dynamic" }
    play:step(30)
    near(play:get_body(ball).position.y, 1.5, 0.02)
    equal(play:query("(...).friction", ground), 0.25)
    play:move_body(ball, { 0, 9, 0 })
    near(nadir.matrix(play:get_body(ball), { 0, 1, 0 })[14], 8, 1e-6)
    play:remove_body(ball)
    raises(".", play.get_body, play, ball)
    play:close()
  end
end

function tests.errors_have_their_lines_and_the_play_goes_on()
  local play = nadir.open("main", { project = PROJECT, time_limit = 0.2 })
  for fault, pattern in pairs { error = "main.lua:%d+: broken", loop = "main.lua:%d+: stopped" } do
    play:set_state("fault", fault)
    raises(pattern, play.step, play)
  end
  play:set_state("fault", nil)
  play:step()
  raises("whole number", play.step, play, -1)
  raises("nd_play_set_action", play.set_action, play, "jump", "high")
  raises("nowhere", nadir.open, "nowhere")
  raises("sede", nadir.open, nil, { sede = 1 })
  play:close()
  play:close()
  raises("closed", play.hash, play)
end

-- The loop runs often enough for LuaJIT to compile it.
function tests.callbacks_work_in_hot_loops_and_coroutines_and_their_errors_come_back()
  local lines, play = 0, nil
  local functions = {
    twice = function(x)
      collectgarbage "step"
      return { x .. x }
    end,
    fail = error,
    close = function()
      play:close()
    end,
  }
  local function log(line)
    lines = lines + 1
    assert(line ~= "bad", "the log is full")
  end
  play = nadir.open(nil, { functions = functions, log = log })
  coroutine.wrap(function()
    for i = 1, 2000 do
      equal(
        play:call("if ... % 500 == 0 then print() end return nadir.host.twice(...)[1]", i),
        i .. i
      )
    end
  end)()
  equal(lines, 4)
  raises("sorry", play.call, play, "nadir.host.fail 'sorry'")
  raises("cannot close", play.call, play, "nadir.host.close()")
  raises("log is full", play.call, play, "print 'bad'")
end

function tests.a_loader_serves_the_files_and_a_failed_reload_keeps_the_old_code()
  local source = "return { build = function(_, state) state.version = 1 end }"
  local play = nadir.open("main", {
    load = function(path)
      return path == "levels/main.lua" and source or nil
    end,
  })
  source = source:gsub("1", "2")
  equal(play:reload(), true)
  source = "return {"
  assert(select(2, play:reload()):find "main.lua:1")
  equal(play:get_state "version", 2)
end

function tests.plays_that_are_dropped_are_collected()
  local plays = setmetatable({}, { __mode = "k" })
  for _ = 1, 5 do
    plays[nadir.open(nil, { functions = { roll = print } })] = true
  end
  collectgarbage()
  collectgarbage()
  equal(next(plays), nil)
end

local count = 0
for name, test in pairs(tests) do
  print(name)
  test()
  count = count + 1
end
equal(count, 7)

local play = nadir.open()
play:record "host.rec"
play:add_body { shape = nadir.box(500, 1, 500) }
local racer = play:spawn("vehicles.racer", { position = { 0, 2, 0 }, player = 1 })
play:set_action("throttle", 1)
local start = play:checkpoint()
play:step(60)
local hash = play:hash()
play:restore(start)
play:drop_checkpoint(start)
play:step(60)
equal(play:hash(), hash)
assert(play:get_body(racer).velocity.z < -5)
play:close()
print(hash)
