-- Loads a play's scripts again, and runs the new `build` against the live world. If anything fails,
-- the play is left exactly as it was.

local ModuleSwap = require "nadir.reload.swap_modules"
local build = require "nadir.level.build"
local check = require "nadir.util.check"
local checkpoint = require "nadir.reload.checkpoint"
local console_commands = require "nadir.level.console_commands"
local core = require "nadir.core"
local duplicate_names = require "nadir.reload.duplicate_names"
local native = require "nadir.native"
local patch_references = require "nadir.reload.patch_references"
local spawn = require "nadir.sim.spawn"
local tunables = require "nadir.tuning.tunables"
local update_jobs = require "nadir.reload.update_jobs"

-- The world's options that cannot change once it exists.
local FIXED = { "rate", "sleep", "seed", "threads", "substeps", "lost_in_space_time" }

---Applies the world options that the edit changed. Two scratch worlds fill in the defaults.
---@param play nadir.internal.Play
---@param options table
local function update_world(play, options)
  local before = core.world(check.merge(play.level.script.world, play.world_options))
  local after = core.world(options)
  for _, name in ipairs(FIXED) do
    if before[name] ~= after[name] then
      local format = "world.%s is fixed once a level is playing: start it again to change that"
      check.fail("level", format, name)
    end
  end
  if before.gravity ~= after.gravity then
    play.world.gravity = after.gravity
  end
  if before.bounds.min ~= after.bounds.min or before.bounds.max ~= after.bounds.max then
    play.world.bounds = after.bounds
  end
end

---@param play nadir.internal.Play
---@param edits table<string, string|false>? by default, those that the play has
---@param overrides nadir.internal.Overrides? by default, those that the play has
return function(play, edits, overrides)
  local saved, old = checkpoint.save(play), play.modules
  local swap, old_classes = ModuleSwap.new(play, old), spawn.list_classes(play.world)
  local old_names, steps = duplicate_names.count(play.world), {}
  function steps.loaded(_, options)
    update_world(play, options)
    swap:apply()
  end
  function steps.built()
    patch_references(play.state, saved.capture)
    swap:finish()
    local declared = {}
    for _, entry in ipairs(play.declared) do
      declared[entry.record or entry] = true
    end
    spawn.update_classes(play.world, old_classes, declared)
    if native.bodies_with_models(play.world)[1] then
      require("nadir.scenery.model").refresh(play.modules, play.world)
    end
    update_jobs(play, old, saved.play.declared)
  end

  local random, modules = play.random, old:successor(edits, overrides)
  modules.earlier_surfaces = old.surfaces
  local ok, message = build(play, modules, steps)
  if ok then
    play.random = random
    tunables.inherit(play.modules, old)
    console_commands.inherit(play.modules, old)
    duplicate_names.report(play, old_names)
  else
    checkpoint.restore(play, saved)
  end
  checkpoint.free(saved)
  if not ok then
    error(message, 0)
  end
end
