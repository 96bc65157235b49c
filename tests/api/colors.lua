-- Colours with alpha: the ways to write them, reading them back, and tweening them.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3 = nadir.vec3

local function ball(world, color)
  return world:body { type = "static", shape = nadir.sphere(1), color = color }
end

t.scenario("every form of a colour takes an alpha, and reads back as a vec3", function(world)
  for _, color in ipairs { "#ff003366", { 1, 0, 0.2, 0.4 }, { r = 1, g = 0, b = 0.2, a = 0.4 } } do
    local body = ball(world, color)
    t.equal(body.color, vec3(1, 0, 0.2))
    t.near(body.alpha, 0.4, 1e-6)
  end
end)

t.scenario("a colour with no alpha is opaque", function(world)
  local body = ball(world, "#00000000")
  for _, color in ipairs { "#ff0033", { 1, 0, 0.2 }, { r = 1, g = 0, b = 0.2 }, vec3(1, 0, 0.2) } do
    body.alpha = 0
    body.color = color
    t.equal(body.alpha, 1)
  end
end)

t.scenario("a character's body takes its alpha, and `alpha` overrides a colour's", function(world)
  t.equal(world:character({ color = { 1, 1, 1, 0.3 } }).body.alpha, 0.3)
  t.equal(world:body({ shape = nadir.sphere(1), color = "#ffffff00", alpha = 0.7 }).alpha, 0.7)
end)

t.scenario("a bad alpha is refused", function(world)
  local function refuses(color, message)
    t.raises(function()
      ball(world, color)
    end, message)
  end
  refuses("#ff00336", "must look like")
  refuses("#ff0033zz", "must look like")
  refuses({ 1, 0, 0, 1.5 }, "must be from 0 to 1")
  refuses({ 1, 0, 0, "half" }, "color's a")
  refuses({ 1, 0, 0, 1, 1 }, "must have 4 numbers")
  t.raises(function()
    ball(world).alpha = 2
  end, "alpha must be")
end)

t.scenario("alpha is not in the hash, and comes back with a snapshot", function(world)
  local body = ball(world, { 1, 1, 1, 0.25 })
  local snapshot, hash = world:snapshot(), world:hash()
  body.alpha = 0.75
  t.equal(world:hash(), hash)
  world:restore(snapshot)
  t.equal(body.alpha, 0.25)
end)

t.scenario("a tween fades a colour's alpha", function(world)
  local body = ball(world, { 0, 0, 1, 0.5 })
  local hud = { text = "#000000", list = { 0, 0, 0, 0 } }
  world:tween { target = body, to = { color = "#ff000000" }, seconds = 1 }
  world:tween { target = hud, to = { text = "#fefefe01", list = { 1, 1, 1, 1 } }, seconds = 1 }
  world:run(0.5)
  t.equal({ body.color, body.alpha }, { vec3(0.5, 0, 0.5), 0.25 })
  t.equal(hud, { text = "#7f7f7f80", list = { 0.5, 0.5, 0.5, 0.5 } })
end)

t.scenario("a tween to a colour with no alpha leaves alpha to another tween", function(world)
  local body = ball(world, "#0000ff")
  world:tween { target = body, to = { alpha = 0 }, seconds = 1 }
  world:tween { target = body, to = { color = "#ff0000" }, seconds = 1 }
  world:run(0.5)
  t.equal({ body.color, body.alpha }, { vec3(0.5, 0, 0.5), 0.5 })
end)
