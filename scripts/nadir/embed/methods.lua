-- The Lua half of <nadir/play.h>. Each function here is called by the C function of the same name,
-- and raises an error where that one fails. A Lua state of libnadir-play serves one nd_play.

local HostedPlay = require "nadir.embed.hosted_play"
local actions = require "nadir.input.actions"
local bridge = require "nadir.bridge"
local check = require "nadir.util.check"
local configure = require "nadir.embed.configure"
local enter = require "nadir.level.enter"
local environment = require "nadir.loader.environment"
local format_error = require "nadir.util.format_error"
local host_commands = require "nadir.replay.host_commands"
local host_functions = require "nadir.replay.host_functions"
local input = require "nadir.input.input"
local level = require "nadir.level.level"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local play = require "nadir.play"
local project = require "nadir.loader.project"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"
local tunables = require "nadir.tuning.tunables"

local methods = {}

-- The most time that one call catches up on, in seconds. After a stall, play slows down instead of
-- falling further and further behind.
local MAX_FRAME_TIME = 0.25
-- In ticks. Rounding can leave a tick's duration times the tick rate just short of 1.
local TICK_TOLERANCE = 1e-6

local EMPTY_LEVEL = shipped.STANDARD .. "nadir/embed/empty_level.lua"

---@type nadir.internal.HostSettings
local settings
---@type nadir.internal.HostedPlay? nil until a level has been opened
local hosted
---@type string? where the next level that is opened will be recorded
local recording_path
local last_checkpoint = 0

---@return nadir.internal.HostedPlay
local function opened()
  return hosted or error("no level is open", 0)
end

---Tells C what has become of the play, and then passes on the outcome of a protected call.
---@param ok boolean
---@param result any
---@return any result
local function publish(ok, result)
  bridge.set_world(hosted and hosted.play.world)
  if hosted then
    bridge.set_info(hosted.play.tick, hosted:is_repeat(), hosted.play.has_quit, hosted.recorder)
  end
  if not ok then
    error(result, 0)
  end
  return result
end

---@param fn fun(play: nadir.internal.Play, ...: any): any
---@param ... any
---@return any result
local function read_only(fn, ...)
  local result
  native.call_read_only(1, function(...)
    result = enter(opened().play, fn, ...)
  end, ...)
  return result
end

---@param given nadir.internal.HostSettings
function methods.configure(given)
  settings = given
  configure(given)
end

---@param message any
---@param traceback string
---@return string
function methods.describe_error(message, traceback)
  return environment.guard(format_error, message, traceback) -- It may call a script's __tostring.
end

---@param name string?
---@return string path
local function find_level(name)
  if not name then
    return EMPTY_LEVEL
  end
  local folder = not settings.has_loader and system.is_folder(name) and name:gsub("/*$", "/", 1)
  if folder and system.is_file(folder .. "levels/main.lua") then
    return folder .. "levels/main.lua"
  elseif not settings.has_loader and system.is_file(name) then
    return name
  end
  local path, complaint = level.find(module_set.new(), name)
  return path or error(complaint, 0)
end

---@param name string?
local function open(name)
  local path = find_level(name)
  if trust.is_confined then
    trust.add_project(path)
  end
  local fresh = HostedPlay.new(play.start(path, {}), settings.undo_errors)
  if recording_path then
    fresh:start_recording(recording_path)
  end
  if hosted then
    hosted:close()
  end
  hosted, recording_path = fresh, nil
end

---@param name string?
function methods.open(name)
  publish(pcall(open, name))
end

---@param where string
---@param player integer
---@return nadir.internal.PlayerInput
local function input_of(where, player)
  return input.player(opened().play.input, actions.check_player(where, "the player", player))
end

---@param player integer
---@param action string?
---@param value number
function methods.set_action(player, action, value)
  -- Most hosts set every action in every frame, and few of them change.
  local own = hosted and hosted.play.input.players[player] or input_of("set_action", player)
  if own.set_by_host[action] ~= value then
    own:set(action --[[@as string]], math.tointeger(value) or value)
  end
end

---@param player integer
---@param control string?
---@param value number
function methods.send_control(player, control, value)
  input_of("send_control", player):send(control --[[@as string]], value)
end

---@param player integer
---@param rotation nadir.Quat?
function methods.set_view(player, rotation)
  local own = input_of("set_view", player)
  if rotation then
    input.set_view(own, rotation:unpack())
  else
    input.adopt_view(own, nil)
  end
  opened().own_views[player] = own.view_numbers
end

function methods.step()
  publish(opened():step())
end

---@param seconds number
---@return integer ticks
---@return number blend
function methods.count_due_ticks(seconds)
  local self = opened()
  local world = self.play.world
  if seconds ~= seconds or seconds < 0 then
    check.fail("advance", "seconds must be 0 or more, got %g", seconds)
  end
  local scale = world.paused and 1 or world.time_scale
  local due = self.accumulator + math.min(seconds, MAX_FRAME_TIME) * scale * world.rate
  local ticks = math.floor(due + TICK_TOLERANCE)
  self.accumulator = due - ticks
  return ticks, world.paused and 1 or math.max(self.accumulator, 0)
end

