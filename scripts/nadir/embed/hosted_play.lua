-- An open level in libnadir-play: its play, and what the host keeps beside that, such as its
-- checkpoints and its recording.

local Watcher = require "nadir.reload.watcher"
local check = require "nadir.util.check"
local enter = require "nadir.level.enter"
local host_commands = require "nadir.replay.host_commands"
local host_values = require "nadir.replay.host_values"
local keep_history = require("nadir.play").keep_history
local output = require "nadir.util.output"
local recorded_commands = require "nadir.replay.recorded_commands"
local recorder = require "nadir.replay.recorder"

---@class nadir.internal.HostedPlay
---@field play nadir.internal.Play
---@field undoes_errors boolean
---@field recorder nadir.internal.Recorder? while it is being recorded
---@field is_changed boolean? whether it is too late to start a recording
---@field checkpoints table<integer, nadir.Checkpoint> by the host's number
---@field furthest_tick integer the most ticks that the play has had
---@field accumulator number simulated time that is due but has not been run yet, in ticks
---@field own_views table<integer, number[]> by player: the views that the host has set
---@field watcher nadir.internal.Watcher
---@field newest_edits table? the edits that the last reload gave the play
local HostedPlay = {}
HostedPlay.__index = HostedPlay

-- The commands that run scripts, and so can fail half-way.
local RUNS_SCRIPTS = { call = true, spawn = true }

---@param play nadir.internal.Play
---@param undoes_errors boolean
---@return nadir.internal.HostedPlay
function HostedPlay.new(play, undoes_errors)
  return setmetatable({
    play = play,
    undoes_errors = undoes_errors,
    checkpoints = {},
    furthest_tick = 0,
    accumulator = 0,
    own_views = {},
    watcher = Watcher.new(),
  }, HostedPlay)
end

---@param path string
function HostedPlay:start_recording(path)
  if self.is_changed or self.recorder then
    local advice = "start it before the first tick or change, or open the level again"
    check.fail("record", "a recording begins with its level: %s", advice)
  end
  local opened, failure = recorder.open(self.play, path)
  self.recorder = opened or check.fail("record", "%s", failure)
  keep_history(self.play, 0).recorder = opened
end

---@return string? failure
function HostedPlay:finish_recording()
  local finished = self.recorder
  if finished then
    self.recorder, self.play.history, self.is_changed = nil, nil, true
    finished:close()
    return finished.failure
  end
end

---Frees a checkpoint that was made in case of an error, after restoring it if there was one.
---@param before nadir.Checkpoint|false
---@param ok boolean
function HostedPlay:undo_unless(before, ok)
  if before and not ok then
    self.play:restore(before)
  end
  if before then
    before:destroy()
  end
end

---@return boolean whether the coming tick was taken once already
function HostedPlay:is_repeat()
  return self.play.tick < self.furthest_tick
end

---Takes one tick.
---@return boolean ok
---@return any message
function HostedPlay:step()
  local play = self.play
  local before = self.undoes_errors and play:checkpoint()
  self.is_changed, output.muted = true, play.tick < self.furthest_tick
  local ok, message = pcall(play.world.step, play.world)
  output.muted = false
  if not ok and play.history then
    play.history:undo_failed_tick() -- This history keeps no ticks, so that only writes the tick.
    if not before then -- No replay could go on from a tick that was left half done.
      self:finish_recording()
      output.say "the recording ends with the tick that failed; with undo_errors, it would go on"
    end
  end
  self:undo_unless(before, ok)
  self.furthest_tick = math.max(self.furthest_tick, play.tick)
  return ok, message
end

---Runs one of `host_commands`, and records it. A command that fails and is not undone is recorded
---too, so that a replay does as much of it.
---@param name string
---@param ... any
---@return any result
function HostedPlay:perform(name, ...)
  local play = self.play
  local before = self.undoes_errors and RUNS_SCRIPTS[name] and play:checkpoint() or false
  local command = self.recorder and { "host", name, host_values.encode(play, ...) }
  self.is_changed, play.in_console = true, true
  local ok, result = pcall(enter, play, host_commands[name], ...)
  play.in_console = false
  if command and (ok or RUNS_SCRIPTS[name]) then
    table.insert(play.history.pending, command)
  end
  self:undo_unless(before, ok)
  if not ok then
    error(result, 0)
  end
  return result
end

function HostedPlay:reload()
  self.is_changed, self.newest_edits = true, nil
  recorded_commands.reload(self.play)
  self.newest_edits = self.play.modules.edits
end

---A restore takes the code back too, so the files are then loaded again as if they had been saved.
---@return boolean reloaded
function HostedPlay:reload_if_saved()
  local modules = self.play.modules
  self.watcher:add(modules.files)
  self.watcher:add(self.play.last_loaded.files)
  local is_due = self.watcher:poll() or self.newest_edits and self.newest_edits ~= modules.edits
  if is_due then
    self:reload()
  end
  return is_due and true or false
end

---Finishes the recording, and frees the checkpoints.
function HostedPlay:close()
  for _, checkpoint in pairs(self.checkpoints) do
    checkpoint:destroy()
  end
  self:finish_recording()
end

return HostedPlay
