---@meta
-- The mixer, which bindings/app/mixer.c gives the nadir program.

---One sound that is to be heard now.
---@class nadir.internal.Voice
---@field id integer the same for as long as the voice lasts
---@field sound nadir.Sound
---@field offset number where to start if the voice is new, in seconds of the sound
---@field loop boolean
---@field is_placed boolean if so, a stereo sound's channels are averaged
---@field left number the gain of the left channel
---@field right number the gain of the right channel
---@field speed number 1 is as recorded

---Close a mixer by keeping it in a `<close>` variable.
---@class nadir.internal.Mixer
local Mixer = {}

---From now on the mixer plays on the default sound device.
---@return string? failure
function Mixer:open_device() end

---Decodes a sound now, so that its first voice does not hold up a frame.
---@param sound nadir.Sound
function Mixer:prepare(sound) end

---Voices that are new fade in, and those that are no longer listed fade out.
---@param voices nadir.internal.Voice[] at most `host.max_voices`
function Mixer:set_voices(voices) end

---Mixes the next frames.
---@param frames integer
---@param rate integer frames per second
---@return string samples pairs of a left and a right, each in 16 bits, little-endian
function Mixer:render(frames, rate) end
