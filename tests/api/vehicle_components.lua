-- The wheels, wings and controllers of vehicle classes.

local edited_project = require "edited_project"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local LEVEL = [[
local nadir = require "nadir"
local box = nadir.box(1.2, 0.3, 2)
local Rig = nadir.vehicle {
  body = { shape = box, mass = 200 },
  parts = { trailer = { shape = box, mass = 100, position = { 0, 0, 3 } } },
  joints = { hitch = { type = "ball", b = "trailer", anchor = { 0, 0, 1.5 } } },
  wheels = {
    { at = { -0.7, -0.2, -0.8 } }, { at = { 0.7, -0.2, -0.8 } },
    { at = { -0.7, -0.2, 0.8 } }, { at = { 0.7, -0.2, 0.8 } },
    left = { part = "trailer", at = { -0.7, -0.2, 0.5 } },
    right = { part = "trailer", at = { 0.7, -0.2, 0.5 }, grip = 1 },
  },
  drivetrain = true,
  wings = { spoiler = { at = { 0, 0.5, 1 }, area = 1 } },
  thrusters = { { at = { 0, 0, 0 } }, rocket = { at = { 0, 0, 1 }, direction = { 0, 0, -1 } } },
  flight = true,
  step = function(self)
    self.drivetrain.throttle = self.controls.throttle
  end,
}
return {
  build = function(world, state)
    world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -0.5, 0 } }
    state.Rig, state.rig = Rig, world:spawn(Rig, { position = { 0, 0.5, 0 } })
    state.pond = world:water { name = "pond", volume = box, position = { 50, 9, 0 } }
  end,
}
]]

local function start(options)
  local project = edited_project({ level = LEVEL }, options)
  return project, project.play, project.state.rig
end

t.scenario("a controller takes its body's components, or those that it lists", function()
  local project <close>, play, rig = start()
  t.equal(rig.drivetrain.wheels, { table.unpack(rig.wheels) })
  t.equal(#rig.flight.thrusters, 2)
  t.ok(rig.wheels.left.body == rig.parts.trailer and rig.wings.spoiler.body == rig.body)
  local other = play.world:spawn(nadir.vehicle {
    extends = project.state.Rig,
    drivetrain = { part = "trailer", wheels = { "left" } },
    hover = true,
    wings = { spoiler = false },
  })
  t.equal(other.drivetrain.wheels, { other.wheels.left })
  t.equal(other.flight.thrusters, { other.thrusters.rocket })
  t.equal(other.wings, {})
end)

t.scenario("a mistake in a component is an error that names it", function()
  local project <close>, play = start()
  for text, fields in pairs {
    ["drivetrain.wheels lists keys of wheels, and there is no 9"] = {
      drivetrain = { wheels = { 9 } },
    },
    ["drivetrain.part: unknown part 'cab'"] = { drivetrain = { part = "cab" } },
    ["flight needs at least one thruster"] = { flight = { part = "trailer" } },
    ["unknown field 'radus'"] = { wheels = { left = { radus = 1 } } },
    ["wings must be a list, with any others by name"] = { wings = { [2] = {} } },
  } do
    fields.extends = project.state.Rig
    support.refuses(text, function()
      play.world:spawn(nadir.vehicle(fields))
    end)
    t.equal({ #play.world:bodies(), #play.world:wheels() }, { 3, 6 })
  end
end)

t.scenario("the wheels of both bodies carry the whole weight, and the trailer follows", function()
  local _ <close>, play, rig = start()
  play:run(3)
  local load = 0
  for _, wheel in pairs(rig.wheels) do
    load = load + wheel.load
  end
  t.near(load, 300 * 9.81, 30)
  rig:drive { throttle = 0.5 }
  play:run(3)
  t.less(rig.position.z, -5)
  t.near(rig.parts.trailer.position.z, rig.position.z + 3, 0.05)
end)

t.scenario("a reload edits components in place, and keeps destroyed ones destroyed", function()
  local project <close>, play, rig = start()
  rig:drive { throttle = 0.5 }
  play:run(1)
  local right, drivetrain, pond = rig.wheels.right, rig.drivetrain, project.state.pond
  rig.wheels[1]:destroy()
  pond:destroy()
  local hash = play.world:hash()
  play:reload()
  t.equal(play.world:hash(), hash)
  t.ok(project.state.pond == pond and not rig.wheels[1].valid)
  project.edit(
    "level",
    "grip = 1",
    "grip = 2",
    "drivetrain = true",
    "drivetrain = { wheels = { 3, 4 } }"
  )
  t.ok(rig.wheels.right == right and rig.drivetrain == drivetrain)
  t.equal({ right.grip, #drivetrain.wheels }, { 2, 2 })
  project.edit(
    "level",
    'right = { part = "trailer",',
    "right = {",
    "flight = true,",
    "",
    "wings =",
    "-- "
  )
  t.ok(not right.valid and rig.wheels.right.body == rig.body)
  t.equal({ #play.world:wheels(), #play.world:flights(), rig.flight, rig.wings }, { 5, 0 })
end)

t.scenario("a truck that spawns at speed, in a turned world, rolls on with no jolt", function(world)
  local tilt = nadir.quat.axis_angle({ 1, 2, 3 }, 2)
  local floor = support.floor(world)
  floor.position, floor.rotation, world.gravity = tilt * floor.position, tilt, tilt * world.gravity
  local truck = world:spawn(
    "vehicles.truck",
    { position = tilt * { 0, 0.9, 0 }, rotation = tilt, velocity = tilt * { 0, 0, -20 } }
  )
  world:run(0.5)
  t.near(truck.parts.trailer.velocity, tilt * { 0, 0, -20 }, 0.5)
  t.near(truck.parts.trailer.forward, truck.forward, 0.02)
end)

t.scenario("a rewind past a teleport and a destroy plays out the same again", function()
  local _ <close>, play, rig = start { rewind = 10 }
  play:console "state.rig:drive { throttle = 1 }"
  play:run(1)
  play:console "state.rig.position = { 30, 1, 0 }"
  play:run(1)
  play:console "state.rig:destroy()"
  play:run(0.5)
  local hash = play.world:hash()
  play:rewind(2)
  t.ok(rig.parts.trailer.valid and rig.wheels.left.valid and rig.position.x < 1)
  play:replay()
  t.equal(play.world:hash(), hash)
end)
