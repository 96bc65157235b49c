-- A checkpoint is a play between two ticks: its world, all that its scripts keep, and their code.
-- A rewind, the ghost, and the undoing of a failed reload or tick all restore one.

local environment = require "nadir.loader.environment"
local events = require "nadir.sim.events"
local input = require "nadir.input.input"
local instances = require "nadir.sim.instances"
local native = require "nadir.native"

---@class nadir.internal.Checkpoint
---@field snapshot nadir.Snapshot the world
---@field capture table a copy of all that scripts can reach; see `native.capture_state`
---@field play nadir.internal.Play only those fields of the play that PLAY_FIELDS lists
---@field bytes integer memory that it does not share with the earlier checkpoint
---@field inexact boolean whether the scripts hold a coroutine, which cannot be restored

local checkpoint = {}

-- The fields of a play that a tick, a reload or a change of level can replace.
local PLAY_FIELDS = {
  "world",
  "state",
  "start_state",
  "source",
  "level",
  "modules",
  "declared",
  "camera",
  "camera_blend",
  "random",
  "tick",
  "time",
  "request",
  "level_changes",
  "has_quit",
}

-- A checkpoint keeps its world alive after the play has left it. With its scratch memory, a world
-- takes about this many times the size of its snapshot, and this many bytes more.
local WORLD_SIZE_FACTOR, EMPTY_WORLD_BYTES = 3, 65536

---What scripts can reach but a checkpoint must leave alone, since it is the library's or the
---host's.
---@param play nadir.internal.Play
---@return table<any, true>
function checkpoint.excluded(play)
  local modules = play.modules
  local excluded =
    { [play] = true, [play.input] = true, [modules.originals] = true, [modules.files] = true }
  for _, loaded in ipairs { package.loaded, environment.libraries } do
    for _, module in native.unordered_next, loaded do
      excluded[module] = module ~= environment.globals or nil
    end
  end
  return excluded
end

---The roots of all that scripts keep from one build to the next.
---@param play nadir.internal.Play
---@return table roots
function checkpoint.script_roots(play)
  local world = play.world
  return {
    world,
    play.state,
    play.start_state,
    play.request or false,
    instances.records(world),
    native.world_storage(world),
    play.modules.globals,
  }
end

---@param play nadir.internal.Play
---@param earlier nadir.internal.Checkpoint? whatever has not changed since is shared with this
---@return nadir.internal.Checkpoint
function checkpoint.save(play, earlier)
  if play.on_activate then
    play:on_activate()
  end
  local roots = { checkpoint.script_roots(play), play.modules, play.level, play.input.set_by_level }
  local capture, bytes, inexact =
    native.capture_state(roots, checkpoint.excluded(play), earlier and earlier.capture or {})
  local snapshot, fields = play.world:snapshot(), {}
  for _, name in ipairs(PLAY_FIELDS) do
    fields[name] = play[name]
  end
  if earlier and earlier.play.world ~= play.world then
    bytes = bytes + WORLD_SIZE_FACTOR * native.snapshot_size(earlier.snapshot) + EMPTY_WORLD_BYTES
  end
  return {
    snapshot = snapshot,
    capture = capture,
    play = fields,
    bytes = bytes + native.snapshot_size(snapshot),
    inexact = inexact,
  }
end

---Tables and functions are restored in place, so every reference to them stays valid. If the play
---has changed level since, its present world is destroyed and the checkpoint's comes back.
---@param play nadir.internal.Play
---@param saved nadir.internal.Checkpoint
function checkpoint.restore(play, saved)
  if play.on_activate then
    play:on_activate()
  end
  local world = saved.play.world
  if world ~= play.world then
    native.set_world_status(play.world, "destroyed")
  end
  native.set_world_status(world, saved.play.has_quit and "stopped" or "running")
  world:restore(saved.snapshot)
  native.restore_state(saved.capture)
  events.listen(world)
  for _, name in ipairs(PLAY_FIELDS) do
    play[name] = saved.play[name]
  end
  input.bind(play.input, play.level.bindings, play.level.dead_zone)
end

---Frees the snapshot's memory now, since Lua's collector does not know how large it is.
---@param saved nadir.internal.Checkpoint?
function checkpoint.free(saved)
  if saved then
    native.free_snapshot(saved.snapshot)
  end
end

return checkpoint
