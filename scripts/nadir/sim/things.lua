-- Lists what scripts have made in a world.

local component_kinds = require "nadir.sim.component_kinds"
local scheduler = require "nadir.sim.scheduler"

local things = {}

---Hover rigs are left out, and a character or an instance is there as its body.
---@param world nadir.World
---@return any[] things those of each type together, oldest first
function things.list(world)
  local all = {}
  local function append(list)
    table.move(list, 1, #list, #all + 1, all)
  end
  append(world:bodies())
  append(world:joints())
  for _, kind in ipairs(component_kinds) do
    append(kind.list and world[kind.list](world) or {})
  end
  append(scheduler.jobs(world))
  return all
end

return things
