-- A tower crane: a hinge turns the jib, a slider moves the trolley, and a distance joint is the
-- cable. Its hook is a magnet.

local nadir = require "nadir"

local vec3 = nadir.vec3

local crane = {}

local HEIGHT, REACH = 9, 10 -- m
local SLEW_SPEED = 0.3 -- rad/s
local TROLLEY_SPEED, WINCH_SPEED = 1.5, 1.5 -- m/s
local SHORTEST, LONGEST = 1, HEIGHT - 0.5 -- m of cable
local MAGNET_REACH = nadir.sphere(0.8)
local YELLOW = "#f2c230"

---@class workshop.Crane
---@field slew nadir.Joint
---@field travel nadir.Joint
---@field cable nadir.Joint
---@field hook nadir.Body

---@param world nadir.World
---@param foot nadir.Vec3 the middle of the tower's base
---@return workshop.Crane
function crane.build(world, foot)
  local top = foot + vec3(0, HEIGHT, 0)
  local tower = world:body {
    type = "static",
    shape = nadir.box(0.8, HEIGHT, 0.8),
    position = foot:lerp(top, 0.5),
    color = YELLOW,
  }
  local jib = world:body {
    name = "jib",
    shape = nadir.compound {
      { shape = nadir.box(0.5, 0.5, REACH + 3.5), position = { 0, 0.25, 1.25 - REACH / 2 } },
      { shape = nadir.box(1.2, 1.2, 1.2), position = { 0, 0.25, 2.6 }, density = 800 },
    },
    density = 200,
    position = top,
    color = YELLOW,
  }
  local at = top + vec3(0, -0.2, -6)
  local trolley =
    world:body { shape = nadir.box(0.7, 0.3, 0.9), position = at, mass = 150, color = "#44484f" }
  local hook = world:body {
    name = "hook",
    shape = nadir.cylinder(0.45, 0.25),
    position = at - vec3(0, 5, 0),
    mass = 60,
    drag = 1.5, -- This stands in for an operator's skill at stopping the sway.
    angular_drag = 2,
    color = "#d9483b",
  }
  return {
    hook = hook,
    slew = world:joint {
      type = "hinge",
      a = tower,
      b = jib,
      axis = { 0, -1, 0 },
      motor_force = 30000,
    },
    travel = world:joint {
      type = "slider",
      a = jib,
      b = trolley,
      axis = { 0, 0, -1 },
      min = -4,
      max = REACH - 6,
      motor_force = 3000,
    },
    cable = world:joint {
      type = "distance",
      a = trolley,
      b = hook,
      anchor = at,
      anchor_b = hook.position + vec3(0, 0.3, 0),
      max = 4.7,
    },
  }
end

---Each control runs from -1 to 1.
---@param self workshop.Crane
---@param right number turns the jib
---@param out number moves the trolley
---@param up number winds the cable
---@param dt number
function crane.operate(self, right, out, up, dt)
  self.slew.motor_speed = right * SLEW_SPEED
  self.travel.motor_speed = out * TROLLEY_SPEED
  self.cable.max = math.min(math.max(self.cable.max - up * WINCH_SPEED * dt, SHORTEST), LONGEST)
end

---Drops the load or, if there is none, takes hold of a loose body under the hook.
---@param self workshop.Crane
function crane.switch_magnet(self)
  local hook = self.hook
  local world = hook.world
  local grip = world:find "magnet"
  if grip then
    return grip:destroy()
  end
  for _, body in ipairs(world:overlap(MAGNET_REACH, hook.position, { ignore = hook })) do
    if body.type == "dynamic" and body.position.y < hook.position.y then
      world:joint { name = "magnet", type = "fixed", a = hook, b = body }
      return
    end
  end
end

---@param self workshop.Crane
---@param draw nadir.Draw
function crane.draw(self, draw)
  draw:line(self.cable.point_a, self.hook.position, "#20232a")
end

return crane
