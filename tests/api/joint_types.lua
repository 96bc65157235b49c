-- Springs, friction, whole turns, and the ball, six_dof and wheel joints, checked against
-- closed-form mechanics.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat
local G, X, Y, Z = 9.81, vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local RATES = { rates = { 30, 60, 120, 240 } }
local SPACE = { rates = RATES.rates, gravity = { 0, 0, 0 } }
local SLANT = vec3(1, 2, 2) / 3

-- Adds a ball of 10 kg whose moment of inertia is 1 kg m^2.
local function ball(world, spin, position)
  return world:body {
    shape = nadir.sphere(0.5),
    mass = 10,
    position = position,
    angular_velocity = spin,
    angular_drag = 0,
  }
end

local function assert_turned(actual, expected, tolerance)
  t.near(actual * X, expected * X, tolerance)
  t.near(actual * Y, expected * Y, tolerance)
end

-- Hinges.

t.cases(
  "a sprung hinge rests at a target of degrees",
  { 160, 175, 180, -180, 200 },
  SPACE,
  function(world, degrees)
    local bar = world:body { shape = nadir.box(2, 0.2, 0.2) }
    local hinge = world:joint {
      type = "hinge",
      a = bar,
      axis = Y,
      spring_frequency = 2,
      spring_damping = 0.5,
      spring_target = math.rad(degrees),
    }
    world:run(4)
    t.near(hinge.speed, 0, 0.01)
    t.near(math.abs(hinge.angle), math.rad(math.min(math.abs(degrees), 360 - degrees)), 0.01)
  end
)

t.scenario("a sprung hinge takes the short way across a half turn", SPACE, function(world)
  local hinge = world:joint {
    type = "hinge",
    a = ball(world),
    axis = Y,
    spring_frequency = 2,
    spring_target = 3,
  }
  world:run(3)
  hinge.spring_target = -3
  world:run(3)
  t.near(hinge.angle, 2 * math.pi - 3, 0.01)
  t.near(hinge.position, -3, 0.01)
end)

t.scenario("a hinge counts whole turns, and can be limited to several", SPACE, function(world)
  local free = world:joint { type = "hinge", a = ball(world, Y * 200), axis = Y }
  local reel = world:joint {
    type = "hinge",
    a = ball(world, nil, X * 3),
    axis = Y,
    min = -10,
    max = 20,
    motor_speed = 15,
    motor_force = 1e9,
  }
  world:run(2)
  t.near(free.angle, 400, 0.05)
  t.near(free.position, 400 - 64 * 2 * math.pi, 0.05)
  t.near(reel.position, 20, 1e-3)
  local snapshot, hash = world:snapshot(), world:hash()
  reel.motor_speed = -15
  world:run(3)
  t.near(reel.position, -10, 1e-3)
  world:restore(snapshot)
  t.near(reel.angle, 20, 1e-3)
  t.equal(world:hash(), hash)
  -- With limits, the spring winds through every turn.
  reel.motor_force, reel.spring_frequency, reel.spring_target = 0, 2, 7
  world:run(3)
  t.near(reel.position, 7, 0.01)
end)

-- Springs and friction.

t.cases(
  "a spring in N/m sags by m g / k, as a",
  { "slider", "distance", "wheel" },
  RATES,
  function(world, kind)
    -- A light hook between the spring and its load makes no difference.
    local hook = world:body { shape = nadir.sphere(0.1), mass = 1, position = -Y }
    local load = world:body { shape = nadir.box(1, 1, 1), mass = 999, position = Y * -2 }
    world:joint { type = "fixed", a = hook, b = load }
    world:joint {
      type = kind,
      a = hook,
      anchor = { 0, 0, 0 },
      axis = kind == "wheel" and X or Y,
      spring_stiffness = 50000,
      spring_damper = 14000,
    }
    world:run(3)
    t.near(load.position.y, -2 - 1000 * G / 50000, 0.002)
  end
)

