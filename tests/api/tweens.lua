-- Tweens: their values and eases, on tables and on bodies.

local nadir = require "nadir"
local t = require "nadir.test"

local quat, vec3 = nadir.quat, nadir.vec3

local function yaw(angle)
  return quat.axis_angle({ 0, 1, 0 }, angle)
end

-- Returns an ease's value after each hundredth of its time.
local function samples_of(ease)
  local world, target, samples = nadir.world { rate = 100 }, { x = 0 }, {}
  world:tween { target = target, to = { x = 1 }, seconds = 1, ease = ease }
  for i = 1, 100 do
    world:step()
    samples[i] = target.x
  end
  return samples
end

t.scenario("each kind of value moves evenly, and keeps its form", function(world)
  local target = {
    n = 2,
    v = vec3(0, 0, 0),
    q = yaw(0),
    hex = "#000000",
    list = { 0, 0, 0 },
    rgb = { r = 0, g = 0, b = 0 },
  }
  local to =
    { n = 10, v = { 4, 8, 0 }, q = yaw(2), hex = "#8040ff", list = vec3(4, 0, 0), rgb = "#ff0000" }
  local tween = world:tween { target = target, to = to, seconds = 2 }
  world:run(0.5)
  t.equal({ target.n, target.v, target.hex }, { 4, vec3(1, 2, 0), "#201040" })
  t.equal({ target.list, target.rgb }, { { 1, 0, 0 }, { r = 0.25, g = 0, b = 0 } })
  t.near(target.q * vec3(1, 0, 0), vec3(math.cos(0.5), 0, -math.sin(0.5)), 1e-6)
  t.ok(tween.valid)
  world:run(1.5)
  t.equal({ target.n, target.v, target.q, target.hex }, { 10, vec3(4, 8, 0), to.q, "#8040ff" })
  t.equal(tween.valid, false)
end)

t.scenario("the eases have the values of their formulas", function()
  for family, at_half in pairs {
    quad = 1 / 4,
    cubic = 1 / 8,
    quart = 1 / 16,
    quint = 1 / 32,
    sine = 1 - math.sqrt(0.5),
    expo = 1 / 32,
    circ = 1 - math.sqrt(0.75),
    back = 2.70158 / 8 - 1.70158 / 4,
    elastic = -1 / 64,
    bounce = 1 - (7.5625 * (0.5 - 1.5 / 2.75) ^ 2 + 0.75),
  } do
    t.near(samples_of("in_" .. family)[50], at_half, 1e-9, family)
    t.near(samples_of("out_" .. family)[50], 1 - at_half, 1e-9, family)
    local both = samples_of("in_out_" .. family)
    t.near(both[25], at_half / 2, 1e-9, family)
    t.near(both[50], 0.5, 1e-9, family)
    t.near(both[75], 1 - at_half / 2, 1e-9, family)
    t.equal(both[100], 1)
  end
  t.near(math.max(table.unpack(samples_of "out_back")), 1.1, 1e-3)
  t.near(samples_of("out_bounce")[95], 7.5625 * (0.95 - 2.625 / 2.75) ^ 2 + 0.984375, 1e-9)
  t.equal(samples_of(math.sqrt)[25], 0.5)
end)

t.scenario("a kinematic platform carries what stands on it, and then stops", function(world)
  local platform =
    world:body { type = "kinematic", shape = nadir.box(8, 1, 8), position = { 0, -0.5, 0 } }
  local crate = world:body { shape = nadir.box(1, 1, 1), position = { 2, 0.5, 0 } }
  local hero = world:character { position = { -2, 0, 0 } }
  world:run(1)
  world:tween {
    target = platform,
    to = { position = { 6, 2.5, 0 } },
    seconds = 4,
    ease = "in_out_sine",
  }
  world:tween {
    target = platform,
    to = { rotation = yaw(math.pi / 2) },
    seconds = 4,
    ease = "in_out",
  }
  world:run(2)
  t.near(platform.velocity, vec3(6, 3, 0) / 4 * math.pi / 2, 0.01)
  world:run(3)
  t.near(platform.position, vec3(6, 2.5, 0), 1e-5)
  t.equal(platform.velocity, vec3(0, 0, 0))
  t.near(crate.position, vec3(6, 3.5, -2), 0.05)
  t.near(hero.position, vec3(6, 3, 2), 0.05)
end)

