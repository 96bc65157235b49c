-- Implements --wav: writes what a player would hear to a file, a tick at a time.

local Listener = require "nadir.sound.listener"
local frame = require "nadir.level.frame"
local host = require "nadir.host"
local input = require "nadir.input.input"
local wav = require "nadir.sound.wav"

---@class nadir.internal.WavWriter
---@field path string
---@field file file*
---@field listener nadir.internal.Listener
---@field mixer nadir.internal.Mixer
---@field seconds number how long the ticks so far would have taken in a window
---@field frames integer how many have been written
local WavWriter = {}
WavWriter.__index = WavWriter

local RATE, CHANNELS = 48000, 2
local MAX_SECONDS = 6 * 3600 -- A WAV file's sizes have 32 bits, which is a little more than this.

---Raises unless a call on the file succeeded.
---@param path string
---@param ok any
---@param cause string?
---@return any ok
local function check_written(path, ok, cause)
  return ok or error(("cannot write %s: %s"):format(path, tostring(cause):gsub("^.*: ", "")), 0)
end

---Creates the file, or raises.
---@param path string
---@return nadir.internal.WavWriter writer the caller must close it
function WavWriter.open(path)
  local file = check_written(path, io.open(path, "wb"))
  check_written(path, file:write(wav.header(0, CHANNELS, RATE)))
  local fields = {
    path = path,
    file = file,
    listener = Listener.new(host.max_voices),
    mixer = host.new_mixer(),
    seconds = 0,
    frames = 0,
  }
  return setmetatable(fields, WavWriter)
end

---Runs the cameras, from which the sound is heard. A frame also turns each player's `input:view`,
---which could change the run, so that is undone.
---@param play nadir.internal.Play
local function move_cameras(play)
  local views = {}
  for number, player in ipairs(play.input.players) do
    views[number] = player.view_numbers
  end
  frame(play, play.world.dt, 1)
  for number, player in ipairs(play.input.players) do
    input.adopt_view(player, views[number])
  end
end

---Writes the sound of the tick that has just been taken.
---@param play nadir.internal.Play
---@param has_frame boolean whether the cameras have already run for this tick
function WavWriter:add_tick(play, has_frame)
  if not has_frame then
    move_cameras(play)
  end
  local world = play.world
  local speed = world.paused and 0 or world.time_scale
  self.seconds = self.seconds + world.dt / (world.paused and 1 or speed)
  if self.seconds > MAX_SECONDS then
    check_written(self.path, false, "a WAV file holds at most 6 hours")
  end
  local frames = math.floor(self.seconds * RATE + 0.5)
  self.mixer:set_voices(self.listener:voices(play, play.cameras, speed))
  check_written(self.path, self.file:write(self.mixer:render(frames - self.frames, RATE)))
  self.frames = frames
end

---Puts the length in the file's header, and closes the file. Raises if that fails.
function WavWriter:__close()
  check_written(self.path, self.file:seek "set")
  check_written(self.path, self.file:write(wav.header(self.frames, CHANNELS, RATE)))
  check_written(self.path, self.file:close())
end

return WavWriter
