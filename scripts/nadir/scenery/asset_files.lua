-- Reads the files of meshes, models and heightmaps. A file is found, watched and recorded as a
-- module is, and so is every file that it refers to.

local check = require "nadir.util.check"
local environment = require "nadir.loader.environment"
local output = require "nadir.util.output"

---A cached import. A reload reuses it while its files are the same.
---@class nadir.internal.CachedImport
---@field texts table<string, string|false> by path: each file that it asked for, or false if absent
---@field result any

local asset_files = {}

---Returns a file's text, or false if it is absent or the sandbox forbids it.
---@param modules nadir.internal.ModuleSet
---@param path string
---@return string|false
local function read_if_allowed(modules, path)
  modules:add_dependency(path, false)
  return modules:has(path) and environment.permissions.allows(path, "load") and modules:read(path)
    or false
end

---@param modules nadir.internal.ModuleSet
---@param cached nadir.internal.CachedImport?
---@return boolean
local function is_current(modules, cached)
  for path, text in pairs(cached and cached.texts or {}) do
    if read_if_allowed(modules, path) ~= text then
      return false
    end
  end
  return cached ~= nil
end

---Imports a file, unless `cache` has it and its files have not changed. Raises for a bad file.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param path string
---@param cache table<string, nadir.internal.CachedImport> by path
---@param import function takes (path, text, reader), and returns a result, or nil and a message
---@return any result what `import` returned
function asset_files.import_path(modules, where, path, cache, import)
  if is_current(modules, cache[path]) then
    return cache[path].result
  end
  local texts, unread = {}, {} ---@type table<string, string|false>, string[]
  texts[path] = modules:read(path)
  local result, failure = import(path, texts[path], function(other)
    texts[other] = read_if_allowed(modules, other)
    unread[#unread + 1] = not texts[other] and other or nil
    return texts[other]
  end)
  for _, other in ipairs(unread) do
    -- An import can do without some files, so the sandbox's refusal is an error only if it failed.
    if not result and modules:has(other) then
      environment.permissions.check(other, "load")
    elseif result and where == "load_model" and other:lower():find "%.mtl$" then
      output.say("warning: %s: cannot read %s, so its materials are plain white", path, other)
    end
  end
  cache[path] = { texts = texts, result = result or check.fail(where, "%s: %s", path, failure) }
  return result
end

---Finds a file as `require` would, and imports it as `import_path` does.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@param cache table<string, nadir.internal.CachedImport>
---@param import function
---@return any result
---@return string path
function asset_files.import(modules, where, name, cache, import)
  local path = modules:find_file(where, name)
  return asset_files.import_path(modules, where, path, cache, import), path
end

return asset_files
