-- A play as it is between two ticks: its world, all that its scripts keep, and their code.

local input = require "nadir.input"
local modules = require "nadir.modules"
local native = require "nadir.native"

---@class nadir.internal.Moment
---@field snapshot nadir.Snapshot
---@field heap table see bindings/lua/heap.c
---@field fields table of the play
---@field bytes integer that it adds to the earlier one
---@field inexact boolean whether the scripts hold a coroutine, which cannot be put back

local moment = {}

---What belongs to the program, though scripts can reach it.
---@param play nadir.internal.Play
---@return table<any, true>
function moment.foreign(play)
  local set = play.modules
  local foreign = { [play] = true, [play.input] = true, [set.originals] = true, [set.files] = true }
  for _, loaded in ipairs { package.loaded, modules.standard } do
    for _, module in native.next, loaded do
      foreign[module] = module ~= modules.globals or nil
    end
  end
  return foreign
end

---What scripts keep from one build to the next.
---@param play nadir.internal.Play
---@return table roots
function moment.kept(play)
  return { play.state, native.vehicles(play.world), native.hooks(play.world), play.modules.globals }
end

---@param play nadir.internal.Play
---@param earlier nadir.internal.Moment? to share with
---@return nadir.internal.Moment
function moment.save(play, earlier)
  local roots = { moment.kept(play), play.modules, play.level, play.input.given }
  local heap, bytes, inexact =
    native.capture(roots, moment.foreign(play), earlier and earlier.heap or {})
  local snapshot = play.world:snapshot()
  return {
    snapshot = snapshot,
    heap = heap,
    fields = { play.level, play.modules, play.declared, play.random },
    bytes = bytes + native.snapshot_size(snapshot),
    inexact = inexact,
  }
end

---@param play nadir.internal.Play
---@param saved nadir.internal.Moment
function moment.restore(play, saved)
  local hooks = native.hooks(play.world)
  local stepped = hooks.stepped
  play.world:restore(saved.snapshot)
  native.reinstate(saved.heap)
  hooks.stepped = stepped
  native.listen(play.world, hooks.handlers ~= nil)
  play.level, play.modules, play.declared, play.random = table.unpack(saved.fields)
  input.bind(play.input, play.level.bindings, play.level.dead_zone)
end

---Gives its memory back now, since the collector does not know how much that is.
---@param saved nadir.internal.Moment?
function moment.free(saved)
  if saved then
    native.free_snapshot(saved.snapshot)
  end
end

return moment
