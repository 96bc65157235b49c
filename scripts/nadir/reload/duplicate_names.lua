-- Says so when a reload leaves two things with one name. `world:find` gives only the older, and the
-- usual cause is a mistake: a copied line, or a thing from play that `build` now makes too.

local component_kinds = require "nadir.sim.component_kinds"
local native = require "nadir.native"
local output = require "nadir.util.output"
local things = require "nadir.sim.things"

local duplicate_names = {}

---@param thing any
---@return string? label such as `body "door"`; nil if its name need not be unique
local function label_of(thing)
  local kind = native.type(thing)
  local is_on_body = component_kinds[kind] and component_kinds[kind].field
  return thing.name and not is_on_body and ("the %s '%s'"):format(kind, thing.name) or nil
end

---@param world nadir.World
---@return table<string, integer> counts how many things have each type and name
function duplicate_names.count(world)
  local counts = {}
  for _, thing in ipairs(things.list(world)) do
    local label = label_of(thing)
    if label then
      counts[label] = (counts[label] or 0) + 1
    end
  end
  return counts
end

---A name that only `build` shares out, or only play, is taken to be meant if it was shared before.
---@param play nadir.internal.Play
---@param before table<string, integer> from `count`, before the reload
function duplicate_names.report(play, before)
  local declared, reported = {}, {}
  for _, entry in ipairs(play.declared) do
    local label = entry.object.valid and label_of(entry.object)
    if label then
      declared[label] = (declared[label] or 0) + 1
    end
  end
  for label, count in pairs(duplicate_names.count(play.world)) do
    local from_build = declared[label] or 0
    local is_mixed = from_build > 0 and from_build < count
    if count > 1 and (is_mixed or (before[label] or 0) < 2) then
      reported[label] = true
      if not (output.muted or play.duplicate_names and play.duplicate_names[label]) then
        local format = "the reload leaves %d things of one name: %s (%d from build, %d from play). "
          .. "world:find gives the oldest. Rename one, or restart the level"
        output.say(format, count, label, from_build, count - from_build)
      end
    end
  end
  play.duplicate_names = reported
end

return duplicate_names
