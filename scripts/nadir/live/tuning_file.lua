-- Saved tunings: a Lua file that returns { version = 1, values = { name = value, ... } }.

local check = require "nadir.check"
local files = require "nadir.files"
local host = require "nadir.host"
local literal = require "nadir.literal"
local modules = require "nadir.modules"
local tuning = require "nadir.tuning"

local tuning_file = {}

local VERSION = 1

---@param path string
---@return table<string, nadir.internal.TuningValue>
function tuning_file.read(path)
  local text, cause = files.read(path)
  if not text then
    error("cannot read " .. (cause or path), 0)
  end
  local saved = host.guard(modules.compile(text, path, {}))
  if type(saved) ~= "table" or math.type(saved.version) ~= "integer" or saved.version < 1 then
    error(path .. ": a tuning must return { version = 1, values = { name = value } }", 0)
  elseif saved.version > VERSION then
    local format = "%s: this tuning is of version %d, and this Nadir reads up to %d: update Nadir"
    error(format:format(path, saved.version, VERSION), 0)
  end
  check.fields(path, saved, { version = true, values = "table" })
  return saved.values or {}
end

---Writes the values that are not their defaults, and those given for names that are not in use.
---@param path string
---@param set nadir.internal.ModuleSet
---@return string? failure
function tuning_file.write(path, set)
  local lines = { "return {", ("  version = %d,"):format(VERSION), "  values = {" }
  for name, override in pairs(set.overrides) do
    local tunable, value = set.tunables[name], override.value
    if tunable then
      value = tuning.value(set, tunable)
    end
    if not tunable or value ~= tunable.default then
      lines[#lines + 1] = "    " .. literal({ [name] = value }):sub(3, -3) .. ","
    end
  end
  return files.write(path, table.concat(lines, "\n") .. "\n  },\n}\n")
end

return tuning_file
