-- A rewind is exact even where a checkpoint cannot hold something, or else it says so.
-- random_scripts.lua tests what checkpoints do hold.

local nadir = require "nadir"
local output = require "nadir.util.output"
local plays = require "nadir.play"
local support = require "support"
local t = require "nadir.test"

-- Returns the source of a level in which `step`, an expression, is the speed of a body.
local function level_with(top, build, step)
  return ([[local nadir = require "nadir"
%s
return { world = { gravity = { 0, 0, 0 } },
  build = function(world, state)
    state.player = world:body { type = "kinematic", shape = nadir.sphere(1) } %s
  end,
  step = function(world, state)
    state.player.velocity = { %s, 0, 0 }
  end }]]):format(top, build, step)
end

-- Collects what Nadir says, until the result is closed.
local function listen()
  local said, say = {}, output.say
  function output.say(format, ...)
    said[#said + 1] = format:format(...)
  end
  return setmetatable(said, {
    __close = function()
      output.say = say
    end,
  })
end

local function numbers_file(folder)
  local lines = {}
  for i = 1, 400 do
    lines[i] = i * i % 17
  end
  return folder.write("speeds.txt", table.concat(lines, "\n"))
end

local function check_exact(play, seconds, back)
  local said <close> = listen()
  play:run(seconds)
  local hash = play.world:hash()
  t.near(play:rewind(back), back, 1e-9)
  play:run(back)
  t.equal(play.world:hash(), hash)
  t.equal({ table.unpack(said) }, {})
end

t.scenario("a file that play opens is read again from before it was opened", function()
  local folder <close> = support.folder()
  local top = ([[local function speed(world, state)
    if world.tick == 70 then state.lines = io.lines %q end
    return state.lines and tonumber(state.lines()) or 0
  end]]):format(numbers_file(folder))
  local path = folder.write("level.lua", level_with(top, "", "speed(world, state)"))
  local play = t.load(path, { rewind = 30 })
  local world = play.world
  check_exact(play, 4, 1)
  t.equal(play.world, world)
end)

for name, seconds in pairs { ["within the history"] = 30, ["before the history begins"] = 2 } do
  t.scenario("a file that was opened " .. name .. " is read again from the start", function()
    local folder <close> = support.folder()
    local build = ("state.file = assert(io.open %q)"):format(numbers_file(folder))
    local source = level_with("", build, 'state.file:read "n" * (state.factor or 1)')
    local play = t.load(folder.write("level.lua", source), { rewind = seconds })
    play:run(0.5)
    play:console "state.factor = 3"
    check_exact(play, 4.5, 1)
    check_exact(play, 0.5, 1.25)
  end)
end

t.scenario("a log file that stays open does not disturb a rewind", function()
  local folder <close> = support.folder()
  local build = ('state.log = assert(io.open(%q, "w"))'):format(folder.path .. "/log.txt")
  local source = level_with("", build, 'state.log:write "tick" and world.time')
  local play = t.load(folder.write("level.lua", source), { rewind = 30 })
  local state = play.state
  check_exact(play, 3, 1.2)
  t.equal(play.state, state)
end)

t.scenario("what a script keeps in a standard library is rewound", function()
  local folder <close> = support.folder()
  local top = [[local calls = 0
  function math.next_speed() calls, math.total = calls + 1, (math.total or 0) + calls return math.total end]]
  local path = folder.write("level.lua", level_with(top, "", "math.next_speed() % 7"))
  local play = t.load(path, { rewind = 30 })
  local world = play.world
  check_exact(play, 3, 1.2)
  t.equal(play.world, world)
  rawset(math, "next_speed", nil)
  rawset(math, "total", nil)
end)

-- A rewind of 1 s lands on a keyframe, so only the ticks after it can show the difference.
for _, back in ipairs { 1, 1.25 } do
  t.scenario(("a rewind of %g s that cannot be exact names the line"):format(back), function()
    local folder <close> = support.folder()
    local source = level_with("-- os.time() is not called.", "", "os.clock() * 1000 % 5")
    local path = folder.write("level.lua", source)
    local play, said <close> = t.load(path, { rewind = 30 }), listen()
    local world = play.world
    play:run(3)
    t.near(play:rewind(back), back, 1e-9)
    t.equal(#said, 1)
    t.ok(said[1]:find "^the rewind is not exact", said[1])
    t.ok(said[1]:find(path .. ":8: os.clock", 1, true), said[1])
    t.equal({ play.world, world.tick }, { world, (3 - back) * 60 })
    play:replay()
    t.equal({ #said, world.tick }, { 1, 180 })
  end)
end

t.scenario("a change between ticks that was not recorded is named", function()
  local _ <close> = support.freeze_clock()
  local folder <close> = support.folder()
  local path = folder.write("level.lua", level_with("", "", "1"))
  local play, said <close> = t.load(path, { rewind = 30 }), listen()
  play:run(1.1)
  play.state.player.position = { 0, 5, 0 }
  play:run(0.3)
  play:rewind(0.1)
  t.ok(said[1]:find "by tick 67%. Likely cause: .* between ticks", said[1])
end)

t.scenario("a different future after an edit, or other input, is no fault", function()
  local folder <close> = support.folder()
  local path = folder.write("level.lua", level_with("", "", "1"))
  local play, said <close> = t.load(path, { rewind = 30 }), listen()
  play:run(3)
  play:rewind(2)
  folder.write("level.lua", level_with("", "", "2"))
  play:reload()
  play:replay(1)
  play:rewind(1.5)
  play:replay()
  play:rewind(2.9)
  t.equal({ table.unpack(said) }, {})
end)

t.scenario("looking at a list with holes does not change its length", function()
  local function lengths(looks)
    local list, found = {}, {}
    math.randomseed(5)
    for i = 1, 2000 do
      list[#list + 1] = i
      list[math.random(#list)] = nil
      list[#list + 1] = i
      found[i] = #list
      for index = 1, looks and #list + 40 or 0 do
        local _, _ = list[index], #list
      end
    end
    return found
  end
  t.equal(lengths(true), lengths(false))
end)

local function steps_level(step)
  return { build = function() end, step = step }
end

t.scenario("the history's memory counts what only it keeps alive", function()
  local ways = {
    ["a body's shape"] = function(world, state, shape)
      state.body = world:body { type = "static", shape = shape }
    end,
    ["a body's visual"] = function(world, state, shape)
      state.body = world:body { type = "static", shape = nadir.sphere(1), visual = shape }
    end,
    ["a shape in a table"] = function(_, state, shape)
      state.shape = shape
    end,
    ["a string"] = function(world, state)
      state.text = ("%8d"):format(world.tick):rep(50000)
    end,
  }
  for name, keep in pairs(ways) do
    local play = t.load(steps_level(function(world, state)
      if world.tick % 30 == 0 then
        if state.body then
          state.body:destroy()
        end
        -- Its 4,000 triangles take at least 400 kB: 36 bytes each of corners, and 72 of neighbours.
        keep(world, state, nadir.torus { radius = 9, tube = 1, segments = 100, sides = 20 })
      end
    end))
    local history = plays.keep_history(play, 30, 3e6)
    play:run(8)
    t.ok(history.is_over_budget, name)
    t.less(#history.keyframes, 3e6 / 4e5 + 2, name)
  end
end)

t.scenario("a large shape that stays in play does not shorten the history", function()
  local play = t.load {
    build = function(world)
      local shape = nadir.torus { radius = 9, tube = 1, segments = 300, sides = 100 }
      world:body { type = "static", shape = shape }
    end,
  }
  plays.keep_history(play, 30, 3e6)
  play:run(8)
  t.near(play:rewind(8), 8, 1e-9)
end)
