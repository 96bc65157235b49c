-- Vehicle classes of several bodies, and with controls of their own.

local edited_project = require "edited_project"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local BOX = nadir.box(1, 1, 2)
local TILT = quat.axis_angle({ 1, 2, 3 }, 2)
local IN_SPACE = { world = support.SPACE }

local Train = nadir.vehicle {
  body = { shape = BOX, mass = 100, angular_drag = 0 },
  parts = {
    wagon = { shape = BOX, mass = 50, angular_drag = 0, position = { 0, 0, 3 } },
    caboose = { shape = BOX, mass = 50, angular_drag = 0, position = { 0, 0, 6 } },
  },
  joints = {
    front = { type = "hinge", b = "wagon", anchor = { 0, 0, 1.5 }, axis = { 0, 1, 0 } },
    rear = { type = "ball", a = "wagon", b = "caboose", anchor = { 0, 0, 4.5 } },
  },
  thrusters = { pusher = { part = "caboose", at = { 0, 0, 1 }, direction = { 0, 0, -1 } } },
}

local function space()
  return nadir.world(IN_SPACE.world)
end

t.scenario("parts spawn in the vehicle's frame, and move as one rigid body would", function()
  local world, spin = space(), vec3(0.3, -0.2, 0.5)
  local train = world:spawn(
    Train,
    { position = { 1e4, 2, -1 }, rotation = TILT, velocity = { 5, 0, 1 }, angular_velocity = spin }
  )
  local arm = TILT * vec3(0, 0, 6)
  t.near(train.parts.caboose.position, train.position + arm, 1e-5)
  t.near(train.parts.caboose.forward, train.forward, 1e-6)
  t.near(train.parts.caboose.velocity, vec3(5, 0, 1) + spin:cross(arm), 1e-5)
  t.near(train.joints.rear.point_a, train.position + arm * 0.75, 1e-5)
  t.near(train.joints.rear.point_b, train.joints.rear.point_a, 1e-5)
  t.ok(train.parts.wagon.owner == train and train.thrusters.pusher.body == train.parts.caboose)
end)

t.scenario("a vehicle behaves the same at any pose, even one near the origin", function()
  local function bend(position, rotation)
    local world = space()
    local train = world:spawn(Train, { position = position, rotation = rotation })
    train.parts.wagon:add_force(rotation * vec3(1, 1, 0), "velocity_change")
    world:run(1)
    return train.body:to_local(train.parts.caboose.position), train.joints.front.position
  end
  local place, angle = bend(vec3(0, 0, 0), quat.identity)
  t.less(0.1, math.abs(angle))
  for _, pose in ipairs { { vec3(0, 0, -1), quat.identity }, { vec3(300, -20, 9), TILT } } do
    local other_place, other_angle = bend(pose[1], pose[2])
    t.near(other_place, place, 1e-3)
    t.near(other_angle, angle, 1e-3)
  end
end)

t.scenario("a teleport carries the parts, bent as they are", function()
  local world = space()
  local train = world:spawn(Train)
  train.parts.wagon.velocity = { 2, 0, 0 }
  world:run(0.5)
  local angle, place = train.joints.front.position, train.body:to_local(train.parts.wagon.position)
  local speed = train.joints.front.speed
  train.position, train.rotation = { 500, 0, 0 }, TILT
  t.near(train.joints.front.speed, speed, 1e-5)
  t.near(train.joints.front.position, angle, 1e-5)
  t.near(train.body:to_local(train.parts.wagon.position), place, 1e-5)
  world:step()
  t.near(train.joints.rear.point_a, train.joints.rear.point_b, 1e-3)
end)

t.scenario("setting a velocity gives it to every part", function()
  local train = space():spawn(Train)
  train.velocity, train.angular_velocity = { 0, 0, -30 }, { 0, 1, 0 }
  t.near(train.parts.caboose.velocity, vec3(6, 0, -30), 1e-5)
  t.near(train.parts.wagon.angular_velocity, vec3(0, 1, 0), 1e-6)
end)

