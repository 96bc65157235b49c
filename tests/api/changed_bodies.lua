-- Tests that changing a body raises contact and sensor events only where things part or meet.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local MODELS = { "dynamic", "force", "kinematic" }

-- Returns a function that runs the world, and gives the events since its last call, sorted.
local function watch(world)
  local seen = {}
  for _, name in ipairs { "enter", "leave", "contact", "separate" } do
    world:on(name, function()
      seen[#seen + 1] = name
    end)
  end
  return function(seconds)
    world:run(seconds or 0.2)
    local events = table.move(seen, 1, #seen, 1, {})
    seen = {}
    table.sort(events)
    return table.concat(events, " ")
  end
end

-- Checks the events that follow a change, and that a snapshot from before the next tick repeats them.
local function expect(world, events_after, expected)
  local snapshot = world:snapshot()
  t.equal(events_after(), expected)
  world:restore(snapshot)
  t.equal(events_after(), expected, "after a restore")
end

local function at_each_rate(name, cases, fn)
  for _, rate in ipairs { 30, 60, 120, 240 } do
    t.cases(("at %d Hz, %s"):format(rate, name), cases, { rate = rate }, fn)
  end
end

local function field(height)
  return nadir.heightfield {
    columns = 9,
    rows = 9,
    cell = 2,
    heights = function(x)
      return x > 5 and height or 0
    end,
  }
end

-- A crate stands on a floor, inside a sensor. Each case makes its `steps` in turn. A step is a part
-- of that scene, a property, its new value, and the events that it must raise, if any.
-- stylua: ignore
local CHANGES = {
  { name = "the sensor's shape", steps = { { "sensor", "shape", nadir.box(5, 5, 5) } } },
  { name = "the crate's shape", steps = {
    { "crate", "shape", nadir.box(1.4, 1, 0.7) }, { "crate", "shape", nadir.cylinder(0.6, 1) },
    { "crate", "shape", nadir.sphere(0.5) } } },
  { name = "the floor's shape", steps = {
    { "floor", "shape", support.terrain(4, 3) }, { "floor", "shape", field(1) },
    { "floor", "shape", field(2) } } },
  { name = "the centre of mass", steps = { { "crate", "center_of_mass", { 0.2, -0.3, 0 } } } },
  { name = "the mass", steps = { { "crate", "mass", 1 } } },
  { name = "the layer", steps = { { "crate", "layer", "cargo" } } },
  { name = "the floor's and the sensor's type", steps = {
    { "floor", "type", "kinematic" }, { "sensor", "type", "kinematic" },
    { "floor", "type", "static" }, { "sensor", "type", "static" } } },
  { name = "the crate's type", steps = {
    { "crate", "type", "kinematic" }, { "crate", "type", "dynamic" },
    { "crate", "type", "static" }, { "crate", "type", "dynamic" } } },
  { name = "a frozen crate that is then taken away", steps = {
    { "crate", "type", "static" }, { "crate", "position", { 0, 0.51, 0 }, "separate" },
    { "crate", "position", { 0, 40, 0 }, "leave" } } },
  { name = "a frozen crate that becomes a mesh, as its floor does", steps = {
    { "crate", "type", "static" }, { "crate", "shape", support.box_mesh(1, 1, 1) },
    { "floor", "shape", support.terrain(4, 3), "separate" } } },
  { name = "a sensor that shrinks away and grows back", steps = {
    { "sensor", "shape", nadir.sphere(0.9), "leave" }, { "sensor", "shape", nadir.sphere(3), "enter" },
    { "sensor", "shape", nadir.sphere(0.1), "leave" } } },
  { name = "a crate that shrinks off the floor and grows back", steps = {
    { "crate", "gravity_scale", 0 }, { "crate", "shape", nadir.box(1, 0.9, 1), "separate" },
    { "crate", "shape", nadir.box(1, 1.02, 1), "contact" } } },
  { name = "a floor that becomes a sensor", steps = {
    { "crate", "type", "kinematic" }, { "floor", "position", { 0, 0.1, 0 } },
    { "floor", "sensor", true, "enter separate" } } },
}

at_each_rate("events follow only what parts or meets", CHANGES, function(world, case)
  local scene = {
    floor = world:body {
      type = "static",
      shape = nadir.compound { { shape = nadir.box(20, 1, 20), position = { 0, -0.5, 0 } } },
    },
    sensor = world:body {
      type = "static",
      shape = nadir.sphere(3),
      position = { 1.5, 0.5, 0 },
      sensor = true,
    },
    crate = world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, 0 } },
  }
  world:set_collision("ground", "sensors", false)
  scene.sensor.layer = "sensors"
  local events_after = watch(world)
  t.equal(events_after(1), "contact enter")
  for _, step in ipairs(case.steps) do
    local body = scene[step[1]]
    body[step[2]] = step[3]
    expect(world, events_after, step[4] or "")
    t.equal(events_after(1.2), "", "as things come to rest")
  end
end)

