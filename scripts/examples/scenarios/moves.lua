-- Each of the nine moves, played through the input under several gravities, and checked against
-- mechanics. Each is also rewound and reloaded half-way through.

local Stage = require "parkour.stage"
local nadir = require "nadir"
local t = require "nadir.test"

local vec3 = nadir.vec3

local RATES = { rates = { 30, 240 } }
local G, FALL = 9.81, Stage.GRAVITY -- m/s²: the world's gravity, and the athlete's own
local RADIUS, HEIGHT, RUN = 0.35, 1.8, 6 -- The default metrics.

---Returns the height and the duration of a jump that would be `height` high from rest. Running
---round a planet at `speed` takes v²/r from gravity.
---@param stage parkour.Stage
---@param height number
---@param speed number
---@return number height
---@return number seconds
local function flight(stage, height, speed)
  local gravity = FALL - speed ^ 2 / (stage.radius + HEIGHT / 2 + height)
  return height * FALL / gravity, 2 * math.sqrt(2 * FALL * height) / gravity
end

t.cases("a triple jump goes higher each time", Stage.SETTINGS, RATES, function(_, setting)
  local stage = Stage.new(setting)
  local function jump(expected)
    stage:set { jump = false }
    stage.play.world:step()
    stage:set { jump = true }
    stage.play.world:step()
    local _, highest = stage:run_until_grounded()
    t.near(highest, flight(stage, expected, RUN), 0.01 * expected)
  end
  stage:set { move_y = 1 }
  stage.play:run(0.3)
  jump(1.5)
  jump(1.5 * 1.5)
  stage:check_rewind_and_reload()
  jump(1.5 * 2.25)
  jump(1.5)
  stage.play:run(0.3) -- Too long a wait starts the count again.
  jump(1.5)
end)

t.cases("a long jump flies 2 v sqrt(2 h / g)", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  stage:set { move_y = 1 }
  stage.play:run(0.3)
  stage:set { crouch = true }
  stage.play:run(0.1)
  local start = stage:place()
  stage:set { jump = true }
  stage:run_until_move "long_jump"
  stage:set { crouch = false, jump = false, move_y = 0 }
  stage:check_rewind_and_reload()
  local _, highest = stage:run_until_grounded()
  local height, seconds = flight(stage, 1.2, 12)
  t.near(highest, height, 0.03)
  -- On the planet, the capsule's centre flies round a larger circle than the ground's.
  local distance = 12 * seconds / (1 + (HEIGHT / 2 + 2 / 3 * height) / stage.radius)
  t.near(start.z - stage:place().z, distance, 12 * world.dt + 0.1)
  stage.play:run(0.3)
  t.near(stage.hero.velocity:length(), 0, 1e-3, "it stops")
  t.equal(stage.hero.speed_multiplier, 1)
end)

t.cases("a ground pound drops straight down", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  stage:set { move_y = 1, jump = true }
  stage.play:run(0.4)
  local top = stage:place()
  local ball = stage:add {
    type = "dynamic",
    shape = nadir.sphere(0.25),
    mass = 15,
    gravity_scale = 0,
    position = { 1.75, 0.5, top.z },
  }
  stage:set { crouch = true }
  stage:run_until_move "ground_pound"
  stage:check_rewind_and_reload()
  local seconds = stage:run_until_grounded()
  t.near(seconds, 0.2 + top.y / 20, 2.5 * world.dt)
  t.near(stage:place(), { 0, 0, top.z }, 0.01)
  -- The shock wave's 150 N·s falls linearly to nothing at 3 m.
  local reach = stage.hero.position:distance(ball.position - ball.velocity * world.dt) - 0.25
  t.near(ball.velocity:length(), 150 * (1 - reach / 3) / 15, 0.05)
  t.near(stage:run_until_move(nil), 0.2, 1.5 * world.dt, "the recovery")
end)

t.cases("a ledge is hung from and climbed", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  local block = stage:add { shape = nadir.box(6, 6, 2), position = { 0, 0, -2.5 } }
  stage:set { move_y = 1, jump = true } -- The feet rise 1.5 m, and the top is 3 m up.
  stage:run_until_move "ledge_grab"
  stage:set { move_y = 0, jump = false }
  stage.play:run(1)
  local hands = block:to_local(stage.hero.position + stage.hero.up * HEIGHT)
  t.near(hands, { 0, 3, 1 + RADIUS }, 0.15)
  t.near(stage.hero.velocity:length(), 0, 1e-3)

  stage:set { jump = true }
  stage.play:run(0.1)
  stage:check_rewind_and_reload()
  local seconds = 0.1 + stage:run_until_move(nil)
  t.near(seconds, (HEIGHT + 2 * RADIUS) / 4, 0.03 + 2 * world.dt, "up and over at 4 m/s")
  stage:run_until_grounded()
  t.equal(stage.hero.ground, block)
end)

