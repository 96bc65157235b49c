-- Each definition table of 0.1.0 takes all of its fields and choices, and each writable property
-- can be set.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local expect = support.expect
local CUBE, BALL = nadir.box(1, 1, 1), nadir.sphere(2)
local ZERO, UP = { 0, 0, 0 }, { 0, 1, 0 }
local TURN = nadir.quat.axis_angle(UP, math.pi / 2)

local function merge(first, second)
  local merged = {}
  for _, source in ipairs { first, second } do
    for name, value in pairs(source) do
      merged[name] = value
    end
  end
  return merged
end

-- Checks that each of `fields` reads back, both when it is given to `make` with `required`, and
-- when it is assigned afterwards.
local function round_trip(make, required, fields)
  expect(make(merge(required, fields)), fields, "given")
  local object = make(required)
  for name, value in pairs(fields) do
    object[name] = value
    expect(object[name], value, "assigned " .. name)
  end
end

-- Gives a function that calls a method of an object.
local function bind(object, method)
  return function(fields)
    return object[method](object, fields)
  end
end

t.scenario("a world's options", function()
  local options = {
    gravity = { 1, 2, 3 },
    rate = 120,
    sleep = false,
    seed = 5,
    threads = 2,
    substeps = 3,
    lost_in_space_time = 7,
    bounds = { min = { -1, -2, -3 }, max = { 4, 5, 6 } },
    name = "test",
  }
  local world = nadir.world(options)
  expect(world, options, "world")
  expect(t.load({ build = function() end }, options).world, options, "t.load")
  expect(t.load({ build = function() end, world = options }).world, options, "a level's world")
  world.gravity, world.bounds = ZERO, { max = { 9, 9, 9 } }
  expect(
    world,
    { gravity = ZERO, bounds = { min = { -1e9, -1e9, -1e9 }, max = { 9, 9, 9 } } },
    "assigned"
  )
end)

t.scenario("a body's fields", function(world)
  local make = bind(world, "body")
  round_trip(make, { shape = CUBE }, {
    shape = BALL,
    name = "crate",
    position = { 1, 2, 3 },
    rotation = TURN,
    velocity = { 4, 5, 6 },
    angular_velocity = { 0, 1, 2 },
    mass = 12,
    friction = 0.25,
    restitution = 0.5,
    bullet = true,
    drag = 2,
    angular_drag = 3,
    gravity_scale = 0.5,
    layer = "cargo",
    color = { 0.25, 0.5, 1 },
    visual = BALL,
    visible = false,
    planet = world:planet(),
    center_of_mass = { 0, 0.25, 0 },
  })
  round_trip(
    make,
    { shape = CUBE },
    { density = 500, sensor = true, lock_position = "xz", lock_rotation = "y" }
  )
  for _, kind in ipairs { "static", "kinematic", "dynamic" } do
    round_trip(make, { shape = CUBE }, { type = kind })
  end
  for _, combine in ipairs { "average", "minimum", "multiply", "maximum" } do
    round_trip(
      make,
      { shape = CUBE },
      { friction_combine = combine, restitution_combine = combine }
    )
  end
  local body = make {
    shape = CUBE,
    color = "#ff0033",
    lock_rotation = true,
    position = { x = 1, y = 2, z = 3 },
  }
  expect(
    body,
    { color = { 1, 0, 0.2 }, lock_rotation = "xyz", position = { 1, 2, 3 } },
    "other forms"
  )
end)

t.scenario("a joint's fields", function(world)
  local a, b = world:body { shape = CUBE }, world:body { shape = CUBE, position = { 3, 0, 0 } }
  local make = bind(world, "joint")
  for _, kind in ipairs { "hinge", "slider" } do
    round_trip(make, { type = kind, a = a, b = b, axis = UP }, {
      min = -1,
      max = 2,
      motor_speed = 3,
      motor_force = 4,
      spring_frequency = 5,
      spring_damping = 0.5,
      spring_target = 0.25,
      break_force = 60,
      break_torque = 70,
      collide = true,
    })
  end
  round_trip(make, { type = "ball", a = a, b = b }, { max = 1 })
  round_trip(make, { type = "distance", a = a, b = b }, { length = 2 })
  expect(
    make { type = "fixed", name = "weld", a = a, b = b },
    { type = "fixed", name = "weld", a = a, b = b, point_a = { 3, 0, 0 } },
    "fixed"
  )
  expect(
    make { type = "distance", a = a, b = b, anchor = { 0, 1, 0 }, anchor_b = { 3, 5, 0 } },
    { point_a = { 0, 1, 0 }, point_b = { 3, 5, 0 }, length = 5 },
    "distance"
  )
end)

