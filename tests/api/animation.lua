-- Clips, cross-fades, blends and posed nodes, against poses that are worked out by hand. The model
-- is the arm in model_files.lua, with the file's own axes.

local model_files = require "model_files"
local nadir = require "nadir"
local native = require "nadir.native"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local CLOSE = 1e-5 -- m: some tens of roundings of a float near 1

local function load_arm(options)
  local folder <close> = support.folder()
  return nadir.load_model(
    folder.write("arm.glb", model_files.arm()),
    options or { rotation = quat.identity }
  )
end

local function make_arm(rate, options)
  local world = nadir.world { gravity = { 0, 0, 0 }, rate = rate }
  return world, world:body { shape = nadir.sphere(0.1), visual = load_arm(options) }
end

local function about_z(degrees)
  return quat.axis_angle({ 0, 0, 1 }, math.rad(degrees))
end

-- The hand of a straight arm, whose shoulder is turned by this angle.
local function hand_at(degrees)
  return vec3(2 * math.cos(math.rad(degrees)), 1 + 2 * math.sin(math.rad(degrees)), 0)
end

local function check_node(body, node, expected, label)
  t.near(body:node_pose(node), vec3(expected), CLOSE, label)
end

t.cases("a clip turns a joint at an even rate, and loops", { 30, 60, 120, 240 }, function(_, rate)
  local world, body = make_arm(rate)
  check_node(body, "hand", { 2, 1, 0 })
  body:animate "raise"
  world:run(0.2)
  check_node(body, "hand", hand_at(18)) -- Interpolating without slerp would give 17.1 degrees.
  t.near(select(2, body:node_pose "hand") * vec3(1, 0, 0), about_z(18) * vec3(1, 0, 0), CLOSE)
  world:run(1.3)
  check_node(body, "hand", hand_at(45))
  local clip, time, finished = body:current_clip()
  t.equal(clip, "raise")
  t.near(time, 0.5, 1e-9)
  t.equal(finished, false)
end)

t.scenario("keys are stepped, splined and scaled as glTF says", function()
  local world, body = make_arm()
  for _, case in ipairs {
    { "steps", 0.9, "shoulder", { 0, 1, 0 } },
    { "steps", 1, "shoulder", { 5, 1, 0 } },
    { "steps", 2, "shoulder", { 9, 1, 0 } },
    -- At a quarter of 2 s, x = (3 s² - 2 s³) + 2 (s³ - 2 s² + s) 3 = 0.15625 + 0.84375.
    { "spline", 0.5, "shoulder", { 1, 1, 0 } },
    { "spline", 1, "shoulder", { 0.5 + 0.75, 1, 0 } },
    { "grow", 0.5, "hand", { 4, 1, 0 } },
    { "bend", 4 / 3, "hand", { 1.5, 1 + math.sqrt(0.75), 0 } },
  } do
    body:animate(case[1], { time = 0, loop = false })
    world:run(case[2])
    check_node(body, case[3], case[4], case[1])
  end
end)

t.scenario("calling animate in every tick does not restart the clip", function()
  local world, body = make_arm()
  world:run(0.5, function()
    body:animate("slide", { fade = 0.1 })
  end)
  check_node(body, "shoulder", { 0.5, 1, 0 })
  world:run(0.25, function()
    body:animate("slide", { speed = 2 })
  end)
  check_node(body, "shoulder", { 1, 1, 0 })
  body:animate("slide", { speed = 0 })
  world:run(1)
  check_node(body, "shoulder", { 1, 1, 0 })
  body:animate("slide", { speed = -1 })
  world:run(1.5)
  check_node(body, "shoulder", { 1.5, 1, 0 }, "wrapped backward")
end)

t.scenario("a clip that does not loop holds its end, and in reverse starts there", function()
  local world, body = make_arm()
  body:animate("raise", { loop = false })
  world:run(1)
  t.equal(select(3, body:current_clip()), true)
  world:run(5, function()
    body:animate("raise", { loop = false })
  end)
  check_node(body, "hand", hand_at(90))
  body:animate("slide", { loop = false, speed = -1 })
  world:run(0.5)
  check_node(body, "shoulder", { 1.5, 1, 0 })
  body:animate(nil)
  check_node(body, "hand", { 2, 1, 0 })
  t.equal(body:current_clip(), nil)
end)

