-- What `nadir run` drives: a play, the watch on its files, and the error that it is showing.

local Pacer = require "nadir.pacer"
local Watcher = require "nadir.watcher"
local camera = require "nadir.camera"
local host = require "nadir.host"
local input = require "nadir.input"
local level = require "nadir.level"
local modules = require "nadir.modules"
local native = require "nadir.native"
local picker = require "nadir.picker"
local play = require "nadir.play"
local report = require "nadir.report"

---What a frame shows, beside the world and the drawing. Its camera is the last good one.
---@class nadir.internal.Shown
---@field position nadir.Vec3
---@field rotation nadir.Quat
---@field fov_deg number
---@field stars boolean?
---@field shadow nadir.internal.DropShadow?
---@field alert string?
---@field notice string?

---@class nadir.internal.Session
---@field play nadir.internal.Play
---@field title string
---@field watcher nadir.internal.Watcher
---@field pacer nadir.internal.Pacer
---@field requests table<string, boolean> keys that the window has yet to act on
---@field view nadir.internal.Shown
---@field run_error string? stops play, the camera and `draw` until the next good save
---@field reload_error string? leaves the old code running
local Session = {}
Session.__index = Session

local session = {}

local EXIT_FAILED, EXIT_USAGE = 1, 2
local LEAST_FRAME = 1e-6 -- s: a camera may divide by its dt, even in a pause.
local PACER_KEYS = { f6 = Pacer.toggle_pause, f7 = Pacer.step, f8 = Pacer.slow_down }

---Calls a function, and if it fails, prints why and returns that.
---@param fn function
---@param ... any
---@return string? failure
---@return any result
local function attempt(fn, ...)
  local ok, result, traceback = native.try(fn, ...)
  if ok then
    return nil, result
  end
  local failure = report(result, traceback)
  io.stderr:write(failure, "\n")
  return failure, nil
end

---@param name string
---@return string? path
local function find(name)
  if host.is_file(name) then
    return name
  end
  local path, complaint = level.find(modules.new(), name)
  if not path then
    io.stderr:write("nadir: ", complaint --[[@as string]], "\n")
  end
  return path
end

---Plays a level from its start. If that fails, what was playing carries on.
---@param source string|table
---@return boolean started
function Session:start(source)
  local failure, started = attempt(play.start, source)
  self.reload_error = failure
  if failure then
    return false
  end
  if self.play then -- What is held stays held.
    started.input.controls = self.play.input.controls
  end
  local first = camera.new(started.world)
  self.play, self.watcher, self.run_error = started, Watcher.new(), nil
  self.view = { position = first.position, rotation = first.rotation, fov_deg = first.fov_deg }
  self.title = (started.level.script.title or tostring(source):match "[^/]*$") .. " - Nadir"
  return true
end

---@param name string? with none, the picker
---@return nadir.internal.Session? session
---@return nadir.World|integer world or, with no session, the status to exit with
function session.open(name)
  local source = not name and picker or find(name --[[@as string]])
  if not source then
    return nil, EXIT_USAGE
  end
  local self = setmetatable({ pacer = Pacer.new(), requests = {} }, Session)
  if not self:start(source) then
    return nil, EXIT_FAILED
  end
  return self, self.play.world
end

---Starts whichever level the user has asked for.
---@return nadir.World? world its world, if one has started
function Session:change_level()
  local old, source = self.play, nil ---@type nadir.internal.Play, string|table|nil
  if self:take_request "f4" then
    source = picker
  elseif self:take_request "f5" then
    source = old.source
  elseif old.source == picker and old.state.chosen then
    source, old.state.chosen = find(old.state.chosen), nil
  end
  if not (source and self:start(source)) then
    return nil
  end
  self.pacer = source == picker and Pacer.new() or self.pacer
  return self.play.world
end

---@return boolean stepped
function Session:tick()
  self.run_error = self.run_error or attempt(self.play.world.step, self.play.world)
  return not self.run_error
end

---@param dt number
---@param blend number
---@param draw nadir.Draw
---@return nadir.internal.Shown
function Session:frame(dt, blend, draw)
  dt = math.max(dt, LEAST_FRAME)
  self.run_error = self.run_error or attempt(play.frame, self.play, dt, blend, draw)
  local view, live = self.view, self.play.camera
  if not self.run_error then
    view.position, view.rotation, view.fov_deg = live.position, live.rotation, live.fov_deg
  end
  local alert = self.reload_error or self.run_error
  if alert then
    alert = alert
      .. (
        self.run_error and "\nPlay is paused until the next good save."
        or "\nThe old code is still running."
      )
  end
  view.stars, view.shadow = self.play.level.script.sky == "stars", self.play.shadow
  view.alert, view.notice = alert, self.pacer:describe()
  return view
end

---A key that the level has bound is the level's alone.
---@param control string
---@param value number
function Session:control(control, value)
  input.receive(self.play.input, control, value)
  if value == 1 and not input.binds(self.play.input, control) then
    self.requests[control] = true
    if PACER_KEYS[control] then
      PACER_KEYS[control](self.pacer)
    end
  end
end

---@param key string
---@return boolean pressed since this was last asked
function Session:take_request(key)
  local pressed = self.requests[key]
  self.requests[key] = false
  return pressed or false
end

---@return boolean
function Session:wants_full_screen_toggled()
  return self:take_request "f11"
end

---@return boolean
function Session:wants_screenshot()
  return self:take_request "f12"
end

---An error lets the mouse go, so that the user can reach the editor.
---@return boolean
function Session:wants_mouse()
  return self.play.input.reads_mouse == true and not self.run_error
end

---@param seconds number of real time
---@return number seconds of simulated time
function Session:pace(seconds)
  return self.pacer:advance(seconds, self.play.world.dt)
end

---@return boolean
function Session:is_still()
  return self.pacer.paused or self:has_failed()
end

---Reloads if a file has been saved.
function Session:watch()
  self.watcher:add(self.play.modules)
  self.watcher:add(self.play.attempt)
  local saved = self.watcher:poll()
  if saved then
    self.reload_error = attempt(self.play.reload, self.play)
    if self.reload_error then
      io.stderr:write "nadir: not reloaded; the old code is still in place\n"
    else
      self.run_error = nil
      io.stderr:write("nadir: reloaded ", table.concat(saved, ", "), "\n")
    end
  end
end

---Whether an error has stopped play.
---@return boolean
function Session:has_failed()
  return self.run_error ~= nil
end

return session
