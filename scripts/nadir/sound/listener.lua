-- Decides what is heard: which of a world's sound sources get a voice, and how loud each is in each
-- ear. It only reads the play.
--
-- Voices follow from the sources as they are now, and not from the calls that made them. So ticks
-- that nobody listens to, such as those of a rewind or the ghost, leave nothing behind to be heard.

local sound_files = require "nadir.sound.sound_files"
local sources = require "nadir.sound.sources"

---@class nadir.internal.Listener
---@field max_voices integer
---@field heard table<nadir.internal.SoundSource, nadir.internal.Voice> the last result of `voices`
---@field last_id integer that of the newest voice
---@field world nadir.World? the world of the last call
---@field tick integer? that world's tick then
local Listener = {}
Listener.__index = Listener

---@alias nadir.internal.Ears { position: nadir.Vec3, rotation: nadir.Quat }

-- A sound with less gain than this would be below the last bit of a 16-bit sample.
local MIN_GAIN = 2 ^ -16
-- Within about this many metres of the camera, a sound moves to the middle. It would otherwise jump
-- from one ear to the other as it passed through.
local HEAD_RADIUS = 0.25
-- A source takes another's voice only if it is this many times as loud. Two that are almost equal
-- would otherwise take it from each other in every tick.
local STEALING_MARGIN = 1.25

---@param max_voices integer
---@return nadir.internal.Listener
function Listener.new(max_voices)
  return setmetatable({ max_voices = max_voices, heard = {}, last_id = 0 }, Listener)
end

---The gain falls with the inverse of the distance to the nearest camera. The direction is an
---average over the cameras, weighted by the power that each hears.
---@param position nadir.Vec3
---@param radius number
---@param cameras nadir.internal.Ears[]
---@return number gain from 0 to 1
---@return number pan from -1 for the left to 1 for the right
local function locate(position, radius, cameras)
  local loudest, pan, power = 0, 0, 0
  for _, camera in ipairs(cameras) do
    local offset = camera.rotation:inverse() * (position - camera.position)
    local distance = offset:length()
    local gain = radius / math.max(distance, radius)
    loudest, power = math.max(loudest, gain), power + gain * gain
    pan = pan + gain * gain * offset.x / math.max(distance, HEAD_RADIUS)
  end
  return loudest, power > 0 and math.min(math.max(pan / power, -1), 1) or 0
end

---@param settings nadir.internal.SoundSettings
---@return nadir.Vec3? position nil if the sound is not placed in the world
local function position_of(settings)
  local body, position = settings.body, settings.position
  if body then
    return position and body:to_world(position) or body.position --[[@as nadir.Vec3]]
  end
  return position
end

---@param source nadir.internal.SoundSource
---@param play nadir.internal.Play
---@param cameras nadir.internal.Ears[]
---@param speed number
---@return table? voice nil if the source cannot be heard
function Listener:voice_of(source, play, cameras, speed)
  local settings = source.settings
  if settings.volume < MIN_GAIN or settings.pitch == 0 or not sources.is_audible(source) then
    return nil
  elseif settings.body and not settings.body.valid then
    return nil
  end
  local position, gain, left, right = position_of(settings), settings.volume, 1, 1
  if position then
    local nearness, pan = locate(position, settings.radius, cameras)
    -- Constant-power panning: the squares of the two gains add up to 1.
    local angle = (pan + 1) * math.pi / 4
    gain, left, right = gain * nearness, math.cos(angle), math.sin(angle)
  end
  local sound, old = sound_files.newest(settings.sound, play), self.heard[source]
  -- A new voice plays the tick that has just been taken, so a new source is heard from its start.
  local offset = math.max(sources.played_at(source, play.world.tick - 1), 0)
  local is_playing = old and old.sound == sound
  if gain >= MIN_GAIN and (is_playing or settings.loop or offset < sound.duration) then
    return {
      source = source,
      priority = is_playing and gain * STEALING_MARGIN or gain,
      id = is_playing and old.id or nil,
      sound = sound,
      offset = offset,
      loop = settings.loop,
      is_placed = position ~= nil,
      left = gain * left,
      right = gain * right,
      speed = settings.pitch * speed,
    }
  end
end

---@param a table
---@param b table
---@return boolean
local function is_louder(a, b)
  return a.priority > b.priority
end

---Call this after every tick that is to be heard, and whenever the speed changes.
---@param play nadir.internal.Play
---@param cameras nadir.internal.Ears[]
---@param speed number simulated seconds for each real second, or 0 in a pause
---@return nadir.internal.Voice[] voices the loudest, up to the limit
function Listener:voices(play, cameras, speed)
  local world, voices = play.world, {}
  if world ~= self.world or world.tick ~= self.tick and world.tick ~= self.tick + 1 then
    self.heard = {} -- Time has jumped, so each voice starts again at its new place.
  end
  self.world, self.tick = world, world.tick
  for _, source in ipairs(speed > 0 and sources.list(world) or {}) do
    voices[#voices + 1] = self:voice_of(source, play, cameras, speed)
  end
  if #voices > self.max_voices then
    table.sort(voices, is_louder)
    voices = table.move(voices, 1, self.max_voices, 1, {})
  end
  self.heard = {}
  for _, voice in ipairs(voices) do
    if not voice.id then
      voice.id, self.last_id = self.last_id + 1, self.last_id + 1
    end
    self.heard[voice.source] = voice
  end
  return voices
end

return Listener
