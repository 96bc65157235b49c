-- `nadir.rope`: how it is laid out, what it carries, and reloading.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local RATES = { rates = { 30, 60, 120, 240 } }

local function widest_gap(rope)
  local widest = 0
  for _, joint in ipairs(rope.joints) do
    widest = math.max(widest, joint.point_a:distance(joint.point_b))
  end
  return widest
end

t.scenario("a slack rope hangs in a catenary, whichever way is down", RATES, function(world)
  -- The curve is 4 cosh(x / 4), from x = -4 to 4.
  local length, sag = 4 * (math.exp(1) - math.exp(-1)), 2 * (math.exp(1) + math.exp(-1)) - 4
  world.gravity = { 0, 0, 9 }
  local rope = nadir.rope(
    world,
    { from = { -4, 0, 0 }, to = { 4, 0, 0 }, b = world, length = length, links = 20 }
  )
  t.equal({ #rope.bodies, #rope.joints, rope.joints[21] }, { 20, 21, rope.joints.b })
  for i = 1, 20 do
    t.near(rope.joints[i].point_a:distance(rope.joints[i + 1].point_a), length / 20, 1e-4)
  end
  world:run(20)
  t.near(rope.joints[11].point_a, { 0, 0, sag }, 0.02)
  t.ok(not rope.bodies[1].awake)
end)

t.scenario("carries a tonne that is tied at its centre", RATES, function(world)
  local load = world:body { shape = nadir.box(2, 2, 2), position = { 0, -6, 0 }, mass = 1000 }
  local rope = nadir.rope(world, { from = { 0, 0, 0 }, b = load })
  world:run(3)
  t.near(load.position, { 0, -6, 0 }, 0.06)
  t.near(rope.joints.a.force, 1006 * 9.81, 100)
end)

t.scenario("with a weight, swings like a pendulum", RATES, function(world)
  local bob = world:body { shape = nadir.sphere(0.2), position = { 0, -4, 0 }, mass = 200 }
  bob.velocity = { 0.5, 0, 0 }
  nadir.rope(world, { from = { 0, 0, 0 }, b = bob, mass = 1 })
  local rate = math.sqrt(9.81 / 4)
  world:run(2.5 * math.pi / rate)
  t.near(bob.position.x, 0.5 / rate, 0.02)
end)

t.scenario("a loose end drapes over a bar, and comes to rest", RATES, function(world)
  world:body { type = "static", shape = nadir.box(0.5, 0.5, 4), position = { 2, -0.5, 0 } }
  support.floor(world).position = { 0, -3, 0 }
  local rope = nadir.rope(world, { from = { 0, 0, 0 }, to = { 5, 0, 0 } })
  world:run(20)
  t.less(widest_gap(rope), 0.005)
  t.less(-0.4, rope.joints[7].point_a.y)
  t.less(rope.bodies[#rope.bodies].position.y, -2)
  t.ok(not rope.bodies[1].awake)
end)

t.scenario("a slack rope starts above the ground, and tows a tonne", RATES, function(world)
  support.floor(world)
  local load = world:body { shape = nadir.box(1, 1, 1), position = { 8, 0.5, 0 }, mass = 1000 }
  local tug = world:body {
    type = "kinematic",
    shape = nadir.sphere(0.1),
    position = { 0, 0.5, 0 },
    velocity = { -3, 0, 0 },
  }
  local rope = nadir.rope(world, { a = tug, b = load, length = 9 })
  world:run(5, function()
    t.less(widest_gap(rope), 0.05)
  end)
  t.near(load.velocity.x, -3, 0.3)
  t.less(load.position:distance(tug.position), 9.05)
end)

t.scenario("parts under more than its breaking force", function(world)
  for mass, holds in pairs { [50] = true, [200] = false } do
    local load = world:body { shape = nadir.sphere(0.2), position = { mass, -3, 0 }, mass = mass }
    nadir.rope(world, { from = { mass, 0, 0 }, b = load, break_force = 1500 })
    world:run(1)
    t.equal(load.position.y > -3.1, holds)
  end
end)

t.scenario("can be a loop, or slack between points in a vertical line", function(world)
  for _, to in ipairs { { 0, 0, 0 }, { 0, -1, 0 } } do
    local rope =
      nadir.rope(world, { from = { 0, 0, 0 }, to = to, b = world, length = 4, links = 10 })
    t.near(rope.joints[10].point_a:distance(to), 0.4, 1e-4)
    world:run(2)
    t.less(widest_gap(rope), 0.01)
    rope:destroy()
    t.equal({ rope.valid, #world:bodies() }, { false, 0 })
  end
end)

t.scenario("refuses what cannot be a rope", function(world)
  local from, to = { 0, 0, 0 }, { 3, 0, 0 }
  for text, fields in pairs {
    ["needs to"] = { from = from },
    ["at least the 3 m"] = { from = from, to = to, length = 2 },
    ["links must be a whole number"] = { from = from, to = to, links = 2.5 },
    ["links must be from"] = { from = from, to = to, links = 1e9 },
    ["radius"] = { from = from, to = to, radius = 1 },
    ["this world"] = { from = from, to = to, b = nadir.world() },
  } do
    support.refuses(text, function()
      nadir.rope(world, fields)
    end)
  end
  t.equal(world:bodies(), {})
end)

t.scenario("a reload keeps it swinging, or cut, and lays it out again if it is edited", function()
  local folder <close> = support.folder()
  local function write(links)
    return folder.write(
      "level.lua",
      ([[local nadir = require "nadir"
      return { build = function(world, state)
        state.bob = world:body { shape = nadir.sphere(0.6), position = { 4, 0, 0 }, mass = 20 }
        state.rope = nadir.rope(world, { name = "line", from = { 0, 0, 0 }, b = state.bob, links = %d })
      end }]]):format(links)
    )
  end
  local play, plain = t.load(write(10)), t.load(write(10))
  local rope = play.state.rope
  for _ = 1, 4 do
    play:run(0.25)
    play:reload()
  end
  plain:run(1)
  t.equal({ play.world:hash(), play.world:find "line" }, { plain.world:hash(), rope })
  write(6)
  play:reload()
  t.equal({ #play.world:bodies(), #play.world:joints() }, { 7, 7 })
  t.less(widest_gap(rope), 1e-4)
  rope.joints[3]:destroy()
  play:reload()
  play:run(2)
  t.less(play.state.bob.position.y, -10)
end)
