-- Finds and loads the user's scripts.
--
-- They load into a set, not into `package.loaded`. A reload fills a new set, and if anything goes
-- wrong the old one is still whole.

local check = require "nadir.check"
local host = require "nadir.host"
local native = require "nadir.native"

---@class nadir.internal.ModuleSet
---@field entry string? the level or scenario file, which never finds itself by a name
---@field folders string[] where to look, after the folder of the script that asks
---@field files table<string, string|false> the text of each file read, or false if it was missing
---@field values table<string, any> what each file returned, by its real path
---@field paths table<table, string> the file that returned each table
---@field found table<string, any> what each folder and name has resolved to
local Set = {}
Set.__index = Set

local modules = {
  ---@type nadir.internal.ModuleSet? the set that `require` loads into
  current = nil,
}

local LOADING = {}

-- A script in one of these folders belongs to the project above it.
local PROJECT_PARTS =
  { levels = true, scenarios = true, vehicles = true, characters = true, cameras = true }

---@param path string
---@return string folder "" for the working folder; otherwise it ends with a slash
local function folder_of(path)
  return path:match "^.*/" or ""
end

---@return string
local function caller_folder()
  return folder_of(native.location())
end

---@param path string
---@return string|false text
---@return string? cause
function modules.read(path)
  local file <close>, cause = io.open(path, "rb")
  return file and file:read "a" or false, cause
end

---@param entry string? the level or scenario file that the set is for
---@return nadir.internal.ModuleSet
function modules.new(entry)
  local folders = {}
  if entry then
    local folder = folder_of(entry)
    folders[1] = folder
    if PROJECT_PARTS[(host.real_path(folder .. ".") or ""):match "[^/]*$"] then
      local parent, own = folder:match "^(.-)([^/]*)/$"
      folders[2] = PROJECT_PARTS[own] and parent or folder .. "../"
    end
  end
  folders[#folders + 1] = ""
  folders[#folders + 1] = host.script_folder .. "/"
  return setmetatable(
    { entry = entry, folders = folders, files = {}, values = {}, paths = {}, found = {} },
    Set
  )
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
      if path ~= self.entry and host.is_file(path) then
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
  local key = host.real_path(path) or path
  if self.values[key] == LOADING then
    check.fail("require", "%s requires itself, through the modules that it loads", path)
  elseif self.values[key] ~= nil then
    return self.values[key]
  end

  local text, cause = modules.read(path)
  self.files[path] = text
  if not text then
    error(native.location() .. "cannot read " .. (cause or path), 0)
  end
  -- Lua's own loader skips a byte-order mark and a "#!" line too.
  local chunk, message = load(text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", ""), "@" .. path, "t")
  if not chunk then
    error(
      text:find "^[\254\255][\254\255]" and path .. ": the file is UTF-16; save it as UTF-8"
        or message,
      0
    )
  end

  self.values[key] = LOADING
  local _ <close> = setmetatable({}, {
    __close = function()
      self.values[key] = self.values[key] ~= LOADING and self.values[key] or nil
    end,
  })
  local value = chunk(name or path, path)
  self.values[key] = value == nil or value
  if type(value) == "table" then
    self.paths[value] = path
  end
  return value == nil or value
end

---@param name string a module's
---@return string? path
---@return string[] tried
function Set:locate(name)
  local relative = name:gsub("%.", "/")
  local path, tried = self:find { relative .. ".lua", relative .. "/init.lua" }
  path = path or package.searchpath(name, package.path)
  for _, missing in ipairs(path and {} or tried) do
    self.files[missing] = false -- So that making the file counts as a save.
  end
  return path, tried
end

---@param name string
---@return any
function Set:require(name)
  local key = caller_folder() .. "\0" .. name
  if self.found[key] == nil then
    local path, tried = self:locate(name)
    if not path then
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

---Replaces the global `require`. The library and Lua's own modules load as they always did.
function modules.install()
  local standard = require
  _G.require = native.entry(function(name)
    check.type("require", "the name", name, "string")
    if
      not modules.current
      or package.loaded[name]
      or package.preload[name]
      or name:find "^nadir%."
    then
      return (standard(name))
    end
    return modules.current:require(name)
  end)
end

return modules
