-- Lists what scripts have made in a world.

local scheduler = require "nadir.sim.scheduler"

local things = {}

---Hover rigs are left out, and a character or an instance is there as its body.
---@param world nadir.World
---@return any[] things those of each type together, oldest first
function things.list(world)
  local all = {}
  for _, list in ipairs {
    world:bodies(),
    world:joints(),
    world:planets(),
    world:fields(),
    world:thrusters(),
    scheduler.jobs(world),
  } do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

return things
