-- A level being played: its world, state, input and camera.
--
-- This is how every host runs a level. A window, a headless run and a scenario's `t.load` all go
-- through it, so they behave alike. Plays share no state: each has its own world, modules, globals,
-- tuning and random numbers.

local CameraBlend = require "nadir.camera.camera_blend"
local Cues = require "nadir.replay.cues"
local Ghost = require "nadir.replay.ghost"
local History = require "nadir.replay.history"
local build = require "nadir.level.build"
local camera = require "nadir.camera.camera"
local change_level = require "nadir.reload.change_level"
local check = require "nadir.util.check"
local driver = require "nadir.sim.driver"
local enter = require "nadir.level.enter"
local frame = require "nadir.level.frame"
local input = require "nadir.input.input"
local module_set = require "nadir.loader.module_set"
local nadir = require "nadir"
local native = require "nadir.native"
local recorded_commands = require "nadir.replay.recorded_commands"
local script_require = require("nadir.loader.require").for_scripts
local user_checkpoint = require "nadir.replay.user_checkpoint"
local vehicle = require "nadir.sim.vehicle"
local world_scripts = require "nadir.sim.world_scripts"

---@class nadir.internal.PlayOptions
---@field world table? options for `nadir.world`, which win over the level's
---@field tuning nadir.internal.Overrides? by default, the environment's
---@field originals table<string, string>? by real path: text to use instead of the file on disk
---@field folders string[]? where `require` looks, for a level that is a table and so has no folder
---@field globals table? by default, the play gets globals of its own
---@field on_activate fun(play: nadir.internal.Play)? called before the play's globals are used
---@field clear_globals fun(play: nadir.internal.Play)? with `globals`: removes the level's own

---@class nadir.internal.Play: nadir.Play
---@field input nadir.internal.Input
---@field camera_blend nadir.internal.CameraBlend
---@field duplicate_names table<string, true>? those that the last reload left
---@field source string|table the level's path, or the level itself
---@field first_source string|table the source that the play began with
---@field first_folders string[] where `require` looked in that first level
---@field level_paths table<string, string> by real path: the path of each level that has been named
---@field left_levels table<string|table, nadir.internal.LeftLevel> by source
---@field start_state table a copy of the state that the level began with, for a restart
---@field request nadir.internal.FlowRequest? what to do when the tick has ended
---@field tick integer how many ticks it has taken, in all its levels and including paused ones
---@field time number the seconds that those ticks have lasted
---@field clear_globals fun(play: nadir.internal.Play) removes the globals that the level has made
---@field create_world fun(play: nadir.internal.Play, options: table) replaces world and camera
---@field world_options table options for `nadir.world`, which win over the level's
---@field level nadir.internal.LoadedLevel
---@field modules nadir.internal.ModuleSet the set that the running code came from
---@field last_loaded nadir.internal.ModuleSet the set of the last load, even if that failed
---@field declared nadir.internal.Declared[] what the last `build` asked for
---@field random integer the state of its `math.random`, kept here while other code runs
---@field entered boolean whether its scripts are running
---@field building boolean whether its level is being loaded and built
---@field in_console boolean? whether a console line is running
---@field on_activate fun(play: nadir.internal.Play)?
---@field history nadir.internal.History?
---@field cues nadir.internal.Cues?
---@field newest { edits: table, overrides: table }? the latest files and tuning, kept in a rewind
---@field shadow nadir.internal.DropShadow? the player's, in the last frame that was drawn
---@field viewer nadir.Body? the body that the camera was inside, in that frame
---@field viewports nadir.internal.Viewport[]? those of that frame, if it was split
local Play = {}
Play.__index = Play
Play.__name = "play"

local play = {}

-- Runs the camera, and the level's `draw` if there is something to draw with.
play.frame = frame

---Runs the step functions of one tick. The physics follows.
---@param self nadir.internal.Play
local function before_tick(self)
  local world, step = self.world, self.level.script.step
  if self.in_console then
    check.fail("step", "the console cannot take ticks: pause, and press F7")
  elseif self.history and not self.building then
    self.history:begin_tick()
  end
  vehicle.steer_all(world, self.input)
  if step and not self.building then
    step(world, self.state, world.dt, self.input)
  end
  if native.tick_advances(world) then
    world_scripts.before_physics(world, self.input)
  end
  input.finish(self.input, false)
end

---Runs the timers and the `after_step` functions of a tick that is not paused.
---@param self nadir.internal.Play
local function after_physics(self)
  local world, after_step = self.world, self.level.script.after_step
  world_scripts.after_physics(world)
  if type(after_step) == "function" and not self.building then
    after_step(world, self.state, world.dt)
  end
end

---Ends a tick: changes level or quits if a script has asked to, and tells the history and the cues.
---@param self nadir.internal.Play
local function after_tick(self)
  local world, request = self.world, self.request
  self.tick, self.time, self.request = self.tick + 1, self.time + world.dt, nil
  if request and request.source then
    change_level(self, request)
  elseif request then
    self.has_quit = true
    native.set_world_status(world, "stopped")
  end
  if self.history then
    self.history:end_tick(self.world ~= world or nil)
  end
  if self.cues and not (self.history and self.history.resimulating) then
    self.cues:advance(self)
  end
end

---@param fn function
---@param ... any
local function call_without_play(_, fn, ...)
  fn(...)
end

---@param self nadir.internal.Play
---@param options table
local function create_world(self, options)
  self.world = nadir.world(options)
  self.camera = camera.new(self.world)
  self.camera_blend = CameraBlend.new(self.camera)
  self.cameras = { self.camera }
  driver.attach(self.world, {
    play = self,
    before_tick = function()
      enter(self, before_tick)
    end,
    after_physics = function()
      if self.level.script.after_step or world_scripts.are_waiting(self.world) then
        enter(self, after_physics)
      end
    end,
    after_tick = function()
      if not self.building then
        after_tick(self)
      end
      return self.world
    end,
    call = function(fn, ...)
      enter(self, call_without_play, fn, ...)
    end,
  })
