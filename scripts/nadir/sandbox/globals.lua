-- Gives scripts globals of their own, without what only trusted ones may use. See docs/trust.md.
--
-- The library keeps the real ones. It shares no table of functions with scripts, so they cannot
-- change what it calls.

local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local native = require "nadir.native"
local script_require = require("nadir.loader.require").for_scripts
local trust = require "nadir.sandbox.trust"

local LIBRARIES = { "coroutine", "debug", "io", "math", "os", "string", "table", "utf8" }

-- What each would let a script do.
local REFUSED = {
  io = { popen = "start programs", tmpfile = "make temporary files" },
  os = {
    execute = "start programs",
    exit = "end the program",
    setlocale = "change the locale",
    tmpname = "make temporary files",
  },
  package = { loadlib = "load native code", searchpath = "search the file system" },
}

-- These are in file_functions.lua, which loads on first use.
local CONFINED = {
  _G = { "dofile", "load", "loadfile" },
  io = { "input", "lines", "open", "output" },
  os = { "remove", "rename" },
}

---@param source table
---@return table
local function copy(source)
  local made = {}
  for name, value in native.next, source do
    made[name] = value
  end
  return made
end

---@param name string
---@param deed string
---@return function
local function refusal(name, deed)
  return native.entry(function()
    trust.require_trusted(name, deed)
  end)
end

---A method that a script adds to its `string` works on strings, but none can be replaced.
---@param own table the scripts' `string`
local function protect_metatables(own)
  setmetatable(string, { __index = own })
  getmetatable("").__metatable = { __index = own }
  getmetatable(io.stdout).__metatable = "file"
end

return function()
  trust.is_confined = true
  host.refuse_finalizers()
  local globals, standard = copy(_G), {}
  for _, name in ipairs(LIBRARIES) do
    standard[name] = copy(_G[name])
  end
  standard._G, standard.package =
    globals, { config = package.config, path = package.path, preload = {} }
  standard.package.loaded, globals.require = copy(standard), script_require
  for name, library in native.next, standard do
    globals[name] = library
  end

  for name in native.next, debug do
    standard.debug[name] = refusal("debug." .. name, "use the debug library")
  end
  standard.debug.traceback = debug.traceback
  for library, deeds in native.next, REFUSED do
    for name, deed in native.next, deeds do
      standard[library][name] = refusal(library .. "." .. name, deed)
    end
  end
  for library, names in native.next, CONFINED do
    for _, name in ipairs(names) do
      standard[library][name] = native.entry(function(...)
        return require("nadir.sandbox.file_functions")[name](...)
      end)
    end
  end
  protect_metatables(standard.string)
  environment.globals, environment.libraries = globals, standard
  environment.package, environment.permissions = standard.package, trust
end