at_each_rate("a morph under a crate raises nothing", { "awake", "asleep" }, function(world, state)
  local ground = world:body { type = "static", shape = field(1) }
  world:body { shape = nadir.box(1, 1, 1), position = { 0, 0.5, 0 } }
  local events_after = watch(world)
  t.equal(events_after(state == "asleep" and 2 or 0.1), "contact")
  ground.shape:set_heights(function()
    return 0.001
  end)
  expect(world, events_after, "")
end)

at_each_rate("a crate that outgrows its support", { "raises nothing" }, function(world)
  support.floor(world)
  world:body { shape = nadir.box(2, 1, 2), position = { 0, 0.5, 0 } }
  local top = world:body { shape = nadir.box(1, 1, 1), position = { 0, 1.5, 0 } }
  local events_after = watch(world)
  t.equal(events_after(1), "contact contact")
  top.shape = nadir.box(2.5, 1, 2.5)
  expect(world, events_after, "")
  top:destroy()
  t.equal(events_after(), "separate")
end)

at_each_rate("changing a character raises nothing", MODELS, function(world, model)
  support.floor(world)
  world:body { type = "static", shape = nadir.sphere(3), sensor = true }
  local character = world:character { model = model }
  local events_after = watch(world)
  events_after()
  for name, value in pairs { radius = 0.45, height = 2.2 } do
    character.metrics[name] = value
    expect(world, events_after, "")
  end
  for _, crouch in ipairs { true, false } do
    character:drive { crouch = crouch }
    expect(world, events_after, "")
    t.equal(character.crouching, crouch)
  end
  -- A kinematic character makes no contact with static ground, so it is the one that has none yet.
  character.model = "dynamic"
  expect(world, events_after, model == "kinematic" and "contact" or "")
  for _, next_model in ipairs { "kinematic", "force", "dynamic" } do
    character.model = next_model
    expect(world, events_after, "")
  end
end)

t.scenario("a reload that edits shapes and types raises nothing", function()
  local folder <close> = support.folder()
  local function write_level(size, floor_type)
    local source = [[
      local nadir = require "nadir"
      local size = %g
      return { build = function(world, state)
        world:body { name = "floor", type = %q, shape = nadir.box(20 * size, 1, 20), position = { 0, -0.5, 0 } }
        world:body { type = "static", shape = nadir.sphere(5 * size), sensor = true, layer = "zone" }
        world:set_collision("ground", "zone", false)
        world:body { shape = nadir.box(size, 1, 1), position = { 0, 0.5, 0 } }
        world:character { position = { 3, 0, 0 }, metrics = { radius = 0.3 * size } }
        state.events = state.events or 0
        for _, name in ipairs { "enter", "leave", "contact", "separate" } do
          world:on(name, function() state.events = state.events + 1 end)
        end
      end }]]
    return folder.write("level.lua", source:format(size, floor_type))
  end
  local play = t.load(write_level(1, "static"))
  play:run(1)
  t.equal(play.state.events, 4, "the crate and the character each touch and enter")
  write_level(1.2, "kinematic")
  play:reload()
  play:run(1)
  t.equal({ play.world:find("floor").type, play.state.events }, { "kinematic", 4 })
end)
