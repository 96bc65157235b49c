-- Prepares a Lua state of libnadir-play from the host's nd_play_def: its files, output, limits and
-- sandbox.

local bridge = require "nadir.bridge"
local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local host = require "nadir.host"
local mount = require "nadir.loader.mount"
local native = require "nadir.native"
local output = require "nadir.util.output"
local project = require "nadir.loader.project"
local system = require "nadir.system"

---The fields of nd_play_def that Lua needs.
---@class nadir.internal.HostSettings
---@field threads integer
---@field project string?
---@field rate number
---@field seed integer
---@field time_limit number
---@field memory_limit integer
---@field trusted boolean
---@field undo_errors boolean
---@field has_loader boolean
---@field is_embedded boolean whether the shipped scripts are those that are built in

-- What a field of 0 stands for. These are the nadir program's defaults too.
local DEFAULTS = { rate = 60, time_limit = 5, memory_limit = 2048 }
local RANGES = { rate = { 10, 1000 }, time_limit = { 0, 1e8 }, memory_limit = { 0, 2 ^ 31 } }

---@param settings nadir.internal.HostSettings
---@param name string
---@return any value 0 for no limit
local function read_number(settings, name)
  local value, least, most = settings[name], table.unpack(RANGES[name])
  if value == 0 or value == -1 and least == 0 then
    return value == 0 and DEFAULTS[name] or 0
  end
  return check.range("nd_play_def", name, value, least, most)
end

---@param settings nadir.internal.HostSettings
local function set_up_files(settings)
  if settings.is_embedded then
    mount.add(mount.EMBEDDED, { read = bridge.read_embedded, is_constant = true })
  end
  if settings.has_loader and settings.project then
    check.fail("nd_play_def", "give a project or a load function, not both")
  elseif settings.has_loader then
    mount.add(mount.HOST, { read = bridge.read_from_host })
    project.working_folder = mount.HOST
  elseif settings.project then
    if not system.is_folder(settings.project) then
      check.fail("nd_play_def", "the project, %s, is not a folder", settings.project)
    end
    project.working_folder = settings.project:gsub("/*$", "/", 1)
  end
end

-- What `io.write` has been given since its last newline.
local unfinished_line = ""

---Replaces `io.write`, which would write to the host's standard output.
---@param ... string|number
---@return file*?
local function write_to_log(...)
  if io.output() ~= io.stdout then
    return io.output():write(...)
  end
  local text = unfinished_line .. table.concat { ... }
  unfinished_line = text:gsub("([^\n]*)\n", function(line)
    print(line)
    return ""
  end)
  return io.stdout
end

---Keeps scripts from printing to the host's terminal, and from ending the host.
local function protect_process()
  output.sink = bridge.log
  function output.notice_sink(line)
    bridge.log(line, true)
  end
  rawset(io, "write", write_to_log)
  rawset(
    os,
    "exit",
    native.api_function(function()
      check.fail("os.exit", "a script cannot end its host: call nadir.quit")
    end)
  )
end

---@param settings nadir.internal.HostSettings
return function(settings)
  set_up_files(settings)
  protect_process()
  native.set_defaults(read_number(settings, "rate"), settings.seed, settings.threads, 0)
  host.set_time_limit(read_number(settings, "time_limit"))
  host.set_memory_limit(read_number(settings, "memory_limit"))
  environment.guard = host.guard
  if not settings.trusted then
    require("nadir.sandbox.trust").setting = "`trusted`"
    require "nadir.sandbox.globals"()
  end
end
