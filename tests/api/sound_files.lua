-- nadir.load_sound: WAV files as editors save them, bad files, and reloading. Ogg Vorbis and
-- compressed WAV files need an encoder, so tests/cli/sound.sh has those.

local files = require "nadir.util.files"
local nadir = require "nadir"
local support = require "support"
local system = require "nadir.system"
local t = require "nadir.test"
local waves = require "sound_waves"

local chunk = waves.chunk

local function listen_to(sound)
  local play = waves.play()
  play.world:sound(sound)
  return waves.listen(play, 0.1)
end

local function check_tone(sound)
  local left, right = listen_to(sound)
  t.near(sound.duration, 0.1, 1e-4)
  t.near(waves.frequency(left, 0.01, 0.09), 1000, 0.5)
  -- 8 bits, and a spline through 8 samples a cycle, are each good to about 1%.
  t.near(waves.amplitude(left, 0.01, 0.09), 0.5, 0.005)
  t.near(waves.amplitude(right, 0.01, 0.09), 0.5, 0.005)
end

for name, options in pairs {
  ["8 bits at 8 kHz"] = { bits = 8, rate = 8000 },
  ["8 bits with an odd size"] = { bits = 8, rate = 11025, after = chunk("LIST", "INFO") },
  ["16-bit stereo at 44.1 kHz"] = { channels = 2, rate = 44100 },
  ["24 bits at 96 kHz"] = { bits = 24, rate = 96000 },
  ["24-bit stereo, extensible"] = { bits = 24, channels = 2, extensible = true },
  ["32 bits at 192 kHz"] = { bits = 32, rate = 192000 },
  ["floats"] = { bits = 32, float = true, before = chunk("fact", "\0\0\0\0") },
  ["floats, extensible"] = { bits = 32, float = true, extensible = true },
  ["doubles"] = { bits = 64, float = true },
  ["5.1 channels"] = { channels = 6, extensible = true },
  ["an editor's further chunks"] = {
    before = chunk("JUNK", ("\0"):rep(27)) .. chunk("bext", ("\0"):rep(602)),
    after = chunk("LIST", "INFO" .. chunk("ISFT", "editor\0"))
      .. chunk("id3 ", "ID3\4\0\0\0\0\0\0"),
  },
} do
  t.scenario("a WAV file plays its tone: " .. name, function()
    options.seconds = 0.1
    local sound = waves.load(options)
    t.equal(sound.channels, options.channels or 1)
    t.equal(sound.sample_rate, options.rate or 48000)
    check_tone(sound)
  end)
end

t.scenario("a WAV file that was written to a pipe, with no sizes, plays", function()
  local file, unknown = waves.file { seconds = 0.1 }, "\255\255\255\255"
  check_tone(waves.load("RIFF" .. unknown .. file:sub(9, 40) .. unknown .. file:sub(45)))
end)

t.scenario("floats past full scale are clipped, and NaN is silence", function()
  local values = { 0 / 0, math.huge, -3 }
  local left = listen_to(waves.load {
    bits = 32,
    float = true,
    seconds = 0.09,
    signal = function(time)
      return values[math.floor(time / 0.03) + 1]
    end,
  })
  t.near(nadir.vec3(left[720], left[2160], left[3600]), nadir.vec3(0, 1, -1), 0.001)
end)

t.scenario("a bad file is refused, with its path and the cause", function()
  local good = waves.file { seconds = 0.01 }
  for contents, cause in pairs {
    [""] = "is not a WAV or Ogg Vorbis file",
    ["This is a text file, and it is long enough for a header."] = "is not a WAV or Ogg Vorbis",
    [good:sub(1, 30)] = "it is damaged",
    ["OggS" .. ("\0"):rep(100)] = "it is damaged",
    [waves.file { seconds = 0 }] = "it has no samples",
    [waves.file { seconds = 0.01, channels = 9 }] = "its number of channels must be from 1 to 8",
    [waves.file { rate = 500 }] = "its sample rate must be from 1000",
    [(">c4I4I4I4I4I4"):pack(".snd", 24, 8, 3, 8000, 1) .. ("\0"):rep(8)] = "another sound format",
  } do
    t.raises(function()
      waves.load(contents)
    end, "load_sound: /.*/sound%.wav: .*" .. cause)
  end
  support.refuses("load_sound: nothing.wav: there is no such file", function()
    nadir.load_sound "nothing.wav"
  end)
end)

t.scenario("a file past a limit is refused", function()
  local folder <close> = support.folder()
  local header = waves.file({ seconds = 0, bits = 8 }):sub(1, 40) .. "\255\255\255\255"
  for size, cause in pairs {
    [30000045] = "it has 30000001 samples in each channel, and the limit is 30000000",
    [2 ^ 33] = "the file has 8192 MB, and the limit is 128 MB",
  } do
    local path = folder.write("long.wav", header)
    t.ok(os.execute(("truncate -s %d '%s'"):format(size, path)))
    support.refuses(cause, function()
      nadir.load_sound(path)
    end)
  end
end)

t.scenario("no damage to a header crashes loading or playing", function()
  local folder <close> = support.folder()
  local good, play, loaded = waves.file { seconds = 0.01, extensible = true }, waves.play(), 0
  waves.record(play, function(run)
    for i = 1, 68 do
      for _, byte in ipairs { "\0", "\1", "\255" } do
        local path =
          folder.write(i .. byte:byte() .. ".wav", good:sub(1, i - 1) .. byte .. good:sub(i + 1))
        local ok, sound = pcall(nadir.load_sound, path)
        if ok then
          play.world:sound(sound)
          loaded = loaded + 1
        end
      end
      run(1 / 60)
    end
  end)
  t.ok(loaded > 0 and loaded < 3 * 68, "some damage is harmless, and some is refused")
end)

t.scenario("saving a file changes what is playing, even if no script loads it again", function()
  local folder <close> = support.folder()
  local function save(name, frequency)
    folder.write(name, waves.file { seconds = 0.1, frequency = frequency })
  end
  save("built.wav", 1000)
  save("kept.wav", 300)
  local play = t.load(folder.write(
    "level.lua",
    [[local nadir = require "nadir"
    return {
      build = function(world) world:sound(nadir.load_sound "built.wav", { loop = true }) end,
      step = function(world, state)
        state.kept = state.kept or world:sound(nadir.load_sound "kept.wav", { loop = true })
      end,
    }]]
  ))
  local left = waves.record(play, function(run)
    run(0.2)
    save("built.wav", 2000)
    save("kept.wav", 400)
    play:reload()
    run(0.2)
    folder.write("built.wav", "not a sound")
    t.raises(function()
      play:reload()
    end, "built.wav: it is damaged")
    run(0.1)
  end)
  for frequency, expected in pairs { [1000] = 0.5, [300] = 0.5, [2000] = 0, [400] = 0 } do
    t.near(waves.amplitude_at(left, frequency, 0.1, 0.2), expected, 0.002)
    t.near(waves.amplitude_at(left, frequency, 0.3, 0.5), 0.5 - expected, 0.002)
  end
end)

t.scenario("the shipped sounds are what their script writes", function()
  local count = 0
  for path, contents in pairs(require("write_sounds").synthesise()) do
    t.ok(files.read(system.script_folder .. "/" .. path) == contents, path .. " is up to date")
    count = count + 1
  end
  for _, name in ipairs(system.list_folder(system.script_folder .. "/examples/sound_effects")) do
    count = count - (name:find "%.wav$" and 1 or 0)
  end
  t.equal(count, 0, "files that the script does not write")
end)
