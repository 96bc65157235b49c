-- The order of keys that are tables, functions, coroutines and userdata, and the index behind `next`.

local nadir = require "nadir"
local native = require "nadir.native"
local t = require "nadir.test"

local function keys_by_pairs(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

local function keys_by_next(map)
  local keys = {}
  for key in next, map do
    keys[#keys + 1] = key
  end
  return keys
end

-- Checks by identity, since t.equal takes two empty tables to be the same.
local function expect_order(map, order)
  for _, keys in ipairs { keys_by_pairs(map), keys_by_next(map) } do
    t.equal(#keys, #order)
    for i, key in ipairs(order) do
      t.ok(rawequal(keys[i], key), "key " .. i)
    end
  end
end

local function set_of(list)
  local set = {}
  for i = #list, 1, -1 do
    set[list[i]] = true
  end
  return set
end

local OBJECT_MAKERS = {
  function()
    return {}
  end,
  function()
    return function() end
  end,
  function()
    return coroutine.create(print)
  end,
  function()
    return coroutine.wrap(print)
  end,
  function()
    return nadir.quat.identity * nadir.quat.identity
  end,
}

t.scenario("objects are visited oldest first, wherever in memory they are", function()
  local order = {}
  for i = 1, 200 do
    order[i] = OBJECT_MAKERS[math.random(#OBJECT_MAKERS)]()
    -- Garbage, whose memory later objects take.
    for _, make in ipairs(OBJECT_MAKERS) do
      make()
    end
    if i % 20 == 0 then
      collectgarbage()
    end
  end
  expect_order(set_of(order), order)
end)

t.scenario("equal vectors go by age, and built-in functions by name", function()
  local order = { nadir.vec3(1, 2, 3), nadir.vec3(1, 2, 3), math.abs, table.concat, type, {} }
  expect_order(set_of(order), order)
end)

t.scenario("a replacement can take the place of an older key", function()
  local order = {}
  for i = 1, 20 do
    order[i] = function() end
  end
  local set, replacement = set_of(order), function() end
  set[order[1]], set[replacement] = nil, true
  t.ok(next(set) == order[2] and next(set) == order[2])
  native.inherit_age(replacement, order[1])
  order[1] = replacement
  expect_order(set, order)
end)

t.scenario("a key that gains or loses a body moves", function(world)
  local order = {}
  for i = 1, 20 do
    order[i] = {}
  end
  local set = set_of(order)
  t.ok(next(set) == order[1] and next(set) == order[1])
  order[9].body = world:body { shape = nadir.sphere(1) }
  t.ok(next(set) == order[9] and next(set) == order[9])
  order[9].body = nil
  t.ok(next(set) == order[1])
  expect_order(set, order)
end)

t.scenario("the index keeps no key alive", function()
  local weak, kept = setmetatable({}, { __mode = "k" }), {}
  for i = 1, 100 do
    kept[i] = {}
    weak[kept[i]] = i
  end
  t.equal({ select(2, next(weak)), (select(2, next(weak))) }, { 1, 1 })
  table.move({}, 1, 60, 1, kept)
  collectgarbage()
  t.equal(select(2, next(weak)), 61)
end)

t.scenario("a finalizer may use the table that `next` is searching", function()
  local set, finalized = {}, 0
  local litter = {
    __gc = function()
      finalized = finalized + 1
      for _ in next, set do
      end
    end,
  }
  for i = 1, 300 do
    set[("%050d"):format(i)] = i
  end
  for i = 1, 300 do
    setmetatable({}, litter)
    local key, value = next(set)
    t.equal(value, i)
    set[key] = nil
    collectgarbage "step"
  end
  collectgarbage()
  t.equal(finalized, 300)
end)

local function random_key()
  local n = math.random(60)
  local keys = { n, n + 0.0, -n, n + 0.5, "k" .. n, ("long"):rep(20) .. n, n % 2 == 0 }
  return math.random(3) == 1 and OBJECT_MAKERS[n % #OBJECT_MAKERS + 1]() or keys[math.random(#keys)]
end

local WAYS_TO_ADD = {
  function(map)
    map[random_key()] = true
  end,
  function(map)
    rawset(map, random_key(), true)
  end,
  function(map)
    map.field, map[7] = 1, 2
  end,
  function(map)
    table.insert(map, true)
  end,
  function(map)
    setmetatable({}, { __newindex = map })[random_key()] = true
  end,
}

-- `pairs` sorts the keys afresh each time, so it is a reference that does not use the index.
t.cases("next agrees with pairs through random changes", { 0.4, 0.55, 0.7 }, function(_, growth)
  local map = {}
  for round = 1, 1500 do
    local keys = keys_by_pairs(map)
    local place = math.random(0, 1) * math.random(0, #keys)
    t.ok(rawequal(next(map, keys[place]), keys[place + 1]), "round " .. round)
    if math.random() < growth or not keys[1] then
      WAYS_TO_ADD[math.random(#WAYS_TO_ADD)](map)
    else
      map[keys[math.max(place, 1)]] = nil
    end
    if round % 100 == 0 then
      expect_order(map, keys_by_pairs(map))
      collectgarbage()
    end
  end
end)

-- A level whose physics depends on the order in which it finds its jobs, which are functions.
local function make_job_level()
  return {
    build = function(world, state)
      state.ball, state.jobs = world:body { shape = nadir.sphere(1) }, {}
    end,
    step = function(world, state)
      for _ = 1, 3 do
        local push = math.random()
        state.jobs[function(speed)
          return speed / 2 + push
        end] = true
      end
      local speed = 0
      for job in pairs(state.jobs) do
        speed = job(speed)
      end
      speed = next(state.jobs)(speed)
      state.jobs[next(state.jobs)] = nil
      state.ball.velocity = { speed, world.tick % 2, 0 }
    end,
  }
end

t.scenario("the order is the same after a rewind, and with another play in between", function()
  local alone = t.load(make_job_level())
  alone:run(1)

  local rewound, other = t.load(make_job_level(), { rewind = 5 }), t.load(make_job_level())
  rewound:run(0.75)
  rewound:rewind(0.5)
  collectgarbage()
  for _ = 1, 45 do
    other:run(0.05)
    rewound:run(1 / 60)
  end
  t.equal(rewound.world:hash(), alone.world:hash())
end)
