-- A play as the nadir program runs it. A session reloads saved files, records the play, and catches
-- script errors, so that an error can be shown and fixed without quitting.

local History = require "nadir.replay.history"
local camera = require "nadir.camera.camera"
local files = require "nadir.util.files"
local format_error = require "nadir.util.format_error"
local host = require "nadir.host"
local input = require "nadir.input.input"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local recorded_commands = require "nadir.replay.recorded_commands"

---What the renderer needs for a frame, other than the world and the overlay.
---@class nadir.internal.RenderState
---@field position nadir.Vec3 the camera's position
---@field rotation nadir.Quat the camera's rotation
---@field fov_deg number the camera's vertical field of view
---@field blend number where the frame falls between the last two ticks, from 0 to 1
---@field stars boolean? whether the sky is the starry one
---@field shadow nadir.internal.DropShadow? the player's drop shadow
---@field viewer nadir.Body? the body that the camera is inside
---@field viewports nadir.internal.Viewport[]? in a split screen

---@class nadir.internal.SessionOptions
---@field live boolean? run in real time, keep a history and, except in a replay, reload on save
---@field record string? the path to write a recording to
---@field originals table<string, string>? by real path: text to use instead of the file on disk
---@field replay nadir.internal.Replay? the recording to play back, in place of the user's input
---@field display_only boolean? a scenario takes the ticks, and the session only displays them

---@class nadir.internal.Session
---@field options nadir.internal.SessionOptions
---@field play nadir.internal.Play
---@field scenario_name string? the name of the displayed scenario, which is the window's title
---@field watcher nadir.internal.Watcher? nil unless saved files are reloaded
---@field render_state nadir.internal.RenderState while there is an error, it keeps the last camera
---@field repeats_input boolean? whether, after a rewind, ticks use the input that was recorded
---@field edit_count integer goes up at each reload, tuning change, console line and drag of a body
---@field recording_count integer how many recordings the session has started
---@field recording_failed boolean? whether writing a recording's file has failed
---@field scenario_result string? the result of the displayed scenario, once that scenario has ended
---@field scenario_failed boolean? whether the displayed scenario failed
---@field has_ticked boolean? whether a tick has run since the last start, edit or rewind
---@field run_error string? an error that stops ticks, the camera and `draw` until a good save
---@field frame_error string? an error in the camera or `draw` while `has_ticked` is false. Ticks go
---on, since the new code's first tick may create whatever the frame was missing
---@field reload_error string? why the last reload or restart failed. The old code keeps running
---@field tuning_error string? why the last change of tuning failed. The old code keeps running
local Session = {}
Session.__index = Session

local REWIND_WARNING_TIME = 5 -- In simulated seconds.

-- In seconds. A camera may divide by its dt, so even a paused frame gets this much.
local MIN_FRAME_TIME = 1e-6

---Calls a function in protected mode. An error is printed with its traceback, and returned.
---@param fn function
---@param ... any
---@return string? failure nil if the call succeeded
---@return any result the function's first result
function Session.attempt(fn, ...)
  local ok, result, traceback = native.try(fn, ...)
  if ok then
    return nil, result
  end
  local failure = format_error(result, traceback)
  io.stderr:write(failure, "\n")
  return failure, nil
end
local attempt = Session.attempt

---Creates a session that has no play yet. Call `start` or `set_play` next.
---@param options nadir.internal.SessionOptions
---@return nadir.internal.Session
function Session.new(options)
  return setmetatable({ options = options, edit_count = 0, recording_count = 0 }, Session)
end

---Starts recording a play: to the file that the options name, or else to a temporary one for F10.
---A recording holds only one play, so each play after the first gets a numbered file.
---@param new_play nadir.internal.Play
---@return nadir.internal.Recorder? recorder nil if no temporary file could be made
function Session:open_recorder(new_play)
  local path = self.options.record
  if path and self.recording_count > 0 then
    local stem, extension = path:match "^(.+)(%.[^./]*)$"
    path = files.numbered(stem or path, extension or "")
    output.say("recording this play to %s", path)
  end
  host.catch_interrupt() -- Ctrl-C must leave time to finish the file.
  local recorder, failure = require("nadir.replay.recorder").open(new_play, path)
  if path and not recorder then
    error("nadir: " .. failure, 0)
  end
  self.recording_count = self.recording_count + 1
  return recorder
