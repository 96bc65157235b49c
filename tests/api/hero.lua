-- The shipped hero, the helper that picks a character's clips, and ragdolls that drive skeletons.

local animator = require "characters.animator"
local clip_names = require "characters.clip_names"
local files = require "nadir.util.files"
local model_files = require "model_files"
local nadir = require "nadir"
local support = require "support"
local system = require "nadir.system"
local t = require "nadir.test"

local vec3 = nadir.vec3

local function load(contents)
  local folder <close> = support.folder()
  return nadir.load_model(folder.write("model.glb", contents))
end

-- Returns a world, a character on its floor, and a function that plays for some seconds.
local function make_walker(model, options, rate)
  local world = nadir.world { rate = rate }
  support.floor(world)
  local hero = world:character { visual = model or nadir.load_model "characters/hero.glb" }
  return world,
    hero,
    function(seconds, controls, each)
      hero:drive(controls or {})
      world:run(seconds, function()
        animator.update(hero, options)
        return each and each()
      end)
      return (hero:current_clip())
    end
end

t.scenario("the shipped hero is what write_hero.lua writes", function()
  t.ok(files.read(system.script_folder .. "/characters/hero.glb") == require "hero.file")
  local model = nadir.load_model "characters/hero.glb"
  t.near(model.min.y, 0, 1e-6)
  t.near(model.max.y, 1.8, 1e-6)
end)

t.cases("the helper follows the character's state", { 30, 240 }, function(_, rate)
  local world, hero, run = make_walker(nil, nil, rate)
  local ahead = vec3(0, 0, -1)
  t.equal(run(0.5), "idle")
  local snapshot = world:snapshot()
  t.equal(run(0.5, { move = ahead * 0.25 }), "walk")
  world:restore(snapshot)
  t.equal(run(0.5, { move = ahead }), "run")
  t.equal(run(0.5, { move = ahead, sprint = true }), "sprint")
  t.equal(run(0.5, { move = ahead, crouch = true }), "crouch_walk")
  t.equal(run(0.5, { crouch = true }), "crouch")
  run(0.2)
  t.equal(run(0.3, { jump = true }), "jump")
  t.equal(run(0.3, { jump = true }), "fall")
  t.equal(run(0.5), "idle")
  local cart = world:body {
    type = "kinematic",
    shape = nadir.box(9, 1, 9),
    position = { 50, 2, 0 },
    velocity = { 5, 0, 0 },
  }
  hero:sit(cart, { position = { 0, 0.5, 0 } })
  t.equal(run(0.2), "sit")
  hero:stand()
  t.equal(run(1), "idle", "on moving ground")
  world:water { volume = nadir.box(40, 10, 40), position = { -50, 5, 0 } }
  hero.position, hero.velocity = { -50, 9, 0 }, { 0, 0, 0 }
  t.equal(run(2), "swim_idle")
  t.equal(run(2, { move = ahead }), "swim")
end)

-- The ankle of a flat foot is 0.09 m up. The foot lies flat in the middle of each step.
t.cases("the hero's planted foot does not slide", { 1.6, 3.5, 6, 9 }, function(_, speed)
  local _, hero, run = make_walker(nil, nil, 240)
  hero.metrics.run_speed = speed
  run(1, { move = { 0, 0, -1 } })
  local last, slowest = hero:node_pose "left_foot", math.huge
  run(1, { move = { 0, 0, -1 } }, function()
    local ankle = hero:node_pose "left_foot"
    t.ok(ankle.y > 0.06, "the foot stays above the floor")
    slowest = ankle ~= last
        and ankle.y < 0.1
        and math.min(slowest, math.abs(ankle.z - last.z) * 240)
      or slowest
    last = ankle
  end)
  t.less(slowest, 0.05 * speed)
end)

t.scenario("the helper waits for a script's own clip, and makes do with few clips", function()
  local _, hero, run = make_walker(load(model_files.with_clips { "idle", "walk", "jump", "wave" }))
  t.equal(run(0.5, { move = { 1, 0, 0 } }), "walk")
  hero:animate("wave", { loop = false })
  t.equal(run(0.9), "wave")
  t.equal(run(0.2), "idle")
  hero:animate "walk"
  t.equal(run(3), "walk")
  hero:animate(nil)
  t.equal(run(0.2, { crouch = true }), "idle")
  run(0.2)
  t.equal(run(0.6, { jump = true }), "jump", "falling")
  hero.visual = load(model_files.with_clips { "Take 001" })
  t.equal(run(1), nil)
  local _, _, run_named = make_walker(hero.visual, { clips = { idle = "Take 001" } })
  t.equal(run_named(0.2), "Take 001")
end)

