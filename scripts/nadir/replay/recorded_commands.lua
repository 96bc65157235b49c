-- Everything but input that is done to a play between two ticks: file edits, tuning, console lines,
-- a restart, dragging a body, and what a host does. Each command is a list of plain values, so it
-- can be recorded and repeated.

local body_identity = require "nadir.replay.body_identity"
local change_level = require "nadir.reload.change_level"
local check = require "nadir.util.check"
local checkpoint = require "nadir.reload.checkpoint"
local console_commands = require "nadir.level.console_commands"
local core = require "nadir.core"
local enter = require "nadir.level.enter"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local host_commands = require "nadir.replay.host_commands"
local host_functions = require "nadir.replay.host_functions"
local host_values = require "nadir.replay.host_values"
local native = require "nadir.native"
local reload = require "nadir.reload.reload"
local tunables = require "nadir.tuning.tunables"
local vehicle = require "nadir.sim.vehicle"

---@alias nadir.internal.RecordedCommand any[] its kind, then its arguments

local recorded_commands = {}

-- The types of each kind's arguments: "s" is a string, "n" a number, and "v" any plain value.
recorded_commands.ARGUMENTS = {
  file = "ss",
  remove = "s",
  tune = "svv",
  untune = "s",
  reload = "",
  restart = "",
  console = "s",
  drag = "vnnn",
  place = "vnnn",
  host = "ss",
  answers = "",
  answer = "ss",
}
-- The kinds that change code or tuning. The ghost skips them, since it shows the newest code.
recorded_commands.IS_EDIT =
  { file = true, remove = true, tune = true, untune = true, reload = true }

-- A dragged body closes on the pointer at this rate, in 1/s, and at no more than this speed, in
-- m/s.
local DRAG_STIFFNESS, DRAG_SPEED = 12, 40

-- What each kind of command does.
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
  reload(play)
end

---@param play nadir.internal.Play
---@param edits table<string, string|false>? by default, those that the play has
---@param overrides nadir.internal.Overrides? by default, those that the play has
local function restart(play, edits, overrides)
  change_level(play, { source = play.source, state = play.start_state }, edits, overrides)
end

function apply.restart(play)
  restart(play)
end

---@return boolean ok false if the line failed, in which case it has been undone
---@return any result
function apply.console(play, line)
  local saved = checkpoint.save(play)
  play.in_console = true
  local ok, result = pcall(enter, play, console_commands.evaluate, line)
  play.in_console = false
  if not ok and play.world.valid then
    checkpoint.restore(play, saved)
  end
  checkpoint.free(saved)
  return ok, result
end

---@param play nadir.internal.Play
---@param name string
---@param arguments string
local function run_host_command(play, name, arguments)
  host_commands[name](play, host_values.decode(play, arguments))
end

-- The host was told of any error, and went on, so a replay goes on too.
function apply.host(play, name, arguments)
  play.in_console = true
  pcall(enter, play, run_host_command, name, arguments)
  play.in_console = false
end

function apply.answers()
  host_functions.clear_answers()
end

function apply.answer(_, name, answer)
  host_functions.queue_answer(name, answer)
end

function apply.place(play, identity, ...)
  local body = body_identity.find(play, identity)
  if body and body.type ~= "static" then
    local moved = vehicle.or_body(body)
    moved.position, moved.velocity = core.vec3(...), { 0, 0, 0 }
  end
end

function apply.drag(play, identity, ...)
  local body = body_identity.find(play, identity)
  if not body then
    return
  end
  local offset, dt = core.vec3(...) - body.position, play.world.dt
  local fraction = math.min(DRAG_STIFFNESS * dt, 1)
  local move = offset * math.min(fraction, DRAG_SPEED * dt / math.max(offset:length(), 1e-9))
  if native.type(native.owner_of(body)) == "character" then
    body.position, body.velocity = body.position + move, { 0, 0, 0 }
  elseif body.type == "dynamic" then
    body.velocity = move / dt
    body.angular_velocity = body.angular_velocity * (1 - fraction)
  end
end

---Runs a command without adding it to the play's history.
---@param play nadir.internal.Play
---@param command nadir.internal.RecordedCommand
---@return any ...
function recorded_commands.apply(play, command)
  return apply[command[1]](play, table.unpack(command, 2))
