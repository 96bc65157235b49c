-- A slalom of gates to drive through in order. The seed decides where they stand.

local nadir = require "nadir"

local level = { title = "Course", camera = "cameras.chase" }

local GATE_COUNT = 6
local SPACING = 30 -- m between gates
local WIDTH = 8 -- m between a gate's posts

---@param world nadir.World
---@param state table
function level.build(world, state)
  world:body { type = "static", shape = nadir.box(600, 1, 600), position = { 0, -0.5, -100 } }
  state.gates, state.passed = {}, state.passed or 0
  local side = math.random() < 0.5 and -1 or 1
  for i = 1, GATE_COUNT do
    side = -side
    state.gates[i] = nadir.vec3(side * (5 + 4 * math.random()), 1, -SPACING * i)
    for _, x in ipairs { -WIDTH / 2, WIDTH / 2 } do
      local position = state.gates[i] + nadir.vec3(x, 0.5, 0)
      world:body {
        type = "static",
        shape = nadir.cylinder(0.2, 3),
        position = position,
        color = "#f2c230",
      }
    end
  end
  state.player = world:spawn("vehicles.hover_car", { position = { 0, 1, 0 }, player = true })
end

---The run is over once the car has passed the last gate, or has missed one.
---@param state table
function level.after_step(_, state)
  local gate, position = state.gates[state.passed + 1], state.player.position
  if not state.is_over and position.z < gate.z then
    local is_through = math.abs(position.x - gate.x) < WIDTH / 2
    state.passed = state.passed + (is_through and 1 or 0)
    state.is_over = not is_through or state.passed == GATE_COUNT
  end
end

---@param state table
---@param draw nadir.Draw
function level.draw(_, state, draw)
  draw:text(("Gates: %d of %d"):format(state.passed, GATE_COUNT))
end

return level
