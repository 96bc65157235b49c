-- `nadir.ragdoll`: its build, falling and resting, holding a pose, standing in for a character, and
-- reloading.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local vec3, quat = nadir.vec3, nadir.quat

local RATES = { rates = { 30, 60, 120, 240 } }

-- Returns how far the joint that is farthest outside its limits is outside them, in degrees.
local function excess(doll)
  local most = 0
  for _, joint in ipairs(doll.joints) do
    most = math.max(most, joint.position - joint.max)
    if joint.type == "hinge" then
      most = math.max(most, joint.min - joint.position)
    else
      most = math.max(most, joint.angle - joint.twist_max, joint.twist_min - joint.angle)
    end
  end
  return math.deg(most)
end

local function momentum(doll)
  local sum = vec3(0, 0, 0)
  for _, body in ipairs(doll.bodies) do
    sum = sum + body.velocity * body.mass
  end
  return sum
end

local function run_until_asleep(world, doll, seconds)
  for _ = 1, seconds * world.rate do
    world:step()
    t.less(excess(doll), 3, "degrees outside a limit")
    if not doll.bodies.pelvis.awake then
      return
    end
  end
  t.ok(false, "asleep")
end

t.cases(
  "has its height and mass, and no parts that collide",
  { 0.3, 1.8, 6 },
  support.SPACE,
  function(world, height)
    local doll = nadir.ragdoll(world, { position = { 1, 2, 3 }, height = height, mass = 50 })
    local low, high, mass = math.huge, -math.huge, 0
    for _, body in ipairs(doll.bodies) do
      low = math.min(low, body.position.y + body.shape.min.y)
      high, mass = math.max(high, body.position.y + body.shape.max.y), mass + body.mass
    end
    t.near(vec3(low, high, mass), { 2, 2 + height, 50 }, 1e-4)
    t.equal({ #doll.bodies, #doll.joints, nadir.type(doll) }, { 11, 10, "ragdoll" })
    t.equal(doll.joints.left_knee.b, doll.bodies.left_shin)
    local head = doll.bodies.head.position
    world:run(1)
    t.near(doll.bodies.head.position, head, 1e-4)
  end
)

local SEEDS = {}
for seed = 1, 20 do
  SEEDS[seed] = seed
end
t.cases("dropped, stays within its limits and sleeps in 10 s", SEEDS, RATES, function(world, seed)
  math.randomseed(seed)
  support.floor(world)
  local doll = nadir.ragdoll(world, {
    position = { 0, 2 + math.random(), 0 },
    rotation = support.random_rotation(),
    velocity = { math.random() * 6 - 3, 0, math.random() * 6 - 3 },
  })
  run_until_asleep(world, doll, 10)
end)

t.cases("left standing, collapses", { 1, 9.81, 30 }, function(world, gravity)
  world.gravity = { 0, -gravity, 0 }
  support.floor(world)
  local doll = nadir.ragdoll(world)
  world:run(5 * math.sqrt(9.81 / gravity))
  t.less(doll.bodies.pelvis.position.y, 0.4)
end)

t.scenario("stands upright on a planet, and falls down on it", RATES, function(world)
  local up = vec3(1, -2, 2) / 3
  world.gravity = { 0, 0, 0 }
  world:body { type = "static", shape = nadir.sphere(20) }
  world:field { kind = "spherical", volume = nadir.sphere(40), strength = 3 }
  local doll = nadir.ragdoll(world, { position = up * 20.5, velocity = { 0, 1, 1 } })
  t.near(doll.bodies.head.position:dot(up), 22.18, 0.01)
  run_until_asleep(world, doll, 15)
  t.less(doll.bodies.head.position:length(), 20.6)
end)

local POSE = {
  right_shoulder = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
  left_hip = quat.axis_angle({ 1, 0, 0 }, 1.2),
  waist = quat.axis_angle({ 1, 0, 0 }, -0.3),
  left_elbow = 1.5,
  right_knee = 1,
}

t.scenario("takes a pose and holds it against gravity, until it relaxes", RATES, function(world)
  local facing = quat.axis_angle({ 0, 1, 0 }, 2)
  local doll = nadir.ragdoll(world, { rotation = facing })
  local bodies = doll.bodies
  world:joint { type = "fixed", a = bodies.pelvis }
  doll:hold(POSE)
  world:run(1.5)
  local pose = doll:pose()
  for name, wanted in pairs(POSE) do
    t.near(pose[name], wanted, math.rad(3), name)
  end
  t.near(bodies.right_upper_arm.up, -bodies.chest.right, 0.06, "the arm is out to the right")
  t.less(0.8, (-bodies.left_thigh.up):dot(facing * vec3(0, 0, -1)), "the thigh is forward")
  t.less(0.7, bodies.right_shin.up:dot(facing * vec3(0, 0, -1)), "the knee bends backward")
  doll:relax()
  world:run(3)
  t.less(0.8, bodies.left_thigh.up.y)
end)

t.scenario("a powered ragdoll stands, and falls in one piece when pushed", RATES, function(world)
  support.floor(world)
  local doll = nadir.ragdoll(world, { pose = {} })
  world:run(4)
  t.near(doll.bodies.head.position, { 0, 1.675, 0 }, 0.05)
  t.ok(not doll.bodies.head.awake)
  doll.bodies.chest:add_force({ 0, 0, 60 }, "impulse")
  world:run(4)
  t.less(doll.bodies.head.position.y, 0.3)
  t.near(doll.joints.left_knee.position, 0, 0.05)
end)

local MODELS = { "dynamic", "force", "kinematic" }
t.cases("a running character goes limp, and gets up", MODELS, RATES, function(world, model)
  support.floor(world)
  local hero = world:character { model = model, mass = 80 }
  hero:drive { move = { 1, 0, 0 } }
  world:run(1)
  local velocity, start = hero.velocity, hero.position
  local doll = nadir.ragdoll(world, { character = hero })
  t.near(momentum(doll), velocity * 80, 0.01)
  t.ok(not hero.body.visible)
  world:run(5)
  local pelvis = doll.bodies.pelvis.position
  t.less(start.x + 2, pelvis.x)
  t.less(pelvis.y, 0.4)
  t.near(hero.body.position, pelvis, 0.02, "the character follows")
  t.ok(world:raycast(pelvis + { 0, 3, 0 }, { 0, -1, 0 }, 5).body ~= hero.body)
  hero:drive {}
  doll:get_up()
  world:run(0.3)
  t.equal(
    { doll.valid, hero.grounded, hero.body.visible, #world:bodies() },
    { false, true, true, 2 }
  )
  t.near(hero.position, { pelvis.x, 0, pelvis.z }, 0.02)
  hero:drive { move = { 0, 0, 1 } }
  world:run(1)
  t.less(pelvis.z + 4, hero.position.z)
end)

t.scenario("a character gets up on planks, with its pelvis over a gap", function(world)
  for x = -3.1, 3.1, 0.2 do
    world:body { type = "static", shape = nadir.box(0.16, 0.1, 6), position = { x, -0.05, 0 } }
  end
  local hero = world:character {}
  local doll = nadir.ragdoll(world, { character = hero })
  world:run(3)
  local shift = vec3(-doll.bodies.pelvis.position.x, 0, 0)
  for _, body in ipairs(doll.bodies) do
    body.position = body.position + shift
  end
  doll:get_up()
  world:run(0.5)
  t.near(hero.position.y, 0, 0.02)
end)

t.scenario("a character that gets up in the air flies on, whichever way is up", function(world)
  world.gravity = { 5, 0, 0 }
  local hero = world:character { rotation = quat.between({ 0, 1, 0 }, { -1, 0, 0 }) }
  hero.velocity = { 0, 3, 4 }
  local doll = nadir.ragdoll(world, { character = hero })
  t.near(doll.bodies.head.position, { -1.675, 0, 0 }, 0.01)
  support.refuses("limp already", function()
    nadir.ragdoll(world, { character = hero })
  end)
  world:run(1)
  doll:get_up()
  t.near(hero.velocity, { 5, 3, 4 }, 0.02)
  t.near(hero.position, { 2.5, 3, 4 }, 0.15)
end)

t.scenario("is found by name, destroyed whole, and brought back by a snapshot", function(world)
  local doll = nadir.ragdoll(world, { name = "bob" })
  t.equal({ world:find "bob", world:find "bob.head" }, { doll, doll.bodies.head })
  local snapshot = world:snapshot()
  doll.bodies.head:destroy()
  t.ok(doll.valid)
  doll:hold()
  doll:destroy()
  t.equal({ doll.valid, #world:bodies(), #world:joints(), world:find "bob" }, { false, 0, 0 })
  support.refuses("has been destroyed", function()
    doll:hold()
  end)
  world:restore(snapshot)
  t.equal({ doll.valid, world:find "bob" }, { true, doll })
end)

t.scenario("refuses wrong fields, and leaves nothing behind", function(world)
  for text, fields in pairs {
    ["unknown field 'hieght'"] = { hieght = 2 },
    ["height must be from"] = { height = 0 },
    ["position must be"] = { position = { 1, 2 } },
    ["left_knee must be a number"] = { pose = { left_knee = quat.identity } },
    ["position must be within"] = { position = { 0, 1e9 - 1.2, 0 } },
  } do
    support.refuses(text, function()
      nadir.ragdoll(world, fields)
    end)
  end
  t.equal(world:bodies(), {})
  local doll = nadir.ragdoll(world)
  support.refuses("not made from a character", function()
    doll:get_up()
  end)
end)

t.scenario("a reload keeps it, and moves it only if its place or height is edited", function()
  local folder <close> = support.folder()
  local function write(fields, before)
    return folder.write(
      "level.lua",
      ([[local nadir = require "nadir"
      return { build = function(world, state)
        world:body { type = "static", shape = nadir.box(30, 1, 30), position = { 0, -0.5, 0 } }
        %s
        state.doll = nadir.ragdoll(world, { velocity = { 1, 0, 0 }, %s })
      end }]]):format(before or "", fields)
    )
  end
  local play, plain = t.load(write ""), t.load(write "")
  local doll = play.state.doll
  for _ = 1, 6 do
    play:run(0.5)
    play:reload()
  end
  plain:run(3)
  t.equal(play.world:hash(), plain.world:hash())

  local head = doll.bodies.head.position
  write("mass = 35", "world:body { shape = nadir.sphere(1), position = { 9, 1, 0 } }")
  play:reload()
  t.equal({ play.state.doll, doll.bodies.head.position }, { doll, head })
  t.near(doll.bodies.head.mass, 2.8, 1e-5)

  write "height = 0.9"
  play:reload()
  t.near(doll.bodies.head.position, { 0, 1.675 / 2, 0 }, 1e-5)
  run_until_asleep(play.world, doll, 10)

  doll:destroy()
  play:reload()
  t.equal({ play.state.doll.valid, #play.world:bodies() }, { false, 1 })
end)