t.cases(
  "a spring per radian swings at sqrt(k / I), as a",
  { "hinge", "ball" },
  SPACE,
  function(world, kind)
    local body = ball(world, SLANT)
    world:joint {
      type = kind,
      a = body,
      axis = kind == "hinge" and SLANT or Y,
      spring_stiffness = math.pi ^ 2,
    }
    world:run(0.5)
    assert_turned(body.rotation, quat.axis_angle(SLANT, 1 / math.pi), 0.005)
    world:run(0.5)
    t.near(body.angular_velocity, -SLANT, 0.025)
  end
)

t.scenario("a damper alone slows a slider as exp(-c t / m)", SPACE, function(world)
  local body = ball(world)
  world:joint { type = "slider", a = body, axis = X, spring_damper = 10 }
  body.velocity = X
  world:run(1)
  t.near(body.velocity.x, math.exp(-1), 0.002)
end)

t.cases(
  "friction slows a spin evenly, and stops it, in a",
  { "hinge", "ball" },
  SPACE,
  function(world, kind)
    local body = ball(world, SLANT * 4)
    local joint =
      world:joint { type = kind, a = body, axis = kind == "hinge" and SLANT or Y, friction = 2 }
    world:run(1)
    t.near(body.angular_velocity, SLANT * 2, 0.01)
    t.near(joint.torque, 2, 0.01)
    world:run(1.1)
    t.near(body.angular_velocity, { 0, 0, 0 }, 1e-3)
    for torque, speed in pairs { [1.9] = 0, [2.5] = 0.5 } do
      body.angular_velocity = { 0, 0, 0 }
      world:run(1, function()
        body:add_torque(SLANT * torque)
      end)
      t.near(body.angular_velocity, SLANT * speed, 0.02, torque .. " N m")
    end
  end
)

-- The beads' friction is strong for their inertia, and the rods' is weak. The two are solved apart.
local ARMS = {
  { name = "beads", shape = nadir.sphere(0.05) },
  { name = "rods", shape = nadir.box(1, 0.8, 0.8) },
}

t.cases("ball joints' friction holds out an arm of", ARMS, RATES, function(world, case)
  local link, joints = nil, {}
  for i = 1, 2 do
    local before = link
    link =
      world:body { shape = case.shape, position = X * (i - 0.5), mass = 1, gravity_scale = 0.2 }
    -- Each joint has a fifth more friction than the weight beyond it needs.
    local friction = 1.2 * 0.2 * 9.81 * (3 - i) ^ 2 / 2
    joints[i] =
      world:joint { type = "ball", a = link, b = before, anchor = X * (i - 1), friction = friction }
  end
  world:run(5)
  t.near(link.position, X * 1.5, 0.015)
  t.ok(not link.awake)
  joints[1].friction = joints[1].friction / 2
  world:run(3)
  t.less(link.position.y, -0.75)
end)

-- Ball joints.

t.scenario(
  "a ball joint keeps within its twist limits and its cone together",
  SPACE,
  function(world)
    local body = ball(world)
    local joint = world:joint {
      type = "ball",
      a = body,
      axis = Y,
      max = 0.6,
      twist_min = -0.2,
      twist_max = 0.9,
    }
    for sign, twist in pairs { [1] = 0.9, [-1] = -0.2 } do
      body.angular_drag = 5
      world:run(3, function()
        body:add_torque(body.up * (20 * sign) + Y:cross(body.up + X * 0.01):normalized() * 30)
        t.less(joint.position, 0.61)
        t.near(joint.angle, 0.35, 0.56)
      end)
      t.near(joint.angle, twist, 0.01)
      t.near(joint.position, 0.6, 0.01)
    end
  end
)

