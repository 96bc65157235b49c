-- The live editing benchmark: how long it takes to reload a saved level, to simulate a ghost, and
-- to rewind. nadir-bench runs this file as a level.

local Session = require "nadir.app.session"
local files = require "nadir.util.files"
local output = require "nadir.util.output"
local ratios = require "ratios"
local system = require "nadir.system"
local t = require "nadir.test"

local ROUNDS = 15
local SAVE_TARGET_MS = 50
local GHOST_TARGET_MS = 100
local SCRUB_TARGET_MS = 16 -- One frame at 60 Hz.
local RELEASE_TARGET_MS = 1000

local function do_nothing() end

-- Calls `prepare` and then `timed` in each round, and returns the median time of `timed`.
local function median_milliseconds(prepare, timed)
  local times = {}
  for round = 1, ROUNDS do
    prepare(round)
    local start = system.clock()
    timed(round)
    times[round] = 1000 * (system.clock() - start)
  end
  return ratios.median(times)
end

-- Prints one result, and returns whether it meets its target.
local function report(operation, level_name, time_ms, target_ms)
  local is_met = time_ms < target_ms
  local format = "  %-6s %-8s %6.1f ms   target %d ms: %s"
  print(format:format(operation, level_name, time_ms, target_ms, is_met and "met" or "MISSED"))
  return is_met
end

-- Times a save in a running session, from writing the file to the end of the new code's first tick.
local function time_save(level_name)
  local path = os.tmpname()
  local text = files.read(system.script_folder .. "/examples/levels/" .. level_name .. ".lua")
  local session = Session.new { live = true }
  files.write(path, text)
  assert(session:start(path))
  local function play_a_little()
    for _ = 1, 20 do
      session:poll_files()
      session:tick()
    end
  end
  local function save_and_tick(round)
    files.write(path, ("SAVED = %d %s"):format(round, text))
    while session.play.modules.globals.SAVED ~= round do
      session:poll_files()
      assert(not session:alert())
    end
    assert(session:tick())
  end
  local time_ms = median_milliseconds(play_a_little, save_and_tick)
  session:close()
  os.remove(path)
  return time_ms
end

-- Times a change of jump height after a rewind of 5 s: the reload, and then the whole ghost.
local function time_ghost(level_name)
  local play = t.load(level_name, { rewind = 30 })
  play:perform {
    { time = 1, set = { move_x = 1, jump = true } },
    { time = 3, set = { move_y = 1, jump = false } },
  }
  play:run(6)
  play:rewind(5)
  return median_milliseconds(do_nothing, function(round)
    play:tune("jump_height", 2 + round / 100)
    assert(#play:ghost().new == 300)
  end)
end

-- The gym, with a task that walks the player to and fro for as long as it is played.
local PATROLLED_GYM = [[
local nadir = require "nadir"
local level = require "gym.level" {}
local build = level.build
function level.build(world, state)
  build(world, state)
  world:task(function()
    for leg = 1, math.huge do
      state.direction = leg % 2 * 2 - 1
      nadir.wait(0.5 + math.random())
    end
  end)
end
local step = level.step
function level.step(world, state, dt, input)
  input:set("move_x", state.direction or 0)
  return step and step(world, state, dt, input)
end
return level]]

-- Plays that level for ten minutes. Then it scrubs back through the whole history at the window's
-- top speed, and lets go at several points. Returns the slowest frame and the slowest release.
local function time_rewind()
  collectgarbage() -- Otherwise one frame would pay for freeing the levels that were timed before.
  local path, session = os.tmpname(), Session.new { live = true }
  files.write(path, PATROLLED_GYM)
  assert(session:start(path))
  local history = session.play.history
  for _ = 1, 10 * 60 * 60 do
    assert(session:tick())
  end
  local slowest_frame, slowest_release = 0, 0
  for tick = history.now - 1, history:first(), -8 do
    local start = system.clock()
    history:seek(tick)
    slowest_frame = math.max(slowest_frame, system.clock() - start)
    if tick % 25 == 0 then
      start = system.clock()
      history:return_to(tick)
      assert(session:edit "apply_newest" and not history.difference)
      slowest_release = math.max(slowest_release, system.clock() - start)
    end
  end
  session:close()
  os.remove(path)
  return 1000 * slowest_frame, 1000 * slowest_release
end

return {
  build = function()
    local all_met = true
    output.say = do_nothing -- Each save would otherwise print a "reloaded" notice.
    print "live editing"
    for _, name in ipairs { "crates", "galaxy", "gym", "race", "testlab" } do
      all_met = report("save", name, time_save(name), SAVE_TARGET_MS) and all_met
    end
    for _, name in ipairs { "gym", "galaxy" } do
      all_met = report("ghost", name, time_ghost(name), GHOST_TARGET_MS) and all_met
    end
    local frame_ms, release_ms = time_rewind()
    all_met = report("scrub", "gym", frame_ms, SCRUB_TARGET_MS) and all_met
    all_met = report("let go", "gym", release_ms, RELEASE_TARGET_MS) and all_met
    assert(all_met, "a target was missed")
  end,
}
