-- What reaches a play from outside, between two ticks, other than input: edits, tuning, the console
-- and the mouse. Each is a short list of plain values, so that it can be recorded and done again.

local check = require "nadir.check"
local commands = require "nadir.commands"
local core = require "nadir.core"
local enter = require "nadir.enter"
local files = require "nadir.files"
local moment = require "nadir.live.moment"
local native = require "nadir.native"
local rebuild = require "nadir.live.rebuild"
local trust = require "nadir.trust"
local tuning = require "nadir.tuning"

---@alias nadir.internal.Act any[] its kind, then its arguments

local acts = {}

-- The types of each kind's arguments: string, number, or any plain value.
acts.ARGUMENTS = {
  file = "ss",
  remove = "s",
  tune = "svv",
  untune = "s",
  reload = "",
  console = "s",
  drag = "vnnn",
  place = "vnnn",
}
-- A ghost leaves these out, since it is there to show the newest code.
acts.IS_EDIT = { file = true, remove = true, tune = true, untune = true, reload = true }

local DRAG_STIFFNESS, DRAG_SPEED = 12, 40 -- 1/s, and m/s at most

local apply = {}

function apply.file(play, key, text)
  play.modules.edits = check.merge(play.modules.edits, { [key] = text })
end

function apply.remove(play, key)
  apply.file(play, key, false)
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

---@return boolean ok if not, it has been undone
---@return any result
function apply.console(play, line)
  local saved = moment.save(play)
  play.in_console = true
  local ok, result = pcall(enter, play, commands.evaluate, line)
  play.in_console = false
  if not ok and play.world.valid then
    moment.restore(play, saved)
  end
  moment.free(saved)
  return ok, result
end

---@param entry nadir.internal.Declared
---@return string
local function label_of(entry)
  return (entry.key:gsub("\0", " "))
end

---A body is known by its name, or else its declaration, or else its place in `world:bodies()`.
---The first two still hold after most edits.
---@param play nadir.internal.Play
---@param body nadir.Body
---@return string|integer|nil
function acts.identify(play, body)
  local found = body.name and play.world:find(body.name)
  if found and (found == body or native.type(found) ~= "body" and found.body == body) then
    return body.name
  end
  for _, entry in ipairs(play.declared) do
    if entry.object == body then
      return label_of(entry)
    end
  end
  for number, other in ipairs(play.world:bodies()) do
    if other == body then
      return number
    end
  end
end

---@param play nadir.internal.Play
---@param identity any
---@return nadir.Body?
local function find_body(play, identity)
  if type(identity) ~= "string" then
    return play.world:bodies()[identity]
  end
  local found = play.world:find(identity)
  for _, entry in ipairs(not found and play.declared or {}) do
    found = found or label_of(entry) == identity and entry.object.valid and entry.object
  end
  local kind = native.type(found)
  return kind == "body" and found
    or (kind == "vehicle" or kind == "character") and found.body
    or nil
end

function apply.place(play, identity, ...)
  local body = find_body(play, identity)
  if body and body.type ~= "static" then
    body.position, body.velocity = core.vec3(...), { 0, 0, 0 }
  end
end

function apply.drag(play, identity, ...)
  local body = find_body(play, identity)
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
  local ok, result = acts.apply(play, act)
  if ok ~= false then
    note(play, act)
  end
  return ok, result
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
    if text ~= (set.edits[key] == nil and set.originals[key] or set.edits[key]) then
      done[#done + 1], reload = { text and "file" or "remove", key, text or nil }, true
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
    local text = trust.allows(key, "load") and files.read(key)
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
