-- Calls the `impact` function of vehicle and character classes.
--
-- A vehicle's impacts are its "contact" events. A character's controller resolves most collisions
-- before the solver sees them, and reports those as "impact" events. Only a character's collisions
-- with loose bodies need the "contact" events too.

local events = require "nadir.sim.events"
local native = require "nadir.native"
local world_storage = require "nadir.sim.world_storage"

local impacts = {}

-- The controller and the solver can both report one collision, and a body that is being pushed is
-- bumped again and again. Reports that are at most this many seconds apart count as one.
local SAME_COLLISION_TIME = 0.2

local state_of = world_storage.slot(function()
  ---@class nadir.internal.ImpactState
  ---@field is_listening boolean
  ---@field recent { body: nadir.Body, other: nadir.Body, time: number }[] with loose bodies
  return { is_listening = false, recent = {} }
end)

---Remembers a collision between a character and a loose body.
---@param body nadir.Body
---@param other nadir.Body
---@return boolean whether it has not been reported already
local function is_new_collision(body, other)
  local recent, time = state_of(body.world).recent, body.world.time
  while recent[1] and math.abs(time - recent[1].time) > SAME_COLLISION_TIME do
    table.remove(recent, 1)
  end
  local is_new = true
  for _, collision in ipairs(recent) do
    is_new = is_new and not (collision.body == body and collision.other == other)
  end
  recent[#recent + 1] = { body = body, other = other, time = time }
  return is_new
end

---@param body nadir.Body
---@param other nadir.Body
---@param event table
---@return boolean whether the owner of `body` is to be told of the event
local function is_wanted(body, other, event)
  local owner = body.valid and body.owner
  if not owner then
    return false
  elseif native.type(owner) == "vehicle" then
    return owner.impact ~= nil and event.type == "contact" and other.owner ~= owner
  end
  ---@cast owner nadir.Character
  -- A character with no class has no field `impact` to read, so that is tried last.
  if not (other.valid and native.report_impacts(owner) and owner.impact) then
    return false
  elseif other.type == "dynamic" or native.type(other.owner) == "character" then
    return is_new_collision(body, other)
  end
  return event.type == "impact"
end

---@param body nadir.Body
---@param other nadir.Body
---@param normal nadir.Vec3
---@param event table
local function report(body, other, normal, event)
  if is_wanted(body, other, event) then
    -- An event's fields for its body `b` have a prefix.
    local others, own = other == event.a and "" or "b_", other == event.a and "b_" or ""
    body.owner:impact {
      body = body,
      other = other,
      point = event.point,
      normal = normal,
      impulse = event.impulse,
      surface = event[others .. "surface"],
      triangle = event[others .. "triangle"],
      part = event[others .. "part"],
      own_part = event[own .. "part"],
    }
  end
end

---@param event { a: nadir.Body, b: nadir.Body, normal: nadir.Vec3 }
local function on_collision(event)
  report(event.a, event.b, -event.normal, event)
  report(event.b, event.a, event.normal, event)
end

---Starts to report a world's impacts, if an instance wants them.
---@param world nadir.World
---@param instance table a vehicle or a character
function impacts.listen_for(world, instance)
  local wanted = instance.impact
  if native.type(instance) == "character" then
    wanted = native.report_impacts(instance)
  end
  local state = state_of(world)
  if wanted and not state.is_listening then
    events.subscribe(world, "contact", on_collision, "library")
    events.subscribe(world, "impact", on_collision, "library")
    state.is_listening = true
  end
end

return impacts
