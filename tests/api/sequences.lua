-- Random sequences of create, destroy, change, step, snapshot, restore and reload, checked against
-- a list of what should be alive. `--seed` gives another run.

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

local function between(low, high)
  return low + (high - low) * math.random()
end

local function somewhere()
  return vec3(between(-3, 3), between(0, 4), between(-3, 3))
end

-- Each power of ten is as likely.
local function magnitude(low, high)
  return 10 ^ between(low, high)
end

local function any_size(low, high)
  return support.random_rotation() * vec3(magnitude(low, high), 0, 0)
end

-- Far from all the rest, a crate lies on a floor and a weight hangs from the world.
local FAR = vec3(5e8, 0, 0)
local function add_witnesses(world)
  world:body { name = "far", type = "static", shape = SHAPES[3], position = FAR - { 0, 1, 0 } }
  world:body { name = "crate", shape = SHAPES[3], position = FAR }
  local weight = world:body { name = "weight", shape = SHAPES[1], position = FAR + { 5, 0, 0 } }
  world:joint { type = "ball", a = weight, anchor = FAR + { 5, 1, 0 } }
end

local function any_body(run)
  local bodies = run.world:bodies()
  return bodies[math.random(4, #bodies)]
end

-- A wild run takes its values from the whole of each limit.
local function make_body(run)
  local fields =
    { shape = pick(SHAPES), position = somewhere(), rotation = support.random_rotation() }
  fields.type = pick { "dynamic", "dynamic", "dynamic", "kinematic", "static" }
  fields.sensor, fields.bullet = math.random(8) == 1, math.random(8) == 1
  if run.wild then
    local size = magnitude(-2, 3)
    fields.shape =
      pick { pick(support.shapes(size)), nadir.box(size, magnitude(-2.9, 5), 1), fields.shape }
    fields.mass, fields.friction = magnitude(-8.9, 14.9), pick { 0, 0.6, 1000 }
    fields.restitution, fields.gravity_scale = pick { 0, 1 }, pick { 1, 1, -1000, 1000 }
    fields.center_of_mass = math.random(8) == 1 and any_size(-1, 5.9) or nil
    fields.lock_rotation = math.random(8) == 1 and pick { "x", "yz" } or nil
  end
  return run.world:body(fields)
end

local function make_joint(run, a)
  local b, kind = any_body(run), pick { "fixed", "ball", "hinge", "slider", "distance" }
  local fields = { type = kind, a = a, b = b ~= a and b or nil, anchor = a.position + somewhere() }
  if (fields.b or a).position:distance(a.position) > 1e5 then
    return
  end
  if kind == "hinge" or kind == "slider" then
    fields.axis, fields.motor_speed = any_size(0, 0), run.wild and magnitude(-1, 3.9) or 1
    fields.motor_force = pick { 0, magnitude(0, run.wild and 29.9 or 3) }
    fields.spring_frequency = pick { 0, magnitude(-1, run.wild and 3.9 or 1) }
  end
  fields.break_force = math.random(3) == 1 and 5000 or nil
  return run.world:joint(fields), a, fields.b
end

-- Each gives the thing, if it makes one, and then the bodies that it ends with.
local MAKERS = {
  make_body,
  make_body,
  make_body,
  make_joint,
  make_joint,
  function(run)
    return run.world:spawn(CART, { position = somewhere() })
  end,
  function(run)
    local model = pick { "dynamic", "force", "kinematic" }
    local made = run.world:character { model = model, position = somewhere() }
    made:drive { move = somewhere(), jump = math.random(2) == 1, crouch = math.random(4) == 1 }
    return made
  end,
  function(run)
    return run.world:planet()
  end,
  function(run, body)
    local fields =
      { kind = pick { "spherical", "uniform", "capsule" }, volume = pick(SHAPES), scale = 5 }
    fields.strength = run.wild and magnitude(0, 5.9) or nil
    fields.body, fields.planet = math.random(2) == 1 and body or nil, run.world:planets()[1]
    return run.world:field(fields), fields.body
  end,
  function(run, body)
    if body.type == "dynamic" then
      local force = magnitude(0, run.wild and 29.9 or 4)
      return body:thruster { at = somewhere(), max_force = force, throttle = 1 }, body
    end
  end,
}

local function create(run)
  local thing, first, second = pick(MAKERS)(run, any_body(run))
  if thing then
    local kind = nadir.type(thing)
    local own = (kind == "vehicle" or kind == "character") and thing.body or nil
    local record = { thing = thing, body = own or kind == "body" and thing, first, second }
    table.insert(run.records, record)
    run.alive[record] = true
  end
end

local function destroy(run)
  local record = run.records[1] and pick(run.records)
  if record and run.alive[record] and record.thing.valid then
    record.thing:destroy()
    for _, other in ipairs(run.records) do
      if
        other == record or record.body and (other[1] == record.body or other[2] == record.body)
      then
        run.alive[other] = nil
      end
    end
  end
end

local function change(run)
  local record = run.records[1] and pick(run.records)
  local body = record and run.alive[record] and record.body
  if not body then
    run.ground:set_heights(function()
      return between(-1, 1) * (run.wild and magnitude(-2, 4) or 0.05)
    end)
  elseif math.random(2) == 1 then
    local mode = pick { "force", "impulse", "acceleration", "velocity_change" }
    body:add_force_at(any_size(0, run.wild and 29.9 or 1), somewhere(), mode)
  elseif body ~= record.thing or math.random(2) == 1 then
    body.position = somewhere()
  else
    body.type, body.shape = pick { "dynamic", "kinematic", "static" }, pick(SHAPES)
  end
end

local function step(run)
  run.world:step(math.random(6))
end

local function snapshot(run)
  local saved = { snapshot = run.world:snapshot(), hash = run.world:hash(), alive = {} }
  for record in pairs(run.alive) do
    saved.alive[record] = true
  end
  run.calm = true
  run.world:step(3)
  run.calm, saved.later = false, run.world:hash()
  run.saved[math.random(math.min(#run.saved + 1, 3))] = saved
end

local function restore(run)
  local saved = run.saved[1] and pick(run.saved)
  if saved then
    run.world:restore(saved.snapshot)
    t.equal(run.world:hash(), saved.hash, "as it was saved")
    run.alive, run.calm = {}, true
    for record in pairs(saved.alive) do
      run.alive[record] = true
    end
    run.world:step(3)
    t.equal(run.world:hash(), saved.later, "three ticks on")
    run.calm = false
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

local function audit(run)
  local crate, weight = run.world:find "crate", run.world:find "weight"
  t.near(crate.position, FAR, 0.01, "the far crate")
  t.near(weight.position, FAR + { 5, 0, 0 }, 0.01, "the far weight")
  t.near(crate.velocity, weight.velocity, 0.1, "both at rest")
  local bodies = 4 -- Those of `build`.
  for _, record in ipairs(run.records) do
    t.equal(record.thing.valid, run.alive[record] or false, record.thing)
    bodies = bodies + (run.alive[record] and record.body and 1 or 0)
  end
  t.equal(#run.world:bodies(), bodies)
  -- Reading a vector that is not finite is an error.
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

local function play_at_random(wild, actions)
  local run = { wild = wild, records = {}, alive = {}, saved = {} }
  local ground =
    nadir.heightfield { columns = 3, rows = 3, cell = 10, heights = { 0, 0, 0, 0, 0, 0, 0, 0, 0 } }
  run.ground, run.play =
    ground, t.load({
      build = function(world)
        add_witnesses(world)
        world:body { name = "ground", type = "static", shape = ground }
      end,
    }, { sleep = math.random(2) == 1, rate = pick { 10, 60, 60, 240 }, bounds = { min = { -20, -5, -20 }, max = { 20, 20, 20 } } })
  run.world = run.play.world
  run.world:on("joint_broke", function(event)
    for _, record in ipairs(run.records) do
      run.alive[record] = record.thing ~= event.joint and run.alive[record] or nil
    end
  end)
  for _, name in ipairs { "contact", "separate", "enter", "landed", "out_of_bounds" } do
    run.world:on(name, function()
      if not run.calm and math.random(12) == 1 then
        pick { create, destroy, destroy, change }(run)
      end
    end)
  end
  for _ = 1, actions do
    pick(ACTIONS)(run)
    audit(run)
  end
end

t.scenario("any order of calls keeps the right things alive, and every snapshot true", function()
  for _ = 1, 4 do
    play_at_random(false, 300)
  end
end)

t.scenario("so it does with sizes, masses and forces from the whole of their limits", function()
  for _ = 1, 8 do
    play_at_random(true, 150)
  end
end)
