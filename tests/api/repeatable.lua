-- Determinism as scripts see it: restoring a snapshot of a busy world, the order of `pairs` and
-- `next`, and stable sorting.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

-- Fills a world with morphing ground, a moving platform, a sensor, and falling shapes with
-- breakable joints. Returns a function that runs a number of ticks and returns the hash and a log
-- of the events. Also returns the ground's shape.
local function build_busy_world(world)
  local function waves(x, z)
    return 0.3 * math.sin(x + 3 * world.time) + z * z / 30
  end
  local ground = nadir.heightfield { columns = 17, rows = 17, heights = waves }
  world:body { type = "static", shape = ground }
  world:body { type = "static", shape = nadir.box(20, 1, 20), position = { 0, 2, 0 }, sensor = true }
  nadir.platform(world, {
    shape = nadir.box(2, 0.2, 2),
    position = { 3, 1, 0 },
    sine = { amplitude = { 0, 0.5, 1 }, period = 2 },
  })
  local previous
  for i = 1, 36 do
    local body = world:body {
      shape = support.shapes(0.8)[i % 6 + 1],
      position = { i % 6 - 3, 3 + i // 6, i % 5 - 2 },
      rotation = support.random_rotation(),
    }
    if i % 3 ~= 1 then
      world:joint { type = "ball", a = previous, b = body, break_force = 3e4 }
    end
    previous = body
  end
  local log
  for _, name in ipairs { "contact", "separate", "enter", "leave", "joint_broke" } do
    world:on(name, function(event)
      log[#log + 1] = ("%d %s %s"):format(world.tick, name, event.impulse)
    end)
  end
  return function(ticks)
    log = {}
    world:run(ticks * world.dt, function()
      ground:set_heights(waves)
    end)
    return { world:hash(), table.concat(log, "\n") }
  end,
    ground
end

t.scenario(
  "a snapshot in mid-impact replays 300 ticks exactly, and disturbs nothing",
  function(world)
    math.randomseed(1)
    local run, ground = build_busy_world(world)
    run(50)
    local snapshot, joints, top = world:snapshot(), world:joints(), ground.max.y
    local first = run(300)
    t.ok(#world:joints() < #joints and first[2]:find "contact" and first[2]:find "leave")
    world:bodies()[9]:destroy()
    local added_later = world:joint { type = "fixed", a = world:bodies()[5] }
    world:restore(snapshot)
    t.equal({ world:joints(), added_later.valid, ground.max.y }, { joints, false, top })
    t.equal(run(300), first)

    math.randomseed(1)
    local run_without_snapshot = build_busy_world(nadir.world { threads = 3 })
    run_without_snapshot(50)
    t.equal(run_without_snapshot(300), first)
  end
)

-- Returns a table's keys in the order that `iterate`, which is `pairs` or `by_next`, visits them.
local function keys_by(iterate, map)
  local keys = {}
  for key in iterate(map) do
    keys[#keys + 1] = key
  end
  return keys
end

local function by_next(map)
  return next, map
end

t.scenario("pairs and next visit numbers, strings, then objects in creation order", function(world)
  local order = {
    1,
    2,
    3,
    10,
    -4,
    0.5,
    "",
    "a",
    "ab",
    "b",
    false,
    true,
    nadir.vec3(0, 1, 0),
    nadir.vec3(1, 0, 0),
    world,
  }
  for _ = 1, 20 do
    order[#order + 1] = world:body { shape = nadir.sphere(1) }
  end
  order[#order + 1] = world:joint { type = "ball", a = order[#order] }
  order[#order + 1] = world:spawn "vehicles.hover_car"
  order[#order + 1] = nadir.sphere(1)
  local map = {}
  for i = #order, 1, -1 do
    map[order[i]] = i
  end
  t.equal(keys_by(pairs, map), order)
  t.equal(keys_by(by_next, map), order)
  t.equal({ next(map, "ab") }, { "b", 10 })
  t.equal(next {}, nil)
end)

t.scenario("keys can be cleared during a traversal, and traversals can nest", function()
  for _, iterate in ipairs { pairs, by_next } do
    local map, seen = { a = 1, b = 2, c = 3, d = 4, [print] = 5, [{}] = 6 }, 0
    for key in iterate(map) do
      seen = seen + 10 * #keys_by(iterate, map)
      map[key], map.c = nil, nil
    end
    -- The first pass clears two keys and each later pass one, so 6, 4, 3, 2 and 1 keys are seen.
    t.equal({ seen, next(map) }, { 10 * (6 + 4 + 3 + 2 + 1) })
  end
  t.equal(
    keys_by(
      pairs,
      setmetatable({}, {
        __pairs = function()
          return ipairs { 7, 8 }
        end,
      })
    ),
    { 1, 2 }
  )
end)

t.scenario("table.sort is stable", function()
  local items = {}
  for i = 1, 5000 do
    items[i] = { rank = math.random(7), place = i }
  end
  table.sort(items, function(a, b)
    return a.rank < b.rank
  end)
  for i = 2, #items do
    t.less(items[i - 1].rank * 1e4 + items[i - 1].place, items[i].rank * 1e4 + items[i].place)
  end
  local words = { "c", "a", "b" }
  table.sort(words)
  t.equal(words, { "a", "b", "c" })
end)

t.scenario("a camera that uses math.random and next does not affect the world", function()
  local hashes = {}
  for i = 1, 2 do
    local play = t.load {
      camera = nadir.camera {
        update = function(self)
          math.randomseed(math.random(100))
          self.junk = { nadir.sphere(1), keys_by(by_next, self.world:bodies()) }
          collectgarbage()
        end,
      },
      build = type,
      step = function(world)
        for shape, x in pairs { [nadir.sphere(0.3)] = 0, [nadir.box(1, 1, 1)] = 5 } do
          world:body { shape = shape, position = { x, math.random(), 0 } }
        end
      end,
    }
    play:run(0.3, i == 2 and function()
      play:update_camera(0.01)
    end or nil)
    hashes[i] = play.world:hash()
  end
  t.equal(hashes[2], hashes[1])
end)
