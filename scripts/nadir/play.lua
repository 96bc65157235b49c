-- A level being played: its world, state, input and camera. A window, a headless run and a
-- scenario's `t.load` all go through this, so they behave alike.

local build = require "nadir.build"
local camera = require "nadir.camera"
local check = require "nadir.check"
local core = require "nadir.core"
local director = require "nadir.director"
local drop_shadow = require "nadir.drop_shadow"
local enter = require "nadir.enter"
local fleet = require "nadir.fleet"
local input = require "nadir.input"
local modules = require "nadir.modules"
local native = require "nadir.native"
local plots = require "nadir.plots"
local trails = require "nadir.trails"

---@class nadir.internal.PlayOptions
---@field world table? options that win over the level's
---@field tuning nadir.internal.Overrides? by default, the command line's
---@field originals table<string, string>? texts to use in place of those on disk
---@field own_globals boolean? so that a restart finds none that the last play set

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
---@field in_console boolean?
---@field history nadir.internal.History?
---@field cues nadir.internal.Cues?
---@field newest { edits: table, overrides: table }? which a rewind leaves as they are
---@field shadow nadir.internal.DropShadow? in the last frame that was drawn
local Play = {}
Play.__index = Play
Play.__name = "play"

local play = {}

local PERISHABLE = { body = true, vehicle = true, character = true }

---@param self nadir.internal.Play
local function tick(self)
  local world, step = self.world, self.level.script.step
  if self.in_console then
    check.fail("step", "the console cannot take ticks: pause, and press F7")
  elseif self.history and not self.building then
    self.history:begin_tick()
  end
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

---@param source string|table a level's path, or the level itself
---@param options nadir.internal.PlayOptions
---@return nadir.internal.ModuleSet
local function first_modules(source, options)
  local set = modules.new(type(source) == "string" and source or nil)
  -- A level that is a table belongs to the script that made it, and finds modules as that does.
  if type(source) == "table" and modules.current then
    set.folders = modules.current.folders
  end
  set.overrides, set.originals = options.tuning or set.overrides, options.originals or {}
  if options.own_globals then
    set.globals = setmetatable({}, { __index = modules.globals })
    set.globals._G = set.globals
  end
  return set
end

---@param source string|table a level's path, or the level itself
---@param options nadir.internal.PlayOptions
---@return nadir.internal.Play
function play.start(source, options)
  local fields = {
    source = source,
    overrides = options.world or {},
    state = {},
    input = input.new(),
    declared = {},
    random = 0,
  }
  local self = setmetatable(fields, Play) --[[@as nadir.internal.Play]]
  local ok, message = build(self, first_modules(source, options), { loaded = make_world })
  if not ok then
    error(message, 0)
  end
  return self
end

---Stands in for a play where a scenario has only a world, so that a window can show that.
---@param world nadir.World
---@return nadir.internal.Play
function play.onlooker(world)
  local self = play.start({ build = type }, {})
  self.world, self.camera.world = world, world
  return self
end

---From now on its history and its cues, if it has them, are told of each tick's end.
---@param self nadir.internal.Play
local function follow_ticks(self)
  native.hooks(self.world).stepped = function()
    if self.history and not self.building then
      self.history:end_tick()
    end
    if self.cues and not self.building and not (self.history and self.history.rerunning) then
      self.cues:advance(self)
    end
  end
end

---@param self nadir.internal.Play
---@param seconds number
---@param budget number? in bytes
---@return nadir.internal.History
function play.keep_history(self, seconds, budget)
  self.history = require("nadir.live.history").new(self, seconds, budget)
  follow_ticks(self)
  return self.history
end

---@param self any
---@param where string
local function check_call(self, where)
  if getmetatable(self) ~= Play then
    check.fail(where, "must be called on a play, with a colon (play:%s(...))", where)
  end
end

---Defines a method that may not be called from the play's own scripts.
---@param name string
---@param method fun(self: nadir.internal.Play, ...: any): any
local function define(name, method)
  Play[name] = native.entry(function(self, ...)
    check_call(self, name)
    if self.entered or native.is_observing() then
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

---@param self nadir.internal.Play
---@param where string
---@param seconds any
---@return integer
local function ticks_in(self, where, seconds)
  check.type(where, "seconds", seconds, "number")
  if seconds < 0 then
    check.fail(where, "seconds must be 0 or more, got %g", seconds)
  end
  return math.floor(math.min(seconds, 1e9) * self.world.rate + 0.5)
end

Play.run = native.entry(function(self, ...)
  check_call(self, "run")
  self.world:run(...)
end)

define("reload", function(self)
  require("nadir.live.acts").reload(self)
end)

define("tune", function(self, name, value)
  check.type("tune", "the name", name, "string")
  check.type("tune", "the value", value, "number or boolean or string or nil")
  require("nadir.live.acts").tune(self, name, value)
end)

define("console", function(self, line)
  check.type("console", "the line", line, "string")
  local ok, result = require("nadir.live.acts").perform(self, { "console", line })
  return ok and result or error(result, 0)
end)

define("perform", function(self, cues)
  self.cues = require("nadir.live.cues").new(self.world, cues)
  follow_ticks(self)
  self.cues:advance(self)
end)

define("rewind", function(self, seconds)
  local history = history_of(self, "rewind")
  local from = history.now
  history:seek(from - ticks_in(self, "rewind", seconds))
  require("nadir.live.acts").catch_up(self)
  return (from - history.now) / self.world.rate
end)

define("replay", function(self, seconds)
  local history = history_of(self, "replay")
  local last = seconds ~= nil and history.now + ticks_in(self, "replay", seconds) or history.last
  while history.now < math.min(last, history.last) do
    history:follow(history.entries[history.now], false)
  end
end)

define("ghost", function(self)
  local ghost = require("nadir.live.ghost").of(history_of(self, "ghost"))
  ghost:grow(math.huge)
  return { old = ghost.old[1] or {}, new = ghost.new[1] or {} }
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
  input.set_view(self.input, self.camera.rotation:unpack())
end

---@param self nadir.internal.Play
---@param dt number
---@param draw nadir.Draw?
local function frame(self, dt, draw)
  update_camera(self, dt)
  self.shadow = draw and drop_shadow(self.world, self.state.player)
  if draw and self.level.script.draw then
    plots.begin(draw, self.world.time)
    trails.begin(draw, self.world.time)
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
