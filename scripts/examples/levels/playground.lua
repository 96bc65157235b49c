-- One of each shipped kind of vehicle, by a lake and a runway. Play it with `nadir run playground`.
-- Walk up to a vehicle and press E to get in, and again to get out. T goes to the next vehicle.

local grounds = require "playground.grounds"
local nadir = require "nadir"
local sound_effects = require "sound_effects"

local vec3 = nadir.vec3

local level = {
  title = "Playground",
  camera = { mode = "third_person", distance = 7, start_pitch_deg = -12 },
  actions = {
    use = { "e", "pad_y" },
    travel = { "t", "pad_back" },
    recover = { "q", "pad_start" },
    fly = "g",
  },
}

local REACH = 4.5 -- m from the character to the seat that it can get into
local LOWEST = -30 -- m: whatever falls below this has gone over the edge

local WALKING = "W A S D: walk    Space: jump    E: get in    T: next vehicle"
local SEATED = "E: get out    Q: back to the start"
local DRIVING = "W S: throttle    A D: steer    Space: brake"
local FLYING = "W S: throttle    A D: turn    Space: brake    Shift: boost    "
local STICK, HOVERING = "I K: pitch    J L: roll    ", "R V: up and down    U O: sideways"

-- Each is the name of a class in `vehicles`, where it is parked, and its keys.
local BAYS = {
  { name = "car", position = vec3(-10, 0.6, 0), keys = DRIVING },
  { name = "motorbike", position = vec3(-1, 0.7, 0), keys = DRIVING },
  { name = "truck", position = vec3(8, 1, -2), keys = DRIVING },
  { name = "tank", position = vec3(18, 1, 0), keys = DRIVING .. "    J L: turret" },
  { name = "boat", position = vec3(grounds.SHORE + 2, -0.25, 0), keys = DRIVING },
  { name = "plane", position = grounds.RUNWAY + { 0, 1.3, 0 }, keys = FLYING .. STICK },
  { name = "spaceship", position = vec3(-30, 0.6, 0), keys = FLYING .. STICK .. HOVERING },
  { name = "drone", position = vec3(-20, 0.4, 0), keys = FLYING .. HOVERING },
}

---@param world nadir.World
---@param state table
function level.build(world, state)
  grounds.build(world)
  state.vehicles = {}
  for i, bay in ipairs(BAYS) do
    local vehicle =
      world:spawn("vehicles." .. bay.name, { name = bay.name, position = bay.position })
    state.vehicles[i] = vehicle
    if not vehicle.seats.driver.occupant then
      vehicle:drive { brake = 1 }
    end
  end
  sound_effects.add(world, state.vehicles)
  state.player = world:spawn("characters.player", {
    name = "player",
    position = { -6, 0, 16 },
    player = true,
    visual = nadir.load_model("characters/hero.glb", { tint = "suit" }),
    color = "#e5432e",
  })
end

---@param state table
---@return integer? index of the vehicle that the player is driving
local function driven(state)
  for i, vehicle in ipairs(state.vehicles) do
    if vehicle.seats.driver.occupant == state.player then
      return i
    end
  end
end

---@param state table
---@return nadir.Seat? seat the nearest driver's seat that is within reach
local function nearest_seat(state)
  local nearest, least = nil, REACH
  for _, vehicle in ipairs(state.vehicles) do
    local seat = vehicle.seats.driver
    local distance = seat.body:to_world(seat.at):distance(state.player.position)
    if distance < least then
      nearest, least = seat, distance
    end
  end
  return nearest
end

---Puts a vehicle back in its bay, with its parts and its driver.
---@param vehicle nadir.Vehicle
---@param bay table
local function recover(vehicle, bay)
  vehicle.position, vehicle.rotation = bay.position, nadir.quat.identity
  vehicle.velocity, vehicle.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
end

---Takes the player to the left of the next vehicle, which is first put back in its bay.
---@param state table
local function travel(state)
  state.bay = (state.bay or 0) % #BAYS + 1
  local vehicle, bay = state.vehicles[state.bay], BAYS[state.bay]
  recover(vehicle, bay)
  local beside = vehicle.body:to_world(vehicle.seats.driver.at) - { 3, 0, 0 }
  state.player.position, state.player.velocity = beside * { 1, 0, 1 }, { 0, 0, 0 }
end

---@param state table
---@param input nadir.Input
function level.step(_, state, _, input)
  local index = driven(state)
  if index then
    local vehicle = state.vehicles[index]
    if input:pressed "use" and vehicle.seats.driver:leave() then
      vehicle:drive { brake = 1 }
    elseif input:pressed "recover" or vehicle.position.y < LOWEST then
      recover(vehicle, BAYS[index])
    end
  elseif input:pressed "use" then
    local seat = nearest_seat(state)
    if seat then
      seat:enter(state.player)
    end
  elseif input:pressed "travel" or state.player.position.y < LOWEST then
    travel(state)
  end
end

---@param world nadir.World
---@param state table
---@param draw nadir.Draw
function level.draw(world, state, draw)
  grounds.draw(world, draw)
  local index = driven(state)
  if index then
    local vehicle = state.vehicles[index]
    draw:text(BAYS[index].keys)
    draw:text(SEATED)
    local height = math.max(vehicle.position.y - BAYS[index].position.y, 0)
    draw:text(("%.0f km/h    %.0f m up"):format(vehicle.velocity:length() * 3.6, height))
    return
  end
  draw:text(WALKING)
  local seat = nearest_seat(state)
  for _, vehicle in ipairs(state.vehicles) do
    local sign = seat and seat.vehicle == vehicle and "E: " .. vehicle.name or vehicle.name
    draw:label(sign, vehicle.position + { 0, vehicle.body.shape.max.y + 1, 0 })
  end
end

return level
