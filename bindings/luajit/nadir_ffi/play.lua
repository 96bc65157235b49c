-- A running level. <nadir/play.h> describes the C function behind each method in full.

local C = require "nadir_ffi.library"
local bit = require "bit"
local callbacks = require "nadir_ffi.callbacks"
local enums = require "nadir_ffi.declarations"
local ffi = require "ffi"
local frames = require "nadir_ffi.frames"
local jit = require "jit"
local values = require "nadir_ffi.values"

-- LuaJIT ends the process if a C function that compiled code has called calls back into Lua.
jit.off(true, true)

---A method that fails raises an error, and the play can always be used again afterwards.
---@class nadir_ffi.Play
---@field package handle any the nd_play, or nil once it is closed
---@field package host nadir_ffi.Host
---@field package depth integer how many calls into the play are running
---@field package kept table what the arguments of the running call point to
local Play = {}
Play.__index = Play

---Besides these, it takes the settings of nd_play_def, such as `project`, `seed` and `time_limit`.
---@class nadir_ffi.Options
---@field tunables table<string, any>? starting values, as with --set
---@field tuning string? a file of starting values, as with --tuning
---@field functions table<string, function>? scripts see these in `nadir.host`
---@field log fun(line: string)? `print` by default
---@field load (fun(path: string): string?)? reads the project's files, in place of the disk
---@field [string] any

local OWN_OPTIONS = { tunables = true, tuning = true, functions = true, log = true, load = true }

---@param self nadir_ffi.Play
---@return any nd_play
local function handle_of(self)
  return self.handle or error("the play is closed", 0)
end

---Calls a C function that returns false, 0 or NULL if it fails.
---@param self nadir_ffi.Play
---@param name string
---@param ... any
---@return any result nil if it failed
---@return string? message
local function try(self, name, ...)
  local handle, host = handle_of(self), self.host
  self.depth = self.depth + 1
  local converted, result = pcall(C[name], handle, ...)
  self.depth = self.depth - 1
  if self.depth == 0 then
    self.kept = {}
  end
  local failure = not converted and name .. ": " .. result or host.failure
  if failure then
    host.failure = nil
    error(failure, 0)
  elseif not result or result == nil or result == 0 then
    return nil, ffi.string(C.nd_play_error(handle))
  end
  return result
end

---@param self nadir_ffi.Play
---@param name string
---@param ... any
---@return any result
local function call(self, name, ...)
  local result, message = try(self, name, ...)
  return result or error(message, 0)
end

---@param self nadir_ffi.Play
---@param ... any
---@return any nd_values valid until the next call returns
local function pass(self, ...)
  return values.to_values({ ... }, select("#", ...), self.kept)
end

---@param handle any
local function destroy(handle)
  C.nd_play_destroy(handle)
end

---@param options nadir_ffi.Options
---@param host nadir_ffi.Host
---@return any nd_play
local function create(options, host)
  local def = ffi.new("nd_play_def", ffi.sizeof "nd_play_def") --[[@as any]]
  for name, value in pairs(options) do
    if not OWN_OPTIONS[name] then
      def[name] = value
    end
  end
  def.context, def.log = callbacks.context_for(host), callbacks.log
  def.load = host.load and callbacks.load
  local failure = ffi.new "nd_error" --[[@as any]]
  local handle = C.nd_play_create(def, failure)
  return handle ~= nil and ffi.gc(handle, destroy) or error(ffi.string(failure.message), 0)
end

