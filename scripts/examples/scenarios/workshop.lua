-- Tests of the workshop level. Each presses the keys that a player would.

local t = require "nadir.test"

local RATES = { rates = { 30, 120 } }

---@param play nadir.Play
---@param key string
---@param seconds number
local function hold(play, key, seconds)
  play.input:send(key, true)
  play:run(seconds)
  play.input:send(key, false)
end

---@param play nadir.Play
---@param key string
local function tap(play, key)
  hold(play, key, 0.05)
  play:run(0.2)
end

---@param station integer
---@return nadir.Play play with the player at that station
local function visit(station)
  local play = t.load "workshop"
  for _ = 1, station do
    tap(play, "t")
  end
  return play
end

t.scenario(
  "the ragdolls stand until they are pushed, and then tumble down the stairs",
  RATES,
  function()
    local play = visit(1)
    local function head_height(i)
      return play.world:find("doll " .. i).bodies.head.position.y
    end
    play:run(2)
    for i = 1, 3 do
      t.less(4.9, head_height(i))
    end
    tap(play, "e")
    play:run(5)
    for i = 1, 3 do
      t.less(head_height(i), 3)
    end
    tap(play, "e")
    t.less(4.9, head_height(2))
  end
)

t.scenario("the player walks over the rope bridge, which dips underfoot", RATES, function()
  local play = visit(2)
  local player, plank = play.state.player, play.state.planks[5]
  local unloaded, lowest = plank.position.y, math.huge
  play.input:set("move_x", 0.4)
  play:run(4.7, function()
    lowest = math.min(lowest, plank.position.y)
    t.less(2.5, player.position.y)
  end)
  t.less(lowest, unloaded - 0.03)
  t.less(5, player.position.x)
  t.near(player.position.y, 3.5, 0.01)
end)

t.scenario("the crane picks up a crate, carries it round and sets it down", RATES, function()
  local play = visit(3)
  local crate, stood_at = play.world:find "crate 1", play.state.player.position
  tap(play, "e")
  hold(play, "f", 1.7)
  tap(play, "space")
  hold(play, "r", 2)
  t.less(3, crate.position.y)
  hold(play, "d", math.pi / 2 / 0.3)
  hold(play, "w", 2)
  play:run(4)
  hold(play, "f", 2)
  tap(play, "space")
  play:run(2)
  t.near(crate.position, { 29, 0.5, 0 }, 0.6, "a quarter turn to the right, and 3 m farther out")
  t.near(play.state.player.position, stood_at, 0.01)
end)

t.scenario("the wrecking ball knocks the wall down, and its chain holds", RATES, function()
  local play = visit(4)
  local function standing()
    local count = 0
    for _, brick in ipairs(play.state.bricks) do
      count = count + (brick.position.y > 1.5 and 1 or 0)
    end
    return count
  end
  t.equal(standing(), 22)
  tap(play, "e")
  play:run(4, function()
    t.less(play.state.ball.position:distance { -22, 8, -8 }, 6.7 * 1.01)
  end)
  t.less(standing(), 8)
end)

t.scenario("the car drives straight, turns right, stops, and lets its driver out", RATES, function()
  local play = visit(5)
  local chassis, player = play.state.car.chassis, play.state.player
  tap(play, "e")
  hold(play, "w", 2)
  t.less(7, chassis.velocity:dot { 0, 0, -1 })
  t.near(chassis.position.x, 3, 0.05)
  hold(play, "space", 1.5)
  t.near(chassis.velocity, { 0, 0, 0 }, 0.1)
  hold(play, "s", 5)
  hold(play, "space", 1.5)
  play.input:send("d", true)
  hold(play, "w", 2)
  play.input:send("d", false)
  hold(play, "space", 2)
  t.less(0.7, chassis.forward.x)
  t.less(0.99, chassis.up.y)
  t.near(player.position, chassis.position, 0.5)
  tap(play, "e")
  play:run(1)
  t.equal(player.ground and player.ground.type, "static")
end)

t.scenario("the player runs off a tower, goes limp, and gets up below", RATES, function()
  local play = visit(2)
  local player = play.state.player
  hold(play, "w", 0.5)
  tap(play, "q")
  play:run(3)
  local pelvis = play.state.limp.bodies.pelvis.position
  t.less(pelvis.y, 0.5)
  t.less(pelvis.z, -17)
  tap(play, "q")
  t.ok(player.grounded)
  t.near(player.position, pelvis, 0.5)
end)
