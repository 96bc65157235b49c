-- Tests of the planet cameras, the blends between them, and camera-relative movement on a planet.

local nadir = require "nadir"
local sphere = require "planets.sphere"
local t = require "nadir.test"
local play_frames = require "scenarios.play_frames"

local vec3, quat = nadir.vec3, nadir.quat
local CENTER = vec3(50, -20, 10)

---Loads a level with a player on top of a planet of radius 10 m, which has this camera. A second
---planet, "far", is one jump away along +X.
---@param camera nadir.CameraSettings
---@param model string?
---@param rate number?
---@return nadir.Play
---@return nadir.Character
local function start(camera, model, rate)
  local play = t.load({
    world = { gravity = { 0, 0, 0 } },
    build = function(world, state)
      sphere(world, { position = CENTER, camera = camera })
      local far = { mode = "static", position = { 0, 0, 90 } }
      sphere(world, { name = "far", position = CENTER + { 19, 0, 0 }, radius = 5, camera = far })
      local options = { model = model, position = CENTER + { 0, 10, 0 }, player = true }
      state.player = world:spawn("characters.player", options)
    end,
  }, { rate = rate })
  play.world:step()
  play:update_camera(play.world.dt)
  return play, play.state.player
end

---@param a nadir.Quat
---@param b nadir.Quat
---@return number radians
local function angle_between(a, b)
  local turn = a:inverse() * b
  return 2 * math.atan(vec3(turn.x, turn.y, turn.z):length(), math.abs(turn.w))
end

---Declares a scenario for each character model at each tick rate.
---@param name string
---@param fn fun(model: string, rate: number)
local function for_each_model_and_rate(name, fn)
  for _, model in ipairs { "dynamic", "force", "kinematic" } do
    for _, rate in ipairs { 30, 60, 120, 240 } do
      t.scenario(("%s at %d Hz: %s"):format(model, rate, name), function()
        fn(model, rate)
      end)
    end
  end
end

local FIXED = quat.axis_angle({ 1, 2, 0 }, 0.7)

---Returns the position that a camera should have, and the direction in which it should look. It is
---given the character's position, its up, and the world axis that is nearest to that up.
---@alias scenarios.Pose fun(feet: nadir.Vec3, up: nadir.Vec3, axis: nadir.Vec3): any, any

-- For each camera mode: the settings to test it with, and the pose that it should then have.
---@type table<string, { [1]: table, [2]: scenarios.Pose }>
local DEFINITIONS = {
  static = {
    { position = { 1, 2, 3 }, rotation = FIXED },
    function()
      return vec3(1, 2, 3), FIXED * { 0, 0, -1 }
    end,
  },
  static_look_at = {
    { position = { 1, 2, 3 } },
    function(feet)
      return vec3(1, 2, 3), feet - { 1, 2, 3 }
    end,
  },
  follow = {
    { offset = { 0, 3, 20 }, rotation = FIXED },
    function(feet)
      return feet + { 0, 3, 20 }, FIXED * { 0, 0, -1 }
    end,
  },
  top_down = {
    { height = 7 },
    function(feet, up)
      return feet + up * 7, -up
    end,
  },
  nearest_axis = {
    { pivot = CENTER, distance = 25 },
    function(_, _, axis)
      return CENTER + axis * 25, -axis
    end,
  },
  nearest_axis_look_at = {
    { pivot = CENTER, distance = 25 },
    function(feet, _, axis)
      return CENTER + axis * 25, feet - CENTER - axis * 25
    end,
  },
}

for mode, definition in pairs(DEFINITIONS) do
  definition[1].mode = mode
  for_each_model_and_rate(
    mode .. " has the pose that defines it, all over a planet",
    function(model, rate)
      local play, player = start(definition[1], model, rate)
      -- Each place is a direction from the planet's centre, and the world axis nearest to that.
      for _, place in ipairs {
        { vec3(0, 1, 0), vec3(0, 1, 0) },
        { vec3(-0.8, 0.6, 0), vec3(-1, 0, 0) },
        { vec3(0.36, -0.48, 0.8), vec3(0, 0, 1) },
        { vec3(0, 0.28, -0.96), vec3(0, 0, -1) },
        { vec3(0, -1, 0), vec3(0, -1, 0) },
      } do
        player.rotation = quat.between({ 0, 1, 0 }, place[1])
        player.position = CENTER + place[1] * 10
        play_frames(play, 0.5)
        local position, sight = definition[2](CENTER + place[1] * 10, place[1], place[2])
        t.near(play.camera.position, position, 1e-3, place[1])
        t.near(play.camera.rotation * { 0, 0, -1 }, sight:normalized(), 1e-4, place[1])
      end
    end
  )
end

for_each_model_and_rate(
  "orbit looks at the character from its distance, with the local up",
  function(model, rate)
    local play, player = start({ mode = "orbit", distance = 8 }, model, rate)
    for _, actions in ipairs { "move_x", "look_x", "move_y" } do
      play.input:set(actions, -1)
      play_frames(play, 1.7)
      play.input:set(actions, 0)
      play_frames(play, 2)
      -- The camera looks at the eyes, 1.45 m above the feet, from 30 degrees above the horizon.
      local sight = player.position + player.up * 1.45 - play.camera.position
      t.near(play.camera.rotation * { 0, 0, -8 }, sight, 1e-3)
      t.near(sight:dot(player.up), -8 * math.sin(math.rad(30)), 1e-3)
      t.near(player.up:dot(play.camera.rotation * vec3(1, 0, 0)), 0, 1e-4)
    end
  end
)

