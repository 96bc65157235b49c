-- play:checkpoint and play:restore.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local function level_with(step)
  return {
    build = function(world, state)
      state.ball, state.jumps = world:body { shape = nadir.sphere(0.5) }, 0
    end,
    step = step,
  }
end

local function count_jumps(_, state, _, input)
  state.jumps = state.jumps + (input:pressed "jump" and 1 or 0)
end

t.scenario("a restore brings back the same bodies and tables, in any order", function()
  local play = t.load(level_with())
  local state, ball, start = play.state, play.state.ball, play:checkpoint()
  play:run(1)
  local fallen = play:checkpoint()
  ball:destroy()
  state.ball = nil
  for _ = 1, 2 do
    play:restore(fallen)
    t.equal({ play.state, state.ball, play.world.tick }, { state, ball, 60 })
    t.near(ball.velocity.y, play.world.gravity.y, 1e-3)
    play:restore(start)
    t.equal({ ball.position.y, play.world.tick }, { 0, 0 })
  end
end)

t.scenario("a restore puts back what the input held, and the cues still to come", function()
  local play = t.load(level_with(count_jumps))
  play:perform { { time = 0.5, set = { jump = true } } }
  local start = play:checkpoint()
  for _ = 1, 2 do
    t.equal(play.input:held "jump", false)
    play:run(1)
    t.equal(play.state.jumps, 1)
    play:restore(start)
  end
end)

t.scenario("a restore puts back the tuning, and later ticks keep it", function()
  local play = t.load(
    level_with(function(_, state)
      state.speed = nadir.tune("speed", 1)
    end),
    { rewind = 30 }
  )
  play:run(1)
  local slow = play:checkpoint()
  play:tune("speed", 2)
  play:run(1)
  play:restore(slow)
  play:run(1)
  play:rewind(0.5)
  play:run(0.1)
  t.equal(play.state.speed, 1)
end)

t.scenario(
  "a restore along the history keeps it, and one to another branch starts it again",
  function()
    local play = t.load(level_with(count_jumps), { rewind = 30 })
    play:run(2)
    local fork = play:checkpoint()
    play:run(1)
    play:console "state.jumps = state.jumps + 10"
    local branch = play:checkpoint()
    play:restore(fork)
    t.near(play:rewind(1.5), 1.5, 1e-9)
    play:run(3)
    play:restore(branch)
    play:run(1)
    t.near(play:rewind(5), 1, 1e-9)
    t.equal({ play.world.tick, play.state.jumps }, { 180, 10 })
    play:replay()
    t.equal({ play.world.tick, play.state.jumps }, { 240, 10 })
  end
)

t.scenario("a scenario can restore from within a coroutine that the level can reach", function()
  local play = t.load(level_with())
  play.state.script = coroutine.wrap(function(saved)
    play:restore(saved)
    return "went on"
  end)
  t.equal(play.state.script(play:checkpoint()), "went on")
end)

t.scenario("coroutines that are deep, dead or not started are restored", function()
  local play = t.load(level_with())
  local state = play.state
  local function descend(depth)
    return depth == 0 and coroutine.yield() or 1 + descend(depth - 1)
  end
  state.deep, state.overflowed, state.fresh, state.failed =
    coroutine.create(descend),
    coroutine.create(descend),
    coroutine.create(descend),
    coroutine.create(error)
  coroutine.resume(state.deep, 100000)
  t.equal(coroutine.resume(state.overflowed, -1), false)
  coroutine.resume(state.failed, "broken")
  local saved = play:checkpoint()
  for _ = 1, 2 do
    t.equal({ coroutine.resume(state.deep, 5) }, { true, 100005 })
    t.equal(
      { coroutine.resume(state.fresh, 3), coroutine.resume(state.fresh, 1) },
      { true, true, 4 }
    )
    t.equal({ coroutine.close(state.failed) }, { false, "broken" })
    t.equal(coroutine.status(state.overflowed), "dead")
    coroutine.close(state.overflowed)
    collectgarbage()
    play:restore(saved)
  end
end)

t.scenario("a checkpoint that cannot be used is refused at the script's line", function()
  local play, other = t.load(level_with()), t.load(level_with())
  local saved = play:checkpoint()
  support.refuses("the checkpoint is of another play", function()
    other:restore(saved)
  end)
  support.refuses("expected what play:checkpoint() returned, got snapshot", function()
    play:restore(play.world:snapshot())
  end)
  t.equal(saved.valid, true)
  saved:destroy()
  t.equal(saved.valid, false)
  support.refuses("the checkpoint has been destroyed", function()
    play:restore(saved)
  end)
end)
