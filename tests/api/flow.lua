-- Pausing, the time scale, `after_step`, and quitting. level_changes.lua tests going from level to
-- level.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local refuses = support.refuses

-- A level with a 2 kg ball in empty space, which `step` pushes with 6 N. The "pause" action pauses
-- and resumes. `extra` adds fields to the level.
local function pushed_ball(extra)
  local level = { world = support.SPACE, actions = { pause = "escape" } }
  function level.build(world, state)
    state.player = world:body { shape = nadir.sphere(0.5), mass = 2 }
    state.steps = 0
  end
  function level.step(world, state, _, input)
    if input:pressed "pause" then
      world.paused = not world.paused
    end
    state.steps = state.steps + 1
    state.player:add_force { 6, 0, 0 }
  end
  for name, value in pairs(extra or {}) do
    level[name] = value
  end
  return level
end

local function tap(play, control)
  play.input:send(control, 1)
  play.input:send(control, 0)
end

t.scenario("a pause stops the world, and leaves no trace in how it goes on", function()
  local plain, paused = t.load(pushed_ball()), t.load(pushed_ball())
  plain:run(2)
  paused:run(1)
  local hash = paused.world:hash()
  tap(paused, "escape")
  paused:run(3)
  t.equal({ paused.world.paused, paused.world.tick, paused.world.time }, { true, 60, 1 })
  t.equal(paused.world:hash(), hash)
  t.equal(paused.state.steps, 240, "the level's step goes on")
  tap(paused, "escape")
  paused:run(1)
  t.near(paused.state.player.velocity.x, 6 / 2 * 2, 1e-3, "3 m/s^2 for the 2 s that were played")
  t.equal(paused.world:hash(), plain.world:hash())
end)

t.scenario("an impulse still acts in a pause", function(world)
  local ball = world:body { shape = nadir.sphere(1), mass = 2 }
  world.paused = true
  ball:add_force({ 4, 0, 0 }, "impulse")
  ball:add_torque { 0, 100, 0 }
  ball:add_force_at({ 100, 0, 0 }, { 0, 1, 0 })
  world:run(1)
  t.equal(ball.position, { 0, 0, 0 })
  world.paused = false
  world:step()
  t.near(ball.velocity.x, 2, 0.01)
  t.equal(ball.angular_velocity, { 0, 0, 0 })
end)

