-- world:sound as a script sees it: lifetimes, properties, errors, reloading and rewinding.

local edited_project = require "edited_project"
local nadir = require "nadir"
local support = require "support"
local t = require "nadir.test"
local waves = require "sound_waves"

local FILE = waves.file { rate = 1000, frequency = 100 }
local second = waves.load(FILE)

local function seconds_until_end(world, source)
  local start = world.time
  while source.valid and world.time < 10 do
    world:step()
  end
  return world.time - start
end

t.scenario("a one-shot is valid for its duration over its pitch, at any rate", function()
  for _, rate in ipairs { 30, 60, 120, 240 } do
    for _, pitch in ipairs { 0.5, 1, 2 } do
      local world = nadir.world { rate = rate }
      world:run(0.5)
      t.near(seconds_until_end(world, world:sound(second, { pitch = pitch })), 1 / pitch, 1e-9)
    end
  end
end)

t.scenario("a new pitch applies to what is left, and a pitch of 0 holds the sound", function()
  local world = nadir.world()
  local source = world:sound(second)
  world:run(0.5)
  source.pitch = 0
  world:run(3)
  source.pitch = 2
  t.near(seconds_until_end(world, source), 0.25, 1e-9)
end)

t.scenario("a pause holds a one-shot, and the time scale does not change its ticks", function()
  local play = waves.play()
  local source = play.world:sound(second)
  play.world.paused = true
  play:run(2)
  play.world.paused, play.world.time_scale = false, 0.25
  t.near(seconds_until_end(play.world, source), 1, 1e-9)
end)

t.scenario("a loop lasts until it, its body or its owner is destroyed", function()
  local world = nadir.world()
  local character, owner = world:character {}, world:body { shape = nadir.sphere(1) }
  local alone = world:sound(second, { loop = true, name = "hum" })
  local carried = world:sound(second, { loop = true, body = character })
  local owned = world:sound(second, { loop = true, owner = owner })
  world:run(3)
  t.ok(alone.valid and carried.valid and owned.valid)
  t.equal(world:find "hum", alone)
  t.equal(carried.body, character.body)
  for _, thing in ipairs { alone, alone, character, owner } do
    thing:destroy()
  end
  t.ok(not (alone.valid or carried.valid or owned.valid or world:find "hum"))
end)

t.scenario("properties read back, and a tween can fade the volume", function()
  local world = nadir.world()
  local source = world:sound(second, { loop = true, position = { 1, 2, 3 }, pitch = 2 })
  t.equal(nadir.type(source), "sound_source")
  t.equal(source.position, nadir.vec3(1, 2, 3))
  t.ok(source.loop and source.sound == second and source.pitch == 2 and source.radius == 5)
  world:tween { target = source, to = { volume = 0 }, seconds = 1 }
  world:run(0.5)
  t.near(source.volume, 0.5, 1e-9)
  source.name, source.position = "renamed", nil
  t.ok(world:find "renamed" == source and source.position == nil)
end)

t.scenario("mistakes are errors that name the cause", function()
  local world = nadir.world()
  local gone, foreign = world:character {}, nadir.world():character {}
  gone:destroy()
  for cause, options in pairs {
    ["unknown field 'volum'"] = { volum = 1 },
    ["volume must be from 0"] = { volume = -1 },
    ["volume must be a number, got boolean"] = { volume = false },
    ["pitch must be finite, got NaN"] = { pitch = 0 / 0 },
    ["radius must be from 0.001"] = { radius = 0 },
    ["loop must be a boolean"] = { loop = 1 },
    ["position must be three finite numbers"] = { position = { 1, 2 } },
    ["the character has been destroyed"] = { body = gone },
    ["must not belong to another world"] = { body = foreign },
  } do
    support.refuses(cause, function()
      world:sound(second, options)
    end)
  end
  support.refuses("must be a sound from nadir.load_sound, got string", function()
    world:sound "jump.wav"
  end)
  local source = world:sound(second)
  for name, cause in pairs {
    pitch = "pitch must be from 0 to 1000",
    loop = "loop cannot be set",
    valid = "valid cannot be set",
    volme = "unknown property 'volme'",
  } do
    support.refuses(cause, function()
      source[name] = -1
    end)
  end
end)

