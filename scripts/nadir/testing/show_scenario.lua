-- nadir test --show: runs one scenario in a window, in real time. The window stays open afterwards.

local STATUS = require "nadir.app.status"
local Session = require "nadir.app.session"
local check = require "nadir.util.check"
local core = require "nadir.core"
local driver = require "nadir.sim.driver"
local host = require "nadir.host"
local loop = require "nadir.window.loop"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local runner = require "nadir.testing.runner"

-- The error value that ends the scenario when the user closes the window.
local WINDOW_CLOSED = {}

---Returns the scenario that --show names, or else prints why it cannot.
---@param path string
---@param options nadir.internal.Options
---@return nadir.internal.Scenario?
local function find_scenario(path, options)
  local scenarios, failure = runner.load(path, options)
  local names = {}
  for i, scenario in ipairs(scenarios or {}) do
    if scenario.name == options.show then
      return scenario
    end
    names[i] = scenario.name
  end
  output.say(
    "%s",
    failure
      or names[1] and native.unknown_name_message("scenario", options.show, names)
      or path .. " has no scenarios"
  )
end

---@param path string
---@param options nadir.internal.Options
---@return integer status
return function(path, options)
  local scenario = find_scenario(path, options)
  if not scenario then
    return STATUS.USAGE
  end
  local session = Session.new { display_only = true }
  session:set_play(play.of_world(core.world()), scenario.name)
  local window <close>, failure = loop.open(session, options)
  if not window then
    output.say("%s", failure)
    return STATUS.FAILED
  end

  -- Shows the world that has just been stepped, and waits until its next tick is due. A level that
  -- is in the middle of one of its own functions cannot be drawn.
  local function show_tick(world)
    local level_play = driver.play_of(world)
    if level_play and (level_play.entered or level_play.building) then
      return
    elseif session.play.world ~= world then
      session:set_play(level_play or play.of_world(world), scenario.name)
    end
    return window:await_tick() or error(WINDOW_CLOSED)
  end
  host.catch_interrupt()
  local no_timeout = check.merge(options, { timeout = 0, given = { timeout = "0" } })
  local result = runner.run(scenario, no_timeout, show_tick)
  if window.is_closed then
    return STATUS.OK
  end
  local verdict = result.message or "The scenario passed."
  print(verdict)
  session.scenario_result, session.scenario_failed = verdict, result.status == "failed"
  repeat
  until not window:await_tick()
  return session.scenario_failed and STATUS.FAILED or STATUS.OK
end
