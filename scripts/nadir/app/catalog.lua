-- Reads the catalog of the shipped examples. It is all that the program knows of them, and the
-- program runs other levels just as well without it.

local module_set = require "nadir.loader.module_set"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"

---@class nadir.internal.Catalog
---@field levels { name: string, description: string }[] for the picker. The first is the default
---@field sheet_trials string? the file that measures a character's sheet, for `nadir gym`
---@field vehicle_trials string? the file that measures a vehicle class, for `nadir gym`

---@return nadir.internal.Catalog
return function()
  local path = shipped.EXAMPLES .. "catalog.lua"
  return system.is_file(path) and module_set.new():load(path) or { levels = {} }
end
