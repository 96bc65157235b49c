-- What must hold of any text that is read as a recording. A failure is raised.

local system = require "nadir.system"
local checkpoint = require "nadir.reload.checkpoint"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local recording = require "nadir.replay.recording"

local nadir = require "nadir"

require "nadir.sandbox.globals"()
require("nadir.loader.environment").guard = require("nadir.host").guard
native.configure(60, 0, 1, 0)
output.muted = true

local MOST_TICKS = 20

local level = {}

function level.build(world, state)
  state.player = world:body { name = "ball", shape = nadir.sphere(1) }
  state.walker = world:character { name = "walker", position = { 5, 0, 0 } }
  nadir.tune("size", 1, { min = 0, max = 2 })
end

function level.step(_, state, _, input)
  state.seen = { input:value "throttle", input:pressed "jump", input:motion "look_x", input:view() }
  nadir.tune("power", 1)
end

local started = play.start(level, {})
local start = checkpoint.save(started)

---Mends the checks, which no mutation would get past.
local function sign(text)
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

local function check_entry(entry)
  for _, group in ipairs { "values", "presses", "motion" } do
    for name, value in pairs(entry.input[group] or {}) do
      assert(type(name) == "string" and is_finite(value), "a sample is not a number")
    end
  end
  assert(entry.hash == nil or type(entry.hash) == "string", "a hash is not a string")
end

---It may be refused, but not by a slip within the library. Console lines could loop for ever.
local function replay(entries)
  checkpoint.restore(started, start)
  local history = play.keep_history(started, 0)
  for tick = 1, math.min(#entries, MOST_TICKS) do
    for _, act in ipairs(entries[tick].commands or {}) do
      act[2] = act[1] == "console" and "state.note = 1" or act[2]
    end
    local ok, message = pcall(history.play_tick, history, entries[tick], true)
    if not ok then
      assert(not message:find "^%[nadir", message)
      break
    end
    assert(is_finite(started.state.player.position:length()), "a body is nowhere")
  end
end

local function try(text)
  local read, complaint = recording.read(text)
  if not read then
    return assert(type(complaint) == "string", "there is no complaint")
  end
  assert(type(read.level or read.shipped) == "string", "there is no level")
  assert(read.rate >= 10 and read.rate <= 1000 and math.type(read.seed) == "integer")
  for _, entry in ipairs(read.ticks) do
    check_entry(entry)
  end
  replay(read.ticks)
end

return function(text)
  try(text)
  try(sign(text))
end
