-- What is heard: sound is rendered as --wav renders it, and measured.

local nadir = require "nadir"
local t = require "nadir.test"
local waves = require "sound_waves"

local vec3, quat, amplitude = nadir.vec3, nadir.quat, waves.amplitude

local tone = waves.load {} -- 1 s at 1 kHz, with an amplitude of 0.5.
local CENTRED = 0.5 * math.sqrt(0.5) -- Its amplitude in each ear, when each has half of the power.
local TOLERANCE = 0.002 -- Of an amplitude. A window that is not a whole number of cycles costs this.

-- Plays a loop of the tone, and returns its settled amplitude in each ear.
local function levels(options, ears)
  local play = waves.play()
  options.loop, play.state.ears = true, ears
  play.world:sound(tone, options)
  local left, right = waves.listen(play, 0.1)
  return amplitude(left, 0.05), amplitude(right, 0.05)
end

local function check_levels(left, right, options, ears)
  local heard_left, heard_right = levels(options, ears)
  t.near(heard_left, left, TOLERANCE, "the left")
  t.near(heard_right, right, TOLERANCE, "the right")
end

t.scenario("a sound is in the ear that it is beside, and has the same power all round", function()
  check_levels(0, 0.5, { position = { 3, 0, 0 } })
  check_levels(0.5, 0, { position = { -3, 0, 0 } })
  for _, position in ipairs { { 0, 0, -3 }, { 0, 0, 3 }, { 0, 3, 0 }, { 0, 0, 0 } } do
    check_levels(CENTRED, CENTRED, { position = position })
  end
  local left, right = levels { position = { 2, 0, -2 } }
  t.less(2 * left, right)
  t.near(math.sqrt(left ^ 2 + right ^ 2), 0.5, TOLERANCE)
end)

t.scenario("left and right are the camera's, wherever it is and whichever way is up", function()
  local far = vec3(1e7, -2e7, 3e7)
  local upside_down = { position = far, rotation = quat.axis_angle({ 0, 0, 1 }, math.pi) }
  check_levels(0.5, 0, { position = far + { 3, 0, 0 } }, upside_down)
  local turned_left = { rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2) }
  check_levels(0, 0.5, { position = { 0, 0, -3 } }, turned_left)
end)

t.scenario("beyond its radius, a sound halves at twice the distance", function()
  for _, distance in ipairs { 5, 10, 20, 40 } do
    check_levels(0, 0.5 * 5 / distance, { position = { distance, 0, 0 } })
  end
  check_levels(0, 0.25, { position = { 40, 0, 0 }, radius = 20 })
  check_levels(0, 0.125, { position = { 10, 0, 0 }, volume = 0.5 })
end)

t.scenario("a sound with no place keeps its stereo, and one with a place loses it", function()
  local only_left = waves.load {
    channels = 2,
    seconds = 0.1,
    signal = function(time, channel)
      return channel == 1 and 0.5 * math.sin(2000 * math.pi * time) or 0
    end,
  }
  for position, expected in pairs { [false] = { 0.5, 0 }, [vec3(1, 0, 0)] = { 0, 0.25 } } do
    local play = waves.play()
    play.world:sound(only_left, { loop = true, position = position or nil })
    local left, right = waves.listen(play, 0.1)
    t.near(amplitude(left, 0.05), expected[1], TOLERANCE)
    t.near(amplitude(right, 0.05), expected[2], TOLERANCE)
  end
  check_levels(0.5, 0.5, {}, { position = vec3(1000, 0, 0) })
end)

t.scenario("a sound moves with its body, at its offset, and stops with it", function()
  local play = waves.play()
  local body = play.world:body {
    shape = nadir.sphere(1),
    position = { -13, 0, 0 },
    rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2),
    velocity = { 6, 0, 0 },
  }
  play.world:sound(tone, { body = body, position = { 0, 0, 10 }, loop = true }) -- From x = -3 to 3.
  local left, right = waves.record(play, function(run)
    run(1)
    body:destroy()
    run(0.1)
  end)
  t.near(amplitude(left, 0.1, 0.3), 0.5, TOLERANCE)
  t.near(amplitude(right, 0.1, 0.3), 0, TOLERANCE)
  t.near(amplitude(right, 0.7, 0.9), 0.5, TOLERANCE)
  t.near(amplitude(left, 0.7, 0.9), 0, TOLERANCE)
  t.equal(amplitude(right, 1.02), 0)
end)

