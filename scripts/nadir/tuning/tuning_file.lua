-- Saved tunings: a Lua file that returns { version = 1, values = { name = value, ... } }.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local literal = require "nadir.util.literal"
local module_set = require "nadir.loader.module_set"
local tunables = require "nadir.tuning.tunables"

local tuning_file = {}

local VERSION = 1

---@param path string
---@return table<string, nadir.internal.TuningValue>
function tuning_file.read(path)
  local text, cause = files.read(path)
  if not text then
    error("cannot read " .. (cause or path), 0)
  end
  local saved = environment.guard(module_set.compile(text, path, {}))
  if type(saved) ~= "table" or math.type(saved.version) ~= "integer" or saved.version < 1 then
    error(path .. ": a tuning must return { version = 1, values = { name = value } }", 0)
  elseif saved.version > VERSION then
    local format = "%s: this tuning is of version %d, and this Nadir reads up to %d: update Nadir"
    error(format:format(path, saved.version, VERSION), 0)
  end
  check.fields(path, saved, { version = true, values = "table" })
  return saved.values or {}
end

---Writes each value that differs from its default, and each that no script has asked for yet.
---@param path string
---@param modules nadir.internal.ModuleSet
---@return string? failure
function tuning_file.write(path, modules)
  local lines = { "return {", ("  version = %d,"):format(VERSION), "  values = {" }
  for name, override in pairs(modules.overrides) do
    local tunable, value = modules.tunables[name], override.value
    if tunable then
      value = tunables.value(modules, tunable)
    end
    if not tunable or value ~= tunable.default then
      lines[#lines + 1] = "    " .. literal({ [name] = value }):sub(3, -3) .. ","
    end
  end
  return files.write(path, table.concat(lines, "\n") .. "\n  },\n}\n")
end

return tuning_file
