-- What `play:checkpoint()` returns: a checkpoint of the world and its scripts, and also the state
-- of the input. Scripts hold only an opaque handle, so they cannot damage what it stands for.

local check = require "nadir.util.check"
local checkpoint = require "nadir.reload.checkpoint"
local native = require "nadir.native"

---@class nadir.internal.UserCheckpoint
---@field play nadir.internal.Play
---@field saved nadir.internal.Checkpoint? nil once it has been destroyed
---@field history nadir.internal.History? if the play had one, `saved` is a keyframe of it
---@field input nadir.internal.Capture what is held, and the presses that no tick has seen
---@field cues nadir.internal.Cues?
---@field next_cue integer?

---@type table<table, nadir.internal.UserCheckpoint> by handle
local contents = setmetatable({}, { __mode = "k" })

-- Each play's newest checkpoint, with which the next shares whatever has not changed.
---@type table<nadir.internal.Play, nadir.internal.Checkpoint>
local latest = setmetatable({}, { __mode = "k" })

local user_checkpoint = {}

local Handle = { __name = "checkpoint", __metatable = "checkpoint" }

local destroy = native.api_function(function(handle)
  local kept = contents[handle]
  if not kept then
    check.fail("destroy", "must be called on a checkpoint, with a colon (checkpoint:destroy())")
  end
  checkpoint.free(kept.saved)
  kept.saved = nil
end)

function Handle:__index(name)
  if name == "valid" then
    return contents[self].saved ~= nil
  end
  return name == "destroy" and destroy or nil
end

---@param play nadir.internal.Play
---@return nadir.Checkpoint
function user_checkpoint.save(play)
  local handle, earlier, history = setmetatable({}, Handle), latest[play], play.history
  local saved = history and history:save_keyframe(earlier) or checkpoint.save(play, earlier)
  latest[play] = saved
  contents[handle] = {
    play = play,
    saved = saved,
    history = history,
    input = native.capture_state({ play.input }, { [getmetatable(play.input)] = true }),
    cues = play.cues,
    next_cue = play.cues and play.cues.next,
  }
  return handle
end

---@param play nadir.internal.Play
---@param handle any
function user_checkpoint.restore(play, handle)
  local kept = contents[handle]
  if not kept then
    check.fail("restore", "expected what play:checkpoint() returned, got %s", native.type(handle))
  elseif kept.play ~= play then
    check.fail("restore", "the checkpoint is of another play")
  elseif not kept.saved then
    check.fail("restore", "the checkpoint has been destroyed")
  elseif play.history and kept.history ~= play.history and kept.saved.play.tick > 0 then
    check.fail("restore", "the checkpoint is from before the play began to keep a history")
  end
  checkpoint.restore(play, kept.saved)
  native.restore_state(kept.input)
  play.cues, play.newest = kept.cues, nil
  if kept.cues then
    kept.cues.next = kept.next_cue
  end
  if play.history then
    local keyframe = kept.saved --[[@as nadir.internal.Keyframe]]
    play.history:jump_to(kept.history == play.history and keyframe or nil)
  end
end

return user_checkpoint
