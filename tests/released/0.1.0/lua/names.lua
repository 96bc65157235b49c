-- Each function, method and property of 0.1.0 is on a live object, with its type and default.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local any, expect, functions = support.any, support.expect, support.functions
local NIL, NUMBER, VEC3 = any "nil", any "number", any "vec3"
local ZERO, UP, FORWARD, RIGHT = { 0, 0, 0 }, { 0, 1, 0 }, { 0, 0, -1 }, { 1, 0, 0 }
local GRAVITY, IDENTITY = { 0, -9.81, 0 }, nadir.quat.identity
local CUBE = nadir.box(1, 1, 1)

local METRICS = {
  height = 1.8,
  radius = 0.35,
  crouch_height = 1,
  run_speed = 6,
  sprint_speed = 9,
  crouch_speed = 2.5,
  fly_speed = 10,
  step_height = 0.35,
  max_slope_deg = 45,
  turn_speed_deg = 720,
  align_speed_deg = 360,
  jump_height = 1.5,
  coyote_time = 0.1,
  jump_buffer_time = 0.12,
  knockback_time = 0.5,
  push_acceleration = 50,
  accel_time = 0.12,
  decel_time = 0.08,
  air_control = 0.5,
  time_to_apex = 0.4,
  fall_gravity_multiplier = 1.6,
  jump_cut_gravity_multiplier = 2.5,
  terminal_fall_speed = 50,
  ground_acceleration = 50,
  air_acceleration = 25,
  extra_gravity = 20,
  drag = 0.35,
  jump_cooldown = 0.2,
}

local function check(object, kind, methods, properties)
  t.equal(nadir.type(object), kind)
  expect(object, functions(methods), kind)
  expect(object, properties, kind)
end

t.scenario("the nadir module", function()
  local names = functions [[
    vec3 box sphere capsule cylinder compound heightfield hull mesh load_mesh load_hull load_scene
    load_heightfield world vehicle camera character metrics pid tune command type ramp stairs
    quarter_pipe loop torus track perlin platform
  ]]
  names.quat = functions "axis_angle look between new"
  expect(nadir, names, "nadir")
  local listed = {}
  for name, value in pairs(nadir) do
    listed[name] = value
  end
  expect(listed, names, "pairs(nadir)")
end)

t.scenario("the nadir.test module", function()
  expect(
    t,
    functions "scenario cases skip always eventually trace ok equal near less raises load",
    "t"
  )
end)

t.scenario("values", function()
  check(
    nadir.vec3(1, 2, 3),
    "vec3",
    "length normalized dot cross distance lerp unpack",
    { 1, 2, 3 }
  )
  check(
    nadir.quat.new(0, 0.6, 0, 0.8),
    "quat",
    "inverse slerp unpack",
    { x = 0, y = 0.6, z = 0, w = 0.8 }
  )
  expect({ IDENTITY:unpack() }, { 0, 0, 0, 1 }, "identity")
  expect(nadir.vec3(1, 2, 3), { x = 1, y = 2, z = 3 }, "vec3")
  check(
    nadir.box(1, 2, 4),
    "shape",
    "set_heights",
    { kind = "box", volume = 8, min = { -0.5, -1, -2 }, max = { 0.5, 1, 2 } }
  )
  check(nadir.pid {}, "pid", "update reset", { p = 0, i = 0, d = 0, integral = 0 })
  expect(nadir.metrics(), METRICS, "metrics")
end)