t.cases("a ladder is climbed both ways", Stage.SETTINGS, RATES, function(_, setting)
  local stage = Stage.new(setting)
  local tower = stage:add { shape = nadir.box(6, 10, 4), position = { 0, 0, -4 } }
  local ladder =
    stage:add { shape = nadir.box(0.8, 10, 0.1), position = { 0, 0, -4 }, data = { ladder = true } }
  ladder.position = tower:to_world { 0.2, 0, 2.05 }
  stage:set { move_y = 1 }
  stage:run_until_move "ladder"
  stage.play:run(0.2)
  local start = ladder:to_local(stage.hero.position)
  t.near(start.x, 0, 1e-3, "on the middle of the rungs")
  stage.play:run(1)
  stage:check_rewind_and_reload()
  t.near(ladder:to_local(stage.hero.position) - start, { 0, 3, 0 }, 0.01)

  stage:set { move_y = -1 }
  stage:run_until_move(nil)
  stage.play:run(0.3)
  t.near(stage:place().y, 0, 0.01)
  stage:set { move_y = 1 }
  stage:run_until_move "ladder"
  stage:run_until_move(nil)
  stage:run_until_grounded()
  t.near(tower:to_local(stage.hero.position).y, 5, 0.02)
end)

t.cases("a wall run falls at a quarter of g", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  stage:add { shape = nadir.box(1, 30, 60), position = { 1.2, 0, -6 } }
  stage:set { move_y = 1 }
  stage.play:run(0.3)
  stage:set { move_x = 0.5, jump = true }
  stage:run_until_move "wall_run"
  stage:set { jump = false }
  stage:check_rewind_and_reload()
  local start, age = stage:place(), stage.hero.move_age
  stage.play:run(1)
  local function rise(time)
    return 1.8 * time - G / 4 * time ^ 2 / 2
  end
  local moved = stage:place() - start
  -- Each tick's step is straight, which on the planet gains about v² dt / r in a second.
  t.near(moved.y, rise(age + 1) - rise(age), 0.002 + (0.2 + 64 * world.dt) / stage.radius)
  t.near(-moved.z, 8 / (1 + (start.y + 0.4 + HEIGHT / 2) / stage.radius), 0.06)

  start = stage:place()
  stage:set { jump = true, move_x = 0 }
  local _, highest = stage:run_until_grounded()
  t.near(highest - start.y, flight(stage, 1.2, 8), 0.01 + 2 / stage.radius)
  t.less(stage:place().x, start.x - 1, "it kicks off")
end)

t.cases("a slide slows at mu g", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  stage:set { move_y = 1, sprint = true }
  stage.play:run(0.4)
  local start = stage:place()
  stage:set { crouch = true }
  stage.play:run(1)
  stage:check_rewind_and_reload()
  t.near(stage.hero.velocity:length(), 9 - 0.3 * G, 0.02)
  t.equal(stage.hero.height, stage.hero.metrics.crouch_height)
  stage:run_until_move(nil)
  local distance = (9 ^ 2 - 2.5 ^ 2) / (2 * 0.3 * G) / (1 + RADIUS / stage.radius)
  t.near(start.z - stage:place().z, distance, 0.02 + 6 * world.dt)
end)

t.cases("a grapple swings as a pendulum", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting)
  local anchor = stage:add { shape = nadir.sphere(0.2), position = { 0, 8, 0 } }
  anchor.data.grapple = true
  local length, angle = 5, 0.3
  local centre = stage.turn * vec3(0, 8 - length * math.cos(angle), length * math.sin(angle))
  stage.hero.position = centre - stage.hero.up * HEIGHT / 2
  stage:set { grapple = true }
  stage:run_until_move "grapple_swing"
  stage:check_rewind_and_reload()

  local function swing() -- Positive on the side where it starts.
    return anchor:to_local(stage.hero.body.position).z
  end
  stage:run_until("it passes the bottom", function()
    return swing() < 0
  end)
  local farthest = 0
  local half_period = stage:run_until("it comes back", function()
    farthest = math.max(farthest, -swing())
    t.near(stage.hero.body.position:distance(anchor.position), length, 1e-3, "the rope's length")
    return swing() > 0
  end)
  -- On the planet, gravity also leans toward the lowest point, by 1 / r for each metre.
  local stiffness = 2 * G * (1 / length + 1 / (stage.radius + 8 - length))
  t.near(half_period, math.pi / math.sqrt(stiffness) * (1 + angle ^ 2 / 16), world.dt + 0.01)
  t.near(farthest, length * math.sin(angle), 0.01)

  local speed = stage.hero.velocity:length()
  stage:set { grapple = false }
  stage:run_until_move(nil)
  local ahead = stage.hero.velocity:dot(stage.turn * vec3(0, 0, 1))
  t.near(ahead, speed, 0.15, "it flies on")
end)

t.cases("a rail turns height into speed", Stage.SETTINGS, RATES, function(world, setting)
  local stage = Stage.new(setting, { grind_drag = 0 })
  local points = { vec3(0, 6, 1), vec3(0, 6, -2), vec3(1, 3, -8), vec3(4, 2, -12) }
  stage:add {
    shape = nadir.box(1, 12, 2),
    position = { 0, 0, 0 },
    sensor = true,
    data = { rail = points },
  }
  stage.hero.position = stage:pose { 0, 7, 0 }
  stage:run_until_move "rail_grind"
  stage.play:run(0.5)
  stage:check_rewind_and_reload()
  local speed, last = 0, stage.hero.position
  stage:run_until("the rail ends", function()
    speed = stage.hero.move and stage.hero.position:distance(last) / world.dt or speed
    last = stage.hero.position
    return not stage.hero.move
  end)
  local bottom = points[4].y
  if stage.radius < math.huge then
    bottom = (points[4] + { 0, stage.radius, 0 }):length() - stage.radius
  end
  t.near(speed, math.sqrt(4 ^ 2 + 2 * G * (6 - bottom)), 0.02 + 3 * world.dt)
  t.near(stage.hero.position, stage.turn * points[4], 0.1 + 2 * speed * world.dt)
end)
