-- Finds and loads the user's scripts.
--
-- They load into a set, not into `package.loaded`. A reload fills a new set, and if anything goes
-- wrong the old one is still whole.

local check = require "nadir.check"
local files = require "nadir.files"
local host = require "nadir.host"
local native = require "nadir.native"
local trust = require "nadir.trust"

---@class nadir.internal.ModuleSet
---@field entry string? the level or scenario file, which never finds itself by a name
---@field folders string[] where to look, after the folder of the script that asks
---@field files table<string|false, string|false> each file's text, or false if it was missing
---@field values table<string, any> what each file returned, by its real path
---@field order string[] those real paths, as each finished loading
---@field names table<string, [string, string?]> the path and module name that each was asked for by
---@field late table<string, true> those that were first needed in play, not by `build`
---@field exports table<string, any> what a reload gives holders the new form of, by where it is
---@field exported table<any, true>
---@field depth integer how many files are loading
---@field building boolean
---@field initialising boolean? whether a class's `init` is running
---@field globals table
---@field originals table<string, string> each file's first text in this play, by its real path
---@field edits table<string, string|false> those whose text now differs. It is never changed
---@field overrides nadir.internal.Overrides
---@field tunables table<string|false, nadir.internal.Tunable>
---@field tunable_names string[] in the order they were declared
---@field commands table<string|false, nadir.internal.Command>
---@field found table<string, any> what each folder and name has resolved to
local Set = {}
Set.__index = Set

local modules = {
  ---@type nadir.internal.ModuleSet? the set that `require` loads into
  current = nil,
  ---@type nadir.internal.Overrides from the command line
  overrides = {},
  ---@type fun(path: string)? is told of each file that is read, or is looked for in vain
  on_use = nil,
  ---@type table what scripts see as `_G`. Unless they are trusted, it is not the library's
  globals = _G,
  ---@type table<string, table> the standard libraries that those hold
  standard = {},
  ---@type table and their `package`
  package = package,
}

local LOADING, standard_require = {}, require

-- Of the library's modules, those that are for scripts.
local PUBLIC = { nadir = true, ["nadir.test"] = true }

local EXPORT_DEPTH = 3
local TABLES = "files values order names late exports exported found originals edits"

---@return string
local function caller_folder()
  return files.folder_of(native.location())
end

