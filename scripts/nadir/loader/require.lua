-- The `require` that scripts use. It loads a user's module into a module set, and leaves Lua's and
-- Nadir's own modules to Lua's `require`.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local native = require "nadir.native"
local scope = require "nadir.loader.scope"

local lua_require = require

local requiring = {}

---@param modules nadir.internal.ModuleSet
---@param name string
---@return any
local function require_file(modules, name)
  local key = files.folder_of(native.location()) .. "\0" .. name
  if modules.required[key] == nil then
    local path, tried = modules:locate(name)
    if not path and package.searchpath(name, package.cpath) then
      environment.permissions.require_trusted(("require '%s'"):format(name), "load native code")
      return (lua_require(name))
    elseif not path then
      local list = table.concat(tried, "\n  ")
      check.fail("require", "module '%s' not found; tried:\n  %s", name, list)
    end
    modules.required[key] = modules:load(path --[[@as string]], name)
  end
  return modules.required[key]
end

---@param modules nadir.internal.ModuleSet
---@param name any
---@return any
function requiring.into(modules, name)
  check.type("require", "the name", name, "string")
  local loaded, loader = environment.package.loaded, environment.package.preload[name]
  if name == "nadir" or environment.public_modules[name] then
    return (lua_require(name))
  elseif name:find "^nadir%." then
    local call = ("require '%s'"):format(name)
    environment.permissions.require_trusted(call, "use the library's own modules")
    return (lua_require(name))
  elseif loader and not loaded[name] then
    loaded[name] = loader(name, ":preload:") or loaded[name] or true
  end
  return loaded[name] or require_file(modules, name)
end

-- The global `require` of scripts, which loads into the running module set.
requiring.for_scripts = scope.bind(requiring.into)

return requiring
