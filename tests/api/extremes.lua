-- Checks that extreme values in one part of a world do not affect the rest of it, and that a body
-- that leaves the world bounds raises `out_of_bounds`.

local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3, refuses = nadir.vec3, support.refuses
local BALL, CUBE = nadir.sphere(0.5), nadir.box(1, 1, 1)

-- Each function sets up one extreme case, and returns the number of seconds to simulate.
local EXTREME_CASES = {
  ["1,000 bodies at one point"] = function(world)
    for i = 1, 1000 do
      world:body { shape = i % 50 == 0 and CUBE or BALL, position = { 0, 3, 0 } }
    end
    return 0.1
  end,
  ["a mass ratio of a million, in a stack and on a joint"] = function(world)
    world:body { shape = CUBE, mass = 1, position = { 0, 0.5, 0 } }
    world:body { shape = CUBE, mass = 1e6, position = { 0, 2, 0 } }
    local link = world:body { shape = BALL, mass = 1, position = { 6, 9, 0 } }
    local load = world:body { shape = BALL, mass = 1e6, position = { 8, 9, 0 } }
    world:joint { type = "ball", a = link, anchor = { 5, 9, 0 } }
    world:joint { type = "ball", a = link, b = load, anchor = { 7, 9, 0 } }
    return 5
  end,
  ["a force of 1e30, through a stack"] = function(world)
    local top
    for i, shape in ipairs(support.shapes(1)) do
      top = world:body { shape = shape, position = { 0, i - 0.5, 0 } }
    end
    top:thruster { at = { 0.3, 0, 0 }, direction = { 0, -1, 0 }, max_force = 1e30, throttle = 1 }
    top:add_force { 0, -1e30, 0 }
    top:add_torque { 1e30, 0, 1e30 }
    return 1
  end,
  ["joints that cannot all hold"] = function(world)
    local last = world:body {
      type = "kinematic",
      shape = BALL,
      position = { 0, 3, 0 },
      velocity = { 900, 900, 0 },
    }
    for i = 1, 4 do
      local link = world:body { shape = BALL, mass = 1, position = { -2 * i, 3, i % 2 } }
      world:joint { type = "fixed", a = last, b = link }
      last = link
    end
    world:joint { type = "ball", a = last }
    return 10
  end,
  ["a body that falls for ever"] = function(world)
    world:body { shape = CUBE, position = { 0, 2e4 - 1e9, 0 }, gravity_scale = 1000 }
    return 5
  end,
}

t.cases(
  "distant bodies are unaffected, and every body stays within the limits",
  EXTREME_CASES,
  { timeout = 900, sleep = false },
  function(world, set_up)
    support.floor(world)
    world:on("contact", type)
    -- Three ordinary set-ups, each 100 km away: a ball at rest, one coasting, and one on a rope.
    local floor = world:body { type = "static", shape = CUBE, position = { 0, -0.5, 1e5 } }
    local resting = world:body { shape = BALL, position = floor.position + { 0, 1, 0 } }
    local coasting = world:body {
      shape = BALL,
      position = { 0, 0, -1e5 },
      velocity = { 2, 0, 0 },
      gravity_scale = 0,
    }
    local rope = world:joint {
      type = "distance",
      a = world:body { shape = BALL, mass = 2, position = { 1e5, 0, 0 } },
      anchor_b = { 1e5, 3, 0 },
    }
    world:run(set_up(world))
    t.near(rope.force, 2 * 9.81, 0.5)
    t.near(resting.position, { 0, 0.5, 1e5 }, 0.002)
    t.near(coasting.position, { 2 * world.time, 0, -1e5 }, 1e-4)
    -- The limits are 1e9 m, 10,000 m/s and 1,000 rad/s.
    for _, body in ipairs(world:bodies()) do
      t.less(body.position:length(), 1.001e9)
      t.less(body.velocity:length(), 10001)
      t.less(body.angular_velocity:length(), 1001)
      t.near(body.up:length(), 1, 1e-5)
    end
  end
)

