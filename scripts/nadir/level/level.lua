-- Finding a level's file, and checking what it returns.

local actions = require "nadir.input.actions"
local camera_setup = require "nadir.camera.camera_setup"
local check = require "nadir.util.check"
local input = require "nadir.input.input"
local module_set = require "nadir.loader.module_set"
local native = require "nadir.native"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

---@class nadir.internal.LoadedLevel
---@field script nadir.Level the table that the level's file returned
---@field camera nadir.internal.CameraSetup
---@field bindings nadir.internal.Layout
---@field dead_zone number

local level = {}

local FIELDS = {
  title = "string",
  camera = "string or table",
  sky = "string",
  world = "table",
  actions = "table",
  dead_zone = "number",
  build = "function",
  step = "function",
  draw = "function",
}

---@param modules nadir.internal.ModuleSet where to look
---@param name string a path, a module's name, or the name of a file in a "levels" folder
---@return string? path
---@return string? complaint
---@return string[]? tried the paths that were not files, if none was
function level.find(modules, name)
  local stem = name:gsub("%.", "/")
  local path, tried = modules:find(
    name:find "%.lua$" and { name }
      or { name .. ".lua", stem .. ".lua", "levels/" .. stem .. ".lua" }
  )
  -- A scenario file often has the same name as its level, and would be found first. So a file in a
  -- "levels" folder wins, unless that is a shipped level and the other file is the user's own
  -- level.
  local in_levels = path and not name:find "%.lua$" and modules:find { "levels/" .. stem .. ".lua" }
  if in_levels and (not shipped.name_of(in_levels) or ("/" .. path):find "/scenarios/[^/]*$") then
    path = in_levels
  end
  path = path or modules:find { name }
  if path then
    return path
  end
  return nil, ("no level '%s': it is neither a file nor a shipped level's name"):format(name), tried
end

---Finds a level that a command line names.
---@param name string
---@return string? path
---@return string? complaint
function level.find_named(name)
  if system.is_file(name) then
    return name
  end
  return level.find(module_set.new(), name)
end

---A level may keep fields of its own, unless one looks like a misspelling of a missing field.
---@param where string
---@param script table
local function check_fields(where, script)
  for _, name in ipairs(check.names(script)) do
    local meant = not FIELDS[name] and native.nearest_name(name, check.names(FIELDS))
    if FIELDS[name] then
      check.type(where, name, script[name], FIELDS[name])
    elseif meant and script[meant] == nil and FIELDS[meant]:find(type(script[name])) then
      check.fail(where, "unknown field '%s' (did you mean '%s'?)", name, meant)
    end
  end
  check.type(where, "build", script.build, "function")
end

---@param modules nadir.internal.ModuleSet the running set
---@param source string|table a file's path, or the level itself
---@return nadir.internal.LoadedLevel
function level.load(modules, source)
  local is_file = type(source) == "string"
  local where = is_file and source .. ": level" or "level"
  local script = is_file and modules:load(source --[[@as string]]) or source
  if type(script) ~= "table" then
    check.fail(
      where,
      "the file must return a table with a build function (is 'return level' missing?)"
    )
  end
  check_fields(where, script --[[@as table]])
  if script.sky and script.sky ~= "day" and script.sky ~= "stars" then
    check.fail(where, "%s", native.unknown_name_message("sky", script.sky, { "day", "stars" }))
  end
  local dead_zone = script.dead_zone or input.DEAD_ZONE
  if dead_zone < 0 or dead_zone >= 1 then
    check.fail(where, "dead_zone must be from 0 to under 1, got %s", dead_zone)
  end
  return {
    script = script,
    camera = camera_setup.read(modules, script.camera or "cameras.overview", where),
    bindings = actions.bind(where, script.actions),
    dead_zone = dead_zone,
  }
end

return level
