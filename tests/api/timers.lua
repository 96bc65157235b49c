-- Timers and tasks: when they run, in what order, and when they end.

local nadir = require "nadir"
local native = require "nadir.native"
local support = require "support"
local t = require "nadir.test"

local RATES =
  { { name = "10 Hz", rate = 10 }, { name = "60 Hz", rate = 60 }, { name = "144 Hz", rate = 144 } }

local function do_nothing() end

local function ball_in(world, position)
  return world:body { shape = nadir.sphere(0.5), position = position }
end

t.cases("a timer is called by the first tick that reaches its time", RATES, function(_, case)
  local world, ticks = nadir.world { rate = case.rate }, {}
  for tenths = 1, 30 do
    world:after(tenths / 10, function()
      ticks[tenths] = world.tick
    end)
  end
  world:run(3)
  for tenths = 1, 30 do
    t.equal(ticks[tenths], (tenths * case.rate + 9) // 10)
  end
end)

t.cases("repeats, chains of timers and loops of waits do not drift", RATES, function(_, case)
  local world, counts = nadir.world { rate = case.rate }, { 0, 0, 0 }
  world:every(0.03, function()
    counts[1] = counts[1] + 1
  end)
  local function chain()
    counts[2] = counts[2] + 1
    world:after(0.03, chain)
  end
  world:after(0.03, chain)
  world:task(function()
    while true do
      nadir.wait(0.03)
      counts[3] = counts[3] + 1
    end
  end)
  world:step(300 * case.rate - 1)
  t.less(math.max(table.unpack(counts)), 10000)
  world:step()
  t.equal(counts, { 10000, 10000, 10000 })
end)

t.scenario("timers run in order of time and then of age, whichever are destroyed", function(world)
  local made, expected, called = {}, {}, {}
  for i = 1, 500 do
    local entry = { number = i, seconds = math.random(40) / 200 }
    entry.timer = world:after(entry.seconds, function()
      called[#called + 1] = i
    end)
    made[i] = entry
  end
  for _ = 1, 200 do
    table.remove(made, math.random(#made)).timer:destroy()
  end
  table.sort(made, function(a, b)
    return a.seconds < b.seconds or a.seconds == b.seconds and a.number < b.number
  end)
  for i, entry in ipairs(made) do
    expected[i] = entry.number
  end
  world:run(1)
  t.equal(called, expected)
end)

t.scenario("no time at all means the next tick", function(world)
  local ticks = { {}, {}, {} }
  local function again()
    table.insert(ticks[1], world.tick)
    world:after(0, again)
  end
  again()
  for i, wait in pairs { [2] = nadir.wait, [3] = coroutine.yield } do
    world:task(function()
      while true do
        table.insert(ticks[i], world.tick)
        wait()
      end
    end)
  end
  world:step(3)
  t.equal(ticks, { { 0, 1, 2, 3 }, { 0, 1, 2, 3 }, { 0, 1, 2, 3 } })
end)

t.scenario("each has a name, is valid until it ends, and can be destroyed twice", function(world)
  local calls, repeating = 0, nil
  local once = world:after(1, do_nothing, { name = "once" })
  repeating = world:every(0.25, function()
    calls = calls + 1
    if calls == 2 then
      repeating:destroy()
    end
  end)
  local task = world:task(function()
    nadir.wait(2)
  end, { name = "task" })
  t.equal({ nadir.type(once), tostring(task), once.name }, { "timer", 'task "task"', "once" })
  t.ok(world:find "once" == once and world:find "task" == task)
  world:run(1)
  t.equal({ once.valid, repeating.valid, task.valid, calls }, { false, false, true, 2 })
  t.equal(world:find "once", nil)
  once:destroy()
  world:destroy()
  t.equal(task.valid, false)
end)

t.scenario("each ends with its owner", function(world)
  local owners = {
    ball_in(world),
    world:spawn "vehicles.racer",
    world:spawn "characters.player",
    world:after(9, do_nothing),
  }
  for _, owner in ipairs(owners) do
    local calls, options, value = 0, { owner = owner }, { x = 0 }
    local function count()
      calls = calls + 1
    end
    local things = {
      world:after(1, count, options),
      world:every(0.4, count, options),
      world:tween { target = value, to = { x = 2 }, seconds = 2, owner = owner },
      world:task(function()
        nadir.wait(1)
        count()
      end, options),
      world:task(function()
        nadir.wait_until(function()
          return owner.name == "" or not owner.valid
        end)
        count()
      end, options),
    }
    world:run(0.5)
    owner:destroy()
    for _, thing in ipairs(things) do
      t.equal(thing.valid, false)
    end
    world:run(1)
    t.equal({ calls, value.x }, { 1, 0.5 })
  end
end)

t.scenario("what would wait for ever is freed once its owner has gone", function(world)
  local held = setmetatable({}, { __mode = "k" })
  for _ = 1, 500 do
    local owner = ball_in(world)
    held[world:after(1e9, do_nothing, { owner = owner })] = true
    held[world:task(function()
      nadir.wait_for "crushed"
    end, { owner = owner })] = true
    world:step()
    owner:destroy()
  end
  collectgarbage()
  local count = 0
  for _ in pairs(held) do
    count = count + 1
  end
  t.less(count, 100)
end)

t.scenario("a task starts at once, and destroying it closes its variables", function(world)
  local log = {}
  local function closer(text)
    return setmetatable({}, {
      __close = function()
        log[#log + 1] = text
      end,
    })
  end
  local first = world:task(function()
    local _ <close> = closer "first closed"
    log[#log + 1] = "started"
    nadir.wait(1)
  end)
  world:task(function()
    local _ <close> = closer "second closed"
    nadir.wait(0.5)
    first:destroy()
    world:find("second"):destroy()
    log[#log + 1] = "ran on"
    nadir.wait(0.1)
    log[#log + 1] = "never"
  end, { name = "second" })
  t.equal(log, { "started" })
  world:run(2)
  t.equal(log, { "started", "first closed", "ran on", "second closed" })
end)

t.scenario("wait_until gives its condition's value, at once if it can", function(world)
  local got, key = {}, nil
  world:task(function()
    got[1] = nadir.wait_until(function()
      return "now"
    end)
    got[2] = nadir.wait_until(function()
      return key
    end)
  end)
  t.equal(got, { "now" })
  world:step(5)
  key = "key"
  world:step()
  t.equal(got, { "now", "key" })
end)

t.scenario("a loop on wait_until sees each press once", function()
  local play = t.load {
    build = function(world, state)
      state.presses = 0
      world:task(function()
        while true do
          nadir.wait_until(function()
            return state.input and state.input:pressed "jump"
          end)
          state.presses = state.presses + 1
        end
      end)
    end,
    step = function(_, state, _, input)
      state.input = input
    end,
  }
  for _ = 1, 3 do
    play.input:set("jump", true)
    play:run(0.1)
    play.input:set("jump", false)
    play:run(0.1)
  end
  t.equal(play.state.presses, 3)
end)

t.scenario("wait_for gives the first event that passes its filter", function(world)
  support.floor(world)
  local low, high = ball_in(world, { 0, 1.5, 0 }), ball_in(world, { 5, 5.5, 0 })
  local hero = world:spawn("characters.player", { position = { 10, 3, 0 } })
  local times = {}
  local function record(label, event, filter)
    world:task(function()
      t.equal(nadir.wait_for(event, filter).type, event)
      times[label] = world.time
    end)
  end
  record("any", "contact")
  record("high", "contact", high)
  record("not low", "contact", function(event)
    return event.a ~= low and event.b ~= low and event.point.x < 7
  end)
  record("hero", "landed", hero)
  world:run(2)
  t.near(times.any, math.sqrt(2 * 1 / 9.81), 2 * world.dt)
  t.near(times.high, math.sqrt(2 * 5 / 9.81), 2 * world.dt)
  t.equal(times["not low"], times.high)
  t.ok(times.hero)
end)

t.scenario("a loop on wait_for misses none of a tick's events", function(world)
  support.floor(world)
  local count = 0
  for i = 1, 5 do
    ball_in(world, { 3 * i, 1, 0 })
  end
  world:task(function()
    while true do
      nadir.wait_for "contact"
      count = count + 1
    end
  end)
  world:run(1)
  t.equal(count, 5)
end)

t.scenario("a task can wait for a timer, a tween or a task, however that ends", function(world)
  local ticks, owner = {}, ball_in(world)
  world:task(function()
    local timer = world:after(1, do_nothing)
    for _, make in ipairs {
      function()
        return timer
      end,
      function()
        return timer -- It has already ended.
      end,
      function()
        return world:tween { target = { x = 0 }, to = { x = 1 }, seconds = 1 }
      end,
      function()
        return world:task(function()
          nadir.wait(1)
        end)
      end,
      function()
        return world:after(99, do_nothing, { owner = owner })
      end,
    } do
      nadir.wait_for(make())
      ticks[#ticks + 1] = world.tick
    end
  end)
  world:run(4)
  owner:destroy()
  world:step()
  t.equal(ticks, { 60, 60, 120, 180, 241 })
end)

t.scenario("an error in a task names its line, and the others go on", function(world)
  local lines, calls = {}, 0
  local function fails(problem)
    lines[1] = debug.getinfo(1, "l").currentline + 1
    error(problem, 0)
  end
  world:every(0.5, function()
    calls = calls + 1
  end)
  for _, problem in ipairs { "no key", {} } do
    local task = world:task(function()
      nadir.wait(0.5)
      lines[2] = debug.getinfo(1, "l").currentline + 1
      fails(problem)
    end)
    local _, raised, traceback = native.try(world.run, world, 1)
    t.ok(raised == problem, "the error itself is passed on")
    t.ok(traceback:find(("timers.lua:%d.*timers.lua:%d"):format(lines[1], lines[2])), traceback)
    t.equal(task.valid, false)
  end
  world:run(1)
  t.equal(calls, 4)
end)

t.scenario("waiting where nothing can wait is refused", function(world)
  for _, name in ipairs { "wait", "wait_until", "wait_for" } do
    support.refuses(name .. ": only a task can wait", function()
      nadir[name](1)
    end)
  end
  support.refuses("not a coroutine that the task has made", function()
    world:task(function()
      assert(coroutine.resume(coroutine.create(function()
        nadir.wait(1)
      end)))
    end)
  end)
  support.refuses("a task cannot wait inside", function()
    world:task(function()
      world:spawn(nadir.character {
        init = function()
          nadir.wait(1)
        end,
      })
    end)
  end)
  world:after(0, nadir.wait)
  t.raises(function()
    world:step()
  end, "only a task can wait")
end)

t.scenario("bad arguments are refused with their line", function(world)
  for text, call in pairs {
    ["after: seconds must be 0 or more"] = { "after", -1, do_nothing },
    ["after: seconds must be finite"] = { "after", 0 / 0, do_nothing },
    ["after: seconds must be a number"] = { "after", do_nothing, 1 },
    ["every: seconds must be at least 0.001"] = { "every", 0, do_nothing },
    ["every: the second argument must be a function"] = { "every", 1 },
    ["unknown field 'onwer'"] = { "after", 1, do_nothing, { onwer = world } },
    ["task: owner must be a body"] = { "task", do_nothing, { owner = nadir.sphere(1) } },
    ["task: the first argument must be a function"] = { "task", {} },
  } do
    support.refuses(text, function()
      world[call[1]](world, table.unpack(call, 2))
    end)
  end
  for text, call in pairs {
    ["wait: seconds must be 0 or more"] = { "wait", -1 },
    ["the condition must be a function"] = { "wait_until", true },
    ["unknown event 'entre'"] = { "wait_for", "entre" },
    ["the filter must be a function"] = { "wait_for", "enter", 3 },
    ["belongs to another world"] = { "wait_for", nadir.world():after(1, do_nothing) },
  } do
    support.refuses(text, function()
      world:task(function()
        nadir[call[1]](table.unpack(call, 2))
      end)
    end)
  end
end)

t.scenario("handlers that come and go while events are delivered keep their order", function(world)
  support.floor(world)
  ball_in(world, { 0, 0.6, 0 })
  ball_in(world, { 3, 0.6, 0 })
  local log, subscriptions = {}, {}
  local function add(number)
    subscriptions[number] = world:on("contact", function()
      log[#log + 1] = number
      for other = 1, number == 2 and subscriptions[1].valid and 5 or 0 do
        subscriptions[other]:destroy()
      end
      if number == 6 and not subscriptions[7] then
        add(7)
      end
    end)
  end
  for number = 1, 6 do
    add(number)
  end
  world:run(0.5)
  t.equal(log, { 1, 2, 6, 6, 7 })
end)
