-- Builds the gym's obstacles from a sheet of character metrics. A station is a group of lanes that
-- test one thing, such as steps, and each lane leads toward -Z. A green obstacle is just within one
-- of the character's limits, and a red one is just beyond it.

local nadir = require "nadir"
local figures_of = require "gym.figures"

local vec3 = nadir.vec3

---A strip of floor with one obstacle.
---@class gym.Lane
---@field name string
---@field label string the description that a player sees
---@field start nadir.Vec3 where a character stands to attempt the obstacle
---@field origin nadir.Vec3 the point on the floor where the obstacle begins
---@field size number? the value that the lane tests, such as a height, an angle or a mass
---@field top nadir.Vec3? the obstacle's key point, such as a ramp's top or where to ride a platform
---@field body nadir.Body? the obstacle's moving body, if it has one

---Lays out lanes side by side along +X, and adds obstacles to them.
---@class gym.Site
---@field world nadir.World
---@field sheet nadir.MetricsFields?
---@field f gym.Figures
---@field width number the width of a lane, in metres
---@field x number where the next lane starts along X
---@field lanes table<string|integer, gym.Lane> the lanes so far, both by name and as a list
local Site = {}
Site.__index = Site

local stations = { LIFT_SPEED = 8, TRAIN_SPEED = 300 / 3.6 }

local WITHIN, BEYOND, PLAIN, MOVING = "#5fb56a", "#d9604c", "#8f98a8", "#f2c230"
local MARGIN = 0.05 -- How far an obstacle is within or beyond a limit, as a fraction of the limit.