t.scenario("a ball joint's cone can be off the pose in which it is made", SPACE, function(world)
  local body, center = ball(world, Z), quat.axis_angle(Z, 0.5) * Y
  local joint = world:joint { type = "ball", a = body, axis = Y, cone_axis = center, max = 0.6 }
  t.near({ joint.position, joint.angle, joint.rotation.w }, { 0.5, 0, 1 }, 1e-5)
  for spin, angle in pairs { [1] = 1.1, [-1] = -0.1 } do
    body.angular_velocity = Z * spin
    world:run(2)
    assert_turned(body.rotation, quat.axis_angle(Z, angle), 0.002)
  end
end)

local DRIVES = {
  { name = "frequency", spring_frequency = 3 },
  { name = "stiffness", spring_stiffness = 400, spring_damper = 40 },
  { name = "motor", motor_force = 50 },
}

t.cases("a ball joint reaches its target rotation, by its", DRIVES, SPACE, function(world, drive)
  local tilt, target = quat.axis_angle(Z, 1), quat.axis_angle(SLANT, 2.5)
  local base = world:body { type = "static", shape = nadir.sphere(0.1), rotation = tilt }
  local limb = world:body { shape = nadir.capsule(0.1, 0.6), position = Y * 0.4, mass = 5 }
  local joint = world:joint { type = "ball", a = base, b = limb, anchor = { 0, 0, 0 }, axis = X }
  for field, value in pairs(drive) do
    if field ~= "name" then
      joint[field] = value
    end
  end
  joint.target_rotation = target
  world:run(3)
  assert_turned(joint.rotation, target, 0.01)
  -- The target is in the axes of the base.
  assert_turned(limb.rotation, tilt * target * tilt:inverse(), 0.01)
  t.near(limb.angular_velocity, { 0, 0, 0 }, 0.01)
end)

t.scenario("a ball joint's motor keeps to its speed and its torque", SPACE, function(world)
  local body = ball(world)
  world:joint {
    type = "ball",
    a = body,
    target_rotation = quat.axis_angle(SLANT, 3),
    motor_force = 2,
    motor_speed = 1.5,
  }
  world:run(0.5)
  t.near(body.angular_velocity, SLANT, 0.02)
  world:run(1)
  t.near(body.angular_velocity, SLANT * 1.5, 0.01)
end)

-- six_dof joints.

local AXES = { x = X, y = Y, z = Z }

t.scenario("a six_dof joint allows just the axes that are free", SPACE, function(world)
  local frame = quat.axis_angle(SLANT, 1)
  for name, axis in pairs(AXES) do
    for _, motion in ipairs { "linear_", "angular_" } do
      local body = ball(world, frame * vec3(5, 5, 5))
      body.velocity = frame * vec3(2, 2, 2)
      local joint =
        world:joint { type = "six_dof", a = body, frame = frame, [motion .. name] = "free" }
      world:run(1)
      local slides = motion == "linear_" and 1 or 0
      t.near(body.position, frame * axis * (2 * slides), 0.01, motion .. name)
      assert_turned(body.rotation, quat.axis_angle(frame * axis, 5 - 5 * slides), 0.01)
      t.near(joint[motion .. name].speed, 5 - 3 * slides, 0.01)
      body:destroy()
    end
  end
end)

t.scenario(
  "each axis of a six_dof joint is limited, sprung or driven by itself",
  RATES,
  function(world)
    local body = ball(world)
    local joint = world:joint {
      type = "six_dof",
      a = body,
      linear_x = { min = -1, max = 0.5, motor_speed = 1, motor_force = 100 },
      linear_y = { spring_stiffness = 981, spring_damper = 200 },
      angular_x = { motor_speed = 4, motor_force = 100 },
      angular_y = { spring_frequency = 3, spring_target = 0.7 },
    }
    world:run(3)
    t.near(body.position, { 0.5, -0.1, 0 }, 0.002)
    t.near(joint.angular_y.position, 0.7, 0.01)
    t.near(joint.angular_x.speed, 4, 0.01)
    t.equal({ joint.linear_z.locked, joint.linear_x.max, joint.linear_y.max }, { true, 0.5, nil })
    joint.linear_x.motor_speed, joint.linear_y = -1, "locked"
    world:run(2)
    t.near(body.position, { -1, 0, 0 }, 0.002)
  end
)