---@param level string? whatever `nadir run` takes, a project's folder, or nil for an empty level
---@param options nadir_ffi.Options?
---@return nadir_ffi.Play
function Play.new(level, options)
  options = options or {}
  local host = { log = options.log or print, load = options.load }
  local self = setmetatable({ host = host, depth = 0, kept = {} }, Play)
  self.handle = create(options, host)
  local ok, message = pcall(function()
    for name, fn in pairs(options.functions or {}) do
      host[#host + 1] = { fn = fn }
      call(self, "nd_play_define", name, callbacks.call, callbacks.context_for(host[#host]))
    end
    if options.tuning then
      self:load_tuning(options.tuning)
    end
    for name, value in pairs(options.tunables or {}) do
      self:set_tunable(name, value)
    end
    self:open(level)
  end)
  if not ok then
    self:close()
    error(message, 0)
  end
  return self
end

---Finishes any recording, and frees the play. Closing it again does nothing.
function Play:close()
  if self.depth > 0 then
    error("a callback cannot close the play that called it", 2)
  end
  local handle = self.handle
  self.handle = nil
  if handle then
    destroy(ffi.gc(handle, nil))
  end
end

---Replaces the level. If the new one fails to load, the old one carries on.
---@param level string?
function Play:open(level)
  call(self, "nd_play_open", level)
end

---@param action string such as "throttle" or "jump"
---@param value number|boolean
---@param player integer? 1 by default, here and below
function Play:set_action(action, value, player)
  call(self, "nd_play_set_action", player or 1, action, value)
end

---@param control string such as "w" or "pad_left_x"
---@param value number|boolean
---@param player integer?
function Play:send_control(control, value, player)
  call(self, "nd_play_send_control", player or 1, control, value)
end

---Sets the view that characters steer by.
---@param rotation table? nil follows the level's camera again
---@param player integer?
function Play:set_view(rotation, player)
  call(self, "nd_play_set_view", player or 1, rotation and ffi.new("nd_quat", rotation))
end

---@param ticks integer? 1 by default
function Play:step(ticks)
  ticks = ticks or 1
  if ticks % 1 ~= 0 or ticks < 0 or ticks >= 2 ^ 32 then
    error("step: ticks must be a whole number from 0, got " .. ticks, 2)
  end
  call(self, "nd_play_step", ticks)
end

---Takes the ticks that are due after more real time.
---@param seconds number
---@return number blend for `read_frame`
function Play:advance(seconds)
  local blend = ffi.new "float[1]"
  call(self, "nd_play_advance", seconds, blend)
  return blend[0]
end

---Returns the fields of nd_play_info, such as `tick` and `has_quit`.
---@return table<string, any>
function Play:describe()
  local info = C.nd_play_describe(handle_of(self))
  return {
    tick = tonumber(info.tick),
    rate = info.rate,
    world_number = info.world_number,
    has_quit = info.has_quit,
    is_repeat = info.is_repeat,
    is_recording = info.is_recording,
  }
end

---@return string hash as `nadir run --hash` prints it
function Play:hash()
  return bit.tohex(C.nd_play_hash(handle_of(self)), 16)
end

---Runs the level's camera for `dt` seconds, and returns all that moves.
---@param dt number?
---@param blend number?
---@return nadir_ffi.Frame
function Play:read_frame(dt, blend)
  return frames.copy_frame(call(self, "nd_play_read_frame", dt or 0, blend or 1))
end

---Returns every body, including the static ones. This runs no script.
---@param blend number?
---@return nadir_ffi.BodyState[]
function Play:bodies(blend)
  local count = C.nd_play_bodies(handle_of(self), 1, true, nil, 0)
  local array = ffi.new("nd_play_body[?]", count)
  C.nd_play_bodies(self.handle, blend or 1, true, array, count)
  return frames.copy_each(array, count, frames.copy_body)
end

---@param self nadir_ffi.Play
---@param body nadir_ffi.Body
---@param blend number?
---@return any nd_play_body
local function read_body(self, body, blend)
  local read = ffi.new "nd_play_body"
  call(self, "nd_play_get_body", values.to_handle(body), blend or 1, read)
  return read
end

---@param body nadir_ffi.Body
---@param blend number?
---@return nadir_ffi.BodyState
function Play:get_body(body, blend)
  return frames.copy_body(read_body(self, body, blend))
end

---Returns the corners of the triangles that draw a body in its own space, counter-clockwise.
---@param body nadir_ffi.Body
---@return number[][] corners each is { x, y, z }, as love.graphics.newMesh takes them
function Play:triangles(body)
  local shape = read_body(self, body).shape
  if shape == nil then
    return {}
  end
  local count = C.nd_shape_tessellate(shape, nil, 0)
  local corners = ffi.new("nd_vec3[?]", 3 * count)
  C.nd_shape_tessellate(shape, corners, count)
  return frames.copy_each(corners, 3 * count, function(corner)
    return { corner.x, corner.y, corner.z }
  end)
end

---@param name string of a body, a vehicle or a character
---@return nadir_ffi.Body
function Play:find(name)
  local body = ffi.new "nd_body"
  call(self, "nd_play_find", name, body)
  return values.from_handle(body)
end

---Returns the pose in a table of fields, and a copy of the table without it.
---@param fields table
---@return any nd_pose
---@return table others
local function split_pose(fields)
  local others = {}
  for name, value in pairs(fields) do
    others[name] = value
  end
  others.position, others.rotation = nil, nil
  return values.to_pose(fields.position, fields.rotation), others
end

---@param fields table those of `world:body`, with one of this module's shapes. Static by default
---@return nadir_ffi.Body
function Play:add_body(fields)
  local shape = fields.shape or error("add_body: give a shape", 2)
  local def = ffi.new("nd_play_body_def", shape) --[[@as any]]
  local pose, others = split_pose(fields)
  def.size, def.pose, def.name = ffi.sizeof(def), pose, fields.name
  def.type = enums.nd_body_type[fields.type or "static"]
    or error("add_body: the type must be static, kinematic or dynamic", 2)
  others.shape, others.name, others.type = nil, nil, nil
  def.fields, self.kept.shape = pass(self, others), shape
  local body = ffi.new "nd_body"
  call(self, "nd_play_add_body", def, body)
  return values.from_handle(body)
end

---@param class string a module, such as "vehicles.racer"
---@param options table? those of `world:spawn`
---@return nadir_ffi.Body
function Play:spawn(class, options)
  local pose, others = split_pose(options or {})
  local body, player = ffi.new "nd_body", others.player or 0
  others.player = nil
  call(self, "nd_play_spawn", class, pose, player, pass(self, others), body)
  return values.from_handle(body)
end

---A kinematic body gets there during the next tick. Any other is teleported.
---@param body nadir_ffi.Body
---@param position table
---@param rotation table?
function Play:move_body(body, position, rotation)
  call(self, "nd_play_move_body", values.to_handle(body), values.to_pose(position, rotation))
end

---@param body nadir_ffi.Body
function Play:remove_body(body)
  call(self, "nd_play_remove_body", values.to_handle(body))
end

---@param path string? such as "entries.2.laps"; nil reads the whole of `state`
---@return any
function Play:get_state(path)
  local value = ffi.new "nd_value"
  call(self, "nd_play_get_state", path or "", value)
  return values.from_value(value)
end

---@param path string
---@param value any
function Play:set_state(path, value)
  call(self, "nd_play_set_state", path, pass(self, value))
end

---Runs an expression or statements in Nadir's Lua, which see the arguments as `...`.
---@param code string
---@param ... any
---@return any
function Play:call(code, ...)
  local result = ffi.new "nd_value"
  call(self, "nd_play_call", code, pass(self, ...), select("#", ...), result)
  return values.from_value(result)
end

---Like `call`, for code that only reads. A recording leaves it out.
---@param code string
---@param ... any
---@return any
function Play:query(code, ...)
  local result = ffi.new "nd_value"
  call(self, "nd_play_query", code, pass(self, ...), select("#", ...), result)
  return values.from_value(result)
end

---@param name string
---@return any
function Play:get_tunable(name)
  local value = ffi.new "nd_value"
  call(self, "nd_play_get_tunable", name, value)
  return values.from_value(value)
end

---@param name string
---@param value any nil gives the tunable its default again
function Play:set_tunable(name, value)
  call(self, "nd_play_set_tunable", name, pass(self, value))
end

---@return table[] tunables each has `name`, `value` and `default`, and any limits or choices
function Play:list_tunables()
  local list = ffi.new "nd_value"
  call(self, "nd_play_list_tunables", list)
  return values.from_value(list)
end

---@param path string
function Play:load_tuning(path)
  call(self, "nd_play_load_tuning", path)
end

---Loads the scripts again. A fault in them raises no error, and the old code carries on.
---@return true? reloaded
---@return string? message
function Play:reload()
  return try(self, "nd_play_reload")
end

---Like `reload`, if any of the play's files has been saved.
---@return boolean? reloaded false if none has, and nil if the reload failed
---@return string? message
function Play:reload_if_saved()
  local reloaded = ffi.new "bool[1]"
  local ok, message = try(self, "nd_play_reload_if_saved", reloaded)
  return ok and reloaded[0], message
end

---Saves the whole play, until `drop_checkpoint`, `open` or `close`.
---@return number checkpoint
function Play:checkpoint()
  return tonumber(call(self, "nd_play_checkpoint")) --[[@as number]]
end

---@param checkpoint number
function Play:restore(checkpoint)
  call(self, "nd_play_restore", checkpoint)
end

---@param checkpoint number
function Play:drop_checkpoint(checkpoint)
  call(self, "nd_play_drop_checkpoint", checkpoint)
end

---Starts a recording for `nadir replay`, before any tick or change.
---@param path string? nil finishes the recording
function Play:record(path)
  call(self, "nd_play_record", path)
end

return Play
