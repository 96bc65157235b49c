-- Checks that bad input raises an error that gives the script's file and line, and names the cause.

local nadir = require "nadir"
local stage = require "fuzz_stage"
local support = require "support"
local t = require "nadir.test"

local vec3, refuses = nadir.vec3, support.refuses
local NAN, ball = 0 / 0, nadir.sphere(1)

-- Checks that `fn` raises an error for each case. A case is a list of the text that the error must
-- contain, and then the arguments for `fn`.
local function refuses_each(fn, cases)
  for _, case in ipairs(cases) do
    refuses(case[1], function()
      return fn(table.unpack(case, 2))
    end)
  end
end

t.scenario("a body's fields are checked, and a rejected body is not created", function(world)
  for text, fields in pairs {
    ["body: unknown field 'frcition' (did you mean 'friction'?)"] = { frcition = 1 },
    ["unknown field '1'"] = { 5 },
    ["unknown type 'Static' (did you mean 'static'?)"] = { type = "Static" },
    ["mass must be a number, got string"] = { mass = "5" },
    ["mass must be above 0, got 0"] = { mass = 0 },
    ["mass must be from 1e-09 to 1e+15"] = { mass = 1e300 },
    ["mass or density, not both"] = { mass = 1, density = 1 },
    ["density must be above 0"] = { density = -1 },
    ["friction must be finite, got NaN"] = { friction = NAN },
    ["restitution must be from 0 to 1, got 1.5"] = { restitution = 1.5 },
    ["drag must be from 0"] = { drag = -1 },
    ["position's y must be finite, got infinity"] = { position = { 0, math.huge, 0 } },
    ["position must have 3 numbers, got 2"] = { position = { 0, 1 } },
    ["position must be within 1e+09"] = { position = { 1e10, 0, 0 } },
    ["velocity must be a vec3 or {x, y, z}, got number"] = { velocity = 3 },
    ["rotation must be a quat"] = { rotation = vec3(0, 1, 0) },
    ["a static body cannot have a velocity"] = { type = "static", velocity = { 1, 0, 0 } },
    ["color must look like"] = { color = "red" },
    ["color must be from 0 to 1, got 255"] = { color = { 255, 0, 0 } },
    ["type must not hold a zero byte"] = { type = "static\0" },
    ["unknown field 'mass"] = { ["mass\0"] = 1 },
    ["name must be a string"] = { name = 5 },
    ["shape must be a shape"] = { shape = "box" },
    ["cannot be dynamic"] = { shape = support.terrain(1, 1) },
  } do
    fields.shape = fields.shape or ball
    refuses_each(world.body, { { text, world, fields } })
  end
  refuses_each(
    world.body,
    { { "needs a shape", world, {} }, { "expected a table", world }, { "with a colon", {} } }
  )
  t.equal(#world:bodies(), 0)
end)

t.scenario("invalid shapes, vectors and rotations are rejected", function()
  refuses_each(nadir.box, {
    { "size y must be from 0.001", 1, 0, 1 },
    { "got nothing", 1, 1 },
    { "too many", 1, 1, 1, 1 },
  })
  refuses_each(nadir.sphere, { { "radius must be from 0.001", -1 }, { "got NaN", NAN } })
  refuses_each(nadir.cylinder, { { "height must be from 0.001", 1, 0 } })
  local far = nadir.compound { { shape = ball, position = { 9e5, 0, 0 } } }
  refuses_each(nadir.compound, {
    { "needs from 1 to 65536 parts, got 0", {} },
    { "within 1e+06 m", { { shape = far, position = { 9e5, 0, 0 } } } },
  })
  refuses_each(nadir.capsule, { { "at least twice the radius", 1, 1 } })
  refuses_each(nadir.hull, {
    { "from 4", { { 0, 0, 0 } } },
    { "flat", { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 }, { 1, 0, 1 } } },
    { "flat", { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0, 1 }, { 1, 1e-5, 1 } } },
    { "flat", { { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } } },
    { "points[2]'s x must be finite", { { 0, 0, 0 }, { NAN, 0, 0 } } },
    { "must be a list", { a = 1 } },
  })
  local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 } }
  refuses_each(nadir.mesh, {
    {
      "triangles[1] must be an index of a vertex, from 1 to 3, got 0",
      { vertices = corners, triangles = { 0, 1, 2 } },
    },
    { "triangles[3] must be an index", { vertices = corners, triangles = { 1, 2, 4 } } },
    { "three indices", { vertices = corners, triangles = { 1, 2 } } },
    { "any area", { vertices = corners, triangles = { 1, 1, 2 } } },
    { "triangles must be a list, got nil", { vertices = corners } },
  })
  refuses_each(
    vec3,
    { { "z must be a number, got nothing", 1, 2 }, { "x must be finite", NAN, 0, 0 } }
  )
  refuses_each(nadir.quat.axis_angle, { { "axis is zero", { 0, 0, 0 }, 1 } })
  refuses_each(vec3(0, 0, 0).normalized, { { "no direction", vec3(0, 0, 0) } })
  refuses("division by zero", function()
    return vec3(1, 1, 1) / 0
  end)
  refuses("not finite", function()
    return vec3(1e300, 0, 0) * 1e300
  end)
