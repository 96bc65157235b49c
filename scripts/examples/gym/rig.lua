-- One character at one of the gym's stations, with the moves that trials are made of.

local figures_of = require "gym.figures"
local nadir = require "nadir"
local stations = require "gym.stations"

---@class gym.Rig
---@field world nadir.World
---@field f gym.Figures
---@field lanes table<string|integer, gym.Lane>
---@field character nadir.Character
---@field jumps integer how many it has made
local Rig = {}
Rig.__index = Rig

Rig.AHEAD = nadir.vec3(0, 0, -1)

---It starts on open floor, behind the station.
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

---Puts it somewhere, and lets it find its feet.
---@param position nadir.Vector
---@return nadir.Vec3 position where it is then
function Rig:place(position)
  self.character.position, self.character.velocity = position, { 0, 0, 0 }
  self.world:step()
  return self.character.position
end

---Stands it on a lane's ramp, a share of the way up.
---@param lane gym.Lane
---@param share number
---@return nadir.Vec3 position
function Rig:place_on_ramp(lane, share)
  local clearance = self.f.radius * (1 / math.cos(math.rad(lane.size)) - 1)
  return self:place(lane.origin:lerp(lane.top, share) + { 0, clearance, 0 })
end

---Holds the controls for a time, or until `done`, which is asked after each tick.
---@param controls nadir.CharacterControls
---@param seconds number
---@param done (fun(): any)?
---@return boolean done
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

---@return number
function Rig:height()
  return self.character.position.y
end

---Its speed by the ground that it covers, once it has got going.
---@param controls nadir.CharacterControls
---@param on nadir.Body? that it is measured against
---@return number
function Rig:speed(controls, on)
  local function place()
    return on and on:to_local(self.character.position) or self.character.position
  end
  self:hold(controls, self.f.run_up)
  local from, start = place(), self.world.time
  self:hold(controls, 0.3)
  return place():distance(from) / (self.world.time - start)
end

---Jumps, and waits for the landing.
---@param options { move: nadir.Vector?, tap: boolean?, on: nadir.Body? }
---@return number apex above where it took off
---@return number distance on the level, from there to the landing
function Rig:jump(options)
  local function place()
    return self.character.position - (options.on and options.on.position or { 0, 0, 0 })
  end
  local from, apex = place(), 0
  local function watch()
    apex = math.max(apex, place().y - from.y)
    return self.character.grounded
  end
  self:hold({ move = options.move, jump = true }, 0, watch)
  self:hold({ move = options.move, jump = not options.tap }, 3 * self.f.flight_time + 1, watch)
  self.character:drive {}
  return apex, ((place() - from) * { 1, 0, 1 }):length()
end

---Whether pressing jump now, and holding it for a time, makes it jump.
---@param seconds number
---@return boolean
function Rig:tries_jump(seconds)
  local before = self.jumps
  self:hold({ jump = true }, seconds)
  return self.jumps > before
end

return Rig