t.cases("a cross-fade blends two moving clips", { 30, 240 }, function(_, rate)
  local world, body = make_arm(rate)
  body:animate "lower"
  world:run(0.3)
  body:animate("raise", { fade = 0.8 })
  check_node(body, "hand", hand_at(-30))
  world:run(0.2)
  check_node(body, "hand", hand_at(0.75 * -30 + 0.25 * 18))
  -- A fade that is interrupted goes on beneath the next one, so the pose does not jump.
  body:animate(nil, { fade = 0.4 })
  check_node(body, "hand", hand_at(-18))
  world:run(0.2)
  check_node(body, "hand", hand_at(0.5 * (0.5 * -30 + 0.5 * 36)))
  world:run(0.2)
  check_node(body, "hand", hand_at(0))
end)

t.scenario("changing clip in every tick keeps the pose between the clips", function()
  local world, body = make_arm()
  body:animate "lower"
  world:run(2, function()
    body:animate(world.tick % 2 == 0 and "slide" or "lower", { fade = 0.5 })
    local hand = body:node_pose "hand" - body:node_pose "shoulder"
    t.ok(hand.y > -1 - CLOSE and hand.y < CLOSE, "from -30 to 0 degrees")
  end)
end)

-- "slide" covers 1 m/s × 2 s in a cycle, and "stride" covers 5 m/s × 1 s. Half of each covers 3.5 m,
-- so at 3 m/s they make 6/7 of a cycle in a second, together.
t.cases(
  "a blend keeps its clips in phase, at the pace that the ground needs",
  { 30, 240 },
  function(_, rate)
    local world, body = make_arm(rate)
    local blend = { lower = 0, slide = 1, stride = 5 }
    world:run(0.7, function()
      body:animate(blend, { ground_speed = 3 })
    end)
    check_node(body, "shoulder", { 0.5 * 2 * 0.6, 1, 0.5 * 0.6 })
    body:animate(blend, { ground_speed = 10 }) -- Past the fastest clip, that one speeds up.
    world:run(0.1)
    check_node(body, "shoulder", { 0, 1, 0.8 })
    t.equal(body:current_clip(), "stride")
    body:animate(blend, { ground_speed = 0 })
    check_node(body, "hand", hand_at(-30))
    t.equal(body:current_clip(), "lower")
    body.velocity = { 0, 0, -1 }
    body:animate(blend)
    check_node(body, "shoulder", { 1.6, 1, 0 }, "the body's own speed picks 'slide', in phase")
  end
)

t.scenario("with a fade, a blend follows a new speed smoothly", function()
  local world, body = make_arm()
  local blend = { lower = 0, stride = 1 }
  body:animate(blend, { ground_speed = 1 })
  body:animate(blend, { ground_speed = 0, fade = 0.3 })
  check_node(body, "hand", hand_at(0))
  world:run(0.1)
  check_node(body, "hand", hand_at(-30 * (1 - math.exp(-1))))
end)

t.scenario("a pause stops a clip, and a snapshot brings it back", function()
  local world, body = make_arm()
  body:animate "slide"
  world:run(0.5)
  local snapshot = world:snapshot()
  world.paused = true
  world:run(1)
  check_node(body, "shoulder", { 0.5, 1, 0 })
  world.paused = false
  for _ = 1, 2 do
    body:animate("slide", { speed = 3 })
    body:pose_node("elbow", { turn = about_z(90) })
    world:run(0.25)
    check_node(body, "hand", { 2.25, 2, 0 })
    body.visual = nil
    body:destroy()
    t.equal(world:body({ shape = nadir.sphere(1) }).visual, nil, "a body in the same slot")
    world:restore(snapshot)
    check_node(body, "hand", { 2.5, 1, 0 })
  end
end)

t.scenario("a frame between two ticks sees the pose between them", function()
  local world, body = make_arm(10)
  body:animate "slide"
  body:pose_node("elbow", { turn = about_z(0) })
  world:step()
  native.on_before_tick(world, function()
    body:pose_node("elbow", { turn = about_z(80) })
  end)
  world:step()
  native.call_read_only(0.25, function()
    local angle = math.rad(20)
    check_node(body, "hand", { 0.125 + 1 + math.cos(angle), 1 + math.sin(angle), 0 })
    support.refuses("cannot change", function()
      body:animate "raise"
    end)
  end)
end)

