-- Hands a character's motion over to a ragdoll, and back.
--
-- The character stays in the world, touching nothing. It follows the pelvis, so that a
-- camera, or a script that reads its position, needs no special case.

local core = require "nadir.core"
local instances = require "nadir.sim.instances"
local world_scripts = require "nadir.sim.world_scripts"

local limp = {}

local FOLLOW_RATE = 10 -- 1/s: how quickly the character closes on its place at the pelvis
local REACH = 0.7 -- The character gets up on ground within this fraction of its height below.
-- A sphere of this fraction of its height finds the ground. A ray could slip between planks.
local PROBE_RADIUS = 0.05

---@param ragdoll nadir.internal.Ragdoll
---@return nadir.Vec3 velocity that of the ragdoll's centre of mass
local function mean_velocity(ragdoll)
  local momentum, mass = core.vec3(0, 0, 0), 0
  for _, body in ipairs(ragdoll.bodies) do
    if body.valid then
      momentum, mass = momentum + body.velocity * body.mass, mass + body.mass
    end
  end
  return mass > 0 and momentum / mass or momentum
end

---@param follower { body: nadir.Body, character: nadir.Character }
local function follow(follower)
  local pelvis, character = follower.body, follower.character
  if character.valid then
    local gap = pelvis.position - character.body.position
    character.velocity = pelvis.velocity + gap * FOLLOW_RATE
  end
end

---@param ragdoll nadir.internal.Ragdoll
---@param character nadir.Character
---@param keeps_model boolean whether the character's model stays in view, for the ragdoll to drive
function limp.begin(ragdoll, character, keeps_model)
  local body = character.body
  local before = { visible = body.visible, scripted = character.scripted }
  ragdoll.character, ragdoll.before_limp = character, before
  body.collidable, body.visible, character.scripted = false, keeps_model and body.visible, true
  local follower = { body = ragdoll.bodies.pelvis, character = character, step = follow }
  world_scripts.enable(ragdoll.world)
  instances.add(ragdoll.world, { kind = "follower", instance = follower })
end

---Stands the ragdoll's character on the ground under the pelvis or, if there is none in reach, puts
---it in the air there. It takes over the ragdoll's velocity.
---@param ragdoll nadir.internal.Ragdoll
function limp.finish(ragdoll)
  local character = ragdoll.character
  if not (character and character.valid and ragdoll.valid) then
    return
  end
  local pelvis, body, up = ragdoll.bodies.pelvis, character.body, character.up
  local middle, parts = pelvis.valid and pelvis.position or body.position, {}
  for _, part in ipairs(ragdoll.bodies) do
    parts[#parts + 1] = part.valid and part or nil
  end
  local filter = { ignore = parts, layers = character.ground_layers }
  local radius, reach = PROBE_RADIUS * character.height, REACH * character.height
  local ground = ragdoll.world:shapecast(core.sphere(radius), middle, -up, reach, filter)
  body.collidable, body.visible = true, ragdoll.before_limp.visible
  character.scripted = ragdoll.before_limp.scripted
  character.position = middle - up * (ground and ground.distance + radius or character.height / 2)
  character.velocity = mean_velocity(ragdoll)
end

return limp
