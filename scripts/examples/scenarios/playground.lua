-- Tests of the playground level. Each uses the keys and the stick that a player would.

local grounds = require "playground.grounds"
local nadir = require "nadir"
local play_frames = require "scenarios.play_frames"
local t = require "nadir.test"

local vec3 = nadir.vec3

local FLAT = vec3(1, 0, 1)
local PATH = 18 -- The z of a clear path that runs behind the vehicles.

---@param play nadir.Play
---@param keys string separated by spaces
---@param seconds number
local function hold(play, keys, seconds)
  for key in keys:gmatch "%S+" do
    play.input:send(key, true)
  end
  play_frames(play, seconds)
  for key in keys:gmatch "%S+" do
    play.input:send(key, false)
  end
end

---Walks toward a point with the stick, which is relative to the camera.
---@param play nadir.Play
---@param point nadir.Vec3
local function walk_to(play, point)
  local player, deadline = play.state.player, play.world.time + 20
  while ((point - player.position) * FLAT):length() > 0.3 do
    local right = play.camera.rotation * vec3(1, 0, 0)
    local way = ((point - player.position) * FLAT):normalized()
    play.input:send("pad_left_x", way:dot(right) * 0.99)
    play.input:send("pad_left_y", way:dot(vec3(0, 1, 0):cross(right)) * 0.99)
    play_frames(play, play.world.dt)
    t.less(play.world.time, deadline, "the time at which the walk must have ended")
  end
  play.input:send("pad_left_x", 0)
  play.input:send("pad_left_y", 0)
end

---@param name string
---@return nadir.Play play with the player in the driver's seat of that vehicle
---@return nadir.Vehicle
local function board(name)
  local play = t.load "playground"
  local vehicle = play.world:find(name)
  local seat = vehicle.seats.driver
  local beside = seat.body:to_world(seat.at) - { 3.6, 0, 0 }
  walk_to(play, vec3(play.state.player.position.x, 0, PATH))
  walk_to(play, vec3(beside.x, 0, PATH))
  walk_to(play, beside)
  hold(play, "e", 0.1)
  t.ok(seat.occupant == play.state.player, "the player is in the driver's seat")
  return play, vehicle
end

-- The keys that take each vehicle away, how long they are held, and how high it must then be.
local DEPARTURES = {
  { name = "car", { "w", 4 } },
  { name = "motorbike", { "w", 4 } },
  { name = "truck", { "w", 7 } },
  { name = "tank", { "w", 6 } },
  { name = "boat", { "w", 3 }, { "w d", 2 }, { "w", 4 } },
  { name = "plane", { "w", 12 }, { "w k", 1 }, { "w", 4 }, height = 10 },
  { name = "spaceship", { "r", 1.5 }, { "w", 3 }, height = 10 },
  { name = "drone", { "r", 3 }, { "w", 4 }, height = 10 },
}

t.cases("the player walks up, gets in and drives off", DEPARTURES, function(_, departure)
  local play, vehicle = board(departure.name)
  local player, start = play.state.player, vehicle.position
  for _, leg in ipairs(departure) do
    hold(play, leg[1], leg[2])
  end
  t.less(20, ((vehicle.position - start) * FLAT):length())
  t.less(departure.height or -1, vehicle.position.y)
  t.less(0.8, vehicle.up.y)
  t.less(player.position:distance(vehicle.position), 4)
  local sight = (vehicle.position - play.camera.position):normalized()
  t.less(0.9, sight:dot(play.camera.rotation * vec3(0, 0, -1)), "the camera looks at it")

  -- The player gets out at speed, and the vehicle is left to stop.
  local velocity = vehicle.velocity
  hold(play, "e", play.world.dt)
  t.equal({ player.seat, vehicle.player, vehicle.controls.brake }, { nil, false, 1 })
  t.less(0.8 * velocity:length(), player.velocity:length())
end)

t.scenario("every vehicle stays in its bay", function()
  local play, starts = t.load "playground", {}
  play:run(3)
  for i, vehicle in ipairs(play.state.vehicles) do
    starts[i] = vehicle.position
  end
  play:run(20)
  for i, vehicle in ipairs(play.state.vehicles) do
    t.near(vehicle.position, starts[i], vehicle.name == "boat" and 1 or 0.01, vehicle.name)
    t.less(0.95, vehicle.up.y, vehicle.name)
  end
end)

t.scenario("T takes the player to within reach of each vehicle", function()
  local play = t.load "playground"
  for _, vehicle in ipairs(play.state.vehicles) do
    local is_seated = false
    for _, key in ipairs { "t", "e", "q", "e" } do
      hold(play, key, 0.1)
      play:run(0.5)
      is_seated = is_seated ~= (key == "e")
      t.equal(vehicle.seats.driver.occupant ~= nil, is_seated, vehicle.name .. " after " .. key)
    end
  end
end)

t.scenario("the conveyor carries the player", function()
  local play = t.load "playground"
  walk_to(play, grounds.CONVEYOR)
  play:run(1)
  t.near(play.state.player.velocity, vec3(3, 0, 0), 0.05)
end)

t.scenario("the car brakes on the ice no harder than its friction allows", function()
  local play, car = board "car"
  car.position, car.velocity = grounds.ICE + { 0, car.position.y, 20 }, { 0, 0, -15 }
  hold(play, "space", 2)
  t.less(12, car.velocity:length())
end)

t.scenario("a reload in the middle of a drive changes nothing", function()
  local play = board "truck"
  hold(play, "w d", 3)
  local hash = play.world:hash()
  play:reload()
  t.equal(play.world:hash(), hash)
end)

t.scenario("the spaceship's camera rolls and pitches with it", function()
  local play, ship = board "spaceship"
  hold(play, "r", 3)
  hold(play, "l k", 1.5)
  play_frames(play, 3)
  t.less(ship.up.y, 0)
  t.near(play.camera.rotation * vec3(1, 0, 0), ship.right, 0.01)
  t.near(ship.body:to_local(play.camera.position), vec3(0, 4, 14), 0.1)
end)
