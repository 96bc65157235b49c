-- The fuzz target for recordings, which recording.c calls with each input. It reads the text as a
-- recording and plays it, and raises an error if the library misbehaves.

local system = require "nadir.system"
local checkpoint = require "nadir.reload.checkpoint"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local recording = require "nadir.replay.recording"

local nadir = require "nadir"

require "nadir.sandbox.globals"()
require("nadir.loader.environment").guard = require("nadir.host").guard
native.set_defaults(60, 0, 1, 0)
output.muted = true

local MAX_TICKS = 20

local level = {}

function level.build(world, state)
  state.player = world:body { name = "ball", shape = nadir.sphere(1) }
  state.walker = world:character { name = "walker", position = { 5, 0, 0 } }
  nadir.tune("size", 1, { min = 0, max = 2 })
end

function level.step(_, state, _, input)
  state.seen = { input:value "throttle", input:pressed "jump", input:motion "look_x", input:view() }
  state.seen_by_second = { input:player(2):value "throttle", input:player(2):view() }
  nadir.tune("power", 1)
end

local fuzzed_play = play.start(level, {})
local start = checkpoint.save(fuzzed_play)

---Rewrites each `check` line with the right checksum. Random mutations would never produce one.
local function fix_checksums(text)
  local digest
  return (
    (text .. "\ncheck\t\n"):gsub("(.-\n)check\t[^\n]*\n", function(block)
      digest = system.digest(block, digest)
      return ("%scheck\t%016x\n"):format(block, digest)
    end)
  )
end

local function is_finite(value)
  return type(value) == "number" and value - value == 0
end

local function check_sample(sample)
  for _, group in ipairs { "values", "presses", "motion" } do
    for name, value in pairs(sample[group] or {}) do
      assert(type(name) == "string" and is_finite(value), "a sample is not a number")
    end
  end
  for number, other in pairs(sample.others or {}) do
    assert(number == 2 or number == 3 or number == 4, "there is no such player")
    check_sample(other)
  end
end

local function check_entry(entry)
  check_sample(entry.input)
  assert(entry.hash == nil or type(entry.hash) == "string", "a hash is not a string")
end

---Plays a recording's first ticks. A tick may fail, but not with an error whose position is inside
---the library. Console lines are replaced by a harmless one, since they could loop for ever.
local function replay(entries)
  checkpoint.restore(fuzzed_play, start)
  local history = play.keep_history(fuzzed_play, 0)
  for tick = 1, math.min(#entries, MAX_TICKS) do
    for _, command in ipairs(entries[tick].commands or {}) do
      command[2] = command[1] == "console" and "state.note = 1" or command[2]
    end
    local ok, message = pcall(history.play_tick, history, entries[tick], true)
    if not ok then
      assert(not message:find "^%[nadir", message)
      break
    end
    assert(is_finite(fuzzed_play.state.player.position:length()), "a body's position is not finite")
  end
end

local function read_and_replay(text)
  local parsed, problem = recording.read(text)
  if not parsed then
    return assert(type(problem) == "string", "a rejected recording has no error message")
  end
  assert(type(parsed.level or parsed.shipped) == "string", "there is no level")
  assert(parsed.rate >= 10 and parsed.rate <= 1000 and math.type(parsed.seed) == "integer")
  for _, entry in ipairs(parsed.ticks) do
    check_entry(entry)
  end
  replay(parsed.ticks)
end

return function(text)
  read_and_replay(text)
  read_and_replay(fix_checksums(text))
end