t.scenario("a part that has broken off stays behind, and still goes with a destroy", function()
  local world = space()
  local train = world:spawn(Train)
  train.joints.rear:destroy()
  train.position = { 100, 0, 0 }
  t.near(train.parts.wagon.position, vec3(100, 0, 3), 1e-6)
  t.near(train.parts.caboose.position, vec3(0, 0, 6), 1e-6)
  train:destroy()
  t.equal(#world:bodies() + #world:joints() + #world:thrusters(), 0)
end)

t.scenario("the parts follow a destroyed hull, and a snapshot brings them all back", function()
  local world = space()
  local train = world:spawn(Train)
  local snapshot = world:snapshot()
  train.body:destroy()
  world:step()
  t.equal(#world:bodies(), 0)
  world:restore(snapshot)
  train.position = { 0, 7, 0 }
  t.near(train.parts.caboose.position, vec3(0, 7, 6), 1e-6)
end)

t.scenario("impact hears of a part's collisions, but not those within the vehicle", function()
  local world, hits = space(), {}
  local train = world:spawn(nadir.vehicle {
    extends = Train,
    parts = { loose = { shape = BOX, position = { 2, 0, 0 }, velocity = { -3, 0, 0 }, mass = 1 } },
    impact = function(_, impact)
      hits[#hits + 1] = impact
    end,
  })
  local rock = world:body { shape = BOX, position = { 0, 0, 9 }, velocity = { 0, 0, -2 }, mass = 1 }
  world:run(1)
  t.less(-1, train.parts.loose.velocity.x)
  t.equal(#hits, 1)
  t.ok(hits[1].body == train.parts.caboose and hits[1].other == rock)
end)

t.scenario("named parts are merged over the parent's, and false removes them", function()
  local train = space():spawn(nadir.vehicle {
    extends = Train,
    parts = { wagon = { density = 10 }, caboose = false },
    joints = { rear = false, front = { min = -0.5, max = 0.5 } },
    thrusters = { pusher = { part = "wagon" } },
  })
  t.equal({ train.parts.wagon.mass, train.joints.front.max }, { 20, 0.5 })
  t.ok(not train.parts.caboose and train.thrusters.pusher.body == train.parts.wagon)
end)

t.scenario("a class's own wheels, parts and seats are left alone", function(world)
  local Old = nadir.vehicle {
    body = { shape = BOX },
    init = function(self)
      self.parts = self.parts or "mine"
    end,
  }
  Old.wheels, Old.camera, Old.seats = { { x = 1 } }, 5, print
  local old = world:spawn(nadir.vehicle { extends = Old })
  t.equal({ old.parts, old.wheels, old.camera, old.seats }, { "mine", { { x = 1 } }, 5, print })
end)

t.scenario("a mistake in a class is an error that names it, and leaves nothing", function(world)
  for text, fields in pairs {
    ["joints.front.b: unknown part 'wagn' (did you mean 'wagon'?)"] = {
      joints = { front = { b = "wagn" } },
    },
    ["thrusters.pusher: unknown part 'caboose'"] = {
      parts = { caboose = false },
      joints = { rear = false },
    },
    ["joints.extra must join two bodies"] = { joints = { extra = { type = "ball" } } },
    ["cannot be named 'body'"] = { parts = { body = {} } },
    ["unknown field 'mas'"] = { parts = { wagon = { mas = 1 } } },
    ["parts.wagon.position must be"] = { parts = { wagon = { position = 1 } } },
    ["seats.driver: unknown field 'exi'"] = { seats = { driver = { exi = 1 } } },
    ["controls.flaps: min must not be above max"] = { controls = { flaps = { min = 2 } } },
    ["a hinge needs an axis"] = { joints = { rear = { type = "hinge" } } },
    ["needs a shape"] = { parts = { zeppelin = {} } },
    ["camera: there is no module"] = { camera = "nowhere" },
  } do
    fields.extends = Train
    support.refuses(text, function()
      world:spawn(nadir.vehicle(fields))
    end)
    t.equal(#world:bodies(), 0)
  end
end)

local Glider = nadir.vehicle {
  body = { shape = BOX },
  controls = { "pitch", flaps = { min = 0, max = 3, action = "crouch" }, gear = 1 },
}

t.scenario("drive takes a class's own controls, with their ranges and defaults", function(world)
  local glider = world:spawn(nadir.vehicle { extends = Glider, controls = { pitch = false } })
  t.equal(glider.controls, { throttle = 0, steer = 0, brake = 0, boost = 0, flaps = 0, gear = 1 })
  glider:drive { flaps = 7, gear = false, throttle = -2, brake = true }
  t.equal(glider.controls, { throttle = -1, steer = 0, brake = 1, boost = 0, flaps = 3, gear = 0 })
  glider:drive {}
  t.equal({ glider.controls.flaps, glider.controls.gear }, { 0, 1 })
  for text, controls in pairs {
    ["unknown field 'pitch'"] = { pitch = 1 },
    ["flaps must be finite"] = { flaps = 0 / 0 },
    ["steer must be a number"] = { steer = true },
  } do
    support.refuses(text, function()
      glider:drive(controls)
    end)
  end
end)

t.scenario("a player's actions set a class's own controls", function()
  local play = t.load {
    build = function(world, state)
      state.player = world:spawn(Glider, { player = true })
    end,
  }
  local controls = play.state.player.controls
  play.input:send("k", 1)
  play.input:send("c", 1)
  play.world:step()
  t.equal({ controls.pitch, controls.flaps, controls.gear }, { 1, 1, 1 })
  play.input:send("k", 0)
  play.input:send("c", 0)
  play.world:step()
  t.equal({ controls.pitch, controls.flaps, controls.gear }, { 0, 0, 1 })
end)

local LEVEL = [[
local nadir = require "nadir"
local box = nadir.box(1, 1, 2)
local Truck = nadir.vehicle {
  body = { shape = box, mass = 100 },
  parts = { trailer = { shape = box, mass = 50, position = { 0, 0, 3 } }, --[=[more]=] },
  joints = { hitch = { type = "hinge", b = "trailer", anchor = { 0, 0, 1.5 }, axis = { 0, 1, 0 }, max = 1 } },
}
return {
  world = { gravity = { 0, 0, 0 } },
  build = function(world, state)
    state.truck = world:spawn(Truck, { position = { 5, 0, 0 }, velocity = { 0, 0, -10 } })
    state.seen = state.truck.position
  end,
  step = function(world, state)
    state.late = state.late or world:spawn(Truck, { position = { 50, 0, 0 } })
  end,
}
]]

local function bent_truck()
  local project = edited_project { level = LEVEL }
  project.state.truck.parts.trailer:add_force({ 2, 0, 0 }, "velocity_change")
  project.play:run(0.5)
  return project, project.state.truck, project.play.world
end

t.scenario("a reload changes only what was edited, and moves nothing", function()
  local project <close>, truck, world = bent_truck()
  local hash, hitch, angle = world:hash(), truck.joints.hitch, truck.joints.hitch.position
  project.play:reload()
  t.equal(world:hash(), hash)
  project.edit("level", "mass = 50", "mass = 70", "max = 1", "max = 2")
  t.ok(truck.joints.hitch == hitch and project.state.truck == truck)
  t.equal({ hitch.position, hitch.max, truck.parts.trailer.mass }, { angle, 2, 70 })
  t.equal(project.state.late.parts.trailer.mass, 70)
end)

t.scenario("a reload that moves a part fits it to the hull where that is now", function()
  local project <close>, truck, world = bent_truck()
  local position, velocity = truck.position, truck.velocity
  project.edit("level", "{ 0, 0, 3 }", "{ 0, 0, 4 }")
  t.equal({ truck.position, truck.velocity }, { position, velocity })
  t.equal(project.state.seen, vec3(5, 0, 0))
  t.near(truck.body:to_local(truck.parts.trailer.position), vec3(0, 0, 4), 1e-5)
  t.near(truck.joints.hitch.point_b, truck.body:to_world { 0, 0, 1.5 }, 1e-5)
  t.equal({ #world:bodies(), #world:joints() }, { 4, 2 })
end)

t.scenario("a reload adds and removes parts, and keeps a broken joint broken", function()
  local project <close>, truck, world = bent_truck()
  truck.joints.hitch:destroy()
  project.play:run(0.5)
  local left_at = truck.parts.trailer.position
  project.edit("level", "--[=[more]=]", "flag = { shape = box, position = { 0, 2, 0 } }")
  t.near(truck.parts.flag.position, truck.body:to_world { 0, 2, 0 }, 1e-5)
  t.near(truck.parts.trailer.position, left_at, 1e-6)
  t.ok(not truck.joints.hitch.valid)
  project.edit("level", "flag = { shape = box, position = { 0, 2, 0 } }", "")
  t.equal(#world:bodies(), 4)
  project.edit("level", "state.truck = world", "-- ", "state.seen", "-- ")
  t.equal(#world:bodies(), 2)
end)

t.scenario("a destroyed vehicle stays destroyed, and a failed reload changes nothing", function()
  local project <close>, truck, world = bent_truck()
  local hash = world:hash()
  t.raises(function()
    project.edit("level", "axis = { 0, 1, 0 }", "axis = 7")
  end, "axis")
  t.equal(world:hash(), hash)
  truck:destroy()
  project.edit("level", "axis = 7", "axis = { 0, 1, 0 }")
  t.equal(#world:bodies(), 2)
end)
