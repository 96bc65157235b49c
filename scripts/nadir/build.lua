-- Loads a play's scripts into a set of modules, and runs the level's `build`.

local check = require "nadir.check"
local declarations = require "nadir.declarations"
local enter = require "nadir.enter"
local input = require "nadir.input"
local level = require "nadir.level"
local native = require "nadir.native"

---What differs between the first build and a later one.
---@class nadir.internal.BuildSteps
---@field loaded fun(play: nadir.internal.Play, options: table) is given those of the world
---@field built fun(play: nadir.internal.Play)?

---Random numbers start from the seed each time, so an unchanged script asks for the same things.
---@param play nadir.internal.Play
---@param steps nadir.internal.BuildSteps
local function load_and_build(play, steps)
  native.swap_random(play.overrides.seed or native.defaults())
  local loaded = level.load(play.modules, play.source)
  steps.loaded(play, check.merge(loaded.script.world, play.overrides))
  play.level = loaded
  input.bind(play.input, loaded.bindings, loaded.dead_zone)

  native.swap_random(play.world.seed)
  play.declared = declarations.run(play.world, play.declared, function()
    loaded.script.build(play.world, play.state)
  end)
  if steps.built then
    steps.built(play)
  end
end

---@param play nadir.internal.Play
---@param set nadir.internal.ModuleSet
---@param steps nadir.internal.BuildSteps
---@return boolean ok
---@return any message
return function(play, set, steps)
  play.modules, play.attempt, play.building, set.building = set, set, true, true
  local ok, message = pcall(enter, play, load_and_build, steps)
  play.building, set.building = false, false
  native.rebuilding(nil)
  if play.world then
    declarations.close(play.world)
  end
  return ok, message
end
