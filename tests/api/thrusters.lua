-- Thrusters, the PID controller and the hover rig. tests/long/hover_figures.lua checks the figures
-- that the manual gives for the rig.

local hovering = require "hovering"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat, refuses, craft, CORNERS =
  nadir.vec3, nadir.quat, support.refuses, hovering.craft, hovering.CORNERS

-- Declares one scenario, which runs `fn(world)` in a new world at each tick rate.
local function at_each_rate(name, fn)
  t.scenario(name, function()
    for _, rate in ipairs(hovering.RATES) do
      local ok, message = pcall(fn, nadir.world { rate = rate })
      t.ok(ok, ("%s [%d Hz]"):format(message, rate))
    end
  end)
end

-- Runs the world, and zeroes a body's horizontal velocity before each tick.
local function run_in_place(world, seconds, body, each)
  world:run(seconds, function()
    hovering.set_horizontal_velocity(body)
    if each then
      each()
    end
  end)
end

t.scenario(
  "a thruster pushes with throttle times health times its force, and turns with its body",
  support.SPACE,
  function(world)
    local body = world:body {
      shape = nadir.sphere(1),
      mass = 10,
      rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2),
      angular_drag = 0,
    }
    local engine =
      body:thruster { name = "engine", at = { 0, 0, 1 }, direction = { 0, 0, -3 }, max_force = 200 }
    world:run(1)
    t.equal(
      { body.velocity, engine.force, engine.throttle, engine.health, world:find "engine" },
      { vec3(0, 0, 0), 0, 0, 1, engine }
    )
    engine.throttle, engine.health = 0.5, 0.4
    world:run(1)
    t.near(engine.force, 40, 1e-4)
    t.near(body.velocity, { -4, 0, 0 }, 1e-3)
    engine.at = { 0.5, 0, 0 }
    world:step()
    -- The torque is 40 N * 0.5 m, for one tick. A solid sphere's moment of inertia is 0.4 m r^2.
    t.near(body.angular_velocity, { 0, 40 * 0.5 / (0.4 * 10) / 60, 0 }, 1e-5)
    body:destroy()
    t.equal({ engine.valid, world:find "engine" }, { false })
  end
)

t.scenario("a PID has no derivative kick at the start or on a new target, and no windup", function()
  local pid = nadir.pid { p = 2, d = 5 }
  -- The derivative is of the measurement, so only the third update has one: 2 * 8.5 - 5 * 2 = 7.
  t.equal(
    { pid:update(3, 1, 0.01), pid:update(10, 1, 0.01), pid:update(10, 1.5, 0.25) },
    { 4, 18, 7 }
  )
  pid:reset()
  t.equal(pid:update(0, -1, 0.01), 2)

  pid = nadir.pid { p = 1, i = 4, min = -2, max = 2 }
  for _ = 1, 1000 do
    t.less(pid:update(1, 0, 0.1), 2 + 1e-12)
  end
  -- The proportional term is 1, so the integral stops at 1, where the output reaches its limit.
  t.equal(pid.integral, 1)
  t.less(pid:update(1, 2.5, 0.001), 0, "the output leaves its limit at once")
end)

t.scenario("a PID gives the same output at any time step", function()
  for _, rate in ipairs(hovering.RATES) do
    local pid, output = nadir.pid { p = 1, i = 2, d = 3 }, nil
    for step = 0, 2 * rate do
      output = pid:update(0, -step / rate, 1 / rate)
    end
    -- The error equals the time t, so the output is t + 2 (t^2 / 2) + 3, at t = 2.
    t.near(output, 2 + 2 * (2 * 2 / 2) + 3, 1e-9, rate)
  end
end)

