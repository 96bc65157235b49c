-- Plays a play's sound on the sound device, which it opens once a script has loaded a sound.

local Listener = require "nadir.sound.listener"
local host = require "nadir.host"
local output = require "nadir.util.output"
local sound_files = require "nadir.sound.sound_files"

---@class nadir.internal.Speakers
---@field listener nadir.internal.Listener
---@field mixer nadir.internal.Mixer? nil until the first sound is loaded
---@field has_failed boolean? if so, the rest of the run is silent
local Speakers = {}
Speakers.__index = Speakers

---@return nadir.internal.Speakers speakers the caller must close them
function Speakers.new()
  return setmetatable({ listener = Listener.new(host.max_voices) }, Speakers)
end

---@param self nadir.internal.Speakers
---@param session nadir.internal.Session
---@param speed number
local function play_voices(self, session, speed)
  if not self.mixer then
    self.mixer = host.new_mixer()
    local failure = self.mixer:open_device()
    if failure then
      error(failure, 0)
    end
  end
  for sound in pairs(sound_files.unprepared) do
    sound_files.unprepared[sound] = nil
    self.mixer:prepare(sound)
  end
  local play = session.play
  local is_stopped = play.world.paused or session.run_error or session.scenario_result
  speed = is_stopped and 0 or speed * play.world.time_scale
  -- With one camera, the picture's is used, since that may be the free camera.
  local cameras = play.cameras[2] and play.cameras or { session.render_state }
  self.mixer:set_voices(self.listener:voices(play, cameras, speed))
end

---Call this after every tick, and in every frame.
---@param session nadir.internal.Session
---@param speed number how fast the user lets play run: 1 as a rule, and 0 in a pause or a rewind
function Speakers:update(session, speed)
  if not self.has_failed and (self.mixer or next(sound_files.unprepared)) then
    local ok, failure = pcall(play_voices, self, session, speed)
    if not ok then
      output.say("playing without sound: %s", failure)
      self.has_failed = true
      self:__close()
    end
  end
end

function Speakers:__close()
  local _ <close> = self.mixer
end

return Speakers
