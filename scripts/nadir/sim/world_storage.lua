-- Lets a module keep private state for each world.
--
-- The state lives in the world, so it is collected with the world, and a checkpoint saves it.

local native = require "nadir.native"

local world_storage = {}

---Makes a getter for one piece of state. Only code that holds the getter can reach that state.
---Do not keep what it gives across a restore, which may go back to before the state was made.
---@generic State
---@param create fun(): State makes a world's state on first use
---@return fun(world: nadir.World): State
function world_storage.slot(create)
  local function get(world)
    local storage = native.world_storage(world)
    local state = storage[get]
    if state == nil then
      state = create()
      storage[get] = state
    end
    return state
  end
  return get
end

return world_storage
