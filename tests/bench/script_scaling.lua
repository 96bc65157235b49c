-- The part of the scripting benchmark that shows how timers, tasks, handlers and reloads scale.

local nadir = require "nadir"
local ratios = require "ratios"
local t = require "nadir.test"

-- A tick with 100,000 sleeping timers may take at most this many times as long as with one.
local MAX_SLEEPING_COST = 1.2

local function do_nothing() end

-- Makes timers for random times within a second, cancels every other one, and runs the rest.
local function run_timers(count)
  local world, timers = nadir.world(), {}
  for i = 1, count do
    timers[i] = world:after(math.random(), do_nothing)
  end
  for i = 1, count, 2 do
    timers[i]:destroy()
  end
  world:run(1)
end

local function run_tasks(count)
  local world = nadir.world()
  for _ = 1, count do
    world:task(function()
      nadir.wait(math.random() / 2)
      nadir.wait_for(world:tween { target = { x = 0 }, to = { x = 1 }, seconds = 0.1 })
    end)
  end
  world:run(1)
end

local function add_and_remove_handlers(count)
  local world, subscriptions = nadir.world(), {}
  for i = 1, count do
    subscriptions[i] = world:on("contact", do_nothing)
  end
  for i = 1, count do
    subscriptions[i]:destroy()
  end
end

local function time_reload(play)
  return ratios.seconds_of(play.reload, play)
end

local function reload_with_rays(count)
  local cube = nadir.box(1, 1, 1)
  return time_reload(t.load {
    build = function(world)
      world:body { type = "static", shape = nadir.box(900, 1, 900) }
      for i = 1, count do
        local hit = world:raycast({ i % 100 * 2, 9, i // 100 * 2 }, { 0, -1, 0 }, 20)
        world:body { type = "static", shape = cube, position = hit.point }
      end
    end,
  })
end

-- Reloads after play has destroyed every instance, and has respawned every other one.
local function reload_after_respawns(count)
  local class = nadir.vehicle { body = { shape = nadir.sphere(0.5) } }
  local function spawn(world, i)
    return world:spawn(class, { name = "drone " .. i, position = { i % 100 * 2, 0, i // 100 * 2 } })
  end
  local play = t.load {
    build = function(world, state)
      for i = 1, count do
        state[i] = spawn(world, i)
      end
    end,
  }
  for i = 1, count do
    play.state[i]:destroy()
    play.state[i] = i % 2 == 0 and spawn(play.world, i)
  end
  return time_reload(play)
end

local function time_sleeping(count)
  local world = nadir.world()
  for _ = 1, count do
    world:after(1e6, do_nothing)
  end
  world:step()
  return ratios.seconds_of(world.step, world, 50000)
end

-- Prints each figure, and returns whether all meet their targets.
return function()
  local scales = ratios.report_scaling {
    { "20,000 timers", run_timers, 20000 },
    { "10,000 tasks, each with a tween", run_tasks, 10000 },
    { "20,000 handlers", add_and_remove_handlers, 20000 },
    { "a reload that casts 10,000 rays", reload_with_rays, 10000 },
    { "a reload of 5,000 destroyed or respawned instances", reload_after_respawns, 5000 },
  }
  local description = "times a tick with one sleeping timer, for one with 100,000"
  return ratios.report(description, MAX_SLEEPING_COST, function()
    return time_sleeping(100000) / time_sleeping(1)
  end) and scales
end
