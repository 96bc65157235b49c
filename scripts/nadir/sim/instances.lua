-- The things in a world that have a `step` function: vehicles, scripted characters and platforms.
-- They step in the order that they were made.

local input = require "nadir.input.input"
local native = require "nadir.native"

---What the library keeps beside an instance.
---@class nadir.internal.InstanceRecord
---@field kind "vehicle"|"character"|"platform"|"follower"
---@field instance any has a `body`, and may have `step(self, dt, input)`
---@field declaration userdata? the fields that its body was last made from

---The record of a vehicle or a character.
---@class nadir.internal.ClassRecord: nadir.internal.InstanceRecord
---@field own_fields table holds the fields that scripts set on the instance
---@field class table
---@field options table as given to `spawn`
---@field settings table? the class's and the options' settings, merged, as last applied
---@field made table<string, table<any, nadir.internal.Made>> a vehicle's, by field and key
---@field published table<string, true> the fields of a vehicle that hold what it has made
---@field controls nadir.internal.Controls a vehicle's
---@field seats table<any, nadir.internal.Seat>?
---@field driver_seat nadir.internal.Seat?
---@field own_player any[]? holds a vehicle's own `player`, while it has its driver's
---@field was_steered boolean? whether the player's input drove it in the last tick

local instances = {}

---The world holds the list, so that a snapshot brings destroyed instances back. A restore replaces
---the list: do not keep it.
---@type fun(world: nadir.World): nadir.internal.InstanceRecord[]
instances.records = native.instances

---Destroys what is left of an instance: its body, and a vehicle's parts.
---@param record nadir.internal.InstanceRecord
function instances.destroy(record)
  local made = (record --[[@as nadir.internal.ClassRecord]]).made
  if record.instance.body.valid then
    record.instance.body:destroy()
  end
  for _, part in pairs(made and made.parts or {}) do
    if part.object.valid then
      part.object:destroy()
    end
  end
end

---@param records nadir.internal.InstanceRecord[]
local function drop_destroyed(records)
  local kept = 0
  for i = 1, #records do
    local record = records[i]
    records[i] = nil
    if record.instance.body.valid then
      kept = kept + 1
      records[kept] = record
    else
      instances.destroy(record)
    end
  end
end

---Runs each instance's `step`, oldest first, and drops the records of destroyed instances.
---A player's instance is given that player's input.
---@param world nadir.World
---@param play_input nadir.internal.Input
function instances.step(world, play_input)
  local records, dt, any_destroyed = native.instances(world), world.dt, false
  for i = 1, #records do
    local instance = records[i].instance
    local valid = instance.body.valid
    local step = valid and instance.step
    any_destroyed = any_destroyed or not valid
    if step then
      local player = instance.player
      step(instance, dt, player and input.of_player(play_input, player) or play_input)
    end
  end
  if any_destroyed then
    drop_destroyed(records)
  end
end

---Runs each instance's `after_step`, oldest first.
---@param world nadir.World
function instances.after_step(world)
  local records, dt = native.instances(world), world.dt
  for i = 1, #records do
    local instance = records[i].instance
    local after_step = instance.after_step
    if after_step and type(after_step) == "function" and instance.body.valid then
      after_step(instance, dt)
    end
  end
end

---@param world nadir.World
---@param record nadir.internal.InstanceRecord
function instances.add(world, record)
  table.insert(native.instances(world), record)
end

---@param world nadir.World
---@return table<any, nadir.internal.InstanceRecord> records
function instances.by_instance(world)
  local records = {}
  for _, record in ipairs(native.instances(world)) do
    records[record.instance] = record
  end
  return records
end

return instances
