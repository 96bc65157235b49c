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
---@field parts table<any, { part: any, declaration: userdata }>? its thrusters and hover rig
---@field was_steered boolean? whether the player's input drove it in the last tick

local instances = {}

---The world holds the list, so that a snapshot brings destroyed instances back. A restore replaces
---the list: do not keep it.
---@type fun(world: nadir.World): nadir.internal.InstanceRecord[]
instances.records = native.instances

---@param records nadir.internal.InstanceRecord[]
local function drop_destroyed(records)
  local kept = 0
  for i = 1, #records do
    local record = records[i]
    records[i] = nil
    if record.instance.body.valid then
      kept = kept + 1
      records[kept] = record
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

---Passes each player's input to that player's vehicles. While a player does nothing, whatever a
---script gave to `drive` stays in force.
---@param world nadir.World
---@param play_input nadir.internal.Input
function instances.steer(world, play_input)
  local records = native.instances(world)
  for i = 1, #records do
    local record = records[i] --[[@as nadir.internal.ClassRecord]]
    local instance = record.instance
    if record.kind == "vehicle" and instance.player and instance.body.valid then
      local own = input.of_player(play_input, instance.player)
      local throttle, steer = own:value "throttle", own:value "steer"
      local brake, boost = own:value "brake", own:value "boost"
      local is_steered = throttle ~= 0 or steer ~= 0 or brake ~= 0 or boost ~= 0
      if is_steered or record.was_steered then
        instance:drive { throttle = throttle, steer = steer, brake = brake, boost = boost }
      end
      record.was_steered = is_steered
    end
  end
end

return instances
