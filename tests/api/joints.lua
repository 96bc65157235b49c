-- Joints, checked against closed-form mechanics.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, SPACE = nadir.vec3, support.SPACE
local cube, G, Y, Z = nadir.box(1, 1, 1), 9.81, vec3(0, 1, 0), vec3(0, 0, 1)

-- Runs the world, and returns the period of `measure()`: the mean time between its upward zero
-- crossings, each of which is interpolated within its tick.
local function period(world, seconds, measure)
  local crossings, last = {}, measure()
  world:run(seconds, function()
    local now = measure()
    crossings[#crossings + 1] = last < 0 and now >= 0 and world.time - world.dt * now / (now - last)
      or nil
    last = now
  end)
  return (crossings[#crossings] - crossings[1]) / (#crossings - 1)
end

for _, rate in ipairs { 30, 60, 240 } do
  for _, kind in ipairs { "ball", "hinge", "distance" } do
    t.scenario(
      ("a 2 m pendulum on a %s joint has the period 2 pi sqrt(l / g), at %d Hz"):format(kind, rate),
      { rate = rate },
      function(world)
        local pivot =
          world:body { type = "static", shape = nadir.sphere(0.1), position = { 0, 5, 0 } }
        local bob = world:body {
          shape = nadir.sphere(0.05),
          position = { 2 * math.sin(0.1), 5 - 2 * math.cos(0.1), 0 },
          angular_drag = 0,
        }
        world:joint { type = kind, a = pivot, b = bob, anchor = pivot.position, axis = Z }
        local expected = 2 * math.pi * math.sqrt(2 / G)
        t.near(
          period(world, 15, function()
            return bob.position.x
          end),
          expected,
          0.01 * expected
        )
        t.near(bob.position:distance(pivot.position), 2, 1e-3)
      end
    )
  end

  for _, length in ipairs { 0.1, 0.25, 0.5 } do
    for _, start in ipairs { "hanging", "horizontal" } do
      -- A chain that is released horizontally cracks like a whip, which stretches short links the
      -- most.
      local max_percent = start == "horizontal" and length == 0.1 and 4 or 2
      t.scenario(
        ("20 links of %g m and 1 kg, %s, with a 10 kg weight, stretch under %d%%, at %d Hz"):format(
          length,
          start,
          max_percent,
          rate
        ),
        { rate = rate },
        function(world)
          local along = (start == "horizontal" and vec3(1, 0, 0) or -Y) * length
          local joints, previous = {}, nil
          for i = 1, 21 do
            local link = world:body {
              shape = length == 0.25 and nadir.sphere(0.05) or nadir.capsule(length / 5, length),
              position = along * (i - 0.5),
              mass = i == 21 and 10 or 1,
              rotation = nadir.quat.axis_angle(Z, start == "horizontal" and math.pi / 2 or 0),
            }
            world:joint {
              type = "ball",
              a = previous or link,
              b = previous and link,
              anchor = along * (i - 1),
            }
            joints[i] = {
              a = previous,
              anchor_a = previous and previous:to_local(along * (i - 1)),
              b = link,
              anchor_b = link:to_local(along * (i - 1)),
            }
            previous = link
          end
          world:run(8, function()
            -- The stretch is the sum of the gaps between the two anchor points of each joint.
            local stretch = 0
            for _, joint in ipairs(joints) do
              local point_a = joint.a and joint.a:to_world(joint.anchor_a) or { 0, 0, 0 }
              stretch = stretch + joint.b:to_world(joint.anchor_b):distance(point_a)
            end
            t.less(100 * stretch / (20 * length), max_percent)
          end)
        end
      )
    end
  end
end

for _, kind in ipairs { "hinge", "fixed" } do
  t.scenario(("a long chain of %s joints, nudged, gains no energy"):format(kind), function(world)
    local link
    for i = 1, 20 do
      local above = link
      link =
        world:body { shape = nadir.box(0.1, 0.4, 0.1), position = { 0, 0.25 - i / 2, 0 }, mass = 1 }
      world:joint { type = kind, a = link, b = above, anchor = { 0, 0.5 - i / 2, 0 }, axis = Z }
    end
    link.velocity = { 0.3, 0, 0.4 }
    world:run(30, function()
      t.less(link.velocity:length(), 0.501)
    end)
  end)
end

t.scenario("a plank bridge carries a crate and falls asleep", function(world)
  local plank
  for i = 1, 20 do
    local before = plank
    plank =
      world:body { shape = nadir.box(0.45, 0.08, 1.5), position = { i / 2 - 0.25, 0, 0 }, mass = 5 }
    world:joint { type = "hinge", a = plank, b = before, anchor = { i / 2 - 0.5, 0, 0 }, axis = Z }
  end
  world:joint { type = "hinge", a = plank, anchor = { 10, 0, 0 }, axis = Z }
  local crate = world:body { shape = cube, position = { 5, 0.55, 0 }, mass = 100 }
  world:run(20)
  t.near(crate.position, { 5, 0, 0 }, 0.54)
  t.ok(not crate.awake)
end)

t.scenario("a body does not sleep while its joint is pulling it in", function(world)
  local weight = world:body { shape = cube, position = { 0, -20, 0 } }
  local rope = world:joint { type = "distance", a = weight, anchor = { 0, 0, 0 }, max = 20 }
  world:run(2)
  rope.max = 5
  world:run(5)
  t.near(weight.position, { 0, -5, 0 }, 0.01)
end)

t.scenario("welded bodies move as one, and a weld to the world bears their weight", function(world)
  local arm = world:body { shape = nadir.box(2, 0.2, 0.2), position = { 1, 0, 0 }, mass = 10 }
  local tip = world:body { shape = cube, position = { 2.5, 0, 0 }, mass = 20 }
  local root = world:joint { type = "fixed", a = arm, anchor = { 0, 0, 0 }, name = "root" }
  world:joint { type = "fixed", a = arm, b = tip }
  world:run(3)
  t.near(tip.position, { 2.5, 0, 0 }, 0.01)
  t.near(root.force, 30 * G, 3)
  -- The weld holds 10 kg at a lever arm of 1 m, and 20 kg at 2.5 m.
  t.near(root.torque, (10 + 20 * 2.5) * G, 6)
  t.equal({ world:find "root", root.a, root.b, tip.awake }, { root, arm, nil, false })
  root:destroy()
  world:run(1)
  t.near(tip.velocity, { 0, -G, 0 }, 0.05)
end)

t.scenario(
  "a hinge's motor is limited by its torque, and stops at the limits",
  SPACE,
  function(world)
    local door = world:body {
      shape = nadir.box(1, 2, 0.1),
      position = { 0.5, 0, 0 },
      mass = 30,
      angular_drag = 0,
    }
    local hinge = world:joint {
      type = "hinge",
      a = door,
      anchor = { 0, 0, 0 },
      axis = Y,
      motor_speed = 1,
      motor_force = 10.025,
      min = -0.5,
      max = 2,
    }
    -- The door's moment of inertia about the hinge is 30 (1/3 + 0.01/12) = 10.025, so the motor
    -- accelerates it at 1 rad/s^2.
    world:run(0.5)
    t.near(hinge.speed, 0.5, 0.005)
    world:run(1)
    t.near(door.angular_velocity, Y, 0.005)
    world:run(3)
    t.near(hinge.position, 2, 0.002)
    t.near(door.position, { 0.5 * math.cos(2), 0, -0.5 * math.sin(2) }, 0.002)
    hinge.motor_speed = -3
    world:run(5)
    t.near(hinge.position, -0.5, 0.002)
    hinge.min, hinge.max = nil, nil
    world:run(5)
    t.near(hinge.speed, -3, 0.005)
  end
)

t.scenario(
  "a spring has the frequency asked for, on a hinge, a slider and a distance joint",
  SPACE,
  function(world)
    for _, kind in ipairs { "hinge", "slider", "distance" } do
      local body = world:body {
        shape = cube,
        position = { 2, 0, 0 },
        velocity = { 0.5, 0, 0.5 },
        angular_drag = 0,
      }
      local joint = world:joint {
        type = kind,
        a = body,
        anchor = { 0, 0, 0 },
        axis = kind == "hinge" and Y or Z,
        spring_frequency = 1.5,
        spring_damping = 0,
      }
      body.velocity = kind == "distance" and vec3(0.5, 0, 0) or body.velocity
      t.near(
        period(world, 4, function()
          return joint.position - joint.spring_target
        end),
        1 / 1.5,
        0.01,
        kind
      )
      body:destroy()
      t.ok(not joint.valid)
    end
  end
)

t.scenario("a slider moves only along its axis, as far as its limit", function(world)
  local axis = vec3(3, -4, 0) / 5
  local cart = world:body { shape = cube, angular_velocity = { 1, 1, 1 } }
  local slider = world:joint { type = "slider", a = cart, axis = axis, max = 6 }
  world:run(1)
  -- The part of gravity along the axis is 4/5.
  t.near(cart.velocity, axis * G * 0.8, 0.01)
  world:run(2)
  t.near(cart.position, axis * 6, 0.002)
  t.near(cart.up, Y, 1e-3)
  t.near(slider.position, 6, 0.002)
end)

t.scenario(
  "a rope is slack until it is taut, and a ball joint keeps within its cone",
  function(world)
    local weight = world:body { shape = cube, position = { 0, -1, 0 } }
    world:joint { type = "distance", a = weight, anchor = { 0, 0, 0 }, max = 4 }
    local mast = world:body {
      shape = nadir.capsule(0.1, 2),
      position = { 9, 1, 0 },
      velocity = { 0.3, 0, 0.4 },
    }
    world:joint { type = "ball", a = mast, anchor = { 9, 0, 0 }, axis = Y, max = 0.5 }
    world:run(0.5)
    t.near(weight.velocity.y, -G / 2, 0.01)
    world:run(3)
    t.near(weight.position, { 0, -4, 0 }, 0.002)
    t.near(math.acos(mast.up.y), 0.5, 0.01)
  end
)

t.scenario("a joint breaks at break_force, and raises joint_broke once", function(world)
  local weight = world:body { shape = cube, position = { 0, -1, 0 }, mass = 10 }
  local joint = world:joint { type = "ball", a = weight, anchor = { 0, 0, 0 }, break_force = 200 }
  local broken = {}
  world:on("joint_broke", function(event)
    broken[#broken + 1] = event
  end)
  local pull = 0
  world:run(10, function()
    pull = joint.valid and pull + 0.5 or pull
    weight:add_force { 0, -pull, 0 }
  end)
  -- The joint also carries the body's weight.
  t.near(pull, 200 - 10 * G, 2)
  t.equal(broken, { { type = "joint_broke", joint = joint, a = weight } })
  t.less(weight.position.y, -10)
end)

t.scenario(
  "joined bodies collide only if `collide` is set, and wake together",
  SPACE,
  function(world)
    local a, b = world:body { shape = cube }, world:body { shape = cube, position = { 0.5, 0, 0 } }
    local joint = world:joint { type = "slider", a = a, b = b, axis = { 1, 0, 0 } }
    world:run(2)
    t.equal({ joint.position, a.awake }, { 0, false })
    joint.collide = true
    world:run(2)
    t.less(0.49, joint.position)
    a:add_force({ 0, 2, 0 }, "velocity_change")
    t.ok(b.awake)
  end
)

t.scenario("a joint's fields are checked", function(world)
  local body, foreign_body = world:body { shape = cube }, nadir.world():body { shape = cube }
  for text, fields in pairs {
    ["joined to itself"] = { type = "ball", b = body },
    ["did you mean 'hinge'"] = { type = "hinged" },
    ["needs an axis"] = { type = "hinge" },
    ["axis is zero"] = { type = "slider", axis = { 0, 0, 0 } },
    ["another world"] = { type = "fixed", b = foreign_body },
    ["upper limit must be from 1"] = { type = "hinge", axis = Y, min = 1, max = 0 },
    ["needs motor_force"] = { type = "hinge", axis = Y, motor_speed = 1 },
    ["has no limits"] = { type = "fixed", max = 1 },
    ["only a distance joint has a length"] = { type = "ball", length = 1 },
  } do
    fields.a = body
    support.refuses(text, function()
      world:joint(fields)
    end)
  end
  t.equal(world:joints(), {})
end)
