-- Random levels are played, rewound, reloaded, restored and replayed at random. After each of
-- those, the hash must be that of a plain run. SCRIPTS=N tries more levels than the default.

local Replay = require "nadir.replay.replay"
local generator = require "script_generator"
local recorder = require "nadir.replay.recorder"
local recording = require "nadir.replay.recording"
local support = require "support"
local t = require "nadir.test"

local TICKS, ACTIONS = 360, 30

local function step(play)
  play.input:set("go", play.world.tick // 25 % 3 / 2)
  play.world:step()
end

-- Returns the hash of a plain run after each number of ticks.
local function plain_hashes(path)
  local play = t.load(path)
  local hashes = { [0] = play.world:hash() }
  for tick = 1, TICKS do
    step(play)
    hashes[tick] = play.world:hash()
  end
  return hashes
end

-- What can be done to a play. `kept` is a list of its checkpoints.
local actions = {}

function actions.play(play)
  for _ = 1, math.min(math.random(90), TICKS - play.world.tick) do
    step(play)
  end
end
actions.play_more = actions.play

function actions.rewind(play)
  play:rewind(math.random() * 2)
end

function actions.replay(play)
  play:replay(math.random() * 2)
end

function actions.reload(play)
  play:reload()
end

function actions.ghost(play)
  play:ghost()
end

function actions.checkpoint(play, kept)
  kept[#kept + 1] = play:checkpoint()
end

function actions.restore(play, kept)
  if kept[1] then
    play:restore(kept[math.random(#kept)])
  end
end

-- A restore must be safe at any point of the collector's cycle.
function actions.collect()
  collectgarbage("step", math.random(2000))
end

local ACTION_NAMES = {}
for name in pairs(actions) do
  ACTION_NAMES[#ACTION_NAMES + 1] = name
end

-- Checks that a recording gives the plain run's hashes, as well as its own.
local function check_recording(path, text, hashes)
  local read = assert(recording.read(text))
  local play, replay = t.load(path, { rewind = 1 }), Replay.new(read)
  t.equal(#read.ticks, TICKS)
  while not replay:is_over(play.history) do
    replay:step(play.history)
  end
  t.equal(replay.difference, nil)
  t.equal(play.world:hash(), hashes[TICKS])
end

local function check_level(source)
  local folder <close> = support.folder()
  local path = folder.write("level.lua", source)
  local hashes = plain_hashes(path)
  t.ok(hashes[TICKS] ~= hashes[TICKS - 1])

  local play, kept, done = t.load(path, { rewind = 3 }), {}, {}
  local world = play.world -- A rewind that had to start the level again would replace it.
  local writer = assert(recorder.open(play, folder.path .. "/recording.txt"))
  play.history.recorder = writer
  for i = 1, ACTIONS do
    local name = ACTION_NAMES[math.random(#ACTION_NAMES)]
    actions[name](play, kept)
    done[i] = ("%s to %d"):format(name, play.world.tick)
    t.equal(play.world:hash(), hashes[play.world.tick], table.concat(done, ", "))
    t.equal({ play.world, play.history.difference }, { world })
  end
  play:rewind(0.5)
  while play.world.tick < TICKS do
    step(play)
  end
  t.equal(play.world:hash(), hashes[TICKS], table.concat(done, ", "))
  local text = writer:text()
  writer:close()
  check_recording(path, text, hashes)
end

for name in pairs(generator.IDIOMS) do
  t.scenario("a rewind is exact for " .. name, function()
    check_level(generator.level { name })
  end)
end

for seed = 1, tonumber(os.getenv "SCRIPTS") or 30 do
  t.scenario(
    "a random level gives the plain run's hash, from seed " .. seed,
    { seed = seed },
    function()
      collectgarbage(seed % 3 == 0 and "generational" or "incremental")
      check_level(generator.random_level(math.random(2, 6)))
      collectgarbage "incremental"
    end
  )
end