at_each_rate(
  "a small step of height is followed as a critically damped spring of 2 Hz",
  function(world)
    support.floor(world)
    local rig = craft(world, CORNERS, { 0, 1, 0 })
    rig.hover.height = 1.1
    world:run(0.5, function()
      -- A critically damped error decays as (1 + w t) exp(-w t), and here w = 2 pi * 2 Hz.
      local phase = 4 * math.pi * world.time
      t.near(rig.body.position.y - 0.25, 1.1 - 0.1 * (1 + phase) * math.exp(-phase), 0.004)
    end)
    world:run(2)
    for _, thruster in ipairs(rig.thrusters) do
      -- Four thrusters share the weight, and by default can lift six times as much.
      t.near(thruster.force, 400 * 9.81 / 4, 0.5)
      t.near(thruster.max_force, 6 * 400 * 9.81 / 4, 0.01)
      t.near(thruster.throttle, 1 / 6, 1e-4)
    end
    t.near(rig.hover.gap, 1.1, 1e-4)
  end
)

at_each_rate("independent thrusters hold any layout level, and follow a slope", function(world)
  local rotation = quat.axis_angle({ 1, 0, 0 }, 0.2)
  world:body {
    type = "static",
    shape = nadir.box(200, 1, 200),
    rotation = rotation,
    position = rotation * { 0, -0.5, 0 },
  }
  for i = 1, 5 do
    local rig = craft(world, hovering.LAYOUTS[i], { 10 * i, 2, 0 }, { mode = "independent" })
    run_in_place(world, 3, rig.body)
    t.near(rig.body.up, rotation * { 0, 1, 0 }, 1e-3)
    t.near(rig.hover.ground_normal, rotation * { 0, 1, 0 }, 1e-3)
    for _, thruster in ipairs(rig.thrusters) do
      t.near(thruster.gap, 1, 0.005)
    end
    rig.body:destroy()
  end
end)

at_each_rate(
  "with the stabiliser off, a lost thruster's corner sags; with it on, it does not",
  function(world)
    local noise = nadir.perlin(3)
    local function heights(x, z)
      return 2.1 * noise((x + 3 * world.time) / 10, (z + 3 * world.time) / 10)
    end
    local shape = nadir.heightfield { columns = 9, rows = 9, cell = 1, heights = heights }
    world:body { type = "static", shape = shape }
    world:set_collision("default", "default", false)
    local rigs = {
      craft(world, CORNERS, { 0, 1.3, 0 }, { stabiliser = false }),
      craft(world, CORNERS, { 0, 1.3, 0 }),
    }
    local sags, ticks = { 0, 0 }, 0
    world:run(12, function()
      shape:set_heights(heights)
      ticks = ticks + (world.time > 4 and 1 or 0)
      for i, rig in ipairs(rigs) do
        hovering.set_horizontal_velocity(rig.body)
        rig.thrusters[1].health = world.time > 2 and 0 or 1
        sags[i] = sags[i]
          + (world.time > 4 and math.min(rig.thrusters[4].gap, 3) - rig.thrusters[1].gap or 0)
      end
    end)
    t.less(0.3, sags[1] / ticks)
    t.near(sags[2] / ticks, 0, 0.02)
    t.equal(rigs[1].thrusters[1].force, 0)
  end
)

at_each_rate("the integrator carries cargo that would otherwise lower the hull", function(world)
  support.floor(world)
  local rigs = {}
  for i, fields in ipairs { {}, { integrator = true }, { integrator = true, mode = "independent" } } do
    rigs[i] = craft(world, CORNERS, { 10 * i, 1, 0 }, fields)
    world:body { shape = nadir.box(1, 0.5, 1), mass = 400, position = { 10 * i, 1.76, 0 } }
  end
  world:run(8)
  t.less(rigs[1].hover.gap, 0.95)
  t.near(rigs[2].hover.gap, 1, 0.002)
  t.near(rigs[3].hover.gap, 1, 0.002)
end)

