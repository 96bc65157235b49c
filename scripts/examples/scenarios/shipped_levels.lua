-- Tests of the race, testlab and galaxy levels, driven through the input.

local play_frames = require "scenarios.play_frames"
local t = require "nadir.test"

local PLANET_CAMERAS = {
  "static",
  "static_look_at",
  "follow",
  "top_down",
  "nearest_axis",
  "nearest_axis_look_at",
  "orbit",
}

t.scenario("race: the cockpit camera rides in the hull, and the chase camera behind", function()
  local play = t.load "race"
  local player = play.state.player
  play.input:set("throttle", 1)
  play_frames(play, 1)
  t.less(5, (player.position - play.camera.position):dot(player.forward))
  play.input:set("view", true)
  play_frames(play, play.world.dt)
  t.near(player.body:to_local(play.camera.position), { 0, 0.75, 0 }, 1e-4)
  t.near(play.camera.rotation * { 0, 0, -1 }, player.forward, 1e-4)
end)

t.scenario("testlab: the keys change the platform and the terrain", function()
  local play = t.load "testlab"
  local function press(action, value)
    play.input:set(action, value or 1)
    play.world:step()
    play.input:set(action, 0)
    play.world:step()
  end
  local function ground_distance()
    local above = play.state.pads[5].position + { 1.3, 9, 1.2 }
    return play.world:raycast(above, { 0, -1, 0 }, 20, { layers = "ground" }).distance
  end
  press "pause_platform"
  press "pause_terrain"
  t.equal(play.state.platform.velocity, { 0, 0, 0 })
  for _, action in ipairs { "axis", "depth", "scale", "resolution", "pause_terrain" } do
    local before = ground_distance()
    press(action)
    t.equal(ground_distance() ~= before, action ~= "axis", action)
  end
  for _ = 1, 3 do
    press("speed", -1)
  end
  local stopped = ground_distance()
  press "pause_platform"
  press "platform_speed"
  t.equal(ground_distance(), stopped)
  t.near(play.state.platform.velocity.y, 1.5, 0.05)
end)

t.scenario("galaxy: each stop is a place to stand, with its own camera", function()
  local play = t.load "galaxy"
  local player, seen = play.state.player, {}
  for _ = 1, #play.state.stops do
    play.input:set("travel", 1)
    play_frames(play, 1.5)
    play.input:set("travel", 0)
    local planet = play.state.stops[play.state.stop].body.planet
    t.equal({ player.grounded, player.planet }, { true, planet }, planet)
    t.equal(play.camera.planet, planet.camera and planet)
    seen[planet.camera and planet.camera.mode or "orbit"] = true
  end
  for _, mode in ipairs(PLANET_CAMERAS) do
    t.ok(seen[mode], mode)
  end
end)

t.scenario("galaxy: a player that is lost in space comes back to where it last landed", function()
  local play = t.load "galaxy"
  local player = play.state.player
  play.input:set("move_x", -1)
  play:run(1)
  play.input:set("move_x", 0)
  play.input:set("jump", true)
  play:run(1.5)
  local landing_place = player.position
  player:knockback(player.up * 40)
  play:run(2)
  t.equal(player.planet, nil)
  play:run(2)
  t.near(player.position, landing_place, 0.3)
  t.ok(player.grounded)
end)
