-- Converts a recording's ticks to cues: the scripted input that a scenario gives to `play:perform`.
--
-- The cues are meant for the level's files as they are now, so recorded file edits are left out.

local actions = require "nadir.input.actions"
local check = require "nadir.util.check"
local input = require "nadir.input.input"
local tunables = require "nadir.tuning.tunables"

---@param command nadir.internal.RecordedCommand a "tune" or "untune" command
---@param tunable nadir.internal.Tunable? the tunable that it names, as the scripts declare it now
---@return nadir.Cue? cue with no tick; nil if the command does not apply or cannot affect a tick
local function tuning_cue(command, tunable)
  local kind, name, value, recorded_default = table.unpack(command, 1, 4)
  if not (tunable and tunable.affects_play) then
    return nil
  elseif kind == "tune" and recorded_default ~= tunable.default then
    return nil -- An edit of the default in the script wins over an earlier move of the slider.
  end
  if value == nil then
    value = tunable.default
  end
  local complaint = tunables.check_value(tunable, value)
  if complaint then
    return nil
  end
  return { tune = { [name] = value } }
end

---@param command nadir.internal.RecordedCommand
---@param declared table<any, nadir.internal.Tunable>
---@return nadir.Cue? cue with no tick; nil if the command is left out
local function command_cue(command, declared)
  local kind = command[1]
  if kind == "tune" or kind == "untune" then
    return tuning_cue(command, declared[command[2]])
  elseif kind == "console" then
    return { console = command[2], may_fail = true }
  elseif kind == "restart" then
    return { restart = true }
  elseif kind == "drag" or kind == "place" then
    return { [kind] = { table.unpack(command, 2) } }
  elseif kind == "host" or kind == "answer" then
    error("a play that a host program took part in cannot be saved as a scenario", 0)
  end
  return nil
end

---@param sample nadir.internal.Sample one player's input in one tick
---@param previous nadir.internal.Sample that player's input in the tick before
---@return nadir.Cue? cue with no tick, holding what has changed; nil if nothing has
local function input_cue(sample, previous)
  local set, press = {}, check.merge(sample.presses)
  if sample.values ~= previous.values then -- Ticks share one table until a value changes.
    for action in pairs(check.merge(previous.values, sample.values)) do
      if sample.values[action] ~= previous.values[action] then
        set[action] = sample.values[action] or 0
      end
      -- Setting an action that was at 0 already counts as a press.
      if not previous.values[action] and press[action] == set[action] then
        press[action] = nil
      end
    end
  end
  local cue = { motion = sample.motion }
  if next(set) then
    cue.set = set
  end
  if next(press) then
    cue.press = press
  end
  if sample.view ~= previous.view then
    cue.view = sample.view
  end
  return next(cue) and cue
end

---@param records nadir.internal.TickRecord[] a recording's ticks, from tick 0
---@param tick_count integer how many of them to convert
---@param declared table<any, nadir.internal.Tunable> the tunables that scripts declare now, by name
---@return nadir.Cue[]
return function(records, tick_count, declared)
  local cues = {}
  local function add(tick, cue)
    if cue then
      cue.tick = tick
      table.insert(cues, cue)
    end
  end
  local previous = input.IDLE_SAMPLE
  for tick = 0, tick_count - 1 do
    local record = records[tick + 1]
    for _, command in ipairs(record.commands or {}) do
      add(tick, command_cue(command, declared))
    end
    for number = 1, (record.input.others or previous.others) and actions.MOST_PLAYERS or 1 do
      local cue =
        input_cue(input.sample_of(record.input, number), input.sample_of(previous, number))
      if cue and number > 1 then
        cue.player = number
      end
      add(tick, cue)
    end
    previous = record.input
  end
  return cues
end
