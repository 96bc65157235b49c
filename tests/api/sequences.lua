-- Runs random sequences of create, destroy, change, step, snapshot, restore and reload, and checks
-- the world against a model of which objects should be alive. Pass `--seed` to try other sequences.

local Values = require "fuzz_values"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local pick, vec3 = Values.pick, nadir.vec3
local SHAPES = support.shapes(1)
local CART = nadir.vehicle {
  body = { shape = SHAPES[3] },
  thrusters = { { at = { -0.4, -0.5, 0 } }, { at = { 0.4, -0.5, 0 } } },
  hover = true,
}

local function uniform(low, high)
  return low + (high - low) * math.random()
end

local function random_position()
  return vec3(uniform(-3, 3), uniform(0, 4), uniform(-3, 3))
end

-- Returns a number from 10^low to 10^high, with each order of magnitude equally likely.
local function log_uniform(low, high)
  return 10 ^ uniform(low, high)
end

-- Returns a vector in a random direction, with a length from 10^low to 10^high.
local function random_vector(low, high)
  return support.random_rotation() * vec3(log_uniform(low, high), 0, 0)
end

-- A crate on a floor and a weight on a joint, 500,000 km from everything else. Nothing that a
-- sequence does may move them.
local FAR = vec3(5e8, 0, 0)
local function add_distant_bodies(world)
  world:body { name = "far", type = "static", shape = SHAPES[3], position = FAR - { 0, 1, 0 } }
  world:body { name = "crate", shape = SHAPES[3], position = FAR }
  local weight = world:body { name = "weight", shape = SHAPES[1], position = FAR + { 5, 0, 0 } }
  world:joint { type = "ball", a = weight, anchor = FAR + { 5, 1, 0 } }
end

