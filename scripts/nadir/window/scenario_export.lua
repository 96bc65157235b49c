-- Saves what the user has played as a scenario file, for F10.
--
-- The level's files may have been edited during play. So the recorded input is first run again from
-- the start, in a second play with the current files, and the scenario expects that play's result.

local check = require "nadir.util.check"
local files = require "nadir.util.files"
local input = require "nadir.input.input"
local instances = require "nadir.sim.instances"
local literal = require "nadir.util.literal"
local native = require "nadir.native"
local output = require "nadir.util.output"
local play = require "nadir.play"
local recording = require "nadir.replay.recording"
local recording_to_cues = require "nadir.window.recording_to_cues"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local tracking = require "nadir.replay.tracking"
local tunables = require "nadir.tuning.tunables"

---@class nadir.internal.ScenarioExport
---@field rerun nadir.internal.Play the second play, in which the input is run again
---@field load_options table the options that the scenario will give to `t.load`
---@field cues nadir.Cue[] the recorded input
---@field tick_count integer how many ticks the second play has to run
---@field ticks_done integer how many it has run so far
local ScenarioExport = {}
ScenarioExport.__index = ScenarioExport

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

---@param original nadir.internal.Play
---@return table<any, nadir.internal.Tunable> declared the tunables of all the levels that it played
---@return table options the rate and seed, each only if those levels agree on it: as an option of
---`t.load`, it applies to them all
local function describe_levels(original)
  local world, declared = original.world, {}
  local options = { rate = math.tointeger(world.rate) or world.rate, seed = world.seed }
  for source, left in native.unordered_next, original.left_levels do
    if source ~= original.source then
      declared = check.merge(declared, left.tunables)
      options.rate = left.rate == options.rate and options.rate or nil
      options.seed = left.seed == options.seed and options.seed or nil
    end
  end
  return check.merge(declared, original.modules.tunables), options
end

---Starts an export. Raises if the recording cannot be read or the level fails to load.
---@param original nadir.internal.Play the play to export. Its history must have a recorder
---@return nadir.internal.ScenarioExport
function ScenarioExport.new(original)
  local history = original.history --[[@as nadir.internal.History]]
  local recorded, complaint = recording.read(history.recorder:text())
  if not recorded then
    error(complaint, 0)
  end
  local tick_count = math.min(history.now, #recorded.ticks)
  local declared, world_options = describe_levels(original)
  local cues = recording_to_cues(recorded.ticks, tick_count, declared)

  local _ <close> = output.mute()
  local overrides = tunables.extend({}, recorded.values, "the start")
  local rerun = play.start(original.first_source, { world = world_options, tuning = overrides })
  rerun:perform(cues)
  local load_options = check.merge(world_options)
  if next(recorded.values) then
    load_options.tuning = recorded.values
  end
  return setmetatable({
    rerun = rerun,
    load_options = load_options,
    cues = cues,
    tick_count = tick_count,
    ticks_done = 0,
  }, ScenarioExport)
end

---@param subject string Lua that gives a body, a vehicle or a character
---@param label string what a failure calls it, with a space after; or ""
---@param thing any that same thing, in the second play
---@return string lines of Lua that assert that its position and velocity are what they are now
local function motion_assertions(subject, label, thing)
  local lines = {}
  for i, property in ipairs { "position", "velocity" } do
    local vector = ("{ %.3f, %.3f, %.3f }"):format(thing[property]:unpack())
    local name = literal(label .. property)
    lines[i] = ("  t.near(%s.%s, %s, 0.01, %s)\n"):format(subject, property, vector, name)
  end
  return table.concat(lines)
end

---The checks have a tolerance and use no hash, so a change to the last bits of the physics does not
---fail them.
---@return string lines of Lua that check every player or, with no player, the oldest moving things
function ScenarioExport:assertion_lines()
  local rerun, lines, is_checked = self.rerun, {}, {}
  local player, bodies = tracking.player_of(rerun), rerun.world:bodies()
  for _, record in ipairs(instances.records(rerun.world)) do
    if record.instance ~= player and record.instance.body.valid and record.instance.player then
      is_checked[record.instance.body] = true
    end
  end
  if player and player.valid then
    lines[1] = motion_assertions("play.state.player", "", player)
    if not next(is_checked) then
      return lines[1]
    end
  else
    for _, thing in ipairs(tracking.choose(rerun)) do
      is_checked[native.type(thing) == "body" and thing or thing.body] = true
    end
  end
  table.insert(lines, "  local bodies = play.world:bodies()\n")
  table.insert(lines, ('  t.equal(#bodies, %d, "the number of bodies")\n'):format(#bodies))
  for i, body in ipairs(bodies) do
    if is_checked[body] then
      local label = (body.name or ("body " .. i)) .. ": "
      table.insert(lines, motion_assertions(("bodies[%d]"):format(i), label, body))
    end
  end
  return table.concat(lines)
end

---@param values table<string, any>? by action
---@param player integer|boolean|nil as in a cue
---@return table<string, any>? kept the values of the actions that scripts have read; nil if none
function ScenarioExport:only_read_actions(values, player)
  local kept, asked = {}, input.of_player(self.rerun.input, player).asked
  for action, value in pairs(values or {}) do
    if asked[action] then
      kept[action] = value
    end
  end
  return next(kept) and kept
end

---Writes the cues as Lua. To keep the file short, input that the level never read is left out.
---@return string lines one for each cue
function ScenarioExport:cue_lines()
  local lines, tick_reads = {}, self.rerun.input.tick_reads
  for _, cue in ipairs(self.cues) do
    local fields = check.merge(cue)
    fields.tick, fields.player = nil, nil -- These are written separately, so that they come first.
    fields.view = tick_reads.view and cue.view
    fields.motion = tick_reads.motion and cue.motion
    fields.set = self:only_read_actions(cue.set, cue.player)
    fields.press = self:only_read_actions(cue.press, cue.player)
    fields.may_fail = self.rerun.cues.failed[cue] or nil
    if next(fields) then
      local after_brace = literal(fields):sub(2)
      local player = cue.player and (" player = %d,"):format(cue.player) or ""
      table.insert(lines, ("  { tick = %d,%s%s,\n"):format(cue.tick, player, after_brace))
    end
  end
  return table.concat(lines)
end

---Writes the scenario under the next free name, such as scenarios/played-001.lua, or raises.
---@return string path
function ScenarioExport:write()
  local folder = system.is_folder "scenarios" and "scenarios/" or ""
  local path = files.numbered(folder .. "played", ".lua")
  local level_path = tostring(self.rerun.first_source)
  local name = ("%s, as played in %s"):format(path:match "([^/]*)%.lua$", level_path:match "[^/]*$")
  local rate = self.load_options.rate
  local text = TEMPLATE:format(
    self:cue_lines(),
    literal(name),
    literal(shipped.name_of(level_path) or files.relative(folder, level_path)),
    literal(self.load_options),
    rate and ("%d / %s"):format(self.tick_count, literal(rate)) or ("%.6f"):format(self.rerun.time),
    self:assertion_lines()
  )
  local failure = files.write(path, text)
  if failure then
    error(failure, 0)
  end
  return path
end

---Runs more of the second play, and writes the file once that play has ended.
---@param seconds number about how much real time to spend
---@return string? path of the file; nil if there is more to do
function ScenarioExport:advance(seconds)
  local _ <close> = output.mute()
  local deadline = system.clock() + seconds
  while self.ticks_done < self.tick_count do
    self.rerun.world:step()
    self.ticks_done = self.ticks_done + 1
    if system.clock() > deadline then
      return nil
    end
  end
  return self:write()
end

return ScenarioExport
