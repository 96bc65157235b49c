-- Loading models, giving them to bodies, characters and classes, and reloading them.

local model_files = require "model_files"
local nadir = require "nadir"
local native = require "nadir.native"
local new_glb = require "glb"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local CLOSE = 1e-5 -- m: some tens of roundings of a float near 1

local function load(contents, options)
  local folder <close> = support.folder()
  return nadir.load_model(folder.write("model.glb", contents), options)
end

local function check_bounds(options, min, max)
  local model = load(model_files.arm(), options)
  t.near(model.min, vec3(min), CLOSE)
  t.near(model.max, vec3(max), CLOSE)
end

t.scenario("a model is scaled, turned to face forward, and then moved", function()
  check_bounds({ rotation = quat.identity }, { 0, 1, 0 }, { 1, 1.5, 2 })
  check_bounds(nil, { -1, 1, -2 }, { 0, 1.5, 0 })
  check_bounds({ scale = { 2, 4, 1 }, position = { 10, 0, 0 } }, { 8, 4, -2 }, { 10, 6, 0 })
  check_bounds({ node = "shoulder", scale = 2 }, { -2, 0, -4 }, { 0, 1, 0 })
end)

t.scenario("a model lists its clips and its nodes", function()
  local model = load(model_files.arm())
  t.equal(nadir.type(model), "model")
  t.equal(table.concat(model.clips, " "), "raise bend lower slide stride steps spline grow")
  t.equal(model.clips.bend, 2)
  t.equal(table.concat(model.nodes, " "), "shoulder elbow hand")
  t.equal(table.concat(load(model_files.arm(), { node = "elbow" }).nodes, " "), "elbow hand")
end)

t.scenario("wrong options and visuals are refused", function()
  local folder <close> = support.folder()
  local path = folder.write("arm.glb", model_files.arm())
  for text, options in pairs {
    ["unknown node 'elbo' (did you mean 'elbow'?)"] = { node = "elbo" },
    ["scale must be from"] = { scale = 0 },
    ["unknown field 'size'"] = { size = 1 },
    ["unknown material 'suit'"] = { tint = "suit" },
    ["position must be within"] = { position = { 0, 1e30, 0 } },
  } do
    support.refuses(text, function()
      nadir.load_model(path, options)
    end)
  end
  support.refuses("there is no such file", function()
    nadir.load_model "absent.glb"
  end)
  support.refuses("visual must be a shape or a model, got string", function()
    nadir.world():character { visual = path }
  end)
  support.refuses("nadir.box(1, 1, 1), got model", function()
    nadir.world():body { shape = nadir.load_model(path) }
  end)
end)

t.scenario("a visual can change between a model, a shape and nothing", function()
  local world, model, shape = nadir.world(), load(model_files.arm()), nadir.box(1, 2, 3)
  for _, thing in ipairs {
    world:body { shape = shape, visual = model },
    world:character { visual = model },
    world:spawn(nadir.character { extends = nadir.character { visual = model } }),
    world:spawn(nadir.character {}, { visual = model }),
    world:spawn(nadir.vehicle { body = { shape = shape, visual = model } }),
    world:spawn(nadir.vehicle { body = { shape = shape } }, { visual = model }),
    world:spawn(
      nadir.vehicle { body = { shape = shape }, parts = { arm = { shape = shape, visual = model } } }
    ).parts.arm,
  } do
    t.equal(thing.visual, model)
    thing:animate "bend"
    t.equal(thing:current_clip(), "bend")
    thing.visual = shape
    t.equal(thing.visual, shape)
    t.equal(thing:current_clip(), nil)
    thing.visual = model
    t.equal(thing.visual, model)
    thing.visual = nil
    t.equal(thing.visual, nil)
  end
end)

t.scenario("a class may keep values of its own under the new names", function()
  local world = nadir.world()
  for _, class in ipairs { nadir.character {}, nadir.vehicle { body = { shape = nadir.sphere(1) } } } do
    local instance = world:spawn(class)
    instance.visual, instance.current_clip, instance.animate = { 1 }, "run", true
    t.equal(instance.visual[1], 1)
    t.equal(instance.current_clip, "run")
    t.equal(instance.animate, true)
    t.equal(instance.body.visual, nil)
  end
end)

t.scenario("a character's model stands at its feet, in every posture and seat", function()
  local world = nadir.world()
  support.floor(world)
  local hero = world:character { position = { 3, 0, 0 }, visual = load(model_files.arm()) }
  for _, crouch in ipairs { false, true } do
    hero:drive { crouch = crouch }
    world:run(1)
    t.equal(hero.crouching, crouch)
    t.near(hero:node_pose "shoulder", hero.position + { 0, 1, 0 }, CLOSE)
    t.near(hero.position.y, 0, 0.02)
  end
  local seat = world:body { type = "static", shape = nadir.sphere(1), position = { 0, 10, 0 } }
  hero:sit(seat, { position = { 5, 0, 0 }, rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2) })
  world:run(1)
  t.near(hero:node_pose "shoulder", vec3(4, 10, 0), CLOSE)
end)