t.scenario("a camera cannot start or change a sound", function()
  local action
  local camera = nadir.camera {
    update = function(self)
      action(self.world)
    end,
  }
  local play = t.load { camera = camera, build = function() end }
  local source = play.world:sound(second)
  for _, each in ipairs {
    function(world)
      world:sound(second)
    end,
    function()
      source.volume = 0
    end,
  } do
    action = each
    t.raises(function()
      play:update_camera(0.1)
    end, "sound: a camera or draw function cannot change the simulation")
  end
end)

t.scenario("a world has at most 10,000 sounds, and those that have ended do not count", function()
  local world, last = nadir.world(), nil
  for _ = 1, 2 do
    for _ = 1, 10000 do
      last = world:sound(second)
    end
    support.refuses("at most 10000 sounds", function()
      world:sound(second)
    end)
    last:destroy()
    t.ok(world:sound(second).valid)
    world:run(1)
  end
end)

t.scenario("sounds change no hash", function()
  local function hash(with_sound)
    local play = waves.play()
    local world = play.world
    support.floor(world)
    local ball =
      world:body { shape = nadir.sphere(1), position = { 0, 2, 0 }, velocity = { 1, -3, 0 } }
    if with_sound then
      world:sound(second, { body = ball, loop = true })
      world:sound(second, { position = { 1, 0, 0 }, pitch = 4 })
      t.less(0.1, waves.amplitude((waves.listen(play, 1))))
    else
      play:run(1)
    end
    return world:hash()
  end
  t.equal(hash(true), hash(false))
end)

local function count_playing(world)
  local count = 0
  for _, source in ipairs(require("nadir.sound.sources").list(world)) do
    count = count + (source.valid and 1 or 0)
  end
  return count
end

t.scenario("a reload keeps the sounds of build, and applies only what was edited", function()
  local folder <close> = support.folder()
  local project <close> = edited_project {
    level = ([[local nadir = require "nadir"
    local sound = nadir.load_sound %q
    return { build = function(world, state)
      -- first
      state.fanfare = world:sound(sound)
      state.hum = world:sound(sound, { loop = true, volume = 0.5, pitch = 1.5 })
    end }]]):format(folder.write("second.wav", FILE)),
  }
  local play, state = project.play, project.state
  local hum = state.hum
  hum.volume = 0.2
  play:run(2)
  project.edit("level", "pitch = 1.5", "pitch = 2")
  t.ok(state.hum == hum and hum.valid and hum.volume == 0.2 and hum.pitch == 2)
  t.equal(count_playing(play.world), 1, "the loop is not doubled, nor the one-shot played again")
  project.edit("level", "-- first", "world:sound(sound, { loop = true, name = 'wind' })")
  t.ok(state.hum == hum and play.world:find("wind").valid)
  hum:destroy()
  project.edit("level", "world:sound(sound, { loop = true, name = 'wind' })", "")
  t.equal(count_playing(play.world), 0)
end)

t.scenario("a rewind and a checkpoint bring back sources as they were", function()
  local play = t.load({
    build = function(world, state)
      state.loop, state.shot = world:sound(second, { loop = true }), world:sound(second)
    end,
    step = function(world, state)
      state.loop.volume = world.time
      if world.tick == 80 then
        state.loop:destroy()
        state.late = world:sound(second, { loop = true, name = "late" })
      end
    end,
  }, { rewind = 5 })
  local state = play.state
  play:run(2)
  local saved = play:checkpoint()
  play:rewind(1.5)
  t.ok(state.loop.valid and not state.late and not play.world:find "late")
  t.near(state.loop.volume, 29 / 60, 1e-9)
  t.near(seconds_until_end(play.world, state.shot), 0.5, 1e-9)
  play:restore(saved)
  t.ok(state.late.valid and not state.loop.valid and not state.shot.valid)
end)
