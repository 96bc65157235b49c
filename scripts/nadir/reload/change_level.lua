-- Replaces a play's level between two ticks. The new level starts as it would in a new play: with
-- its own world, modules, globals and random numbers. If it fails to load or build, the play is
-- left exactly as it was.

local ModuleSwap = require "nadir.reload.swap_modules"
local build = require "nadir.level.build"
local carry_state = require "nadir.reload.carry_state"
local checkpoint = require "nadir.reload.checkpoint"
local input = require "nadir.input.input"
local native = require "nadir.native"
local project = require "nadir.loader.project"
local shipped = require "nadir.loader.shipped"

---What is remembered of a level that a play has left, so that the play can be saved as a scenario.
---@class nadir.internal.LeftLevel
---@field rate number
---@field seed integer
---@field tunables table<string|false, nadir.internal.Tunable>

---A user's level searches its own folders, and then those of the level that the play began with.
---@param play nadir.internal.Play
---@param source string|table
---@param modules nadir.internal.ModuleSet the new level's
local function set_folders(play, source, modules)
  if type(source) ~= "string" or source == play.source then
    return
  elseif shipped.name_of(source) then
    modules.folders = project.search_folders(source)
  else
    local own = project.folders_of(source)
    modules.folders = table.move(play.first_folders, 1, #play.first_folders, #own + 1, own)
  end
  modules.entry = source
end

---Gives the play its new state, and a second copy for a restart to begin with.
---@param play nadir.internal.Play
---@param state table
---@return boolean holds_code whether the state refers to code of the old level
local function replace_state(play, state)
  local modules, excluded = play.modules, checkpoint.excluded(play)
  local function is_code(value)
    return modules.exports.has[value] or excluded[value] or value == modules.globals
  end
  local copy, holds_code = carry_state(state, is_code)
  play.state, play.start_state = copy, (carry_state(copy, is_code))
  return holds_code
end

---@param play nadir.internal.Play
---@param request nadir.internal.FlowRequest
---@param modules nadir.internal.ModuleSet an empty set for the new level
---@return boolean ok
---@return any message
local function start_level(play, request, modules)
  local source = request.source --[[@as string|table]]
  native.set_world_status(play.world, "destroyed")
  -- As in a reload, what the state holds of the old modules is replaced by the new versions.
  local swap = replace_state(play, request.state) and ModuleSwap.new(play, play.modules)
  set_folders(play, source, modules)
  play.source, play.declared, play.request = source, {}, nil
  play.clear_globals(play)

  local steps = {}
  function steps.loaded(_, options)
    play.create_world(play, options)
    return swap and swap:apply()
  end
  function steps.built()
    return swap and swap:finish()
  end
  return build(play, modules, steps)
end

---Raises if the level fails.
---@param play nadir.internal.Play
---@param request nadir.internal.FlowRequest
---@param edits table<string, string|false>? by default, those that the play has
---@param overrides nadir.internal.Overrides? by default, those that the play has
return function(play, request, edits, overrides)
  local saved, modules = checkpoint.save(play), play.modules:successor(edits, overrides)
  local world = play.world
  play.left_levels[play.source] =
    { rate = world.rate, seed = world.seed, tunables = play.modules.tunables }
  local started, ok, message = pcall(start_level, play, request, modules)
  if started and ok then
    play.level_changes = play.level_changes + 1
    input.start_level(play.input)
  else
    checkpoint.restore(play, saved)
  end
  checkpoint.free(saved)
  if not started then
    error(ok, 0)
  elseif not ok then
    local can_prefix = request.where and type(message) == "string"
    error(can_prefix and ("%s: %s"):format(request.where, message) or message, 0)
  end
end
