-- What reaches a play from outside, between two ticks, other than input: edits, tuning, the console
-- and the mouse. Each is a short list of plain values, so that it can be recorded and done again.

local check = require "nadir.check"
local commands = require "nadir.commands"
local core = require "nadir.core"
local enter = require "nadir.enter"
local files = require "nadir.files"
local native = require "nadir.native"
local rebuild = require "nadir.live.rebuild"
local tuning = require "nadir.tuning"

---@alias nadir.internal.Act any[] its kind, then its arguments

local acts = {}

-- The types of each kind's arguments: string, number, or any plain value.
acts.ARGUMENTS = {
  file = "ss",
  tune = "svv",
  untune = "s",
  reload = "",
  console = "s",
  drag = "nnnn",
  place = "nnnn",
}
-- A ghost leaves these out, since it is there to show the newest code.
acts.IS_EDIT = { file = true, tune = true, untune = true, reload = true }

local DRAG_STIFFNESS, DRAG_SPEED = 12, 40 -- 1/s, and m/s at most

local apply = {}

function apply.file(play, key, text)
  play.modules.edits = check.merge(play.modules.edits, { [key] = text })
end

function apply.tune(play, name, value, default)
  local override = { value = value, default = default }
  play.modules.overrides = check.merge(play.modules.overrides, { [name] = override })
end

function apply.untune(play, name)
  play.modules.overrides = check.merge(play.modules.overrides)
  play.modules.overrides[name] = nil
end

function apply.reload(play)
  rebuild(play)
end

-- What a line does before an error stays done, so the error is part of its result.
function apply.console(play, line)
  return pcall(enter, play, commands.evaluate, line)
end

---Bodies are known by their place in `world:bodies()`, which is the same in every run.
function apply.place(play, number, ...)
  local body = play.world:bodies()[number]
  if body and body.type ~= "static" then
    body.position, body.velocity = core.vec3(...), { 0, 0, 0 }
  end
end

function apply.drag(play, number, ...)
  local body = play.world:bodies()[number]
  if not body then
    return
  end
  local way, share = core.vec3(...) - body.position, math.min(DRAG_STIFFNESS * play.world.dt, 1)
  local move = way * math.min(share, DRAG_SPEED * play.world.dt / math.max(way:length(), 1e-9))
  if native.type(native.hooks(play.world).owners[body]) == "character" then
    body.position, body.velocity = body.position + move, { 0, 0, 0 }
  elseif body.type == "dynamic" then
    body.velocity = move / play.world.dt
    body.angular_velocity = body.angular_velocity * (1 - share)
  end
end

---Does one again. The play's history is not told.
---@param play nadir.internal.Play
---@param act nadir.internal.Act
---@return any ...
function acts.apply(play, act)
  return apply[act[1]](play, table.unpack(act, 2))
end

---@param play nadir.internal.Play
---@param act nadir.internal.Act
local function note(play, act)
  if play.history then
    table.insert(play.history.pending, act)
  end
end

---@param play nadir.internal.Play
---@param act nadir.internal.Act
---@return any ...
function acts.perform(play, act)
  local first, second = acts.apply(play, act)
  note(play, act)
  return first, second
end

---Gives a play these files and this tuning, with a reload if it takes one.
---@param play nadir.internal.Play
---@param edits table<string, string|false>
---@param overrides nadir.internal.Overrides
---@param reload boolean? in any case
local function change(play, edits, overrides, reload)
  local set, done = play.modules, {}
  for key in pairs(check.merge(set.edits, edits)) do
    local text = edits[key] == nil and set.originals[key] or edits[key]
    if text and text ~= (set.edits[key] or set.originals[key]) then
      done[#done + 1], reload = { "file", key, text }, true
    end
  end
  for name in pairs(check.merge(set.overrides, overrides)) do
    local old, new = set.overrides[name] or {}, overrides[name] or {}
    if old.value ~= new.value or old.default ~= new.default then
      done[#done + 1] = { overrides[name] and "tune" or "untune", name, new.value, new.default }
      reload = reload or set.tunables[name] and set.tunables[name].at_load
    end
  end
  if reload then
    rebuild(play, edits, overrides)
    done[#done + 1] = { "reload" }
  end
  play.modules.overrides, play.newest = overrides, { edits = edits, overrides = overrides }
  for _, act in ipairs(done) do
    note(play, act)
  end
end

---@param play nadir.internal.Play
---@return table<string, string|false> edits
---@return nadir.internal.Overrides
local function newest(play)
  local source = play.newest or play.modules
  return source.edits, source.overrides
end

---Reloads from the files as they are now.
---@param play nadir.internal.Play
function acts.reload(play)
  local set, edits, overrides = play.modules, {}, check.merge((select(2, newest(play))))
  for key, original in native.next, set.originals do
    local text = files.read(key)
    if text ~= original then
      edits[key] = text
    end
  end
  for name, override in native.next, overrides do
    local tunable = set.tunables[name]
    if tunable and override.default ~= nil and override.default ~= tunable.default then
      overrides[name] = nil
    end
  end
  change(play, edits, overrides, true)
end

---@param play nadir.internal.Play
---@param name string
---@param value nadir.internal.TuningValue? with none, the default
function acts.tune(play, name, value)
  local set = play.modules
  local tunable = set.tunables[name]
  if not tunable then
    check.fail(
      "tune",
      "%s",
      set.tunable_names[1] and native.unknown("tunable", name, set.tunable_names)
        or ("unknown tunable '%s': the level has declared none"):format(name)
    )
  elseif value ~= nil and tuning.fault(tunable, value) then
    check.fail("tune", "%s", tuning.fault(tunable, value))
  end
  local edits, overrides = newest(play)
  overrides = check.merge(overrides)
  overrides[name] = value ~= nil and { value = value, default = tunable.default } or nil
  change(play, edits, overrides)
end

---After a rewind, which takes the code back too, gives the play the newest again.
---@param play nadir.internal.Play
function acts.catch_up(play)
  change(play, newest(play))
end

return acts
