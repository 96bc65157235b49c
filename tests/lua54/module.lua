-- Tests of `require "nadir"`, which a stock lua5.4 runs. See tests/cli/plain_lua.sh.

-- Lists every path from the globals to a value, with that value, and the metatables on the way.
local function describe(value, path, lines, seen)
  lines[#lines + 1] = path .. " = " .. tostring(value)
  if type(value) == "table" and not seen[value] then
    seen[value] = true
    describe(getmetatable(value), path .. "'s metatable", lines, seen)
    local keys = {}
    for key in pairs(value) do
      keys[#keys + 1] = not (value == package.loaded and key == "nadir") and key or nil
    end
    table.sort(keys)
    for _, key in ipairs(keys) do
      describe(value[key], path .. "." .. key, lines, seen)
    end
  end
  return lines
end

local function describe_host()
  local roots = { _G, getmetatable "", tostring(debug.gethook()), collectgarbage "isrunning" }
  return table.concat(describe(roots, "", {}, {}), "\n", 2) .. os.setlocale()
end

local host_before = describe_host()
local nadir = require "nadir"
local vec3 = nadir.vec3

local tests = {}

local function expect_error(pattern, fn, ...)
  local ok, message = pcall(fn, ...)
  assert(not ok and tostring(message):find(pattern), message)
end

local function add_ball(world, height)
  return world:body { shape = nadir.sphere(0.5), position = { 0, height, 0 }, drag = 0 }
end

function tests.a_ball_falls_as_physics_says()
  local world = nadir.world { gravity = { 0, -10, 0 } }
  local ball = add_ball(world, 100)
  world:run(2)
  assert(math.abs(ball.velocity.y + 20) < 0.01 and math.abs(ball.position.y - 80) < 0.2)
  assert(math.type(world.tick) == "integer" and world.tick == 120)
end

function tests.vectors_have_their_operators()
  local a, b = vec3(1, 2, 3), vec3(3, 2, 1)
  assert(a + b == vec3(4, 4, 4) and a - b == -vec3(2, 0, -2) and 2 * a / 4 == a * 0.5 and a ~= b)
  assert(a:dot(b) == 10 and tostring(a) == "vec3(1, 2, 3)" and nadir.type(a) == "vec3")
  assert((nadir.quat.axis_angle({ 0, 1, 0 }, math.pi) * a - vec3(-1, 2, -3)):length() < 1e-6)
  assert(nadir.math.log(125, 5) == 3 and a ~= {} and a ~= io.stdout)
end

function tests.objects_keep_their_identity_and_lists_can_be_walked()
  local world = nadir.world()
  local first, second = add_ball(world, 0), add_ball(world, 5)
  local names, seen = { [first] = "first", [second] = "second" }, {}
  for _, body in ipairs(world:bodies()) do
    seen[#seen + 1] = names[body]
  end
  for index, body in pairs(world:bodies()) do
    seen[#seen + 1] = index .. names[body]
  end
  assert(table.concat(seen, " ") == "first second 1first 2second" and #world:bodies() == 2)
  assert(names[world:raycast({ 0, 10, 0 }, { 0, -1, 0 }, 20).body] == "second")
end

function tests.values_cross_unchanged()
  local data = add_ball(nadir.world(), 0).data
  local object, fn = setmetatable({}, {}), function() end
  local values = { "", "\0", "\0f\1\2", 2 ^ 53, math.mininteger, 0.1, false, object, fn, io.stdout }
  data.list = values
  for i, value in ipairs(values) do
    data.value = value
    assert(rawequal(data.value, value) and rawequal(data.list[i], value))
    assert(math.type(data.list[i]) == math.type(value))
  end
  local ring = { count = 1 }
  ring.next = ring
  data.ring = ring
  ring.count = 2
  assert(data.ring.next == data.ring and data.ring.count == 1, "a plain table is copied")
end

function tests.a_handler_and_a_class_may_be_the_hosts_functions()
  local world, landings = nadir.world(), 0
  world:body { type = "static", shape = nadir.box(100, 1, 100) }
  local ball = add_ball(world, 2)
  world:on("contact", function(event)
    landings = landings + ((event.a == ball or event.b == ball) and 1 or 0)
  end)
  local Lift = nadir.vehicle { body = { shape = nadir.box(1, 1, 1) } }
  function Lift:step()
    self.body.velocity = { 0, 2, 0 }
  end
  local lift = world:spawn(Lift, { position = { 5, 2, 0 } })
  world:run(2)
  assert(landings >= 1 and math.abs(lift.body.position.y - 6) < 0.5)
end

function tests.a_task_can_wait_in_the_hosts_function()
  local world, ticks = nadir.world(), {}
  world:task(function()
    for i = 1, 3 do
      nadir.wait(0.5)
      ticks[i] = world.tick
    end
    error "the task's own error"
  end)
  expect_error("module.lua:%d+: the task's own error", world.run, world, 2)
  assert(table.concat(ticks, " ") == "30 60 90", table.concat(ticks, " "))
end

function tests.the_hosts_coroutines_can_use_it()
  local world = nadir.world()
  local next_tick = coroutine.wrap(function()
    while true do
      world:run(world.dt, function()
        assert(world.valid)
      end)
      coroutine.yield(world.tick)
    end
  end)
  assert(next_tick() == 1 and next_tick() == 2)
end

function tests.an_error_names_the_hosts_line_and_play_goes_on()
  local world, line = nadir.world(), debug.getinfo(1, "l").currentline
  expect_error(("^[^:]*module.lua:%d: .*positon"):format(line + 2), function()
    world:body { shape = nadir.sphere(1), positon = { 0, 0, 0 } }
  end)
  expect_error(("^[^:]*module.lua:%d: .*tik"):format(line + 5), function()
    print(world.tik)
  end)
  local problem = setmetatable({}, {})
  local _, caught = pcall(world.run, world, 1, function()
    error(problem)
  end)
  assert(caught == problem)
  local function recurse()
    nadir.world():run(1, recurse)
  end
  expect_error("overflow", recurse)
  expect_error("no_such_level", nadir.load, "no_such_level")
  world:step()
end

function tests.an_endless_loop_in_a_level_is_an_error()
  local file <close> = assert(io.open("endless.lua", "w"))
  file:write "return { build = function() end,\n step = function() while true do end end }"
  file:flush()
  local play = nadir.load "endless.lua"
  nadir.set_limits { time_limit = 0.05 }
  expect_error("endless.lua:2:", play.run, play, 1)
  nadir.set_limits { time_limit = 0 }
  expect_error("time_limit must be in seconds", nadir.set_limits, { time_limit = -1 })
end

function tests.a_play_restores_its_checkpoint()
  local play = nadir.load("gym", { tuning = {} })
  local checkpoint, hashes = play:checkpoint(), {}
  for i = 1, 2 do
    play.input:set("move_y", 1)
    play:run(0.5)
    hashes[i] = play.world:hash()
    play:restore(checkpoint)
  end
  assert(hashes[1] == hashes[2] and hashes[1] ~= play.world:hash())
end

function tests.the_searcher_lets_require_find_nadirs_scripts()
  assert(not pcall(require, "vehicles.racer"))
  table.insert(package.searchers, nadir.searcher)
  local Racer = require "vehicles.racer"
  expect_error("no Nadir script 'vehicles.none'", require, "vehicles.none")
  table.remove(package.searchers)
  package.loaded["vehicles.racer"] = nil
  assert(Racer == nadir.require "vehicles.racer")
  assert(nadir.type(nadir.world():spawn(Racer)) == "vehicle")
end

function tests.what_neither_side_uses_is_freed()
  local collect_private = nadir.require "collect"
  local function sizes_after(rounds)
    for _ = 1, rounds do
      local world = nadir.world()
      world:run(world.dt, function()
        return vec3(rounds, 2, 3) * 2
      end)
    end
    -- Each side lets go of its objects when it hears that the other has collected their proxies.
    for _ = 1, 3 do
      collectgarbage()
      collect_private()
    end
    return collectgarbage "count", collect_private()
  end
  local host_size, private_size = sizes_after(1000)
  local later_host_size, later_private_size = sizes_after(3000)
  -- Keeping the proxies would take over 600 kB on each side.
  assert(later_host_size < host_size + 200 and later_private_size < private_size + 200)
end

local names = {}
for name in pairs(tests) do
  names[#names + 1] = name
end
table.sort(names)
for _, name in ipairs(names) do
  tests[name]()
  print("ok    " .. name)
end
assert(describe_host() == host_before, "the host's globals have changed")
print(#names .. " passed")