-- A vehicle class that adds "class step" and "class after" to a list.
local function logging_class(log)
  return nadir.vehicle {
    body = { shape = nadir.sphere(0.5) },
    step = function()
      log[#log + 1] = "class step"
    end,
    after_step = function(self, dt)
      log[#log + 1], self.seen = "class after", { velocity = self.velocity, dt = dt }
    end,
  }
end

t.scenario("after_step follows the physics and its events, and not in a pause", function()
  local log = {}
  local play = t.load {
    build = function(world, state)
      state.ship = world:spawn(logging_class(log))
      world:body { type = "static", sensor = true, shape = nadir.sphere(2) }
      world:on("enter", function()
        log[#log + 1] = "event"
      end)
    end,
    step = function()
      log[#log + 1] = "level step"
    end,
    after_step = function(world, state, dt)
      log[#log + 1], state.seen = "level after", { tick = world.tick, dt = dt }
    end,
  }
  play.world:step()
  t.equal(log, { "level step", "class step", "event", "class after", "level after" })
  t.equal(play.state.seen, { tick = 1, dt = 1 / 60 })
  t.near(play.state.ship.seen.velocity.y, -9.81 / 60, 1e-3)
  t.equal(play.state.ship.seen.dt, 1 / 60)
  play.world.paused = true
  play.world:step(2)
  t.equal({ table.unpack(log, 6) }, { "level step", "level step" })
end)

t.scenario("a world with no level pauses its classes, and runs their after_step", function(world)
  local log = {}
  world:spawn(logging_class(log))
  world:step()
  world.paused = true
  world:step(5)
  t.equal(log, { "class step", "class after" })
end)

t.scenario("a character class inherits after_step, and a destroyed one has none", function(world)
  local calls = 0
  local base = nadir.character {
    after_step = function(self)
      calls = calls + 1
      self:destroy()
    end,
  }
  world:spawn(nadir.character { extends = base })
  world:step(3)
  t.equal(calls, 1)
end)

t.scenario("a pause that a class begins lets that tick finish", function()
  local class = nadir.vehicle { body = { shape = nadir.sphere(0.5), mass = 1 } }
  function class:step()
    self.world.paused = true
    self.body:add_force { 60, 0, 0 }
  end
  local play = t.load {
    build = function(world, state)
      state.ship = world:spawn(class)
    end,
  }
  play:run(1)
  t.equal(play.world.tick, 1)
  t.near(play.state.ship.velocity.x, 1, 0.01)
end)

t.scenario("after_step cannot take ticks, and a field of that name may hold data", function()
  local play = t.load(pushed_ball {
    after_step = function(world)
      world:step()
    end,
  })
  t.raises(function()
    play:run(1)
  end, "in the middle of the world's own tick")
  play = t.load(pushed_ball { after_step = 3 })
  play:run(1)
  t.equal(play.world.tick, 60)
end)

t.scenario("the time scale changes neither dt nor the result", function()
  local plain, slow = t.load(pushed_ball()), t.load(pushed_ball())
  t.equal(slow.world.time_scale, 1)
  slow.world.time_scale = 0.25
  plain:run(1)
  slow:run(1)
  t.equal({ slow.world.time_scale, slow.world.dt }, { 0.25, 1 / 60 })
  t.equal(slow.world:hash(), plain.world:hash())
end)

t.scenario("a pause and the time scale rewind, and are in a snapshot", function()
  local play = t.load(pushed_ball(), { rewind = 10 })
  play:perform {
    { time = 1, press = { pause = 1 }, console = "world.time_scale = 0.5" },
    { time = 2, press = { pause = 1 } },
  }
  play:run(3)
  local hash, snapshot = play.world:hash(), play.world:snapshot()
  t.equal(play.world.tick, 120)
  t.equal(play:rewind(1.25), 1.25)
  t.equal({ play.world.paused, play.world.time_scale, play.world.tick }, { true, 0.5, 60 })
  play:rewind(1)
  t.equal({ play.world.paused, play.world.time_scale, play.world.tick }, { false, 1, 45 })
  play:replay()
  t.equal(play.world:hash(), hash)

  play.world.paused, play.world.time_scale = true, 2
  play.world:restore(snapshot)
  t.equal({ play.world.paused, play.world.time_scale }, { false, 0.5 })
end)

t.scenario("quitting ends a run after that tick, and a rewind takes it back", function()
  local level = pushed_ball {
    after_step = function(world)
      if world.tick == 30 then
        nadir.quit()
        nadir.restart() -- Nothing takes back a quit.
      end
    end,
  }
  local play = t.load(level, { rewind = 10 })
  play:run(5)
  play:run(5)
  t.equal({ play.has_quit, play.world.tick, play.state.steps }, { true, 30, 30 })
  play:rewind(0.25)
  t.equal({ play.has_quit, play.world.tick }, { false, 15 })
  t.equal(#play:ghost().new, 15)
  play:replay()
  t.equal({ play.has_quit, play.world.tick }, { true, 30 })
end)

t.scenario("bad values and calls from the wrong place are refused", function(world)
  refuses("to stop time, set world.paused", function()
    world.time_scale = 0
  end)
  refuses("time_scale must be from 0.001 to 1000, got -1", function()
    world.time_scale = -1
  end)
  refuses("paused must be", function()
    world.paused = 1
  end)
  refuses("quit: must be called by a level's own code", function()
    nadir.quit()
  end)
  for _, misuse in ipairs {
    nadir.restart,
    function(camera)
      camera.world.paused = true
    end,
  } do
    local play = t.load(pushed_ball { camera = nadir.camera { update = misuse } })
    t.raises(function()
      play:update_camera(0.1)
    end, "a camera or draw function cannot")
  end
end)