t.scenario("a body can have 256 posed nodes, and no more", function()
  local glb, roots = new_glb(), {}
  local corners = glb:accessor("VEC3", { 0, 0, 0, 1, 0, 0, 0, 1, 0 })
  local mesh = glb:add("meshes", { primitives = { { attributes = { POSITION = corners } } } })
  for i = 1, 257 do
    roots[i] = glb:add("nodes", { name = tostring(i), mesh = mesh })
  end
  local body = nadir.world():body { shape = nadir.sphere(1), visual = load(glb:finish(roots)) }
  for i = 257, 2, -1 do
    body:pose_node(tostring(i), { position = { i, 0, 0 } })
  end
  support.refuses("at most 256 posed nodes", function()
    body:pose_node("1", { scale = 2 })
  end)
  body:release_node "100"
  body:pose_node("1", { position = { 1, 0, 0 } })
  for i = 1, 257 do
    t.near(body:node_pose(tostring(i)).x, i == 100 and 0 or i, CLOSE)
  end
end)

local LEVEL = [[
local nadir = require "nadir"
local function arm()
  return nadir.load_model("arm.glb", { rotation = nadir.quat.identity, scale = 1 })
end
local Walker = nadir.character { visual = arm(), scripted = true }
return {
  world = { gravity = { 0, 0, 0 } },
  build = function(world, state)
    state.built = world:body { name = "built", shape = nadir.sphere(0.1), visual = arm() }
    state.built:animate "slide"
    state.player = world:spawn(Walker, { position = { 0, 0, 5 } })
  end,
  step = function(world, state)
    if world.tick == 0 then
      state.late = world:body { shape = nadir.sphere(0.1), position = { 0, 0, 9 }, visual = arm() }
      state.late:animate "slide"
      state.late:pose_node("elbow", { scale = 2 })
      state.player:animate "slide"
    elseif world.tick == 60 then
      state.player:animate("stride", { fade = 1 })
    end
  end,
}
]]

local function start(folder)
  folder.write("arm.glb", model_files.arm())
  return t.load(folder.write("level.lua", LEVEL), { rewind = 30 })
end

-- Checks the hands of the level's three arms, when "slide" is at `time`.
local function check_hands(state, time, reach)
  t.near(state.built:node_pose("hand").x, time + 1 + reach, CLOSE)
  t.near(state.player:node_pose("hand").x, time + 1 + reach, CLOSE)
  t.near(state.late:node_pose("hand").x, time + 1 + 2 * reach, CLOSE)
end

t.scenario("saving a model reloads it, and its clips and poses carry on by name", function()
  local folder <close> = support.folder()
  local play = start(folder)
  play:run(0.25)
  play:reload()
  check_hands(play.state, 0.25, 1)
  local hash = play.world:hash()
  folder.write("arm.glb", model_files.arm(3, "first"))
  play:reload()
  check_hands(play.state, 0.25, 3)
  t.equal(play.world:hash(), hash)
  play:run(0.5)
  check_hands(play.state, 0.75, 3)
  play:rewind(0.65)
  check_hands(play.state, 0.1, 3) -- A rewind keeps the newest files.
end)

t.scenario("a broken save names the file and loses nothing", function()
  local folder <close> = support.folder()
  local play = start(folder)
  play:run(0.25)
  folder.write("arm.glb", model_files.arm():sub(1, 300))
  t.raises(function()
    play:reload()
  end, "load_model: .*arm%.glb: ")
  play:run(0.25)
  check_hands(play.state, 0.5, 1)
  folder.write("arm.glb", model_files.arm(2))
  play:reload()
  check_hands(play.state, 0.5, 2)
end)

t.scenario("a reload applies an edited visual, and keeps one that play has set", function()
  local folder <close> = support.folder()
  local play = start(folder)
  local state, shape = play.state, nadir.box(1, 1, 1)
  state.player.visual = shape
  play:reload()
  t.equal(state.player.visual, shape)
  folder.write("level.lua", (LEVEL:gsub("scale = 1", "scale = 2")))
  play:reload()
  t.near(state.built:node_pose("hand").x, 4, CLOSE)
  t.near(state.player:node_pose("hand").x, 4, CLOSE)
  local no_clip = LEVEL:gsub('state.built:animate "slide"', "")
  for _, visual in ipairs { "nadir.sphere(2)", "arm()", "nil" } do
    folder.write(
      "level.lua",
      (no_clip:gsub("visual = arm%(%) }", "visual = " .. visual .. " }", 1))
    )
    play:reload()
    t.equal(
      nadir.type(state.built.visual),
      ({ ["arm()"] = "model", ["nil"] = "nil" })[visual] or "shape"
    )
  end
end)

t.scenario("a rewind and a checkpoint bring back the middle of a fade", function()
  local folder <close> = support.folder()
  local play = start(folder)
  local function check_fade() -- Half of "slide" at 1.5 s, and half of "stride" at 0.5 s.
    t.near(play.state.player:node_pose "shoulder", vec3(0.75, 1, 5.25), CLOSE)
  end
  play:run(1.5)
  check_fade()
  local checkpoint = play:checkpoint()
  play:run(2)
  play:rewind(2)
  check_fade()
  play.state.player:animate "raise"
  play:run(1)
  play:restore(checkpoint)
  check_fade()
end)

t.scenario("the ghost keeps a pose for each tick, and leaves the play's alone", function()
  local folder <close> = support.folder()
  local play = start(folder)
  play:run(1.5)
  play:rewind(1)
  local ghost = require("nadir.replay.ghost").create(play.history)
  ghost:advance(math.huge)
  t.equal(#ghost.poses, 60)
  t.equal(native.type(ghost.poses[60][1]), "captured pose")
  check_hands(play.state, 0.5, 1)
end)
