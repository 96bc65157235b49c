-- Finds and loads the user's scripts.
--
-- Each play loads its scripts into a module set of its own, not into `package.loaded`. A reload
-- fills a new set, so if anything goes wrong the old one is still whole.

local Exports = require "nadir.loader.exports"
local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local files = require "nadir.util.files"
local native = require "nadir.native"
local project = require "nadir.loader.project"
local system = require "nadir.system"

---Tables that are "by real path" use `files.canonical`, so that a file has one key.
---@class nadir.internal.ModuleSet
---@field entry string? the level or scenario file. `require` never finds this file
---@field play nadir.internal.Play? the play that the set is for; nil for a scenario file's
---@field folders string[] where to look, after the folder of the script that asks
---@field files table<string|false, string|false> by path: each file's text, or false if missing
---@field values table<string, any> by real path: what each file returned
---@field order string[] those real paths, in the order that the files finished loading
---@field names table<string, [string, string?]> by real path: the path and module name asked for
---@field loaded_in_play table<string, true> by real path: files first needed after `build`
---@field exports nadir.internal.Exports
---@field depth integer how many files are in the middle of loading
---@field building boolean whether the level is being loaded and built
---@field in_init boolean? whether a class's `init` is running
---@field globals table
---@field originals table<string, string> by real path: each file's first text in this play
---@field edits table<string, string|false> by real path: text that differs now. Never modified
---@field overrides nadir.internal.Overrides
---@field tunables table<string|false, nadir.internal.Tunable>
---@field tunable_names string[] in the order that they were declared
---@field commands table<string|false, nadir.internal.ConsoleCommand>
---@field surfaces table<string, nadir.internal.DeclaredSurface[]> by name, or "" for none
---@field earlier_surfaces table? in a reload, the `surfaces` of the set that this one replaces
---@field required table<string, any> results of `require`, by the caller's folder and the name
local ModuleSet = {}
ModuleSet.__index = ModuleSet

local module_set = {}

-- Stands in `values` for a file that is still loading.
local LOADING = {}

---@return string
local function caller_folder()
  return files.folder_of(native.location())
end

---@param entry string? the level or scenario file that the set is for
---@return nadir.internal.ModuleSet
function module_set.new(entry)
  return setmetatable({
    entry = entry,
    folders = project.search_folders(entry),
    files = {},
    values = {},
    order = {},
    names = {},
    loaded_in_play = {},
    exports = Exports.new(),
    depth = 0,
    building = false,
    globals = environment.globals,
    originals = {},
    edits = {},
    overrides = environment.overrides,
    tunables = {},
    tunable_names = {},
    commands = {},
    surfaces = {},
    required = {},
  }, ModuleSet)
end

---An empty set for a reload of the same play. It keeps the edits and tuning unless they are given.
---@param edits table<string, string|false>?
---@param overrides nadir.internal.Overrides?
---@return nadir.internal.ModuleSet
function ModuleSet:successor(edits, overrides)
  local set = module_set.new(self.entry)
  set.folders, set.globals, set.originals = self.folders, self.globals, self.originals
  set.edits, set.overrides = edits or self.edits, overrides or self.overrides
  return set
end

---@return boolean whether the code that is running now will run again in a reload
function ModuleSet:is_loading()
  return self.depth > 0 or self.building and not self.in_init
end

---Whether a file exists. In a replay, a file that is gone may still have its text in the recording.
---@param path string
---@return boolean
function ModuleSet:has(path)
  if system.is_file(path) or not native.unordered_next(self.originals) then
    return system.is_file(path)
  end
  local key = files.canonical(path)
  return (self.edits[key] or self.edits[key] == nil and self.originals[key]) and true or false
end

---Notes that the scripts depend on a file. A missing file counts, so that creating it reloads.
---@param path string
---@param text string|false
function ModuleSet:add_dependency(path, text)
  if not text and not environment.permissions.allows(path, "load") then
    return
  end
  self.files[path] = text
  if environment.on_file then
    environment.on_file(path)
  end
end

