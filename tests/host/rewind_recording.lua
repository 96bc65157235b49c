-- Plays the host's recording that $RECORDING names as the window does, and rewinds it.
-- tests/cli/hosting.sh runs this.

local Replay = require "nadir.replay.replay"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local native = require "nadir.native"
local play = require "nadir.play"
local recording = require "nadir.replay.recording"
local stand_in_for_host = require "nadir.replay.stand_in_for_host"
local t = require "nadir.test"
local tunables = require "nadir.tuning.tunables"

local function play_to_end()
  local recorded = assert(recording.read(assert(files.read(os.getenv "RECORDING"))))
  stand_in_for_host(recorded)
  native.set_defaults(recorded.rate, recorded.seed, 1, 0)
  environment.overrides = tunables.extend({}, recorded.values, "the recording")
  local replayed = play.start(recorded.given, {})
  local history, replay = play.keep_history(replayed, 30), Replay.new(recorded)
  while not replay:is_over(history) do
    replay:step(history)
  end
  t.equal(replay.difference, nil)
  return replayed, recorded
end

t.scenario("a rewind finds the recorded hashes, and the ghost follows the recorded path", function()
  local replayed, recorded = play_to_end()
  for _, tick in ipairs { 345, 1, 301, 77, 333 } do
    replayed.history:seek(tick)
    t.equal(replayed.world:hash(), recorded.ticks[tick].hash)
  end

  replayed.history:seek(20)
  local ghost = replayed:ghost()
  t.equal(#ghost.new, 340)
  -- The ghost leaves out the edits that come after tick 300.
  t.less(5, ghost.old[1]:distance(ghost.old[280]))
  t.equal(ghost.new[280], ghost.old[280])

  replayed:console "player.body.drag = 2"
  ghost = replayed:ghost()
  t.less(1, ghost.new[280]:distance(ghost.old[280]))
end)
