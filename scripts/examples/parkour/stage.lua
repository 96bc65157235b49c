-- A stage for testing moves: bare ground and an athlete, under any gravity.
--
-- A scenario describes its scene as if up were +Y, with the athlete at the origin facing -Z. The
-- stage turns that scene, or wraps it round a small planet, and measures in the same terms.

local nadir = require "nadir"
local t = require "nadir.test"

local vec3, quat = nadir.vec3, nadir.quat

local UP = vec3(0, 1, 0)

---@class parkour.Setting
---@field up nadir.Vector the direction against gravity, at the start
---@field radius number? the planet's; nil for flat ground
---@field model nadir.CharacterModel?

---@class parkour.Stage
---@field play nadir.Play
---@field hero nadir.Character
---@field turn nadir.Quat from the scenario's axes to the world's
---@field radius number the planet's, or infinity
local Stage = {}
Stage.__index = Stage

---@type table<string, parkour.Setting>
Stage.SETTINGS = {
  ["upright"] = { up = { 0, 1, 0 } },
  ["sideways"] = { up = { 1, 0, 0 } },
  ["upside down"] = { up = { 0, -1, 0 } },
  ["on a small planet"] = { up = { 1, -2, 2 }, radius = 20 },
  ["force model"] = { up = { 0, 0, 1 }, model = "force" },
  ["kinematic model"] = { up = { -2, 1, 2 }, model = "kinematic" },
}

-- With these metrics, every model falls at `Stage.GRAVITY` m/s² with no drag.
Stage.GRAVITY = 2 * 1.5 / 0.4 ^ 2
local METRICS = { fall_gravity_multiplier = 1, extra_gravity = Stage.GRAVITY - 9.81, drag = 0 }

---@param setting parkour.Setting
---@param settings table? for the athlete
---@return parkour.Stage
function Stage.new(setting, settings)
  local up, radius = vec3(setting.up):normalized(), setting.radius
  local turn = quat.between(UP, up)
  local play = t.load {
    world = { gravity = up * (radius and 0 or -9.81) },
    build = function(world, state)
      world:body {
        type = "static",
        shape = radius and nadir.sphere(radius) or nadir.box(200, 2, 200),
        position = up * -(radius or 1),
        rotation = turn,
      }
      if radius then
        local volume = nadir.sphere(3 * radius)
        world:field { kind = "spherical", volume = volume, position = up * -radius }
      end
      state.player = world:spawn("characters.athlete", {
        player = true,
        rotation = turn,
        model = setting.model,
        metrics = METRICS,
        settings = settings,
      })
    end,
  }
  local stage = { play = play, hero = play.state.player, turn = turn, radius = radius or math.huge }
  return setmetatable(stage, Stage)
end

---Returns the position and rotation in the world of a place in the scene.
---@param place nadir.Vector
---@return nadir.Vec3
---@return nadir.Quat
function Stage:pose(place)
  local x, y, z = vec3(place):unpack()
  if self.radius == math.huge then
    local position = self.turn * place --[[@as nadir.Vec3]]
    return position, self.turn
  end
  local rotation = self.turn * quat.axis_angle({ 1, 0, 0 }, z / self.radius)
  return rotation * { x, self.radius + y, 0 } - self.turn * UP * self.radius, rotation
end

---Returns where the athlete's feet are in the scene: y is their height above the ground, and -z is
---how far along the ground they have come.
---@return nadir.Vec3
function Stage:place()
  local place = self.turn:inverse() * self.hero.position --[[@as nadir.Vec3]]
  if self.radius == math.huge then
    return place
  end
  local from_centre = place + UP * self.radius
  local angle = math.atan(from_centre.z, from_centre.y)
  return vec3(place.x, from_centre:length() - self.radius, angle * self.radius)
end

---Adds a body to the scene. It is static unless `fields` says otherwise.
---@param fields table
---@return nadir.Body
function Stage:add(fields)
  local position, rotation = self:pose(fields.position)
  fields.position, fields.rotation = position, rotation * (fields.rotation or quat.identity)
  fields.type = fields.type or "static"
  return self.play.world:body(fields)
end

---Holds each action at a value.
---@param actions table<string, number|boolean>
function Stage:set(actions)
  for action, value in pairs(actions) do
    self.play.input:set(action, value)
  end
end

---Runs until `condition` holds after a tick, and fails if that takes over five seconds.
---@param label string
---@param condition fun(): any
---@return number seconds that it took
---@return number highest that the feet were meanwhile
function Stage:run_until(label, condition)
  local world, highest = self.play.world, self:place().y
  local start = world.time
  repeat
    t.less(world.time - start, 5, "seconds until " .. label)
    world:step()
    highest = math.max(highest, self:place().y)
  until condition()
  return world.time - start, highest
end

---Runs until the athlete is making this move or, with nil, none.
---@param move string?
---@return number seconds
---@return number highest
function Stage:run_until_move(move)
  return self:run_until("the move is " .. tostring(move), function()
    return self.hero.move == move
  end)
end

---Runs until the athlete is on the ground.
---@return number seconds
---@return number highest
function Stage:run_until_grounded()
  return self:run_until("it lands", function()
    return self.hero.grounded
  end)
end

---Checks that going back to this moment and reloading the scripts leads to the same future. The
---scenario then carries on from this moment, with the reloaded scripts.
function Stage:check_rewind_and_reload()
  local play = self.play
  local before = play:checkpoint()
  play:run(0.3)
  local expected = play.world:hash()
  play:restore(before)
  play:reload()
  local reloaded = play:checkpoint()
  play:run(0.3)
  t.equal(play.world:hash(), expected, "the hash after a rewind and a reload")
  play:restore(reloaded)
end

return Stage