t.scenario("a posed node takes its children along, and moves with the body", function()
  local world, body = make_arm()
  body:animate("raise", { time = 1, loop = false })
  body:pose_node("elbow", { turn = about_z(90), scale = 2 })
  check_node(body, "hand", { -2, 2, 0 })
  body:pose_node("elbow", { position = { 5, 5, 0 }, rotation = about_z(-90) })
  check_node(body, "hand", { 5, 4, 0 })
  body.position = { 0, 0, 7 }
  check_node(body, "hand", { 5, 4, 7 })
  body:release_node("elbow", { fade = 1 })
  world:run(0.5)
  check_node(body, "elbow", { 2.5, 3.5, 7 })
  world:run(0.5)
  check_node(body, "hand", { 0, 3, 7 })
end)

t.scenario("a node's rotation is in the body's axes, however the model is placed", function()
  local _, body = make_arm(60, { scale = { -2, 2, 2 } })
  check_node(body, "hand", { 4, 2, 0 }) -- Mirrored to -X, and then turned back to +X.
  t.near(select(2, body:node_pose "hand") * vec3(1, 2, 3), vec3(1, 2, 3), CLOSE)
  body:pose_node("elbow", { turn = about_z(90) })
  check_node(body, "hand", { 2, 4, 0 })
end)

t.scenario("a node follows a wheel as it rolls, steers and is sprung", function()
  local world = nadir.world()
  support.floor(world)
  local car = world:body {
    shape = nadir.box(2, 0.5, 4),
    mass = 1000,
    position = { 0, 1, 0 },
    visual = load_arm {},
  }
  local wheel
  for i = 0, 3 do
    wheel = car:wheel {
      at = { i % 2 * 2 - 1, -0.5, i // 2 * -3 + 1.5 },
      torque = 200,
      steer = i // 2 * 0.3,
    }
  end
  car:pose_node("elbow", { follow = wheel })
  world:run(2)
  t.ok(wheel.spin > 5)
  check_node(car, "elbow", wheel.position)
  check_node(car, "hand", wheel.position + wheel.rotation * vec3(-1, 0, 0))
  wheel:destroy()
  check_node(car, "elbow", car:to_world { -1, 1, 0 }, "back at rest")
end)

t.scenario("the hash is the same with and without models, clips and poses", function()
  local function run(model)
    local world = nadir.world()
    support.floor(world)
    local box = world:body { shape = nadir.box(1, 1, 1), position = { 0, 2, 0 }, visual = model }
    local walker = world:character { position = { 3, 0, 0 }, visual = model }
    local hashes = {}
    world:run(3, function()
      walker:drive { move = { 0, 0, world.time < 1 and -1 or 0 } }
      if model then -- None of this may wake the box once it sleeps.
        box.visual = world.tick % 7 > 0 and model or nadir.sphere(1)
        box.visual = model
        box:animate(world.tick % 50 < 25 and "raise" or "bend", { fade = 0.2 })
        box:pose_node("hand", { follow = walker.body })
        walker:animate { lower = 0, stride = 6 }
        walker:node_pose "hand"
      end
      hashes[#hashes + 1] = world:hash()
    end)
    t.equal(box.awake, false)
    return table.concat(hashes)
  end
  t.ok(run(load_arm()) == run(nil))
end)

t.scenario("wrong clips, nodes and options are refused by name", function()
  local world, body = make_arm()
  local function refuses(text, method, a, b)
    support.refuses(text, function()
      body[method](body, a, b)
    end)
  end
  refuses("unknown clip 'rase' (did you mean 'raise'?)", "animate", "rase")
  refuses("the clip must be a name, got number", "animate", 1)
  refuses("unknown field 'looping'", "animate", "raise", { looping = true })
  refuses("fade must be from 0", "animate", "raise", { fade = -1 })
  refuses("speed must be finite", "animate", "raise", { speed = 0 / 0 })
  refuses("ground_speed is for a blend", "animate", "raise", { ground_speed = 1 })
  refuses("a blend must give the ground speeds", "animate", { "raise", "bend" })
  refuses("the same ground speed", "animate", { raise = 1, bend = 1 })
  refuses("needs at least one clip", "animate", {})
  refuses("unknown node 'elbo'", "pose_node", "elbo", {})
  refuses("follow must be a wheel or a body", "pose_node", "elbow", { follow = world })
  local other = nadir.world():body { shape = nadir.sphere(1) }
  refuses("another world", "pose_node", "elbow", { follow = other })
  refuses("position must be within", "pose_node", "elbow", { position = { 1e300, 0, 0 } })
  body.visual = nadir.sphere(1)
  refuses("the body has no model", "animate", "raise")
  t.equal(body:current_clip(), nil)
end)
