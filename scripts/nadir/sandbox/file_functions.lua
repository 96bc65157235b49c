-- The standard functions that use files or load code, as the sandbox has them.

local files = require "nadir.util.files"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local scope = require "nadir.loader.scope"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

local confined = {}

---Calls a standard function so that its errors have the script's line.
---@param fn function
---@param ... any
---@return any ...
local function call(fn, ...)
  local results = table.pack(pcall(fn, ...))
  if not results[1] then
    error(native.location() .. tostring(results[2]), 0)
  end
  return table.unpack(results, 2, results.n)
end

---Where the working folder is no part of the project, a relative path starts from the project's.
---@param path any
---@param access nadir.internal.Access
---@return any path to use
local function admit(path, access)
  path = type(path) == "number" and tostring(path) or path
  if type(path) ~= "string" or trust.allows(path, access) then
    return path
  end
  local moved = trust.project and path:find "^[^/]" and trust.project .. path
  local is_meant = moved
    and (access == "write" or system.is_taken(moved) or not system.is_taken(path))
    and not trust.owns_working_folder()
  if not (is_meant and trust.allows(moved, access)) then
    trust.check(path, access)
  end
  return moved
end

---What is removed or renamed is a name in a folder, even where that is a link to a file.
---@param path any
---@return any path to use
local function admit_name(path)
  path = admit(path, "write")
  if type(path) == "string" and (system.is_folder(path) or system.is_link(path)) then
    trust.require_trusted(path, "remove or rename folders and links")
  end
  return path
end

function confined.open(path, mode)
  local writes = type(mode) == "string" and mode:find "[wa+]"
  return call(io.open, admit(path, writes and "write" or "read"), mode)
end

function confined.lines(path, ...)
  return call(io.lines, admit(path, "read"), ...)
end

function confined.input(file)
  return call(io.input, admit(file, "read"))
end

function confined.output(file)
  return call(io.output, admit(file, "write"))
end

function confined.remove(path)
  return call(os.remove, admit_name(path))
end

function confined.rename(old, new)
  return call(os.rename, admit_name(old), admit_name(new))
end

local running_globals = scope.bind(function(modules)
  return modules.globals
end)

---@param ... any a table of globals, if one was given
---@return any
local function globals_or_default(...)
  if select("#", ...) > 0 then
    return (...)
  end
  return running_globals()
end

function confined.load(chunk, name, mode, ...)
  local label = name or type(chunk) == "string" and chunk
  if type(label) == "string" and label:find "^=%[nadir" then
    trust.require_trusted("load", "name code as the library's")
  end
  local text_only = mode == nil and "t" or type(mode) == "string" and mode:gsub("b", "") or mode
  local loaded, message = call(load, chunk, name, text_only, globals_or_default(...))
  if
    type(message) == "string"
    and message:find "^attempt to load a binary chunk"
    and mode ~= "t"
  then
    trust.require_trusted("load", "load precompiled code")
  end
  return loaded, message
end

function confined.loadfile(path, _, ...)
  if type(path) ~= "string" then
    trust.require_trusted("loadfile", "load anything but a file, by its path,")
  end
  path = admit(path, system.is_taken(path) and "load" or "read")
  local text, cause = files.read(path)
  if not text then
    return nil, "cannot open " .. cause
  elseif text:find "^\27" then
    trust.require_trusted(path, "load precompiled code")
  end
  local ok, result = pcall(module_set.compile, text, path, globals_or_default(...))
  if ok then
    return result
  end
  return nil, result
end

function confined.dofile(path)
  local chunk, message = confined.loadfile(path)
  return (chunk or error(native.location() .. message, 0))()
end

return confined
