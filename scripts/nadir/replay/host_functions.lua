-- `nadir.host`: the functions that a host has given to scripts.
--
-- A recording holds each result, or "answer". A replay has no host, so there each function gives
-- its recorded answers in turn. A Lua state has one host, so nothing here belongs to one play.

local host_values = require "nadir.replay.host_values"
local native = require "nadir.native"
local scope = require "nadir.loader.scope"

---Calls the host. Returns whether the call succeeded, and its result or its message.
---@alias nadir.internal.HostFunction fun(play: nadir.internal.Play, ...: any): boolean, any

local host_functions = {
  ---@type string[] those that are defined
  names = {},
  ---@type table<table, [string, string][]> by play: the names and answers of its first `build`
  build_answers = setmetatable({}, { __mode = "k" }),
}

---@type table<string, function> what scripts call, by name
local defined = {}

---@type table<string, { used: integer, [integer]: string }> by name: the answers of this tick
local queued = {}
---@type table<string, string> by name: the answer that was used last
local latest = {}

-- The table is empty, so that a checkpoint has nothing to take back.
host_functions.public = setmetatable({}, {
  __index = function(_, name)
    return defined[name]
  end,
  __newindex = function()
    error(native.location() .. "only a host can add to nadir.host", 0)
  end,
})

---Starts a tick's answers.
function host_functions.clear_answers()
  queued = {}
end

---@param name string
---@param answer string
function host_functions.queue_answer(name, answer)
  queued[name] = queued[name] or { used = 0 }
  table.insert(queued[name], answer)
end

---@param play nadir.internal.Play
---@param name string
---@param ok boolean
---@param result any
local function keep_build_answer(play, name, ok, result)
  local answers = host_functions.build_answers[play] or {}
  answers[#answers + 1] = { name, host_values.encode(play, ok, result) }
  host_functions.build_answers[play] = answers
end

---Changed code may ask more often than the recorded code did. It then gets the last answer again,
---as does a camera.
---@param play nadir.internal.Play
---@param name string
---@return boolean ok
---@return any result
local function recorded_answer(play, name)
  local queue = queued[name]
  if queue and queue.used < #queue and not native.is_read_only() then
    queue.used = queue.used + 1
    latest[name] = queue[queue.used]
  end
  return host_values.decode(play, latest[name] or "true")
end

---@param play nadir.internal.Play
---@param name string
---@param ok boolean
---@param result any
local function record_answer(play, name, ok, result)
  local history = play.history --[[@as nadir.internal.History]]
  local pending = history.pending --[[@as table]]
  if not pending.has_answers then
    pending[#pending + 1], pending.has_answers = { "answers" }, true
  end
  pending[#pending + 1] = { "answer", name, host_values.encode(play, ok, result) }
  if history.current then
    history.current.commands = pending
  end
end

---@param name string
---@param call nadir.internal.HostFunction? nil in a replay
function host_functions.define(name, call)
  if not defined[name] then
    table.insert(host_functions.names, name)
  end
  defined[name] = scope.bind(function(modules, ...)
    local play = modules.play --[[@as nadir.internal.Play]]
    local ok, result
    if call then
      ok, result = call(play, ...)
    else
      ok, result = recorded_answer(play, name)
    end
    if call and play.history and not native.is_read_only() then
      record_answer(play, name, ok, result)
    elseif play.building and play.tick == 0 and not play.history then
      keep_build_answer(play, name, ok, result)
    end
    if not ok then
      error(("%s%s: %s"):format(native.location(), name, result or "the host refused"), 0)
    end
    return result
  end)
end

return host_functions
