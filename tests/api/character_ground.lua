-- Characters on difficult ground (slopes, stairs, seams, ledges and moving platforms), and how they
-- interact with other bodies. Unless a scenario says otherwise, a character has the default
-- metrics: it is 1.8 m tall, 0.35 m in radius and 70 kg, runs at 6 m/s and jumps 1.5 m.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local scenario, hold, block, AHEAD = walking.scenario, walking.hold, walking.block, walking.AHEAD
local vec3, quat = nadir.vec3, nadir.quat
-- A "simulated" character is one that other bodies can push: any model but the kinematic one.
local SIMULATED, FORCE = { models = { "dynamic", "force" } }, { models = { "force" } }

-- Returns a callback for `hold` that checks that the character is grounded after each tick.
local function always_grounded(character)
  return function()
    t.ok(character.grounded, character.position)
  end
end

scenario(
  "sensors, destroyed bodies and layers outside ground_layers do not count as ground",
  function(world, spawn)
    local floor = support.floor(world)
    block(world, { -1, 0, -1 }, { 1, 0.2, 1 }, { sensor = true })
    block(world, { 9, 0, -1 }, { 11, 0.2, 1 }, { layer = "ice" })
    local on_sensor, on_ice =
      spawn { 0, 1, 0 }, spawn({ 10, 1, 0 }, { ground_layers = { "ground" } })
    world:run(1)
    t.equal({ on_sensor.ground, on_ice.grounded, on_ice.ground }, { floor, false })
    t.near(on_ice.position.y, 0.2, 1e-3, "the character still collides with the ice")
    floor:destroy()
    t.equal({ on_sensor.grounded, on_sensor.ground }, { false })
    world:run(0.2)
    t.less(on_sensor.position.y, -0.5)
  end
)

scenario(
  "a character that touches a slope and a wall still reports the flat floor as its ground",
  function(world, spawn)
    support.floor(world)
    walking.slope(world, 30, 5)
    block(world, { 0.35, 0, -5 }, { 1, 3, 5 })
    -- A sphere of radius r touches both the floor and a 30 degree slope at r tan(15) from the foot.
    local character = spawn { 0, 0, 0.35 * math.tan(math.rad(15)) }
    hold(character, { move = { 1, 0, 0 } }, 0.5, always_grounded(character))
    t.near(character.ground_normal, { 0, 1, 0 }, 1e-6)
    t.near(character.walls[1].normal, { -1, 0, 0 }, 1e-6)
  end
)

scenario(
  "a character that is wedged between two steep slopes can rest, walk and jump",
  function(world, spawn)
    for side = -1, 1, 2 do
      local rotation = quat.axis_angle({ 0, 0, 1 }, side * math.rad(60))
      world:body {
        type = "static",
        shape = nadir.box(10, 1, 60),
        rotation = rotation,
        position = rotation * { 0, -0.5, 0 },
      }
    end
    local character = spawn { 0.4, 3, 0 }
    world:run(1.5)
    -- The centre of the capsule's base is r / cos(60) = 0.7 m above the crease, so the feet are at
    -- 0.35 m.
    t.near(character.position, { 0, 0.35, 0 }, 0.005)
    t.near(character.ground_normal, { 0, 1, 0 }, 1e-3)
    hold(character, { move = { 1, 0, 0 } }, 0.5, always_grounded(character))
    hold(character, { move = AHEAD }, 1, always_grounded(character))
    t.near(character.velocity, AHEAD * 6, 0.01)
    t.near(walking.jump(character), 1.5, 0.02)
  end
)

scenario("a character stays grounded and at full speed on stairs", function(world, spawn)
  support.floor(world)
  world:body { type = "static", shape = nadir.stairs { width = 4, steps = 20 } }
  block(world, { -2, 0, -20 }, { 2, 3.6, -5.6 })
  local character = spawn { 0, 0, 2 }
  for _, move in ipairs { AHEAD, -AHEAD } do
    hold(character, { move = move }, 0.3, always_grounded(character))
    local from = character.position
    hold(character, { move = move }, 1.5, always_grounded(character))
    t.near(character.position.z - from.z, move.z * 9, 0.05)
    t.near(character.position.y, move.z < 0 and 3.6 or 0, 1e-3)
  end
end)

