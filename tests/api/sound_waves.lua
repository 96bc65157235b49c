-- Makes WAV files for the tests of sound, renders plays as --wav does, and measures the result.

local WavWriter = require "nadir.window.wav_writer"
local files = require "nadir.util.files"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"

local waves = { RATE = 48000 }

-- Returns a RIFF chunk, with the padding that an odd size needs.
function waves.chunk(name, contents)
  return name .. ("<s4"):pack(contents) .. ("\0"):rep(#contents % 2)
end

local function encode_sample(value, bits, is_float)
  if is_float then
    return (bits == 32 and "<f" or "<d"):pack(value)
  end
  local whole = math.floor(value * 2 ^ (bits - 1) + 0.5)
  return bits == 8 and string.char(whole + 128) or ("<i" .. bits // 8):pack(whole)
end

-- Returns a WAV file. By default it is 1 s of a 1 kHz sine with an amplitude of 0.5, in 16-bit mono
-- at 48 kHz. `signal(time, channel)` replaces the sine, and `before` and `after` are further chunks.
function waves.file(options)
  local rate, channels, bits = options.rate or 48000, options.channels or 1, options.bits or 16
  local signal = options.signal
    or function(time)
      return 0.5 * math.sin(2 * math.pi * (options.frequency or 1000) * time)
    end
  local samples = {}
  for frame = 0, math.floor((options.seconds or 1) * rate + 0.5) - 1 do
    for channel = 1, channels do
      samples[#samples + 1] = encode_sample(signal(frame / rate, channel), bits, options.float)
    end
  end
  local tag, frame_bytes = options.float and 3 or 1, channels * bits // 8
  local format = ("<I2I4I4I2I2"):pack(channels, rate, rate * frame_bytes, frame_bytes, bits)
  if options.extensible then
    local guid = ("<I4"):pack(tag) .. "\0\0\16\0\128\0\0\170\0\56\155\113"
    format = "\254\255" .. format .. ("<I2I2I4"):pack(22, bits, 2 ^ channels - 1) .. guid
  else
    format = ("<I2"):pack(tag) .. format
  end
  local chunks = waves.chunk("fmt ", format) .. waves.chunk("data", table.concat(samples))
  return waves.chunk("RIFF", "WAVE" .. (options.before or "") .. chunks .. (options.after or ""))
end

-- Loads a sound from a file's contents, or from the options of `waves.file`.
function waves.load(source)
  local folder <close> = support.folder()
  local contents = type(source) == "table" and waves.file(source) or source
  return nadir.load_sound(folder.write("sound.wav", contents))
end

-- Starts an empty level with no gravity. Its camera is at the origin and looks along -Z, unless
-- `state.ears` has another `position` and `rotation`.
function waves.play(options)
  local state
  local level = {
    world = { gravity = { 0, 0, 0 } },
    camera = nadir.camera {
      update = function(self)
        local ears = state.ears or {}
        self.position = ears.position or nadir.vec3(0, 0, 0)
        self.rotation = ears.rotation or nadir.quat.identity
      end,
    },
    build = function(_, own_state)
      state = own_state
    end,
  }
  return t.load(level, options)
end

-- Calls `script(run)`, in which `run(seconds, each)` takes ticks that are heard. Returns the left
-- and the right channel, as lists of numbers from -1 to 1.
function waves.record(play, script)
  local folder <close> = support.folder()
  local path = folder.path .. "/heard.wav"
  do
    local writer <close> = WavWriter.open(path)
    script(function(seconds, each)
      for _ = 1, math.floor(seconds * play.world.rate + 0.5) do
        play:run(play.world.dt, each)
        writer:add_tick(play, false)
      end
    end)
  end
  local contents, left, right = files.read(path), {}, {}
  for i = 1, ("<I4"):unpack(contents, 41) // 4 do
    local l, r = ("<i2i2"):unpack(contents, 41 + 4 * i)
    left[i], right[i] = l / 32767, r / 32767
  end
  return left, right
end

-- Returns both channels of the next seconds of a play.
function waves.listen(play, seconds)
  return waves.record(play, function(run)
    run(seconds)
  end)
end

local function span(samples, from, to)
  return math.floor((from or 0) * waves.RATE) + 1, to and math.floor(to * waves.RATE) or #samples
end

-- The amplitude of a sine with the same power as the samples between two times.
function waves.amplitude(samples, from, to)
  local sum, first, last = 0, span(samples, from, to)
  for i = first, last do
    sum = sum + samples[i] ^ 2
  end
  return math.sqrt(2 * sum / (last - first + 1))
end

-- The amplitude of one frequency between two times, from one term of a Fourier transform.
function waves.amplitude_at(samples, frequency, from, to)
  local real, imaginary, first, last = 0, 0, span(samples, from, to)
  for i = first, last do
    local angle = 2 * math.pi * frequency * i / waves.RATE
    real, imaginary = real + samples[i] * math.cos(angle), imaginary + samples[i] * math.sin(angle)
  end
  return 2 * math.sqrt(real ^ 2 + imaginary ^ 2) / (last - first + 1)
end

-- The frequency of a tone between two times, from the moments at which it rises through 0.
function waves.frequency(samples, from, to)
  local times, first, last = {}, span(samples, from, to)
  for i = first, last - 1 do
    if samples[i] < 0 and samples[i + 1] >= 0 then
      times[#times + 1] = (i + samples[i] / (samples[i] - samples[i + 1])) / waves.RATE
    end
  end
  return times[2] and (#times - 1) / (times[#times] - times[1]) or 0
end

-- The largest change from one sample to the next. The silence before the first counts.
function waves.largest_step(samples)
  local largest = 0
  for i, sample in ipairs(samples) do
    largest = math.max(largest, math.abs(sample - (samples[i - 1] or 0)))
  end
  return largest
end

return waves
