-- Saves and restores the fields that scripts add to Lua's standard libraries, such as `math.seed`.
-- A checkpoint does not copy those tables whole, because every play in a Lua state shares them.

local environment = require "nadir.loader.environment"
local native = require "nadir.native"

local next = native.unordered_next

---By library's name, and then by key.
---@alias nadir.internal.LibraryFields table<string, table<any, any>>

---@type table<string, table<any, true>> by library's name: the keys that Lua itself gives it
local STANDARD_KEYS = {}
for _, name in ipairs { "coroutine", "io", "math", "os", "string", "table", "utf8" } do
  STANDARD_KEYS[name] = {}
  for key in next, package.loaded[name] do
    STANDARD_KEYS[name][key] = true
  end
end

local NOTHING = {}

local library_fields = {}

---@return nadir.internal.LibraryFields
function library_fields.save()
  local saved = {}
  for name, standard in next, STANDARD_KEYS do
    for key, value in next, environment.libraries[name] or package.loaded[name] do
      if not standard[key] then
        saved[name] = saved[name] or {}
        saved[name][key] = value
      end
    end
  end
  return saved
end

---A function that has been added since is left there, since another play may depend on it.
---@param saved nadir.internal.LibraryFields
function library_fields.restore(saved)
  for name, standard in next, STANDARD_KEYS do
    local library = environment.libraries[name] or package.loaded[name]
    for key, value in next, library do
      if not standard[key] and type(value) ~= "function" then
        rawset(library, key, nil)
      end
    end
    for key, value in next, saved[name] or NOTHING do
      rawset(library, key, value)
    end
  end
end

return library_fields
