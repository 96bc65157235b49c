-- Live editing: hot reload, tunables, the console, rewinding, and the ghost, which previews the
-- player's path after an edit.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local LEVELS = { "crates", "galaxy", "gym", "race", "testlab" }

-- Input that makes the player of any shipped level drive or walk, turn, and jump or brake.
local SCRIPTED_INPUT = {
  { time = 0.2, set = { throttle = 1, move_y = 0.7 } },
  { time = 1, set = { steer = 0.4, move_x = -1 }, press = { depth = 1 } },
  { time = 2, set = { jump = true, boost = true } },
  { time = 2.6, set = { jump = false, steer = -1, move_x = 0.3 } },
  { time = 4, set = { jump = true, move_y = -1, brake = true }, press = { reset = 1 } },
}

-- Returns the source of a level with no gravity. `top` is code for the top of the file, and `build`
-- and `step` are the bodies of those functions.
local function level_with(top, build, step)
  return ([[local nadir = require "nadir"
local ball = nadir.sphere(0.5)
%s
return { world = { gravity = { 0, 0, 0 } },
  build = function(world, state) %s end,
  step = function(world, state, dt, input) %s end }]]):format(top, build, step or "")
end

local function kilobytes_in_use()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count"
end

for _, name in ipairs(LEVELS) do
  t.scenario("ten reloads of " .. name .. " during play do not change its hash", function()
    local reloaded, plain = t.load(name), t.load(name)
    reloaded:perform(SCRIPTED_INPUT)
    plain:perform(SCRIPTED_INPUT)
    for _ = 1, 10 do
      reloaded:run(0.5)
      reloaded:reload()
    end
    reloaded:run(1)
    plain:run(6)
    t.equal(reloaded.world:hash(), plain.world:hash())
  end)

  t.scenario(
    "a rewind of 5 s in " .. name .. ", and the same input, give the same hashes",
    function()
      local play, hashes = t.load(name, { rewind = 30 }), {}
      play:perform(SCRIPTED_INPUT)
      play:run(5.8, function()
        hashes[play.world.tick] = play.world:hash()
      end)
      local last = play.world:hash()
      -- The rewind goes back to 0.8 s, which is tick 48. Two seconds after that is tick 168.
      t.equal(play:rewind(5), 5)
      t.equal({ play.world.tick, play.world:hash() }, { 48, hashes[48] })
      t.ok(hashes[48] ~= last)
      play:replay(2)
      t.equal(play.world:hash(), hashes[168])
      play:ghost()
      t.equal(play.world:hash(), hashes[168], "after a ghost")
      play:replay()
      t.equal(play.world:hash(), last)
    end
  )
end

