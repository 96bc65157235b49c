-- Lists the levels that the picker offers: the project's own, and then the shipped ones.

local files = require "nadir.util.files"
local read_catalog = require "nadir.app.catalog"
local shipped = require "nadir.loader.shipped"
local system = require "nadir.system"
local trust = require "nadir.sandbox.trust"

---@class nadir.internal.ListedLevel
---@field name string
---@field description string
---@field path string

---No file is run to be listed, so a level is described by the comment that it opens with.
---@param text string
---@return string description the first sentence of the first line, if that is a comment
local function describe(text)
  local comment = text:gsub("^\239\187\191", ""):match "^%s*%-%-+%[?=*%[?[ \t]*([^\r\n]*)" or ""
  return comment:match "^(.-)%.%s" or comment:match "^(.-)%.?%s*$"
end

---@return nadir.internal.ListedLevel[]
return function()
  local levels, folder = {}, (trust.project_root or "") .. "levels/"
  local names = not shipped.name_of(folder) and system.list_folder(folder) or {}
  table.sort(names)
  for _, file_name in ipairs(names) do
    local name, path = file_name:match "^([^.].*)%.lua$", folder .. file_name
    if name and system.is_file(path) and trust.allows(path, "load") then
      local description = describe(files.read(path) or "")
      path = files.relative("", path)
      table.insert(levels, { name = name, description = description, path = path })
    end
  end
  for _, entry in ipairs(read_catalog().levels) do
    local path = shipped.path_of(("levels/%s.lua"):format(entry.name))
    table.insert(levels, { name = entry.name, description = entry.description, path = path })
  end
  return levels
end
