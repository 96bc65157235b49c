-- nadir.load_level and nadir.restart: what the next level gets, and how reloading, rewinding and a
-- failure go across a change of level.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

-- A ball falls from 10 m. At tick 30 the level goes on to "two".
local ONE = [[
local nadir = require "nadir"
local level = { title = "One", actions = { again = "r" } }
nadir.command("first", function() return "one" end)
function level.build(world, state)
  builds = (builds or 0) + 1
  state.player = world:body { shape = nadir.sphere(0.5), position = { math.random(), 10, 0 } }
  state.score, state.builds = state.score or 0, builds
end
function level.step(world, state, _, input)
  state.score = state.score + 1
  input:set("auto", 1)
  if input:pressed "again" then nadir.restart() end
end
function level.after_step(world, state)
  if world.tick == nadir.tune("last_tick", 30) then nadir.load_level("two", state) end
end
return level
]]

-- A ball moves at `speed` while "go" is held, at 120 ticks a second.
local TWO = [[
local nadir = require "nadir"
local speed = nadir.tune("speed", 2)
local level = {
  world = { rate = 120, gravity = { 0, 0, 0 } },
  camera = { mode = "static", position = { 1, 2, 3 } },
  actions = { go = "g", again = "t" },
}
nadir.command("second", function() return "two" end)
function level.build(world, state)
  state.player = world:body { shape = nadir.sphere(0.5) }
  state.saw_global = builds
end
function level.step(_, state, _, input)
  state.player.velocity = { speed * input:value "go", 0, 0 }
  state.score, state.auto = state.score + 100, input:value "auto"
  if input:pressed "again" then nadir.restart() end
end
return level
]]

local function two_levels(options)
  local folder = support.folder()
  folder.write("two.lua", TWO)
  return folder, t.load(folder.write("one.lua", ONE), options)
end

local function tap(play, control)
  play.input:send(control, 1)
  play.input:send(control, 0)
end

-- Starts a level whose first tick calls `leave(world, state)`, and takes that tick.
local function leave_at_once(leave)
  local play = t.load { build = function() end, step = leave }
  play.world:step()
  return play
end

local EMPTY = { build = function() end }

t.scenario("the next level has a world, input, camera, tunables and commands of its own", function()
  local _ <close>, play = two_levels()
  local world, state, ball = play.world, play.state, play.state.player
  play.input:send("g", 1)
  play:run(1.5)
  t.equal({ world.valid, ball.valid, play.level_changes }, { false, false, 1 })
  t.equal({ play.world.rate, play.world.tick }, { 120, 120 }, "the run's last second")
  t.equal({ state.score, play.state.score }, { 30, 30 + 120 * 100 })
  t.near(play.state.player.position, { 2, 0, 0 }, 0.01, "the key stayed held")
  t.equal({ play.state.auto, play.state.saw_global }, { 0 }, "what the last level set")
  play:update_camera(0.1)
  t.equal({ play.camera.position, play.camera.world }, { { 1, 2, 3 }, play.world })
  t.equal({ play:console "second", play:console "first" }, { "two", "nil" })
  play:tune("speed", 5)
  play:run(1)
  t.near(play.state.player.position.x, 7, 0.01)
end)

t.scenario("world:run ends with its level, and monitors go on in the next", function()
  local _ <close>, play = two_levels()
  t.eventually(function()
    return play.world.rate == 120
  end, 0.6)
  play.world:run(10)
  t.equal({ play.level_changes, play.world.tick }, { 1, 0 })
end)

t.scenario("a restart is a fresh start, with the state that the level began with", function()
  local _ <close>, play = two_levels()
  local hash = play.world:hash()
  play:run(0.25)
  tap(play, "r")
  play.world:step()
  t.equal({ play.world:hash(), play.state.score, play.state.builds }, { hash, 0, 1 })
  play:run(1)
  for _ = 1, 2 do
    tap(play, "t")
    play.world:step()
    t.equal({ play.world.tick, play.state.score }, { 0, 30 })
    play:run(0.1)
  end
  play:console "nadir.restart { score = 7 }"
  play.world:step()
  t.equal(play.state.score, 7)
end)

t.scenario("a paused level can be left, and the next runs at full speed", function()
  local play = leave_at_once(function(world)
    world.paused, world.time_scale = true, 0.5
    nadir.load_level(EMPTY)
  end)
  t.equal({ play.level_changes, play.world.paused, play.world.time_scale }, { 1, false, 1 })
end)

t.scenario("the state is copied, without the old world's objects", function()
  local Bag = {}
  Bag.__index = Bag
  local class = nadir.vehicle { body = { shape = nadir.sphere(1) } }
  local shape, chain = nadir.sphere(1), nil
  for _ = 1, 20000 do
    chain = { next = chain }
  end
  local play = leave_at_once(function(world, state)
    local body = world:body { shape = shape }
    state.gone = {
      body,
      world:character {},
      world:spawn(class),
      world:on("contact", type),
      world:field { kind = "uniform", volume = shape },
      world,
      [body] = true,
    }
    state.bag = setmetatable({ coins = 3, owner = state }, Bag)
    state.same_bag, state.chain = state.bag, chain
    state.kept = { class, shape, nadir.vec3(1, 2, 3), math }
    nadir.load_level(EMPTY, state)
    state.late = true
  end)
  local state = play.state
  t.equal({ state.gone, state.late, state.bag.coins }, { {}, true, 3 })
  t.ok(getmetatable(state.bag) == Bag and state.bag.owner == state and state.same_bag == state.bag)
  t.ok(state.kept[1] == class and state.kept[2] == shape and state.kept[4] == math)
  t.ok(state.chain ~= chain and state.chain.next.next)
end)