---Adds an empty lane.
---@param name string
---@param label string a format string, which is given `size`
---@param size number?
---@param lanes_wide number? the width, as a multiple of the usual one
---@return gym.Lane
function Site:lane(name, label, size, lanes_wide)
  local width = (lanes_wide or 1) * (self.width + 1)
  local origin = vec3(self.x + width / 2, 0, 0)
  local start = origin + { 0, 0, self.f.radius + 1 }
  local lane =
    { name = name, label = label:format(size), size = size, origin = origin, start = start }
  self.x = self.x + width
  self.lanes[name], self.lanes[#self.lanes + 1] = lane, lane
  return lane
end

---Adds a box as wide as the lane. It spans from `near` to `far` metres along the lane, and from
---`low` to `high` metres above the floor.
---@param lane gym.Lane
---@param near number
---@param far number
---@param low number
---@param high number
---@param color nadir.Color
---@return nadir.Body
function Site:block(lane, near, far, low, high, color)
  return self.world:body {
    name = ("%s %d"):format(lane.name, self:count(lane)),
    type = "static",
    shape = nadir.box(self.width, math.max(high - low, 0.002), math.max(far - near, 0.002)),
    position = lane.origin + { 0, (low + high) / 2, -(near + far) / 2 },
    color = color,
  }
end

---Returns the number for a lane's next body. Bodies are named by it, so that a reload recognises
---them when the metrics change.
---@param lane gym.Lane|{ parts: integer? }
---@return integer
function Site.count(_, lane)
  lane.parts = (lane.parts or 0) + 1
  return lane.parts
end

---Adds a ramp as wide as the lane, which starts `near` metres along it.
---@param lane gym.Lane
---@param near number
---@param length number
---@param height number
---@param color nadir.Color
function Site:ramp(lane, near, length, height, color)
  self.world:body {
    name = ("%s %d"):format(lane.name, self:count(lane)),
    type = "static",
    shape = nadir.ramp { width = self.width, length = length, height = math.max(height, 0.01) },
    position = lane.origin + { 0, 0, -near },
    color = color,
  }
end

---Adds a step within `step_height`, one beyond it, one with no headroom, and stairs.
---@param site gym.Site
local function steps(site)
  local f, depth = site.f, 2 * site.width
  local under, over = f.step_height * (1 - MARGIN), f.step_height * (1 + MARGIN) + 0.003
  site:block(site:lane("low step", "%.2f m step", under), 0, depth, 0, under, WITHIN)
  site:block(site:lane("high step", "%.2f m step", over), 0, depth, 0, over, BEYOND)
  local lane = site:lane("roofed step", "%.2f m step with no headroom", under)
  local roof = f.height + under / 2
  site:block(lane, 0, depth, 0, under, BEYOND)
  site:block(lane, -2 * f.radius, depth, roof, roof + 0.2, PLAIN)

  local rise = math.max(f.step_height / 2, 0.01)
  lane = site:lane("stairs", "stairs of %.2f m", rise)
  lane.top = lane.origin + { 0, 8 * rise, -8 * 1.6 * rise }
  site.world:body {
    name = "stairs",
    type = "static",
    shape = nadir.stairs { width = site.width, steps = 8, rise = rise, run = 1.6 * rise },
    position = lane.origin,
    color = WITHIN,
  }
  site:block(lane, 8 * 1.6 * rise, 8 * 1.6 * rise + depth, 0, 8 * rise, PLAIN)
end

---Adds a ledge within `jump_height`, and one beyond it.
---@param site gym.Site
local function ledges(site)
  local f, depth = site.f, 2 * site.width
  local under = f.jump_height * (1 - MARGIN)
  local over = math.max(f.jump_height, f.step_height) * (1 + MARGIN) + 0.05 * f.radius
  site:block(site:lane("low ledge", "%.2f m ledge", under), 0, depth, 0, under, WITHIN)
  site:block(site:lane("high ledge", "%.2f m ledge", over), 0, depth, 0, over, BEYOND)
end

---Adds a gap that a running jump clears, and one that it does not. The "force" model jumps another
---distance, so it has its own pair. The wider gap has two radii added, since a capsule can take off
---and land with its centre beyond the edges.
---@param site gym.Site
local function gaps(site)
  for _, model in ipairs { "dynamic", "force" } do
    local f, prefix = figures_of(site.sheet, model), model == "force" and "force " or ""
    local height, run_up = 2 * f.step_height + f.radius, f.run_speed * f.run_up + 4 * f.radius
    local wide = f.jump_distance * (1 + MARGIN) + 2 * f.radius
    for i, gap in ipairs { f.jump_distance, wide } do
      local name = prefix .. (i == 1 and "full gap" or "wide gap")
      local lane, edge = site:lane(name, prefix .. "%.2f m gap", gap), 3 * height + run_up
      site:ramp(lane, 0, 3 * height, height, PLAIN)
      site:block(lane, 3 * height, edge, 0, height, PLAIN)
      site:block(lane, edge + gap, edge + gap + run_up, 0, height, i == 1 and WITHIN or BEYOND)
      lane.start = lane.origin + { 0, height, -3 * height - f.radius }
      lane.top = lane.origin + { 0, height, -edge }
    end
  end
end

---Adds two ramps within `max_slope_deg`, and two beyond it.
---@param site gym.Site
local function ramps(site)
  local f = site.f
  local run_up = math.max(f.run_up, figures_of(site.sheet, "force").run_up)
  local limit, slope = f.max_slope_deg, math.max(f.run_speed * (run_up + 0.6) + 4 * f.radius, 8)
  for _, ramp in ipairs {
    { "gentle ramp", math.min(20, limit / 2), WITHIN },
    { "steep ramp", limit * 8 / 9, WITHIN },
    { "too steep", math.min(limit + 5, 89.5), BEYOND },
    { "far too steep", math.min(limit + 15, 89.5), BEYOND },
  } do
    local lane, angle = site:lane(ramp[1], "%.0f° ramp", ramp[2]), math.rad(ramp[2])
    local height = slope * math.sin(angle)
    height = ramp[3] == BEYOND and math.max(height, 2 * (f.jump_height + f.step_height)) or height
    local length = angle > 0 and height / math.tan(angle) or slope
    site:ramp(lane, 0, length, height, ramp[3])
    site:block(lane, length, length + slope, 0, height, PLAIN)
    lane.top = lane.origin + { 0, height, -length }
  end
end

---Adds a ceiling that cuts a jump short, a tunnel to crouch in, and a slab that crushes.
---@param site gym.Site
local function roofs(site)
  local f, depth = site.f, 2 * site.width
  for name, height in pairs {
    ["low roof"] = f.height + f.jump_height / 3,
    ["tunnel"] = f.crouch_height + (f.height - f.crouch_height) / 4,
  } do
    local lane = site:lane(name, "%.2f m roof", height)
    site:block(lane, 0, depth, height, height + 0.2, PLAIN)
    lane.top = lane.origin + { 0, 0, -depth / 2 }
  end

  local lane = site:lane("slab", "a slab that crushes")
  lane.top = lane.origin + { 0, 0, -site.width / 2 }
  lane.body = nadir.platform(site.world, {
    name = "slab",
    shape = nadir.box(site.width, 0.4, site.width),
    position = lane.top + { 0, 0.2 + 1.4 * f.height, 0 },
    sine = { amplitude = { 0, f.height, 0 }, period = 6 },
    color = BEYOND,
  })
end

---Adds a light and a heavy crate to push, and the pad where explosions go off.
---@param site gym.Site
local function crates(site)
  local side = math.max(1, 2 * site.f.step_height, 2 * site.f.radius)
  for _, crate in ipairs { { "light crate", 20, "#d9a35b" }, { "heavy crate", 2000, "#5b5f69" } } do
    local lane = site:lane(crate[1], "%d kg crate", crate[2])
    lane.body = site.world:body {
      name = crate[1],
      shape = nadir.box(side, side, side),
      position = lane.origin + { 0, side / 2, -side / 2 },
      mass = crate[2],
      color = crate[3],
    }
  end
  local lane = site:lane("explosion", "an explosion every 3 s")
  site:block(lane, 0, site.width, 0, 0.01, BEYOND)
  lane.top = lane.origin + { 0, -0.3, -site.width / 2 }
end

---Sets off an explosion that throws a 70 kg character on the lane's pad at about 10 m/s.
---@param world nadir.World
---@param lane gym.Lane
function stations.explode(world, lane)
  world:explode { position = lane.top, radius = 2 * -lane.top.z + 1, impulse = 900 }
end

---Adds a lift that starts at the bottom, and one that starts at the top.
---@param site gym.Site
local function lifts(site)
  local travel = math.max(stations.LIFT_SPEED * (2 * site.f.flight_time + 1.5), 24)
  for name, from in pairs { ["rising lift"] = 0, ["sinking lift"] = travel } do
    local lane = site:lane(name, "a lift at %d m/s", stations.LIFT_SPEED)
    local middle = lane.origin + { 0, 0.01, -site.width / 2 }
    lane.top = middle + { 0, from, 0 }
    lane.body = nadir.platform(site.world, {
      name = name,
      shape = nadir.box(site.width, 0.3, site.width),
      position = middle - { 0, 0.15, 0 },
      path = { points = { { 0, from, 0 }, { 0, travel - from, 0 } }, speed = lane.size, wait = 2 },
      color = MOVING,
    })
  end
end

---@param site gym.Site
local function turntable(site)
  local radius = 4 + 2 * site.f.radius
  local lane = site:lane("turntable", "a turntable at 1 rad/s", nil, 2 * radius / site.width)
  lane.top = lane.origin + { 3, 0.01, -radius }
  lane.body = site.world:body {
    name = "turntable",
    type = "kinematic",
    shape = nadir.cylinder(radius, 0.3),
    position = lane.origin + { 0, -0.14, -radius },
    angular_velocity = { 0, 1, 0 },
    color = MOVING,
  }
end

-- The train waits, speeds up, cruises and brakes, then does the same on the way back. These times
-- are in seconds, and braking takes as long as speeding up.
stations.TRAIN_WAIT, stations.TRAIN_RUN_UP, stations.TRAIN_CRUISE = 4, 5, 8

---@param time number
---@return number distance metres from where the train starts
local function train_distance(time)
  local wait, run_up, cruise = stations.TRAIN_WAIT, stations.TRAIN_RUN_UP, stations.TRAIN_CRUISE
  local trip_time, speed = wait + 2 * run_up + cruise, stations.TRAIN_SPEED
  local t, track_length = math.max(time % trip_time - wait, 0), speed * (run_up + cruise)
  local time_left = trip_time - wait - t
  local travelled = t < run_up and speed * t * t / (2 * run_up)
    or time_left < run_up and track_length - speed * time_left * time_left / (2 * run_up)
    or speed * (t - run_up / 2)
  return time // trip_time % 2 == 0 and travelled or track_length - travelled
end

local Train = nadir.vehicle {
  body = { type = "kinematic", color = MOVING },
  settings = { x = 0, z = 0 }, -- where the train starts
  step = function(self)
    local world, home = self.world, self.settings
    self.body:move_to { home.x, -0.24, home.z - train_distance((world.tick + 1) / world.rate) }
  end,
}

---@param site gym.Site
local function train(site)
  local length = math.max(30, 3 * site.f.run_speed * (site.f.run_up + 0.5))
  local lane = site:lane("train", "a train at 300 km/h")
  lane.top = lane.origin + { 0, 0.01, -length / 4 }
  local class =
    nadir.vehicle { extends = Train, body = { shape = nadir.box(site.width, 0.5, length) } }
  lane.body = site.world:spawn(class, {
    name = "train",
    position = lane.origin + { 0, -0.24, -length / 2 },
    settings = { x = lane.origin.x, z = -length / 2 },
  }).body
end

local BUILDERS = {
  steps = steps,
  ledges = ledges,
  gaps = gaps,
  ramps = ramps,
  roofs = roofs,
  crates = crates,
  lifts = lifts,
  turntable = turntable,
  train = train,
}

stations.ALL =
  { "steps", "ledges", "gaps", "ramps", "roofs", "crates", "turntable", "lifts", "train" }

---Builds the floor, and the named stations in a row along +X.
---@param world nadir.World
---@param sheet nadir.MetricsFields?
---@param names string[]
---@return table<string|integer, gym.Lane> lanes both by name and as a list
function stations.build(world, sheet, names)
  local f = figures_of(sheet, "dynamic")
  local fields =
    { world = world, sheet = sheet, f = f, width = math.max(3, 8 * f.radius), x = 0, lanes = {} }
  local site = setmetatable(fields, Site)
  world:body {
    name = "floor",
    type = "static",
    shape = nadir.box(4000, 2, 4000),
    position = { 0, -1, 0 },
  }
  for _, name in ipairs(names) do
    BUILDERS[name](site)
    site.x = site.x + 1
  end
  return site.lanes
end

return stations
