-- Implements nadir.load_level, nadir.restart and nadir.quit. Each only leaves a request on the
-- running play. reload/change_level.lua carries it out when the tick has ended.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local level = require "nadir.level.level"
local native = require "nadir.native"

---What a play is to do when its tick has ended.
---@class nadir.internal.FlowRequest
---@field source string|table|nil the level to start: its path, or the level itself. nil quits
---@field state table? what that level's state is copied from
---@field where string? the script's line and the function that it called, for an error

local flow = {}

---@param modules nadir.internal.ModuleSet
---@param where string
---@return nadir.internal.Play play the one whose script is running
local function running_play(modules, where)
  if not modules.play then
    local advice = 'a scenario can use play:console "nadir.%s(...)"'
    check.fail(where, "must be called by a level's own code; " .. advice, where)
  elseif native.is_read_only() then
    check.fail(where, "a camera or draw function cannot do this: do it in a step function")
  elseif modules.depth > 0 then
    check.fail(where, "cannot be called while a file is loading: do it in a step function")
  end
  return modules.play --[[@as nadir.internal.Play]]
end

---The last request of a tick counts, except that nothing takes back a request to quit.
---@param play nadir.internal.Play
---@param where string
---@param source string|table
---@param state table
local function request_level(play, where, source, state)
  if not play.request or play.request.source then
    play.request = { source = source, state = state, where = native.location() .. where }
  end
end

---@param play nadir.internal.Play
---@param name string
---@return string path
local function find_file(play, name)
  local search = play.modules:successor()
  search.entry = nil -- `require` never finds the running level's own file, but this may.
  local path, complaint, tried = level.find(search, name)
  for _, missing in ipairs(tried or {}) do
    play.modules:add_dependency(missing, false)
  end
  path = path or check.fail("load_level", "%s", complaint)
  environment.permissions.check(path, "load")

  -- A file keeps its first path. Otherwise, levels that name each other through ".." would get
  -- longer paths at each change.
  local key = files.canonical(path)
  play.level_paths[key] = play.level_paths[key] or path
  return play.level_paths[key]
end

---A level that came from `require` is loaded from its file again, so that it starts afresh and
---reloads when that file is saved.
---@param modules nadir.internal.ModuleSet
---@param script table
---@return string|table source
local function source_of(modules, script)
  for _, key in ipairs(modules.order) do
    if modules.values[key] == script then
      return modules.names[key][1]
    end
  end
  return script
end

---@param modules nadir.internal.ModuleSet
---@param source any
---@param state any
function flow.load_level(modules, source, state)
  local play = running_play(modules, "load_level")
  check.type("load_level", "the level", source, "string or table")
  check.type("load_level", "the state", state, "table or nil")
  source = type(source) == "string" and find_file(play, source) or source_of(modules, source)
  request_level(play, "load_level", source, state or {})
end

---@param modules nadir.internal.ModuleSet
---@param state any
function flow.restart(modules, state)
  local play = running_play(modules, "restart")
  check.type("restart", "the state", state, "table or nil")
  request_level(play, "restart", play.source, state or play.start_state)
end

---@param modules nadir.internal.ModuleSet
function flow.quit(modules)
  running_play(modules, "quit").request = {}
end

return flow
