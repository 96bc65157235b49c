-- What a host can do to a play between two ticks. Each is a recorded command, so the nadir program
-- does the same when it plays the host's recording.

local check = require "nadir.util.check"
local core = require "nadir.core"
local host_values = require "nadir.replay.host_values"
local native = require "nadir.native"
local vehicle = require "nadir.sim.vehicle"

-- Each takes the play and the host's values, and must be called through `enter`.
local host_commands = {}

-- A play keeps this many pieces of compiled code. A host that builds new text for each call would
-- otherwise fill the memory.
local MOST_COMPILED = 256

---@type table<table, { count: integer, chunks: table<string, function>, globals: table }> by play
local compiled = setmetatable({}, { __mode = "k" })

local SHAPES = { "sphere", "capsule", "cylinder", "box", "hull", "mesh", "heightfield" }

---The globals of a host's code: a few names that follow the play, and then the level's globals.
---@param play nadir.internal.Play
---@return table
local function create_globals(play)
  return setmetatable({ nadir = core }, {
    __index = function(_, name)
      if name == "world" or name == "state" or name == "input" then
        return play[name]
      elseif name == "player" then
        return play.state.player
      elseif name == "level" then
        return play.level.script
      end
      return play.modules.globals[name]
    end,
    __newindex = function(_, name, value)
      play.modules.globals[name] = value
    end,
  })
end

---@param play nadir.internal.Play
---@param code string an expression, or statements
---@return function
local function compile(play, code)
  local cache = compiled[play]
  if not cache or cache.count == MOST_COMPILED then
    cache = { count = 0, chunks = {}, globals = cache and cache.globals or create_globals(play) }
    compiled[play] = cache
  end
  if not cache.chunks[code] then
    -- `require` searches the folder of the file that calls it, so the name is in the level's.
    local name = "@" .. (play.modules.folders[1] or "") .. "[host]"
    local chunk, message = load("return " .. code, name, "t", cache.globals)
    if not chunk then
      chunk, message = load(code, name, "t", cache.globals)
    end
    cache.chunks[code], cache.count = chunk or error(message, 0), cache.count + 1
  end
  return cache.chunks[code]
end

---@param play nadir.internal.Play
---@param code any
---@param ... any
---@return any result
function host_commands.call(play, code, ...)
  check.type("call", "the code", code, "string")
  return (compile(play, code)(...))
end

---Follows a path such as "entries.2.laps" from `state`, as far as its last key.
---@param play nadir.internal.Play
---@param where string
---@param path any
---@return any holder
---@return string|integer|nil key nil for the empty path
local function follow(play, where, path)
  check.type(where, "the path", path, "string")
  local holder, key, reached = play.state, nil, "state"
  for part in path:gmatch "[^.]+" do
    if key then
      holder, reached = holder[key], reached .. "." .. key
    end
    if type(holder) ~= "table" and type(holder) ~= "userdata" then
      check.fail(where, "%s has no fields, since its type is %s", reached, type(holder))
    end
    key = part:find "^%d+$" and math.tointeger(tonumber(part)) or part
  end
  return holder, key
end

---@param play nadir.internal.Play
---@param path any
---@return any
function host_commands.get_state(play, path)
  local holder, key = follow(play, "get_state", path)
  if key then
    return holder[key]
  end
  return holder
end

---@param play nadir.internal.Play
---@param path any
---@param value any
function host_commands.set_state(play, path, value)
  local holder, key = follow(play, "set_state", path)
  holder[key or check.fail("set_state", "the path must name a field of state")] = value
end

---@param play nadir.internal.Play
---@param fields table those of `world:body`, without the shape
---@param shape any the name of the function that makes the shape
---@param ... any its arguments
---@return nadir.Body
function host_commands.add_body(play, fields, shape, ...)
  if native.nearest_name(shape, SHAPES) ~= shape then
    check.fail("add_body", "%s", native.unknown_name_message("shape", shape, SHAPES))
  end
  local body = play.world:body(check.merge(fields, { shape = core[shape](...) }))
  host_values.add_body(body)
  return body
end

---@param play nadir.internal.Play
---@param class string
---@param options table
---@return nadir.Body
function host_commands.spawn(play, class, options)
  local instance = play.world:spawn(class, options)
  host_values.add_body(instance.body)
  local player = play.state.player
  local is_first = options.player == 1 or options.player == true
  if is_first and (not player or player.valid == false) then
    play.state.player = instance
  end
  return instance.body
end

---@param body nadir.Body
---@param position nadir.Vec3
---@param rotation nadir.Quat
function host_commands.move_body(_, body, position, rotation)
  if body.type == "kinematic" and not native.owner_of(body) then
    body:move_to(position, rotation)
  else
    local moved = vehicle.or_body(body)
    moved.position, moved.rotation = position, rotation
  end
end

---@param body nadir.Body
function host_commands.remove_body(_, body)
  host_values.forget_body(body)
  local owner = native.owner_of(body)
  local kind = native.type(owner)
  local thing = (kind == "vehicle" or kind == "character") and owner or body
  thing:destroy()
end

return host_commands
