-- Tests of characters.player, characters.acrobat and their cameras, driven through the input.

local nadir = require "nadir"
local t = require "nadir.test"
local play_frames = require "scenarios.play_frames"

---Loads a level with a character on a floor, a wall 4 m ahead, and a 0.3 m step 4 m to the left.
---@param class string
---@param model string
---@param camera string?
---@param rate number?
---@return nadir.Play
---@return nadir.Character
local function start(class, model, camera, rate)
  local play = t.load({
    camera = camera or "cameras.third_person",
    build = function(world, state)
      world:body { type = "static", shape = nadir.box(200, 1, 200), position = { 0, -0.5, 0 } }
      world:body { type = "static", shape = nadir.box(4, 20, 1), position = { 0, 10, -4.5 } }
      world:body { type = "static", shape = nadir.box(20, 0.3, 4), position = { -14, 0.15, 0 } }
      state.player = world:spawn(class, { model = model, player = true })
    end,
  }, { rate = rate })
  return play, play.state.player
end

---Holds some actions for `seconds`, updating the camera after each tick, and then releases them.
---@param play nadir.Play
---@param actions table<string, number|boolean>
---@param seconds number
---@param each fun()?
local function hold(play, actions, seconds, each)
  for action, value in pairs(actions) do
    play.input:set(action, value)
  end
  play_frames(play, seconds, each)
  for action in pairs(actions) do
    play.input:set(action, 0)
  end
end

for _, model in ipairs { "dynamic", "force", "kinematic" } do
  t.scenario(model .. ": the player goes where the camera looks", function()
    local play, player = start("characters.player", model)
    hold(play, { look_x = 1 }, 0.6) -- A quarter turn to the right.
    hold(play, { move_y = 1 }, 0.5)
    t.near(player.velocity, { 6, 0, 0 }, 0.01)
    t.near(player.forward, { 1, 0, 0 }, 0.01)
    hold(play, { move_x = 1, sprint = true }, 0.5)
    t.near(player.velocity, { 0, 0, 9 }, 0.01)
  end)

  for _, rate in ipairs { 30, 240 } do
    local label = ("%s at %d Hz: "):format(model, rate)

    t.scenario(
      label .. "a double jump goes twice as high, and a third press does nothing",
      function()
        local play, acrobat = start("characters.acrobat", model, nil, rate)
        local apex = 0
        local function watch()
          apex = math.max(apex, acrobat.position.y)
        end
        for _ = 1, 3 do
          hold(play, {}, 1 / 30, watch)
          -- Each jump is held for about the time that the model takes to reach its apex.
          hold(play, { jump = true }, model == "force" and 9 / 30 or 11 / 30, watch)
        end
        t.near(apex, 3, 0.05)
      end
    )

    t.scenario(label .. "a dash covers 3 m in 0.15 s, and cannot be repeated at once", function()
      local play, acrobat = start("characters.acrobat", model, nil, rate)
      acrobat.forward = { 1, 0, 0 }
      hold(play, { dash = true }, 0.15)
      t.near(acrobat.position.x, 3, 20 / rate)
      hold(play, {}, 0.2)
      hold(play, { dash = true }, 1 / 30)
      t.less(acrobat.velocity.x, 11)
    end)

    t.scenario(label .. "a wall jump kicks off the wall, against the stick", function()
      local play, acrobat = start("characters.acrobat", model, nil, rate)
      acrobat.settings.air_jumps = 0
      hold(play, { move_y = 1 }, 1)
      hold(play, { move_y = 1, jump = true }, 0.3)
      hold(play, { move_y = 1 }, 1 / 30)
      t.near(acrobat.walls[1].normal, { 0, 0, 1 }, 1e-6)
      local from = acrobat.position
      hold(play, { move_y = 1, jump = true }, 0.3)
      t.near(acrobat.position.y - from.y, 1.45, 0.1)
      t.less(1.5, acrobat.position.z - from.z)
    end)
  end
end

t.scenario("the third-person camera comes in front of a wall, and eases back out", function()
  local play = start("characters.player", "dynamic")
  local camera = play.camera
  local eyes = { 0, 1.45, 0 } -- One radius, 0.35 m, below the top of the 1.8 m capsule.
  hold(play, {}, 0.1)
  t.near(camera.position:distance(eyes), 5.5, 1e-3)
  hold(play, { look_x = 1 }, 1.2, function()
    local distance = camera.position:distance(eyes) + 0.1
    local wall = play.world:raycast(eyes, camera.position - eyes, distance, { layers = "ground" })
    t.equal(wall, nil)
  end)
  t.near(camera.position.z, -4 + 0.16, 1e-3)
  hold(play, { look_x = 1 }, 0.4)
  t.less(camera.position:distance(eyes), 5.4)
  hold(play, {}, 2)
  t.near(camera.position:distance(eyes), 5.5, 0.01)
end)

for _, mode in ipairs { "cameras.first_person", "cameras.third_person" } do
  t.scenario(mode .. " smooths out a step and a crouch", function()
    local play, player = start("characters.player", "kinematic", mode)
    hold(play, {}, 0.1)
    local first, feet_jolt, camera_jolt = play.camera.position.y, 0, 0
    local feet, eyes = 0, first
    local function watch()
      feet_jolt = math.max(feet_jolt, math.abs(player.position.y - feet))
      camera_jolt = math.max(camera_jolt, math.abs(play.camera.position.y - eyes))
      feet, eyes = player.position.y, play.camera.position.y
    end
    hold(play, { move_x = -1, sprint = true }, 1.5, watch)
    t.near(eyes - first, 0.3, 1e-3)
    t.less(camera_jolt, feet_jolt / 2.5)
    hold(play, { crouch = true }, 1, watch)
    t.near(eyes - first, 0.3 - 0.8, 1e-3)
    t.less(camera_jolt, 0.2)
  end)
end