at_each_rate(
  "in the air a rig levels the hull, even from upside down, and does not slow its fall",
  function(world)
    support.floor(world)
    local rig = craft(world, hovering.LAYOUTS[1], { 0, 20, 0 })
    rig.body.rotation = quat.axis_angle({ 0, 0, 1 }, math.pi)
    world:run(1.2)
    t.equal({ rig.hover.grounded, rig.hover.gap, rig.thrusters[1].force }, { false, math.huge, 0 })
    t.near(rig.body.up, { 0, 1, 0 }, 0.01)
    t.near(rig.body.velocity.y, -9.81 * 1.2, 1e-3)
  end
)

at_each_rate(
  "a magnetic rig parks on a wall and hangs from a ceiling, and a plain one falls",
  function(world)
    world:body { type = "static", shape = nadir.box(100, 100, 100), position = { 50, 50, 0 } }
    for i, up in ipairs { vec3(-1, 0, 0), vec3(0, -1, 0) } do
      local place = (i == 1 and vec3(0, 50, 0) or vec3(50, 0, 0)) + up * 1.25
      for z, magnetic in ipairs { true, false } do
        local rig = craft(world, CORNERS, { 0, 0, 0 }, { magnetic = magnetic })
        rig.body.position, rig.body.rotation =
          place + { 0, 0, 10 * z }, quat.between({ 0, 1, 0 }, up)
        world:run(2)
        t.equal(rig.body.position:distance(place + { 0, 0, 10 * z }) < 0.01, magnetic, up)
      end
    end
  end
)

at_each_rate("a rig presses on dynamic ground, unless push_ground is off", function(world)
  for i, case in ipairs { { 2000, true }, { 40, true }, { 2000, false } } do
    local raft = world:body {
      shape = nadir.box(6, 0.5, 8),
      mass = case[1],
      position = { 20 * i, -0.25, 0 },
      layer = "ground",
      gravity_scale = 0,
      lock_rotation = true,
      drag = 4000 / case[1],
    }
    local rig = craft(world, CORNERS, { 20 * i, 1, 0 }, { push_ground = case[2] })
    world:run(12, function()
      raft:add_force { 0, -10000 * (raft.position.y + 0.25), 0 }
    end)
    -- The raft is on a spring of 10,000 N/m, so the hull's weight sinks it by m g / k.
    t.near(raft.position.y + 0.25, case[2] and -400 * 9.81 / 10000 or 0, 0.005, i)
    t.near(rig.hover.gap, 1, 0.005, i)
    t.equal(rig.hover.ground, raft)
  end
end)

t.scenario(
  "a rig detects only its ground_layers, lifts off the ground, and holds a bank and pitch",
  function(world)
    support.floor(world)
    world:body {
      type = "static",
      shape = nadir.box(9, 0.5, 9),
      position = { 20, 0.25, 0 },
      layer = "weed",
    }
    local default_layers, weed_layer =
      craft(world, CORNERS, { 20, 2, -2.2 }),
      craft(world, CORNERS, { 20, 2, 2.2 }, { ground_layers = { "weed" } })
    local parked = craft(world, CORNERS, { 0, 0, 0 }, { enabled = false, height = 4 })
    world:run(2)
    t.near(default_layers.body.position.y, 1.25, 1e-3)
    t.near(weed_layer.body.position.y, 1.75, 1e-3)
    t.near(parked.body.position.y, 0.25, 1e-3)
    parked.hover.enabled, parked.hover.bank, parked.hover.pitch = true, 0.2, 0.1
    run_in_place(world, 4, parked.body)
    t.near(parked.hover.gap, 4, 0.01)
    t.near(parked.body.right.y, -math.sin(0.2), 0.01)
    t.near(parked.body.forward.y, math.sin(0.1), 0.01)
  end
)

