-- `nadir.load_model`, and the step of a reload that gives bodies the new versions of their models.

local asset_files = require "nadir.scenery.asset_files"
local check = require "nadir.util.check"
local core = require "nadir.core"
local native = require "nadir.native"

local model = {}

local WHERE = "load_model"
local OPTIONS = {
  scale = "number or vec3 or table",
  position = "vec3 or table",
  rotation = "quat",
  node = "string",
  tint = "boolean or string",
}

---@type table<string, nadir.internal.CachedImport> by path
local cache = {}
---@type table<nadir.Model, { path: string, options: table }> what each model was loaded from
local origins = setmetatable({}, { __mode = "k" })

---Returns a model's file, for `native.place_model`. It is imported once while it stays the same.
---@param modules nadir.internal.ModuleSet
---@param where string
---@param name any
---@return userdata file
---@return string path
function model.file(modules, where, name)
  return asset_files.import(modules, where, name, cache, native.import_model)
end

---Implements nadir.load_model.
---@param modules nadir.internal.ModuleSet
---@param name any
---@param options any
---@return nadir.Model
function model.load(modules, name, options)
  check.fields(WHERE, options == nil and {} or options, OPTIONS)
  options = check.merge(options)
  local file, path = model.file(modules, WHERE, name)
  local loaded = native.place_model(file, options)
  for _, field in ipairs { "scale", "position" } do -- The script may change its tables later.
    options[field] = type(options[field]) == "table" and core.vec3(options[field]) or options[field]
  end
  origins[loaded] = { path = path, options = options }
  return loaded
end

---Returns a model as its files now have it. Raises if they are broken. If they are gone, or no
---longer have its node or its material, the model stays as it is.
---@param modules nadir.internal.ModuleSet
---@param old nadir.Model
---@return nadir.Model
local function load_again(modules, old)
  local origin = origins[old]
  if not (origin and modules:has(origin.path)) then
    return old
  end
  local file = asset_files.import_path(modules, WHERE, origin.path, cache, native.import_model)
  local ok, new = pcall(native.place_model, file, origin.options)
  if not ok or new == old then
    return old
  end
  origins[new] = origin
  return new
end

---Updates the models that no `build` or class has declared again, such as those given in play.
---@param modules nadir.internal.ModuleSet
---@param world nadir.World
function model.refresh(modules, world)
  local newest = {}
  for _, body in ipairs(native.bodies_with_models(world)) do
    local old = body.visual --[[@as nadir.Model]]
    newest[old] = newest[old] or load_again(modules, old)
    body.visual = newest[old]
  end
end

return model