---A set reads each file from disk only once, so a tick that is run again sees the same text.
---@param path string
---@return string
function ModuleSet:read(path)
  environment.permissions.check(path, "load")
  local key, cause = files.canonical(path), nil
  local text = self.edits[key] or self.edits[key] == nil and self.originals[key]
  if not text then
    text, cause = files.read(path)
    self.originals[key] = self.originals[key] or text or nil
  end
  self:add_dependency(path, text)
  return text or error(native.location() .. "cannot read " .. (cause or path), 0)
end

---Compiles a file's text, or raises.
---@param text string
---@param path string
---@param globals table
---@return function
function module_set.compile(text, path, globals)
  -- Lua's own loader also skips a byte-order mark and a "#!" line.
  local source = text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")
  if source:find "^\n?\27" then
    environment.permissions.require_trusted(path, "load precompiled code")
    local chunk, message = load(source:gsub("^\n", ""), "@" .. path, "b", globals)
    return chunk or error(message, 0)
  end
  local chunk, message = load(source, "@" .. path, "t", globals)
  local is_utf16 = text:find "^[\254\255][\254\255]"
  return chunk or error(is_utf16 and path .. ": the file is UTF-16; save it as UTF-8" or message, 0)
end

---Tries each relative path in each search folder, and gives the first that is a file.
---@param relatives string[]
---@return string? path
---@return string[] tried the paths that were not files
function ModuleSet:find(relatives)
  local tried, seen = {}, {}
  for _, folder in ipairs {
    native.location() ~= "" and caller_folder() or self.folders[1],
    table.unpack(self.folders),
  } do
    for _, relative in ipairs(relatives) do
      local path = relative:sub(1, 1) == "/" and relative or folder .. relative
      if path ~= self.entry and self:has(path) then
        return path, tried
      end
      tried[#tried + 1] = not seen[path] and path or nil
      seen[path] = true
    end
  end
  return nil, tried
end

---Finds a file of data, such as a sound, in the folders where `require` looks, or raises.
---@param where string the name of the function that the script called
---@param name any
---@return string path
function ModuleSet:find_file(where, name)
  check.type(where, "the path", name, "string")
  local path, tried = self:find { name }
  for _, missing in ipairs(path and {} or tried) do
    self:add_dependency(missing, false)
  end
  local format = "%s: there is no such file; tried:\n  %s"
  return path or check.fail(where, format, name, table.concat(tried, "\n  "))
end

---Runs a file, unless this set already has, and gives what the file returned.
---@param path string
---@param name string? the module's name, which the file gets as `...`
---@return any
function ModuleSet:load(path, name)
  local key = files.canonical(path)
  if self.values[key] == LOADING then
    check.fail("require", "%s requires itself, through the modules that it loads", path)
  elseif self.values[key] ~= nil then
    return self.values[key]
  end

  local chunk = module_set.compile(self:read(path), path, self.globals)
  self.values[key], self.depth = LOADING, self.depth + 1
  local _ <close> = setmetatable({}, {
    __close = function()
      self.values[key] = self.values[key] ~= LOADING and self.values[key] or nil
      self.depth = self.depth - 1
    end,
  })
  local value = chunk(name or path, path)
  self.values[key], self.names[key] = value == nil or value, { path, name }
  self.order[#self.order + 1], self.loaded_in_play[key] = key, not self.building or nil
  self.exports:add_module(key, "@" .. path, self.files[path] or "", value, self.globals)
  if self.play and self.depth == 1 then
    self.exports:add_globals(self.globals, not self.building)
  end
  return value == nil or value
end

---Exports a class that the calling script has just defined, so that a reload can find its new form.
---@param class table
function ModuleSet:export_class(class)
  local path, number = native.location():match "^(.*):(%d+): $"
  local text, line = self.files[path or false], nil
  if text and (self.building or self.depth > 0) then
    local lines = text:gmatch "[^\n]*"
    for _ = 1, tonumber(number) do
      line = lines()
    end
  end
  if line then
    self.exports:add_class(class, files.canonical(path), line)
  end
end

---Finds a module's file without running it.
---@param name string
---@return string? path
---@return string[] tried
function ModuleSet:locate(name)
  local relative = name:gsub("%.", "/")
  local path, tried = self:find { relative .. ".lua", relative .. "/init.lua" }
  path = path or package.searchpath(name, environment.package.path)
  for _, missing in ipairs(path and {} or tried) do
    self:add_dependency(missing, false)
  end
  return path, tried
end

return module_set
