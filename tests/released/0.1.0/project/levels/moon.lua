-- An astronaut on a small moon with half the Earth's gravity, and a satellite in orbit.

local gizmo = require "planets.gizmo"
local nadir = require "nadir"
local probe_view = require "characters.probe_view"
local respawn = require "planets.respawn"
local sphere = require "planets.sphere"

local STRENGTH, ORBIT = 9.81 / 2, 20

local level =
  { camera = "orbit", sky = "stars", world = { gravity = { 0, 0, 0 }, lost_in_space_time = 1 } }

function level.build(world, state)
  local camera = { mode = "top_down", height = 9, blend_time = 0.2 }
  state.moon =
    sphere(world, { name = "moon", radius = 10, reach = 15, strength = STRENGTH, camera = camera })
  state.player = world:spawn("characters.astronaut", { position = { 0, 10, 0 }, player = true })
  -- A circular orbit has v^2 / r = g.
  world:body {
    name = "satellite",
    shape = nadir.sphere(0.3),
    position = { ORBIT, 0, 0 },
    velocity = { 0, 0, math.sqrt(STRENGTH * ORBIT) },
  }
  state.memory = state.memory or {}
  respawn(world, state.player, state.memory)
end

function level.draw(world, state, draw)
  probe_view(draw, state.player)
  if nadir.tune("show_field", false) then
    gizmo(draw, world:fields()[1], "#58b7ff")
  end
end

return level