end)

t.scenario("a world's options and arguments are checked", function(world)
  refuses_each(nadir.world, {
    { "did you mean 'gravity'", { gravty = { 0, 0, 0 } } },
    { "rate must be from 10 to 1000", { rate = 0 } },
    { "threads must be a whole number", { threads = 1.5 } },
    { "sleep must be true or false", { sleep = 0 } },
  })
  refuses_each(world.step, { { "whole number", world, 1 / 60 }, { "whole number", world, -1 } })
  refuses_each(
    world.run,
    { { "seconds must be from 0", world, -1 }, { "each must be a function", world, 1, 2 } }
  )
  local origin, down = vec3(0, 0, 0), vec3(0, -1, 0)
  local foreign_body = nadir.world():body { shape = ball }
  refuses_each(world.raycast, {
    { "direction is zero", world, origin, origin, 1 },
    { "distance must be 0 or more", world, origin, down, -1 },
    { "did you mean 'layers'", world, origin, down, 1, { layer = "ground" } },
    { "must be a body, got string", world, origin, down, 1, { ignore = "player" } },
    { "another world", world, origin, down, 1, { ignore = foreign_body } },
  })
  refuses_each(world.restore, { { "another world", world, nadir.world():snapshot() } })
  t.equal(world.tick, 0)
end)

t.scenario("properties and methods are checked", function(world)
  local body = world:body { shape = ball }
  local function set(object, name, value)
    object[name] = value
  end
  for _, case in ipairs {
    { "did you mean 'velocity'", body, "velocty", { 0, 0, 0 } },
    { "'forward' is read-only", body, "forward", { 0, 0, 0 } },
    { "'time' is read-only", world, "time", 0 },
    { "velocity's x must be finite", body, "velocity", { NAN, 0, 0 } },
    { "position must be a vec3", body, "position" },
    { "body.position = nadir.vec3(new_x, p.y, p.z)", body.position, "x", 1 },
    { "immutable", body.rotation, "w", 1 },
  } do
    t.ok(
      t.raises(function()
        set(case[2], case[3], case[4])
      end, "^[^:]*errors.lua:%d+: "):find(case[1], 1, true),
      case[1]
    )
  end
  refuses("did you mean 'position'", function()
    return body.postion
  end)
  refuses_each(
    body.add_force,
    { { "did you mean 'impulse'", body, { 1, 0, 0 }, "impluse" }, { "got number", body, 1, 0, 0 } }
  )
  refuses_each(body.move_to, { { "only a kinematic body", body, { 0, 0, 0 } } })
  t.equal(body.velocity, { 0, 0, 0 })
end)

t.scenario("a destroyed body stays destroyed when its slot is reused", function(world)
  local body = world:body { shape = ball, name = "old" }
  body:destroy()
  local successor = world:body { shape = ball }
  t.ok(not body.valid and successor.valid and body ~= successor)
  t.equal(world:find "old", nil)
  refuses("the body 'old' has been destroyed", function()
    return body.position
  end)
  refuses_each(body.destroy, { { "destroyed", body } })
  refuses_each(body.add_force, { { "destroyed", body, { 1, 0, 0 } } })
end)

t.scenario("destroying a world during world:run is an error, not a crash", function()
  local world = nadir.world()
  local body = world:body { shape = ball }
  refuses("the world has been destroyed", function()
    world:run(1, function()
      world:destroy()
      collectgarbage()
    end)
  end)
  t.ok(not world.valid and not body.valid)
  refuses("destroyed with its world", function()
    return body.mass
  end)
end)

