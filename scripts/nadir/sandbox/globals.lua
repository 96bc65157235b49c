-- Turns the sandbox on. Scripts get a copy of Lua's globals in which each unsafe function is
-- replaced by one that checks its arguments or raises an error. See docs/trust.md.
--
-- Nadir's own Lua code keeps the real globals. It shares no table of functions with scripts, so a
-- script cannot replace a function that Nadir calls.

local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local native = require "nadir.native"
local script_require = require("nadir.loader.require").for_scripts
local trust = require "nadir.sandbox.trust"

local COPIED_LIBRARIES = { "coroutine", "debug", "io", "math", "os", "string", "table", "utf8" }

-- The functions that always raise an error. Each text completes "scripts cannot ...".
local BLOCKED_FUNCTIONS = {
  io = { popen = "start programs", tmpfile = "make temporary files" },
  os = {
    execute = "start programs",
    exit = "end the program",
    setlocale = "change the locale",
    tmpname = "make temporary files",
  },
  package = { loadlib = "load native code", searchpath = "search the file system" },
}

-- The functions that are replaced by those of the same name in file_functions.lua.
local CHECKED_FUNCTIONS = {
  _G = { "dofile", "load", "loadfile" },
  io = { "input", "lines", "open", "output" },
  os = { "remove", "rename" },
}

---@param source table
---@return table
local function shallow_copy(source)
  local copy = {}
  for name, value in native.unordered_next, source do
    copy[name] = value
  end
  return copy
end

---@return table<string, table> libraries the scripts' standard libraries by name, "_G" among them
local function copy_libraries()
  local globals = shallow_copy(_G)
  globals.require = script_require
  local libraries = {
    _G = globals,
    package = { config = package.config, path = package.path, preload = {} },
  }
  for _, name in ipairs(COPIED_LIBRARIES) do
    libraries[name] = shallow_copy(_G[name])
  end
  libraries.package.loaded = shallow_copy(libraries)
  for name, library in native.unordered_next, libraries do
    globals[name] = library
  end
  return libraries
end

---@param name string the function's name, for the message
---@param action string completes "scripts cannot ..."
---@return function blocked raises that error when it is called
local function blocked_function(name, action)
  return native.api_function(function()
    trust.require_trusted(name, action)
  end)
end

---@param libraries table<string, table> the scripts' standard libraries
local function replace_unsafe_functions(libraries)
  for name in native.unordered_next, debug do
    libraries.debug[name] = blocked_function("debug." .. name, "use the debug library")
  end
  libraries.debug.traceback = debug.traceback
  for library, actions in native.unordered_next, BLOCKED_FUNCTIONS do
    for name, action in native.unordered_next, actions do
      libraries[library][name] = blocked_function(library .. "." .. name, action)
    end
  end
  for library, names in native.unordered_next, CHECKED_FUNCTIONS do
    for _, name in ipairs(names) do
      -- Most scripts call none of these, so their file is not loaded until one does.
      libraries[library][name] = native.api_function(function(...)
        return require("nadir.sandbox.file_functions")[name](...)
      end)
    end
  end
end

---Hides the metatables of strings and files, which scripts share with Nadir's own code. A function
---that a script adds to its `string` table works as a method, but cannot replace a standard one.
---@param script_string table the scripts' copy of the `string` library
local function protect_metatables(script_string)
  setmetatable(string, { __index = script_string })
  getmetatable("").__metatable = { __index = script_string }
  getmetatable(io.stdout).__metatable = "file"
end

return function()
  trust.is_confined = true
  host.refuse_finalizers() -- This replaces `setmetatable`, so it must come before the copy.
  local libraries = copy_libraries()
  replace_unsafe_functions(libraries)
  protect_metatables(libraries.string)
  environment.globals = libraries._G
  environment.libraries = libraries
  environment.package = libraries.package
  environment.permissions = trust
end
