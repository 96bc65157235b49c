-- A checkpoint is a play between two ticks: its world, all that its scripts keep, and their code.
-- A rewind, the ghost, and the undoing of a failed reload or tick all restore one.

local driver = require "nadir.sim.driver"
local environment = require "nadir.loader.environment"
local events = require "nadir.sim.events"
local input = require "nadir.input.input"
local library_fields = require "nadir.reload.library_fields"
local native = require "nadir.native"

---@class nadir.internal.Checkpoint
---@field snapshots table<nadir.World, nadir.Snapshot> of the play's world, and any of its scripts'
---@field capture nadir.internal.Capture a copy of all that scripts can reach
---@field library_fields nadir.internal.LibraryFields
---@field play nadir.internal.Play only those fields of the play that PLAY_FIELDS lists
---@field bytes integer the memory of its snapshots and copies
---@field kept_bytes integer the memory of the play that it keeps alive, such as shapes and tables
---@field shared_bytes integer how much of those two the earlier checkpoint has too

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

---What scripts can reach but a checkpoint must leave alone, since it belongs to the library, the
---host or another play.
---@param play nadir.internal.Play
---@return table<any, true>
function checkpoint.excluded(play)
  local modules = play.modules
  local excluded = { [play] = true, [modules.originals] = true, [modules.files] = true }
  for _, player in ipairs(play.input.players) do
    excluded[player] = true
  end
  for _, loaded in ipairs { package.loaded, environment.libraries } do
    for _, module in native.unordered_next, loaded do
      excluded[module] = module ~= environment.globals or nil
    end
  end
  for world in native.unordered_next, driver.worlds do
    excluded[world] = world ~= play.world or nil
  end
  return excluded
end

---The roots of all that scripts keep from one build to the next.
---@param play nadir.internal.Play
---@return table roots
function checkpoint.script_roots(play)
  return { play.world, play.state, play.start_state, play.request or false, play.modules.globals }
end

---@param saved nadir.internal.Checkpoint
---@param world nadir.World
---@param earlier nadir.internal.Checkpoint?
local function add_snapshot(saved, world, earlier)
  saved.snapshots[world] = world:snapshot()
  local bytes = native.snapshot_size(saved.snapshots[world])
  local world_bytes = WORLD_SIZE_FACTOR * bytes + EMPTY_WORLD_BYTES
  saved.bytes, saved.kept_bytes = saved.bytes + bytes, saved.kept_bytes + world_bytes
  if earlier and earlier.snapshots[world] then
    saved.shared_bytes = saved.shared_bytes + world_bytes
  end
end

---@param play nadir.internal.Play
---@param earlier nadir.internal.Checkpoint? whatever has not changed since is shared with this
---@return nadir.internal.Checkpoint
function checkpoint.save(play, earlier)
  if play.on_activate then
    play:on_activate()
  end
  local added = library_fields.save()
  local roots =
    { checkpoint.script_roots(play), play.modules, play.level, play.input.set_by_level, added }
  local capture =
    native.capture_state(roots, checkpoint.excluded(play), earlier and earlier.capture)
  local saved = {
    snapshots = {},
    capture = capture,
    library_fields = added,
    play = {},
    bytes = capture.copy_bytes,
    kept_bytes = capture.kept_bytes,
    shared_bytes = capture.shared_bytes,
  }
  for _, name in ipairs(PLAY_FIELDS) do
    saved.play[name] = play[name]
  end
  add_snapshot(saved, play.world, earlier)
  for _, world in ipairs(capture.worlds) do
    if world ~= play.world then
      add_snapshot(saved, world, earlier)
    end
  end
  return saved
end

---Tables and functions are restored in place, so every reference to them stays valid. If the play
---has changed level since, its present world is destroyed and the checkpoint's comes back.
---@param play nadir.internal.Play
---@param saved nadir.internal.Checkpoint
function checkpoint.restore(play, saved)
  if play.on_activate then
    play:on_activate()
  end
  if saved.play.world ~= play.world then
    native.set_world_status(play.world, "destroyed")
  end
  for world, snapshot in native.unordered_next, saved.snapshots do
    local has_quit = world == saved.play.world and saved.play.has_quit
    native.set_world_status(world, has_quit and "stopped" or "running")
    world:restore(snapshot)
  end
  native.restore_state(saved.capture)
  library_fields.restore(saved.library_fields)
  for world in native.unordered_next, saved.snapshots do
    events.listen(world)
  end
  for _, name in ipairs(PLAY_FIELDS) do
    play[name] = saved.play[name]
  end
  input.bind(play.input, play.level.bindings, play.level.dead_zone)
end

---Frees the snapshots' memory now, since Lua's collector does not know how large they are.
---@param saved nadir.internal.Checkpoint?
function checkpoint.free(saved)
  for _, snapshot in native.unordered_next, saved and saved.snapshots or {} do
    native.free_snapshot(snapshot)
  end
end

return checkpoint
