-- Tests of the crates level and its hover car, driven through the input as a player would.

local nadir = require "nadir"
local t = require "nadir.test"

---Returns how many bodies are more than `distance` from their starting positions.
---@param starts table<nadir.Body, nadir.Vec3>
---@param distance number
---@return integer
local function count_moved(starts, distance)
  local count = 0
  for body, start in pairs(starts) do
    count = count + (body.position:distance(start) > distance and 1 or 0)
  end
  return count
end

---Returns the position of each dynamic body other than the car, and how many there are.
---@param play nadir.Play
---@return table<nadir.Body, nadir.Vec3> starts
---@return integer count
local function loose_bodies(play)
  local starts, count = {}, 0
  for _, body in ipairs(play.world:bodies()) do
    if body.type == "dynamic" and body ~= play.state.player.body then
      starts[body], count = body.position, count + 1
    end
  end
  return starts, count
end

t.scenario("the level has 500 loose bodies, and left alone they fall asleep", function()
  local play = t.load "crates"
  local starts, count = loose_bodies(play)
  t.equal(count, 500)
  play:run(10)
  t.equal(count_moved(starts, 1.5), 0, "bodies that wandered off")
  for body in pairs(starts) do
    t.ok(not body.awake, "asleep")
  end
end)

for _, rate in ipairs { 30, 60, 240 } do
  t.scenario(
    ("the car hovers level at its height, at %d Hz"):format(rate),
    { rate = rate },
    function()
      local play = t.load "crates"
      local car = play.state.player
      local start = car.position
      play:run(4)
      t.near(car.position, { start.x, car.settings.height - car.settings.pads[1].y, start.z }, 0.03)
      t.near(car.up, { 0, 1, 0 }, 0.01)
      t.less(car.velocity:length(), 0.02)
    end
  )

  t.scenario(
    ("the car drives through the pile of crates, at %d Hz"):format(rate),
    { rate = rate },
    function()
      local play = t.load "crates"
      local starts = loose_bodies(play)
      play.input:set("throttle", 1)
      play:run(4.5)
      t.less(play.state.player.position.z, -5, "it came out on the far side")
      t.less(50, count_moved(starts, 2), "bodies scattered")
    end
  )
end

t.scenario("positive steer turns right, and the brake stops the car", function()
  local play = t.load "crates"
  local car = play.state.player
  play.input:set("steer", 1)
  play:run(1)
  t.less(0.9, car.forward.x)
  play.input:set("steer", 0)
  play.input:set("throttle", 1)
  play:run(1.5)
  t.less(12, car.velocity.x)
  play.input:set("throttle", 0)
  play.input:set("brake", true)
  play:run(1.5)
  t.less(car.velocity:length(), 0.2)
end)

t.scenario("a minute flat out over the hills never goes through the ground", function()
  local play = t.load "crates"
  local car, farthest = play.state.player, 0
  play.input:set("throttle", 1)
  play.input:set("boost", true)
  play:run(60, function()
    play.input:set("steer", 0.2 + 0.3 * math.sin(play.world.time))
    local at = car.position
    farthest = math.max(farthest, at:length())
    local over_the_edge = math.max(math.abs(at.x), math.abs(at.z)) > 150
    t.ok(
      over_the_edge or play.world:raycast(at, { 0, -1, 0 }, 500, { layers = "ground" }),
      "ground below"
    )
  end)
  t.less(70, farthest, "it reached the hills")
end)

t.scenario("a car on its roof rights itself", function()
  local play = t.load "crates"
  local car = play.state.player
  car.rotation = nadir.quat.axis_angle({ 0, 0, 1 }, math.pi)
  play:run(6)
  t.near(car.up, { 0, 1, 0 }, 0.05)
end)

t.scenario("reset brings the car back to the start", function()
  local play = t.load "crates"
  local start = play.state.player.position
  play.input:set("throttle", -1)
  play:run(2)
  t.less(10, play.state.player.position:distance(start))
  play.input:set("reset", true)
  play.world:step()
  t.near(play.state.player.position, start, 0.05)
end)

t.scenario("the chase camera swings round behind the car and looks its way", function()
  local play = t.load "crates"
  local car, camera = play.state.player, play.camera
  for _, steer in ipairs { 1, 0 } do
    play.input:set("steer", steer)
    play:run(2, function()
      play:update_camera(play.world.dt)
    end)
  end
  local settings = camera.settings
  t.near(
    camera.position,
    car.position - car.forward * settings.distance + car.up * settings.height,
    0.1
  )
  t.less(0.95, (camera.rotation * nadir.vec3(0, 0, -1)):dot(car.forward))
end)

t.scenario("reloading the unchanged level in mid-crash changes nothing", function()
  local hashes = {}
  for i, reloads in ipairs { false, true } do
    local play = t.load "crates"
    play.input:set("throttle", 1)
    for _ = 1, 10 do
      play:run(0.4)
      if reloads then
        play:reload()
      end
    end
    hashes[i] = play.world:hash()
  end
  t.equal(hashes[2], hashes[1])
end)