end

---Loads a level, and gives its play the history and recorder that the options need. Raises if the
---level fails.
---@param source string|table a level's path, or the level itself
---@return nadir.internal.Play
function Session:create_play(source)
  local options = self.options
  local new_play = play.start(source, { originals = options.originals })
  if type(source) == "string" and (options.live or options.record or options.replay) then
    local history = play.keep_history(new_play, options.live and History.SECONDS or 0)
    if options.live or options.record then
      history.recorder = self:open_recorder(new_play)
    end
  end
  return new_play
end

---Lets ticks and frames run again after a start, an edit or a rewind, which may have fixed them.
function Session:clear_errors()
  self.run_error, self.frame_error = nil, nil
  -- A scenario's ticks do not go through the session, so they are assumed to have run.
  self.has_ticked = self.options.display_only
end

---Makes a play the session's current one.
---@param new_play nadir.internal.Play
---@param scenario_name string?
function Session:set_play(new_play, scenario_name)
  local default_camera = camera.new(new_play.world)
  self.play = new_play
  self.scenario_name = scenario_name
  self.repeats_input = false
  self:clear_errors()
  self.render_state = {
    position = default_camera.position,
    rotation = default_camera.rotation,
    fov_deg = default_camera.fov_deg,
    blend = 1,
  }
end

---@return string title for the window. It follows the play from level to level
function Session:title()
  local source = self.play.source
  local file_name = type(source) == "string" and source:match "[^/]*$" or "Level"
  return (self.scenario_name or self.play.level.script.title or file_name) .. " - Nadir"
end

---Plays a level from its start. If the level fails to load, the current play carries on.
---@param source string|table a level's path, or the level itself
---@return boolean started
function Session:start(source)
  local failure, new_play = attempt(self.create_play, self, source)
  self.reload_error = failure
  if failure then
    return false
  end
  if self.play then
    input.take_controls(new_play.input, self.play.input) -- Keys stay held across a restart.
    self:close()
  end
  self:set_play(new_play)
  if self.options.live and not self.options.replay then
    self.watcher = require("nadir.reload.watcher").new()
  end
  return true
end

---Finishes the current play's recording, and frees its history.
function Session:close()
  local history = self.play.history
  if not history then
    return
  end
  local recorder = history.recorder
  if recorder then
    recorder:close()
    if recorder.path and recorder.failure then
      self.recording_failed = true
    end
  end
  history:close()
end

---Steps the world once, with input from the replay, the history or the player.
---@param history nadir.internal.History?
function Session:step_world(history)
  if history and self.options.replay then
    self.options.replay:step(history)
  elseif history and self.repeats_input and history.now < history.last then
    history:play_tick(history.ticks[history.now], false)
  else
    self.play.world:step()
  end
end

---Takes one tick, unless play has stopped. If a script fails, the error is kept in `run_error`, and
---the history undoes the half-finished tick where it can.
---@return boolean stepped whether a tick ran to its end
function Session:tick()
  if self.run_error or self:is_over() or self.options.display_only then
    return false
  end
  local history = self.play.history
  -- `is_over_budget` is nil until a keyframe is first dropped, so the notice below is given once.
  local may_warn = history and history.is_over_budget == nil
  self.run_error = attempt(self.step_world, self, history)
  self.frame_error = nil
  self.has_ticked = true
  if history and self.run_error then
    self:watch_used_files() -- If the tick failed because a file is missing, creating it reloads.
    attempt(history.undo_failed_tick, history)
  elseif history and history.is_over_budget and may_warn then
    local seconds = history:seconds_between(history:first(), history.now)
    output.say("this level is heavy, so a rewind goes back only about %.0f s", seconds)
  end
  return not self.run_error