t.scenario("in split screen, a sound is heard from the nearer camera, and only once", function()
  local play = t.load {
    world = { gravity = { 0, 0, 0 } },
    split_screen = true,
    camera = nadir.camera {
      update = function(self, target)
        self.position, self.rotation = target.position, quat.identity
      end,
    },
    build = function(world, state)
      state.players = {}
      for i = 1, 2 do
        state.players[i] = world:body { shape = nadir.sphere(0.01), position = { i * 1000, 0, 0 } }
      end
    end,
  }
  local source = play.world:sound(tone, { position = { 1003, 0, 0 }, loop = true })
  local function check(expected_left, expected_right)
    local left, right = waves.listen(play, 0.1)
    t.near(amplitude(left, 0.05), expected_left, TOLERANCE, "the left")
    t.near(amplitude(right, 0.05), expected_right, TOLERANCE, "the right")
  end
  check(0, 0.5)
  source.position = { 1990, 0, 0 }
  check(0.25, 0)
  play.state.players[1].position = { 2000, 0.05, 0 }
  check(0.25, 0)
end)

for _, rate in ipairs { 30, 60, 240 } do
  t.scenario(("pitch sets a one-shot's frequency and length, at %d Hz"):format(rate), function()
    local short = waves.load { seconds = 0.2 }
    for _, pitch in ipairs { 0.5, 1, 1.37, 2 } do
      local play, seconds = waves.play { rate = rate }, 0.2 / pitch
      play.world:sound(short, { pitch = pitch })
      local left = waves.listen(play, 0.5)
      t.near(waves.frequency(left, 0, seconds), 1000 * pitch, 0.1)
      t.near(amplitude(left, 0.002, seconds - 0.002), 0.5, TOLERANCE)
      t.equal(amplitude(left, seconds + 0.0001), 0)
    end
  end)
end

t.scenario("a one-shot that is shorter than a tick is heard whole, and once", function()
  local play = waves.play { rate = 30 }
  play.world:sound(waves.load { seconds = 0.01 })
  local left = waves.listen(play, 0.5)
  t.near(amplitude(left, 0.002, 0.008), 0.5, TOLERANCE)
  t.equal(amplitude(left, 0.0101), 0)
end)

t.scenario("a loop is a pure tone across its seam, from a file of another rate", function()
  local play = waves.play()
  play.world:sound(waves.load { rate = 22050, seconds = 0.02 }, { loop = true })
  local left = waves.listen(play, 0.3)
  local wanted = waves.amplitude_at(left, 1000, 0.1, 0.3)
  t.near(wanted, 0.5, TOLERANCE)
  t.less(math.sqrt(math.abs(amplitude(left, 0.1, 0.3) ^ 2 - wanted ^ 2)), 0.5e-3, "60 dB down")
end)

t.scenario("nothing clicks as sounds start, stop, end, move, pause and change", function()
  -- A constant is the worst case: any cut in it is a step of its whole size.
  local constant = waves.load {
    seconds = 0.1,
    signal = function()
      return 0.5
    end,
  }
  local play = waves.play { rewind = 5 }
  local world = play.world
  local left, right = waves.record(play, function(run)
    world:sound(constant)
    run(0.2)
    local source = world:sound(constant, { loop = true, position = { 1, 0, 0 } })
    for _, change in ipairs {
      { source, "position", { -1, 0, 0 } },
      { source, "volume", 0.1 },
      { source, "volume", 0 },
      { source, "volume", 1 },
      { source, "pitch", 3 },
      { world, "paused", true },
      { world, "paused", false },
    } do
      run(0.05)
      change[1][change[2]] = change[3]
    end
    run(0.05)
    source:destroy()
    run(0.05)
  end)
  t.near(math.max(table.unpack(left)), 0.5, TOLERANCE)
  -- The quickest fade takes 2 ms, which is 96 samples.
  t.less(math.max(waves.largest_step(left), waves.largest_step(right)), 0.5 / 95)
end)

t.scenario("a change of pitch glides, and arrives", function()
  local play = waves.play()
  local source = play.world:sound(tone, { loop = true })
  local left = waves.record(play, function(run)
    run(0.1)
    source.pitch = 2
    run(0.2)
  end)
  t.near(waves.frequency(left, 0.1, 0.105), 1250, 100)
  t.near(waves.frequency(left, 0.2, 0.3), 2000, 0.1)
end)

-- Its sample at each time is that time, so what is heard says where in the sound a voice is.
local clock = waves.load {
  signal = function(time)
    return time * 0.9
  end,
}

