-- The shipped levels' sounds follow what their vehicles and characters do.

local nadir = require "nadir"
local sources = require "nadir.sound.sources"
local support = require "support"
local t = require "nadir.test"
local waves = require "sound_waves"

local function play_with(class, position)
  return t.load {
    camera = { mode = "chase" },
    build = function(world, state)
      world:body { type = "static", shape = nadir.box(2000, 1, 2000), position = { 0, -0.5, 0 } }
      state.player = world:spawn(class, { position = position, player = true })
      local is_vehicle = nadir.type(state.player) == "vehicle"
      require("sound_effects").add(world, { is_vehicle and state.player or nil })
    end,
  }
end

-- Runs a play, and returns each source of one file that it started.
local function started(play, name, seconds)
  local sound, seen, list = nadir.load_sound("sound_effects/" .. name .. ".wav"), {}, {}
  play:run(seconds, function()
    for _, source in ipairs(sources.list(play.world)) do
      if source.valid and source.sound.duration == sound.duration and not seen[source] then
        seen[source], list[#list + 1] = true, source
      end
    end
  end)
  return list
end

t.scenario("a car's engine is heard at its firing frequency, and is louder under load", function()
  local play = play_with("vehicles.car", { 0, 0.6, 0 })
  local car = play.state.player
  play:run(1)
  local idle = waves.listen(play, 1)
  -- Four cylinders fire twice in each turn, so 900 rpm is 30 Hz.
  t.near(car.drivetrain.rpm, 900, 1)
  t.less(waves.amplitude(idle) / 2, waves.amplitude_at(idle, 30))
  play.input:set("throttle", 1)
  play:run(2)
  t.near(car.loops.engine.pitch, car.drivetrain.rpm / 3000, 0.05)
  t.less(1.5 * waves.amplitude(idle), waves.amplitude((waves.listen(play, 0.5))))
end)

t.scenario("tyres are silent while they grip, and squeal in a slide", function()
  local play = play_with("vehicles.car", { 0, 0.6, 0 })
  local car = play.state.player
  play.input:set("throttle", 0.4)
  play:run(4)
  t.equal(car.loops.skid.volume, 0)
  car.velocity = { 15, 0, 0 }
  play:run(0.2)
  t.less(0.3, car.loops.skid.volume)
end)

t.scenario("a jump is heard once, and so is its landing", function()
  for _, name in ipairs { "jump", "land" } do
    local play = play_with("characters.player", { 0, 0, 0 })
    play:run(0.5)
    play.state.player:jump()
    t.equal(#started(play, name, 1.5), 1, name)
  end
end)

t.scenario("a harder fall is louder, and bodies at rest are silent", function()
  local volumes = {}
  for i, height in ipairs { 0, 1, 4 } do
    local play = t.load {
      build = function(world)
        support.floor(world)
        world:body { shape = nadir.sphere(0.5), position = { 0, height + 0.5, 0 } }
        require("sound_effects").add(world)
      end,
    }
    local source = started(play, "impact", 2)[1]
    volumes[i] = source and source.volume or 0
  end
  -- The volume goes from 0 at 2 m/s to 1 at 12 m/s, and a fall of h ends at sqrt(2 g h).
  t.near(nadir.vec3(volumes), nadir.vec3(0, 0.243, 0.686), 0.04)
end)

t.scenario("in the playground, only the driven vehicle is heard, and a reload adds none", function()
  local play = t.load "playground"
  local function count_loops()
    local all, audible = 0, 0
    for _, source in ipairs(sources.list(play.world)) do
      all = all + (source.valid and source.loop and 1 or 0)
      audible = audible + (source.valid and source.loop and source.volume > 0 and 1 or 0)
    end
    return all, audible
  end
  play:run(2)
  local before, audible = count_loops()
  t.equal(audible, 0)
  play.state.vehicles[1].seats.driver:enter(play.state.player)
  play:reload()
  play:run(0.5)
  t.equal(count_loops(), before)
  t.equal(select(2, count_loops()), 1)
end)
