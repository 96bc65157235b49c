-- Small planets to run round and jump between, with every kind of gravity field and planet camera.
-- Play it with `nadir run galaxy`.

local add_commands = require "console.player"
local gizmo = require "planets.gizmo"
local nadir = require "nadir"
local respawn = require "planets.respawn"
local sound_effects = require "sound_effects"

local vec3, quat = nadir.vec3, nadir.quat
local UP, START = vec3(0, 1, 0), vec3(0, 10, 0)

local level = {
  title = "Galaxy",
  camera = "orbit",
  sky = "stars",
  world = { gravity = { 0, 0, 0 } },
  actions = { gizmos = "g", travel = { positive = "e", negative = "q" } },
}

-- Each entry starts with the name of a module in planets/. Neighbours are 4 m apart, which a jump
-- of 1.5 m just crosses. The "travel" action puts the player `top` metres above a planet's centre,
-- and `aside` metres along X.
local PLANETS = {
  { "sphere", top = 10, name = "home", position = vec3(0, 0, 0), color = "#6fb565" },
  {
    "capsule",
    top = 5,
    position = vec3(26, 0, 0),
    rotation = quat.axis_angle({ 0, 0, 1 }, math.pi / 2),
    color = "#e08a4c",
    camera = { mode = "follow", offset = { 0, 10, 22 } },
  },
  {
    "cube",
    top = 7,
    position = vec3(49, 0, 0),
    color = "#6aa2e0",
    camera = { mode = "nearest_axis", pivot = { 49, 0, 0 }, distance = 32 },
  },
  {
    "disc",
    top = 1.5,
    position = vec3(49, 0, -21),
    color = "#e6cf6a",
    camera = { mode = "static", position = { 72, 12, -21 }, pivot = { 49, 0, -21 } },
  },
  {
    "torus",
    top = 4,
    aside = 12,
    position = vec3(49, 0, -51),
    color = "#d977a8",
    camera = { mode = "nearest_axis_look_at", pivot = { 49, 0, -51 }, distance = 44 },
  },
  {
    "cluster",
    top = 6,
    position = vec3(23, 0, -51),
    rotation = quat.axis_angle(UP, math.pi),
    color = "#9a86d9",
    camera = { mode = "static_look_at", position = { 14, 22, -80 }, fov_deg = 40 },
  },
  {
    "bumpy",
    top = 11.5,
    position = vec3(-23.5, 0, 0),
    color = "#b98d66",
    camera = { mode = "top_down", height = 22, stiffness = 4 },
  },
}

-- A kinematic body that circles the home planet, and keeps one face toward it.
local Moon = nadir.vehicle {
  body = { type = "kinematic", shape = nadir.sphere(3), color = "#d8d8dc" },
  settings = {
    orbit = 17, -- m: the radius of the orbit
    period = 50, -- s for one orbit
  },
  step = function(self)
    local angle = 2 * math.pi * (self.world.time + self.world.dt) / self.settings.period
    local turn = quat.axis_angle({ 1, 0, 0 }, angle)
    self.body:move_to(turn * { 0, 0, -self.settings.orbit }, turn)
  end,
}

---Adds the moon, with a gravity field that moves with it.
---@param world nadir.World
---@param stops table[]
local function moon(world, stops)
  local planet = world:planet { name = "moon", camera = { mode = "top_down", height = 12 } }
  local body = world:spawn(Moon, { name = "moon ground", position = { 0, 0, -17 } }).body
  body.planet = planet
  world:field { kind = "spherical", volume = nadir.sphere(8), body = body, planet = planet }
  table.insert(stops, { body = body, offset = vec3(3, 0, 0) })
end