-- Wheel joints.

t.scenario("a wheel's frequency is that of the chassis on its wheels", RATES, function(world)
  support.floor(world)
  local chassis = world:body { shape = nadir.box(2, 0.2, 3), position = Y, mass = 1000 }
  local wheels = {}
  for i = 1, 4 do
    local at = { i % 2 * 2 - 1, 0.3, i <= 2 and -1.5 or 1.5 }
    local wheel = world:body { shape = nadir.sphere(0.3), position = at, mass = 15 }
    wheels[i] =
      world:joint { type = "wheel", a = chassis, b = wheel, axis = -X, spring_frequency = 2 }
  end
  world:run(3)
  t.near(wheels[1].position, G / (4 * math.pi) ^ 2, 0.002)
  for i, wheel in ipairs(wheels) do
    wheel.motor_speed, wheel.motor_force, wheel.steer = 10, 300, i <= 2 and 0.1 or 0
  end
  world:run(3)
  t.near((wheels[3].spin + wheels[4].spin) / 2, 10, 0.4)
  t.near(chassis.velocity:dot(chassis.forward), 3, 0.1)
  t.less(0.2, chassis.position.x, "it steers to the right")
  for _, wheel in ipairs(wheels) do
    wheel.motor_force, wheel.friction = 0, 300
  end
  world:run(2)
  t.near(chassis.velocity, { 0, 0, 0 }, 0.02)
end)

-- Reloading, and mistakes.

t.scenario("a reload keeps a joint, and applies only the settings that were edited", function()
  local twist, reach = 0.5, 1
  local play = t.load {
    build = function(world, state)
      state.ball = world:joint { type = "ball", a = ball(world), twist_max = twist, friction = 1 }
      state.rail = world:joint {
        type = "six_dof",
        a = ball(world, nil, X * 3),
        linear_x = { max = reach, friction = 2 },
      }
    end,
  }
  local joint, rail, target = play.state.ball, play.state.rail, quat.axis_angle(X, 1)
  joint.friction, joint.target_rotation, rail.linear_x.friction = 7, target, 9
  twist, reach = 0.25, 3
  play:reload()
  t.equal({ play.state.ball, joint.twist_max, joint.friction }, { joint, 0.25, 7 })
  t.equal({ play.state.rail, rail.linear_x.max, rail.linear_x.friction }, { rail, 3, 9 })
  assert_turned(joint.target_rotation, target, 1e-6)
end)

t.scenario("a setting that does not suit a joint is refused", function(world)
  local body = ball(world)
  for text, fields in pairs {
    ["only a ball joint has twist_min"] = { type = "hinge", axis = Y, twist_min = 0 },
    ["upper twist limit"] = { type = "ball", twist_min = 1, twist_max = 0 },
    ["only a wheel joint has steer"] = { type = "ball", steer = 0 },
    ["only a six_dof joint has linear_x"] = { type = "fixed", linear_x = "free" },
    ["on its axes"] = { type = "six_dof", max = 1 },
    ["did you mean 'free'"] = { type = "six_dof", angular_y = "fre" },
    ["linear_z must be"] = { type = "six_dof", linear_z = true },
    ["did you mean 'max'"] = { type = "six_dof", linear_z = { maxx = 1 } },
    ["either an axis or a frame"] = { type = "six_dof", axis = X, frame = quat.identity },
    ["a wheel needs an axis"] = { type = "wheel" },
    ["across its suspension_axis"] = { type = "wheel", axis = Y },
    ["either a spring_frequency"] = { type = "ball", spring_frequency = 1, spring_stiffness = 1 },
    ["friction must be"] = { type = "slider", axis = X, friction = -1 },
  } do
    fields.a = body
    support.refuses(text, function()
      world:joint(fields)
    end)
  end
  t.equal(world:joints(), {})
end)