-- The character runs at 6 m/s, and the centre of its rounded base is 0.35 m above the 10 m planet.
local LAP_RATE = 6 / 10.35 -- rad/s
local ROUNDING = 1.001 -- Allows for single-precision error in the small turn of one tick.

-- The fastest that each camera may turn, as a multiple of LAP_RATE.
--
-- "orbit" is a first-order filter: it lags behind a steady run, and never overshoots.
--
-- "top_down" is a critically damped second-order filter with no steady lag. It falls behind as the
-- run starts, so it has to turn faster than the character to catch up. With stiffness k, a sudden
-- start gives the rate 1 + (k t - 1) e^(-k t), which peaks at 1 + e^-2 = 1.135 whatever k is. A
-- gradual start, or a longer frame, lowers the peak.
local PEAK_RATES = { top_down = 1 + math.exp(-2), orbit = 1 }

for mode, peak_rate in pairs(PEAK_RATES) do
  for_each_model_and_rate(
    mode .. " never turns much faster than a character that laps both poles",
    function(model, rate)
      local play, player = start({ mode = mode }, model, rate)
      local rotation, lowest = play.camera.rotation, 0
      play.input:set("move_y", 1)
      play_frames(play, 11, function()
        local turn_rate = angle_between(rotation, play.camera.rotation) * rate
        t.less(turn_rate, peak_rate * LAP_RATE * ROUNDING)
        rotation, lowest = play.camera.rotation, math.min(lowest, player.up.y)
      end)
      t.less(lowest, -0.999)
      t.less(0.99, player.up.y)
      if mode == "top_down" then
        t.near(play.camera.rotation * { 0, 0, 1 }, player.up, 1e-4, "no lag")
      end
    end
  )
end

for mode, definition in pairs(DEFINITIONS) do
  t.scenario("under " .. mode .. " a held stick leads steadily round the planet", function()
    local from = { mode = mode, position = CENTER + { 0, 10, 40 } }
    from.pivot = mode == "static" and CENTER or nil
    local play, player =
      start(mode:find "static" and from or mode == "follow" and mode or definition[1])

    play.input:set("move_y", 1)
    play_frames(play, 0.3)
    t.less(0, player.velocity:dot(play.camera.rotation * { 0, 1, -1 }), "up the screen")
    local heading, lowest = player.velocity:normalized(), 0
    play_frames(play, 11, function()
      t.near(player.velocity:normalized(), heading, 0.03)
      heading, lowest = player.velocity:normalized(), math.min(lowest, player.up.y)
    end)
    t.less(lowest, -0.99)
  end)
end

for_each_model_and_rate(
  "the camera changes planet on landing, not before, and blends",
  function(model, rate)
    local play, player = start({ mode = "static", position = { 0, 0, 50 } }, model, rate)
    local far = play.world:find "far"
    player.rotation = quat.between({ 0, 1, 0 }, { 1, 0, 0 })
    player.position = CENTER + { 10, 0, 0 }
    play.input:set("jump", true)
    local landed, last = nil, play.camera.position
    play_frames(play, 3, function()
      landed = landed or player.grounded and play.world.time or nil
      t.equal(play.camera.planet == far, landed ~= nil)
      -- The blend covers 40 m in 0.8 s, and its smoothstep peaks at 1.5 times the average speed.
      t.less(play.camera.position:distance(last), landed and 1.51 * 40 / 0.8 / rate or 1e-9)
      last = play.camera.position
    end)
    t.equal({ player.planet, play.camera.position }, { far, vec3(0, 0, 90) })
  end
)

t.scenario("a blend never jumps, even as its two views pass opposite each other", function()
  local play, player = start { mode = "static", position = { 0, 0, 50 } }
  local far = play.world:find "far"
  far.camera = { mode = "top_down", height = 3, blend_time = 4 }
  player.position = CENTER + { 19, 5, 0 }
  play.input:set("move_y", 1)
  local rotation, widest = play.camera.rotation, 0
  play_frames(play, 5, function()
    t.less(angle_between(rotation, play.camera.rotation), 0.1)
    rotation = play.camera.rotation
    widest = math.max(widest, angle_between(quat.identity, rotation))
  end)
  t.less(3, widest) -- The view did come close to half a turn from where it began.
end)

t.scenario("top_down comes lower to stay out of a planet that is overhead", function()
  local play, player = start { mode = "top_down" }
  player.rotation, player.position = quat.between({ 0, 1, 0 }, { 1, 0, 0 }), CENTER + { 10, 0, 0 }
  play_frames(play, 0.1)
  -- The other planet's surface is 14 m from the centre, and the camera's clearance is 0.4 m.
  t.near(play.camera.position, CENTER + { 14 - 0.4, 0, 0 }, 1e-3)
end)
