-- A body's visual shape, which must not affect the physics, and the contact points and joint
-- anchors that the debug views draw.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

t.scenario("a visual shape, even a mesh, does not affect how a body moves", function(world)
  local plain = nadir.world()
  for _, each in ipairs { world, plain } do
    support.floor(each)
    each:body {
      name = "b",
      shape = nadir.sphere(0.5),
      position = { 0, 2, 0 },
      visual = each == world and support.box_mesh(4, 4, 4) or nil,
    }
    each:run(2)
  end
  local body, snapshot = world:find "b", world:snapshot()
  body.visual, body.visible = nil, false
  collectgarbage()
  t.equal({ world:hash(), body.awake, body.visual }, { plain:hash(), false })
  world:restore(snapshot)
  t.equal({ body.visual.kind, body.visible }, { "mesh", true })
  support.refuses("visual cannot be a heightfield", function()
    body.visual = nadir.heightfield { columns = 2, rows = 2, heights = { 0, 0, 0, 0 } }
  end)
end)

t.scenario("a reload changes a body's visual only if the script changed it", function()
  local size = 1
  local play = t.load {
    build = function(world, state)
      state.body =
        world:body { shape = nadir.sphere(1), visual = nadir.box(size, 1, 1), visible = size < 2 }
    end,
  }
  play.state.body.visual = nadir.sphere(3)
  play:reload()
  t.equal(play.state.body.visual.kind, "sphere")
  size = 4
  play:reload()
  t.equal({ play.state.body.visual.max.x, play.state.body.visible }, { 2, false })
end)

t.scenario("the contacts under a box are at its corners, and bear its weight", function(world)
  local floor = support.floor(world)
  local box = world:body { shape = nadir.box(2, 1, 2), position = { 5, 0.5, 0 }, mass = 10 }
  t.equal(box:contacts(), {})
  world:run(2)
  for body, up in pairs { [box] = 1, [floor] = -1 } do
    local total = 0
    for _, contact in ipairs(body:contacts()) do
      t.equal(contact.other, body == box and floor or box)
      t.near(contact.normal, { 0, up, 0 }, 1e-4)
      t.near(
        { math.abs(contact.point.x - 5), contact.point.y, math.abs(contact.point.z) },
        { 1, 0, 1 },
        0.01
      )
      total = total + contact.force
    end
    -- The four contact forces add up to the box's weight, 10 kg * 9.81 m/s^2.
    t.near(total, 98.1, 0.5)
  end
end)

t.scenario("a joint's anchor points follow its bodies", support.SPACE, function(world)
  local a = world:body { shape = nadir.sphere(0.1), position = { 1, 0, 0 }, velocity = { 0, 2, 0 } }
  local b = world:body { shape = nadir.sphere(0.1), position = { 4, 0, 0 }, velocity = { 0, 2, 0 } }
  local rope =
    world:joint { type = "distance", a = a, b = b, anchor = { 2, 0, 0 }, anchor_b = { 3, 0, 0 } }
  world:run(1)
  t.near(rope.point_a, { 2, 2, 0 }, 1e-3)
  t.near(rope.point_b, { 3, 2, 0 }, 1e-3)
end)
