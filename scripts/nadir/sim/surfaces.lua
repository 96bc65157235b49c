-- Implements `nadir.surface`, so that a reload gives a script the surface that it made last time.
--
-- A surface belongs to no world, and is usually made as its file loads. So it is declared to the
-- module set, where it is matched by its name or else by its order among those that have none.

local body_data = require "nadir.sim.body_data"
local check = require "nadir.util.check"
local native = require "nadir.native"

---One surface that a module set's scripts made as they loaded.
---@class nadir.internal.DeclaredSurface
---@field surface nadir.Surface
---@field declaration userdata the fields that it was made from

local surfaces = {}

---@param modules nadir.internal.ModuleSet
---@param fields any
---@param ... any
---@return nadir.Surface
function surfaces.declare(modules, fields, ...)
  if select("#", ...) > 0 then
    check.fail("surface", "takes at most 1 argument, got %d", select("#", ...) + 1)
  elseif type(fields) ~= "table" or not modules:is_loading() then
    return (native.declare_surface(nil, fields))
  end
  local name = type(fields.name) == "string" and fields.name or ""
  local named = modules.surfaces[name] or {}
  local earlier = modules.earlier_surfaces and modules.earlier_surfaces[name]
  local old = earlier and earlier[#named + 1] or {}
  local surface, declaration = body_data.declare_surface(nil, fields, old.surface, old.declaration)
  modules.surfaces[name] = named
  named[#named + 1] = { surface = surface, declaration = declaration }
  return surface
end

return surfaces
