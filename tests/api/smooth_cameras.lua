-- Tests that cameras stay out of the ground as they blend, and do not jump as their target turns.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local RATES = { 30, 60, 120, 240 }
local GROUND = { layers = "ground" }
local LENS = nadir.sphere(0.1) -- The room that the near plane needs.

-- Loads a level with a player at `feet`, on the ground that `build(world)` makes.
local function start(rate, camera, feet, build, options)
  local play = t.load({
    world = { gravity = { 0, 0, 0 } },
    camera = camera,
    build = function(world, state)
      state.planet = build(world)
      options.position, options.player = feet, true
      state.player = world:spawn("characters.player", options)
    end,
  }, { rate = rate })
  play:run(0.2)
  play:update_camera(1 / rate)
  return play, play.state.player
end

-- Runs a level with a frame for each tick, and calls `each` after every frame. It fails if the
-- camera is ever in the ground, or goes through it. Returns the camera's highest speed, in m/s.
local function film(play, seconds, each)
  local world, last, fastest = play.world, play.camera.position, 0
  for _ = 1, math.floor(seconds * world.rate) do
    world:step()
    play:update_camera(world.dt)
    local move = play.camera.position - last
    t.equal(world:overlap(LENS, play.camera.position, GROUND), {}, "in the ground")
    t.ok(not world:raycast(last, move:normalized { 0, 1, 0 }, move:length(), GROUND), "through it")
    last, fastest = play.camera.position, math.max(fastest, move:length() * world.rate)
    if each then
      each()
    end
  end
  return fastest
end

-- `top` is where the player stands, and `size` is the radius of a ball that holds the planet.
local PLANETS = {
  { name = "a small sphere", "sphere", { radius = 3 }, top = { 0, 3, 0 }, size = 3 },
  { name = "a large sphere", "sphere", { radius = 60 }, top = { 0, 60, 0 }, size = 60 },
  { name = "a cube", "cube", {}, top = { 0, 7, 0 }, size = 12 },
  { name = "a disc", "disc", {}, top = { 0, 1.5, 0 }, size = 10 },
  { name = "a capsule", "capsule", {}, top = { 0, 12, 0 }, size = 12 },
  { name = "a torus", "torus", {}, top = { 12, 4, 0 }, size = 16 },
  { name = "a bumpy mesh", "bumpy", {}, top = { 0, 10.4, 0 }, size = 11.5 },
}

-- The directions from the planet's centre to the two cameras of a blend.
local VIEWS = {
  { vec3(0, -0.4, 1), vec3(0, -0.4, -1) },
  { vec3(1, -1, 0.1), vec3(-1, -0.2, 0) },
  { vec3(0.1, -1, 0), vec3(0.2, 1, 0.3) },
}

for _, rate in ipairs(RATES) do
  t.cases(("at %d Hz, a blend goes round"):format(rate), PLANETS, function(_, case)
    for _, view in ipairs(VIEWS) do
      local distance = 1.15 * case.size
      local from, to = view[1]:normalized() * distance, view[2]:normalized() * distance
      local camera = { mode = "static_look_at", position = from }
      local play, player = start(rate, camera, case.top, function(world)
        return (require("planets." .. case[1])(world, case[2]))
      end, { model = "kinematic" })
      play.state.planet.camera = { mode = "static_look_at", position = to }
      play.input:set("move_y", 1)
      local fastest = film(play, 1.2, function()
        local sight = (player.position - play.camera.position):normalized()
        t.near(play.camera.rotation * { 0, 0, -1 }, sight, 1e-3, "the target stays in view")
      end)
      t.near(play.camera.position, to, 1e-6)
      -- Half a circle round the player, in 0.8 s, peaks at 1.5 times its average speed. A detour may
      -- add half as much again.
      t.less(fastest, 1.5 * 1.5 * math.pi * (distance + case.size) / 0.8)
    end
  end)
end

-- `arm` is how far each camera is from its target, in metres.
local MODES = {
  { name = "top_down", arm = 18 },
  { name = "top_down, made slow", camera = { mode = "top_down", stiffness = 3 }, arm = 18 },
  { name = "chase", arm = 8.6 },
  { name = "orbit", arm = 12.5 },
  { name = "third_person", arm = 7 },
}

for _, rate in ipairs(RATES) do
  t.cases(("at %d Hz, a rim makes no camera jump"):format(rate), MODES, function(_, case)
    for thickness, sprint in pairs { [3] = false, [1] = true } do
      local play, player = start(
        rate,
        case.camera or case.name,
        { 0, thickness / 2, 0 },
        function(world)
          require "planets.disc"(world, { thickness = thickness })
        end,
        { stick_to_surface = true }
      )
      play.input:set("move_y", 1)
      play.input:set("sprint", sprint)
      local lowest = 1
      local fastest = film(play, 4, function()
        lowest = math.min(lowest, player.up.y)
      end)
      t.less(lowest, -0.99, "the player reached the underside")
      -- The centre of the player's rounded base goes round 0.35 m outside the rim. A camera that was
      -- fixed to a player who turned steadily would move at that rate times its arm. The rim's faces
      -- make the real turn uneven, which a short arm smooths less.
      local steady = (sprint and 9 or 6) / (thickness / 2 + 0.35) * case.arm
      t.less(fastest, steady * (case.arm == 18 and 1 or 2))
    end
  end)

  t.cases(("at %d Hz, the camera swings over"):format(rate), { "top_down" }, function(_, mode)
    local play, player = start(rate, mode, { 0, 0, 0 }, function(world)
      world.gravity = { 0, -9.81, 0 }
      world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
    end, {})
    play.world.gravity = quat.axis_angle({ 1, 0, 0 }, 3) * play.world.gravity
    -- Half a circle of 18 m in the half second that the player takes to turn over is 113 m/s.
    t.less(film(play, 2.5), 113)
    t.near(play.camera.rotation * { 0, 0, 1 }, player.up, 0.01)
  end)
end
