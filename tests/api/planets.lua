-- Characters in gravity fields and on planets, for each model at 30 to 240 Hz, with and without
-- `stick_to_surface`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local walking = require "walking"

local vec3, quat = nadir.vec3, nadir.quat
local hold, AHEAD = walking.hold, walking.AHEAD
local SPACE = { gravity = { 0, 0, 0 } }

local function degrees_between(a, b)
  return math.deg(math.atan(a:cross(b):length(), a:dot(b)))
end

-- Runs a character straight ahead until it has gone once around `center`. Checks that it stays
-- grounded and on one planet. Calls `each`, if given, after each tick.
local function lap(character, center, controls, each)
  local world, turned = character.world, 0
  local changes = walking.record(world, "planet_changed")
  world:step()
  while turned < 360 do
    local before = character.position - center
    controls.move = character.forward
    hold(character, controls, 0)
    turned = turned + degrees_between(before, character.position - center)
    t.ok(character.grounded, character.position)
    t.less(world.time, 120, "stuck")
    if each then
      each()
    end
  end
  t.equal(#changes, 0)
end

for _, stick in ipairs { false, true } do
  local function scenario(name, fn)
    walking.scenario(
      name .. (stick and ", with stick_to_surface" or ""),
      SPACE,
      function(world, spawn)
        fn(world, function(position, rotation)
          return spawn(position, { stick_to_surface = stick, rotation = rotation })
        end)
      end
    )
  end

  scenario("a character runs over both poles of a 10 m planet", function(world, spawn)
    require "planets.sphere"(world)
    local character, lowest = spawn { 0, 10, 0 }, 0
    lap(character, vec3(0, 0, 0), {}, function()
      t.near(character.position:length(), 10, 1e-3)
      t.less(degrees_between(character.up, character.position), 0.1)
      t.near(character.position.x, 0, 1e-4)
      lowest = math.min(lowest, character.position.y)
    end)
    t.near(lowest, -10, 0.01)
    -- The centre of the capsule's round base travels at 6 m/s, one radius (0.35 m) above the
    -- ground.
    t.near(world.time, 2 * math.pi * 10.35 / 6, 0.2)
  end)

  scenario("a character runs around the capsule planet, over its caps", function(world, spawn)
    require "planets.capsule"(world, { rotation = quat.axis_angle({ 1, 0, 0 }, math.pi / 2) })
    local character, farthest = spawn { 0, 5, 0 }, 0
    lap(character, vec3(0, 0, 0), { sprint = true }, function()
      farthest = math.max(farthest, math.abs(character.position.z))
    end)
    t.near(farthest, 12, 0.02)
  end)

  scenario(
    "a character runs around the cube planet, over round edges, sharp edges and corners",
    function(world, spawn)
      for i, rounding in ipairs { 1.5, 0 } do
        local center = vec3(100 * i, 0, 0)
        require "planets.cube"(world, { position = center, rounding = rounding })
        for _, heading in ipairs { 0, math.pi / 4, 0.3 } do
          local character = spawn(center + { 0, 7, 0 }, quat.axis_angle({ 0, 1, 0 }, heading))
          lap(character, center, { sprint = heading > 0 })
          character:destroy()
        end
      end
    end
  )

  scenario(
    "a character runs around the disc, the bumpy planet, and the torus's tube and ring",
    function(world, spawn)
      require "planets.disc"(world)
      lap(spawn { 1, 1.5, 0 }, vec3(1, 0, 0), {})
      require "planets.bumpy"(world, { position = { 0, 100, 0 } })
      local character = spawn { 0, 111, 0 }
      world:run(1)
      lap(character, vec3(0, 100, 0), {})
      require "planets.torus"(world, { position = { 100, 0, 0 } })
      lap(spawn { 100, 4, 12 }, vec3(100, 0, 12), {})
      lap(
        spawn({ 116, 0, 0 }, quat.axis_angle(AHEAD, math.pi / 2)),
        vec3(100, 0, 0),
        { sprint = true }
      )
    end
  )

  scenario(
    "a jump between two planets changes planet once, smoothly, and lands feet first",
    function(world, spawn)
      require "planets.sphere"(world)
      local other, ground = require "planets.sphere"(world, { position = { 0, 19, 0 }, radius = 5 })
      local character, changes = spawn { 0, 10, 0 }, walking.record(world, "planet_changed")
      local middle, up = character.body.position, character.up
      -- The body must never jump in position. In the air it turns at no more than align_speed_deg,
      -- which is 360 degrees a second. The tick in which it lands has looser limits.
      t.ok(hold(character, { jump = true }, 3, function()
        t.less(
          character.body.position:distance(middle),
          (character.grounded and 24 or 10.1) * world.dt
        )
        t.less(degrees_between(character.up, up), (character.grounded and 4 or 1) * 361 * world.dt)
        middle, up = character.body.position, character.up
        return character.grounded
      end))
      t.less(degrees_between(character.up, vec3(0, -1, 0)), 2)
      t.near(character.position, { 0, 14, 0 }, 0.1)
      t.equal(
        { #changes, changes[1].character, character.planet, character.ground },
        { 1, character, other, ground }
      )
    end
  )

  scenario("a character stands still on a planet that spins and orbits", function(world, spawn)
    local _, ground =
      require "planets.sphere"(world, { position = { 40, 0, 0 }, type = "kinematic" })
    local character = spawn({ 46, 8, 0 }, quat.between({ 0, 1, 0 }, { 6, 8, 0 }))
    local heading = character.forward
    world:run(30, function()
      local time = world.time + world.dt
      ground:move_to(
        quat.axis_angle({ 0, 1, 0 }, 0.3 * time) * { 40, 0, 0 },
        quat.axis_angle({ 1, 2, 3 }, 0.5 * time)
      )
    end)
    t.near(ground:to_local(character.position), { 6, 8, 0 }, 0.005)
    t.near(ground.rotation:inverse() * character.forward, heading, 0.01)
  end)

  scenario("running up a quarter pipe to vertical needs stick_to_surface", function(world, spawn)
    world.gravity = { 0, -9.81, 0 }
    support.floor(world)
    world:body { type = "static", shape = nadir.quarter_pipe { radius = 5, width = 4 } }
    walking.block(world, { -2, 5, -5.3 }, { 2, 12, -5 })
    local character, highest = spawn { 0, 0, 3 }, 0
    world:run(2.6, function()
      character:drive { move = character.forward }
      highest = math.max(highest, character.position.y)
    end)
    if not stick then
      -- The pipe reaches the slope limit of 45 degrees at a height of r (1 - cos 45).
      t.less(highest, 5 * (1 - math.cos(math.rad(45))) + 0.3)
      t.near(character.up, { 0, 1, 0 }, 1e-6)
      return
    end
    t.near(character.up, { 0, 0, 1 }, 1e-4)
    t.near(character.velocity, { 0, 6, 0 }, 0.01)
    hold(character, {}, 0.2)
    local position = character.position
    world:run(2)
    t.near(character.position, position, 1e-4, "the character stands on the wall")
    t.ok(
      hold(character, { move = { 0, 1, 0 } }, 1, function()
        return not character.grounded
      end),
      "the top of the wall is a ledge"
    )
  end)
end

walking.scenario(
  "with stick_to_surface a character runs around a loop, but is stopped by a sharp corner",
  function(world, spawn)
    support.floor(world)
    world:body { type = "static", shape = nadir.loop { radius = 5, width = 6, shift = 6.2 } }
    walking.block(world, { -20, 0, -21 }, { 20, 9, -20 })
    local character, lowest_up = spawn({ 0, 0, 2 }, { stick_to_surface = true }), 1
    world:run(12, function()
      -- The loop's exit is to the right of its entrance, so the character steers sideways to
      -- follow.
      local side = character.position.z < 0 and character.up.z > 0 and 0
        or character.up.z < 0 and 0.35
        or 0.2
      character:drive { move = character.up:cross { 1, 0, 0 } + { side, 0, 0 } }
      lowest_up = math.min(lowest_up, character.up.y)
      t.ok(character.grounded or world.tick == 0, character.position)
    end)
    t.less(lowest_up, -0.99)
    t.near(character.position.z, -19.65, 1e-3)
    t.near(character.up, { 0, 1, 0 }, 1e-5)
  end
)

walking.scenario(
  "one spherical field, or six uniform ones that overlap, take a character around a plain cube",
  SPACE,
  function(world, spawn)
    for i = 1, 2 do
      local center, planet = vec3(100 * i, 0, 0), world:planet {}
      world:body {
        type = "static",
        shape = nadir.box(10, 10, 10),
        position = center,
        planet = planet,
      }
      for face = 0, i == 1 and 0 or 5 do
        local rotation = quat.axis_angle({ 1, 1, 1 }, face * 2 * math.pi / 3)
          * quat.axis_angle({ 1, 0, 0 }, face % 2 * math.pi)
        world:field {
          kind = i == 1 and "spherical" or "uniform",
          volume = nadir.box(30, 30, 30),
          position = center,
          rotation = rotation,
          planet = planet,
        }
      end
      -- `progress` becomes 1 when the character is under the cube, and 2 when it is back on top.
      local character, changes, progress =
        spawn(center + { 0, 5, 0 }), walking.record(world, "planet_changed"), 0
      world:run(12, function()
        local outward = character.body.position - center
        character:drive { move = character.up:cross { 1, 0, 0 } }
        progress = math.max(
          progress,
          outward.z > 0 and outward.y > 5 and progress > 0 and 2 or outward.y < -5 and 1 or 0
        )
      end)
      t.equal({ progress, #changes }, { 2, 0 }, i)
      character:destroy()
    end
  end
)

walking.scenario(
  "a character walks across the balls and bridges of the cluster planet",
  SPACE,
  function(world, spawn)
    require "planets.cluster"(world)
    local character, changes, goal =
      spawn { 0, 6, 0 }, walking.record(world, "planet_changed"), vec3(18, 9, 0)
    t.ok(
      hold(character, {}, 15, function()
        character:drive { move = character.up:cross(AHEAD) * -1 }
        return character.position:distance(goal) < 1
      end),
      character.position
    )
    t.equal(#changes, 0)
  end
)

walking.scenario(
  "a jump reaches jump_height at 9.81 m/s^2, and twice that in half the gravity",
  SPACE,
  function(world, spawn, model)
    for i, strength in ipairs { 9.81, 9.81 / 2 } do
      require "planets.sphere"(world, { position = { 100 * i, 0, 0 }, strength = strength })
      t.near(
        walking.jump(spawn { 100 * i, 10, 0 }),
        1.5 * i,
        model == "force" and i == 2 and 0.25 or 0.01
      )
    end
  end
)

walking.scenario(
  "a character that falls in a field aligns with the slope below, unless that is too steep",
  SPACE,
  function(world, spawn)
    world:field { kind = "uniform", volume = nadir.box(200, 200, 200) }
    for _, degrees in ipairs { 30, 60 } do
      local start = world:snapshot()
      walking.slope(world, degrees, 20)
      local character = spawn { 0, 40, -4 }
      world:run(0.5)
      t.near(
        character.up,
        quat.axis_angle({ 1, 0, 0 }, degrees < 45 and math.rad(degrees) or 0) * { 0, 1, 0 },
        1e-4
      )
      t.near(character.body.position * { 1, 0, 1 }, { 0, 0, -4 }, 1e-4, "a straight fall")
      world:restore(start)
    end
  end
)

walking.scenario("a character walks inside a hollow world", SPACE, function(world, spawn)
  for i = 1, 48 do
    local rotation = quat.axis_angle({ 1, 0, 0 }, i * math.pi / 24)
    world:body {
      type = "static",
      shape = nadir.box(4, 1, 2),
      position = rotation * { 0, -10.5, 0 },
      rotation = rotation,
    }
  end
  world:field { kind = "spherical", volume = nadir.sphere(12), outward = true }
  lap(spawn { 0, -10, 0 }, vec3(0, 0, 0), {})
end)

walking.scenario(
  "in space a character coasts, ignores its controls, and raises lost_in_space once",
  SPACE,
  function(world, spawn)
    local character, losses =
      spawn({ 0, 0, 0 }, { velocity = { 3, 60, 0 } }), walking.record(world, "lost_in_space")
    hold(character, { move = AHEAD, jump = true }, 5)
    t.near(character.position, { 15, 300, 0 }, 0.01)
    t.equal(
      { #losses, losses[1].body, losses[1].character, character.planet },
      { 1, character.body, character }
    )
  end
)

walking.scenario(
  "a character spawned on a planet with the wrong rotation stands up without moving its feet",
  SPACE,
  function(world, spawn)
    require "planets.sphere"(world)
    for _, position in ipairs { vec3(0, -10, 0), vec3(10, 0, 0), vec3(0, -6, 8) } do
      local character = spawn(position)
      world:step()
      t.ok(character.grounded)
      t.near(character.position, position, 0.02)
    end
  end
)

walking.scenario(
  "a character that turns over in a narrow shaft is not crushed",
  function(world, spawn)
    support.floor(world)
    for quarter = 0, 3 do
      local rotation = quat.axis_angle({ 0, 1, 0 }, quarter * math.pi / 2)
      world:body {
        type = "static",
        shape = nadir.box(1, 9, 3),
        position = rotation * { 0.95, 4, 0 },
        rotation = rotation,
      }
    end
    walking.block(world, { -1, 6, -1 }, { 1, 7, 1 })
    local character, crushes = spawn { 0, 0, 0 }, walking.record(world, "crushed")
    world:run(0.2)
    world.gravity = { 0, 9.81, 0 }
    world:run(3)
    t.equal({ #crushes, character.grounded }, { 0, true })
    t.near(character.position.y, 6, 1e-3)
  end
)

walking.scenario(
  "a character that falls through the centre of a field with no ground gains no energy",
  SPACE,
  function(world, spawn)
    world:field { kind = "spherical", volume = nadir.sphere(50) }
    local character = spawn { 0, 5, 0 }
    hold(character, {}, 30, function()
      t.less(character.body.position:length(), 7)
    end)
  end
)

t.scenario("crates and barrels come to rest on round planets, and sleep", function()
  for _, rate in ipairs { 30, 60, 240 } do
    for _, radius in ipairs { 10, 100 } do
      local world, bodies = nadir.world { gravity = { 0, 0, 0 }, rate = rate }, {}
      require "planets.sphere"(world, { radius = radius })
      for i, shape in ipairs { nadir.box(1, 1, 1), nadir.cylinder(0.5, 1), nadir.box(2, 1, 0.7) } do
        local rotation = quat.axis_angle({ 1, 0, 1 }, i * 2)
        local tilt = quat.axis_angle({ 1, 0, 0 }, 0.01 * i * i)
        bodies[i] = world:body {
          shape = shape,
          position = rotation * { 0, radius + 0.6, 0 },
          rotation = rotation * tilt,
        }
      end
      world:run(10)
      for i, body in ipairs(bodies) do
        t.equal(body.awake, false, ("%d on %d m at %d Hz"):format(i, radius, rate))
      end
    end
  end
end)
