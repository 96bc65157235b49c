-- Checks that a character moves as its metrics (its "sheet") say, for each model at 30, 60, 120 and
-- 240 Hz.
--
-- By default a character is 1.8 m tall and 0.35 m in radius, runs at 6 m/s, and jumps 1.5 m in 0.4
-- s. Except in the force model, it therefore rises against 2 * 1.5 / 0.4^2 = 18.75 m/s^2, and falls
-- at 1.6 times that.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block, AHEAD = walking.scenario, walking.hold, walking.block, walking.AHEAD
local EXCEPT_FORCE = { models = walking.EXCEPT_FORCE }

scenario("a held jump reaches 1.5 m", function(world, spawn)
  support.floor(world)
  local jumps, landings = walking.record(world, "jumped"), walking.record(world, "landed")
  local character = spawn { 0, 0, 0 }
  t.near(walking.jump(character), 1.5, 0.01)
  t.equal(
    { #jumps, #landings, jumps[1].character, landings[1].character },
    { 1, 1, character, character }
  )
  t.near(character.position, { 0, 0, 0 }, 1e-4)
end)

scenario("a jump lands at the speed of a fall from its apex", EXCEPT_FORCE, function(world, spawn)
  local floor, landings = support.floor(world), walking.record(world, "landed")
  walking.jump(spawn { 0, 0, 0 })
  t.near(landings[1].speed, math.sqrt(2 * 18.75 * 1.6 * 1.5), 0.05)
  t.equal(landings[1].ground, floor)
end)

scenario(
  "a tapped jump stays under 0.8 m, even if it is released before the first tick",
  EXCEPT_FORCE,
  function(world, spawn)
    support.floor(world)
    local character = spawn { 0, 0, 0 }
    for ticks = 0, 1 do
      local apex = 0
      character:drive { jump = true }
      world:step(ticks)
      hold(character, {}, 1, function()
        apex = math.max(apex, character.position.y)
      end)
      t.less(apex, 0.8)
      -- Releasing jump multiplies gravity by 2.5, so the lowest possible jump is 1.5 / 2.5 m.
      t.less(1.5 / 2.5 - 0.01, apex)
    end
  end
)

scenario("a running jump covers 4.30 m", EXCEPT_FORCE, function(world, spawn)
  support.floor(world)
  local character = spawn { 0, 0, 0 }
  hold(character, { move = AHEAD }, 0.5)
  -- The rise takes 0.4 s, and the fall 0.4 / sqrt(1.6) s. The tolerance is one tick of travel.
  t.near(select(2, walking.jump(character, AHEAD)), 6 * (0.4 + 0.4 / math.sqrt(1.6)), 6 * world.dt)
end)

scenario(
  "coyote time allows a jump 0.05 s after leaving a ledge, but not 0.2 s after",
  function(world, spawn)
    block(world, { -50, 29, 0 }, { 50, 30, 5 })
    for _, from_edge in ipairs { false, true } do
      for delay, jumps in pairs { [0.05] = true, [0.2] = false } do
        local character = spawn { 0, 30, 3 }
        hold(character, { move = AHEAD }, 2, function()
          return from_edge and character.position.z < 0 or not character.grounded
        end)
        world:run(delay)
        hold(character, { move = AHEAD, jump = true }, 0)
        t.equal(character.velocity.y > 5, jumps, delay)
        character:destroy()
      end
    end
  end
)

scenario("a jump is buffered 0.07 s before landing, but not 0.2 s before", function(world, spawn)
  support.floor(world)
  local character, start, ticks = spawn { 0, 4, 0 }, world:snapshot(), 0
  hold(character, {}, 2, function()
    ticks = ticks + 1
    return character.grounded
  end)
  local jumps = walking.record(world, "jumped")
  for _, case in ipairs { { 0.2, 0 }, { 0.07, 1 } } do
    world:restore(start)
    world:step(ticks - math.ceil(case[1] * world.rate))
    hold(character, { jump = true }, 0.4)
    t.equal(#jumps, case[2], case[1])
  end
end)

-- Holds the controls until the speed is steady, and returns that speed. Also checks that the
-- reported velocity agrees with the distance covered.
local function steady_speed(character, controls)
  hold(character, controls, 0.4)
  local from = character.position
  hold(character, controls, 0.5)
  t.near(character.velocity:length(), character.position:distance(from) / 0.5, 0.01, "velocity")
  return character.velocity:length()
end

scenario(
  "a character runs at 6 m/s in any direction, at any mass, and at 3 m/s on half stick",
  function(world, spawn)
    support.floor(world)
    for i, mass in ipairs { 1, 70, 1000 } do
      local character = spawn({ 20 * i, 0, 0 }, { mass = mass })
      t.near(steady_speed(character, { move = AHEAD }), 6, 1e-3)
      t.near(steady_speed(character, { move = { 1, 0, 1 } }), 6, 1e-3)
      t.near(steady_speed(character, { move = { 0.5, 0, 0 } }), 3, 1e-3)
      t.near(steady_speed(character, { move = AHEAD, sprint = true }), 9, 1e-3)
      t.near(steady_speed(character, { move = AHEAD, sprint = true, crouch = true }), 2.5, 1e-3)
      character.speed_multiplier = 1.5
      t.near(steady_speed(character, { move = AHEAD }), 9, 1e-3)
      character:destroy()
    end
  end
)

scenario(
  "a character runs at 6 m/s up, across and down a 40 degree ramp, and keeps its heading",
  function(world, spawn)
    local character = spawn(walking.slope(world, 40, 40) / 2)
    for _, move in ipairs { AHEAD, nadir.vec3(1, 0, 0), nadir.vec3(0.6, 0, 0.8), -AHEAD } do
      t.near(steady_speed(character, { move = move }), 6, 0.01)
      t.near((character.velocity * { 1, 0, 1 }):normalized(), move, 1e-3)
    end
  end
)

scenario("speed changes as accel_time and decel_time say", EXCEPT_FORCE, function(world, spawn)
  support.floor(world)
  -- The character gains 6 / 0.6 = 10 m/s^2, and brakes at 6 / 0.4 = 15 m/s^2.
  local character = spawn({ 0, 0, 0 }, { metrics = { accel_time = 0.6, decel_time = 0.4 } })
  hold(character, { move = AHEAD }, 0.3)
  t.near(character.velocity.z, -3, 1e-3)
  t.near(character.position.z, -0.45, 0.01)
  hold(character, { move = AHEAD }, 0.5)
  hold(character, {}, 0.2)
  t.near(character.velocity.z, -3, 1e-3)
  hold(character, { jump = true }, 0.2)
  t.near(character.velocity.z, -1.5, 1e-3, "air_control halves the braking")
end)

scenario(
  "a jump on a 20 degree ramp is as high as on the flat, standing or running",
  function(world, spawn)
    local character = spawn(walking.slope(world, 20, 60) / 2)
    for _, move in ipairs { nadir.vec3(0, 0, 0), -AHEAD, nadir.vec3(1, 0, 0) } do
      hold(character, { move = move }, 0.3)
      t.near(walking.jump(character, move), 1.5, 0.015)
    end
  end
)

scenario(
  "a jump on a lift at 8 m/s is as high relative to the lift, three times in a row",
  function(world, spawn)
    for i, rise in ipairs { 8, -8 } do
      local lift = block(
        world,
        { 10 * i - 2, -1, -2 },
        { 10 * i + 2, 0, 2 },
        { type = "kinematic" }
      )
      local character = spawn { 10 * i, 0, 0 }
      world:run(0.1)
      lift.velocity = { 0, rise, 0 }
      t.ok(not hold(character, {}, 0.5, function()
        return not character.grounded
      end))
      for _ = 1, 3 do
        t.near(walking.jump(character, nil, lift), 1.5, 0.015)
      end
    end
  end
)

scenario("a character stands still on a 40 degree slope", function(world, spawn)
  local character = spawn(walking.slope(world, 40, 20) / 2)
  world:step()
  local start = character.position
  world:run(10)
  t.near(character.position, start, 1e-4)
  t.near(character.ground_normal, { 0, math.cos(math.rad(40)), math.sin(math.rad(40)) }, 1e-5)
end)

scenario(
  "a character sprints over a crest of two 40 degree slopes, grounded in every tick",
  function(world, spawn)
    support.floor(world)
    local half = 5 / math.tan(math.rad(40))
    local points = {
      { -5, 0, half },
      { 5, 0, half },
      { -5, 5, 0 },
      { 5, 5, 0 },
      { -5, 0, -half },
      { 5, 0, -half },
    }
    world:body { type = "static", shape = nadir.hull(points) }
    world:body {
      type = "static",
      position = { 0, 0, -20 },
      shape = nadir.mesh { vertices = points, triangles = { 1, 2, 3, 2, 4, 3, 3, 4, 5, 4, 6, 5 } },
    }
    local character, top = spawn { 0, 0, 10 }, 0
    hold(character, { move = AHEAD, sprint = true }, 6, function()
      t.ok(character.grounded, character.position)
      top = math.max(top, character.position.y)
    end)
    t.near(top, 5, 0.1)
    t.less(character.position.z, -30)
  end
)

scenario("a character never climbs a slope of 46 or 60 degrees", function(world, spawn)
  support.floor(world)
  for _, degrees in ipairs { 46, 60 } do
    local start = world:snapshot()
    walking.slope(world, degrees, 20)
    local character = spawn { 0, 0, 3 }
    hold(character, { move = AHEAD, sprint = true }, 1, function()
      t.near(character.position.y, 0, 1e-3, "pushing")
    end)
    for i = 1, 40 do
      hold(
        character,
        { move = { i % 3 - 1, 0, -1 }, jump = i % 4 ~= 0, sprint = true },
        0.13,
        function()
          t.less(character.position.y, character.grounded and 1e-3 or 1.505)
        end
      )
    end
    t.ok(
      hold(character, { move = AHEAD }, 1.5, function()
        return character.grounded
      end),
      "the character slides down although it steers uphill"
    )
    world:restore(start)
  end
end)

local STEP_SHAPES = { box = nadir.box, mesh = support.box_mesh }

-- Walks a character at a step of the given height, once as a box and once as a mesh, and returns
-- whether it climbed. `options` may give its `metrics`, its `move`, the z that it starts `from`,
-- the height of a `roof`, and the z where the roof begins (`roof_from`).
local function climbs(world, spawn, height, options)
  local start, results = world:snapshot(), {}
  for _, make in pairs(STEP_SHAPES) do
    support.floor(world)
    world:body { type = "static", shape = make(40, 2, 40), position = { 0, height - 1, -20 } }
    if options.roof then
      block(world, { -20, options.roof, -20 }, { 20, options.roof + 1, options.roof_from or 20 })
    end
    local character = spawn({ 0, 0, options.from or 0.35 }, { metrics = options.metrics })
    hold(character, { move = options.move or AHEAD / 12 }, 3)
    local climbed = character.position.z < -0.5
    t.near(character.position.y, climbed and height or 0, 1e-3, "all the way or not at all")
    results[#results + 1] = climbed
    world:restore(start)
  end
  t.equal(results[1], results[2], "the same result on a box and on a mesh")
  return results[1]
end

scenario(
  "from rest at 0.5 m/s a character climbs 0.33 m, but not 0.45 m, nor 0.33 m with no headroom",
  function(world, spawn)
    t.equal(climbs(world, spawn, 0.33, {}), true)
    t.equal(climbs(world, spawn, 0.45, {}), false)
    -- Standing on the step needs a roof of at least 0.33 + 1.8 = 2.13 m.
    t.equal(climbs(world, spawn, 0.33, { roof = 2 }), false)
    t.equal(climbs(world, spawn, 0.33, { roof = 2, roof_from = 0 }), false)
    t.equal(climbs(world, spawn, 0.33, { roof = 2.15 }), true)
  end
)

scenario(
  "step_height is the limit when running, when approaching at an angle, and for any radius",
  function(world, spawn)
    for _, metrics in ipairs {
      { step_height = 0.35 },
      { step_height = 0.6, radius = 0.25 },
      { step_height = 0.08, radius = 0.5 },
    } do
      for _, move in ipairs { AHEAD, nadir.vec3(0.9, 0, -0.3), AHEAD / 12 } do
        local options = { metrics = metrics, move = move, from = 0.6 }
        t.equal(climbs(world, spawn, metrics.step_height, options), true, metrics.step_height)
        t.equal(
          climbs(world, spawn, metrics.step_height + 0.01, options),
          false,
          metrics.step_height
        )
      end
    end
  end
)

scenario(
  "a character stands on a turntable for 60 s without drifting, and turns with it",
  function(world, spawn)
    local disc = world:body {
      type = "kinematic",
      shape = nadir.cylinder(5, 1),
      position = { 0, -0.5, 0 },
      angular_velocity = { 0, 1, 0 },
    }
    local character = spawn { 3, 0, 0 }
    world:run(60)
    t.near(disc:to_local(character.position), { 3, 0.5, 0 }, 0.005)
    t.near(character.forward, disc.forward, 0.005)
    t.near(character.velocity, disc:point_velocity(character.position), 0.005)
  end
)

scenario(
  "on a train at 300 km/h a character stays put, walks at 6 m/s and lands where it jumped",
  function(world, spawn)
    block(world, { -50, -2, -5000 }, { 50, -1.01, 100 })
    local train = block(
      world,
      { -2, -1, -20 },
      { 2, 0, 20 },
      { type = "kinematic", velocity = { 0, 0, -300 / 3.6 } }
    )
    local character = spawn { 0, 0, 0 }
    world:run(5)
    t.near(train:to_local(character.position), { 0, 0.5, 0 }, 0.002)
    local apex, distance = walking.jump(character, nil, train)
    t.near(apex, 1.5, 0.015)
    t.less(distance, 0.002)
    hold(character, { move = AHEAD }, 0.3)
    local from = train:to_local(character.position)
    world:run(1)
    t.near(train:to_local(character.position):distance(from), 6, 0.005)
  end
)

scenario("a character pushes a 20 kg crate, but not a 2,000 kg one", function(world, spawn)
  support.floor(world)
  for i, mass in ipairs { 20, 2000 } do
    local crate =
      world:body { shape = nadir.box(1, 1, 1), position = { 10 * i, 0.5, -2 }, mass = mass }
    local character = spawn { 10 * i, 0, 0 }
    hold(character, { move = AHEAD }, 3, function()
      t.ok(character.grounded)
      t.less(0.82, character.position.z - crate.position.z, "not inside the crate")
    end)
    t.near(crate.position.z, mass == 20 and -17 or -2, mass == 20 and 2 or 0.01, mass)
    t.near(character.velocity.z, mass == 20 and -6 or 0, mass == 20 and 0.3 or 0.07, mass)
    t.near(crate.up, { 0, 1, 0 }, 0.02)
  end
end)

scenario("a jump stops rising when the head hits a roof", function(world, spawn)
  support.floor(world)
  block(world, { -5, 2.3, -5 }, { 5, 2.4, 5 })
  local character = spawn { 0, 0, 0 }
  hold(character, { jump = true }, 1, function()
    return character.position.y > 0.49 or character.velocity.y <= 0
  end)
  t.near(character.position.y, 0.5, 0.02)
  t.less(world.time, 0.11)
  hold(character, { jump = true }, 0.03)
  t.less(character.velocity.y, 0)
end)

scenario("a character stays crouched until it is clear of a 1.2 m roof", function(world, spawn)
  support.floor(world)
  block(world, { -5, 1.2, -5 }, { 5, 1.3, -1 })
  local character = spawn { 0, 0, 0 }
  hold(character, { move = AHEAD }, 1)
  t.near(character.position.z, -0.65, 1e-3, "too tall to go in")
  hold(character, { move = AHEAD, crouch = true }, 1)
  hold(character, {}, 1)
  t.equal({ character.crouching, character.height }, { true, 1 })
  t.near(character.position.y, 0, 1e-4)
  hold(character, { move = AHEAD }, 2)
  t.equal({ character.crouching, character.height }, { false, 1.8 })
end)

scenario(
  "a descending slab raises one crushed event, and never pushes a character through the floor",
  function(world, spawn)
    local start = world:snapshot()
    for _, speed_down in ipairs { 0.3, 2, 30 } do
      world:body { type = "static", shape = support.terrain(4, 5) }
      local slab = block(
        world,
        { -3, 2, -3 },
        { 3, 2.5, 3 },
        { type = "kinematic", velocity = { 0, -speed_down, 0 } }
      )
      local character, crushes = spawn { 0.1, 0, 0.2 }, walking.record(world, "crushed")
      hold(character, {}, 3 / speed_down, function()
        t.less(-1e-3, character.position.y)
        -- The event comes when the slab's underside is 2 mm below the top of the head.
        t.equal(#crushes > 0, slab.position.y - 0.25 < 1.798, slab.position.y)
      end)
      t.equal({ #crushes, crushes[1].character, crushes[1].by }, { 1, character, slab })
      world:restore(start)
    end
  end
)

scenario(
  "a long fall reaches terminal_fall_speed, or gravity / drag in the force model",
  function(world, spawn, model)
    local floor = world:body { type = "static", shape = support.terrain(2, 5) }
    local character = spawn { 0.3, 2000, 0.1 }
    world:run(20)
    t.near(character.velocity.y, model == "force" and -29.81 / 0.35 or -50, 0.1)
    world:run(25)
    t.near(character.position, { 0.3, 0, 0.1 }, 1e-3, "stopped by a floor with no thickness")
    t.equal(character.ground, floor)
  end
)