t.scenario("a body keeps its world and shape from being garbage collected", function()
  local body = nadir.world():body { shape = nadir.box(1, 2, 3) }
  collectgarbage()
  collectgarbage()
  body.world:step()
  t.equal(body.shape.volume, 6)
end)

t.scenario("classes and their instances are checked", function(world)
  refuses_each(nadir.vehicle, {
    { "did you mean 'step'", { stpe = print } },
    { "put your own values in 'settings'", { horsepower = 5 } },
    { "did you mean 'mass'", { body = { mas = 1 } } },
    { "module 'no.such' not found", { extends = "no.such" } },
    { "made by nadir.vehicle", { extends = "cameras.chase" } },
  })
  refuses_each(nadir.camera, { { "update must be a function", {} } })
  refuses_each(world.spawn, {
    { "needs a shape", world, nadir.vehicle {} },
    { "did you mean 'position'", world, "vehicles.hover_car", { postion = { 0, 0, 0 } } },
    { "did you mean 'grip'", world, "vehicles.hover_car", { settings = { gripp = 1 } } },
  })
  t.equal(#world:bodies(), 0)
  local car = world:spawn "vehicles.hover_car"
  refuses_each(car.drive, {
    { "got NaN", car, { steer = NAN } },
    { "did you mean 'throttle'", car, { throtle = 1 } },
    { "with a colon", {} },
  })
  car:destroy()
  refuses_each(car.drive, { { "destroyed", car, {} } })
end)

t.scenario("a world cannot be stepped from inside its own tick, and recovers", function(world)
  local car = world:spawn(nadir.vehicle {
    body = { shape = ball },
    step = function(self)
      self.world:step()
    end,
  })
  t.raises(function()
    world:step()
  end, "errors.lua:%d+: step: cannot be called from a step function")
  car:destroy()
  world:step()
  t.equal(world.tick, 1)
end)

t.scenario("a camera cannot change the world, and must set valid values", function()
  -- Returns a function that runs one frame of a camera with the given `update`.
  local function camera_frame(update)
    local play = t.load {
      camera = nadir.camera { update = update },
      build = function(world, state)
        state.player = world:body { shape = ball }
      end,
    }
    return function()
      play:update_camera(0.1)
    end
  end
  t.raises(
    camera_frame(function(_, target)
      target.velocity = { 1, 0, 0 }
    end),
    "cannot change the simulation"
  )
  t.raises(
    camera_frame(function(self)
      self.fov_deg = NAN
    end),
    "errors.lua:%d+: camera: after update, self.fov_deg"
  )
end)

-- Ways to change a world, each of which a camera or draw callback must not be allowed to use.
local CHANGES = {
  step = function(world)
    world:step()
  end,
  body = function(world)
    world:body { shape = ball }
  end,
  gravity = function(world)
    world.gravity = { 0, 0, 0 }
  end,
  bounds = function(world)
    world.bounds = {}
  end,
  add_force = function(_, body)
    body:add_force { 1, 0, 0 }
  end,
  mass = function(_, body)
    body.mass = 1
  end,
  destroy = function(_, body)
    body:destroy()
  end,
}

t.cases("neither draw nor a camera can change the world", CHANGES, function(_, change)
  local play, objects = stage.new()
  for _, callback_name in ipairs { "draw", "camera" } do
    t.raises(function()
      stage.call_in_frame(play, callback_name, function()
        change(play.world, objects["nadir.Body"][1])
      end, objects["nadir.Draw"][1])
    end, "errors.lua:%d+: .*a camera or draw function cannot change the simulation")
  end
end)

t.scenario("mistakes in a level's table are errors, but extra fields are allowed", function()
  refuses_each(t.load, {
    { "did you mean 'step'", { build = print, stpe = print } },
    { "build must be a function", {} },
    { "did you mean 'space'", { build = print, actions = { jump = "spcae" } } },
    { "no level 'nowhere'", "nowhere" },
  })
  local play = t.load { build = type }
  play.state.player = 5
  t.raises(function()
    play:update_camera(0.01)
  end, "state.player: must be a body, a vehicle or a character, got a number")
  t.equal(t.load({ build = type, steps = 3, helper = print }).world.tick, 0)
end)
