-- A level being played: its world, state, input and camera. A window, a headless run and a
-- scenario's `t.load` all go through this, so they behave alike.

local camera = require "nadir.camera"
local check = require "nadir.check"
local checkpoint = require "nadir.checkpoint"
local core = require "nadir.core"
local declarations = require "nadir.declarations"
local director = require "nadir.director"
local drop_shadow = require "nadir.drop_shadow"
local fleet = require "nadir.fleet"
local host = require "nadir.host"
local input = require "nadir.input"
local level = require "nadir.level"
local modules = require "nadir.modules"
local native = require "nadir.native"
local plots = require "nadir.plots"

---@class nadir.internal.Play: nadir.Play
---@field input nadir.internal.Input
---@field director nadir.internal.Director
---@field source string|table
---@field overrides table world options that win over the level's
---@field level nadir.internal.LoadedLevel
---@field modules nadir.internal.ModuleSet that the running code came from
---@field attempt nadir.internal.ModuleSet that was loaded last, whether or not that worked
---@field declared nadir.internal.Declared[]
---@field random integer the state of its own math.random, while other code runs
---@field entered boolean whether its scripts are running
---@field building boolean
---@field shadow nadir.internal.DropShadow? in the last frame that was drawn
local Play = {}
Play.__index = Play
Play.__name = "play"

local play = {}

local PERISHABLE = { body = true, vehicle = true, character = true }

---Runs the play's scripts: under the time limit, with its modules and its random numbers.
---@param self nadir.internal.Play
---@param fn fun(self: nadir.internal.Play, ...: any)
---@param ... any
local function enter(self, fn, ...)
  if self.entered then
    return fn(self, ...)
  end
  local outer_modules, outer_random = modules.current, native.swap_random(self.random)
  modules.current, self.entered = self.modules, true
  local ok, message = pcall(host.guard, fn, self, ...)
  modules.current, self.entered = outer_modules, false
  self.random = native.swap_random(outer_random)
  if not ok then
    error(message, 0)
  end
end

---@param self nadir.internal.Play
local function tick(self)
  local world, step = self.world, self.level.script.step
  fleet.steer(world, self.input)
  if step and not self.building then
    step(world, self.state, world.dt, self.input)
  end
  fleet.step(world, self.input)
  input.finish(self.input, false)
end

---@param fn function
---@param ... any
local function call(_, fn, ...)
  fn(...)
end

---@param self nadir.internal.Play
---@param options table
local function make_world(self, options)
  self.world = core.world(options)
  self.camera = camera.new(self.world)
  self.director = director.new(self.camera)
  local hooks = native.hooks(self.world)
  function hooks.tick()
    enter(self, tick)
  end
  function hooks.enter(fn, ...)
    enter(self, call, fn, ...)
  end
end

---@param self nadir.internal.Play
---@param options table
local function update_world(self, options)
  local before = core.world(check.merge(self.level.script.world, self.overrides))
  local after = core.world(options)
  for _, name in ipairs { "rate", "sleep", "seed", "threads", "substeps", "lost_in_space_time" } do
    if before[name] ~= after[name] then
      check.fail(
        "level",
        "world.%s is fixed once a level is playing: start it again to change that",
        name
      )
    end
  end
  if before.gravity ~= after.gravity then
    self.world.gravity = after.gravity
  end
end

---Loads the scripts afresh and runs `build`. Random numbers start from the seed each time, so an
---unchanged script asks for the same things.
---@param self nadir.internal.Play
local function load_and_build(self)
  native.swap_random(self.overrides.seed or native.seed)
  local loaded = level.load(self.modules, self.source)
  local apply_options = self.world and update_world or make_world
  apply_options(self, check.merge(loaded.script.world, self.overrides))
  self.level, self.input.bindings, self.input.dead_zone = loaded, loaded.bindings, loaded.dead_zone

  native.swap_random(self.world.seed)
  self.declared = declarations.run(self.world, self.declared, function()
    loaded.script.build(self.world, self.state)
  end)
  fleet.refit(self.world, self.modules)
