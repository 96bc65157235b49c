-- Runs one scenario in a window, at the pace of the clock, and stays open at its end.

local STATUS = require "nadir.app.status"
local Session = require "nadir.app.session"
local check = require "nadir.util.check"
local core = require "nadir.core"
local host = require "nadir.host"
local loop = require "nadir.window.loop"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local runner = require "nadir.testing.runner"

local CLOSED = {}

---@param path string
---@param options nadir.internal.Options
---@return nadir.internal.Scenario?
local function find(path, options)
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
      or names[1] and native.unknown("scenario", options.show, names)
      or path .. " has no scenarios"
  )
end

---@param path string
---@param options nadir.internal.Options
---@return integer status
return function(path, options)
  local scenario = find(path, options)
  if not scenario then
    return STATUS.USAGE
  end
  local session = Session.new { spectator = true }
  session:adopt(play.of_world(core.world()), scenario.name)
  local spectacle <close>, failure = loop.open(session, options)
  if not spectacle then
    output.say("%s", failure)
    return STATUS.FAILED
  end

  local function observe(world)
    local own = runner.trial.plays[world]
    if own and (own.entered or own.building) then
      return
    elseif session.play.world ~= world then
      session:adopt(own or play.of_world(world), scenario.name)
    end
    return spectacle:await_tick() or error(CLOSED)
  end
  host.catch_interrupt()
  local untimed = check.merge(options, { timeout = 0, given = { timeout = "0" } })
  local result = runner.run(scenario, untimed, observe)
  if spectacle.is_closed then
    return STATUS.OK
  end
  local verdict = result.message or "The scenario passed."
  print(verdict)
  session.verdict, session.has_failed = verdict, result.status == "failed"
  repeat
  until not spectacle:await_tick()
  return session.has_failed and STATUS.FAILED or STATUS.OK
end