t.scenario("a character's fields", function(world)
  local traits = {
    name = "hero",
    model = "force",
    metrics = { run_speed = 8 },
    mass = 50,
    speed_multiplier = 2,
    ground_layers = { "ground" },
    stick_to_surface = true,
    layer = "people",
    color = { 1, 0, 0 },
  }
  local pose = { position = { 1, 2, 3 }, rotation = TURN, velocity = { 4, 0, 0 } }
  round_trip(bind(world, "character"), {}, merge(traits, pose))
  expect(world:spawn(nadir.character(traits), { name = "hero" }), traits, "from a class")
  local options = merge(merge(traits, pose), { player = true, settings = { lives = 1 } })
  expect(world:spawn(nadir.character { settings = { lives = 3 } }, options), options, "from spawn")
  for _, model in ipairs { "dynamic", "force", "kinematic" } do
    round_trip(bind(world, "character"), {}, { model = model })
  end
  local character = world:character {}
  character.forward, character.metrics.jump_height = { 1, 0, 0 }, 2
  expect(character, { forward = { 1, 0, 0 }, metrics = { jump_height = 2 } }, "assigned")
  expect(nadir.metrics { radius = 0.5 }, { radius = 0.5, height = 1.8 }, "nadir.metrics")
end)

t.scenario("a field's and a planet's fields", function(world)
  local make, required = bind(world, "field"), { kind = "spherical", volume = CUBE }
  round_trip(make, required, {
    name = "pull",
    volume = BALL,
    position = { 1, 2, 3 },
    rotation = TURN,
    scale = 2,
    strength = 3,
    falloff_radius = 4,
    outward = true,
    priority = 5,
    planet = world:planet(),
  })
  for _, kind in ipairs { "spherical", "uniform", "capsule" } do
    round_trip(make, required, { kind = kind })
  end
  local carrier = world:body { type = "kinematic", shape = CUBE, position = { 10, 0, 0 } }
  round_trip(make, required, { body = carrier })
  required.body = carrier
  round_trip(make, required, { local_position = UP, local_rotation = TURN })
  t.near(make(merge(required, { local_position = UP })).position, { 10, 1, 0 }, 1e-6)
  round_trip(bind(world, "planet"), {}, { name = "moon", camera = "orbit" })
  round_trip(
    bind(world, "planet"),
    {},
    { camera = { mode = "top_down", blend_time = 2, height = 9 } }
  )
end)

t.scenario("a thruster's, a hover rig's and a PID's fields", function(world)
  local body = world:body { shape = CUBE }
  round_trip(
    bind(body, "thruster"),
    { at = ZERO },
    { name = "jet", at = UP, direction = { 1, 0, 0 }, max_force = 30, throttle = 1, health = 0.5 }
  )
  round_trip(bind(body, "hover"), { thrusters = { { at = ZERO } } }, {
    name = "rig",
    mode = "independent",
    height = 2,
    range = 7,
    frequency = 3,
    damping = 0.5,
    stabiliser = 10,
    magnetic = 15,
    downforce = 5,
    strength = 4,
    integrator = true,
    bank = 0.25,
    pitch = -0.25,
    ground_layers = { "default" },
    push_ground = false,
    enabled = false,
  })
  local hover =
    body:hover { thrusters = { { at = ZERO } }, mode = "coordinated", magnetic = true, height = 2 }
  expect(hover, { mode = "coordinated", magnetic = 40, range = 6 }, "derived values")
  local spare = body:thruster { at = UP }
  hover.thrusters = { spare }
  t.equal(spare.hover, hover)
  round_trip(nadir.pid, {}, { p = 1, i = 2, d = 3, min = -4, max = 5 })
end)