---@param dt number
---@param blend number
---@return nadir.Vec3 position
---@return nadir.Quat rotation
---@return number fov_deg
function methods.update_camera(dt, blend)
  local self = opened()
  local running = self.play
  if dt - dt ~= 0 or dt < 0 then
    check.fail("read_frame", "dt must be finite, and 0 or more, got %g", dt)
  elseif dt > 0 then
    play.frame(running, dt, blend)
    for player, view in pairs(self.own_views) do
      input.adopt_view(input.player(running.input, player), view)
    end
  end
  return running.camera.position, running.camera.rotation, running.camera.fov_deg
end

---@param name string?
---@return nadir.Body
function methods.find(name)
  local found = opened().play.world:find(name --[[@as string]])
  local kind = native.type(found)
  return kind == "body" and found
    or (kind == "vehicle" or kind == "character") and found.body
    or check.fail("find", "no body, vehicle or character is named '%s'", name)
end

---@param name string one of `host_commands`
---@param ... any
---@return any result
local function perform(name, ...)
  local self = opened()
  return publish(pcall(self.perform, self, name, ...))
end

---@param where string
---@param given any the host's table, which wins where `own` has nothing
---@param own table
---@return table
local function merge_fields(where, given, own)
  check.type(where, "the fields", given, "table or nil")
  return check.merge(given, own)
end

function methods.add_body(body_type, name, position, rotation, fields, ...)
  local own = { type = body_type, name = name, position = position, rotation = rotation }
  return perform("add_body", merge_fields("add_body", fields, own), ...)
end

function methods.spawn(class, position, rotation, player, options)
  check.type("spawn", "the class", class, "string")
  local own = { position = position, rotation = rotation, player = player ~= 0 and player or nil }
  return perform("spawn", class, merge_fields("spawn", options, own))
end

for _, name in ipairs { "call", "set_state", "move_body", "remove_body" } do
  methods[name] = function(...)
    return perform(name, ...)
  end
end

function methods.query(...)
  return read_only(host_commands.call, ...)
end

function methods.get_state(path)
  return read_only(host_commands.get_state, path)
end

---@param name any
---@param call fun(arguments: table, count: integer): boolean, any
function methods.define(name, call)
  check.type("define", "the name", name, "string")
  if hosted then
    check.fail("define", "a function must be defined before a level is opened")
  end
  host_functions.define(name, function(running, ...)
    bridge.set_world(running.world) -- A `build` may be making a new one.
    return call({ ... }, select("#", ...))
  end)
end

---@param name any
---@return nadir.internal.TuningValue
function methods.get_tunable(name)
  local modules = opened().play.modules
  check.type("get_tunable", "the name", name, "string")
  return tunables.value(modules, tunables.find(modules, "get_tunable", name))
end

---@param name any
---@param value any
function methods.set_tunable(name, value)
  check.type("set_tunable", "the name", name, "string")
  if hosted then
    hosted.is_changed = true
    publish(pcall(hosted.play.tune, hosted.play, name, value))
  else
    environment.overrides = tunables.extend(environment.overrides, { [name] = value }, "the host")
    environment.overrides[name] = value ~= nil and environment.overrides[name] or nil
  end
end

---A tuning may also name tunables that the open level has not declared. Those are left out.
---@param path any
function methods.load_tuning(path)
  check.type("load_tuning", "the path", path, "string")
  local is_in_project = settings.has_loader or not system.is_file(path)
  local values = require("nadir.tuning.tuning_file").read(
    is_in_project and not path:find "^/" and project.working_folder .. path or path
  )
  for name, value in pairs(values) do
    if not hosted or hosted.play.modules.tunables[name] then
      methods.set_tunable(name, value)
    end
  end
end

---@return table[]
function methods.list_tunables()
  local modules, list = opened().play.modules, {}
  for i, name in ipairs(modules.tunable_names) do
    local tunable = modules.tunables[name]
    list[i] = { value = tunables.value(modules, tunable) }
    for _, field in ipairs { "name", "default", "min", "max", "step", "choices" } do
      list[i][field] = tunable[field]
    end
  end
  return list
end

function methods.reload()
  publish(pcall(HostedPlay.reload, opened()))
end

---@return boolean reloaded
function methods.reload_if_saved()
  return publish(pcall(HostedPlay.reload_if_saved, opened()))
end

---@return integer number
function methods.checkpoint()
  opened().checkpoints[last_checkpoint + 1] = opened().play:checkpoint()
  last_checkpoint = last_checkpoint + 1
  return last_checkpoint
end

---@param where string
---@param number integer
---@return nadir.Checkpoint
local function find_checkpoint(where, number)
  return opened().checkpoints[number]
    or check.fail(where, "the open level has no checkpoint %d: was it dropped?", number)
end

---@param number integer
function methods.restore(number)
  local running = opened().play
  publish(pcall(running.restore, running, find_checkpoint("restore", number)))
end

---@param number integer
function methods.drop_checkpoint(number)
  find_checkpoint("drop_checkpoint", number):destroy()
  opened().checkpoints[number] = nil
end

---@param path string? nil finishes the recording
function methods.record(path)
  recording_path = not hosted and path or nil
  if hosted and path then
    publish(pcall(hosted.start_recording, hosted, path))
  elseif hosted then
    local failure = hosted:finish_recording()
    publish(not failure, failure)
  end
end

return methods