-- Returns a list to which each later `out_of_bounds` event is added, with its `time`.
local function record_out_of_bounds(world)
  local log = {}
  world:on("out_of_bounds", function(event)
    log[#log + 1] = { body = event.body, character = event.character, time = world.time }
  end)
  return log
end

local SMALL_BOUNDS =
  { bounds = { min = { -10, -10, -10 }, max = { 10, 10, 10 } }, gravity = { 0, 0, 0 } }

t.scenario(
  "a falling body raises out_of_bounds once, and keeps falling",
  { bounds = { min = { -9, -20, -9 } } },
  function(world)
    local ball, log = world:body { shape = BALL }, record_out_of_bounds(world)
    world:run(4)
    t.equal(#log, 1)
    t.equal(log[1].body, ball)
    t.near(log[1].time, math.sqrt(2 * 20 / 9.81), world.dt)
    t.near(ball.velocity.y, -4 * 9.81, 0.01)
    t.equal(world.bounds, { min = vec3(-9, -20, -9), max = vec3(1e9, 1e9, 1e9) })
  end
)

t.scenario(
  "all six sides of the bounds apply to every kind of moving body",
  SMALL_BOUNDS,
  function(world)
    local log = record_out_of_bounds(world)
    for i, axis in ipairs { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) } do
      world:body { shape = BALL, position = axis * 2, velocity = axis * 8 / i }
      world:body { shape = BALL, type = "kinematic", position = -axis * 2, velocity = -axis * 8 / i }
    end
    world:body { shape = BALL, type = "static", position = { 50, 50, 0 } }
    local walker = world:character { position = { 50, 0, 50 } }
    world:run(4)
    t.equal(#log, 7)
    t.equal(log[1].character, walker)
    -- The two bodies on axis n start 8 m inside the bounds at 8 / n m/s, so they leave after n
    -- seconds.
    for i = 2, 7 do
      t.near(log[i].time, i // 2, 1.5 * world.dt)
    end
  end
)

t.scenario(
  "out_of_bounds is raised again after a body returns or is restored",
  SMALL_BOUNDS,
  function(world)
    local ball, log = world:body { shape = BALL }, record_out_of_bounds(world)
    local inside = world:snapshot()
    -- Teleports the ball, and returns the number of events so far.
    local function move_to_x(x)
      ball.position = { x, 0, 0 }
      world:step(2)
      return #log
    end
    t.equal({ move_to_x(11), move_to_x(12), move_to_x(9), move_to_x(11) }, { 1, 1, 1, 2 })
    local outside = world:snapshot()
    world:restore(inside)
    t.equal(move_to_x(11), 3)
    move_to_x(0)
    world:restore(outside)
    t.equal(move_to_x(11), 3)
    ball:destroy()
    -- The new ball reuses the old one's slot, and must not inherit its out-of-bounds state.
    ball = world:body { shape = BALL }
    t.equal(move_to_x(11), 4)
  end
)

t.scenario("moving the bounds reports a sleeping body, and does not wake it", function(world)
  support.floor(world)
  local crate, log =
    world:body { shape = CUBE, position = { 0, 0.5, 0 } }, record_out_of_bounds(world)
  world:run(2)
  world.bounds = { max = { -1, 9, 9 } }
  world:step(3)
  t.equal({ #log, log[1].body, crate.awake }, { 1, crate, false })
end)

t.scenario(
  "with no bounds given, a body raises out_of_bounds at 1e9 m, and stops there",
  function(world)
    local ball =
      world:body { shape = BALL, position = { 0, 100 - 1e9, 0 }, velocity = { 1, -1000, 0 } }
    local log = record_out_of_bounds(world)
    world:run(2)
    t.equal(#log, 1)
    t.near(ball.position, { 2, -1e9, 0 }, 1e-3)
    t.equal(world:overlap(BALL, ball.position), { ball })
  end
)

t.scenario("invalid bounds are rejected", function(world)
  for text, bounds in pairs {
    ["from less to more on each axis"] = { min = { 0, 0, 0 }, max = { 0, 0, 0 } },
    ["bounds must be within 1e+09"] = { max = { 1, 2e9, 1 } },
    ["did you mean 'max'"] = { mx = { 1, 1, 1 } },
    ["bounds must be { min ="] = 100,
  } do
    refuses(text, function()
      nadir.world { bounds = bounds }
    end)
    refuses(text, function()
      world.bounds = bounds
    end)
  end
end)