t.scenario("sixty thrusters at uneven positions and heights hold a hull level", function(world)
  support.floor(world)
  local body, list =
    world:body {
      shape = nadir.box(2, 0.5, 4),
      position = { 0, 3, 0 },
      center_of_mass = { 0.3, 0, -0.5 },
    }, {}
  for i = 1, 60 do
    list[i] =
      { at = { 2 * math.random() - 1, i % 2 == 0 and -0.35 or -0.15, 3 * math.random() - 1 } }
  end
  local hover = body:hover { thrusters = list }
  run_in_place(world, 2, body)
  t.near(body.position.y, 1.25, 1e-3)
  t.near(body.up, { 0, 1, 0 }, 1e-3)
  for i, thruster in ipairs(hover.thrusters) do
    if i % 3 == 0 then
      thruster:destroy()
    end
  end
  run_in_place(world, 2, body)
  t.equal(#hover.thrusters, 40)
  t.near(hover.gap, 1, 1e-3)
  local first = hover.thrusters[1]
  hover:destroy()
  world:step()
  t.equal({ first.force, first.hover }, { 0 })
end)

at_each_rate("independent thrusters far outside a small hull do not shake it", function(world)
  support.floor(world)
  local body, list =
    world:body {
      shape = nadir.box(1, 0.5, 1),
      position = { 0, 1.5, 0 },
      rotation = quat.axis_angle({ 1, 0, 1 }, 0.1),
    }, {}
  for i, place in ipairs(CORNERS) do
    list[i] = { at = { place[1], -0.25, place[2] } }
  end
  body:hover { thrusters = list, mode = "independent" }
  run_in_place(world, 15, body)
  t.near(body.position.y, 1.25, 1e-3)
  t.near(body.angular_velocity, { 0, 0, 0 }, 1e-3)
end)

t.scenario("canted thrusters of unequal health do not spin the hull", function(world)
  support.floor(world)
  local rig = craft(world, CORNERS, { 0, 1, 0 })
  for _, thruster in ipairs(rig.thrusters) do
    thruster.direction = { -0.4 * thruster.at.x, 1, 0 }
  end
  rig.thrusters[1].health = 0.3
  run_in_place(world, 5, rig.body)
  t.near(rig.body.angular_velocity, { 0, 0, 0 }, 1e-3)
end)

t.scenario("a snapshot includes thrusters, rigs and the integrator's state", function(world)
  support.floor(world)
  local rig = craft(world, CORNERS, { 0, 1, 0 }, { integrator = true })
  world:body { shape = nadir.box(1, 0.5, 1), mass = 300, position = { 0.2, 1.8, 0 } }
  world:run(0.7)
  local start = world:snapshot()
  world:run(1)
  local hash = world:hash()
  rig.thrusters[2].health = 0.2
  rig.body:destroy()
  world:restore(start)
  t.equal({ rig.hover.thrusters, rig.thrusters[2].health }, { rig.thrusters, 1 })
  world:run(1)
  t.equal(world:hash(), hash)
end)

t.scenario("a bad thruster, rig or PID raises an error that names the cause", function(world)
  local floor, rig, other =
    support.floor(world), craft(world, CORNERS, { 0, 1, 0 }), craft(world, CORNERS, { 9, 1, 0 })
  local body, spare = rig.body, rig.body:thruster { at = { 0, 0, 0 } }
  -- stylua: ignore
  for text, fn in pairs {
    ["needs the place that it is mounted"] = function() body:thruster {} end,
    ["direction"] = function() body:thruster { at = { 0, 0, 0 }, direction = { 0, 0, 0 } } end,
    ["max_force must be above 0"] = function() spare.max_force = -1 end,
    ["throttle must be from 0 to 1"] = function() spare.throttle = 1.5 end,
    ["health must be finite"] = function() spare.health = 0 / 0 end,
    ["'force' is read-only"] = function() spare.force = 1 end,
    ["only a dynamic body"] = function() floor:thruster { at = { 0, 0, 0 } } end,
    ["needs thrusters"] = function() body:hover {} end,
    ["at least one"] = function() body:hover { thrusters = {} } end,
    ["thruster 1 is on another body"] = function() body:hover { thrusters = other.thrusters } end,
    ["thruster 2 is driven by another rig"] = function() body:hover { thrusters = { spare, rig.thrusters[1] } } end,
    ["thruster 2 is listed twice"] = function() body:hover { thrusters = { spare, spare } } end,
    ["must be a thruster, got number"] = function() body:hover { thrusters = { 1 } } end,
    ["did you mean 'stabiliser'"] = function() body:hover { thrusters = { spare }, stabilizer = 0 } end,
    ["range (3) must be more than height (5)"] = function() rig.hover.height = 5 end,
    ["unknown mode"] = function() rig.hover.mode = "solo" end,
    ["min (2) must not be above max (1)"] = function() nadir.pid { min = 2, max = 1 } end,
    ["dt must be above 0"] = function() nadir.pid({}):update(1, 0, 0) end,
    ["did you mean 'height'"] = function() nadir.vehicle { hover = { hieght = 1 } } end,
    ["thrusters must be a list"] = function() nadir.vehicle { thrusters = { [2] = { at = { 0, 0, 0 } } } } end,
    ["to push upward"] = function() world:spawn(nadir.vehicle { body = { shape = nadir.box(1, 1, 1) }, hover = {} }) end,
  } do
    refuses(text, fn)
  end
  t.equal({ spare.hover, #world:bodies() }, { nil, 3 })
end)

t.scenario(
  "a reload adds, moves and removes a class's thrusters, and they keep their health",
  function()
    local places, height = { -1, 1 }, 1
    local play = t.load {
      build = function(world, state)
        support.floor(world)
        local list = { engine = { at = { 0, 0, 2 }, direction = { 0, 0, -1 } } }
        for i, z in ipairs(places) do
          list[i] = { at = { 0, -0.25, z } }
        end
        local base = nadir.vehicle {
          body = { shape = nadir.box(2, 0.5, 4) },
          thrusters = list,
          hover = { frequency = 3 },
        }
        state.car = world:spawn(
          nadir.vehicle { extends = base, hover = { height = height } },
          { position = { 0, 1, 0 } }
        )
        state.rig = craft(world, { { 0, places[1] }, { 0, 1 } }, { 9, 1, 0 }, { height = height })
      end,
    }
    local car, rig = play.state.car, play.state.rig
    local first, second, hover = car.thrusters[1], car.thrusters[2], car.hover
    first.health, rig.thrusters[1].health = 0.5, 0.5
    play:run(1)
    places, height = { -1.5, 1, 0 }, 2
    play:reload()
    play:run(2)
    t.equal(
      { car.hover, car.thrusters[1], first.health, first.at.z, #hover.thrusters, hover.frequency },
      { hover, first, 0.5, -1.5, 3, 3 }
    )
    t.equal(
      { play.state.rig.hover, rig.thrusters[1].health, rig.thrusters[1].at.z },
      { rig.hover, 0.5, -1.5 }
    )
    t.near(hover.gap + rig.hover.gap, 4, 1e-3)
    places = { 0 }
    play:reload()
    t.equal({ second.valid, hover.thrusters, car.thrusters.engine.hover }, { false, { first } })
  end
)

t.scenario(
  "a rig reports the surface under it, and a conveyor carries a hovercraft",
  function(world)
    local belt = nadir.surface { name = "belt", velocity = { 3, 1, 0 } }
    local slab = nadir.box(40, 1, 40)
    world:body {
      type = "static",
      shape = nadir.compound {
        { shape = slab, surface = belt },
        { shape = slab, position = { 40, 0, 0 } },
      },
    }
    local racer = world:spawn("vehicles.racer", { position = { 0, 1.75, 0 } })
    world:run(3)
    t.equal(racer.hover.ground_surface, belt)
    t.near(racer.hover.ground_velocity, { 3, 0, 0 }, 1e-5, "only the part along the belt")
    t.near(racer.velocity, { 3, 0, 0 }, 0.01)
    world:run(8)
    racer.position = vec3(40, 1.75, 0)
    world:step()
    t.equal({ racer.hover.ground_velocity, racer.hover.ground_surface }, { vec3(0, 0, 0) })
  end
)
