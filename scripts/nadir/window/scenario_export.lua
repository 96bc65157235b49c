-- Turns what has been played into a scenario file.
--
-- The files may have been edited on the way, so the input is first played again from the start with
-- the present ones. What that comes to is what the scenario expects.

local check = require "nadir.util.check"
local files = require "nadir.util.files"
local literal = require "nadir.util.literal"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local recording = require "nadir.replay.recording"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local tuning = require "nadir.tuning.tunables"

---@class nadir.internal.Export
---@field play nadir.internal.Play the second one
---@field options table for `t.load`
---@field cues nadir.Cue[]
---@field ticks integer
---@field done integer of those
local Export = {}
Export.__index = Export

local TEMPLATE = [[
-- Made from play. Add checks of your own at the end, or between shorter runs.

local t = require "nadir.test"

local INPUT = {
%s}

t.scenario(%s, function()
  local play = t.load(%s, %s)
  play:perform(INPUT)
  play:run(%s)
%send)
]]
local FOLLOWED = { body = true, vehicle = true, character = true }
local NOTHING = {}

---@param cues nadir.Cue[]
---@param tick integer
---@param command nadir.internal.RecordedCommand
---@param tunables table<string|false, nadir.internal.Tunable> as they are now
local function add_act(cues, tick, command, tunables)
  local kind, tunable = command[1], tunables[command[2] or false]
  if
    tunable
    and tunable.affects_play
    and (kind == "untune" or kind == "tune" and command[4] == tunable.default)
  then
    local value = command[3] == nil and tunable.default or command[3]
    cues[#cues + 1] = not tuning.check_value(tunable, value)
        and { tick = tick, tune = { [command[2]] = value } }
      or nil
  elseif kind == "console" then
    cues[#cues + 1] = { tick = tick, console = command[2], may_fail = true }
  elseif kind == "drag" or kind == "place" then
    cues[#cues + 1] = { tick = tick, [kind] = { table.unpack(command, 2) } }
  end
end

---@param sample nadir.internal.Sample
---@param before nadir.internal.Sample
---@return table cue with no tick
local function cue_for(sample, before)
  local set, press = {}, check.merge(sample.presses)
  for action in
    pairs(sample.values ~= before.values and check.merge(before.values, sample.values) or NOTHING)
  do
    set[action] = sample.values[action] ~= before.values[action] and (sample.values[action] or 0)
      or nil
    if not before.values[action] and press[action] == set[action] then
      press[action] = nil -- Setting it presses it.
    end
  end
  local view = sample.view ~= before.view and sample.view or nil
  return {
    set = next(set) and set,
    press = next(press) and press,
    motion = sample.motion,
    view = view,
  }
end

---@param live nadir.internal.Play which has a recorder
---@return nadir.internal.Export
function Export.new(live)
  local history = live.history --[[@as nadir.internal.History]]
  local read, complaint = recording.read(history.recorder:text())
  read = read or error(complaint, 0)
  local ticks = math.min(history.now, #read.ticks)
  local cues, before = {}, { values = NOTHING }
  for tick = 0, ticks - 1 do
    local entry = read.ticks[tick + 1]
    for _, command in ipairs(entry.commands or NOTHING) do
      add_act(cues, tick, command, live.modules.tunables)
    end
    local cue = cue_for(entry.input, before)
    cues[#cues + 1], before = next(cue) and check.merge(cue, { tick = tick }), entry.input
  end

  local _ <close> = output.mute()
  local world =
    { rate = math.tointeger(live.world.rate) or live.world.rate, seed = live.world.seed }
  local overrides = tuning.extend({}, read.values, "the start")
  local second = play.start(live.source, { world = world, tuning = overrides })
  second:perform(cues)
  local options = check.merge(world, { tuning = next(read.values) and read.values })
  return setmetatable(
    { play = second, options = options, cues = cues, ticks = ticks, done = 0 },
    Export
  )
end

---@param vector nadir.Vec3
---@return string
local function rounded(vector)
  return ("{ %.3f, %.3f, %.3f }"):format(vector:unpack())
end

---@return string lines
function Export:checks()
  local player = self.play.state.player
  if not (FOLLOWED[native.type(player)] and player.valid) then
    return ("  t.equal(play.world:hash(), %q)\n"):format(self.play.world:hash())
  end
  return ('  t.near(play.state.player.position, %s, 0.01, "position")\n'):format(
    rounded(player.position)
  ) .. ('  t.near(play.state.player.velocity, %s, 0.01, "velocity")\n'):format(
    rounded(player.velocity)
  )
end

---@param values table<string, any>? by action
---@return table<string, any>? values of those that the level reads, if any
function Export:asked_for(values)
  local kept = {}
  for action, value in pairs(values or NOTHING) do
    kept[action] = self.play.input.asked[action] and value
  end
  return next(kept) and kept
end

---@return string path
function Export:write()
  local lines, reads = {}, self.play.input.tick_reads
  for _, cue in ipairs(self.cues) do
    local rest = check.merge(cue)
    rest.tick, rest.view, rest.motion = nil, reads.view and cue.view, reads.motion and cue.motion
    rest.set, rest.press = self:asked_for(cue.set), self:asked_for(cue.press)
    rest.may_fail = self.play.cues.failed[cue] or nil
    lines[#lines + 1] = next(rest)
      and ("  { tick = %d,%s,\n"):format(cue.tick, literal(rest):sub(2))
  end
  local folder, source =
    system.is_folder "scenarios" and "scenarios/" or "", tostring(self.play.source)
  local path = files.numbered(folder .. "played", ".lua")
  local failure = files.write(
    path,
    TEMPLATE:format(
      table.concat(lines),
      literal(("%s, as played in %s"):format(path:match "([^/]*)%.lua$", source:match "[^/]*$")),
      literal(shipped.name_of(source) or files.relative(folder, source)),
      literal(self.options),
      ("%d / %s"):format(self.ticks, literal(self.options.rate)),
      self:checks()
    )
  )
  return failure and error(failure, 0) or path
end

---Works on it for about this long.
---@param seconds number
---@return string? path once it has been written
function Export:advance(seconds)
  local _ <close>, deadline = output.mute(), system.clock() + seconds
  while self.done < self.ticks do
    self.play.world:step()
    self.done = self.done + 1
    if system.clock() > deadline then
      return nil
    end
  end
  return self:write()
end

return Export
