-- Contact and sensor events, and what an event handler may and may not do.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local cube, ball, SPACE = nadir.box(1, 1, 1), nadir.sphere(0.5), support.SPACE

-- Returns a list to which each later event of the named types is added, with its `tick`.
local function record(world, ...)
  local log = {}
  for _, name in ipairs { ... } do
    world:on(name, function(event)
      log[#log + 1] = event
      event.tick = world.tick
    end)
  end
  return log
end

for _, rate in ipairs { 30, 60, 240 } do
  t.scenario(
    ("an impact raises one contact event, with its point, normal and total impulse, at %d Hz"):format(
      rate
    ),
    { gravity = { 0, 0, 0 }, rate = rate },
    function(world)
      local floor, log = support.floor(world), record(world, "contact", "separate")
      for i = 0, 19 do
        local body = world:body {
          shape = i % 2 == 0 and ball or cube,
          position = { 3, 1 + i / 47, 2 },
          velocity = { 0, -5, 0 },
          mass = 10,
          restitution = i % 4 // 2 * 0.5,
        }
        world:run(0.5)
        local event = log[2 * i + 1]
        t.equal({ event.type, event.a, event.b }, { "contact", floor, body })
        t.near(event.point, { 3, 0, 2 }, 0.05)
        t.near(event.normal, { 0, 1, 0 }, 1e-4)
        -- The impulse is m v (1 + restitution), for 10 kg at 5 m/s.
        t.near(event.impulse, 50 * (1 + body.restitution), 0.5)
        t.equal(#log, 2 * i + (body.restitution > 0 and 2 or 1))
        body:destroy()
        world:step()
        t.equal({ #log, log[#log].type, log[#log].b }, { 2 * i + 2, "separate", body })
      end
    end
  )
end

t.scenario("landing, sliding, sleeping and waking raise only one contact event", function(world)
  world:body { type = "static", shape = support.terrain(30, 1) }
  local log = record(world, "contact", "separate")
  local box =
    world:body { shape = cube, position = { 0, 0.6, 0 }, velocity = { 6, 0, 0 }, friction = 0 }
  world:run(3)
  box.velocity = { -3, 0, 0 }
  world:run(1)
  t.equal(#log, 1)
  box.position = { 0, 50, 0 }
  world:step()
  t.equal(log[2].type, "separate")
end)

t.scenario("a handler can weld the two bodies", SPACE, function(world)
  local left = world:body { shape = cube, position = { -2, 0, 0 }, velocity = { 4, 0, 0 } }
  local right = world:body { shape = cube }
  world:on("contact", function(event)
    world:joint { type = "fixed", a = event.a, b = event.b, anchor = event.point }
  end)
  world:run(1)
  right:add_force({ 2, 0, 0 }, "velocity_change")
  world:run(1)
  t.equal(#world:joints(), 1)
  -- The equal masses share 4 m/s and then 2 m/s, which gives both (4 + 2) / 2.
  t.near(left.velocity, { 3, 0, 0 }, 0.01)
  t.near(right.position - left.position, { 1, 0, 0 }, 0.01)
end)

t.scenario("a handler can destroy both bodies, and its event stays readable", SPACE, function(world)
  for x = -2, 2, 2 do
    world:body { shape = ball, position = { x, 0, 0 }, velocity = { -x, 0, 0 }, name = "ball" }
  end
  local log = record(world, "contact", "separate")
  world:on("contact", function(event)
    event.a:destroy()
    event.b:destroy()
  end)
  world:run(1)
  t.equal({ #world:bodies(), #log, log[2].type }, { 1, 2, "separate" })
  t.equal({ log[1].a.valid, log[1].a.name, math.abs(log[1].normal.x) }, { false, "ball", 1 })
end)

t.scenario(
  "a sensor reports entering and leaving in the tick that each happens, and blocks nothing",
  SPACE,
  function(world)
    local gate = world:body { type = "static", shape = nadir.box(2, 2, 2), sensor = true }
    local log = record(world, "enter", "leave", "contact")
    for _, kind in ipairs { "dynamic", "kinematic" } do
      -- The ball moves 0.1 m a tick. It touches the sensor after 0.55 m, and is clear after 3.55 m.
      local start = world.tick
      local body =
        world:body { type = kind, shape = ball, position = { -2.05, 0, 0 }, velocity = { 6, 0, 0 } }
      world:run(1)
      t.equal(body.velocity, { 6, 0, 0 })
      t.equal(
        table.remove(log, 1),
        { type = "enter", sensor = gate, body = body, tick = start + 6 }
      )
      t.equal(
        table.remove(log, 1),
        { type = "leave", sensor = gate, body = body, tick = start + 36 }
      )
      body:destroy()
    end
    world:body { shape = nadir.sphere(0.02), position = { -7, 0, 0 }, velocity = { 300, 0, 0 } }
    world:run(0.2)
    t.equal(
      { #log, log[1].type, log[2].type },
      { 2, "enter", "leave" },
      "a body that passes through within one tick"
    )
  end
)

t.scenario(
  "a sensor that is created around a sleeping body detects it, and does not wake it",
  function(world)
    support.floor(world)
    local box, log =
      world:body { shape = cube, position = { 0, 0.5, 0 } }, record(world, "enter", "leave")
    world:run(2)
    local zone = world:body { type = "static", shape = nadir.sphere(2), sensor = true }
    world:run(1)
    zone.position = { 10, 0, 0 }
    world:step()
    t.equal({ #log, log[1].body, log[2].type, box.awake }, { 2, box, "leave", false })
  end
)

t.cases(
  "a handler cannot step, restore or destroy its own world",
  { "step", "run", "restore", "destroy" },
  function(world, method)
    support.floor(world)
    world:body { shape = nadir.sphere(1) }
    local argument = method == "restore" and world:snapshot() or 1
    local handler = world:on("contact", function()
      world[method](world, argument)
    end)
    t.raises(function()
      world:step()
    end, "events.lua:%d+: " .. method .. ": cannot be called from a step function or event handler")
    handler:destroy()
    world:step()
    t.equal(world.tick, 2)
  end
)

t.scenario("handlers are checked, can be removed, and cannot step the world", function(world)
  support.refuses("did you mean 'contact'", function()
    return world:on("contcat", print)
  end)
  support.floor(world)
  world:body { shape = ball, position = { 0, 1, 0 }, restitution = 0.8 }
  local subscription = world:on("contact", function()
    world:step()
  end)
  t.raises(function()
    world:run(1)
  end, "events.lua:%d+: step: cannot be called from a step function or event handler")
  subscription:destroy()
  world:run(2)
  t.ok(not subscription.valid)
end)

t.scenario("a kinematic sensor that is teleported detects a sleeping body", function(world)
  support.floor(world).layer = "floor"
  world:set_collision("floor", "ground", false)
  local box = world:body { shape = cube, position = { 0, 0.5, 0 } }
  local zone =
    world:body { type = "kinematic", shape = ball, position = { 9, 1, 0 }, sensor = true }
  local log = record(world, "enter", "leave")
  for _, x in ipairs { 9, 0, 9 } do
    zone.position = { x, 1, 0 }
    world:run(2)
  end
  t.equal({ #log, log[1].body, log[1].tick, log[2].tick }, { 2, box, 121, 241 })
end)
