-- Continuous collision detection: bodies that are fast, thin or under a heavy load do not tunnel
-- through others, and gain no energy.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, SPACE, G = nadir.vec3, support.SPACE, 9.81
local WALLS = { nadir.box(0.01, 20, 20), support.box_mesh(0.01, 20, 20) }

for _, rate in ipairs { 30, 60, 240 } do
  local space = { gravity = { 0, 0, 0 }, rate = rate }
  for _, wall in ipairs(WALLS) do
    t.scenario(
      ("5 cm balls at 300 m/s and spinning planks never tunnel through a 1 cm %s, at %d Hz"):format(
        wall.kind,
        rate
      ),
      space,
      function(world)
        local barrier = world:body { type = "static", shape = wall }
        for i = 1, 160 do
          barrier.type = i <= 80 and "static" or "kinematic"
          local plank = i % 2 == 0
          local body = world:body {
            shape = plank and nadir.box(2, 0.05, 0.2) or nadir.sphere(0.025),
            position = { -1.1 - 4 * math.random(), 0, 0 },
            rotation = support.random_rotation(),
            velocity = vec3(1, 0.2 * math.random(), 0) * (plank and 10 + 90 * math.random() or 300),
            angular_velocity = support.random_rotation() * vec3(0, 0, 100),
            restitution = i % 3 / 3,
          }
          -- A body may pass the wall only around its edge. One that nears the edge is stopped.
          world:run(0.5, function()
            t.ok(
              body.position.x < 0
                or math.max(math.abs(body.position.y), math.abs(body.position.z)) > 9,
              body.shape.kind .. " " .. i
            )
            body.velocity = math.abs(body.position.y) + math.abs(body.position.z) > 7
                and { 0, 0, 0 }
              or body.velocity
          end)
          body:destroy()
        end
      end
    )
  end

  t.scenario(
    ("bouncing rods gain no energy, at %d Hz"):format(rate),
    { rate = rate },
    function(world)
      support.floor(world)
      for i = 1, 100 do
        local rod = world:body {
          shape = nadir.box(0.1, 2, 0.1),
          position = { 0, 3, 0 },
          rotation = support.random_rotation(),
          restitution = 0.5 + i % 5 / 10,
        }
        world:run(4, function()
          -- Energies are for each kilogram. The rod's moments of inertia are (4.01, 0.02, 4.01) /
          -- 12. The total may exceed that of the 3 m drop by at most 10%.
          local spin = rod.rotation:inverse() * rod.angular_velocity
          local rotational_energy = (spin * vec3(4.01, 0.02, 4.01)):dot(spin) / 24
          t.less(
            G * rod.position.y + rod.velocity:dot(rod.velocity) / 2 + rotational_energy,
            1.1 * G * 3,
            "rod " .. i
          )
        end)
        rod:destroy()
      end
    end
  )
end

t.scenario(
  "a plank that spins in place is stopped by a thin post in its way",
  SPACE,
  function(world)
    world:body { type = "static", shape = nadir.box(0.02, 2, 0.02), position = { 0, 0, -0.8 } }
    local plank = world:body {
      shape = nadir.box(2, 0.2, 0.05),
      angular_velocity = { 0, 150, 0 },
      lock_position = true,
      lock_rotation = "xz",
    }
    world:run(0.5, function()
      t.less(0, plank.right.x, "within a quarter turn")
    end)
    t.less(plank.angular_velocity.y, 1)
  end
)

t.scenario("a bullet that glances off a wall hits a thin dynamic plate", SPACE, function(world)
  world:body { type = "static", shape = WALLS[1], friction = 0 }
  local plate =
    world:body { shape = nadir.box(0.4, 0.01, 2), position = { -0.21, 1.6, 0 }, mass = 1 }
  local bullet = world:body {
    shape = nadir.sphere(0.02),
    position = { -0.2, 0, 0 },
    velocity = { 200, 200, 0 },
    mass = 1,
    friction = 0,
    bullet = true,
  }
  world:step(3)
  t.less(10, plate.velocity.y)
  t.less(bullet.velocity.y, 190)
end)

t.scenario("small fast balls never pass through a valley", function(world)
  world:body { type = "static", shape = support.terrain(2, 20, math.abs) }
  for i = 1, 200 do
    local ball = world:body {
      shape = nadir.sphere(0.05),
      position = { i / 100 - 1, 3, 0 },
      velocity = { 0, -40 - i % 3 * 60, 0 },
    }
    world:run(0.2)
    -- The valley's surface is y = |x|.
    t.less(math.abs(ball.position.x), ball.position.y, "ball " .. i)
    ball:destroy()
  end
end)

t.scenario("thin bodies stay on top of a mesh, whether dropped or pressed", function(world)
  world:body { type = "static", shape = support.terrain(1, 100) }
  world:body { shape = nadir.box(0.5, 0.02, 0.5), position = { 0, 0.01, -5 }, mass = 2 }
  world:body { shape = nadir.box(0.5, 0.5, 0.5), position = { 0, 0.27, -5 }, mass = 300 }
  for i = 1, 200 do
    world:body {
      shape = nadir.box(0.025, 0.002, 0.025),
      position = { i % 15, 1 + math.random(), i // 15 },
      rotation = support.random_rotation(),
    }
  end
  world:run(4)
  for _, body in ipairs(world:bodies()) do
    t.less(-0.02, body.position.y)
  end
end)
