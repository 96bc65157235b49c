-- The fixture of a gym trial: a world with one station and one character, and helpers that move and
-- measure that character. It has nothing to do with a hover rig.

local figures_of = require "gym.figures"
local nadir = require "nadir"
local stations = require "gym.stations"

---@class gym.Rig
---@field world nadir.World
---@field f gym.Figures
---@field lanes table<string|integer, gym.Lane>
---@field character nadir.Character
---@field jumps integer how many times the character has jumped
local Rig = {}
Rig.__index = Rig

Rig.AHEAD = nadir.vec3(0, 0, -1) -- The direction in which every lane leads.

---Creates the world. The character starts on open floor, far from the station.
---@param sheet nadir.MetricsFields?
---@param model string
---@param station string?
---@param rate number?
---@return gym.Rig
function Rig.new(sheet, model, station, rate)
  local world = nadir.world { rate = rate, threads = 1 }
  local self = setmetatable({ world = world, f = figures_of(sheet, model), jumps = 0 }, Rig)
  self.lanes = stations.build(world, sheet, { station })
  self.character = world:character { model = model, metrics = sheet, position = { -500, 0, 500 } }
  world:on("jumped", function()
    self.jumps = self.jumps + 1
  end)
  return self
end

---Teleports the character, and takes one tick so that it finds the ground.
---@param position nadir.Vector
---@return nadir.Vec3 position where the character is after that tick
function Rig:place(position)
  self.character.position, self.character.velocity = position, { 0, 0, 0 }
  self.world:step()
  return self.character.position
end

---Stands the character on a lane's ramp, `fraction` of the way up.
---@param lane gym.Lane
---@param fraction number
---@return nadir.Vec3 position
function Rig:place_on_ramp(lane, fraction)
  local clearance = self.f.radius * (1 / math.cos(math.rad(lane.size)) - 1)
  return self:place(lane.origin:lerp(lane.top, fraction) + { 0, clearance, 0 })
end

---Holds the controls for `seconds`, and for at least one tick. It stops early if `done`, which is
---called after each tick, returns a true value.
---@param controls nadir.CharacterControls
---@param seconds number
---@param done (fun(): any)?
---@return boolean done whether `done` stopped it
function Rig:hold(controls, seconds, done)
  self.character:drive(controls)
  for _ = 1, math.max(math.floor(seconds * self.world.rate + 0.5), 1) do
    self.world:step()
    if done and done() then
      return true
    end
  end
  return false
end

---Returns the height of the character's feet above the floor.
---@return number
function Rig:height()
  return self.character.position.y
end

---Holds the controls until the character is at full speed, and then measures that speed from the
---distance that it covers.
---@param controls nadir.CharacterControls
---@param on nadir.Body? moving ground that the speed is relative to
---@return number speed in m/s
function Rig:speed(controls, on)
  local function position_now()
    return on and on:to_local(self.character.position) or self.character.position
  end
  self:hold(controls, self.f.run_up)
  local from, start = position_now(), self.world.time
  self:hold(controls, 0.3)
  return position_now():distance(from) / (self.world.time - start)
end

---Jumps, and waits for the landing. `tap` releases the button after one tick, and `on` is moving
---ground that the results are relative to.
---@param options { move: nadir.Vector?, tap: boolean?, on: nadir.Body? }
---@return number apex the greatest height above the take-off point
---@return number distance the horizontal distance from take-off to landing
function Rig:jump(options)
  local function position_now()
    return self.character.position - (options.on and options.on.position or { 0, 0, 0 })
  end
  local from, apex = position_now(), 0
  local function watch()
    apex = math.max(apex, position_now().y - from.y)
    return self.character.grounded
  end
  self:hold({ move = options.move, jump = true }, 0, watch)
  self:hold({ move = options.move, jump = not options.tap }, 3 * self.f.flight_time + 1, watch)
  self.character:drive {}
  return apex, ((position_now() - from) * { 1, 0, 1 }):length()
end

---Holds the jump button for `seconds`, and returns whether the character jumped.
---@param seconds number
---@return boolean
function Rig:tries_jump(seconds)
  local before = self.jumps
  self:hold({ jump = true }, seconds)
  return self.jumps > before
end

return Rig