scenario("a character steps over a steep kerb, a pipe and a thin rail", function(world, spawn)
  support.floor(world)
  world:body {
    type = "static",
    shape = nadir.ramp { width = 4, length = 0.17, height = 0.3 },
    position = { 0, 0, -1 },
  }
  block(world, { -2, 0, -1.8 }, { 2, 0.3, -1.17 })
  world:body {
    type = "static",
    shape = nadir.capsule(0.15, 4),
    position = { 0, 0.15, -3 },
    rotation = quat.axis_angle(AHEAD, math.pi / 2),
  }
  block(world, { -2, 0, -4.51 }, { 2, 0.3, -4.5 })
  local character = spawn { 0, 0, 0 }
  hold(character, { move = AHEAD / 6 }, 6, always_grounded(character))
  t.less(character.position.z, -5.3)
end)

scenario("seams in a wall or floor neither slow nor lift a character", function(world, spawn)
  for i = 0, 19 do
    block(world, { -3, -1, -i - 1 }, { 1, 0, -i })
    for row = 0, 9 do
      block(world, { 1, row * 0.25, -i - 1 }, { 2, row * 0.25 + 0.25, -i })
    end
  end
  local character = spawn { 0, 0, -1 }
  hold(character, { move = { 0.6, 0, -0.8 } }, 2.5, function()
    t.near(character.position.y, 0, 1e-4)
  end)
  -- The part of the move that is along the wall remains: 0.8 * 6 m/s.
  t.near(character.velocity, { 0, 0, -4.8 }, 0.02)
  t.near(walking.jump(character, { 1, 0, 0 }), 1.5, 0.02)
  t.near(character.position.y, 0, 1e-4)
end)