t.scenario("a body's colour stays in range under an ease that overshoots", function(world)
  local body = world:body { type = "static", shape = nadir.sphere(1), color = "#0000ff" }
  local to = { color = "#ff0000", position = { 1, 0, 0 }, friction = 1 }
  world:tween { target = body, to = to, seconds = 1, ease = "out_back" }
  world:run(0.6)
  t.equal(body.color, vec3(1, 0, 0))
  t.less(1.09, body.position.x)
  world:run(0.4)
  t.equal({ body.position, body.friction }, { vec3(1, 0, 0), 1 })
end)

t.scenario("a newer tween takes a field over for good", function(world)
  local target = { x = 0, y = 0 }
  world:tween { target = target, to = { x = 4, y = 4 }, seconds = 4 }
  world:run(1)
  world:tween { target = target, to = { x = 0 }, seconds = 1 }
  world:run(0.5)
  t.equal(target, { x = 0.5, y = 1.5 })
  world:run(3)
  t.equal(target, { x = 0, y = 4 })
end)

t.scenario("a tween stops when it or its target is destroyed", function(world)
  local target, body = { x = 0 }, world:body { shape = nadir.sphere(1) }
  local on_table = world:tween { target = target, to = { x = 2 }, seconds = 2 }
  local on_body = world:tween { target = body, to = { mass = 1 }, seconds = 2 }
  world:run(1)
  on_table:destroy()
  body:destroy()
  t.equal(on_body.valid, false)
  world:run(2)
  t.equal(target.x, 1)
end)

t.scenario("tweens that follow each other do not drift, and one of no time takes a tick", function()
  local world, target, legs = nadir.world { rate = 50 }, { x = 0 }, 0
  world:task(function()
    while legs < 100 do
      nadir.wait_for(world:tween { target = target, to = { x = legs + 1 }, seconds = 0.33 })
      legs = legs + 1
    end
    world:tween { target = target, to = { x = -1 }, seconds = 0 }
  end)
  world:run(33)
  t.equal({ legs, target.x }, { 100, 100 })
  world:step()
  t.equal(target.x, -1)
end)

t.scenario("bad fields are refused with the line that made the tween", function(world)
  local body = world:body { shape = nadir.sphere(1) }
  for text, fields in pairs {
    ["target must be a table"] = { target = 3, to = {}, seconds = 1 },
    ["to must be a table"] = { target = body, seconds = 1 },
    ["seconds must be a number"] = { target = body, to = {} },
    ["unknown field 'second'"] = { target = body, to = {}, second = 1 },
    ["'out_qaud' (did you mean 'out_quad'?)"] = {
      target = body,
      to = {},
      seconds = 1,
      ease = "out_qaud",
    },
    ["no field 'x'"] = { target = {}, to = { x = 1 }, seconds = 1 },
    ["postion"] = { target = body, to = { postion = { 0, 0, 0 } }, seconds = 1 },
    ["target's visible must be a number"] = { target = body, to = { visible = false }, seconds = 1 },
    ["to.position must be a vec3"] = { target = body, to = { position = 1 }, seconds = 1 },
    ["to.mass must be a number"] = { target = body, to = { mass = 0 / 0 }, seconds = 1 },
    ["'up' is read-only"] = { target = body, to = { up = { 1, 0, 0 } }, seconds = 1 },
    ["what the ease returns must be a number"] = {
      target = {},
      to = {},
      seconds = 1,
      ease = tostring,
    },
  } do
    local line
    local message = t.raises(function()
      line = debug.getinfo(1, "l").currentline + 1
      world:tween(fields)
      world:step()
    end)
    t.ok(message:find(text, 1, true) and message:match "^.-:(%d+): " == tostring(line), message)
  end
end)