t.scenario("a pause is silent, and sounds go on from where they were", function()
  local play = waves.play()
  play.world:sound(clock)
  local left = waves.record(play, function(run)
    run(0.3)
    play.world.paused = true
    run(0.3)
    play.world.paused = false
    run(0.2)
  end)
  t.equal(amplitude(left, 0.32, 0.6), 0)
  t.near(left[0.7 * waves.RATE] / 0.9, 0.4, 0.001)
end)

t.scenario("half the time scale is an octave lower, and lasts twice as long", function()
  local play = waves.play()
  play.world.time_scale = 0.5
  play.world:sound(waves.load { seconds = 0.2 })
  local left = waves.listen(play, 0.3)
  t.equal(#left, 0.6 * waves.RATE)
  t.near(waves.frequency(left, 0, 0.4), 500, 0.1)
  t.near(amplitude(left, 0.3, 0.39), 0.5, TOLERANCE)
  t.equal(amplitude(left, 0.401), 0)
end)

t.scenario("ticks that a rewind and the ghost run again are silent", function()
  local beep = waves.load { seconds = 0.05 }
  local play = t.load({
    build = function() end,
    step = function(world)
      if world.tick == 6 or world.tick == 36 then
        world:sound(beep)
      end
    end,
  }, { rewind = 5 })
  local left = waves.record(play, function(run)
    run(0.8)
    play:rewind(0.5) -- This runs the first beep's tick again.
    play:ghost() -- This runs the second's.
    run(0.4)
  end)
  t.near(amplitude(left, 0.11, 0.14), 0.5, TOLERANCE)
  t.near(amplitude(left, 0.61, 0.64), 0.5, TOLERANCE)
  t.equal(amplitude(left, 0.651, 1.1), 0)
  t.near(amplitude(left, 1.11, 1.14), 0.5, TOLERANCE, "play reaches the second beep again")
end)

t.scenario("after a rewind, a loop that was playing then plays from its place then", function()
  local play = t.load({
    build = function(world, state)
      state.loop = world:sound(clock, { loop = true })
    end,
    step = function(world, state)
      if world.tick == 36 then
        state.loop:destroy()
      end
    end,
  }, { rewind = 5 })
  local left = waves.record(play, function(run)
    run(0.8)
    play:rewind(0.6)
    run(0.2)
  end)
  t.equal(amplitude(left, 0.62, 0.8), 0)
  t.near(left[0.9 * waves.RATE] / 0.9, 0.3, 0.001)
end)

t.scenario("the 64 loudest are heard, and another comes back when there is room", function()
  local play, low, loud = waves.play(), waves.load { frequency = 250, seconds = 0.1 }, {}
  play.world:sound(low, { loop = true, volume = 0.01 })
  local left = waves.record(play, function(run)
    run(0.1)
    for i = 1, 64 do
      loud[i] = play.world:sound(tone, { loop = true, volume = 0.02 })
    end
    run(0.2)
    loud[1]:destroy()
    run(0.2)
  end)
  t.near(waves.amplitude_at(left, 250, 0.02, 0.1), 0.005, 1e-4)
  t.near(waves.amplitude_at(left, 250, 0.2, 0.3), 0, 1e-4)
  t.near(waves.amplitude_at(left, 1000, 0.2, 0.3), 64 * 0.01, TOLERANCE)
  t.near(waves.amplitude_at(left, 250, 0.4, 0.5), 0.005, 1e-4)
end)

t.scenario("a mix that is too loud is turned down, and not clipped", function()
  local play = waves.play()
  play.world:sound(tone, { loop = true, volume = 1e6 })
  local left = waves.listen(play, 0.2)
  t.near(waves.amplitude_at(left, 1000, 0.1, 0.2), 1, 0.01)
  t.less(waves.amplitude_at(left, 3000, 0.1, 0.2), 0.001, "clipping would give 0.42")
end)

t.scenario("a change of level stops the old level's sounds", function()
  local play = t.load {
    build = function(world, state)
      state.music = not state.is_second and world:sound(tone, { loop = true }) or nil
    end,
    step = function(world, state)
      if world.tick == 6 and not state.is_second then
        nadir.load_level({ build = function() end }, { is_second = true, music = state.music })
      end
    end,
  }
  local left = waves.listen(play, 0.3)
  t.near(amplitude(left, 0.05, 0.1), 0.5, TOLERANCE)
  t.equal(amplitude(left, 0.14), 0)
  t.equal(play.state.music, nil)
end)
