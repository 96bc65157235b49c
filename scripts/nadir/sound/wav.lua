-- The header of a WAV file of 16-bit samples.

local wav = {}

local PCM, SAMPLE_BYTES = 1, 2

---@param frames integer how many samples each channel has
---@param channels integer
---@param rate integer frames per second
---@return string header the samples follow it, frame by frame and little-endian
function wav.header(frames, channels, rate)
  local frame_bytes = channels * SAMPLE_BYTES
  local format = ("<I2I2I4I4I2I2"):pack(
    PCM,
    channels,
    rate,
    rate * frame_bytes,
    frame_bytes,
    8 * SAMPLE_BYTES
  )
  local chunks = ("<c4c4s4c4I4"):pack("WAVE", "fmt ", format, "data", frames * frame_bytes)
  return ("<c4I4"):pack("RIFF", #chunks + frames * frame_bytes) .. chunks
end

return wav
