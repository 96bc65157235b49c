-- Loads a play's scripts into a module set, and runs the level's `build`.

local check = require "nadir.util.check"
local declarations = require "nadir.sim.declarations"
local enter = require "nadir.level.enter"
local input = require "nadir.input.input"
local level = require "nadir.level.level"
local native = require "nadir.native"

---What differs between the first build and a later one.
---@class nadir.internal.BuildSteps
---@field loaded fun(play: nadir.internal.Play, options: table) gets the world's options
---@field built fun(play: nadir.internal.Play)? runs after `build`

---Random numbers start from the seed each time, so an unchanged script declares the same things.
---@param play nadir.internal.Play
---@param steps nadir.internal.BuildSteps
local function load_and_build(play, steps)
  native.swap_random(play.world_options.seed or native.get_defaults())
  local loaded = level.load(play.modules, play.source)
  steps.loaded(play, check.merge(loaded.script.world, play.world_options))
  play.level = loaded
  input.bind(play.input, loaded.bindings, loaded.dead_zone)

  native.swap_random(play.world.seed)
  play.declared = declarations.run(play.world, play.declared, function()
    loaded.script.build(play.world, play.state)
  end)
  play.modules.exports:add_globals(play.modules.globals, false)
  if steps.built then
    steps.built(play)
  end
end

---@param play nadir.internal.Play
---@param modules nadir.internal.ModuleSet
---@param steps nadir.internal.BuildSteps
---@return boolean ok
---@return any message
return function(play, modules, steps)
  play.modules, play.last_loaded, modules.play = modules, modules, play
  play.building, modules.building = true, true
  local ok, message = pcall(enter, play, load_and_build, steps)
  play.building, modules.building = false, false
  native.set_rebuilding(nil)
  if play.world and play.world.valid then
    declarations.close(play.world)
  end
  return ok, message
end