end

---@param source string|table
---@param options nadir.internal.PlayOptions
---@return nadir.internal.ModuleSet
local function create_modules(source, options)
  local modules = module_set.new(type(source) == "string" and source or nil)
  modules.folders = options.folders or modules.folders
  modules.overrides = options.tuning or modules.overrides
  modules.originals = options.originals or {}
  if options.globals then
    modules.globals = options.globals
  else
    modules.globals = setmetatable({}, { __index = modules.globals })
    modules.globals._G, modules.globals.require = modules.globals, script_require
  end
  return modules
end

---Empties the globals that `create_modules` made for a play.
---@param self nadir.internal.Play
local function clear_own_globals(self)
  local globals = self.modules.globals
  for name in native.unordered_next, globals do
    rawset(globals, name, nil)
  end
  globals._G, globals.require = globals, script_require
end

---Loads a level and runs its `build`. Raises if either fails.
---@param source string|table a level's path, or the level itself
---@param options nadir.internal.PlayOptions
---@return nadir.internal.Play
function play.start(source, options)
  local modules = create_modules(source, options)
  local fields = {
    source = source,
    first_source = source,
    first_folders = modules.folders,
    level_paths = {},
    left_levels = setmetatable({}, { __mode = "k" }),
    world_options = options.world or {},
    on_activate = options.on_activate,
    clear_globals = options.clear_globals
      or options.globals and function() end
      or clear_own_globals,
    create_world = create_world,
    state = {},
    start_state = {},
    input = input.new(),
    declared = {},
    random = 0,
    tick = 0,
    time = 0,
    level_changes = 0,
    has_quit = false,
  }
  local self = setmetatable(fields, Play) --[[@as nadir.internal.Play]]
  local ok, message = build(self, modules, { loaded = create_world })
  if not ok then
    error(message, 0)
  end
  return self
end

---Wraps a world that has no level in a play, which only gives it a camera.
---@param world nadir.World
---@return nadir.internal.Play
function play.of_world(world)
  local self = play.start({ build = function() end }, {})
  self.world, self.camera.world = world, world
  return self
end

---Starts keeping what a rewind, the ghost and a recording need.
---@param self nadir.internal.Play
---@param seconds number how far back a rewind can go
---@param budget number? in bytes
---@return nadir.internal.History
function play.keep_history(self, seconds, budget)
  self.history = History.new(self, seconds, budget)
  return self.history
end

---@param self any
---@param where string
local function check_call(self, where)
  if getmetatable(self) ~= Play then
    check.fail(where, "must be called on a play, with a colon (play:%s(...))", where)
  end
end

---Defines a method that the play's own scripts may not call.
---@param name string
---@param method fun(self: nadir.internal.Play, ...: any): any
local function define(name, method)
  Play[name] = native.api_function(function(self, ...)
    check_call(self, name)
    if self.entered or native.is_read_only() then
      check.fail(name, "cannot be called while the level's own code is running")
    end
    return method(self, ...)
  end)
end

---@param self nadir.internal.Play
---@param where string
---@return nadir.internal.History
local function history_of(self, where)
  if not self.history then
    check.fail(where, "this play keeps no history: load it with t.load(level, { rewind = 30 })")
  end
  return self.history
end

---@param where string
---@param seconds any
---@return number
local function check_seconds(where, seconds)
  check.type(where, "seconds", seconds, "number")
  if seconds < 0 then
    check.fail(where, "seconds must be 0 or more, got %g", seconds)
  end
  return seconds
end

Play.run = native.api_function(function(self, seconds, ...)
  check_call(self, "run")
  -- A world stops running when its level ends. The next level's world takes the time that is left.
  repeat
    local world, dt, first_tick = self.world, self.world.dt, self.tick
    world:run(seconds, ...)
    seconds = seconds - (self.tick - first_tick) * dt
  until self.world == world or seconds <= 0
end)

Play.update_camera = native.api_function(function(self, dt)
  check_call(self, "update_camera")
  check.type("update_camera", "dt", dt, "number")
  frame(self, dt, 1)
end)

define("reload", function(self)
  recorded_commands.reload(self)
end)

define("tune", function(self, name, value)
  check.type("tune", "the name", name, "string")
  check.type("tune", "the value", value, "number or boolean or string or nil")
  recorded_commands.tune(self, name, value)
end)

define("console", function(self, line)
  check.type("console", "the line", line, "string")
  local ok, result = recorded_commands.perform(self, { "console", line })
  return ok and result or error(result, 0)
end)

define("perform", function(self, cues)
  self.cues = Cues.new(self, cues)
  self.cues:advance(self)
end)

define("checkpoint", user_checkpoint.save)

define("restore", user_checkpoint.restore)

define("rewind", function(self, seconds)
  local history = history_of(self, "rewind")
  local from = history.now
  history:return_to(history:tick_after(-check_seconds("rewind", seconds)))
  recorded_commands.apply_newest(self)
  return history:seconds_between(history.now, from)
end)

define("replay", function(self, seconds)
  local history = history_of(self, "replay")
  local last = seconds ~= nil and history:tick_after(check_seconds("replay", seconds))
    or history.last
  while history.now < math.min(last, history.last) and not self.has_quit do
    history:play_tick(history.ticks[history.now], false)
  end
end)

define("ghost", function(self)
  local ghost = Ghost.create(history_of(self, "ghost"))
  ghost:advance(math.huge)
  return { old = ghost.old[1] or {}, new = ghost.new[1] or {} }
end)

return play