end

---@return boolean? is_over whether a script has quit, or a replay has reached its end
function Session:is_over()
  local replay = self.options.replay
  return self.play.has_quit
    or replay and replay:is_over(self.play.history --[[@as nadir.internal.History]])
end

---Runs the camera and the level's `draw`, unless an error has stopped them.
---@param dt number seconds since the previous frame
---@param blend number where the frame falls between the last two ticks, from 0 to 1
---@param draw nadir.Draw is cleared, and then given to the level's `draw`
---@return nadir.internal.RenderState
function Session:frame(dt, blend, draw)
  local render_state, play_camera = self.render_state, self.play.camera
  render_state.blend = (self.run_error or self.play.world.paused) and 1 or blend
  native.clear_draw(draw)
  for _, viewport in ipairs(self.play.viewports or {}) do
    native.clear_draw(viewport.draw)
  end
  local views_before = self.options.display_only and input.save_views(self.play.input)
  if not (self.run_error or self.frame_error) then
    local failure = attempt(play.frame, self.play, math.max(dt, MIN_FRAME_TIME), blend, draw)
    if not failure then
      render_state.position = play_camera.position
      render_state.rotation = play_camera.rotation
      render_state.fov_deg = play_camera.fov_deg
    elseif self.has_ticked then
      self.run_error = failure
    else
      self.frame_error = failure
    end
  end
  -- A frame changes `input:view`, but a scenario must go the same way with or without a window.
  if views_before then
    input.restore_views(self.play.input, views_before)
  end
  render_state.stars = self.play.level.script.sky == "stars"
  render_state.shadow, render_state.viewer = self.play.shadow, self.play.viewer
  render_state.viewports = self.play.viewports
  return render_state
end

---@return string? warning that the last rewind was not exact, until play has gone on for a while
function Session:rewind_warning()
  local history = self.play.history
  if history and history.difference then
    local seconds = (history.now - history.difference_tick) * self.play.world.dt
    return seconds < REWIND_WARNING_TIME and history.difference or nil
  end
end

---@return string? message the error to show on the screen, if there is one
function Session:alert()
  local edit_error = self.reload_error or self.tuning_error
  if self.run_error then
    return (edit_error or self.run_error) .. "\nPlay is paused until the next good save."
  elseif self.scenario_failed then
    return self.scenario_result
  elseif edit_error then
    return edit_error .. "\nThe old code is still running."
  end
  return self.frame_error or self:rewind_warning()
end

---Changes the play's scripts or tuning. If that fails, the error is kept for `alert`.
---@param name "reload"|"restart"|"tune"|"apply_newest" a function of replay/recorded_commands.lua
---@param ... any its arguments, after the play
---@return boolean succeeded
function Session:edit(name, ...)
  local failure = attempt(recorded_commands[name], self.play, ...)
  self.edit_count = self.edit_count + 1
  if name == "reload" or name == "restart" then
    self.reload_error = failure
    self.tuning_error = nil
  else
    self.tuning_error = failure
  end
  if not failure then
    self:clear_errors()
  end
  return not failure
end

---Tells the watcher of the files that the running code uses, and those that a failed reload used.
function Session:watch_used_files()
  if self.watcher then
    self.watcher:add(self.play.modules.files)
    self.watcher:add(self.play.last_loaded.files)
  end
end

---Flushes the recording if that is due, and reloads if a file has been saved. Call this once in
---each frame.
function Session:poll_files()
  local history = self.play.history
  if history and history.recorder then
    history.recorder:flush_if_due()
  end
  if not self.watcher then
    return
  end
  self:watch_used_files()
  local saved = self.watcher:poll()
  if not saved then
    return
  end
  if self:edit "reload" then
    output.say("reloaded %s", table.concat(saved, ", "))
  else
    output.say "not reloaded; the old code is still in place"
  end
end

return Session