---Adds a floor with a loop, and a quarter pipe that leads up a wall. Gravity here is along -Y.
---@param world nadir.World
---@param stops table[]
local function wall_run(world, stops)
  local planet, at = world:planet { name = "wall run" }, vec3(-24, -13.2, 0)
  local function piece(shape, offset, color)
    return world:body {
      type = "static",
      shape = shape,
      position = at + offset,
      color = color,
      planet = planet,
    }
  end
  local floor = piece(nadir.box(24, 1, 60), { 0, -0.5, 20 }, "#8f98a8")
  piece(nadir.quarter_pipe { radius = 5, width = 8 }, { -8, 0, 20 }, "#f2c230")
  piece(nadir.box(8, 12, 0.3), { -8, 11, 14.85 }, "#f2c230")
  piece(nadir.loop { radius = 5, width = 4, segments = 128 }, { 3, 0, 30 }, "#e5432e")
  world:field {
    kind = "uniform",
    volume = nadir.box(26, 22, 62),
    position = at + { 0, 10, 20 },
    planet = planet,
  }
  table.insert(stops, { body = floor, offset = vec3(-8, 0.5, 20) })
end

---Adds a sun with rocks in circular orbits, in a field that weakens with the square of distance.
---@param world nadir.World
local function sun(world)
  local at = vec3(14, 46, -34)
  world:body { type = "static", shape = nadir.sphere(4), position = at, color = "#ffd966" }
  world:field { kind = "spherical", volume = nadir.sphere(16), position = at, falloff_radius = 4 }
  for i = 1, 5 do
    local radius, turn = 5 + 1.6 * i, quat.axis_angle(UP, 2.4 * i)
    world:body {
      shape = nadir.box(0.8, 0.8, 0.8),
      position = at + turn * { radius, 0, 0 },
      -- A circular orbit's speed is sqrt(g r), and here g = 9.81 (4 / r)^2.
      velocity = turn * { 0, 0, -4 * math.sqrt(9.81 / radius) },
    }
  end
end

---@param world nadir.World
---@param state table
function level.build(world, state)
  state.stops = {} -- The places that "travel" visits. Each is a body, and an offset in its space.
  for _, planet in ipairs(PLANETS) do
    local _, body = require("planets." .. planet[1])(world, {
      name = planet.name or planet[1],
      position = planet.position,
      rotation = planet.rotation,
      color = planet.color,
      camera = planet.camera,
    })
    local offset = body.rotation:inverse() * { planet.aside or 0, planet.top, 0 }
    table.insert(state.stops, { body = body, offset = offset })
  end
  moon(world, state.stops)
  wall_run(world, state.stops)
  sun(world)

  state.player = world:spawn("characters.player", {
    name = "player",
    position = START,
    visual = nadir.load_model("characters/hero.glb", { tint = "suit" }),
    color = "#e5432e",
    stick_to_surface = true,
    player = true,
    metrics = { jump_height = nadir.tune("jump_height", 1.5, { min = 0.5, max = 4 }) },
  })
  add_commands(state.player, START)
  sound_effects.add(world)
  -- These survive a reload: the index of the current stop, the player's respawn points, and
  -- whether the fields are drawn.
  state.stop, state.havens, state.gizmos =
    state.stop or 1, state.havens or {}, state.gizmos or false
  respawn(world, state.player --[[@as nadir.Character]], state.havens)
end

---@param state table
---@param input nadir.Input
function level.step(_, state, _, input)
  state.gizmos = state.gizmos ~= input:pressed "gizmos"
  if input:pressed "travel" then
    state.stop = (state.stop - 1 + input:value "travel") % #state.stops + 1
    local player, stop = state.player, state.stops[state.stop]
    local position = stop.body:to_world(stop.offset)
    local outward = vec3(position - stop.body.position):normalized()
    local gravity = player.world:gravity_at(position + outward / 2)
    player.rotation = quat.between(UP, gravity:normalized { 0, -1, 0 } * -1)
    player.position, player.velocity = position + player.up * 0.3, { 0, 0, 0 }
  end
end

---@param world nadir.World
---@param state table
---@param draw nadir.Draw
function level.draw(world, state, draw)
  local planet = state.player.planet
  draw:text(planet and (planet.name or "the sun") or "lost in space")
  draw:text "W A S D: move    Click: look    Space: jump    Shift: sprint    F: fly"
  draw:text "G: show this planet's fields    Q E: previous, next planet"
  for _, field in ipairs(state.gizmos and world:fields() or {}) do
    if (field.planet or field) == planet then
      gizmo(draw, field)
    end
  end
end

return level
