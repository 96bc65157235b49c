-- Runs a play's scripts afresh against its live world. It is all or nothing.

local Renewal = require "nadir.live.renewal"
local build = require "nadir.build"
local check = require "nadir.check"
local commands = require "nadir.commands"
local core = require "nadir.core"
local fleet = require "nadir.fleet"
local mend = require "nadir.live.mending"
local moment = require "nadir.live.moment"
local native = require "nadir.native"
local tuning = require "nadir.tuning"

local FIXED = { "rate", "sleep", "seed", "threads", "substeps", "lost_in_space_time" }

---@param play nadir.internal.Play
---@param options table
local function update_world(play, options)
  local before = core.world(check.merge(play.level.script.world, play.overrides))
  local after = core.world(options)
  for _, name in ipairs(FIXED) do
    if before[name] ~= after[name] then
      check.fail(
        "level",
        "world.%s is fixed once a level is playing: start it again to change that",
        name
      )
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
---@param edits table<string, string|false>?
---@param overrides nadir.internal.Overrides?
return function(play, edits, overrides)
  local saved, old, classes = moment.save(play), play.modules, {}
  local renewal = Renewal.new(play, old)
  for _, record in ipairs(native.vehicles(play.world)) do
    classes[record] = record.class
  end
  local steps = {}
  function steps.loaded(_, options)
    update_world(play, options)
    renewal:apply()
  end
  function steps.built()
    mend(play.state, saved.heap)
    renewal:finish()
    local declared = {}
    for _, entry in ipairs(play.declared) do
      declared[entry.record or entry] = true
    end
    fleet.refit(play.world, classes, declared)
  end

  local random = play.random
  local ok, message = build(play, old:successor(edits, overrides), steps)
  if ok then
    play.random = random
    tuning.inherit(play.modules, old)
    commands.inherit(play.modules, old)
  else
    moment.restore(play, saved)
  end
  moment.free(saved)
  if not ok then
    error(message, 0)
  end
end
