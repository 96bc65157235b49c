-- How long a save and a ghost take. nadir-bench runs this; it is no test.

local Session = require "nadir.app.session"
local files = require "nadir.util.files"
local system = require "nadir.system"
local output = require "nadir.util.output"
local t = require "nadir.test"

local ROUNDS, SAVE_TARGET, GHOST_TARGET = 15, 50, 100

local function median_milliseconds(prepare, timed)
  local times = {}
  for round = 1, ROUNDS do
    prepare(round)
    local start = system.clock()
    timed(round)
    times[round] = 1000 * (system.clock() - start)
  end
  table.sort(times)
  return times[ROUNDS // 2 + 1]
end

local function report(what, name, time, target)
  print(
    ("  %-6s %-8s %6.1f ms   target %d ms: %s"):format(
      what,
      name,
      time,
      target,
      time < target and "met" or "MISSED"
    )
  )
  return time < target
end

-- From the write to the end of the first tick with the new code, as a running session does it.
local function time_save(name)
  local path, text =
    os.tmpname(), files.read(system.script_folder .. "/examples/levels/" .. name .. ".lua")
  local session = Session.new { live = true }
  files.write(path, text)
  assert(session:start(path))
  local time = median_milliseconds(function()
    for _ = 1, 20 do
      session:watch()
      session:tick()
    end
  end, function(round)
    files.write(path, ("SAVED = %d %s"):format(round, text))
    while session.play.modules.globals.SAVED ~= round do
      session:watch()
      assert(not session:alert())
    end
    assert(session:tick())
  end)
  session:close()
  os.remove(path)
  return time
end

-- From a new jump height, with the reload that it takes, to the whole path.
local function time_ghost(name)
  local play = t.load(name, { rewind = 30 })
  play:perform {
    { time = 1, set = { move_x = 1, jump = true } },
    { time = 3, set = { move_y = 1, jump = false } },
  }
  play:run(6)
  play:rewind(5)
  return median_milliseconds(type, function(round)
    play:tune("jump_height", 2 + round / 100)
    assert(#play:ghost().new == 300)
  end)
end

return {
  build = function()
    local met = true
    output.say = type
    print "live editing"
    for _, name in ipairs { "crates", "galaxy", "gym", "race", "testlab" } do
      met = report("save", name, time_save(name), SAVE_TARGET) and met
    end
    for _, name in ipairs { "gym", "galaxy" } do
      met = report("ghost", name, time_ghost(name), GHOST_TARGET) and met
    end
    assert(met, "a target was missed")
  end,
}