end

---@param play nadir.internal.Play
---@param command nadir.internal.RecordedCommand
local function record(play, command)
  if play.history then
    table.insert(play.history.pending, command)
  end
end

---Runs a command and, if it succeeds, adds it to the play's history.
---@param play nadir.internal.Play
---@param command nadir.internal.RecordedCommand
---@return any ...
function recorded_commands.perform(play, command)
  local ok, result = recorded_commands.apply(play, command)
  if ok ~= false then
    record(play, command)
  end
  return ok, result
end

---Gives a play these files and this tuning, reloads if that is needed, and records the differences.
---@param play nadir.internal.Play
---@param edits table<string, string|false>
---@param overrides nadir.internal.Overrides
---@param forced "reload"|"restart"|nil what to do even if nothing has changed
local function change(play, edits, overrides, forced)
  local modules, done, must_reload = play.modules, {}, forced == "reload"
  for key in pairs(check.merge(modules.edits, edits)) do
    local text = edits[key] == nil and modules.originals[key] or edits[key]
    if text ~= (modules.edits[key] == nil and modules.originals[key] or modules.edits[key]) then
      done[#done + 1] = text and { "file", key, text } or { "remove", key }
      must_reload = true
    end
  end
  for name in pairs(check.merge(modules.overrides, overrides)) do
    local old, new = modules.overrides[name] or {}, overrides[name] or {}
    if old.value ~= new.value or old.default ~= new.default then
      done[#done + 1] = { overrides[name] and "tune" or "untune", name, new.value, new.default }
      must_reload = must_reload or modules.tunables[name] and modules.tunables[name].at_load
    end
  end
  if forced == "restart" then
    restart(play, edits, overrides)
    done[#done + 1] = { "restart" }
  elseif must_reload then
    reload(play, edits, overrides)
    done[#done + 1] = { "reload" }
  end
  play.modules.overrides, play.newest = overrides, { edits = edits, overrides = overrides }
  for _, command in ipairs(done) do
    record(play, command)
  end
end

---@param play nadir.internal.Play
---@return table<string, string|false> edits
---@return nadir.internal.Overrides
local function newest(play)
  local source = play.newest or play.modules
  return source.edits, source.overrides
end

---Reloads or restarts from the files as they are now.
---@param play nadir.internal.Play
---@param kind "reload"|"restart"
local function load_from_disk(play, kind)
  local _, newest_overrides = newest(play)
  local modules, edits, overrides = play.modules, {}, check.merge(newest_overrides)
  for key, original in native.unordered_next, modules.originals do
    local text = environment.permissions.allows(key, "load") and files.read(key)
    if text ~= original then
      edits[key] = text
    end
  end
  -- A slider's value is dropped once the script's default for it has been edited.
  for name, override in native.unordered_next, overrides do
    local tunable = modules.tunables[name]
    if tunable and override.default ~= nil and override.default ~= tunable.default then
      overrides[name] = nil
    end
  end
  change(play, edits, overrides, kind)
end

---@param play nadir.internal.Play
function recorded_commands.reload(play)
  load_from_disk(play, "reload")
end

---Starts the level again at once, with the state that it began with.
---@param play nadir.internal.Play
function recorded_commands.restart(play)
  load_from_disk(play, "restart")
end

---@param play nadir.internal.Play
---@param name string
---@param value nadir.internal.TuningValue? nil goes back to the default
function recorded_commands.tune(play, name, value)
  local modules = play.modules
  local tunable = tunables.find(modules, "tune", name)
  if value ~= nil and tunables.check_value(tunable, value) then
    check.fail("tune", "%s", tunables.check_value(tunable, value))
  end
  local edits, overrides = newest(play)
  overrides = check.merge(overrides)
  overrides[name] = value ~= nil and { value = value, default = tunable.default } or nil
  change(play, edits, overrides)
end

---A rewind takes the code and tuning back too. This gives the play the newest of both again.
---@param play nadir.internal.Play
function recorded_commands.apply_newest(play)
  change(play, newest(play))
end

return recorded_commands