scenario(
  "a character does not squeeze through a gap 2 cm too narrow, or under a bar 2 cm too low",
  function(world, spawn)
    support.floor(world)
    for x, width in pairs { [0] = 0.68, [10] = 0.72 } do
      block(world, { x - 2, 0, -2.05 }, { x - width / 2, 3, -2 })
      block(world, { x + width / 2, 0, -2.05 }, { x + 2, 3, -2 })
    end
    block(world, { 18, 1.78, -2.05 }, { 22, 3, -2 })
    local crushes = walking.record(world, "crushed")
    for x, passes in pairs { [0] = false, [10] = true, [20] = false } do
      local character = spawn { x, 0, 0 }
      hold(character, { move = AHEAD, sprint = true }, 1)
      t.equal(character.position.z < -2, passes, x)
    end
    t.equal(#crushes, 0)
  end
)

scenario(
  "a character walks off a ledge with no jolt downward, and does not hang on the edge",
  function(world, spawn)
    block(world, { -5, -1, 0 }, { 5, 0, 5 })
    local character = spawn { 0, 0, 0.5 }
    hold(character, { move = AHEAD / 12 }, 3, function()
      return not character.grounded
    end)
    -- The edge stops being ground when its normal on the capsule's round base passes the slope
    -- limit of 45 degrees. By then the character may have fallen for one tick, at 30 m/s^2.
    t.near(character.position.z, -0.35 * math.sin(math.rad(45)), 0.03)
    t.less(-1.01 * 30 * world.dt, character.velocity.y)
    hold(character, {}, 0.6)
    t.less(character.position.y, -1)
  end
)

scenario("a character stays grounded on hills, even as they morph", function(world, spawn)
  local function heights(time)
    return function(x, z)
      return 1.2 * math.sin(0.4 * x + 3 * time) * math.cos(0.35 * z)
    end
  end
  local shape = nadir.heightfield { columns = 24, rows = 24, cell = 1, heights = heights(0) }
  world:body { type = "static", shape = shape }
  local character = spawn { 0, 0.05, 0 }
  world:run(0.3)
  for step = 1, 4 * world.rate do
    local angle = step * world.dt * 2
    shape:set_heights(heights(math.max(step * world.dt - 2, 0)))
    hold(
      character,
      { move = { math.cos(angle), 0, math.sin(angle) } },
      0,
      always_grounded(character)
    )
    -- The ray starts 1 m above the feet. On a slope, the capsule's round base holds the feet a few
    -- centimetres above the ground that is directly below them.
    t.near(
      world:raycast(character.position + { 0, 1, 0 }, { 0, -1, 0 }, 2, { ignore = character }).distance,
      1.03,
      0.035
    )
  end
end)

scenario("a character moves as precisely 1,000 km from the origin", function(world, spawn)
  local far = vec3(1e6, -3e5, 1e6)
  block(world, far + { -20, -1, -20 }, far + { 20, 0, 20 })
  block(world, far + { -20, 0, -20 }, far + { 20, 0.33, -1 })
  local character = spawn(far)
  hold(character, { move = AHEAD / 12 }, 4, always_grounded(character))
  t.near(character.position - far, { 0, 0.33, -2 }, 0.01)
  t.near(walking.jump(character), 1.5, 0.01)
end)

t.scenario(
  "a character's up direction opposes gravity",
  { gravity = { 9.81, 0, 0 } },
  function(world)
    block(world, { 0, -50, -50 }, { 1, 50, 50 })
    for i, model in ipairs(walking.MODELS) do
      local character = world:character { model = model, position = { -3, 5 * i, 0 } }
      world:run(1.5)
      t.near(character.up, { -1, 0, 0 }, 1e-5)
      t.near(character.position.x, 0, 1e-4)
      hold(character, { move = AHEAD }, 0.5)
      t.near(character.velocity, AHEAD * 6, 1e-3)
      -- The force model reaches its apex sooner, since its gravity is 9.81 + 20 m/s^2.
      hold(character, { jump = true }, model == "force" and 0.31 or 0.4)
      t.near(character.position.x, -1.5, 0.01)
    end
  end
)

scenario("a moving wall pushes a character, and crushes it on another", function(world, spawn)
  support.floor(world)
  block(world, { -5, 0, -4.1 }, { 5, 3, -4 })
  local wall = block(world, { -5, 0, 1 }, { 5, 3, 5 }, { type = "kinematic", velocity = AHEAD * 2 })
  local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
  world:run(2)
  -- After 2 s the moving wall's face is at z = -3, and the character is one radius ahead of it.
  t.near(character.position, { 0, 0, -3.35 }, 2e-3)
  t.equal(#crushes, 0)
  world:run(0.4)
  t.equal({ #crushes, crushes[1].by }, { 1, wall })
  t.near(character.position.z, -3.65, 2e-3)
end)

scenario("a static wall stops a character that rides a fast train", function(world, spawn)
  block(world, { -2, -1, -10 }, { 2, 0, 300 }, { type = "kinematic", velocity = AHEAD * 83 })
  block(world, { -5, 0.5, -50.05 }, { 5, 5, -50 })
  local character = spawn { 0, 0, 0 }
  world:run(2)
  t.near(character.position.z, -49.65, 2e-3)
end)

scenario("a character rides a dynamic raft that speeds up and turns", function(world, spawn)
  local raft = block(
    world,
    { -5, -1, -5 },
    { 5, 0, 5 },
    { type = "dynamic", mass = 5000, lock_position = "y", lock_rotation = "xz" }
  )
  local character = spawn { 2, 0, 1 }
  hold(character, {}, 4, function()
    raft:add_force({ 5, 0, 0 }, "acceleration")
    raft:add_torque({ 0, 0.2, 0 }, "acceleration")
    t.ok(character.grounded)
  end)
  t.near(raft:to_local(character.position), { 2, 0.5, 1 }, 0.01)
end)

scenario("a character's weight presses on the body that it stands on", function(world, spawn)
  local scale = block(
    world,
    { -1, -0.2, -1 },
    { 1, 0, 1 },
    { type = "dynamic", mass = 50, gravity_scale = 0, drag = 12 }
  )
  world:joint { type = "slider", a = scale, axis = { 0, 1, 0 }, anchor = scale.position }
  local character = spawn { 0, 0, 0 }
  hold(character, {}, 4, function()
    scale:add_force { 0, -3000 * (scale.position.y + 0.1), 0 }
    t.ok(character.grounded)
  end)
  -- The platform is on a spring of 3000 N/m, so it sinks by m g / k.
  t.near(character.position.y, -70 * 9.81 / 3000, 0.012)
end)

scenario(
  "a character stands still on a crate, jumps off it, and steps onto a heavy plank",
  function(world, spawn)
    support.floor(world)
    local crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, 0 }, mass = 10 }
    local plank = block(world, { 9, 0, -4 }, { 11, 0.3, -1 }, { type = "dynamic", mass = 60 })
    local character, walker = spawn { 0.2, 1.5, 0.1 }, spawn { 10, 0, 0 }
    walker:drive { move = AHEAD / 6 }
    world:run(2.5)
    t.near(character.position, { 0.2, 1, 0.1 }, 0.01)
    t.equal({ character.ground, walker.ground }, { crate, plank })
    t.near(plank.position, { 10, 0.15, -2.5 }, 0.01)
    t.near(walking.jump(character), 1.5, 0.03)
  end
)

scenario("a character kicks debris aside, and is not thrown by it", function(world, spawn)
  support.floor(world)
  for i = 1, 40 do
    local shape = support.shapes(0.1 + i % 4 * 0.08)[i % 5 + 1]
    world:body { shape = shape, position = { math.random() - 0.5, 0.2, -i * 0.4 }, density = 200 }
  end
  local character = spawn { 0, 0, 2 }
  world:run(0.5)
  hold(character, { move = AHEAD }, 4, function()
    t.less(character.position.y, 0.6)
    t.less(character.velocity:length(), 8)
  end)
  t.less(character.position.z, -16)
end)

scenario("two characters that walk into each other do not pass through", function(world, spawn)
  support.floor(world)
  for i, model in ipairs(walking.MODELS) do
    local first, second =
      spawn { 10 * i, 0, 2 }, world:character { model = model, position = { 10 * i, 0, -2 } }
    second:drive { move = -AHEAD }
    hold(first, { move = AHEAD }, 1.5, function()
      t.less(0.25, first.position.z - second.position.z, model)
      t.near(first.position.y, 0, 1e-3)
    end)
    t.near(first.position:distance(second.position), 0.7, 0.05, model)
    first:drive {}
    second:drive {}
  end
end)

scenario(
  "a heavy body throws a simulated character, and does not move a kinematic one",
  function(world, spawn, model)
    support.floor(world, 0)
    local heavy = world:body {
      shape = nadir.box(2, 2, 2),
      position = { 0, 1, 3 },
      velocity = AHEAD * 10,
      mass = 700,
      friction = 0,
    }
    local character = spawn { 0, 0, 0 }
    world:run(0.3)
    if model == "kinematic" then
      t.near(character.position, { 0, 0, 0 }, 1e-4)
    else
      -- Momentum is shared between 700 kg and 70 kg, as in an inelastic collision.
      t.near(character.velocity.z, -10 * 700 / 770, 1.1)
    end
    t.less(1.3, heavy.position.z - character.position.z)
  end
)

scenario(
  "a dynamic slab of 50 t crushes a character, but never pushes it through the floor",
  SIMULATED,
  function(world, spawn)
    world:body { type = "static", shape = support.terrain(4, 5) }
    local slab = block(world, { -3, 4, -3 }, { 3, 5, 3 }, { type = "dynamic", mass = 50000 })
    local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
    hold(character, {}, 3, function()
      t.less(-1e-3, character.position.y)
    end)
    t.equal(crushes[1].by, slab)
  end
)

scenario("an explosion throws a simulated character", function(world, spawn, model)
  support.floor(world)
  local character = spawn { 0, 0, 0 }
  world:step()
  world:explode { position = { 0, 0.9, 1.35 }, radius = 5, impulse = 875 }
  world:run(0.1)
  -- The capsule's surface is 1 m from the blast, so it starts at 875 * (1 - 1/5) / 70 = 10 m/s, and
  -- has slowed a little since.
  t.near(character.velocity.z, model == "kinematic" and 0 or -9.3, 0.3)
end)

scenario(
  "a rope lifts a character off the ground, holds it still, and lets it swing",
  SIMULATED,
  function(world, spawn)
    support.floor(world)
    local hook =
      world:body { type = "kinematic", shape = nadir.sphere(0.1), position = { 0, 5.9, 0 } }
    local character = spawn { 0, 0, 0 }
    world:joint {
      type = "distance",
      a = hook,
      b = character,
      anchor = hook.position,
      anchor_b = character.body.position,
      min = 0,
      max = 5,
    }
    hook.velocity = { 0, 0.2, 0 }
    world:run(5)
    hook.velocity = { 0, 0, 0 }
    world:run(1)
    t.near(character.position, { 0, 1, 0 }, 0.02)
    t.near(character.velocity, { 0, 0, 0 }, 0.07)
    character:knockback { 5, 0, 0 }
    hold(character, {}, 0.4, function()
      t.near(character.body.position:distance(hook.position), 5, 0.03)
    end)
    t.less(1, character.position.x)
  end
)

scenario(
  "knockback waits for the next tick, adds up, and outlasts steering against it",
  function(world, spawn)
    support.floor(world)
    local character = spawn { 0, 0, 0 }
    world:step()
    character:knockback { 5, 0, 0 }
    character:knockback { 3, 0, 0 }
    t.near(character.velocity, { 0, 0, 0 }, 0)
    hold(character, { move = { -1, 0, 0 } }, 0.1)
    t.less(7, character.velocity.x)
    world:run(0.7)
    t.near(character.velocity.x, -6, 0.01)
    character:knockback { 0, 6, 0 }
    world:run(0.1)
    t.ok(not character.grounded and character.position.y > 0.4)
  end
)

scenario(
  "a character flies at fly_speed, hovers, collides, and falls when it stops flying",
  function(world, spawn)
    support.floor(world)
    block(world, { -50, 20, -50 }, { 50, 20.1, 50 })
    local character = spawn { 0, 0, 0 }
    hold(character, { fly = true, move = { 0, 0.6, -0.8 } }, 1)
    t.near(character.velocity, { 0, 6, -8 }, 1e-3)
    hold(character, { fly = true }, 0.5)
    local position = character.position
    world:run(1)
    t.near(character.position, position, 1e-6)
    hold(character, { fly = true, jump = true }, 3)
    -- The character's head is against the roof at 20 m.
    t.near(character.position.y, 18.2, 1e-3)
    hold(character, {}, 2)
    t.ok(character.grounded)
  end
)

scenario(
  "a character turns at 720 degrees a second toward `move`, or toward `face` if that is given",
  function(world, spawn)
    support.floor(world)
    local character = spawn { 0, 0, 0 }
    hold(character, { move = { 1, 0, 0 } }, 0.1)
    t.near(character.forward, { math.sin(math.rad(72)), 0, -math.cos(math.rad(72)) }, 1e-4)
    hold(character, { move = { 1, 0, 0 }, face = { -1, 0, 0 } }, 0.3)
    t.near(character.forward, { -1, 0, 0 }, 1e-4)
    t.near(character.up, { 0, 1, 0 }, 0)
  end
)

scenario(
  "force model: on the ground a push is braked at ground_acceleration, with no overshoot",
  FORCE,
  function(world, spawn)
    support.floor(world)
    local character = spawn { 0, 0, 0 }
    world:step()
    character.body:add_force({ 20, 0, 0 }, "velocity_change")
    world:run(0.2)
    -- Braking at a = 50 m/s^2 takes off 10 m/s in 0.2 s, and stops in a distance of v^2 / 2a.
    t.near(character.velocity.x, 10, 1e-3)
    hold(character, {}, 0.5, function()
      t.less(-1e-9, character.velocity.x)
    end)
    t.near(character.position.x, 20 * 20 / (2 * 50), 0.05)
  end
)

scenario(
  "force model: in the air only drag slows a character, and steering stops at its top speed",
  FORCE,
  function(world, spawn)
    local coasting, steered =
      spawn({ 0, 0, 0 }, { velocity = { 4, 0, 0 } }),
      spawn({ 0, 0, 9 }, { velocity = { 20, 0, 0 } })
    local slow = spawn { 0, 0, 20 }
    steered:drive { move = { 1, 0, 0 } }
    slow:drive { move = { 1, 0, 0 } }
    world:run(1)
    -- Drag is 0.35 per second. Gravity is the world's 9.81 m/s^2 plus an extra_gravity of 20 m/s^2.
    t.near(coasting.velocity.x, 4 * math.exp(-0.35), 1e-3)
    t.near(steered.velocity.x, 20 * math.exp(-0.35), 1e-3)
    t.near(slow.velocity.x, 6, 1e-3)
    t.near(coasting.velocity.y, -29.81 / 0.35 * (1 - math.exp(-0.35)), 1e-3)
    t.equal(world.gravity, { 0, -9.81, 0 })
  end
)

scenario(
  "force model: a jump leans halfway to the ground's normal, and cannot land during jump_cooldown",
  FORCE,
  function(world, spawn)
    local character = spawn(walking.slope(world, 30, 20) / 2)
    hold(character, { jump = true }, 0)
    -- The upward speed that gravity took in the first tick is added back, to get the jump's
    -- direction.
    local rising = (character.velocity.y + 29.81 / 0.35 * (1 - math.exp(-0.35 * world.dt)))
    t.near(character.velocity.z / rising, math.tan(math.rad(15)), 1e-3)

    -- A roof 5 cm above the head ends the jump at once, so only the cooldown delays the landing.
    block(world, { 95, -1, -5 }, { 105, 0, 5 })
    block(world, { 95, 1.85, -5 }, { 105, 2, 5 })
    local under_roof, start = spawn { 100, 0, 0 }, world.time
    hold(under_roof, { jump = true }, 1, function()
      return under_roof.grounded
    end)
    t.near(world.time - start, 0.2, 1.01 * world.dt)
  end
)
