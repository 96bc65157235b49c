-- A quadcopter with a seat. The controls ask for a velocity, and it tilts to reach that, so it
-- hovers when they are released. `throttle`, `strafe` and `lift` move it, and `steer` turns it.
-- In `build`: state.player = world:spawn("vehicles.drone", { player = true })

local flying = require "vehicles.flying"
local nadir = require "nadir"

local vec3 = nadir.vec3
local UP = vec3(0, 1, 0)

local pieces = {
  { shape = nadir.box(0.9, 0.2, 1.6) },
  { shape = nadir.box(0.5, 0.5, 0.3), position = { 0, 0.35, -0.65 } },
}
local rotors = {}
for _, x in ipairs { -1, 1 } do
  table.insert(pieces, { shape = nadir.box(2.2, 0.08, 0.12), position = { 0, 0, x * 0.75 } })
  table.insert(pieces, { shape = nadir.box(0.1, 0.3, 1.6), position = { x * 0.5, -0.25, 0 } })
  for _, z in ipairs { -1, 1 } do
    local at = { x * 1.2, 0.08, z * 0.9 }
    table.insert(pieces, { shape = nadir.cylinder(0.6, 0.08), position = at })
    -- Neighbouring rotors turn opposite ways. Speeding up one diagonal pair yaws the drone.
    table.insert(rotors, { at = at, max_force = 1200, torque_ratio = 0.4 * x * z })
  end
end

local Drone = nadir.vehicle {
  body = { shape = nadir.compound(pieces), mass = 150, color = "#f2b632" },
  thrusters = rotors,
  flight = true,
  controls = { "lift", "strafe" },
  seats = { driver = { at = { 0, 0.1, 0.1 }, exit = { -2.4, -0.4, 0 } } },
  camera = { mode = "chase", distance = 7, height = 2.5 },

  settings = {
    top_speed = 18, -- m/s
    boost = 1.6, -- multiplies the top speed
    climb_speed = 6, -- m/s
    landing_speed = 1, -- m/s: the descent slows to this at the ground
    clearance = 1, -- m: it rises to this height when it is asked to move along
    response = 2, -- 1/s: how quickly it reaches the velocity that is asked for
    tilt_deg = 35, -- the most that it leans
    tilt_response = 5, -- 1/s: how quickly it reaches a lean
    turn_rate = 1.6, -- rad/s at full steering
    -- These are in rad/s^2. Any more would take thrust that the rotors need for lift.
    tilt_acceleration = 10,
    turn_acceleration = 2,
  },

  step = function(self, dt)
    local controls, settings = self.controls, self.settings
    if not self.flight.valid then
      return
    elseif flying.is_parked(self) then
      return self.flight:demand()
    end
    -- Rotors push only along the hull's up, so the hull must lean toward the thrust that it needs.
    local to_hull = self.rotation:inverse()
    local up = (-self.gravity):normalized(self.up)
    local thrust = self:wanted_thrust(up)
    local lean = to_hull * thrust:normalized(self.up)
    local axis = lean.y > 0 and UP:cross(lean) or UP:cross(lean):normalized(vec3(0, 0, 1))
    local spin = axis * settings.tilt_response + UP * (-controls.steer * settings.turn_rate)
    local turn = (spin - to_hull * self.angular_velocity)
      * math.min(3 * settings.tilt_response, 1 / dt)
    local tilt = flying.limit(vec3(turn.x, 0, turn.z), settings.tilt_acceleration)
    local yaw = flying.limit(UP * turn.y, settings.turn_acceleration)
    -- At any lean, the upward part of the rotors' push is the lift that is wanted.
    local upright = self.up:dot(up)
    local push = upright > 0 and thrust:dot(up) / math.max(upright, 0.5) or 0
    flying.accelerate(self, UP * push, tilt + yaw)
  end,
}

---Returns the acceleration that the rotors should give, in world space.
---@param self nadir.Vehicle
---@param up nadir.Vec3 the direction against gravity
---@return nadir.Vec3
function Drone.wanted_thrust(self, up)
  local controls, settings = self.controls, self.settings
  local gravity = self.gravity:length()
  local ahead = up:cross(self.right):normalized(self.forward)
  local move = flying.limit(ahead * controls.throttle + ahead:cross(up) * controls.strafe, 1)
  local speed = settings.top_speed * (1 + (settings.boost - 1) * controls.boost)
  local wanted = move * speed * (1 - controls.brake)
  local change = (wanted + up * flying.wanted_climb(self) - self.velocity) * settings.response
  local rise = change:dot(up)
  local lift = gravity + math.max(math.min(rise, gravity), -gravity / 2)
  return up * lift + flying.limit(change - up * rise, lift * math.tan(math.rad(settings.tilt_deg)))
end

return Drone
