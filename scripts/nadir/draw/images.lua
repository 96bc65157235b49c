-- Implements nadir.load_image. An image's file is found, watched and recorded as a module's is.

local check = require "nadir.util.check"
local native = require "nadir.native"

---@type table<string, string> by path: the contents that the file's image was made from
local contents = {}
---@type table<string, nadir.Image> by path. A reload reuses an image whose file has not changed
local images = {}

---@param modules nadir.internal.ModuleSet
---@param name any
---@return nadir.Image
return function(modules, name)
  local path = modules:find_file("load_image", name)
  local bytes = modules:read(path)
  if contents[path] ~= bytes then
    local image, failure = native.new_image(path, bytes)
    images[path] = image or check.fail("load_image", "%s: %s", path, failure)
    contents[path] = bytes
  end
  return images[path]
end