t.scenario("a world", function(world)
  local methods = [[
    body character spawn step run find bodies raycast raycast_xyz raycast_all shapecast
    shapecast_all overlap explode joint joints thrusters field fields planet planets gravity_at
    set_collision collides on hash snapshot restore destroy
  ]]
  check(world, "world", methods, {
    gravity = GRAVITY,
    bounds = { min = { -1e9, -1e9, -1e9 }, max = { 1e9, 1e9, 1e9 } },
    time = 0,
    tick = 0,
    dt = 1 / 60,
    rate = 60,
    sleep = true,
    seed = 0,
    threads = NUMBER,
    substeps = 4,
    lost_in_space_time = 3,
    name = NIL,
    valid = true,
  })
  t.ok(world:hash():find("^" .. ("%x"):rep(16) .. "$"), "a hash is sixteen hex digits")
  t.equal(nadir.type(world:snapshot()), "snapshot")
  check(world:on("contact", print), "subscription", "destroy", { valid = true })
end)

t.scenario("a body", function(world)
  local methods = [[
    contacts add_force add_force_at add_torque point_velocity to_world to_local move_to thruster
    hover destroy position_xyz velocity_xyz angular_velocity_xyz add_force_xyz add_force_at_xyz
    add_torque_xyz point_velocity_xyz to_world_xyz to_local_xyz
  ]]
  check(world:body { shape = CUBE }, "body", methods, {
    valid = true,
    name = NIL,
    world = world,
    type = "dynamic",
    shape = CUBE,
    position = ZERO,
    rotation = IDENTITY,
    velocity = ZERO,
    angular_velocity = ZERO,
    center_of_mass = ZERO,
    world_center_of_mass = ZERO,
    forward = FORWARD,
    up = UP,
    right = RIGHT,
    gravity = GRAVITY,
    field = NIL,
    planet = NIL,
    awake = true,
    mass = 1000,
    density = 1000,
    friction = 0.6,
    restitution = 0,
    drag = 0,
    angular_drag = 0.05,
    gravity_scale = 1,
    friction_combine = NIL,
    restitution_combine = NIL,
    lock_position = "",
    lock_rotation = "",
    sensor = false,
    bullet = false,
    layer = "default",
    color = VEC3,
    visual = NIL,
    visible = true,
  })
  for _, kind in ipairs { "static", "kinematic" } do
    expect(
      world:body { type = kind, shape = CUBE },
      { type = kind, mass = 0, layer = "ground" },
      kind
    )
  end
end)

t.scenario("a joint", function(world)
  local body = world:body { shape = CUBE, position = { 1, 2, 3 } }
  check(world:joint { type = "hinge", a = body, axis = UP }, "joint", "destroy", {
    valid = true,
    name = NIL,
    world = world,
    type = "hinge",
    a = body,
    b = NIL,
    point_a = { 1, 2, 3 },
    point_b = { 1, 2, 3 },
    position = 0,
    speed = 0,
    force = 0,
    torque = 0,
    min = NIL,
    max = NIL,
    motor_speed = 0,
    motor_force = 0,
    spring_frequency = 0,
    spring_damping = 1,
    spring_target = 0,
    break_force = NIL,
    break_torque = NIL,
    collide = false,
  })
  local rope = world:joint { type = "distance", a = body, anchor_b = { 1, 6, 3 } }
  expect(rope, { length = 4, position = 4, spring_target = 4 }, "a distance joint")
end)

t.scenario("a character", function(world)
  local floor = world:body { type = "static", shape = CUBE, position = { 0, -0.5, 0 } }
  local character = world:character {}
  world:step()
  check(character, "character", "drive knockback position_xyz velocity_xyz destroy", {
    body = any "body",
    world = world,
    valid = true,
    name = NIL,
    position = VEC3,
    rotation = IDENTITY,
    velocity = VEC3,
    forward = FORWARD,
    up = UP,
    right = RIGHT,
    gravity = GRAVITY,
    field = NIL,
    planet = NIL,
    grounded = true,
    ground = floor,
    ground_normal = UP,
    ground_point = VEC3,
    ground_velocity = ZERO,
    walls = { NIL },
    can_jump = true,
    jump_speed = 2 * METRICS.jump_height / METRICS.time_to_apex,
    crouching = false,
    flying = false,
    height = 1.8,
    step_offset = NUMBER,
    model = "dynamic",
    metrics = METRICS,
    mass = 70,
    speed_multiplier = 1,
    ground_layers = NIL,
    stick_to_surface = false,
    layer = "default",
    color = VEC3,
  })
  t.near(character.position, ZERO, 0.01, "its position is that of its feet")
  t.near(character.body.position, { 0, 0.9, 0 }, 0.01, "its body's is the middle of the capsule")
  local spawned = world:spawn(nadir.character { settings = { lives = 3 } })
  check(spawned, "character", "drive knockback", { settings = { lives = 3 }, player = false })
end)