t.scenario("a thousand reloads leak no bodies, handlers or memory", function()
  local folder <close> = support.folder()
  folder.write("brain.lua", "local M = {} M.__index = M function M.think() end return M")
  local play = t.load(folder.write(
    "level.lua",
    level_with(
      'local Brain = require "brain"',
      [[
    world:body { type = "static", shape = nadir.box(9, 1, 9) }
    state.player = world:spawn("vehicles.racer", { position = { 0, 2, 0 } })
    local a = world:body { shape = ball, position = { 0, 9, 0 } }
    world:joint { type = "ball", a = a }
    world:field { kind = "uniform", volume = nadir.box(9, 9, 9), planet = world:planet { camera = "orbit" } }
    state.walker = world:spawn("characters.player", { position = { 4, 0.5, 0 } })
    state.brain = state.brain or setmetatable({}, Brain)
    nadir.command("poke", function() return nadir.tune("poke", 1) end)
    world:on("jumped", function() state.jumps = (state.jumps or 0) + 1 end)]]
    )
  ))
  local function reload(times)
    for _ = 1, times do
      play:reload()
      play.world:step()
    end
    return kilobytes_in_use()
  end
  local before, world = reload(50), play.world
  t.less(reload(1000) - before, 32, "kilobytes")
  t.equal(
    { #world:bodies(), #world:joints(), #world:fields(), #world:planets(), #world:thrusters() },
    { 4, 1, 1, 1, 6 }
  )
  play.state.walker:drive { jump = true }
  play:run(0.1)
  t.equal(play.state.jumps, 1)
end)

t.scenario("a reload updates every reference to a module, its functions and classes", function()
  local folder <close> = support.folder()
  local function write(number)
    folder.write("fn.lua", ("return function() return %d end"):format(number))
    folder.write("late.lua", ("return { value = %d }"):format(number))
    folder.write("early.lua", ("return { value = %d }"):format(number))
    folder.write(
      "tools.lua",
      ([[local M = { Brain = {} } M.Brain.__index = M.Brain
      function M.get() return %d end function M.Brain:think() return self.own + %d end return M]]):format(
        number,
        number
      )
    )
    return folder.write(
      "level.lua",
      level_with(
        ([[local tools = require "tools"
      local Shot = nadir.vehicle { body = { shape = ball, mass = %d }, init = function(self) self.early = require "early" end }
      ]]):format(number),
        "state.seen = state.tools and state.tools.get() state.gun = world:spawn(Shot)",
        [[
      if not state.fn then
        local fn = require "fn"
        state.fn, state.tools, state.get, state.late = fn, tools, tools.get, require "late"
        state.brain, state.by_key = setmetatable({ own = 10 }, tools.Brain), { [fn] = true }
        state.closure = function() return fn() end
        state.shot = world:spawn(Shot, { position = { 5, 0, 0 } })
      end]]
      )
    )
  end
  local play = t.load(write(1))
  play.world:step()
  for number = 2, 3 do
    write(number)
    play:reload()
    local state = play.state
    for i, value in ipairs {
      state.fn(),
      state.tools.get(),
      state.get(),
      state.late.value,
      state.brain:think() - 10,
      next(state.by_key)(),
      state.closure(),
      state.shot.body.mass,
      state.gun.early.value,
      state.seen,
    } do
      t.equal(value, number, "reference " .. i)
    end
  end
  folder.write("late.lua", "return {")
  t.raises(function()
    play:reload()
  end, "late.lua:1:")
  t.equal(play.state.late.value, 3)
end)

t.scenario(
  "a reload gives a vehicle a new base class and thrusters, and a camera keeps its fields",
  function()
    local folder <close> = support.folder()
    local function write(base, thrusters, field)
      folder.write(
        "car.lua",
        ('return require("nadir").vehicle { extends = "vehicles.%s", thrusters = { %s } }'):format(
          base,
          thrusters
        )
      )
      folder.write(
        "eye.lua",
        ([[return require("nadir").camera { init = function(self) self.frames, self.%s = 0, true end,
      update = function(self) self.frames = self.frames + 1 end }]]):format(field)
      )
    end
    write("racer", "fin = { at = { 0, 1, 0 } }", "first")
    local play = t.load(
      folder.write(
        "level.lua",
        'return { camera = "eye", build = function(w, s) s.player = w:spawn "car" end }'
      )
    )
    local car = play.state.player
    local fin = car.thrusters.fin
    car.laps = 2
    play:update_camera(0.1)
    write("hauler", "tail = { at = { 0, 0, 2 } }", "second")
    play:reload()
    play:update_camera(0.1)
    local hauler = require "vehicles.hauler"
    t.equal({ car.laps, car.body.mass, #car.thrusters }, { 2, hauler.body.mass, #hauler.thrusters })
    t.equal(
      { fin.valid, car.thrusters.tail.at.z, play.camera.frames, play.camera.second },
      { false, 2, 2, true }
    )
  end
)

t.scenario("a failed reload restores globals, upvalues, names and PIDs", function()
  local folder <close> = support.folder()
  local build =
    [[state.body = world:body { name = "a", shape = ball } state.pid = state.pid or nadir.pid { i = 1 }
    local n = 0 state.count = state.count or function() n = n + 1 return n end MARK = "good"]]
  local play = t.load(folder.write("level.lua", level_with("", build)))
  folder.write(
    "level.lua",
    level_with(
      "",
      'state.count() state.pid:update(1, 0, 1) state.body.name = "b" MARK = "bad" error "no"'
    )
  )
  t.raises(function()
    play:reload()
  end, "no")
  t.equal(
    { play.state.count(), play.state.pid.integral, play.state.body.name, rawget(_G, "MARK") },
    { 1, 0, "a", "good" }
  )
end)

t.scenario(
  "a rewind restores state, fields, upvalues, globals, handlers and random numbers",
  function()
    local folder <close> = support.folder()
    folder.write("late.lua", "return { uses = 0 }")
    local play = t.load(
      folder.write(
        "level.lua",
        level_with(
          "local sum, pid = 0, nadir.pid { i = 1 } TICKS = 0",
          [[
    state.car = world:spawn(nadir.vehicle { body = { shape = ball, type = "kinematic" }, step = function(self) self.age = (self.age or 0) + 1 end })
    state.walker = world:spawn("characters.player", { position = { 9, 0, 0 } })
    state.log, state.shots = {}, {}]],
          [[
    sum, TICKS, state.walker.steps = sum + math.random(), TICKS + 1, (state.walker.steps or 0) + 1
    if world.tick == 70 then
      world:on("contact", function() state.hits = (state.hits or 0) + 1 end)
      setmetatable(state.log, { __len = function(log) return rawlen(log) end })
    end
    if world.tick % 20 == 0 then
      table.insert(state.shots, world:body { shape = ball, position = { math.random() - 0.5, 3, 0 }, velocity = { 0, -9, 0 } })
      if state.shots[3] then table.remove(state.shots, 1):destroy() end
    end
    local late = world.tick > 60 and require "late" or { uses = 0 }
    late.uses = late.uses + 1
    state.log[#state.log + 1] = ("%a %d %a %d %d %d %d %s"):format(sum, TICKS, pid:update(1, 0, dt), state.car.age or 0,
      state.walker.steps, late.uses, state.hits or 0, world:hash())]]
        )
      ),
      { rewind = 30 }
    )
    play:run(3)
    local log = table.move(play.state.log, 1, 180, 1, {})
    t.less(0, play.state.hits)
    for _, seconds in ipairs { 0.1, 2.25, 3 } do
      play:rewind(seconds)
      t.equal(#play.state.log, math.floor(180.5 - seconds * 60))
      t.equal(getmetatable(play.state.log) ~= nil, seconds < 1)
      play:run(seconds)
      t.equal(table.move(play.state.log, 1, 181, 1, {}), log)
    end
  end
)

t.scenario("a rewind reaches 30 s back at any rate, with bounded memory", function()
  for _, rate in ipairs { 30, 240 } do
    local play = t.load({
      build = function(world, state)
        state.player =
          world:body { shape = nadir.sphere(1), velocity = { 1, 0, 0 }, gravity_scale = 0 }
      end,
    }, { rewind = 30, rate = rate })
    play:run(40)
    local early = kilobytes_in_use()
    play:run(60)
    t.less(kilobytes_in_use(), early * 1.2)
    t.equal(play:rewind(30), 30)
    t.near(play.state.player.position.x, 70, 1e-3)
    t.less(play:rewind(60), 5.1)
  end
end)

t.scenario("a large level keeps less history, to stay within its memory budget", function()
  local play = t.load "crates"
  local history = require("nadir.play").keep_history(play, 30, 3e6)
  play:run(20)
  t.ok(history.is_over_budget)
  t.less(history.bytes, 3e6)
  local rewound = play:rewind(30)
  t.ok(rewound > 0.4 and rewound < 15, rewound)
end)

local function apex(path)
  local highest = -math.huge
  for _, position in ipairs(path) do
    highest = math.max(highest, position.y)
  end
  return highest
end

for _, method in ipairs { "a slider", "a save" } do
  t.scenario(
    "after " .. method .. " sets a 2 m jump, the ghost peaks at 2 m and the replay follows it",
    function()
      local folder <close> = support.folder()
      local source =
        'return require "gym.level" { jump_height = require("nadir").tune("jump_height", %s) }'
      local play = t.load(folder.write("level.lua", source:format(1.5)), { rewind = 30 })
      play:perform {
        { time = 2, set = { move_x = 0.5, jump = true } },
        { time = 3.5, set = { jump = false } },
      }
      play:run(6)
      play:rewind(5)
      local unchanged = play:ghost()
      t.equal(unchanged.new, unchanged.old)
      if method == "a slider" then
        play:tune("jump_height", 2)
      else
        folder.write("level.lua", source:format(2))
        play:reload()
      end
      local ghost = play:ghost()
      t.near(apex(ghost.old), 1.5, 0.01)
      t.near(apex(ghost.new), 2, 0.01)
      t.equal(#ghost.new, 300)
      for _, position in ipairs(ghost.new) do
        play:replay(1 / 60)
        t.equal(play.state.player.position, position)
      end
    end
  )
end

t.scenario("a ghost computed a tick at a time is the same, and changes nothing", function()
  local play = t.load("galaxy", { rewind = 30 })
  play:perform(SCRIPTED_INPUT)
  play:run(4)
  play:rewind(3)
  play:tune("jump_height", 3)
  local whole, hash = play:ghost().new, play.world:hash()
  local ghost, slices = require("nadir.replay.ghost").create(play.history), 0
  while not ghost.done do
    ghost:advance(0)
    slices = slices + 1
    t.equal(play.world:hash(), hash)
  end
  t.equal({ slices, ghost.new[1] }, { 180, whole })
end)

t.scenario("a rewind to before an edit keeps the edit", function()
  local folder <close> = support.folder()
  local function write(gain)
    return folder.write(
      "level.lua",
      level_with(
        "",
        "state.sum = state.sum or 0",
        ("state.sum = state.sum + %d * nadir.tune('k', 1)"):format(gain)
      )
    )
  end
  local play = t.load(write(1), { rewind = 30, rate = 10 })
  play:run(1)
  write(2)
  play:reload()
  play:run(1)
  play:tune("k", 10)
  play:run(1)
  -- Each second is 10 ticks. A tick adds 1 at first, 2 after the edit, and 20 after the tuning.
  t.equal(play.state.sum, 10 + 20 + 200)
  play:rewind(0.8)
  t.equal(play.state.sum, 10 + 20 + 40)
  play:rewind(1.7)
  t.equal(play.state.sum, 5)
  play:run(0.1)
  -- The first tick after the rewind uses both the edit and the tuning, so it adds 20.
  t.equal(play.state.sum, 25)
end)

t.scenario(
  "changing a tunable rebuilds only if needed, and editing its default overrides its slider",
  function()
    local folder <close> = support.folder()
    local function write(size)
      return folder.write(
        "level.lua",
        level_with(
          ("local size = nadir.tune('size', %g, { min = 0.1, max = 9 })"):format(size),
          "state.builds = (state.builds or 0) + 1 state.ball = world:body { shape = nadir.sphere(size) }",
          "state.mode = nadir.tune('mode', 'calm', { choices = { 'calm', 'wild' } }) state.on = nadir.tune('on', true)"
        )
      )
    end
    local play = t.load(write(1), { tuning = { mode = "wild" } })
    play.world:step()
    play:tune("on", false)
    play.world:step()
    t.equal({ play.state.builds, play.state.mode, play.state.on }, { 1, "wild", false })
    play:tune("size", 2)
    t.equal({ play.state.builds, play.state.ball.shape.max.x }, { 2, 2 })
    for _, case in ipairs { { 1, 2 }, { 3, 3 }, { 1, 1 } } do
      write(case[1])
      play:reload()
      t.equal(play.state.ball.shape.max.x, case[2])
    end
    play:tune("mode", nil)
    play.world:step()
    t.equal({ play.state.mode, play.state.on }, { "calm", false })
    for message, call in pairs {
      ["size must be at most 9, got 10"] = { "size", 10 },
      ["size must be a number"] = { "size", "big" },
      ["mode must be one of calm, wild"] = { "mode", "mild" },
      ["did you mean 'size'"] = { "sise", 1 },
    } do
      support.refuses(message, function()
        play:tune(call[1], call[2])
      end)
    end
    t.raises(function()
      t.load(write(1), { tuning = { size = 0 } })
    end, "size must be at least 0.1, got 0, from load")
  end
)

t.scenario("an invalid tunable is rejected", function()
  nadir.tune("twice", 1)
  for message, arguments in pairs {
    ["default of a must be at most 1"] = { "a", 2, { max = 1 } },
    ["default must be finite"] = { "a", 0 / 0 },
    ["did you mean 'max'"] = { "a", 1, { mx = 2 } },
    ["step must be above 0"] = { "a", 1, { step = 0 } },
    ["are for numbers"] = { "a", true, { min = 0 } },
    ["must not be empty or hold '='"] = { "a=b", 1 },
    ["already has the default 1"] = { "twice", 2 },
  } do
    support.refuses(message, function()
      nadir.tune(table.unpack(arguments))
    end)
  end
end)

t.scenario("the console runs Lua and commands, and a replay repeats them", function()
  local play = t.load("gym", { rewind = 30 })
  local start = play.state.player.position
  t.equal(play:console "world.tick + 1, player.name", "1  player")
  play:run(0.2)
  play:console "teleport 1, 20, 3"
  play:console "state.note = { 7 }"
  t.equal({ play.state.player.position, play:console "state.note" }, { { 1, 20, 3 }, "{ 7 }" })
  t.equal(play:console "fly", "flying")
  play:run(0.2)
  t.near(play.state.player.position.y, 20, 0.01)
  local hash = play.world:hash()
  play:rewind(1)
  t.equal(play.state.note, nil)
  play:replay()
  t.equal({ play.world:hash(), play.state.note }, { hash, { 7 } })
  play:console "respawn"
  t.near(play.state.player.position, start, 1e-6)
  for line, message in pairs {
    ["teleprt 1 2 3"] = "did you mean 'teleport'",
    ["1 +"] = "console:1:",
    teleport = "three numbers",
    ["state.note = 1 world:step()"] = "cannot take ticks",
  } do
    t.raises(function()
      play:console(line)
    end, message)
  end
  t.equal(play.state.note, { 7 }, "a line that fails is undone")
end)

t.scenario("during a reload, build sees bodies where the first build did", function()
  local play = t.load {
    build = function(world, state)
      support.floor(world)
      local ball = nadir.sphere(0.5)
      state.a = world:body { shape = ball, position = { 0, 9, 0 } }
      state.b = world:body { shape = ball, position = state.a:to_world { 0, 0, 5 } }
      state.walker = world:character { position = { 5, 4, 0 } }
      state.flag =
        world:body { type = "static", shape = ball, position = state.walker.position + { 2, 0, 0 } }
      local ground = world:raycast({ 9, 50, 0 }, { 0, -1, 0 }, 99).point
      state.tree =
        world:body { type = "static", shape = nadir.box(1, 2, 1), position = ground + { 0, 1, 0 } }
    end,
  }
  play:run(0.7)
  local hash = play.world:hash()
  play:reload()
  t.equal({ play.state.tree.position, play.state.flag.position }, { { 9, 1, 0 }, { 7, 4, 0 } })
  t.equal(play.world:hash(), hash)
  t.near(play.state.a.position.y, 9 - 9.81 * 0.7 ^ 2 / 2, 0.02)
end)

t.scenario("a reload does not bring back what was destroyed or replaced in play", function()
  local ball = nadir.sphere(0.5)
  local WithFieldAndHandler = nadir.vehicle {
    body = { shape = ball },
    init = function(self)
      self.world:field { kind = "uniform", volume = ball, position = { 0, 90, 0 } }
      self.world:on("contact", type)
    end,
  }
  local function build(world, state)
    support.floor(world)
    state.coins = {}
    for i = 1, 4 do
      state.coins[i] = world:body { shape = ball, position = { 2 * i, 0.5, 0 } }
    end
    state.rope = world:joint { type = "distance", a = state.coins[1], b = state.coins[4] }
    state.pull = world:field { kind = "spherical", volume = nadir.sphere(20) }
    state.player = world:spawn(WithFieldAndHandler, { position = { 0, 0.5, 5 } })
  end
  local results = {}
  for reloads = 0, 1 do
    local play = t.load { build = build }
    local world, state = play.world, play.state
    for _, object in ipairs {
      table.remove(state.coins, 3),
      table.remove(state.coins, 2),
      state.rope,
      state.pull,
      state.player,
    } do
      object:destroy()
    end
    local respawned = world:body { shape = ball, position = { 0, 0.5, 9 } }
    state.player, state.rope = respawned, nil
    play:run(2)
    for _ = 1, 3 * reloads do
      play:reload()
    end
    for i = 1, 3 do
      world:body { shape = ball, position = { 2 * i, 3, -5 } }
    end
    play:run(0.1)
    t.equal(
      { state.player, #state.coins, state.coins[2].position.x, state.rope },
      { respawned, 2, 8 }
    )
    local handlers = require("nadir.sim.events").subscriptions(world)
    results[reloads] = { world:hash(), #world:fields(), #handlers }
  end
  t.equal(results[1], results[0])
end)

t.scenario("tunables and commands from a class's init survive a reload", function()
  local Car = nadir.vehicle {
    body = { shape = nadir.sphere(1) },
    init = function(self)
      self.power = nadir.tune("power", 1)
      nadir.command("honk", function()
        return "beep"
      end)
    end,
  }
  local play = t.load {
    build = function(world)
      world:spawn(Car)
    end,
  }
  play:reload()
  play:tune("power", 3)
  t.equal(play:console "honk", "beep")
  play.state.Car = Car
  t.equal(play:console "world:spawn(state.Car).power", "3")
end)
