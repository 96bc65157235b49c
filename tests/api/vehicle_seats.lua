-- The seats and cameras of vehicle classes.

local edited_project = require "edited_project"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local vec3 = nadir.vec3

local LEVEL = [[
local nadir = require "nadir"
local Sled = nadir.vehicle {
  body = { shape = nadir.box(2, 0.4, 3), mass = 300, friction = 0, friction_combine = "minimum" },
  seats = {
    driver = { at = { 0, 0.2, -1 }, exit = { -2, -0.2, 0 } },
    rear = { at = { 0, 0.2, 1 } },
  },
  camera = { mode = "chase", distance = 20, height = 3 },
  step = function(self)
    self.body:add_force(self.forward * 5 * self.controls.throttle, "acceleration")
  end,
}
return {
  camera = { mode = "third_person", distance = 3 },
  build = function(world, state)
    world:body { type = "static", shape = nadir.box(400, 1, 400), position = { 0, -0.5, 0 } }
    state.sled = world:spawn(Sled, { position = { 0, 0.2, 0 } })
    state.player = world:spawn("characters.player", { position = { 5, 0, 0 }, player = true })
  end,
}
]]

local function start(options)
  local project = edited_project({ level = LEVEL }, options)
  return project, project.play, project.state.sled, project.state.player
end

t.scenario("the driver's player drives, and gets out with the vehicle's velocity", function()
  local _ <close>, play, sled, player = start()
  sled.seats.driver:enter(player)
  t.ok(sled.seats.driver.occupant == player and sled.player == true)
  play.input:send("w", 1)
  play:run(2)
  t.near(sled.velocity, vec3(0, 0, -10), 0.1)
  t.near(player.position, sled.body:to_world { 0, 0.2, -1 }, 1e-4)
  t.ok(sled.seats.driver:leave() == player and sled.seats.driver:leave() == nil)
  t.near(player.position, sled.body:to_world { -2, -0.2, 0 }, 0.05)
  t.near(player.velocity, sled.velocity, 0.01)
  play:run(1)
  t.equal({ sled.player, sled.controls.throttle }, { false, 0 })
  t.near(sled.velocity, vec3(0, 0, -10), 0.1)
end)

t.scenario("a character boards at speed, and only the driver's seat drives", function()
  local _ <close>, play, sled, player = start()
  sled.velocity = { 0, 0, -20 }
  sled.seats.driver:enter(player)
  sled.seats.rear:enter(player)
  t.ok(sled.seats.rear.occupant == player and not sled.seats.driver.occupant)
  play.input:send("w", 1)
  play:run(1)
  t.near(player.velocity, vec3(0, 0, -20), 0.01)
  local other = play.world:character { position = { 9, 0, 0 } }
  support.refuses("the seat is taken", function()
    sled.seats.rear:enter(other)
  end)
  support.refuses("must be a character, got body", function()
    sled.seats.driver:enter(sled.body)
  end)
  sled.seats.driver:enter(other)
  play:run(0.1)
  t.equal(sled.player, false)
end)

t.cases("the vehicle stops being driven", {
  { name = "when its driver stands up", act = "stand" },
  { name = "when its driver is destroyed", act = "destroy" },
}, function(_, case)
  local _ <close>, play, sled, player = start()
  sled.seats.driver:enter(player)
  play.input:send("w", 1)
  play:run(0.1)
  player[case.act](player)
  play.world:step()
  t.equal({ sled.player, sled.controls.throttle, sled.seats.driver.occupant }, { false, 0 })
end)

t.scenario("a driver teleports with the vehicle, and outlives it", function()
  local _ <close>, play, sled, player = start()
  sled.seats.driver:enter(player)
  sled.position = { 100, 0.2, 0 }
  play.world:step()
  t.near(player.position, vec3(100, 0.4, -1), 0.01)
  sled:destroy()
  play:run(1)
  play:update_camera(0.1)
  t.ok(player.grounded and not sled.seats.driver.valid and not sled.seats.driver.occupant)
end)

t.scenario("a seat follows a rewind and a snapshot", function()
  local _ <close>, play, sled, player = start { rewind = 10 }
  play:run(0.5)
  play:console "state.sled.seats.driver:enter(state.player)"
  play:run(1)
  local snapshot = play.world:snapshot()
  sled.seats.driver:leave()
  play.world:restore(snapshot)
  play.world:step()
  t.ok(sled.seats.driver.occupant == player and sled.player == true)
  play:rewind(1.3)
  t.ok(not sled.seats.driver.occupant and sled.player == false)
end)

t.scenario("a reload moves an occupant with its seat, or lets it out", function()
  local project <close>, play, sled, player = start()
  sled.seats.driver:enter(player)
  play.world:step()
  local hash = play.world:hash()
  play:reload()
  t.equal(play.world:hash(), hash)
  project.edit("level", "{ 0, 0.2, -1 }", "{ 0.5, 0.2, -1 }")
  t.near(player.position, sled.body:to_world { 0.5, 0.2, -1 }, 1e-4)
  project.edit("level", "driver =", "spare =")
  t.equal({ sled.player, player.seat, sled.seats.driver }, { false })
end)

local function camera_distance(play, target)
  for _ = 1, 120 do
    play:update_camera(1 / 60)
  end
  return play.camera.position:distance(target.position)
end

t.scenario("the view blends to the vehicle's camera, and back", function()
  local _ <close>, play, sled, player = start()
  t.less(camera_distance(play, player), 5)
  sled.seats.rear:enter(player)
  play:update_camera(1 / 60)
  t.less(play.camera.position:distance(player.position), 5)
  t.near(camera_distance(play, sled), math.sqrt(20 ^ 2 + 3 ^ 2), 0.01)
  sled.seats.rear:leave()
  t.less(camera_distance(play, player), 5)
end)

t.scenario("a level with no camera uses that of the player's vehicle", function()
  local project <close>, play, sled = start()
  project.edit("level", 'camera = { mode = "third_person", distance = 3 },', "")
  project.state.player = sled
  t.near(camera_distance(play, sled), math.sqrt(20 ^ 2 + 3 ^ 2), 0.01)
end)
