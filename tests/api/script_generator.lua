-- Writes small random levels that mix the idioms of ordinary Lua.
--
-- Each idiom keeps its data in a table `own` in the level's state, and passes numbers to `mix`.
-- Those set a body's velocity, so anything that a rewind gets wrong changes the world's hash.

local generator = {}

-- In an idiom, `start` runs once and `step` in every tick. $N is a random whole number from 2 to N.
generator.IDIOMS = {
  ["a coroutine that waits in nested calls"] = {
    start = [[
      local function wait(ticks) for _ = 1, ticks do coroutine.yield() end end
      local function descend(depth, ...)
        if depth == 0 then wait($9) return select("#", ...) end
        return 1 + descend(depth - 1, depth, ...)
      end
      own.run = coroutine.create(function()
        for round = 1, math.huge do mix(descend(round % $40)) end
      end)]],
    step = "assert(coroutine.resume(own.run))",
  },
  ["coroutines that start on input and end"] = {
    start = "own.running = {}",
    step = [[
      if input:held "go" and world.tick % $9 == 0 then
        own.running[#own.running + 1] = coroutine.create(function(first)
          for i = first, first + $50 do mix(i + coroutine.yield(i)) end
        end)
      end
      for i = #own.running, 1, -1 do
        mix(select(2, assert(coroutine.resume(own.running[i], world.tick))) or 0)
        if coroutine.status(own.running[i]) == "dead" then table.remove(own.running, i) end
      end]],
  },
  ["a wrapped generator inside another"] = {
    start = [[
      local function count(last) return coroutine.wrap(function()
        for i = 1, last do coroutine.yield(i) end
      end) end
      own.next = coroutine.wrap(function()
        while true do for i in count($30) do coroutine.yield(i * math.random(9)) end end
      end)]],
    step = "mix(own.next())",
  },
  ["closures that share a coroutine's local, and outlive it"] = {
    start = [[
      own.adders = {}
      own.next = coroutine.wrap(function()
        for round = 1, math.huge do
          local total = round
          own.adders[round % 3 + 1] = function(n) total = total + n return total end
          for _ = 1, $20 do total = total + 1 coroutine.yield(total) end
        end
      end)]],
    step = "mix(own.next()) for i = 1, 3 do mix(own.adders[i] and own.adders[i](i) or 0) end",
  },
  ["a coroutine that yields inside pcall, with a to-be-closed variable"] = {
    start = [[
      own.next = coroutine.wrap(function()
        while true do
          local _, code = xpcall(function()
            local _ <close> = setmetatable({}, { __close = function() mix(7) coroutine.yield(3) end })
            for i = 1, $25 do coroutine.yield(i) end
            error { code = math.random(99) }
          end, function(problem) return problem.code + 1 end)
          mix(code)
        end
      end)]],
    step = "mix(own.next())",
  },
  ["a coroutine that fails or is closed"] = {
    step = [[
      if not own.run or coroutine.status(own.run) == "dead" and math.random() < 0.2 then
        own.run = coroutine.create(function()
          local _ <close> = setmetatable({}, { __close = function() mix(11) end })
          for _ = 1, $30 do coroutine.yield() end
          error "worn out"
        end)
      end
      mix(#coroutine.status(own.run))
      if math.random() < 0.03 then coroutine.close(own.run) else coroutine.resume(own.run) end]],
  },
  ["a coroutine that waits in the middle of pairs"] = {
    start = [[
      own.set = { a = 1, b = 2, c = 3, 10, 20 }
      own.next = coroutine.wrap(function()
        while true do
          for _, value in pairs(own.set) do coroutine.yield(value) end
          own.set["k" .. math.random($30)] = math.random(50)
        end
      end)]],
    step = "mix(own.next())",
  },
  ["a traversal by next that is spread over ticks"] = {
    start = "own.set = { x = 1, y = 2 }",
    step = [[
      local value
      own.key, value = next(own.set, own.key)
      mix(value or 0)
      if not own.key then own.set[{}], own.set["k" .. math.random($20)] = world.tick, nil end]],
  },
  ["a timer library with tables and functions as keys"] = {
    start = "own.timers = {}",
    step = [[
      if math.random() < 0.3 then
        local n = math.random(99)
        own.timers[n % 2 == 0 and { n = n } or function() return n end] = $60
      end
      for key, left in pairs(own.timers) do
        mix(type(key) == "table" and key.n or key())
        own.timers[key] = left > 0 and left - 1 or nil
      end]],
  },
  ["a list with holes"] = {
    start = "own.list = {}",
    step = [[
      own.list[#own.list + 1] = world.tick
      for i in pairs(own.list) do if math.random() < 0.1 / $9 then own.list[i] = nil end end
      mix(#own.list + select("#", table.unpack(own.list)))]],
  },
  ["a queue that moves along its table"] = {
    start = "own.queue = { first = 1, last = 0 }",
    step = [[
      local queue = own.queue
      for _ = 1, math.random(0, 2) do queue.last = queue.last + 1 queue[queue.last] = world.tick end
      if queue.first <= queue.last then
        mix(queue[queue.first])
        queue[queue.first], queue.first = nil, queue.first + 1
      end
      mix(#queue)]],
  },
  ["a kept gmatch"] = {
    step = [[
      local word = own.words and own.words()
      if word then mix(#word) else own.words = ("the quick brown fox "):rep($20):gmatch "%a+" end]],
  },
  ["objects of a class, which change their metatable"] = {
    start = "own.things = {}",
    step = [[
      own.things[math.random($9)] = setmetatable({ n = world.tick }, Walker)
      for _, thing in pairs(own.things) do
        mix(thing:act())
        if math.random() < 0.1 then setmetatable(thing, Runner) end
      end]],
  },
  ["a PID controller and bodies that come and go"] = {
    start = "own.pid, own.bodies = nadir.pid { p = 1, i = 0.5, d = 0.1 }, {}",
    step = [[
      mix(own.pid:update(math.sin(world.time), 0, dt) * 1000)
      if world.tick % $9 == 0 then
        own.bodies[world:body { shape = ball, position = { math.random(500), 9, 0 } }] = $40
      end
      for body, left in pairs(own.bodies) do
        body.data.age = (body.data.age or 0) + 1
        mix(body.data.age)
        if body.data.age > left then own.bodies[body] = nil body:destroy() end
      end]],
  },
  ["a second world, for a prediction"] = {
    step = [[
      if world.tick % (10 * $9) == 0 or not own.world then
        if own.world then own.world:destroy() end
        own.world = nadir.world()
        own.ball = own.world:body { shape = ball, velocity = { 0, math.random(9), 0 } }
      end
      own.world:step()
      mix(own.ball.position.y * 1000)]],
  },
  ["tasks, timers and tweens"] = {
    start = [[
      own.level = { height = 0 }
      world:every($9 / 20, function() mix(13) end)
      world:task(function()
        for round = 1, math.huge do
          nadir.wait($9 / 30)
          world:tween { target = own.level, to = { height = round }, seconds = 0.2 }
          nadir.wait_until(function() return own.level.height == round end)
          world:after(0.1, function() mix(round) end)
        end
      end)]],
    step = "mix(own.level.height * 1000)",
  },
}

local FRAME = [[
local nadir = require "nadir"
local ball = nadir.sphere(0.2)
local Walker, Runner = {}, {}
Walker.__index, Runner.__index = Walker, Runner
function Walker:act() self.n = self.n + 1 return self.n end
function Runner:act() self.n = self.n + 5 return self.n end
local level = { world = { gravity = { 0, 0, 0 } } }
function level.build(world, state)
  state.player = world:body { name = "gauge", type = "kinematic", shape = ball }
end
function level.step(world, state, dt, input)
  state.sum = state.sum or 0
  local function mix(n) state.sum = (state.sum * 31 + math.floor(n)) %% 1000003 end
%s
  mix(input:value "go" * 100)
  state.player.velocity = { state.sum / 1e6, 0, 0 }
end
return level
]]

-- Returns the source of a level that has the named idioms.
function generator.level(names)
  local parts = {}
  for i, name in ipairs(names) do
    local idiom = generator.IDIOMS[name]
    parts[i] = ("  do -- %s\n    local own = state[%d]\n"):format(name, i)
      .. ("    if not own then own = {} state[%d] = own\n%s\n    end\n"):format(
        i,
        idiom.start or ""
      )
      .. ("%s\n  end"):format(idiom.step)
  end
  return FRAME:format((table.concat(parts, "\n"):gsub("%$(%d+)", function(most)
    return math.random(2, tonumber(most))
  end)))
end

-- Returns the source of a level with `count` random idioms.
function generator.random_level(count)
  local all, chosen = {}, {}
  for name in pairs(generator.IDIOMS) do
    all[#all + 1] = name
  end
  for i = 1, count do
    chosen[i] = all[math.random(#all)]
  end
  return generator.level(chosen)
end

return generator