---@param entry string? the level or scenario file that the set is for
---@return nadir.internal.ModuleSet
function modules.new(entry)
  local folders = entry and trust.folders_of(entry) or {}
  folders[#folders + 1] = ""
  folders[#folders + 1] = host.script_folder .. "/"
  local set = { entry = entry, folders = folders, depth = 0, building = false }
  set.globals = modules.globals
  for name in TABLES:gmatch "%a+" do
    set[name] = {}
  end
  set.overrides, set.tunables, set.tunable_names, set.commands = modules.overrides, {}, {}, {}
  return setmetatable(set, Set)
end

---An empty set for the same play, which has the same files and tuning unless they are given.
---@param edits table<string, string|false>?
---@param overrides nadir.internal.Overrides?
---@return nadir.internal.ModuleSet
function Set:successor(edits, overrides)
  local set = modules.new(self.entry)
  set.folders, set.globals, set.originals = self.folders, self.globals, self.originals
  set.edits, set.overrides = edits or self.edits, overrides or self.overrides
  return set
end

---@return boolean whether the code that is running will run again in a reload
function Set:is_loading()
  return self.depth > 0 or self.building and not self.initialising
end

---A replay has the text of files that were there when it was recorded.
---@param path string
---@return boolean
function Set:has(path)
  if host.is_file(path) or not native.next(self.originals) then
    return host.is_file(path)
  end
  local key = files.canonical(path)
  return (self.edits[key] or self.edits[key] == nil and self.originals[key]) and true or false
end

---A file that is missing is noted too, so that making it counts as a save.
---@param path string
---@param text string|false
function Set:note(path, text)
  if not text and not trust.allows(path, "load") then
    return
  end
  self.files[path] = text
  if modules.on_use then
    modules.on_use(path)
  end
end

---A file's text does not change under a set, so that ticks which are run again see the same.
---@param path string
---@return string
function Set:read(path)
  trust.check(path, "load")
  local key, cause = files.canonical(path), nil
  local text = self.edits[key] or self.edits[key] == nil and self.originals[key]
  if not text then
    text, cause = files.read(path)
    self.originals[key] = self.originals[key] or text or nil
  end
  self:note(path, text)
  return text or error(native.location() .. "cannot read " .. (cause or path), 0)
end

---Notes a value as the one at a place in the scripts, or the next one there.
---@param place string
---@param value any
function Set:export(place, value)
  local number = 1
  while self.exports[place .. "\0" .. number] do
    number = number + 1
  end
  self.exports[place .. "\0" .. number], self.exported[value] = value, true
end

---What a file returned, with the functions and classes in it. Its other tables are plain data.
---@param place string
---@param value any
---@param depth integer
function Set:export_all(place, value, depth)
  local is_table = type(value) == "table" and not modules.is_library(value)
  if self.exported[value] or not is_table and type(value) ~= "function" then
    return
  elseif is_table and (depth == 0 or rawget(value, "__index") == value) then
    self:export(place, value)
  elseif not is_table and debug.getinfo(value, "S").source:find "^@" then
    self:export(place, value)
  end
  for _, name in ipairs(is_table and depth < EXPORT_DEPTH and check.names(value) or {}) do
    local member = rawget(value, name)
    if type(member) == "table" or type(member) == "function" then
      self:export_all(place .. "\0" .. name, member, depth + 1)
    end
  end
end

---@param value any
---@return boolean
function modules.is_library(value)
  for _, loaded in ipairs { package.loaded, modules.standard } do
    for _, module in native.next, loaded do
      if rawequal(module, value) then
        return true
      end
    end
  end
  return false
end

---@param text string
---@param path string
---@param globals table
---@return function
function modules.compile(text, path, globals)
  -- Lua's own loader skips a byte-order mark and a "#!" line too.
  local source = text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")
  if source:find "^\n?\27" then
    trust.demand(path, "load precompiled code")
    local chunk, message = load(source:gsub("^\n", ""), "@" .. path, "b", globals)
    return chunk or error(message, 0)
  end
  local chunk, message = load(source, "@" .. path, "t", globals)
  local is_wide = text:find "^[\254\255][\254\255]"
  return chunk or error(is_wide and path .. ": the file is UTF-16; save it as UTF-8" or message, 0)
end

---The first of the relative paths that is a file in one of the folders.
---@param relatives string[]
---@return string? path
---@return string[] tried
function Set:find(relatives)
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

---Runs a file, unless this set has already, and gives what it returned.
---@param path string
---@param name string? the module's name, which the file gets as `...`
---@return any
function Set:load(path, name)
  local key = files.canonical(path)
  if self.values[key] == LOADING then
    check.fail("require", "%s requires itself, through the modules that it loads", path)
  elseif self.values[key] ~= nil then
    return self.values[key]
  end

  local chunk = modules.compile(self:read(path), path, self.globals)
  self.values[key], self.depth = LOADING, self.depth + 1
  local _ <close> = setmetatable({}, {
    __close = function()
      self.values[key] = self.values[key] ~= LOADING and self.values[key] or nil
      self.depth = self.depth - 1
    end,
  })
  local value = chunk(name or path, path)
  self.values[key], self.names[key] = value == nil or value, { path, name }
  self.order[#self.order + 1], self.late[key] = key, not self.building or nil
  if type(value) == "table" or type(value) == "function" then
    self:export_all(key, value, 0)
  end
  return value == nil or value
end

---Notes a class by its name, or else by the variable that it is given to.
---@param class table
function Set:note_class(class)
  local path, number = native.location():match "^(.*):(%d+): $"
  local text, line = self.files[path or false], nil
  if text and (self.building or self.depth > 0) then
    local lines = text:gmatch "[^\n]*"
    for _ = 1, tonumber(number) do
      line = lines()
    end
  end
  local label = line and (rawget(class, "name") or line:match "([%w_.]+)%s*=[^=]")
  if label then
    self:export(files.canonical(path) .. "\0class " .. label, class)
    self.exported[class] = nil -- Its file may return it too.
  end
end

---@param name string a module's
---@return string? path
---@return string[] tried
function Set:locate(name)
  local relative = name:gsub("%.", "/")
  local path, tried = self:find { relative .. ".lua", relative .. "/init.lua" }
  path = path or package.searchpath(name, modules.package.path)
  for _, missing in ipairs(path and {} or tried) do
    self:note(missing, false)
  end
  return path, tried
end

---@param name string
---@return any
function Set:require(name)
  local key = caller_folder() .. "\0" .. name
  if self.found[key] == nil then
    local path, tried = self:locate(name)
    if not path and package.searchpath(name, package.cpath) then
      trust.demand(("require '%s'"):format(name), "load native code")
      return (standard_require(name))
    elseif not path then
      check.fail(
        "require",
        "module '%s' not found; tried:\n  %s",
        name,
        table.concat(tried, "\n  ")
      )
    end
    self.found[key] = self:load(path --[[@as string]], name)
  end
  return self.found[key]
end

---The `require` of scripts. The library and Lua's own modules load as they always did.
modules.require = native.entry(function(name)
  check.type("require", "the name", name, "string")
  local loaded, loader = modules.package.loaded, modules.package.preload[name]
  if PUBLIC[name] then
    return (standard_require(name))
  elseif name:find "^nadir%." then
    trust.demand(("require '%s'"):format(name), "use the library's own modules")
    return (standard_require(name))
  elseif loader and not loaded[name] then
    loaded[name] = loader(name, ":preload:") or loaded[name] or true
  end
  return loaded[name] or (modules.current or modules.new()):require(name)
end)

return modules