t.scenario("a carried object runs its module's code as that is edited", function()
  local folder <close> = support.folder()
  local module = "local Bag = {} Bag.__index = Bag function Bag.size() return %d end return Bag"
  folder.write("bag.lua", module:format(1))
  local play = t.load(folder.write(
    "one.lua",
    [[return { build = function(_, state)
      state.bag = state.bag or setmetatable({}, require "bag")
    end }]]
  ))
  play:console "nadir.load_level('one', state)"
  play.world:step()
  folder.write("bag.lua", module:format(2))
  play:reload()
  t.equal({ play.level_changes, play.state.bag:size() }, { 1, 2 })
  play:console "nadir.restart()"
  play.world:step()
  t.equal({ play.level_changes, play.state.bag:size() }, { 2, 2 })
end)

t.scenario("a reload after a change of level runs the new level's file", function()
  local folder <close>, play = two_levels()
  play:run(1)
  local world = play.world
  folder.write("two.lua", (TWO:gsub('"speed", 2', '"speed", 3')))
  play:reload()
  play.input:send("g", 1)
  play:run(1)
  t.ok(play.world == world)
  t.near(play.state.player.position.x, 3, 0.01)
end)

t.scenario("a rewind goes back into the last level, whose bodies are valid again", function()
  local _ <close>, play = two_levels { rewind = 10 }
  local world, state, ball = play.world, play.state, play.state.player
  play:perform { { time = 1, set = { go = 1 } } }
  play:run(2)
  local second, hash = play.world, play.world:hash()
  t.near(play.state.player.position.x, 2, 0.01, "the cue came at its time, at the new rate")
  t.near(play:rewind(1.75), 1.75, 1e-9)
  t.ok(play.world == world and play.state == state and not second.valid)
  t.equal({ world.tick, state.score, play.level_changes }, { 15, 15, 0 })
  t.near(ball.position.y, 10 - 9.81 * 0.25 ^ 2 / 2, 0.02)
  t.equal(play:console "first", "one")
  play:replay()
  t.equal({ play.world:hash(), world.valid }, { hash, false })
end)

t.scenario("the ghost ends where its level does, and leaves the play as it was", function()
  local _ <close>, play = two_levels { rewind = 10 }
  play:run(2)
  play:rewind(1.75)
  play:tune("last_tick", 40)
  local world, hash = play.world, play.world:hash()
  local ghost = play:ghost()
  t.equal({ #ghost.old, #ghost.new }, { 29 - 15, 39 - 15 })
  t.ok(play.world == world and world:hash() == hash)
end)

t.scenario("checkpoints of two levels can be restored in any order", function()
  local _ <close>, play = two_levels()
  play:run(0.25)
  local in_one = play:checkpoint()
  play:run(0.75)
  local in_two, hash = play:checkpoint(), play.world:hash()
  play:restore(in_one)
  t.equal({ play.world.rate, play.state.score }, { 60, 15 })
  play:run(0.75)
  t.equal(play.world:hash(), hash)
  play:restore(in_one)
  play:restore(in_two)
  t.equal({ play.world:hash(), play.state.score }, { hash, 30 + 60 * 100 })
end)

t.cases("a level that fails leaves the old one whole, and the error names the cause", {
  syntax = { "return {", "two%.lua:1: .*near <eof>" },
  ["no build"] = { "return {}", "two%.lua: level: build must be a function" },
  build = {
    "return { build = function(_, state) state.score = 0 builds = 9 error 'no floor' end }",
    "two%.lua:1: no floor",
  },
  options = { "return { world = { rate = 1 }, build = type }", "rate must be" },
}, function(_, case)
  local folder <close>, play = two_levels()
  local world, state = play.world, play.state
  folder.write("two.lua", case[1])
  local message = t.raises(function()
    play:run(1)
  end, case[2])
  t.ok(message:find "one%.lua:15: load_level: ", message)
  t.ok(play.world == world and play.state == state and state.player.valid)
  t.equal({ state.score, play:console "builds", play.level_changes }, { 30, "1", 0 })
  play:run(0.5)
  t.equal(world.tick, 60)

  folder.write("two.lua", TWO)
  play:reload()
  play:console "nadir.load_level('two', state)"
  play.world:step()
  t.equal(play.world.rate, 120)
end)

t.scenario("a bad argument is refused at the script's line", function()
  for text, arguments in pairs {
    ["no level 'nowhere'"] = { "nowhere" },
    ["the level must be a string or table, got nil"] = {},
    ["the state must be a table or nil, got number"] = { EMPTY, 3 },
  } do
    support.refuses(text, function()
      leave_at_once(function()
        nadir.load_level(table.unpack(arguments))
      end)
    end)
  end
  local folder <close> = support.folder()
  t.raises(function()
    t.load(folder.write("one.lua", "require('nadir').restart()"))
  end, "one%.lua:1: restart: cannot be called while a file is loading")
end)

t.scenario("a thousand restarts keep no old world or script alive", function()
  local folder <close>, play = two_levels()
  local name = "../" .. folder.path:match "[^/]*$" .. "/one.lua"
  local function kilobytes_after(restarts)
    for _ = 1, restarts do
      play:console(("nadir.load_level(%q, state)"):format(name))
      play.world:step()
    end
    collectgarbage()
    collectgarbage()
    return collectgarbage "count"
  end
  local before = kilobytes_after(100)
  -- Each world alone has over a kilobyte of Lua tables.
  t.less(kilobytes_after(1000) - before, 100)
  t.equal(play.state.score, 1100)
end)
