-- A hover car, hills, ramps and 500 loose bodies to drive through. Play it with `nadir run crates`.
-- Change anything here and save, and the level is rebuilt around the car while you play.

local add_commands = require "console.player"
local nadir = require "nadir"
local sound_effects = require "sound_effects"

local vec3, quat = nadir.vec3, nadir.quat
local UP = vec3(0, 1, 0)

local level = { title = "Crates", camera = "cameras.chase", actions = { reset = "r" } }

local START = vec3(0, 1, 26)
local SIZE = 300 -- m: the width of the square of ground
local CELL = 3 -- m between the ground's height samples
local HILLS = nadir.tune("hills", 3.5, { min = 0, max = 10 }) -- m: the height of the hills

---The ground is flat in the middle, has hills further out, and rises to a rim to keep the car in.
---@param x number
---@param z number
---@return number
local function ground_height(x, z)
  local distance = math.sqrt(x * x + z * z)
  local t = math.min(math.max((distance - 42) / 35, 0), 1)
  local hills = math.sin(x * 0.075 + 1) * math.cos(z * 0.065) + 0.4 * math.sin(x * 0.05 - z * 0.11)
  local rim = math.max(distance - 115, 0)
  return t * t * (3 - 2 * t) * HILLS * hills + 34 * (1 - math.exp(-rim * rim / 900))
end

---@return nadir.Shape
local function ground()
  local samples = SIZE // CELL + 1
  return nadir.heightfield {
    columns = samples,
    rows = samples,
    cell = CELL,
    heights = ground_height,
  }
end

---Adds a ramp that rises toward -Z, and is then turned left by `heading_deg`.
---@param world nadir.World
---@param position nadir.Vector the middle of the ramp's low edge
---@param heading_deg number
---@param height number
local function ramp(world, position, heading_deg, height)
  local rotation = quat.axis_angle(UP, math.rad(heading_deg))
  world:body {
    type = "static",
    shape = nadir.ramp { width = 8, length = 12, height = height },
    position = position,
    rotation = rotation,
    color = "#f2c230",
  }
end

---Adds a pyramid of crates. `width` and `depth` count the crates in the bottom layer. Each layer
---above is one crate smaller each way, but at least one crate deep.
---@param world nadir.World
---@param center nadir.Vec3
---@param width integer
---@param depth integer
---@param layers integer
local function crate_pyramid(world, center, width, depth, layers)
  local crate = nadir.box(1, 1, 1)
  for layer = 0, layers - 1 do
    local across, deep = width - layer, math.max(depth - layer, 1)
    for i = 0, across * deep - 1 do
      local offset = vec3(i % across - (across - 1) / 2, 0, i // across - (deep - 1) / 2) * 1.04
      local color = vec3(0.85, 0.6, 0.33) * (0.8 + 0.25 * math.random())
      world:body {
        shape = crate,
        mass = 8,
        position = center + offset + UP * (layer + 0.5),
        color = color,
      }
    end
  end
end

---Adds fifty bodies of one shape, in ten rows of five.
---@param world nadir.World
---@param center nadir.Vec3
---@param shape nadir.Shape
---@param color nadir.Color
local function body_grid(world, center, shape, color)
  for i = 0, 49 do
    local position = center + vec3((i % 5 - 2) * 1.8, -shape.min.y, (i // 5 - 4.5) * 1.8)
    world:body {
      shape = shape,
      mass = 6,
      position = position,
      angular_drag = 0.8,
      restitution = 0.3,
      color = color,
    }
  end
end

---Returns a random convex shape.
---@return nadir.Shape
local function rock()
  local points = {}
  for i = 1, 14 do
    points[i] = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
      * 0.75
  end
  return nadir.hull(points)
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  world:body { name = "ground", type = "static", shape = ground(), color = "#7f9c68" }
  ramp(world, { -14, 0, 14 }, 8, 2.6)
  ramp(world, { 14, 0, 14 }, -8, 1.6)
  ramp(world, { 0, 0, -28 }, 0, 3.2)

  crate_pyramid(world, vec3(0, 0, 0), 7, 7, 7) -- 140 crates
  crate_pyramid(world, vec3(-16, 0, -14), 5, 5, 5) -- 55
  crate_pyramid(world, vec3(16, 0, -14), 5, 5, 5) -- 55
  crate_pyramid(world, vec3(-14, 0, -30), 12, 1, 5) -- 50
  crate_pyramid(world, vec3(14, 0, -30), 12, 1, 5) -- 50
  body_grid(world, vec3(-29, 0, -4), nadir.sphere(0.6), "#3d8fe0")
  body_grid(world, vec3(29, 0, -4), nadir.capsule(0.35, 1.8), "#f4f0e6")
  body_grid(world, vec3(0, 0, -15), rock(), "#8d8794")

  state.player =
    world:spawn("vehicles.hover_car", { name = "player", position = START, player = true })
  add_commands(state.player, START)
  sound_effects.add(world, { state.player })
end

---@param state table
---@param input nadir.Input
function level.step(_, state, _, input)
  local car = state.player
  local x, y, z = car.position:unpack()
  if input:pressed "reset" or math.max(math.abs(x), math.abs(z)) > SIZE / 2 then
    car.position, car.rotation = START, quat.identity
    car.velocity, car.angular_velocity = { 0, 0, 0 }, { 0, 0, 0 }
  elseif y < ground_height(x, z) - 1 then
    car.position = { x, ground_height(x, z) + 1, z } -- An edit has raised the hills above the car.
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  draw:text(("%.0f km/h"):format(state.player.velocity:length() * 3.6))
  draw:text "W A S D or arrows: drive    Space: brake    Shift: boost    R: reset    Esc: quit"
end

return level
