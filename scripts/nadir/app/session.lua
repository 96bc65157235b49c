-- What `nadir run` and `nadir replay` drive: a play, the watch on its files, its recording, and the
-- error that it is showing.

local camera = require "nadir.camera.camera"
local host = require "nadir.host"
local input = require "nadir.input.input"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local report = require "nadir.util.format_error"

---What a frame shows, beside the world and the drawing.
---@class nadir.internal.Shown
---@field position nadir.Vec3
---@field rotation nadir.Quat
---@field fov_deg number
---@field blend number
---@field stars boolean?
---@field shadow nadir.internal.DropShadow?

---@class nadir.internal.SessionOptions
---@field live boolean? it keeps a history, and its files are watched unless it is a replay
---@field record string? a path
---@field originals table<string, string>?
---@field replay nadir.internal.Replay?
---@field spectator boolean? a scenario takes the ticks, and it only shows them

---@class nadir.internal.Session
---@field options nadir.internal.SessionOptions
---@field play nadir.internal.Play
---@field title string
---@field watcher nadir.internal.Watcher?
---@field shown nadir.internal.Shown with the last good camera
---@field following boolean? whether, after a rewind, the recorded input is being played
---@field changes integer counts what has been done to the play from outside
---@field recordings integer that have been begun
---@field verdict string? on the scenario, once that has ended
---@field has_failed boolean? whether it has
---@field lost boolean? whether a recording could not be written
---@field run_error string? stops play, the camera and `draw` until the next good save
---@field frame_error string? before the first tick since a change, which may yet mend it
---@field has_ticked boolean? since the last change
---@field reload_error string? leaves the old code running
---@field tuning_error string? likewise
local Session = {}
Session.__index = Session

local LEAST_FRAME = 1e-6 -- s: a camera may divide by its dt, even in a pause.

---Calls a function, and if it fails, prints why and returns that.
---@param fn function
---@param ... any
---@return string? failure
---@return any result
function Session.attempt(fn, ...)
  local ok, result, traceback = native.try(fn, ...)
  if ok then
    return nil, result
  end
  local failure = report(result, traceback)
  io.stderr:write(failure, "\n")
  return failure, nil
end
local attempt = Session.attempt

---@param options nadir.internal.SessionOptions
---@return nadir.internal.Session
function Session.new(options)
  return setmetatable({ options = options, changes = 0, recordings = 0 }, Session)
end

---A recording holds one play, so a later one gets a numbered file.
---@param started nadir.internal.Play
---@return nadir.internal.Recorder?
function Session:open_recorder(started)
  local path = self.options.record
  if path and self.recordings > 0 then
    local stem, extension = path:match "^(.+)(%.[^./]*)$"
    path = require("nadir.util.files").numbered(stem or path, extension or "")
    output.say("recording this play to %s", path)
  end
  host.catch_interrupt()
  local recorder, failure = require("nadir.replay.recorder").open(started, path)
  if path and not recorder then
    error("nadir: " .. failure, 0)
  end
  self.recordings = self.recordings + 1
  return recorder
end

---@param source string|table
---@return nadir.internal.Play
function Session:begin(source)
  local options = self.options
  local started = play.start(source, { originals = options.originals })
  if type(source) == "string" and (options.live or options.record or options.replay) then
    local seconds = options.live and require("nadir.replay.history").SECONDS or 0
    local history = play.keep_history(started, seconds)
    if options.live or options.record then
      history.recorder = self:open_recorder(started)
    end
  end
  return started
end

---After a change, whatever failed is tried again.
function Session:give_another_chance()
  self.run_error, self.frame_error, self.has_ticked = nil, nil, self.options.spectator
end

---@param shown nadir.internal.Play
---@param title string
function Session:adopt(shown, title)
  local first = camera.new(shown.world)
  self.play, self.title, self.following = shown, title .. " - Nadir", nil
  self:give_another_chance()
  self.shown =
    { position = first.position, rotation = first.rotation, fov_deg = first.fov_deg, blend = 1 }
end

