-- The last step of `nadir replay --update`: decides whether the new recording replaces the old one.

local STATUS = require "nadir.app.status"
local files = require "nadir.util.files"
local output = require "nadir.util.output"
local system = require "nadir.system"

---Renames the old recording aside, and gives the new one its name. If that fails, nothing is lost.
---@param path string the old recording
---@param new_path string the new recording, in the same folder
---@return string? original_path where the old recording is now; nil after a failure
---@return string? failure
local function replace_recording(path, new_path)
  local original_path = path .. ".orig"
  if system.is_taken(original_path) then
    original_path = files.numbered(path, ".orig")
  end
  local ok, cause = os.rename(path, original_path)
  if ok then
    ok, cause = os.rename(new_path, path)
    if not ok then
      os.rename(original_path, path)
    end
  end
  return ok and original_path or nil, cause
end

---Keeps the new recording if the session played all of the old one.
---@param path string the old recording's path
---@param recorded nadir.internal.Recording
---@param session nadir.internal.Session it has recorded to `session.options.record`
---@param status integer how the replay ended
---@return integer status
return function(path, recorded, session, status)
  local new_path = session.options.record --[[@as string]]
  local replay = session.options.replay --[[@as nadir.internal.Replay]]
  -- A recording of a bug ends in a script's error, and is whole if it fails in the same tick again.
  local failed_as_recorded = recorded.failed
    and session.run_error
    and not session.recording_failed
    and session.play.history.now == #recorded.ticks - 1
  if session.play and session.play.has_quit and session.play.history.now < #recorded.ticks then
    status = STATUS.FAILED
  end
  if status ~= STATUS.OK and not failed_as_recorded then
    os.remove(new_path)
    output.say("%s was not updated, since it did not play to its end", path)
    return status
  elseif replay.is_exact and not replay:describe_revision() and recorded.ended then
    os.remove(new_path)
    output.say("%s is up to date", path)
    return STATUS.OK
  end
  local original_path, failure = replace_recording(path, new_path)
  if not original_path then
    os.remove(new_path)
    output.say("%s was not updated: %s", path, failure)
    return STATUS.FAILED
  end
  output.say("updated %s; the original is now %s", path, original_path)
  return STATUS.OK
end
