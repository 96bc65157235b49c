-- Runs a level's `build` against a world that an earlier `build` has already filled.
--
-- Each body or vehicle that `build` asks for is matched with the one it asked for last time: by
-- name, or if it has none, by its kind and its place among the unnamed ones of that kind.

local fleet = require "nadir.fleet"
local native = require "nadir.native"

---@class nadir.internal.Declared
---@field key string
---@field body nadir.Body
---@field declaration userdata? for a plain body
---@field record nadir.internal.VehicleRecord? for a vehicle

local declarations = {}

---@param world nadir.World
---@param previous nadir.internal.Declared[] what the last call returned
---@param build fun()
---@return nadir.internal.Declared[]
function declarations.run(world, previous, build)
  ---@type table<string, nadir.internal.Declared>
  local unmatched = {}
  for _, old in ipairs(previous) do
    unmatched[old.key] = old
  end
  local declared, counts, stand_ins = {}, {}, {}

  ---@return string key
  ---@return nadir.internal.Declared? live what has that key in the world now
  ---@return boolean was_destroyed
  local function match(kind, name)
    local label = kind .. "\0" .. (type(name) == "string" and name or "")
    counts[label] = (counts[label] or 0) + 1
    local key = label .. "\0" .. counts[label]
    local old = unmatched[key]
    unmatched[key] = nil
    return key, old and old.body.valid and old or nil, old ~= nil and not old.body.valid
  end

  -- What play has destroyed stays destroyed. `build` gets a stand-in for it, which goes afterwards.
  local function keep(entry, was_destroyed)
    declared[#declared + 1] = entry
    stand_ins[#stand_ins + 1] = was_destroyed and entry or nil
  end

  local function declare_body(fields)
    local key, live, was_destroyed =
      match(fields.name and "body" or tostring(fields.type or "dynamic"), fields.name)
    local body, declaration =
      native.declare_body(world, fields, live and live.body, live and live.declaration)
    keep({ key = key, body = body, declaration = declaration }, was_destroyed)
    return body
  end

  local hooks = native.hooks(world)

  local function declare_vehicle(_, class, options)
    local key, live, was_destroyed = match("vehicle", options.name)
    local record = live and live.record
    if record then
      fleet.fit(world, record, class, options)
    else
      -- Its `init` does not run again on a reload, so what that makes is not the level's.
      hooks.declare, hooks.declare_vehicle = nil, nil
      record = fleet.add(world, class, options)
      hooks.declare, hooks.declare_vehicle = declare_body, declare_vehicle
    end
    keep({ key = key, body = record.instance.body, record = record }, was_destroyed)
    return record
  end

  hooks.declare, hooks.declare_vehicle = declare_body, declare_vehicle
  build()

  for _, list in ipairs { previous, stand_ins } do
    for _, entry in ipairs(list) do
      if (list == stand_ins or unmatched[entry.key]) and entry.body.valid then
        entry.body:destroy()
      end
    end
  end
  return declared
end

---Ends `run`, however it ended: from now on `world:body` and `world:spawn` only create.
---@param world nadir.World
function declarations.close(world)
  if world.valid then
    local hooks = native.hooks(world)
    hooks.declare, hooks.declare_vehicle = nil, nil
  end
end

return declarations
