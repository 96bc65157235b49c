-- Switching collision off: for one pair of bodies with `world:ignore_collision`, and for one body
-- with `collidable`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local BALL = nadir.sphere(0.5)

t.scenario("a sleeping ball falls through the one floor, and its neighbour stays", function(world)
  local floor = support.floor(world)
  local ball = world:body { shape = BALL, position = { 0, 0.5, 0 } }
  local other = world:body { shape = BALL, position = { 3, 0.5, 0 } }
  world:run(2)
  world:ignore_collision(floor, ball)
  t.ok(not other.awake)
  world:run(1)
  t.near(ball.position.y, 0.5 - 9.81 / 2, 0.05)
  t.near(other.position.y, 0.5, 0.01)
end)

t.scenario(
  "bodies that overlap are pushed apart once they collide again",
  support.SPACE,
  function(world)
    local a, b = world:body { shape = BALL }, world:body { shape = BALL, position = { 0.5, 0, 0 } }
    world:ignore_collision(a, b, true)
    world:ignore_collision(b, a, true)
    world:run(2)
    t.equal(b.position, { 0.5, 0, 0 })
    world:ignore_collision(b, a, false)
    world:run(1)
    t.less(0.99, b.position.x - a.position.x)
  end
)

t.cases(
  "a bullet is not swept against it",
  { "static", "kinematic", "dynamic" },
  support.SPACE,
  function(world, type)
    local wall = world:body { type = type, shape = nadir.box(0.1, 9, 9), position = { 7, 0, 0 } }
    local shot = world:body { shape = nadir.sphere(0.05), velocity = { 300, 0, 0 }, bullet = true }
    world:ignore_collision(shot, wall)
    world:on("contact", function()
      t.ok(false, "no contact")
    end)
    world:run(0.1)
    t.near(shot.position.x, 30, 0.01)
  end
)

t.scenario("a sensor does not detect it", support.SPACE, function(world)
  local sensor, seen = world:body { type = "static", shape = BALL, sensor = true }, {}
  local ball = world:body { shape = BALL }
  for _, name in ipairs { "enter", "leave" } do
    world:on(name, function()
      seen[#seen + 1] = name
    end)
  end
  for _, ignore in ipairs { true, false, true } do
    world:ignore_collision(sensor, ball, ignore)
    world:run(2)
  end
  t.equal(seen, { "enter", "leave" })
end)

local MODELS = { "kinematic", "dynamic", "force" }
t.cases("a character passes a wall, a crate, another and the floor", MODELS, function(world, model)
  local floor = support.floor(world)
  local hero = world:character { model = model }
  for _, obstacle in ipairs {
    world:body { type = "static", shape = nadir.box(1, 6, 6), position = { 2, 3, 0 } },
    world:body { shape = nadir.box(1, 1, 1), position = { 4, 0.5, 0 } },
    world:character { model = model, position = { 6, 0, 0 } },
  } do
    world:ignore_collision(hero, obstacle)
    local x = obstacle.position.x
    t.always(function()
      t.near(obstacle.position.x, x, 0.001)
    end)
  end
  world:run(3, function()
    hero:drive { move = { 1, 0, 0 } }
  end)
  t.less(8, hero.position.x)
  t.near(hero.position.z, 0, 0.001)
  hero:drive { move = { 0, 0, 0 } }
  world:run(2)
  world:ignore_collision(hero, floor)
  world:run(1)
  t.less(hero.position.y, -3)
end)

t.scenario("nothing touches, senses or finds a body that is not collidable", function(world)
  local floor = support.floor(world)
  local ball = world:body { shape = BALL, position = { 0, 0.5, 0 } }
  local hero = world:character { position = { 3, 0, 0 } }
  world:run(2)
  floor.collidable = false
  world:body { type = "kinematic", shape = BALL, sensor = true, position = { 9, 0, 0 } }
  world:on("enter", function()
    t.ok(false, "not sensed")
  end)
  world:run(1)
  t.less(math.max(ball.position.y, hero.position.y), -3)
  t.equal(world:raycast({ 6, 1, 0 }, { 0, -1, 0 }, 5), nil)
  t.equal(world:overlap(BALL, { 6, 0, 0 }), {})
end)

t.scenario("is forgotten with either body, and comes back with a snapshot", function(world)
  local floor = support.floor(world)
  local ball = world:body { shape = BALL, position = { 0, 0.5, 0 } }
  local plain = world:hash()
  world:ignore_collision(floor, ball)
  local snapshot = world:snapshot()
  t.ok(world:hash() ~= plain)
  ball:destroy()
  local next_ball = world:body { shape = BALL, position = { 0, 0.5, 0 } }
  t.equal(world:hash(), plain)
  world:run(1)
  t.near(next_ball.position.y, 0.5, 0.01)
  world:restore(snapshot)
  world:run(1)
  t.less(ball.position.y, -3)
end)

t.scenario("keeps exactly the pairs that random calls leave", support.SPACE, function(world)
  local bodies, ignored = {}, {}
  local function renew(i)
    bodies[i] = world:body { type = "kinematic", shape = BALL, sensor = i <= 15 }
    ignored[bodies[i]] = {}
  end
  for i = 1, 30 do
    renew(i)
  end
  for _ = 1, 3000 do
    local a, b, ignore = bodies[math.random(15)], bodies[math.random(16, 30)], math.random() < 0.6
    world:ignore_collision(a, b, ignore)
    ignored[a][b] = ignore
    if math.random() < 0.02 then
      local i = math.random(30)
      bodies[i]:destroy()
      renew(i)
    end
  end
  world:on("enter", function(event)
    t.ok(not ignored[event.sensor][event.body])
    ignored[event.sensor][event.body] = true
  end)
  world:run(0.1)
  for i = 0, 15 * 15 - 1 do
    t.ok(ignored[bodies[1 + i % 15]][bodies[16 + i // 15]], "every other pair is sensed")
  end
end)

t.scenario("a reload applies only what the edit changed", function()
  local folder <close> = support.folder()
  local function write(call)
    return folder.write(
      "level.lua",
      ([[local nadir = require "nadir"
      return { build = function(world, state)
        state.floor = world:body { type = "static", shape = nadir.box(9, 1, 9) }
        state.ball = world:body { shape = nadir.sphere(0.5) }
        %s
      end }]]):format(call)
    )
  end
  local call = "world:ignore_collision(state.floor, state.ball)"
  local play = t.load(write(call))
  local function falls()
    local ball = play.state.ball
    ball.position, ball.velocity = { 0, 1, 0 }, { 0, 0, 0 }
    play:run(1)
    return ball.position.y < 0
  end
  t.ok(falls())
  play.world:ignore_collision(play.state.ball, play.state.floor, false)
  play:reload()
  t.ok(not falls(), "as play left it")
  play.world:ignore_collision(play.state.ball, play.state.floor)
  write ""
  play:reload()
  t.ok(not falls(), "the call was removed")
  write(call)
  play:reload()
  t.ok(falls(), "the call was added")
end)

t.scenario("refuses one body twice, and a body that is gone or of another world", function(world)
  local a, b = world:body { shape = BALL }, nadir.world():body { shape = BALL }
  support.refuses("two different bodies", function()
    world:ignore_collision(a, a)
  end)
  support.refuses("another world", function()
    world:ignore_collision(a, b)
  end)
  b = world:body { shape = BALL }
  b:destroy()
  support.refuses("destroyed", function()
    world:ignore_collision(a, b)
  end)
end)