t.scenario("the usual names of clips are recognised", function()
  for _, expected in ipairs {
    { idle = "Armature|Idle", walk = "Armature|Walking", run = "Armature|Running" },
    { idle = "Man_Idle", run = "Man_Run", jump = "Man_Jump", sit = "Man_Sitting" },
    { walk = "Walking_A", run = "Running_A", jump = "Jump_Start", fall = "Jump_Idle" },
    { run = "Jog_Fwd_Loop", crouch = "Crouch_Idle_Loop", crouch_walk = "Crouch_Fwd_Loop" },
    { swim = "Swim_Fwd_Loop", swim_idle = "Treading Water", fall = "Falling Idle" },
    { idle = "idle01", walk = "WalkCycle", run = "run-loop", sprint = "Fast Run" },
  } do
    local names = {}
    for _, name in pairs(expected) do
      names[#names + 1] = name
    end
    names[#names + 1] = names[1]:find "^Man" and "Man_RunningJump" or "wheelchair-sit"
    local found = clip_names.match(names)
    for _, roles in ipairs { expected, found } do
      for role in pairs(roles) do
        t.equal(found[role], expected[role], role)
      end
    end
  end
end)

t.scenario("the shipped classes animate a model, with the same hash as without one", function()
  local function play_through(visual)
    local play = t.load {
      build = function(world, state)
        support.floor(world)
        state.player = world:spawn("characters.athlete", { player = true, visual = visual })
        state.other = world:spawn("characters.player", { position = { 5, 0, 0 }, visual = visual })
      end,
    }
    play.input:set("move_y", 1)
    play:run(1)
    play.input:set("crouch", 1)
    play:run(0.2)
    return play.world:hash(), play.state.player:current_clip(), play.state.other:current_clip()
  end
  local hash, move, idle = play_through(nadir.load_model "characters/hero.glb")
  t.equal(hash, (play_through()))
  t.equal(move, "slide")
  t.equal(idle, "idle")
end)

t.scenario("a ragdoll straightens a T-pose, and its bones then follow the bodies", function()
  local world = nadir.world()
  support.floor(world)
  local ragdoll = nadir.ragdoll(world, { visual = load(model_files.t_pose()) })
  local parts = ragdoll.bodies
  local function bone(from, to)
    return parts.pelvis:node_pose("mixamorig:" .. to) - parts.pelvis:node_pose("mixamorig:" .. from)
  end
  t.near(parts.pelvis:node_pose "mixamorig:LeftHand", vec3(-0.2, 0.93 + 0.5 - 0.6, 0), 1e-5)
  t.equal(parts.head.visible, false)
  parts.chest.velocity = { 3, 0, 2 }
  world:run(3)
  t.less(parts.pelvis.position.y, 0.3)
  t.near(bone("LeftForeArm", "LeftHand"), parts.left_forearm.up * -0.3, 1e-5)
  t.near(bone("RightUpLeg", "RightLeg"), parts.right_thigh.up * -0.5, 1e-5)
  t.near(bone("RightLeg", "RightFoot"), parts.right_shin.up * -0.5, 1e-5)
  t.near(bone("Spine", "Neck"), parts.chest.up * 0.5, 1e-5)
  support.refuses("the model's bones were not found", function()
    nadir.ragdoll(world, { visual = load(model_files.arm()) })
  end)
  support.refuses("unknown node 'hip'", function()
    nadir.ragdoll(world, { visual = parts.pelvis.visual, bones = { pelvis = "hip" } })
  end)
end)

t.scenario("a limp hero lies with its ragdoll, and blends back with no jump", function()
  local function fall(model)
    local world, hero, run = make_walker()
    hero.visual = model
    run(0.5, { move = { 1, 0, 0 } })
    local ragdoll = nadir.ragdoll(world, { character = hero })
    run(3)
    return world, hero, run, ragdoll
  end
  local world, hero, run, ragdoll = fall(nadir.load_model "characters/hero.glb")
  t.equal(world:hash(), fall(nil):hash())
  t.equal(hero.body.visible, true)
  local lying = hero:node_pose "head"
  t.near(lying, ragdoll.bodies.chest:to_world { 0, 1.5 - 1.31, 0 }, 0.02)
  ragdoll:get_up()
  t.near(hero:node_pose "head", lying, 1e-4)
  run(0.2)
  t.ok(hero:node_pose("head").y > lying.y + 0.2 and hero:node_pose("head").y < 1.4, "half way up")
  run(0.5)
  t.near(hero:node_pose("head").y, 1.5, 0.05)
end)
