-- Synthesises the shipped sounds. To write them, run this from the top of the tree:
--   build/nadir run tests/api/write_sounds.lua --headless --trusted
-- Scripts' arithmetic is the same on every system, so the files are too.

local files = require "nadir.util.files"
local wav = require "nadir.sound.wav"

local RATE = 22050
local PEAK = 29000 -- Each file's largest sample, which is 1 dB below full scale.
local LOOP_SECONDS = 0.8 -- Each frequency in a loop fits a whole number of cycles into this.

local function sine(cycles)
  return math.sin(2 * math.pi * cycles)
end

-- Returns a function of time: white noise through a two-pole resonator, with an RMS of 1. The
-- filter runs twice over the same noise, so its output repeats every LOOP_SECONDS with no seam.
local function noise(frequency, bandwidth)
  local count, radius = LOOP_SECONDS * RATE, math.exp(-math.pi * bandwidth / RATE)
  local feedback = 2 * radius * math.cos(2 * math.pi * frequency / RATE)
  local samples, last, before, power = {}, 0, 0, 0
  for _ = 1, 2 do
    local state = frequency
    power = 0
    for i = 0, count - 1 do
      state = state * 48271 % 2147483647 -- Park and Miller's generator.
      last, before = state / 2147483647 - 0.5 + feedback * last - radius * radius * before, last
      samples[i], power = last, power + last * last
    end
  end
  return function(t)
    return samples[math.floor(t * RATE + 0.5)] / math.sqrt(power / count)
  end
end

-- The number of cycles so far of a tone that glides exponentially from one frequency to another.
local function glide(t, from, to, seconds)
  return to * t + (from - to) * seconds * (1 - math.exp(-t / seconds))
end

local SOUNDS = {}

-- Four cylinders at 3,000 rpm fire 100 times a second. They differ a little, which adds weaker
-- harmonics of the 25 Hz cycle. Each firing also lets out a puff of noise.
function SOUNDS.engine()
  local exhaust = noise(500, 900)
  return LOOP_SECONDS,
    function(t)
      local sum = 0
      for harmonic = 2, 64 do
        local strength = harmonic % 4 == 0 and 1 or harmonic % 2 == 0 and 0.35 or 0.15
        sum = sum + strength * sine(25 * harmonic * t + harmonic * harmonic / 37) / (harmonic + 2)
      end
      return sum + 0.012 * (1 + sine(100 * t)) * exhaust(t)
    end
end

-- A roar, a hiss and a turbine's whine.
function SOUNDS.thruster()
  local roar, hiss = noise(140, 220), noise(1200, 1600)
  return LOOP_SECONDS,
    function(t)
      return roar(t)
        + 0.3 * hiss(t)
        + 0.6 * sine(110 * t)
        + 0.2 * sine(660 * t)
        + 0.1 * sine(995 * t)
    end
end

-- A wavering squeal over a scrub.
function SOUNDS.skid()
  local ring, scrub = noise(1050, 60), noise(700, 1500)
  return LOOP_SECONDS,
    function(t)
      local cycles = 900 * t + 0.5 * sine(8.75 * t) + 0.15 * sine(31.25 * t)
      return sine(cycles) + 0.35 * sine(2 * cycles) + 0.5 * ring(t) + 0.3 * scrub(t)
    end
end

-- A crack, and four modes of a box. The higher a mode is, the sooner it dies away.
function SOUNDS.impact()
  local crack = noise(1500, 2500)
  return 0.3,
    function(t)
      local sum = 0.7 * crack(t) * math.exp(-t / 0.012)
      for i, frequency in ipairs { 115, 197, 331, 562 } do
        sum = sum + sine(frequency * t) * math.exp(-t * i / 0.06) / math.sqrt(i)
      end
      return sum
    end
end

-- A rising tone, with a swish.
function SOUNDS.jump()
  local swish, seconds = noise(1800, 1500), 0.18
  return seconds,
    function(t)
      local envelope = math.min(t / 0.01, 1) * (1 - t / seconds) ^ 2
      return envelope * (sine(glide(t, 190, 560, 0.12)) + 0.15 * swish(t))
    end
end

-- A falling thud, with a scuff.
function SOUNDS.land()
  local scuff = noise(600, 900)
  return 0.2,
    function(t)
      return sine(glide(t, 170, 60, 0.03)) * math.exp(-t / 0.04)
        + 0.3 * scuff(t) * math.exp(-t / 0.025)
    end
end

local function encode(seconds, signal)
  local values, peak = {}, 0
  for i = 1, math.floor(seconds * RATE + 0.5) do
    values[i] = signal((i - 1) / RATE)
    peak = math.max(peak, math.abs(values[i]))
  end
  for i, value in ipairs(values) do
    values[i] = ("<i2"):pack(math.floor(value / peak * PEAK + 0.5))
  end
  return wav.header(#values, 1, RATE) .. table.concat(values)
end

local level = {}

-- Returns each file's contents, by its path from scripts/.
function level.synthesise()
  local contents = {}
  for name, make in pairs(SOUNDS) do
    contents["examples/sound_effects/" .. name .. ".wav"] = encode(make())
  end
  return contents
end

function level.build()
  for path, contents in pairs(level.synthesise()) do
    local failure = files.write("scripts/" .. path, contents)
    assert(not failure, failure)
  end
end

return level
