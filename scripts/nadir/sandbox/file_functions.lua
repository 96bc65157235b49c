-- The sandbox's versions of the standard functions that use files or load code. Each takes the same
-- arguments as Lua's own, and first checks them against the rules in trust.lua.

local files = require "nadir.util.files"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local scope = require "nadir.loader.scope"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

local sandboxed = {}

---Calls one of Lua's own functions. If that raises an error, the error names the script's line.
---@param fn function
---@param ... any
---@return any ...
local function call_standard(fn, ...)
  local results = table.pack(pcall(fn, ...))
  if not results[1] then
    error(native.location() .. tostring(results[2]), 0)
  end
  return table.unpack(results, 2, results.n)
end

---When Nadir runs from outside the project, a script's relative path is taken to start from the
---project's folder.
---@param path string a path that is not allowed as it stands
---@param access nadir.internal.Access
---@return string? in_project nil if the path cannot be read that way
local function relative_to_project(path, access)
  local is_relative = path:find "^[^/]"
  if not (trust.project_root and is_relative) or trust.is_working_folder_writable() then
    return nil
  end
  local in_project = trust.project_root .. path
  -- If only the working folder has the file, the script meant that one, and gets the refusal.
  if access ~= "write" and system.is_taken(path) and not system.is_taken(in_project) then
    return nil
  end
  return in_project
end

---Raises unless scripts may use a path in the given way.
---@param path any Lua's functions take a number as a path too. Other values are passed on unchecked
---@param access nadir.internal.Access
---@return any path the one to give to Lua's own function
local function checked_path(path, access)
  if type(path) == "number" then
    path = tostring(path)
  end
  if type(path) ~= "string" or trust.allows(path, access) then
    return path
  end
  local in_project = relative_to_project(path, access)
  if in_project and trust.allows(in_project, access) then
    return in_project
  end
  trust.check(path, access)
  return path
end

---Raises unless scripts may remove or rename a path. Folders are refused, and so are links: a
---link is checked by where it leads, but removing or renaming would act on the link itself.
---@param path any
---@return any path the one to give to Lua's own function
local function checked_removable_path(path)
  path = checked_path(path, "write")
  if type(path) == "string" and (system.is_folder(path) or system.is_link(path)) then
    trust.require_trusted(path, "remove or rename folders and links")
  end
  return path
end

function sandboxed.open(path, mode)
  local writes = type(mode) == "string" and mode:find "[wa+]"
  return call_standard(io.open, checked_path(path, writes and "write" or "read"), mode)
end

function sandboxed.lines(path, ...)
  return call_standard(io.lines, checked_path(path, "read"), ...)
end

function sandboxed.input(file)
  return call_standard(io.input, checked_path(file, "read"))
end

function sandboxed.output(file)
  return call_standard(io.output, checked_path(file, "write"))
end

function sandboxed.remove(path)
  return call_standard(os.remove, checked_removable_path(path))
end

function sandboxed.rename(old, new)
  return call_standard(os.rename, checked_removable_path(old), checked_removable_path(new))
end

local running_script_globals = scope.bind(function(modules)
  return modules.globals
end)

---The globals for a loaded chunk. Lua's default would be the real globals, outside the sandbox.
---@param ... any the `env` argument of `load` or `loadfile`, if there was one. A nil counts as one
---@return any env that argument, or else the globals of the running script
local function chunk_globals(...)
  if select("#", ...) > 0 then
    return (...)
  end
  return running_script_globals()
end

function sandboxed.load(chunk, name, mode, ...)
  -- Nadir knows its own code by the chunk's name, which by default is the chunk's text.
  local chunk_name = name or chunk
  if type(chunk_name) == "string" and chunk_name:find "^=%[nadir" then
    trust.require_trusted("load", "name code as the library's")
  end
  -- Lua does not verify bytecode, so a binary chunk could corrupt memory.
  local text_only_mode = mode
  if mode == nil then
    text_only_mode = "t"
  elseif type(mode) == "string" then
    text_only_mode = mode:gsub("b", "")
  end
  local loaded, message = call_standard(load, chunk, name, text_only_mode, chunk_globals(...))
  local was_binary = type(message) == "string" and message:find "^attempt to load a binary chunk"
  if was_binary and mode ~= "t" then
    trust.require_trusted("load", "load precompiled code")
  end
  return loaded, message
end

function sandboxed.loadfile(path, _, ...)
  if type(path) ~= "string" then -- With no path, Lua's own would read standard input.
    trust.require_trusted("loadfile", "load anything but a file, by its path,")
  end
  -- A missing file is checked as a read, so that it is also looked for in the project's folder.
  path = checked_path(path, system.is_taken(path) and "load" or "read")
  local text, cause = files.read(path)
  if not text then
    return nil, "cannot open " .. cause
  elseif text:find "^\27" then -- A binary chunk starts with the escape character.
    trust.require_trusted(path, "load precompiled code")
  end
  local ok, result = pcall(module_set.compile, text, path, chunk_globals(...))
  if ok then
    return result
  end
  return nil, result
end

function sandboxed.dofile(path)
  local chunk, message = sandboxed.loadfile(path)
  if not chunk then
    error(native.location() .. message, 0)
  end
  return chunk()
end

return sandboxed