end

---@param self nadir.internal.Play
---@return boolean ok
---@return any message
local function build(self)
  -- A level that is a table belongs to the script that made it, and finds modules as that does.
  self.modules = modules.new(type(self.source) == "string" and self.source --[[@as string]] or nil)
  self.modules.folders = type(self.source) == "table"
      and modules.current
      and modules.current.folders
    or self.modules.folders
  self.attempt, self.building = self.modules, true
  local ok, message = pcall(enter, self, load_and_build)
  self.building = false
  if self.world then
    declarations.close(self.world)
  end
  return ok, message
end

---@param source string|table a level's path, or the level itself
---@param overrides table?
---@return nadir.internal.Play
function play.start(source, overrides)
  local fields = {
    source = source,
    overrides = overrides or {},
    state = {},
    input = input.new(),
    declared = {},
    random = 0,
  }
  local self = setmetatable(fields, Play) --[[@as nadir.internal.Play]]
  local ok, message = build(self)
  if not ok then
    error(message, 0)
  end
  return self
end

---@param self any
---@param where string
local function check_call(self, where)
  if getmetatable(self) ~= Play then
    check.fail(where, "must be called on a play, with a colon (play:%s(...))", where)
  end
end

Play.run = native.entry(function(self, ...)
  check_call(self, "run")
  self.world:run(...)
end)

-- All or nothing: on an error the world, `state` and the code go back to what they were.
Play.reload = native.entry(function(self)
  check_call(self, "reload")
  if self.entered or native.is_observing() then
    check.fail("reload", "cannot be called while the level's own code is running")
  end
  local world = self.world
  local snapshot, restore_tables =
    world:snapshot(), checkpoint { self.state, native.vehicles(world), native.hooks(world) }
  local bodies, names = world:bodies(), {}
  for i, body in ipairs(bodies) do
    names[i] = body.name
  end
  local old = { self.level, self.modules, self.declared, self.random }

  local ok, message = build(self)
  self.random = old[4]
  if not ok then
    self.level, self.modules, self.declared = table.unpack(old)
    self.input.bindings, self.input.dead_zone = self.level.bindings, self.level.dead_zone
    world:restore(snapshot)
    restore_tables()
    for i, body in ipairs(bodies) do
      if body.name ~= names[i] then
        body.name = names[i]
      end
    end
    error(message, 0)
  end
end)

---@param self nadir.internal.Play
---@param dt number
local function update_camera(self, dt)
  local target = self.state.player
  if target and type(target) ~= "table" and type(target) ~= "userdata" then
    check.fail("state.player", "must be a body, a vehicle or a character, got a %s", type(target))
  end
  local is_gone = PERISHABLE[native.type(target)] and not target.valid
  self.director:update(self.level.camera, not is_gone and target or nil, dt, self.input)
  self.input.last_view = self.camera.rotation
end

---@param self nadir.internal.Play
---@param dt number
---@param draw nadir.Draw?
local function frame(self, dt, draw)
  update_camera(self, dt)
  self.shadow = draw and drop_shadow(self.world, self.state.player)
  if draw and self.level.script.draw then
    plots.begin(draw, self.world.time)
    self.level.script.draw(self.world, self.state, draw)
    plots.finish(draw)
  end
  input.finish(self.input, true)
end

---Runs the camera, and the level's `draw` if there is something to draw with.
---@param self nadir.internal.Play
---@param dt number
---@param blend number
---@param draw nadir.Draw?
function play.frame(self, dt, blend, draw)
  native.observe(blend, enter, self, frame, dt, draw)
end

Play.update_camera = native.entry(function(self, dt)
  check_call(self, "update_camera")
  check.type("update_camera", "dt", dt, "number")
  play.frame(self, dt, 1)
end)

return play