---Plays a level from its start. If that fails, what was playing carries on.
---@param source string|table
---@return boolean started
function Session:start(source)
  local failure, started = attempt(self.begin, self, source)
  self.reload_error = failure
  if failure then
    return false
  end
  if self.play then -- What is held stays held.
    input.take_controls(started.input, self.play.input)
    self:close()
  end
  self:adopt(started, started.level.script.title or tostring(source):match "[^/]*$")
  if self.options.live and not self.options.replay then
    self.watcher = require("nadir.reload.watcher").new()
  end
  return true
end

function Session:close()
  local history = self.play.history
  if history and history.recorder then
    history.recorder:close()
    self.lost = self.lost or history.recorder.path and history.recorder.failure ~= nil
  end
  if history then
    history:close()
  end
end

---@param history nadir.internal.History?
function Session:step(history)
  if history and self.options.replay then
    self.options.replay:step(history)
  elseif history and self.following and history.now < history.last then
    history:play_tick(history.ticks[history.now], false)
  else
    self.play.world:step()
  end
end

---@return boolean stepped
function Session:tick()
  local history = self.play.history
  if self.run_error or self:is_over() or self.options.spectator then
    return false
  end
  local was_short = history and history.is_over_budget
  self.run_error, self.frame_error, self.has_ticked = attempt(self.step, self, history), nil, true
  if history and self.run_error then
    self:note_files() -- It may have failed for want of one.
    attempt(history.undo_failed_tick, history)
  elseif history and history.is_over_budget and was_short == nil then
    local seconds = (history.now - history:first()) / self.play.world.rate
    output.say("this level is heavy, so a rewind goes back only about %.0f s", seconds)
  end
  return not self.run_error
end

---@return boolean? over whether a replay has come to its end
function Session:is_over()
  local replay = self.options.replay
  return replay and replay:is_over(self.play.history --[[@as nadir.internal.History]])
end

---Runs the camera and the level's `draw`.
---@param dt number
---@param blend number
---@param draw nadir.Draw
---@return nadir.internal.Shown
function Session:frame(dt, blend, draw)
  local shown, live = self.shown, self.play.camera
  shown.blend = self.run_error and 1 or blend
  native.clear_draw(draw)
  local view = self.play.input.view_numbers
  if not (self.run_error or self.frame_error) then
    local failure = attempt(play.frame, self.play, math.max(dt, LEAST_FRAME), blend, draw)
    self[self.has_ticked and "run_error" or "frame_error"] = failure
  end
  if self.options.spectator then -- Being watched must not change how a scenario goes.
    input.adopt_view(self.play.input, view)
  end
  if not (self.run_error or self.frame_error) then
    shown.position, shown.rotation, shown.fov_deg = live.position, live.rotation, live.fov_deg
  end
  shown.stars, shown.shadow = self.play.level.script.sky == "stars", self.play.shadow
  return shown
end

---@return string? message that must be on the screen
function Session:alert()
  local refusal = self.reload_error or self.tuning_error
  if self.run_error then
    return (refusal or self.run_error) .. "\nPlay is paused until the next good save."
  end
  return self.has_failed and self.verdict
    or refusal and refusal .. "\nThe old code is still running."
    or self.frame_error
end

---Calls one of the functions of replay/recorded_commands.lua that change the scripts or their
---tuning.
---@param name string
---@param ... any
---@return boolean done
function Session:edit(name, ...)
  local failure = attempt(require("nadir.replay.recorded_commands")[name], self.play, ...)
  self.changes, self.tuning_error = self.changes + 1, name ~= "reload" and failure or nil
  if name == "reload" then
    self.reload_error = failure
  end
  if not failure then
    self:give_another_chance()
  end
  return not failure
end

function Session:note_files()
  if self.watcher then
    self.watcher:add(self.play.modules.files)
    self.watcher:add(self.play.last_loaded.files)
  end
end

---Reloads if a file has been saved.
function Session:watch()
  local watcher, recorder = self.watcher, self.play.history and self.play.history.recorder
  if recorder then
    recorder:flush_if_due()
  end
  if not watcher then
    return
  end
  self:note_files()
  local saved = watcher:poll()
  if saved and self:edit "reload" then
    output.say("reloaded %s", table.concat(saved, ", "))
  elseif saved then
    output.say "not reloaded; the old code is still in place"
  end
end

return Session