t.scenario("a field and a planet", function(world)
  check(world:field { kind = "uniform", volume = CUBE }, "field", "gravity_at destroy", {
    valid = true,
    world = world,
    name = NIL,
    kind = "uniform",
    volume = CUBE,
    position = ZERO,
    rotation = IDENTITY,
    local_position = ZERO,
    local_rotation = IDENTITY,
    scale = 1,
    strength = 9.81,
    falloff_radius = NIL,
    outward = false,
    priority = 0,
    planet = NIL,
    body = NIL,
  })
  check(
    world:planet(),
    "planet",
    "destroy",
    { valid = true, world = world, name = NIL, camera = NIL }
  )
end)

t.scenario("a thruster and a hover rig", function(world)
  local body = world:body { shape = CUBE }
  local thruster = body:thruster { at = ZERO }
  check(thruster, "thruster", "destroy", {
    valid = true,
    world = world,
    body = body,
    hover = NIL,
    force = 0,
    gap = math.huge,
    name = NIL,
    at = ZERO,
    direction = UP,
    max_force = 1000 * 9.81,
    throttle = 0,
    health = 1,
  })
  local hover = body:hover { thrusters = { thruster } }
  world:step()
  check(hover, "hover", "destroy", {
    valid = true,
    world = world,
    body = body,
    grounded = false,
    ground = NIL,
    gap = math.huge,
    ground_normal = UP,
    ground_velocity = ZERO,
    name = NIL,
    thrusters = { thruster },
    mode = "coordinated",
    height = 1,
    range = 3,
    frequency = 2,
    damping = 1,
    stabiliser = 20,
    magnetic = false,
    downforce = 0,
    strength = 6,
    integrator = false,
    bank = 0,
    pitch = 0,
    ground_layers = { "ground" },
    push_ground = true,
    enabled = true,
  })
  expect(thruster, { hover = hover, max_force = 6 * 1000 * 9.81 }, "a rig's thruster")
end)

t.scenario("a vehicle", function(world)
  local class = nadir.vehicle {
    body = { shape = CUBE },
    thrusters = { { at = ZERO } },
    hover = true,
    settings = { power = 2 },
  }
  expect(class, { parent = NIL, body = { shape = CUBE }, settings = { power = 2 } }, "its class")
  check(world:spawn(class), "vehicle", "drive destroy", {
    body = any "body",
    world = world,
    thrusters = { any "thruster" },
    hover = any "hover",
    controls = { throttle = 0, steer = 0, brake = 0, boost = 0 },
    settings = { power = 2 },
    player = false,
    valid = true,
    name = NIL,
    position = ZERO,
    rotation = IDENTITY,
    velocity = ZERO,
    angular_velocity = ZERO,
    forward = FORWARD,
    up = UP,
    right = RIGHT,
    gravity = GRAVITY,
    field = NIL,
  })
end)

t.scenario("a play, its input and its camera", function()
  local play = t.load { build = function() end }
  check(
    play,
    "play",
    "run reload perform tune console rewind replay ghost update_camera",
    { world = any "world", state = {} }
  )
  check(play.input, "input", "value held pressed motion view set send", {})
  play:update_camera(1 / 60)
  expect(play.camera, {
    world = play.world,
    settings = {},
    position = VEC3,
    rotation = any "quat",
    planet = NIL,
    fov_deg = NUMBER,
  }, "camera")
end)