-- Picks any body but the first three, which are the distant ones.
local function any_body(run)
  local bodies = run.world:bodies()
  return bodies[math.random(4, #bodies)]
end

-- An `extreme` run draws sizes, masses and forces from the whole range that the API allows.
local function make_body(run)
  local fields =
    { shape = pick(SHAPES), position = random_position(), rotation = support.random_rotation() }
  fields.type = pick { "dynamic", "dynamic", "dynamic", "kinematic", "static" }
  fields.sensor, fields.bullet = math.random(8) == 1, math.random(8) == 1
  if run.extreme then
    local size = log_uniform(-2, 3)
    fields.shape =
      pick { pick(support.shapes(size)), nadir.box(size, log_uniform(-2.9, 5), 1), fields.shape }
    fields.mass, fields.friction = log_uniform(-8.9, 14.9), pick { 0, 0.6, 1000 }
    fields.restitution, fields.gravity_scale = pick { 0, 1 }, pick { 1, 1, -1000, 1000 }
    fields.center_of_mass = math.random(8) == 1 and random_vector(-1, 5.9) or nil
    fields.lock_rotation = math.random(8) == 1 and pick { "x", "yz" } or nil
  end
  return run.world:body(fields)
end

local function make_joint(run, a)
  local b, kind = any_body(run), pick { "fixed", "ball", "hinge", "slider", "distance" }
  local fields =
    { type = kind, a = a, b = b ~= a and b or nil, anchor = a.position + random_position() }
  if (fields.b or a).position:distance(a.position) > 1e5 then
    return
  end
  if kind == "hinge" or kind == "slider" then
    fields.axis, fields.motor_speed = random_vector(0, 0), run.extreme and log_uniform(-1, 3.9) or 1
    fields.motor_force = pick { 0, log_uniform(0, run.extreme and 29.9 or 3) }
    fields.spring_frequency = pick { 0, log_uniform(-1, run.extreme and 3.9 or 1) }
  end
  fields.break_force = math.random(3) == 1 and 5000 or nil
  return run.world:joint(fields), a, fields.b
end

-- Each function is given the run and a random body, and may make an object. It returns the object,
-- and then up to two bodies whose destruction also destroys the object.
local MAKERS = {
  make_body,
  make_body,
  make_body,
  make_joint,
  make_joint,
  function(run)
    return run.world:spawn(CART, { position = random_position() })
  end,
  function(run)
    local model = pick { "dynamic", "force", "kinematic" }
    local made = run.world:character { model = model, position = random_position() }
    made:drive { move = random_position(), jump = math.random(2) == 1, crouch = math.random(4) == 1 }
    return made
  end,
  function(run)
    return run.world:planet()
  end,
  function(run, body)
    local fields =
      { kind = pick { "spherical", "uniform", "capsule" }, volume = pick(SHAPES), scale = 5 }
    fields.strength = run.extreme and log_uniform(0, 5.9) or nil
    fields.body, fields.planet = math.random(2) == 1 and body or nil, run.world:planets()[1]
    return run.world:field(fields), fields.body
  end,
  function(run, body)
    if body.type == "dynamic" then
      local force = log_uniform(0, run.extreme and 29.9 or 4)
      return body:thruster { at = random_position(), max_force = force, throttle = 1 }, body
    end
  end,
}

local function create(run)
  local object, owner_a, owner_b = pick(MAKERS)(run, any_body(run))
  if object then
    local kind = nadir.type(object)
    local own_body = (kind == "vehicle" or kind == "character") and object.body or nil
    local record = { object = object, body = own_body or kind == "body" and object }
    record.owner_a, record.owner_b = owner_a, owner_b
    table.insert(run.records, record)
    run.alive[record] = true
  end
end

local function destroy(run)
  local record = run.records[1] and pick(run.records)
  if record and run.alive[record] and record.object.valid then
    record.object:destroy()
    for _, other in ipairs(run.records) do
      local owned = record.body and (other.owner_a == record.body or other.owner_b == record.body)
      if other == record or owned then
        run.alive[other] = nil
      end
    end
  end
end

-- Pushes, teleports or reshapes a random body, or else morphs the ground.
local function change(run)
  local record = run.records[1] and pick(run.records)
  local body = record and run.alive[record] and record.body
  if not body then
    run.ground:set_heights(function()
      return uniform(-1, 1) * (run.extreme and log_uniform(-2, 4) or 0.05)
    end)
  elseif math.random(2) == 1 then
    local mode = pick { "force", "impulse", "acceleration", "velocity_change" }
    body:add_force_at(random_vector(0, run.extreme and 29.9 or 1), random_position(), mode)
  elseif body ~= record.object or math.random(2) == 1 then
    body.position = random_position()
  else
    body.type, body.shape = pick { "dynamic", "kinematic", "static" }, pick(SHAPES)
  end
end

local function step(run)
  run.world:step(math.random(6))
end

-- Saves a snapshot, with the hashes that a restore must reproduce at once and three ticks later.
-- The event handlers make random changes, so they are paused for those ticks.
local function snapshot(run)
  local saved = { snapshot = run.world:snapshot(), hash = run.world:hash(), alive = {} }
  for record in pairs(run.alive) do
    saved.alive[record] = true
  end
  run.handlers_paused = true
  run.world:step(3)
  run.handlers_paused, saved.later_hash = false, run.world:hash()
  run.saved[math.random(math.min(#run.saved + 1, 3))] = saved
end

local function restore(run)
  local saved = run.saved[1] and pick(run.saved)
  if saved then
    run.world:restore(saved.snapshot)
    t.equal(run.world:hash(), saved.hash, "as it was saved")
    run.alive, run.handlers_paused = {}, true
    for record in pairs(saved.alive) do
      run.alive[record] = true
    end
    run.world:step(3)
    t.equal(run.world:hash(), saved.later_hash, "three ticks later")
    run.handlers_paused = false
  end
end

local function reload(run)
  local before = run.world:hash()
  run.play:reload()
  t.equal(run.world:hash(), before, "after a reload that changed nothing")
end

local function collect()
  collectgarbage "step"
end

local ACTIONS = {
  create,
  create,
  create,
  destroy,
  change,
  change,
  step,
  step,
  snapshot,
  restore,
  reload,
  collect,
}

-- Checks that the distant bodies are at rest, that exactly the expected objects are alive, and that
-- the world's state is finite.
local function check_world(run)
  local crate, weight = run.world:find "crate", run.world:find "weight"
  t.near(crate.position, FAR, 0.01, "the far crate")
  t.near(weight.position, FAR + { 5, 0, 0 }, 0.01, "the far weight")
  t.near(crate.velocity, weight.velocity, 0.1, "both at rest")
  -- `build` makes four bodies.
  local bodies = 4
  for _, record in ipairs(run.records) do
    t.equal(record.object.valid, run.alive[record] or false, record.object)
    bodies = bodies + (run.alive[record] and record.body and 1 or 0)
  end
  t.equal(#run.world:bodies(), bodies)
  -- Reading a vector that is not finite raises an error, so the read is the check.
  for _, body in ipairs(run.world:bodies()) do
    local _ = { body.position, body.up, body.velocity, body.angular_velocity }
    for _, contact in ipairs(body:contacts()) do
      t.less(contact.force, math.huge, "a contact's force")
    end
  end
  for _, joint in ipairs(run.world:joints()) do
    t.less(
      math.abs(joint.position + joint.speed) + joint.force + joint.torque,
      math.huge,
      joint.type
    )
  end
end

-- Performs a number of random actions in a new level, and checks the world after each. In `run`,
-- `records` lists every object that was made, `alive` is the set of records whose objects should
-- exist, and `saved` holds up to three snapshots.
local function play_at_random(extreme, actions)
  local run = { extreme = extreme, records = {}, alive = {}, saved = {} }
  local ground =
    nadir.heightfield { columns = 3, rows = 3, cell = 10, heights = { 0, 0, 0, 0, 0, 0, 0, 0, 0 } }
  run.ground = ground
  run.play = t.load({
    build = function(world)
      add_distant_bodies(world)
      world:body { name = "ground", type = "static", shape = ground }
    end,
  }, {
    sleep = math.random(2) == 1,
    rate = pick { 10, 60, 60, 240 },
    bounds = { min = { -20, -5, -20 }, max = { 20, 20, 20 } },
  })
  run.world = run.play.world
  run.world:on("joint_broke", function(event)
    for _, record in ipairs(run.records) do
      run.alive[record] = record.object ~= event.joint and run.alive[record] or nil
    end
  end)
  for _, name in ipairs { "contact", "separate", "enter", "landed", "out_of_bounds" } do
    run.world:on(name, function()
      if not run.handlers_paused and math.random(12) == 1 then
        pick { create, destroy, destroy, change }(run)
      end
    end)
  end
  for _ = 1, actions do
    pick(ACTIONS)(run)
    check_world(run)
  end
end

t.scenario("random calls keep the right objects alive, and snapshots restore exactly", function()
  for _ = 1, 4 do
    play_at_random(false, 300)
  end
end)

t.scenario("random calls with extreme sizes, masses and forces keep the world valid", function()
  for _ = 1, 8 do
    play_at_random(true, 150)
  end
end)