t.scenario("a vehicle class's fields, and the options of spawn", function(world)
  local Base = nadir.vehicle {
    name = "base",
    body = { shape = CUBE, mass = 10 },
    thrusters = { { at = ZERO }, lift = { at = UP }, spare = { at = UP } },
    hover = { height = 2, thrusters = { 1, "lift" } },
    settings = { power = 1, grip = 2 },
    init = function(self)
      self.ticks = 0
    end,
    step = function(self, dt, input)
      self.ticks, self.dt, self.input = self.ticks + 1, dt, input
    end,
  }
  local Derived = nadir.vehicle {
    extends = Base,
    body = { friction = 0.25 },
    thrusters = { spare = false },
    hover = { frequency = 3 },
    settings = { grip = 5 },
  }
  t.equal(Derived.parent, Base)
  local options = {
    name = "car",
    position = { 1, 2, 3 },
    rotation = TURN,
    velocity = { 4, 5, 6 },
    angular_velocity = UP,
  }
  local car = world:spawn(
    Derived,
    merge(options, { color = { 0, 1, 0 }, player = true, settings = { power = 9 } })
  )
  expect(car, options, "car")
  expect(car, {
    body = { mass = 10, friction = 0.25, color = { 0, 1, 0 } },
    thrusters = { lift = { hover = car.hover }, spare = support.any "nil" },
    hover = { height = 2, frequency = 3 },
    settings = { power = 9, grip = 5 },
    player = true,
  }, "car")
  car:drive { throttle = 2, steer = -0.5, brake = true }
  world:step(3)
  expect(car, {
    controls = { throttle = 1, steer = -0.5, brake = 1, boost = 0 },
    ticks = 3,
    dt = 1 / 60,
    input = support.any "input",
  }, "car")
  round_trip(function(fields)
    return world:spawn(Base, fields)
  end, {}, options)
end)

t.scenario("a level's and a camera mode's fields", function()
  local Mode = nadir.camera {
    name = "probe",
    settings = { zoom = 30 },
    init = function(self)
      self.frames = 0
    end,
    update = function(self, target, dt, input)
      self.frames, self.fov_deg, self.seen =
        self.frames + 1, self.settings.zoom, { target, dt, input }
    end,
  }
  for _, sky in ipairs { "day", "stars" } do
    local play = t.load {
      title = "Test",
      sky = sky,
      camera = { mode = nadir.camera { extends = Mode }, zoom = 40 },
      world = { rate = 50 },
      actions = {},
      dead_zone = 0.1,
      build = function(world, state)
        state.player = world:body { shape = CUBE }
      end,
      step = function(world, state, dt, input)
        state.seen = { world, dt, input }
      end,
      draw = function() end,
    }
    play:run(0.1)
    play:update_camera(0.25)
    expect(play.state.seen, { play.world, 0.02, play.input }, "the arguments of step")
    expect(
      play.camera,
      { frames = 1, fov_deg = 40, seen = { play.state.player, 0.25, play.input } },
      "camera"
    )
  end
end)

t.cases("a shipped camera mode's short name", {
  "chase",
  "cockpit",
  "first_person",
  "follow",
  "nearest_axis",
  "nearest_axis_look_at",
  "orbit",
  "overview",
  "static",
  "static_look_at",
  "third_person",
  "top_down",
}, function(_, name)
  local play = t.load {
    camera = { mode = name, fov_deg = 33 },
    build = function(world, state)
      state.player = world:character {}
    end,
  }
  play:update_camera(10) -- Long enough for a smoothed field of view to arrive.
  t.near(play.camera.fov_deg, 33, 0.01)
end)

t.scenario("a tunable's options", function()
  local play = t.load({
    build = function(_, state)
      state.size = nadir.tune("size", 2, { min = 1, max = 5, step = 1 })
      state.mode = nadir.tune("mode", "calm", { choices = { "calm", "wild" } })
      state.on = nadir.tune("on", false)
    end,
  }, { tuning = { mode = "wild", on = true } })
  t.equal(play.state, { size = 2, mode = "wild", on = true })
  for name, refused in pairs { size = 6, mode = "odd" } do
    t.raises(function()
      play:tune(name, refused)
    end, name)
  end
end)

t.scenario("an unknown field is an error that names it", function(world)
  t.raises(function()
    world:body { shape = CUBE, frcition = 1 }
  end, "frcition")
end)
