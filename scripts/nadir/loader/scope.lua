-- Knows whose scripts are running, for the public functions that take no play or world.
--
-- `require`, `nadir.tune` and the like must act on the module set of the play that called them, yet
-- all plays share those functions. So a play's scripts run within `scope.run`, and each such
-- function is wrapped by `scope.bind`. Everything below the wrapper gets the set as an argument.

local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"

local scope = {}

---@type nadir.internal.ModuleSet? nil outside `scope.run`
local running = nil

---@param outer nadir.internal.ModuleSet?
---@param ... any
---@return any ...
local function leave(outer, ...)
  running = outer
  return ...
end

---Calls `protected(...)` with `modules` as the running set, and gives its results.
---@param modules nadir.internal.ModuleSet
---@param protected function `pcall` or `native.try`: a function that does not raise
---@param ... any
---@return any ...
function scope.run(modules, protected, ...)
  local outer = running
  running = modules
  return leave(outer, protected(...))
end

---Makes a function for scripts, which passes the running set to `fn` before its own arguments.
---Outside any scope, each call gets an empty set of its own.
---@param fn fun(modules: nadir.internal.ModuleSet, ...: any): ...
---@return function
function scope.bind(fn)
  return native.api_function(function(...)
    return fn(running or module_set.new(), ...)
  end)
end

return scope
